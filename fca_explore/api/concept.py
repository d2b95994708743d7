"""One concept, as a view on its lattice's arrays."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd
from numpy import ndarray

from fca_explore.api.display import plural
from fca_explore.core import bitsets

if TYPE_CHECKING:
    from fca_explore.api.concept_order import ConceptOrder


class Concept:
    """A set of objects (the extent) with exactly the attributes they all share (the intent).

    ``a <= b`` says that ``a`` is a subconcept of ``b``; ``a & b`` is the meet, ``a | b`` the join.

    >>> lat = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"]).lattice()
    >>> swimmers = lat.concept("swims")
    >>> swimmers.extent, swimmers.intent, swimmers.support
    (('duck',), ('bird', 'swims'), 0.5)
    >>> swimmers < lat.top
    True
    """

    def __init__(
        self,
        lattice: ConceptOrder,
        index: int,
        block: Callable[[], dict[int, tuple[str, ...]]] | None = None,
    ) -> None:
        """``block`` gives the intents of many concepts at once, which a loop is glad of."""
        self._lattice, self._index, self._block = lattice, index, block

    @property
    def index(self) -> int:
        """The concept's place in its lattice: ``lat[concept.index] == concept``."""
        return self._index

    @cached_property
    def _intent(self) -> ndarray:
        return self._lattice._concepts.attributes_of(self._row)

    @property
    def _row(self) -> ndarray:
        return self._lattice._concepts.intents[self._index]

    @property
    def intent(self) -> tuple[str, ...]:
        """The attributes, in the context's order."""
        if self._block:
            return self._block()[self._index]
        return self._lattice._attributes.at(self._intent)

    @property
    def extent(self) -> tuple[str, ...]:
        """The objects, in the context's order."""
        context = self._lattice._need_context("extents")
        return context._objects.at(context._incidence.extent(self._intent))

    def rows(self, limit: int | None = None) -> pd.DataFrame:
        """The extent's rows of the many-valued table or, without one, each object's attributes."""
        context = self._lattice._need_context("rows")
        return context._rows(context._incidence.extent(self._intent)[:limit])

    @property
    def count(self) -> int:
        """The number of objects in the extent."""
        return int(self._lattice._concepts.counts[self._index])

    @property
    def support(self) -> float:
        """The extent's share of all objects; 1 if there are no objects."""
        total = self._lattice.n_objects
        return self.count / total if total else 1.0

    @property
    def parents(self) -> tuple[Concept, ...]:
        """The upper neighbours."""
        return self._views(self._lattice._parents.row(self._index))

    @property
    def children(self) -> tuple[Concept, ...]:
        """The lower neighbours that are in the lattice."""
        return self._views(self._lattice._children.row(self._index))

    def _views(self, indices: ndarray) -> tuple[Concept, ...]:
        return tuple(Concept(self._lattice, index) for index in indices.tolist())

    def _row_of(self, other: Concept) -> ndarray:
        return self._lattice._concepts.intents[self._lattice.index(other)]

    def __le__(self, other: Concept) -> bool:
        return bool(bitsets.containing(self._row[None], self._row_of(other))[0])

    def __lt__(self, other: Concept) -> bool:
        return self <= other and self.count < other.count

    def __and__(self, other: Concept) -> Concept:
        return self._lattice.meet(self, other)

    def __or__(self, other: Concept) -> Concept:
        return self._lattice.join(self, other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Concept) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[frozenset[str], int]:
        return frozenset(self.intent), self.count

    def __repr__(self) -> str:
        intent = ", ".join(self.intent)
        return f"<Concept {{{intent}}}: {plural(self.count, 'object')}, {self.support:.2%}>"
