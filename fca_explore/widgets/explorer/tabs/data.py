"""Other data, from the examples or an upload, and the scale of each column."""

import io
from collections.abc import Sequence
from itertools import islice

import ipywidgets as widgets
from markupsafe import Markup
from traitlets.utils.bunch import Bunch

from fca_explore import datasets
from fca_explore.api.context import Context
from fca_explore.api.reading import read
from fca_explore.core.markup import join
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.markup import choice, div, note, tag

_COLUMNS = 200
_KINDS = {
    "": "whatever it looks like",
    "table": "a table of values",
    "cross": "a cross table",
    "pairs": "object-attribute pairs",
    "baskets": "a basket in each row",
}


def example_recipe(name: str) -> str:
    return f"fca.datasets.load({name!r})"


class DataTab(Part):
    def build(self) -> None:
        self.upload = widgets.FileUpload(description="Open your file", layout={"width": "auto"})
        self.content = self.app.panel(
            "fca-fill", example=self._open_example, kind=self._reread, scale=self.state.rescale
        )
        self.widget = box(self.upload, self.content, classes="fca-fill")
        self._file: tuple[str, bytes] | None = None
        self._kind = ""
        self._in_view: object = None
        self._scales: tuple[Explorable | None, Markup] = None, Markup()
        self.app.watch(self.upload, self._open_upload)

    def _open_example(self, name: str) -> None:
        if name:
            self.state.open(datasets.load(name), example_recipe(name))
            self._file = None

    def _open_upload(self, files: Sequence[Bunch]) -> None:
        if files:
            self._file = files[0]["name"], bytes(files[0]["content"])
            self.upload.value = ()
            self._reread("")

    def _reread(self, kind: str) -> None:
        if self._file:
            (name, content), self._kind = self._file, kind
            file, options = io.BytesIO(content), {"kind": kind} if kind else {}
            file.name = name
            recipe = f"fca.read({name!r}{f', kind={kind!r}' if kind else ''})"
            # If reading fails, the menu of kinds stays until something else changes.
            self._in_view = self.state.settings
            self.state.open(read(file, **options), recipe)
            self._in_view = recipe

    def _scale_menus(self) -> Markup:
        data = self.state.settings.data
        scales = data.scales if isinstance(data, Context) else None
        if not scales:
            return Markup()
        missing, menus = scales.to_dataframe()["missing"], []
        for column, scale in islice(scales.items(), _COLUMNS):
            options = {name: name for name in scales.choices(column)}
            label = f"{column} ({missing[column]:,} missing)" if missing[column] else column
            menus.append(choice(label, "scale", column, options, scale.name))
        return join(tag("h4", "Scales"), div("fca-scroll", menus))

    def show(self) -> None:
        settings = self.state.settings
        if self._scales[0] is not settings.data:
            self._scales = settings.data, self._scale_menus()
        names = datasets.names()
        current = next((name for name in names if example_recipe(name) == settings.recipe), "")
        self.content.html = join(
            self._file is not None
            and self._in_view in (settings.recipe, settings)
            and choice(f"{self._file[0]} is", "kind", None, _KINDS, self._kind),
            choice("Example data", "example", None, {"": "…"} | {n: n for n in names}, current),
            current and note(datasets.describe(current)),
            self._scales[1],
        )
