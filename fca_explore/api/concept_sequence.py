"""What a lattice and a poset share."""

import operator
from collections.abc import Iterator
from functools import cache, partial
from typing import overload

import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.subsets import PosetData
from fca_explore.api.concept import Concept, index_in
from fca_explore.core.arrays import read_only
from fca_explore.core.names import OneOrMore
from fca_explore.core.wording import plural

_BLOCK = 2048


class ConceptSequence:
    """An immutable sequence of ``Concept``, each after those above it."""

    _data: LatticeData

    @property
    def counts(self) -> ndarray:
        """The size of each concept's extent."""
        return read_only(self._data.concepts.counts)

    @property
    def supports(self) -> ndarray:
        """Each concept's share of the objects, or of their weight."""
        return self._data.supports()

    @property
    def intents(self) -> list[tuple[str, ...]]:
        """Each concept's intent."""
        return self._data.intents()

    @property
    def edges(self) -> ndarray:
        """Rows (upper, lower) of indices: the pairs with none of these concepts between them."""
        return read_only(self._data.edges)

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Concept]:
        for start in range(0, len(self), _BLOCK):
            indices = range(start, min(start + _BLOCK, len(self)))
            block = cache(partial(self._intents_at, indices))
            for index in indices:
                yield Concept(self._data, index, block)

    def _intents_at(self, indices: range) -> dict[int, tuple[str, ...]]:
        intents = self._data.intents(slice(indices.start, indices.stop))
        return dict(zip(indices, intents, strict=True))

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [Concept(self._data, i) for i in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no concept {index} among {plural(len(self), 'concept')}.")
        return Concept(self._data, operator.index(index) % len(self))

    def _at(self, indices: ndarray) -> tuple[Concept, ...]:
        return tuple(Concept(self._data, index) for index in indices.tolist())

    def index(self, concept: Concept) -> int:
        """The place of a concept, which may come from another lattice of the same data."""
        return index_in(self._data, concept)

    def concept(self, attributes: OneOrMore) -> Concept:
        """The greatest concept that has all of ``attributes``, which must be among these."""
        return self[self._data.closure(self._data.attributes.locate(attributes))]

    def to_dataframe(self, extents: bool = False) -> pd.DataFrame:
        """One row per concept: ``intent``, ``count``, ``support`` and, on request, ``extent``."""
        intents = pd.Series(self.intents, dtype=object)
        table = pd.DataFrame({"intent": intents, "count": self.counts, "support": self.supports})
        if extents:
            table["extent"] = [concept.extent for concept in self]
        return table

    def __eq__(self, other: object) -> bool:
        """Two lattices, or two posets, are equal in their intents by name, counts and supports."""
        return (
            isinstance(other, ConceptSequence)
            and isinstance(self._data, PosetData) == isinstance(other._data, PosetData)
            and self._data.has_concepts_of(other._data)
        )

    def __hash__(self) -> int:
        return hash((len(self), int(self.counts.sum())))
