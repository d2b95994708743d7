"""Where the explorer's data came from: each origin reads it again, and writes that as code."""

import ast
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from fca_explore.api.context import Context
from fca_explore.api.reading import Preview, preview, read
from fca_explore.api.scaled_column import is_its_table, scaled_columns
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.upload import Upload

type Options = Mapping[str, object]

LAYOUT_OPTIONS = ("format", "sheet", "header", "skip", "footer", "separator", "encoding")
COLUMN_OPTIONS = ("objects", "items", "weights", "missing")


def _call(function: str, *given: str, **options: object) -> str:
    return f"{function}({', '.join([*given, *(f'{k}={v!r}' for k, v in options.items())])})"


@dataclass(frozen=True, eq=False)
class File:
    """``upload`` holds the content until it has been read once, and so has earned a place."""

    name: str
    upload: Upload | None = None
    options: ClassVar = ("kind", *LAYOUT_OPTIONS, *COLUMN_OPTIONS, "decimal", "dayfirst")

    @property
    def title(self) -> str:
        return Path(self.name).name

    def _source(self) -> object:
        if self.upload is None:
            return self.name
        file = io.BytesIO(self.upload.content)
        file.name = self.name
        return file

    def read(self, options: Options) -> Explorable:
        return read(self._source(), **options)

    def preview(self, options: Options) -> Preview:
        return preview(self._source(), **options)  # type: ignore[arg-type]

    def code(self, options: Options) -> str:
        return _call("fca.read", repr(self.name), **options)


@dataclass(frozen=True, eq=False)
class Frame:
    """A DataFrame in the variable ``title``."""

    title: str
    table: object
    options: ClassVar = ("kind", *COLUMN_OPTIONS)

    def read(self, options: Options) -> Explorable:
        return Context.from_dataframe(self.table, **options)  # type: ignore[arg-type]

    def preview(self, options: Options) -> Preview:
        return preview(self.table, None, **options)

    def code(self, options: Options) -> str:
        return _call("fca.Context.from_dataframe", self.title, **options)


@dataclass(frozen=True, eq=False)
class Given:
    """Data made in Python. Its table can be read again if that would lose nothing."""

    data: Explorable
    recipe: str

    @property
    def title(self) -> str:
        return self.recipe.removeprefix("fca.datasets.load('").removesuffix("')")

    @property
    def options(self) -> tuple[str, ...]:
        return COLUMN_OPTIONS if is_its_table(self.data) else ()

    def _fixed(self, options: Options) -> dict[str, object]:
        """The scales that were chosen in Python, and stay."""
        taken = [options.get(name) for name in ("objects", "items", "weights")]
        columns = {} if options.get("items") else scaled_columns(self.data)
        scales = {name: column.scale for name, column in columns.items() if name not in taken}
        return {name: s for name, s in scales.items() if s.is_set or not s.attributes}

    def _arguments(self, options: Options) -> dict[str, object]:
        return {**options} if options.get("items") else {"kind": "table", **options}

    def read(self, options: Options) -> Explorable:
        if not options:
            return self.data
        assert isinstance(self.data, Context)
        fixed, arguments = self._fixed(options), self._arguments(options)
        return Context.from_dataframe(self.data.table, fixed or None, **arguments)  # type: ignore[arg-type]

    def preview(self, options: Options) -> Preview:
        table = getattr(self.data, "table", None)
        return Preview() if table is None else preview(table, None, **self._arguments(options))

    def code(self, options: Options) -> str:
        if not options:
            return self.recipe
        given = [f"{self.recipe}.table"]
        if fixed := list(self._fixed(options)):
            given.append(f"{{c: s for c, s in {self.recipe}.scales.items() if c in {fixed!r}}}")
        return _call("fca.Context.from_dataframe", *given, **self._arguments(options))


type Origin = File | Frame | Given


def origin_of(data: Explorable, recipe: str, variables: Mapping[str, object]) -> Origin:
    """For the recipes that ``explore`` writes."""
    if isinstance(data, Context):
        if path := re.fullmatch(r"""fca\.read\(('[^']*'|"[^"]*")\)""", recipe):
            return File(ast.literal_eval(path[1]))
        name = re.fullmatch(r"fca\.as_context\((\w+)\)", recipe)
        if name and hasattr(table := variables.get(name[1]), "columns"):
            return Frame(name[1], table)
    return Given(data, recipe)
