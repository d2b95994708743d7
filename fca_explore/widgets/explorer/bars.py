"""The bars around the diagram: how it was reached, what it shows in words, and the views."""

from collections.abc import Iterator

import ipywidgets as widgets
from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.core.wording import percent, plural, population
from fca_explore.widgets.app import box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import FINDINGS, Settings
from fca_explore.widgets.explorer.sliders import share
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.views import CHOICES, DRAWN_WHOLE, VIEWS
from fca_explore.widgets.markup import aside, button, choice, tag, toggle
from fca_explore.widgets.panel import Panel


class Breadcrumb(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel(
            "fca-row fca-grow fca-crumbs",
            undo=lambda: self.state.travel(-1),
            redo=lambda: self.state.travel(1),
            all_data=self._all_data,
            back=lambda: self.state.change(view=FINDINGS),
            drop_where=lambda: self.state.change(where=""),
            drop_having=lambda i: self._drop(self.state.settings.having[int(i) :][:1]),
            drop_projection=lambda: self.state.change(attributes=None),
        )

    def _all_data(self) -> None:
        back = {"view": FINDINGS} if self.state.settings.back else {}
        self.state.change(None, where="", having=(), attributes=None, **back)

    def _drop(self, names: tuple[str, ...]) -> None:
        self.state.change(having=[n for n in self.state.settings.having if n not in names])

    def _steps(self, settings: Settings) -> Iterator[tuple[str, str, int | None]]:
        if settings.where:
            yield settings.where, "drop_where", None
        for i, name in enumerate(settings.having):
            yield name, "drop_having", i
        if settings.attributes is not None:
            kept = f"{len(settings.attributes):,} of {len(settings.data.attributes):,} attributes"
            yield kept, "drop_projection", None

    def show(self) -> None:
        history, settings = self.state.history, self.state.settings
        crumbs: list[Markup] = []
        if settings.back:
            for text, _, _ in self._steps(settings.back):
                crumbs += [aside("›"), aside(text)]
            crumbs += [aside("›"), button("← Back to the findings", "back", aria_pressed="true")]
        for text, action, value in self._steps(settings):
            crumb = button(f"× {text}", action, value, title=f"Remove: {text}", aria_pressed="true")
            crumbs += [aside("›"), crumb]
        self.widget.html = join(
            button("↶", "undo", title="Undo", aria_label="Undo", disabled=not history.peek(-1)),
            button("↷", "redo", title="Redo", aria_label="Redo", disabled=not history.peek(1)),
            button("All data", "all_data", class_="fca-link" if crumbs else "fca-plain"),
            crumbs,
        )


def summary(state: ExplorerState) -> str:
    picture = state.picture
    if picture.findings is not None:
        return f"{picture.findings.summary}."
    if picture.steps:
        objects = population(picture.drawn.n_objects, picture.drawn.weighted)
        return f"{plural(len(picture.diagram.lattice), 'concept')} of {objects}."
    size = len(picture.lattice) if picture.lattice is not None else state.lattices.limit
    more = "More than " if picture.lattice is None else ""
    objects = population(picture.drawn.n_objects, picture.drawn.weighted)
    return f"{more}{plural(size, 'concept')} of {objects}."


def _selection_notes(state: ExplorerState) -> list[str]:
    """How many rows the condition could not decide, and the values that it asked for in vain."""
    settings = state.settings.source
    if not settings.where:
        return []
    selected = state.lattices_of(settings.data).data(settings.restriction.selection)
    earlier = getattr(settings.data, "notes", ())
    return [text for text in getattr(selected, "notes", ()) if text not in earlier]


def remark(state: ExplorerState) -> str:
    """Why the picture may not be what the user expects."""
    if state.picture.drawn.n_objects:
        said = [*_selection_notes(state), _about_picture(state), _about_target(state.settings)]
    elif state.settings.restriction.selects:
        said = ["No object is selected.", *_selection_notes(state)]
    else:
        said = ["The data have no rows."]
    return " ".join(filter(None, said))


def _about_target(settings: Settings) -> str:
    if settings.target is None or settings.view == FINDINGS or isinstance(settings.data, Context):
        return ""
    return f"A scan's lattice keeps no rows, so only Findings shows {settings.target}."


def _about_picture(state: ExplorerState) -> str:
    settings, picture, drawn = state.settings, state.picture, state.picture.drawn
    if not settings.data.attributes and getattr(settings.data, "scales", None):
        return "No column gives an attribute. Choose their scales in the Data tab."
    if not drawn.attributes:
        return "With no attribute, all objects are alike."
    if said := state.view.remark(settings, picture):
        return said
    if settings.back and len(drawn) > 1:
        lower = "" if drawn.complete else " Lower the support for smaller groups."
        return f"The findings' conditions, combined.{lower}"
    if len(drawn) == 1 and settings.minsupp and not state.view.finds:
        supports = state.lattices.data(settings.restriction).attribute_supports
        if len(rest := supports[supports < 1]):
            best = rest.max()
            reach = percent(int(100 * best) / 100 or best, 2, trim=True)
            return f"The best attribute, {rest.idxmax()}, reaches {reach}. Lower the support."
    return ""


class Footer(Part):
    def build(self) -> None:
        self.status = self.app.panel(
            "fca-grow fca-status",
            draw_all=lambda: self.state.change(draw_all=not self.state.settings.draw_all),
        )
        self.views = self.app.panel("fca-tight", view=self._view, tidy=self.state.tidy)
        self.onward = self.app.panel(
            "fca-tight fca-onward",
            concepts=self._choose_concepts,
            lattice=self.state.show_as_lattice,
            picked=lambda: self.state.show_as_lattice(self.state.picked),
        )
        self.inner = widgets.IntSlider(readout=False, _dom_classes=["fca-inner"])
        self.inner_text = widgets.Label()
        self.boundary = box(self.inner_text, self.inner, classes="fca-tight fca-boundary")
        self.widget = box(
            self.status, self.onward, self.boundary, self.views, classes="fca-bar fca-footer"
        )
        self.app.watch(self.inner, self.setter("inner", share, dragged=True))

    def _choose_concepts(self, way: str) -> None:
        try:
            self.state.change(concepts=way)
        except ValueError:
            self.onward.html = ""  # or the browser's menu would stay on what was refused
            raise

    def _view(self, view: str) -> None:
        concept = self.state.concept
        centre = {"centre": concept.intent} if concept and view != FINDINGS else {}
        self.state.change(None, view=view, **centre)

    def show(self) -> None:
        settings, picture = self.state.settings, self.state.picture
        size = len(picture.lattice or ())
        optional = DRAWN_WHOLE < size <= Diagram.MAX_CONCEPTS and not self.state.view.walks
        other = "Draw the top" if settings.draw_all else "Draw all"
        self.status.html = join(
            t"<b>{summary(self.state)}</b> ",
            tag("span", remark(self.state), class_="fca-note", role="status"),
            optional and button(other, "draw_all", class_="fca-link"),
        )
        self.views.html = join(
            (
                toggle(view.label, "view", name, name == settings.view, title=view.hint)
                for name, view in VIEWS.items()
                if not (view.finds and isinstance(settings.source.data, Lattice))
            ),
            button("Tidy", "tidy", class_="fca-plain", title="Lay the diagram out afresh"),
        )
        picked, why = len(self.state.picked), "The concept lattice over these findings' conditions"
        ways = {name: view.label for name, view in CHOICES.items()}
        self.onward.html = join(
            settings.view == FINDINGS
            and isinstance(settings.data, Context)
            and choice("Show", "concepts", None, ways, settings.concepts),
            bool(picture.findings)
            and button("Show as lattice", "lattice", title=why, class_="fca-primary"),
            picked > 0 and button(f"only the {picked} picked", "picked", class_="fca-link"),
        )
        show_if(self.boundary, self.state.view.nests)
        if self.state.view.nests:
            self._show_boundary()

    def _show_boundary(self) -> None:
        inner, drawn = self.state.settings.inner, self.state.picture.drawn
        if not isinstance(inner, float):
            layer = [name for names in self.state.picture.diagram.layers[-1:] for name in names]
            least = drawn.attribute_supports[layer].min() if layer and drawn.n_objects else None
            inner = 1.0 if least is None else int(round(100 * least, 9)) / 100
        self.inner.value = round(100 * inner)
        by_hand = isinstance(self.state.settings.inner, tuple)
        boundary = f"Inner ≥ {percent(inner, 2, trim=True)}"
        self.inner_text.value = "Inner: by name" if by_hand else boundary
