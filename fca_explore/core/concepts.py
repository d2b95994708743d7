"""A family of concepts as arrays."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.intent_tree import Chosen, IntentTree
from fca_explore.core.threshold import Threshold, short_minsupp
from fca_explore.core.weights import COUNT, SQUARES, WEIGHT

_NARROW_BITS = 256


@dataclass(frozen=True, eq=False)
class Weighing:
    """Each concept's weight in whole units and its rows' squared weights; both for all rows."""

    weights: ndarray
    squares: ndarray
    total: int
    total_squares: float

    def take(self, chosen: ndarray) -> Weighing:
        return replace(self, weights=self.weights[chosen], squares=self.squares[chosen])


@dataclass(frozen=True, eq=False)
class Concepts:
    """The concepts of a lattice or iceberg: the top first, and each after its parents.

    In an intent, bit ``p`` stands for the context's attribute ``bits[p]``; attributes in no intent
    need no bit. Intents are ``stored`` as packed rows of ``n_words(len(bits))`` words, or as the
    miner's tree, which is far smaller for wide data. ``counts`` (int64) are rows, and supports
    come from ``weights``. There is no concept at all only when the threshold exceeds the number
    of objects.
    """

    stored: ndarray | IntentTree
    counts: ndarray
    bits: ndarray
    n_attributes: int
    weighing: Weighing | None = field(default=None, kw_only=True)

    @classmethod
    def sorted(cls, intents: ndarray, counts: ndarray, bits: ndarray, n: int) -> Concepts:
        """From distinct concepts in any order, over ``n`` attributes."""
        order = bitsets.numeric_order(intents)
        return cls(intents[order], counts[order].astype(np.int64, copy=False), bits, n)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def intents(self) -> ndarray:
        """All intents as packed rows. Prefer ``rows`` for a few."""
        return self.stored.packed if isinstance(self.stored, IntentTree) else self.stored

    @property
    def _wide_tree(self) -> IntentTree | None:
        """The tree, where packed rows for all concepts would be too large to make lightly."""
        is_wide = len(self.bits) > _NARROW_BITS
        return self.stored if is_wide and isinstance(self.stored, IntentTree) else None

    def rows(self, chosen: Chosen) -> ndarray:
        """The intents at some indices, as packed rows."""
        tree = self._wide_tree
        return self.intents[chosen] if tree is None else tree.rows(chosen)

    @property
    def weights(self) -> ndarray:
        """Each concept's weight, as a whole number. Unweighted rows weigh 1."""
        return self.counts if self.weighing is None else self.weighing.weights

    def with_sums(self, sums: ndarray, of_all: ndarray) -> Concepts:
        """With the sums of each concept's weighted rows, and those of all rows."""
        counts, weights = (sums[:, column].astype(np.int64) for column in (COUNT, WEIGHT))
        totals = int(of_all[WEIGHT]), float(of_all[SQUARES])
        weighing = Weighing(weights, sums[:, SQUARES].copy(), *totals)
        return replace(self, counts=counts, weighing=weighing)

    def sums(self, chosen: ndarray) -> ndarray:
        """The count, the weight and the squared weights of some concepts, a row for each."""
        squares = self.counts if self.weighing is None else self.weighing.squares
        return np.column_stack([part[chosen] for part in (self.counts, self.weights, squares)])

    @cached_property
    def position(self) -> ndarray:
        """The bit of each attribute, or -1."""
        return bitsets.inverse(self.bits, self.n_attributes)

    @cached_property
    def attribute_concepts(self) -> ndarray:
        """For each attribute, the greatest concept that has it, or -1."""
        found = np.full(self.n_attributes, -1, np.int64)
        if isinstance(self.stored, IntentTree):
            adders = self.stored.added.transposed
            used = np.flatnonzero(np.diff(adders.indptr))
            found[self.bits[used]] = adders.indices[adders.indptr[used]]
            return found
        seen = np.bitwise_or.accumulate(self.intents, axis=0)
        new = np.bitwise_xor(seen, np.concatenate([np.zeros_like(seen[:1]), seen[:-1]]))
        firsts = np.flatnonzero(new.any(axis=1))
        indptr, attributes = bitsets.to_lists(new[firsts], self.bits)
        found[attributes] = np.repeat(firsts, np.diff(indptr))
        return found

    @property
    def has_bottom(self) -> bool:
        """Whether the last intent holds all the others."""
        n_used = np.count_nonzero(self.attribute_concepts >= 0)
        return bool(len(self) and bitsets.sizes(self.rows([len(self) - 1])[0]) == n_used)

    def mask(self, attributes: ndarray) -> ndarray:
        """The packed row of those ``attributes`` that have a bit."""
        positions = self.position[attributes]
        return bitsets.from_positions(positions[positions >= 0], len(self.bits))

    def attributes_of(self, row: ndarray) -> ndarray:
        """The ascending attributes of one packed row."""
        return np.sort(self.bits[bitsets.positions(row)])

    def lists_of(self, rows: ndarray) -> Incidence:
        """The ascending attributes of many packed rows."""
        return Incidence.from_packed(rows, self.bits, self.n_attributes)

    def holding(self, attributes: ndarray) -> ndarray:
        """Which concepts have all of ``attributes`` in their intent."""
        if (self.position[attributes] < 0).any():
            return np.zeros(len(self), np.bool_)
        if not len(attributes):
            return np.ones(len(self), np.bool_)
        if (tree := self._wide_tree) is not None:
            wanted = np.unique(self.position[attributes])
            return bitsets.sizes(tree.rows(slice(None), wanted)) == len(wanted)
        return bitsets.containing(self.intents, self.mask(attributes))

    def closure(self, attributes: ndarray) -> int:
        """The greatest concept with all of ``attributes``, or -1 if they are infrequent."""
        holding = self.holding(attributes)
        return int(holding.argmax()) if holding.any() else -1

    def take(self, chosen: ndarray) -> Concepts:
        """The concepts at ascending indices."""
        return self._some(chosen, self.rows(chosen), len(self.bits))

    def _some(self, chosen: ndarray, stored: ndarray | IntentTree, n_bits: int) -> Concepts:
        weighing, bits = self.weighing and self.weighing.take(chosen), self.bits[:n_bits]
        return Concepts(stored, self.counts[chosen], bits, self.n_attributes, weighing=weighing)

    def sizes(self, by_rows: bool) -> ndarray:
        """What a threshold bounds."""
        return self.counts if by_rows else self.weights

    def threshold_at(self, least: int) -> Threshold:
        """What a user would type for this iceberg, whose concepts weigh ``least`` or more."""
        if self.weighing is None or least <= 1:
            return Threshold(fixed=least)
        return Threshold.parse(short_minsupp(least, self.weighing.total, int(self.weights.min())))

    def count_for(self, size: int, by_rows: bool = False) -> int:
        """The least threshold that leaves at most ``size`` of more than ``size`` concepts."""
        return int(np.partition(self.sizes(by_rows), -size - 1)[-size - 1]) + 1

    def frequent(self, least: int, by_rows: bool = False) -> Concepts:
        """The iceberg at the weight ``least``, in rows no wider than its intents need."""
        kept = np.flatnonzero(self.sizes(by_rows) >= least)
        if isinstance(self.stored, IntentTree):
            tree = self.stored.pruned(kept)
            return self._some(kept, tree, tree.n_bits)
        rows = self.stored[kept]
        n_bits = int(bitsets.positions(np.bitwise_or.reduce(rows, axis=0)).max(initial=-1)) + 1
        return self._some(kept, np.ascontiguousarray(rows[:, : bitsets.n_words(n_bits)]), n_bits)


@dataclass(frozen=True, eq=False)
class LinkedConcepts(Concepts):
    """Concepts from an algorithm that finds the cover relation itself."""

    edges: ndarray


def frequent_attributes(counts: ndarray, mincount: int) -> ndarray:
    """The usual ``bits``: the attributes that reach ``mincount``, the most frequent first."""
    frequent = np.flatnonzero(counts >= mincount)
    most = counts.max(initial=0)
    shortfall = (most - counts[frequent]).astype(np.min_scalar_type(most))  # short keys sort fast
    return frequent[np.argsort(shortfall, kind="stable")]
