"""One concept, as a view on its lattice's arrays."""

from collections.abc import Callable
from functools import cached_property

import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.threshold import support
from fca_explore.core.wording import braces, percent, plural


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
        lattice: LatticeData,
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
        concepts = self._lattice.concepts
        return concepts.attributes_of(concepts.rows([self._index])[0])

    @property
    def intent(self) -> tuple[str, ...]:
        """The attributes, in the context's order."""
        if self._block:
            return self._block()[self._index]
        return self._lattice.attributes.at(self._intent)

    @property
    def extent(self) -> tuple[str, ...]:
        """The objects, in the context's order."""
        context = self._lattice.need_context("extents")
        return context.objects.at(context.incidence.extent(self._intent))

    def rows(self, limit: int | None = None) -> pd.DataFrame:
        """The extent's rows of the many-valued table or, without one, each object's attributes."""
        context = self._lattice.need_context("rows")
        return context.rows(context.incidence.extent(self._intent)[:limit])

    @property
    def count(self) -> int:
        """The number of objects in the extent."""
        return int(self._lattice.concepts.counts[self._index])

    @property
    def support(self) -> float:
        """The extent's share of all objects, or of their weight; 1 if there are no objects."""
        return float(support(self._lattice.concepts.weights[self._index], self._lattice.total))

    @property
    def parents(self) -> tuple[Concept, ...]:
        """The upper neighbours."""
        return self._views(self._lattice.parents.row(self._index))

    @property
    def children(self) -> tuple[Concept, ...]:
        """The lower neighbours that are in the lattice."""
        return self._views(self._lattice.children.row(self._index))

    def _views(self, indices: ndarray) -> tuple[Concept, ...]:
        return tuple(Concept(self._lattice, index) for index in indices.tolist())

    def _indices(self, other: Concept) -> list[int]:
        return [self._index, index_in(self._lattice, other)]

    def __le__(self, other: Concept) -> bool:
        own, others = self._lattice.concepts.rows(self._indices(other))
        return bool(bitsets.containing(own[None], others)[0])

    def __lt__(self, other: Concept) -> bool:
        return self <= other and self.count < other.count

    def __and__(self, other: Concept) -> Concept:
        return Concept(self._lattice, self._lattice.meet(self._indices(other)))

    def __or__(self, other: Concept) -> Concept:
        return Concept(self._lattice, self._lattice.join(self._indices(other)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Concept) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[frozenset[str], int]:
        return frozenset(self.intent), self.count

    def __reduce__(self) -> tuple[type[Concept], tuple[LatticeData, int]]:
        return Concept, (self._lattice, self._index)

    def __repr__(self) -> str:
        size = f"{plural(self.count, 'object')}, {percent(self.support, 2)}"
        how = " by weight" if self._lattice.weighted else ""
        return f"<Concept {braces(self.intent)}: {size}{how}>"


def index_in(lattice: LatticeData, concept: Concept) -> int:
    """The place of a concept, which may come from another lattice of the same data."""
    if not isinstance(concept, Concept):
        raise ValueError(f"Expected a Concept, not {concept!r}. Look one up with lat.concept.")
    if concept._lattice is lattice:
        return concept.index
    index = lattice.closure(lattice.attributes.locate(concept.intent))
    if Concept(lattice, index) != concept:
        raise ValueError(f"{concept} is not in this lattice.")
    return index
