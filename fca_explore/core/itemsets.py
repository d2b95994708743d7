"""Attribute sets with their weights, as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Any sets in any order. Bit ``p`` of a row stands for the attribute ``bits[p]``."""

    rows: ndarray
    weights: ndarray
    bits: ndarray
    n_attributes: int

    @classmethod
    def like(cls, concepts: Concepts, rows: ndarray, weights: ndarray) -> Itemsets:
        """From rows in the bits of ``concepts``."""
        return cls(rows, weights, concepts.bits, concepts.n_attributes)

    @classmethod
    def from_lists(cls, sets: Incidence, weights: ndarray) -> Itemsets:
        bits = np.flatnonzero(sets.counts)
        return cls(sets.packed_rows(bits), weights, bits, sets.n_attributes)

    def __len__(self) -> int:
        return len(self.rows)

    def lists(self, chosen: ndarray | slice) -> Incidence:
        """The ascending attributes of the ``chosen`` sets."""
        return Incidence.from_packed(self.rows[chosen], self.bits, self.n_attributes)

    def mask(self, attributes: ndarray) -> ndarray:
        """The packed row of those ``attributes`` that have a bit."""
        return bitsets.pack(np.isin(self.bits, attributes))

    def stacked(self, other: Itemsets) -> Itemsets:
        """These sets, then the other's."""
        bits = self.bits
        rows = [self.rows, other.rows]
        if not np.array_equal(bits, other.bits):
            bits = np.union1d(bits, other.bits)
            rows = [
                bitsets.move_bits(part.rows, np.searchsorted(bits, part.bits), len(bits))
                for part in (self, other)
            ]
        weights = np.concatenate([self.weights, other.weights])
        return Itemsets(np.concatenate(rows), weights, bits, self.n_attributes)
