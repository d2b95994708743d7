"""Why a projection's traversal handles each concept when it does."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fca_explore.api.lattice import Lattice
from fca_explore.core.names import unknown

TRAVERSALS = ("dfs", "bfs", "lbs", "bus")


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

    def __init__(self, lattice: Lattice, attributes: Any, method: str) -> None:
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
