"""Rules as arrays."""

from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.limits import size_limit
from fca_explore.core.incidence import Incidence
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.threshold import support

UNKNOWN = -1
MAX_RULES = 50_000_000


def rule_limit(max_rules: float | None, bytes_each: int) -> int:
    """The user's limit, or the default for rules that need ``bytes_each`` to compute."""
    return size_limit("max_rules", max_rules, MAX_RULES, bytes_each)


@dataclass(frozen=True, eq=False)
class RuleTable:
    """Rules that point into a pool of attribute sets, since many rules share each set.

    ``premises`` and ``conclusions`` are rows of ``sets``, and ``counts`` has the number of objects
    with both. Any count may be ``UNKNOWN``.
    """

    sets: Itemsets
    premises: ndarray
    conclusions: ndarray
    counts: ndarray
    n_objects: int

    @classmethod
    def of_halves(cls, sets: Itemsets, counts: ndarray, n_objects: int) -> RuleTable:
        """From a pool of all the premises followed by all the conclusions."""
        rows = np.arange(len(counts))
        return cls(sets, rows, rows + len(rows), counts, n_objects)

    @classmethod
    def of_pairs(
        cls,
        premises: Incidence,
        conclusions: Incidence,
        counts: ndarray,
        premise_counts: ndarray,
        conclusion_counts: ndarray,
        n_objects: int,
    ) -> RuleTable:
        """One rule from each row of ``premises`` and ``conclusions``."""
        set_counts = np.concatenate([premise_counts, conclusion_counts])
        sets = Itemsets.from_lists(premises.stacked(conclusions), set_counts)
        return cls.of_halves(sets, counts, n_objects)

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, chosen: ndarray | slice) -> RuleTable:
        return replace(
            self,
            premises=self.premises[chosen],
            conclusions=self.conclusions[chosen],
            counts=self.counts[chosen],
        )

    def stacked(self, other: RuleTable) -> RuleTable:
        """These rules, then the other's."""
        shift = len(self.sets)
        return RuleTable(
            self.sets.stacked(other.sets),
            np.concatenate([self.premises, other.premises + shift]),
            np.concatenate([self.conclusions, other.conclusions + shift]),
            np.concatenate([self.counts, other.counts]),
            self.n_objects,
        )

    def share(self, counts: ndarray) -> ndarray:
        """Counts as supports: NaN where unknown, and 1 if there are no objects."""
        return np.where(counts == UNKNOWN, np.nan, support(counts, self.n_objects))

    @property
    def exact(self) -> ndarray:
        """Which rules have no exception."""
        return self.counts == self.sets.counts[self.premises]

    @property
    def confidences(self) -> ndarray:
        """1 where no object has the premise."""
        of_premise = self.sets.counts[self.premises]
        return np.divide(self.counts, of_premise, out=np.ones(len(self)), where=of_premise > 0)

    @property
    def lifts(self) -> ndarray:
        """NaN where no object has the premise, or none the conclusion."""
        known = np.maximum(self.sets.counts, 0).astype(np.float64)
        expected = known[self.premises] * known[self.conclusions]
        observed = self.counts * float(self.n_objects)
        return np.divide(observed, expected, out=np.full(len(self), np.nan), where=expected > 0)
