"""The chosen concept's intent, support and rows, and the search that finds a concept."""

from itertools import islice

import ipywidgets as widgets
from markupsafe import Markup

from fca_explore.api.concept import Concept
from fca_explore.core.markup import join
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import aside, button, chips, data_rows, div, note, tag

_MATCHES = 8
_ROWS = 30


class ConceptTab(Part):
    def build(self) -> None:
        self.search = widgets.Text(placeholder="Find an attribute or object")
        self.content = self.app.panel(
            "fca-fill fca-details",
            attribute=self._find_attribute,
            object=self._find_object,
            zoom=lambda: self.state.zoom(self.state.concept) if self.state.concept else None,
            walk=lambda: self._walk(self.state.concept) if self.state.concept else None,
        )
        self.widget = box(self.search, self.content, classes="fca-fill")
        self.app.watch(self.search, lambda _: None)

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
        if state.concept is None or state.concept.index not in state.picture.diagram.indices:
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

    def _details(self, concept: Concept) -> Markup:
        rows = note("This lattice has no objects, so there are no rows to show.")
        if self.state.picture.diagram.lattice.context is not None:
            cut = f"The first {_ROWS} rows" if concept.count > _ROWS else "Rows"
            rows = join(tag("h4", cut), data_rows(concept.rows(_ROWS)))
        return join(
            tag(
                "h4", plural(concept.count, "object"), ", ", percent(concept.support, 2, trim=True)
            ),
            div("fca-scroll fca-intent", tag("div", chips(concept.intent, "none", 60))),
            div(
                "fca-row",
                button("Zoom in on these objects", "zoom", disabled=not concept.index),
                button("Neighbours", "walk"),
            ),
            concept.count > 0 and rows,
        )

    def show(self) -> None:
        if self.search.value.strip():
            self.content.html = self._matches()
        elif concept := self.state.concept:
            self.content.html = self._details(concept)
        else:
            self.content.html = note(
                "Click a node to see its attributes, its support and its rows. "
                "Double-click to zoom in on its objects, or drag it to another place."
            )
