"""The drawing options."""

from collections.abc import Iterable

from fca_explore.core.markup import join
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import Colouring, colourings
from fca_explore.widgets.markup import choice
from fca_explore.widgets.panel import Panel

_ATTRIBUTES = 300
# For each option of Lattice.draw: its label, and its values with theirs. None is the default.
_OPTIONS: dict[str, tuple[str, dict[str | bool | None, str]]] = {
    "layout": (
        "Layout",
        {None: "automatic", "layered": "layered", "additive": "additive", "dot": "dot"},
    ),
    "height": ("Height", {None: "even rows", "support": "by support"}),
    "supports": (
        "Supports",
        {None: "automatic", "percent": "per cent", "count": "counts", False: "hidden"},
    ),
    "objects": ("Object names", {None: "automatic", True: "shown", False: "hidden"}),
    "size": ("Node size", {None: "all the same", "support": "by support"}),
}


class StyleTab(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel(style=self._set, colour=self._colour)

    def _colourings(self) -> dict[str, Colouring]:
        names: Iterable[str] = ()
        outcomes: Iterable[str] = ()
        if self.state.picture.drawn.context is not None:
            counts = self.state.settings.data.attribute_counts
            names = counts.index[counts.index.isin(counts.nlargest(_ATTRIBUTES).index)]
            outcomes = self.state.outcomes
        return {colouring.label: colouring for colouring in colourings(outcomes, names)}

    def _colour(self, label: str) -> None:
        self.state.change(colouring=self._colourings()[label])

    def _set(self, option: str, chosen: str) -> None:
        value = next(value for value in _OPTIONS[option][1] if repr(value) == chosen)
        self.state.change(style=self.state.settings.style | {option: value})

    def show(self) -> None:
        settings, menus = self.state.settings, []
        for option, (label, values) in _OPTIONS.items():
            texts = {repr(value): text for value, text in values.items()}
            menus.append(choice(label, "style", option, texts, repr(settings.style.get(option))))
        texts = {label: label for label in self._colourings()}
        self.widget.html = join(
            menus, choice("Colour", "colour", None, texts, settings.colouring.label)
        )
