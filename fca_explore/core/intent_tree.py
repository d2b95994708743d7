"""Intents as a tree, in memory that does not grow with the number of attributes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.kernels import intent_tree as kernels

type Chosen = ndarray | slice | list[int]
"""Anything that indexes one axis of an array."""


def in_numeric_order(intents: ndarray) -> tuple[ndarray, ndarray, ndarray | None]:
    """Packed intents in numeric order, their parents, and the order if they had to be sorted."""
    intents, order = np.ascontiguousarray(intents), None
    parents, generators = np.empty((2, len(intents)), np.int32)
    if not kernels.find_parents(intents, parents, generators):
        order = bitsets.numeric_order(intents).astype(np.int32)
        intents = intents.take(order, axis=0)
        kernels.find_parents(intents, parents, generators)
    return intents, parents, order


@dataclass(frozen=True, eq=False)
class IntentTree:
    """Sets closed under intersection, as the tree in which Close-by-One finds them.

    Its preorder is their numeric order. Each node holds the bits ``added`` to its parent's, of
    which the highest is its *generator*. The top is node 0, and its own parent.
    """

    parents: ndarray
    added: Incidence

    @classmethod
    def of(cls, intents: ndarray) -> tuple[IntentTree, ndarray | None]:
        """The tree of one or more packed intents, and their order if they had to be sorted."""
        intents, parents, order = in_numeric_order(intents)
        added, n_bits = intents.take(parents, axis=0), 64 * intents.shape[1]
        added[0] = 0
        added ^= intents
        return cls(parents, Incidence(*bitsets.to_lists(added, np.arange(n_bits)), n_bits)), order

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def n_bits(self) -> int:
        return self.added.n_attributes

    @cached_property
    def packed(self) -> ndarray:
        """All intents as packed rows."""
        return self.rows(slice(None))

    @cached_property
    def _numbers(self) -> ndarray:
        return np.arange(len(self), dtype=np.int32)

    def rows(self, chosen: Chosen, bits: ndarray | None = None) -> ndarray:
        """The chosen intents as packed rows; with ``bits``, bit ``p`` stands for ``bits[p]``."""
        bits = np.arange(self.n_bits) if bits is None else bits
        nodes = np.ascontiguousarray(self._numbers[chosen])
        out = np.zeros((len(nodes), bitsets.n_words(len(bits))), np.uint64)
        kernels.pack_intents(*self._arrays, bitsets.inverse(bits, self.n_bits), nodes, out)
        return out

    def nodes(self) -> ndarray:
        """A table with the columns PARENT, END, GENERATOR and SIZE of ``kernels.intent_tree``."""
        table = np.empty((len(self), 4), np.int32)
        kernels.describe_nodes(*self._arrays, table)
        return table

    @property
    def _arrays(self) -> tuple[ndarray, ndarray, ndarray]:
        return self.parents, self.added.indptr, self.added.indices

    def pruned(self, kept: ndarray) -> IntentTree:
        """The ascending nodes ``kept``, which include their parents, with no unused high bits."""
        parents = bitsets.inverse(kept, len(self))[self.parents[kept]].astype(np.int32)
        added = self.added.take_objects(kept)
        n_bits = int(added.indices.max(initial=-1)) + 1
        return IntentTree(parents, replace(added, n_attributes=n_bits))

    def with_bottom(self) -> IntentTree:
        """With the set of all bits as its last node, unless it is that already."""

        def missing(node: int) -> ndarray:
            return np.flatnonzero(~bitsets.unpack(self.rows([node])[0], self.n_bits))

        parent = len(self) - 1
        if not len(lacking := missing(parent)):
            return self
        while parent and self.added.row(parent)[-1] < lacking[-1]:
            parent = int(self.parents[parent])
        bits = missing(parent).astype(np.int32)
        bottom = Incidence(np.array([0, len(bits)]), bits, self.n_bits)
        return IntentTree(np.append(self.parents, np.int32(parent)), self.added.stacked(bottom))
