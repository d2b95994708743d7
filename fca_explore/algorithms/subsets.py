"""Any concepts in their order, whether or not the lattice around them is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.itemsets import closures_of
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.weighing import weighed
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.threshold import Threshold
from fca_explore.core.wording import braces
from fca_explore.scaling.context_data import ContextData

MAX_ORDERED = 50_000


def _as_integers(rows: ndarray) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def _covers(below: Sequence[int]) -> ndarray:
    """The neighbours (upper, lower) in an order whose elements come after those above them.

    ``below`` has a bit for each element at or below each one.
    """
    edges, everyone = [], (1 << len(below)) - 1
    outside = [everyone ^ bits for bits in below]  # negative numbers would be far slower
    for upper, left in enumerate(below):
        left ^= 1 << upper
        while left:  # the first one left is a neighbour, and nothing below it can be one
            lower = (left ^ (left - 1)).bit_length() - 1
            edges.append((upper, lower))
            left &= outside[lower]
    return np.array(edges, np.int32).reshape(-1, 2)


def covers_of(contains: ndarray) -> ndarray:
    """Likewise, from a boolean matrix that has a row for each upper element."""
    return _covers(_as_integers(bitsets.pack(np.triu(contains))))


@dataclass(frozen=True, eq=False)
class PosetData(LatticeData):
    """Some concepts, each after those above it. They have an ``origin``, a context, or both."""

    origin: LatticeData | None = None

    @classmethod
    def within(cls, lattice: LatticeData, indices: ndarray) -> PosetData:
        """A lattice's concepts ``indices``, in the lattice's order and without repeats."""
        concepts = lattice.concepts.take(np.unique(indices))
        return cls(
            concepts,
            lattice.attributes,
            lattice.n_objects,
            lattice.threshold,
            lattice.source,
            lattice,
        )

    @classmethod
    def of(cls, context: ContextData, concepts: Concepts) -> PosetData:
        """Distinct concepts of a context, as ``Concepts.sorted`` gives them."""
        concepts = weighed(concepts, context.incidence, context.units)
        return cls(concepts, context.attributes, context.shape[0], Threshold.parse(None), context)

    @cached_property
    def edges(self) -> ndarray:
        if len(self) > MAX_ORDERED:
            raise LimitError(
                f"The order of {len(self):,} chosen concepts is too large; the limit is "
                f"{MAX_ORDERED:,}. Choose fewer, or take lat.iceberg(...) or lat.project(...)."
            )
        lists = self.concepts.lists_of(self.concepts.intents)
        holders = _as_integers(lists.transposed.packed_rows(np.arange(len(self))))
        everyone = (1 << len(self)) - 1
        intents = (lists.row(i).tolist() for i in range(len(self)))
        return _covers([reduce(and_, (holders[a] for a in own), everyone) for own in intents])

    def weight(self, attributes: ndarray) -> int:
        """The weight of the objects with all ``attributes``, wherever their concept lies."""
        if self.origin is not None and self.source is None:
            return int(self.origin.concepts.weights[self.origin.closure(attributes)])
        context = self.need_context("counts")
        return context.weight(context.incidence.extent(attributes))

    def find(self, attributes: ndarray) -> int:
        """The place of the concept that ``attributes`` generate, or -1 if it is not here."""
        index = self.concepts.closure(attributes)
        is_own = index >= 0 and self.concepts.weights[index] == self.weight(attributes)
        return index if is_own else -1

    def closure(self, attributes: ndarray) -> int:
        if (index := self.find(attributes)) < 0:
            raise ValueError(
                f"The concept of {braces(self.attributes.at(attributes))} is not among the "
                "chosen ones. Look it up in the lattice, or add it to the subset."
            )
        return index


def weights_of(lattice: LatticeData, sets: ndarray) -> ndarray:
    """The weight of the objects with each packed set, which must be part of some intent."""
    concepts = lattice.concepts
    if isinstance(lattice, PosetData):
        return np.array([lattice.weight(concepts.attributes_of(row)) for row in sets], np.int64)
    return concepts.weights[closures_of(concepts, sets)]
