"""The bar under the diagram: what is shown, in words, and the choice of view."""

import ipywidgets as widgets

from fca_explore.api.diagram import Diagram
from fca_explore.widgets.app import App, box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.picture import DRAWN_WHOLE
from fca_explore.widgets.explorer.sliders import share
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.wording import remark, summary
from fca_explore.widgets.markup import button, join, percent, tag, toggle

_VIEWS = {
    "line": ("Line", "The line diagram"),
    "nested": ("Nested", "The frequent attributes' diagram, inside each node of the others'"),
    "classes": ("Classes", "The lattice before the projection or selection, with classes shaded"),
    "neighbourhood": ("Neighbours", "One concept with its parents and children"),
}


class Footer(Part):
    def __init__(self, app: App, state: ExplorerState) -> None:
        super().__init__(app, state)
        self.status = self.panel(
            "fca-grow fca-status",
            draw_all=lambda: state.change(draw_all=not state.settings.draw_all),
        )
        self.views = self.panel("fca-tight", view=self._view, tidy=state.tidy)
        self.inner = widgets.IntSlider(readout=False, _dom_classes=["fca-inner"])
        self.inner_text = widgets.Label()
        self.boundary = box(self.inner_text, self.inner, classes="fca-tight fca-boundary")
        self.widget = box(self.status, self.boundary, self.views, classes="fca-bar fca-footer")
        app.watch(self.inner, self.setter("inner", share))

    def _view(self, view: str) -> None:
        concept = self.state.concept
        self.state.change(
            view=view, centre=concept.intent if concept else self.state.settings.centre
        )

    def show(self) -> None:
        settings, picture = self.state.settings, self.state.picture
        size = len(picture.lattice or ())
        optional = DRAWN_WHOLE < size <= Diagram.MAX_CONCEPTS and settings.view != "neighbourhood"
        other = "Draw the top" if settings.draw_all else "Draw all"
        self.status.html = join(
            tag("b", summary(self.state)),
            " ",
            tag("span", remark(self.state), class_="fca-note", role="status"),
            optional and button(other, "draw_all", class_="fca-link"),
        )
        self.views.html = join(
            (
                toggle(label, "view", view, view == settings.view, title=title)
                for view, (label, title) in _VIEWS.items()
            ),
            button("Tidy", "tidy", class_="fca-plain", title="Lay the diagram out afresh"),
        )
        show_if(self.boundary, settings.view == "nested")
        if settings.view == "nested":
            self._show_boundary()

    def _show_boundary(self) -> None:
        inner, drawn = self.state.settings.inner, self.state.picture.drawn
        if not isinstance(inner, float):
            layer = [name for names in self.state.picture.diagram.layers[-1:] for name in names]
            least = drawn.attribute_counts[layer].min() if layer and drawn.n_objects else None
            inner = 1.0 if least is None else int(100 * least / drawn.n_objects) / 100
        self.inner.value = round(100 * inner)
        by_hand = isinstance(self.state.settings.inner, tuple)
        self.inner_text.value = "Inner: by name" if by_hand else f"Inner ≥ {percent(inner)}"
