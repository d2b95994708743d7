"""How far rules stand out from chance, among the objects that answered all their columns."""

from functools import cached_property

import numpy as np
from numpy import ndarray
lazy from scipy import special

from fca_explore.core import bitsets, significance
from fca_explore.core.significance import ratio
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import RuleTable, lift
from fca_explore.rules.tally import Tally


def n_tests(sizes: ndarray, n_attributes: int) -> ndarray:
    """What the p-value of a rule with ``sizes`` attributes is multiplied by.

    Rules of k attributes share the part 1 / (k (k - 1)) of the level, and these parts sum to 1
    (layered critical values, Webb 2008). So the correction holds for any search, and a rule has
    one p-value however it was found. A rule and its converse are one test.
    """
    k = np.maximum(sizes, 2).astype(np.float64)
    with np.errstate(over="ignore"):
        tests = special.binom(n_attributes, k) * (2 ** (k - 1) - 1) * k * (k - 1)
    return np.clip(tests, 1, np.finfo(np.float64).max)


class Evidence:
    """The measures of a table that cost more than a division, worked out on first use."""

    def __init__(self, table: RuleTable, source: RuleSource) -> None:
        self._table, self._source = table, source

    @cached_property
    def _margins(self) -> tuple[ndarray, ndarray, ndarray]:
        """Of those who answered: how many have the premise, the conclusion, and there are."""
        table = self._table
        of_premise, of_conclusion = (table.sets.counts[side] for side in table.sides)
        total = np.full(len(table), table.n_objects)
        if not self._source.gaps(table.sets.bits):
            return of_premise, of_conclusion, total
        table = table.compacted()
        tally, rows = Tally(self._source, table.sets), table.sets.rows
        of_sets = tally.asked(rows)
        asked = of_sets[table.premises] | of_sets[table.conclusions]
        for side, counts in zip(table.sides, (of_premise, of_conclusion), strict=True):
            fewer = np.flatnonzero((asked != of_sets[side]).any(axis=1) & (counts > 0))
            counts[fewer] = tally.count(rows[side[fewer]], asked[fewer])
        which, first = bitsets.group(asked)
        nothing = np.zeros((len(first), rows.shape[1]), np.uint64)
        return of_premise, of_conclusion, tally.count(nothing, asked[first])[which]

    @cached_property
    def lifts(self) -> ndarray:
        return lift(self._table.counts, *self._margins)

    @cached_property
    def p_values(self) -> ndarray:
        """Two-sided, for the independence of the two sides; NaN where counts are unknown."""
        table = self._table
        if not self._source.has_counts:
            return np.full(len(table), np.nan)
        sizes = table.sizes(table.premises) + table.sizes(table.conclusions)
        cases = np.column_stack([table.counts, *self._margins, sizes])
        which, first = bitsets.group(cases.view(np.uint64))  # far fewer cases than rules
        both, of_premise, of_conclusion, total, sizes = cases[first].T
        others = total - of_premise
        z = significance.shares_z(
            ratio(both, of_premise), of_premise, ratio(of_conclusion - both, others), others
        )
        tests = n_tests(sizes, len(self._source.attributes))
        p_values = np.minimum(significance.p_of_z(z) * tests, 1.0)
        return np.where((cases[first] < 0).any(axis=1), np.nan, p_values)[which]
