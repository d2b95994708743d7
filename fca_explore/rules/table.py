"""Rules as arrays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.limits import size_limit
from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.significance import ratio
from fca_explore.core.threshold import support

UNKNOWN = -1
MAX_RULES = 50_000_000
_BATCH = 1 << 15


def rule_limit(max_rules: float | None, bytes_each: int) -> int:
    """The user's limit, or the default for rules that need ``bytes_each`` to compute."""
    return size_limit("max_rules", max_rules, MAX_RULES, bytes_each)


def lift(
    both: ndarray, of_premise: ndarray, of_conclusion: ndarray, total: ndarray | int
) -> ndarray:
    """From weights; NaN where no object has the premise, or none the conclusion."""
    expected = np.multiply(of_premise, of_conclusion, dtype=np.float64)
    expected[of_premise == UNKNOWN] = 0
    return ratio(np.multiply(both, total, dtype=np.float64), expected)


@dataclass(frozen=True, eq=False)
class RuleTable:
    """Rules that point into a pool of attribute sets, since many rules share each set.

    ``premises`` and ``conclusions`` are rows of ``sets``, and ``weights`` are those of the objects
    with both, out of ``total``; an unweighted object weighs 1. Any weight may be ``UNKNOWN``.
    """

    sets: Itemsets
    premises: ndarray
    conclusions: ndarray
    weights: ndarray
    total: int

    @classmethod
    def of_halves(cls, sets: Itemsets, weights: ndarray, total: int) -> RuleTable:
        """From a pool of all the premises followed by all the conclusions."""
        rows = np.arange(len(weights))
        return cls(sets, rows, rows + len(rows), weights, total)

    @classmethod
    def of_pairs(
        cls,
        premises: Incidence,
        conclusions: Incidence,
        weights: ndarray,
        premise_weights: ndarray,
        conclusion_weights: ndarray,
        total: int,
    ) -> RuleTable:
        """One rule from each row of ``premises`` and ``conclusions``."""
        set_weights = np.concatenate([premise_weights, conclusion_weights])
        sets = Itemsets.from_lists(premises.stacked(conclusions), set_weights)
        return cls.of_halves(sets, weights, total)

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, chosen: ndarray | slice) -> RuleTable:
        return replace(
            self,
            premises=self.premises[chosen],
            conclusions=self.conclusions[chosen],
            weights=self.weights[chosen],
        )

    @property
    def sides(self) -> tuple[ndarray, ndarray]:
        return self.premises, self.conclusions

    def in_batches(
        self, measure: Callable[[RuleTable, slice], ndarray], dtype: type = np.float64
    ) -> ndarray:
        """A value for each rule. Arrays that stay in the cache save much time for millions."""
        values: ndarray = np.empty(len(self), dtype)
        for start in range(0, len(self), _BATCH):
            some = slice(start, start + _BATCH)
            values[some] = measure(self.take(some), some)
        return values

    def used(self, rows: ndarray) -> tuple[ndarray, ndarray]:
        """The distinct ones among some rows of the pool, and each row's place among those."""
        if len(rows) * 16 < len(self.sets):
            return np.unique(rows, return_inverse=True)
        marks = np.zeros(len(self.sets), np.bool_)
        marks[rows] = True
        return np.flatnonzero(marks), (np.cumsum(marks, dtype=np.int32) - 1)[rows]

    def compacted(self) -> RuleTable:
        """The same rules, in a pool of only the sets and bits that they use."""
        used, places = self.used(np.concatenate(self.sides))
        sets = Itemsets.from_lists(self.sets.lists(used), self.sets.weights[used])
        return RuleTable(sets, places[: len(self)], places[len(self) :], self.weights, self.total)

    def sizes(self, rows: ndarray) -> ndarray:
        """The number of attributes in those sets of the pool."""
        return bitsets.sizes(self.sets.rows.take(rows, axis=0))

    def holding(self, attributes: ndarray, sides: Iterable[ndarray]) -> ndarray:
        """Which rules have one of ``attributes`` on one of these sides."""
        holds = (self.sets.rows & self.sets.mask(attributes)).any(axis=1)
        return np.logical_or.reduce([holds[side] for side in sides])

    def stacked(self, other: RuleTable) -> RuleTable:
        """These rules, then the other's."""
        shift = len(self.sets)
        return RuleTable(
            self.sets.stacked(other.sets),
            np.concatenate([self.premises, other.premises + shift]),
            np.concatenate([self.conclusions, other.conclusions + shift]),
            np.concatenate([self.weights, other.weights]),
            self.total,
        )

    def share(self, weights: ndarray) -> ndarray:
        """Weights as supports: NaN where unknown, and 1 if there are no objects."""
        return np.where(weights == UNKNOWN, np.nan, support(weights, self.total))

    @property
    def exact(self) -> ndarray:
        """Which rules have no exception."""
        return self.weights == self.sets.weights[self.premises]

    @property
    def confidences(self) -> ndarray:
        """1 where no object has the premise."""
        of_premise = self.sets.weights[self.premises]
        return np.divide(self.weights, of_premise, out=np.ones(len(self)), where=of_premise > 0)

    @property
    def lifts(self) -> ndarray:
        of_premise, of_conclusion = (self.sets.weights[side] for side in self.sides)
        return lift(self.weights, of_premise, of_conclusion, self.total)
