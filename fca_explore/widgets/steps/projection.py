"""A projection's traversal, which colours one concept after another by its class."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from markupsafe import Markup

from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.core.names import OneOrMore, unknown
from fca_explore.core.wording import plural
from fca_explore.widgets.markup import tag
from fca_explore.widgets.steps.story import Hue, Row, StepTable, Story, StoryFrame

# Colours repeat, so each class has a number too.
_COLORS = (Hue.BLUE, Hue.ORANGE, Hue.GREEN, "#cc79a7", "#56b4e9", Hue.RED)
_RARER_COLORS = ("#f0e442", "#8c6bd1", "#8c564b", "#99b82e")
_IN_FILTER = "#6b7fa3"
TRAVERSALS = {
    "dfs": "Depth-first search",
    "bfs": "Breadth-first search",
    "lbs": "Leading bits sort",
    "bus": "Bottom-up search",
}
_PLANS = {
    "dfs": "Follow a path down, and step back when no unmarked child is left.",
    "bfs": "Colours are passed down. A concept opens a class only once all its parents are marked.",
    "lbs": "Sorting the intents by their bits in N makes each class one run of the list.",
}


class Visit(NamedTuple):
    """A concept of the origin, by index.

    ``via`` is the parent that DFS or BFS came from, the concept that LBS sorted just before, or
    the one that it collapses into when BUS deletes the attribute ``deleted``.
    """

    concept: int
    via: int | None
    deleted: str | None = None


class ProjectionTrace:
    """The real traversal's ``visited``, annotated.

    Attributes:
        view: The projected lattice.
        leading: The kept attributes, from the most significant in the order of LBS.
        deleted: The attributes that BUS deletes, in its order.
    """

    def __init__(self, lattice: Lattice, attributes: OneOrMore, method: str) -> None:
        if method not in TRAVERSALS:
            raise unknown("traversal", method, TRAVERSALS)
        self.view = view = lattice.project(attributes, method)
        self._lattice, self._intents = lattice, [*map(frozenset, lattice.intents)]
        self._order: list[int] = [] if view.visited is None else view.visited.tolist()
        by_bit = lattice._data.attributes.at(lattice._data.concepts.bits)
        met = frozenset().union(*(self._intents[concept] for concept in self._order))
        self.leading = tuple(name for name in by_bit[::-1] if name in view.attributes)
        self.deleted = tuple(name for name in by_bit if name in met - set(view.attributes))
        self.visits: list[Visit] = [*getattr(self, f"_{method}")()]

    def _parents(self, concept: int) -> list[int]:
        return [parent.index for parent in self._lattice[concept].parents]

    def _dfs(self) -> Iterator[Visit]:
        path: list[int] = []
        for concept in self._order:
            while path and path[-1] not in self._parents(concept):
                path.pop()
            yield Visit(concept, path[-1] if path else None)
            path.append(concept)

    def _bfs(self) -> Iterator[Visit]:
        classes = self.view.classes
        assert classes is not None
        for concept in self._order:
            parents = sorted(self._parents(concept), key=self._order.index)
            alike = [parent for parent in parents if classes[parent] == classes[concept]]
            yield Visit(concept, next(iter(alike + parents[-1:]), None))

    def _lbs(self) -> Iterator[Visit]:
        return map(Visit, self._order, [None, *self._order], strict=False)

    def _bus(self) -> Iterator[Visit]:
        left = {concept: self._intents[concept] for concept in sorted(self._order)}
        merged: dict[int, Visit] = {}
        for name in self.deleted:
            upper: dict[frozenset[str], int] = {}
            for concept, intent in left.items():
                if (into := upper.setdefault(intent - {name}, concept)) != concept:
                    merged[concept] = Visit(concept, into, name)
            left = {concept: intent for intent, concept in upper.items()}
        return (merged.get(concept, Visit(concept, None)) for concept in self._order)


class ProjectionStory(Story):
    def __init__(
        self, lattice: Lattice, attributes: OneOrMore, method: str, letters: bool = True
    ) -> None:
        super().__init__(lattice, letters)
        self._trace = trace = ProjectionTrace(lattice, attributes, method)
        self._method, self.name, self._view = method, TRAVERSALS[method], trace.view
        assert trace.view.classes is not None
        assert trace.view.representatives is not None
        self._class = trace.view.classes.tolist()
        self._greatest = trace.view.representatives.tolist()
        self._intents, self._kept = lattice.intents, trace.view.intents
        met = dict.fromkeys(self._class[visit.concept] for visit in trace.visits)
        self._number = {found: number for number, found in enumerate(met, 1)}
        self._color = dict(zip(met, cycle(_COLORS + _RARER_COLORS), strict=False))

    def __len__(self) -> int:
        return len(self._trace.visits) + 3

    def fullest_labels(self) -> dict[int, str]:
        return self.frame(len(self) - 2).labels

    def frame(self, step: int) -> StoryFrame:
        visits = self._trace.visits
        if step == len(self) - 1:
            return self._collapsed()
        complete = step > len(visits)
        marked = range(len(self.lattice)) if complete else [v.concept for v in visits[:step]]
        colors = [Hue.UNSEEN] * len(self.lattice)
        for visit in visits if self._method == "bus" else ():
            colors[visit.concept] = _IN_FILTER
        for concept in marked:
            colors[concept] = self._color[self._class[concept]]
        labels = {concept: str(self._number[self._class[concept]]) for concept in marked}
        if step == 0:
            return StoryFrame("The plan", self._plan(), colors, [self._table(0)])
        if complete:
            caption = (
                f"The {plural(len(self.lattice), 'concept')} fall into "
                f"{plural(len(self._view), 'class')}. The greatest member of each is ringed."
            )
            if unseen := len(self.lattice) - len(visits):
                caption += f" The search never had to look at {unseen:,} of them."
            return StoryFrame(
                "The classes", caption, colors, [self._classes()], labels, self._greatest
            )
        visit = visits[step - 1]
        earlier = {self._class[v.concept] for v in visits[: step - 1]}
        opens = self._class[visit.concept] not in earlier
        title = f"Class {labels[visit.concept]}" + (" opens" if opens else "")
        edge = [visit.via, visit.concept] if visit.via is not None and self._method != "lbs" else []
        caption = self._caption(visit, opens, visits[step - 2].concept)
        return StoryFrame(
            title, caption, colors, [self._table(step)], labels, [visit.concept], edge
        )

    def _collapsed(self) -> StoryFrame:
        caption = (
            f"Each class collapses into one concept. These {len(self._view):,} are the lattice of "
            "the context with the attributes N alone, found without a look at the data."
        )
        colors = [self._color[found] for found in range(len(self._view))]
        labels = {found: str(number) for found, number in self._number.items()}
        tables = [self._classes()]
        return StoryFrame("The projection", caption, colors, tables, labels, collapsed=self._view)

    def _badge(self, found: int) -> Markup:
        dot = tag("span", class_="fca-dot", style=f"background:{self._color[found]}")
        return join(dot, self._number[found])

    def _classes(self) -> StepTable:
        rows = [
            Row(
                [self._badge(c), self.written(self._kept[c]), self._class.count(c)],
                self._greatest[c],
            )
            for c in self._number
        ]
        return StepTable("Classes", ["class", "intent ∩ N", "members"], rows)

    def _table(self, step: int) -> StepTable:
        """The visits so far; for the sort, the whole list with its bits."""
        sorts, leading, rows = self._method == "lbs", self._trace.leading, []
        for place, visit in enumerate(self._trace.visits[: None if sorts else step], 1):
            found = self._class[visit.concept]
            kept: str = self.written(self._kept[found])
            if sorts:
                kept = tag("code", " ".join("01"[name in self._kept[found]] for name in leading))
            cells = [self.written(self._intents[visit.concept]), kept]
            badge = place <= step and self._badge(found)
            rows.append(Row([*cells, badge], visit.concept, current=place == step))
        bits = tag("code", " ".join(map(self.written.one, leading)))
        header = ["intent", bits if sorts else "∩ N", "class"]
        title = "Sorted intents" if sorts else "Concepts handled"
        return StepTable(f"{title}, with N = {self.written(self._view.attributes)}", header, rows)

    def _plan(self) -> str:
        kept, deleted = self._view.attributes, self._trace.deleted
        start = f"Concepts whose intents agree on N = {self.written(kept)} form a class. "
        if self._method != "bus":
            return start + _PLANS[self._method]
        if not any(set(kept) <= set(intent) for intent in self._intents):
            start += "N is infrequent, so the whole iceberg is searched. "
        else:
            start += "Each class has a member at or above (N′, N″), in the slate-blue part. "
        if not deleted:
            return start + "No other attribute occurs there, so nothing has to be deleted."
        return start + f"The attributes {self.written(deleted)} are deleted from it one by one."

    def _caption(self, visit: Visit, opens: bool, last: int) -> str:
        own = self.written(self._intents[visit.concept])
        kept = self.written(self._kept[self._class[visit.concept]])
        if self._method == "bus":
            if visit.deleted is None or visit.via is None:
                return f"{own} is left when all deletions are done. It stands for the class {kept}."
            return (
                f"Once {self.written.one(visit.deleted)} is deleted, nothing tells {own} from "
                f"{self.written(self._intents[visit.via])} above it, so it collapses into that."
            )
        if visit.via is None:
            return f"The top concept, {own}, opens the first class. In N it has {kept}."
        via = self.written(self._intents[visit.via])
        if self._method == "lbs":
            verdict = "differ from" if opens else "equal"
            return f"The leading bits of {own} {verdict} those of the intent before it, {via}."
        move = "Down" if visit.via == last or self._method == "bfs" else "Step back, then down"
        start = f"{move} from {via} to {own}. In N it has {kept}"
        if self._class[visit.via] == self._class[visit.concept]:
            return f"{start}, like that parent, and takes its colour."
        if self._method == "bfs":
            return f"{start}. All its parents are marked and none agrees, so it opens a class."
        if opens:
            return f"{start}, as no marked concept does, so it opens a class."
        return f"{start}, unlike that parent, but like a class that is open already."
