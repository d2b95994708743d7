"""The drawing options."""

from typing import Any

from fca_explore.widgets.app import App
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import choice, join
from fca_explore.widgets.panel import Panel

_ATTRIBUTES = 300
# For each option of Lattice.draw: its label, and its values with theirs. None is the default.
_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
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
    "color": ("Colour", {None: "plain", "support": "by support"}),
}


class StyleTab(Part):
    widget: Panel

    def __init__(self, app: App, state: ExplorerState) -> None:
        super().__init__(app, state)
        self.widget = self.panel(style=self._set)

    def _values(self, option: str) -> dict[Any, str]:
        values = _OPTIONS[option][1]
        if option != "color" or self.state.picture.drawn.context is None:
            return values
        counts = self.state.settings.data.attribute_counts
        frequent = set(counts.nlargest(_ATTRIBUTES).index)
        return values | {name: f"share with {name}" for name in counts.index if name in frequent}

    def _set(self, option: str, chosen: str) -> None:
        value = next(value for value in self._values(option) if repr(value) == chosen)
        self.state.change(style=self.state.settings.style | {option: value})

    def show(self) -> None:
        menus = []
        for option, (label, _) in _OPTIONS.items():
            texts = {repr(value): text for value, text in self._values(option).items()}
            menus.append(
                choice(label, "style", option, texts, repr(self.state.settings.style.get(option)))
            )
        self.widget.html = join(menus)
