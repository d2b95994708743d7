"""The Explain box, which picks the target."""

from itertools import chain, islice

import ipywidgets as widgets

from fca_explore.api.lattice import Lattice
from fca_explore.widgets.app import box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import FINDINGS, Explorable
from fca_explore.widgets.markup import button, error

_OFFERED = 2000


def _offers(data: Explorable) -> list[str]:
    """Columns first, since most questions are about one. Typing narrows the list."""
    return list(islice(dict.fromkeys(chain(data.columns, data.attributes)), _OFFERED))


class Explain(Part):
    def build(self) -> None:
        self.text = widgets.Combobox(
            description="Explain",
            placeholder="a column",
            tooltip="A column, an attribute or a condition. Type a few letters for a list.",
            continuous_update=False,
            style={"description_width": "initial"},
        ).add_class("fca-target")
        self.clear = self.app.panel(clear=lambda: self.state.change(target=None))
        self.hint = self.app.panel("fca-notice fca-target-hint")
        self.widget = box(self.text, self.clear, classes="fca-tight fca-explain")
        self._offered: Explorable | None = None
        self._problem = ""
        self._shown: object = None
        self.app.watch(self.text, self._explain, report=self._report)

    def _explain(self, text: str) -> None:
        # A first question deserves its answer; with a later one, the user keeps the view.
        first = text.strip() and self.state.settings.target is None
        self.state.change(
            None, target=text, **({"view": FINDINGS, "concepts": FINDINGS} if first else {})
        )
        self._shown = None

    def _report(self, problem: str) -> None:
        self._problem = problem

    def show(self) -> None:
        settings = self.state.settings
        data = settings.source.data
        show_if(self.widget, not isinstance(data, Lattice))
        if data is not self._offered:
            self.text.options, self._offered = _offers(data), data
        # A mistyped target stays in the box, to be corrected, until something else changes.
        if settings is not self._shown:
            self.text.value, self._shown, self._problem = settings.target or "", settings, ""
        label = "Explain nothing"
        self.clear.html = button(
            "×",
            "clear",
            class_="fca-plain",
            title=label,
            aria_label=label,
            disabled=not settings.target,
        )
        self.hint.html = self._problem and error(self._problem)
