"""The chosen concept's or card's profile and rows, and the search that finds a concept."""

from functools import partial
from itertools import islice

import ipywidgets as widgets
from markupsafe import Markup

from fca_explore.api.concept import Concept
from fca_explore.api.findings import Finding, outcome_of, written_value
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.app import box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.profile import profile
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.markup import aside, button, checkbox, chips, data_rows, div, note, tag

_MATCHES = 8
_ROWS = 30
_NODE_HELP = (
    "Click a node to see its attributes, what sets it apart, and its rows. "
    "Double-click to zoom in on its objects, or drag it to another place."
)
_TOO_FEW = "Too few of the selected objects are in this concept to reach the support."
_CARD_HELP = (
    "Click a card to see what sets its group apart, and its rows. Double-click to look for "
    "findings inside it. Shift-click cards to pick them for a lattice."
)


class ConceptTab(Part):
    def build(self) -> None:
        self.search = widgets.Text(placeholder="Find an attribute or object")
        self.content = self.app.panel(
            "fca-column fca-details",
            attribute=self._find_attribute,
            object=self._find_object,
            zoom=self._zoom,
            pick=lambda _: self.state.pick(self.state.finding) if self.state.finding else None,
            walk=lambda: self._walk(self.state.concept) if self.state.concept else None,
        )
        self.widget = box(self.search, self.content, classes="fca-column")
        self._described: tuple[object, Markup] = None, Markup()
        self.app.watch(self.search, lambda _: None)

    def _zoom(self) -> None:
        if finding := self.state.finding:
            self.state.zoom_card(finding)
        elif concept := self.state.node:
            self.state.zoom(concept)

    def _walk(self, concept: Concept) -> None:
        self.state.change(view="neighbourhood", centre=concept.intent)

    def _reveal(self, intent: tuple[str, ...], name: str) -> None:
        state = self.state
        lattice = state.picture.lattice or state.picture.drawn
        try:
            concept = lattice.concept(intent)
        except ValueError:
            why = (
                "lies below the top that is shown. Drop attributes, or raise the support"
                if state.picture.lattice is None
                else "is not frequent. Lower the support"
            )
            raise ValueError(f"{name} {why} to see it.") from None
        state.choose(concept)
        if state.node is None or state.node.index not in state.picture.diagram.indices:
            self._walk(concept)
        with self.app.quietly():
            self.search.value = ""

    def _find_attribute(self, name: str) -> None:
        self._reveal((name,), name)

    def _find_object(self, name: str) -> None:
        """The object's own concept or, in an iceberg that lacks it, the smallest that holds it."""
        lattice = self.state.picture.drawn
        assert lattice.context is not None
        held = lattice.context.intension(name)
        holding = lattice.project(held)
        self._reveal(holding[int(holding.counts.argmin())].intent, name)

    def _matches(self) -> Markup:
        text, lattice = self.search.value.strip().casefold(), self.state.picture.drawn
        objects = lattice.context.objects if lattice.context else ()
        found = []
        for kind, names in ("attribute", lattice.attributes), ("object", objects):
            some = list(islice((name for name in names if text in name.casefold()), 10_000))
            for name in sorted(some, key=len)[:_MATCHES]:
                link = button(name, kind, name, class_="fca-link")
                found.append(t'<div class="fca-entry">{link}{aside(kind)}</div>')
        return join(found) if found else note("No attribute or object has that in its name.")

    def _rows(self, count: int) -> Markup:
        rows = self.state.rows(_ROWS)
        if rows is None:
            return note("The rows are not at hand, so there are none to show.")
        return join(
            tag("h4", f"The first {_ROWS} rows" if count > _ROWS else "Rows"), data_rows(rows)
        )

    def _profile(self, concept: Concept) -> Markup:
        state = self.state
        is_part = 0 < concept.count < state.picture.drawn.n_objects
        if isinstance(state.settings.source.data, Lattice) or not is_part:
            return Markup()
        data = state.population()
        return profile(data.compare(state.condition(concept.intent)), data)

    def _share(self, support: float) -> str:
        return percent(support) + (" by weight" if self.state.picture.drawn.weighted else "")

    def _of_concept(self, concept: Concept) -> Markup:
        size = f"{plural(concept.count, 'object')}, {self._share(concept.support)}"
        return join(
            tag("h4", size),
            div("fca-scroll fca-intent", tag("div", chips(concept.intent, "no attribute", 60))),
            self._profile(concept),
            div(
                "fca-row",
                button("Zoom in on these objects", "zoom", disabled=concept.support == 1),
                button("Neighbours", "walk"),
            ),
            concept.count > 0 and self._rows(concept.count),
        )

    def _of_card(self, finding: Finding) -> Markup:
        size = f"{plural(finding.count, 'row')}, {self._share(finding.support)} of all."
        parent = finding.parent and finding.parent.label
        figures = None
        if self.state.settings.target is not None:
            written, (low, high) = partial(written_value, finding), finding.interval
            figures = join(
                t"{outcome_of(finding)} <b>{written(finding.value)}</b> ",
                aside(f"(likely {written(low)} to {written(high)})"),
                f", against {written(finding.parent_value)} ",
                f"in {parent}." if parent else "overall.",
            )
        return join(
            tag("h4", finding.label),
            tag("p", figures, " ", aside(size)),
            profile(finding.profile, self.state.settings.data),
            div(
                "fca-row",
                button("Look inside this group", "zoom"),
                checkbox("Pick for the lattice", "pick", None, finding in self.state.picked),
            ),
            self._rows(finding.count),
        )

    def _details(self) -> Markup:
        """A profile takes a pass over the rows, so it is kept until something changes."""
        state = self.state
        finding, concept = state.finding, state.concept
        about = state.settings, finding, state.node, state.picked
        if about != self._described[0]:
            if finding:
                details = self._of_card(finding)
            elif concept:
                details = self._of_concept(concept)
            elif state.node:
                details = note(_TOO_FEW)
            else:
                details = note(_CARD_HELP if state.view.finds else _NODE_HELP)
            self._described = about, details
        return self._described[1]

    def show(self) -> None:
        finds = self.state.settings.view == FINDINGS
        show_if(self.search, not finds)
        searching = self.search.value.strip() and not finds
        self.content.html = self._matches() if searching else self._details()
