"""The concepts that a diagram shows, in an order that depends only on their names and counts."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.wording import braces, percent, plural
from fca_explore.diagram.text import shortened

_NAMES_ON_HOVER = 40
_EXTENT_ON_HOVER = 8


@lru_cache(maxsize=8192)
def key_of(intent: frozenset[str]) -> str:
    """A short name for a set of attributes, safe in any format and equal on every machine."""
    return "c" + blake2b(ascii(sorted(intent)).encode(), digest_size=6).hexdigest()


def hovered(names: Sequence[str], total: int | None = None) -> str:
    """Names in braces, cut short, for a tooltip."""
    short = [shortened(name, 200) for name in names[:_NAMES_ON_HOVER]]
    return braces(short, _NAMES_ON_HOVER, len(names) if total is None else total)


def rule_title(
    premise: Sequence[str], conclusion: Sequence[str], confidence: float, support: float
) -> str:
    """What hovering over an arrow tells."""
    return (
        f"{hovered(premise)} → {hovered(conclusion)}\n"
        f"Confidence: {percent(confidence, 2)}\nSupport: {percent(support, 2)}"
    )


def _first_bits(row: ndarray, most: int) -> ndarray:
    """The positions of the first few set bits, without unpacking a row that may have millions."""
    found: list[int] = []
    for word in row.nonzero()[0][:most].tolist():
        bits = int(row[word])
        while bits and len(found) < most:
            found.append(64 * word + (bits & -bits).bit_length() - 1)
            bits &= bits - 1
    return np.array(found, np.int64)


class Subject:
    """Some or all concepts of a lattice. Its nodes are numbered by falling support."""

    def __init__(
        self, lattice: LatticeData, indices: ndarray | None = None, edges: ndarray | None = None
    ) -> None:
        """All of a lattice, or its concepts ``indices`` with the ``edges`` among them."""
        self._edges = edges
        indices = np.arange(len(lattice)) if indices is None else indices
        concepts = lattice.concepts
        lists = concepts.lists_of(concepts.rows(indices))
        names = lattice.attributes.tuples(lists)
        falling = (-concepts.weights[indices]).tolist()
        order = sorted(range(len(names)), key=lambda i: (falling[i], sorted(names[i])))
        self.lattice, self.indices = lattice, indices[order]
        self.intents = [names[i] for i in order]
        self.sets = [frozenset(intent) for intent in self.intents]
        self.keys = [key_of(intent) for intent in self.sets]
        self.counts, self.weights = concepts.counts[self.indices], concepts.weights[self.indices]
        self._lists = lists.take_objects(np.array(order, np.int64))

    def __len__(self) -> int:
        return len(self.keys)

    def nodes_of(self, indices: ndarray) -> ndarray:
        """The node of each of the lattice's concepts ``indices``, or -1."""
        return bitsets.inverse(self.indices, len(self.lattice))[indices]

    @cached_property
    def edges(self) -> ndarray:
        edges = self.nodes_of(self.lattice.edges if self._edges is None else self._edges).reshape(
            -1, 2
        )
        return edges[np.lexsort(edges.T[::-1])]

    @cached_property
    def supports(self) -> list[float]:
        return self.lattice.supports(self.indices).tolist()

    def own_attributes(self) -> list[tuple[str, ...]]:
        """The reduced labelling: each attribute at the highest nodes that have it."""
        concepts, (upper, lower) = self.lattice.concepts, self.edges.T
        intents = concepts.rows(self.indices)
        own = intents.copy()
        np.bitwise_and.at(own, lower, ~intents[upper])
        return self.lattice.attributes.tuples(concepts.lists_of(own))

    def extents(self) -> Iterable[ndarray]:
        """Each node's packed extent, one at a time: all of them could fill the memory."""
        incidence = self.lattice.need_context("objects to show").incidence
        used, rows = np.unique(self._lists.indices, return_inverse=True)
        columns = incidence.packed_columns(used)
        everyone = bitsets.pack(np.ones(incidence.n_objects, np.bool_))
        for held in np.split(rows, self._lists.indptr[1:-1]) if len(self) else ():
            yield np.bitwise_and.reduce(columns[held], axis=0) if len(held) else everyone

    def own_objects(self) -> list[tuple[tuple[str, ...], int]]:
        """For each node, the first of its objects that no child has, and their number."""
        names = self.lattice.need_context("objects to show").objects
        extents = np.array(list(self.extents()))
        own = extents.copy()
        for upper, lower in self.edges.tolist():
            own[upper] &= ~extents[lower]
        return [
            (names.at(_first_bits(row, _NAMES_ON_HOVER)), int(bitsets.sizes(row))) for row in own
        ]

    def titles(self) -> list[str]:
        """What hovering over each node tells. It names no object."""
        counts = self.counts.tolist()
        term = "Weighted support" if self.lattice.weighted else "Support"
        return [
            f"Intent: {hovered(intent)}\n{term}: {percent(support, 2)} ({plural(count, 'object')})"
            for intent, support, count in zip(self.intents, self.supports, counts, strict=True)
        ]

    def extent_lines(self) -> dict[str, str]:
        """By key, the line that a live picture adds to each title."""
        if (context := self.lattice.context) is None:
            return {}
        firsts = (context.objects.at(_first_bits(row, _EXTENT_ON_HOVER)) for row in self.extents())
        return {
            key: f"\nExtent: {hovered(names, count)}"
            for key, names, count in zip(self.keys, firsts, self.counts.tolist(), strict=True)
        }
