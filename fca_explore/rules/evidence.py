"""How far rules stand out from chance, among the objects that answered all their columns."""

from functools import cached_property

import numpy as np
from numpy import ndarray
lazy from scipy import special

from fca_explore.core import bitsets, significance
from fca_explore.core.significance import ratio
from fca_explore.core.weights import COUNT, SQUARES, WEIGHT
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


def _effective(sums: ndarray) -> ndarray:
    """Kish's size, which rounding in a difference of sums must not take out of its range."""
    size = significance.effective_size(sums[:, WEIGHT], sums[:, SQUARES])
    return np.clip(size, 1, sums[:, COUNT])


def _p_values(cases: ndarray, n_attributes: int) -> ndarray:
    """Each case is a rule's weight, its three margins, and its size.

    With weights, the effective sizes of those with the premise and of the others follow.
    """
    which, first = bitsets.group(cases.view(np.uint64))  # far fewer differ than there are rules
    both, of_premise, of_conclusion, total, sizes, *effective = cases[first].T
    others = total - of_premise
    inside, outside = effective or (of_premise, others)
    z = significance.shares_z(
        ratio(both, of_premise), inside, ratio(of_conclusion - both, others), outside
    )
    p_values = significance.corrected(significance.p_of_z(z), n_tests(sizes, n_attributes))
    return np.where((cases[first] < 0).any(axis=1), np.nan, p_values)[which]


class Evidence:
    """The measures of a table that cost more than a division, worked out on first use."""

    def __init__(self, table: RuleTable, source: RuleSource) -> None:
        self._table, self._source = table, source

    @cached_property
    def _answered(self) -> ndarray | None:
        """The rows of ``_margins`` for all rules; None if no column has gaps."""
        if not self._source.gaps(self._table.sets.bits):
            return None
        table = self._table.compacted()
        tally, rows = Tally(self._source, table.sets), table.sets.rows
        of_sets = tally.asked(rows)
        asked = of_sets[table.premises] | of_sets[table.conclusions]
        margins = [table.sets.weights[side] for side in table.sides]
        for side, weights in zip(table.sides, margins, strict=True):
            fewer = np.flatnonzero((asked != of_sets[side]).any(axis=1) & (weights > 0))
            weights[fewer] = tally.weigh(rows[side[fewer]], asked[fewer])
        which, first = bitsets.group(asked)
        nothing = np.zeros((len(first), rows.shape[1]), np.uint64)
        return np.array([*margins, tally.weigh(nothing, asked[first])[which]])

    def _margins(self, table: RuleTable, some: slice) -> list[ndarray]:
        """Of those who answered: the weight with the premise, with the conclusion, and of all."""
        if self._answered is not None:
            return [*self._answered[:, some]]
        of_sides = (table.sets.weights.take(side) for side in table.sides)
        return [*of_sides, np.full(len(table), table.total)]

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self._source, self._table.sets)

    def _effective_sizes(self, table: RuleTable) -> list[ndarray]:
        """Of those who answered: of the ones with the premise, and of the others."""
        premises, conclusions = (table.sets.rows[side] for side in table.sides)
        asked = self._tally.asked(premises | conclusions)
        inside, everyone = (self._tally.sums(rows, asked) for rows in (premises, premises & 0))
        return [_effective(inside), _effective(everyone - inside)]

    @cached_property
    def counts(self) -> ndarray:
        """The number of rows with both sides, or ``UNKNOWN``."""
        if not self._source.weighted:
            return self._table.weights

        def measure(table: RuleTable, _: slice) -> ndarray:
            both = table.sets.rows[table.premises] | table.sets.rows[table.conclusions]
            return self._tally.sums(both, self._tally.asked(both & 0))[:, COUNT]

        return self._table.in_batches(measure, np.int64)

    @cached_property
    def lifts(self) -> ndarray:
        return self._table.in_batches(
            lambda table, some: lift(table.weights, *self._margins(table, some))
        )

    @cached_property
    def p_values(self) -> ndarray:
        """Two-sided, for the independence of the two sides; NaN where counts are unknown."""

        def measure(table: RuleTable, some: slice) -> ndarray:
            sizes = table.sizes(table.premises) + table.sizes(table.conclusions)
            effective = self._effective_sizes(table) if self._source.weighted else []
            cases = np.column_stack([table.weights, *self._margins(table, some), sizes, *effective])
            return _p_values(cases, len(self._source.attributes))

        if not self._source.has_counts:
            return np.full(len(self._table), np.nan)
        return self._table.in_batches(measure)
