"""Reasoning with implications, as packed rows of premises and of conclusions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.weighing import extent_sums
from fca_explore.core import bitsets
from fca_explore.core.errors import NotDerivableError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, as_names
from fca_explore.core.wording import braces
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import UNKNOWN, RuleTable
from fca_explore.scaling.context_data import ContextData

type NamePair = tuple[list[str], list[str]]


def close_under(premises: ndarray, conclusions: ndarray, row: ndarray) -> ndarray:
    """The least superset of ``row`` that holds the conclusion of each premise it holds."""
    while True:
        grown = row | np.bitwise_or.reduce(conclusions[bitsets.within(premises, row)], axis=0)
        if np.array_equal(grown, row):
            return row
        row = grown


class Inference:
    """What follows from a table of rules, with no look at the data. Sets are attribute numbers."""

    def __init__(self, table: RuleTable, source: RuleSource) -> None:
        self._table, self._source, exact = table, source, table.exact
        self._premises = table.sets.rows[table.premises[exact]]
        self._conclusions = table.sets.rows[table.conclusions[exact]]

    def closure(self, attributes: ndarray) -> ndarray:
        """The closure under the rules of confidence 1."""
        sets = self._table.sets
        row = close_under(self._premises, self._conclusions, sets.mask(attributes))
        return np.union1d(attributes, sets.bits[bitsets.positions(row)])

    def weight(self, attributes: ndarray) -> int:
        """The weight of the objects with ``attributes``, or ``UNKNOWN``.

        It is that of any set between them and their closure. The rules give the weights of their
        premises, and of each premise with its conclusion.
        """
        table, sets = self._table, self._table.sets
        if np.isin(attributes, self.closure(attributes[:0])).all():
            return table.total
        if not np.isin(attributes, sets.bits).all():
            return UNKNOWN
        least, greatest = sets.mask(attributes), sets.mask(self.closure(attributes))
        premises = sets.rows[table.premises]
        wholes = premises | sets.rows[table.conclusions]
        for rows, weights in (premises, sets.weights[table.premises]), (wholes, table.weights):
            between = bitsets.containing(rows, least) & bitsets.within(rows, greatest)
            if between.any():
                return int(weights[between].max())
        return UNKNOWN

    def _not_derivable(self, attributes: ndarray, why: str) -> NotDerivableError:
        names = braces(self._source.attributes.at(attributes))
        return NotDerivableError(f"This is not derivable: {names} {why}")

    def follows(self, premise: ndarray, conclusion: ndarray) -> bool:
        if np.isin(conclusion, self.closure(premise)).all():
            return True
        if not self._source.covers(premise):
            raise self._not_derivable(
                premise,
                "is not frequent in the iceberg that these rules came from. Mine with a lower "
                "threshold, or ask the context: ctx.check([(premise, conclusion)]).",
            )
        return False

    def derive(self, premise: Incidence, conclusion: Incidence) -> RuleTable:
        """One rule, from sides of one row each."""
        left, right = premise.indices, conclusion.indices
        both = np.union1d(left, right)
        if not self._source.has_counts:
            raise self._not_derivable(
                both, "has no support, since no context is behind these rules."
            )
        weights = [self.weight(attributes) for attributes in (both, left, right)]
        if UNKNOWN in weights[:2]:
            raise self._not_derivable(
                left if weights[1] == UNKNOWN else both,
                "has its support in none of these rules. It is infrequent, or it needs more "
                "rules: lat.canonical_basis() + lat.luxenburger_basis(minconf=0) has them all.",
            )
        of_both, of_left, of_right = np.array(weights)[:, None]
        return RuleTable.of_pairs(
            premise, conclusion, of_both, of_left, of_right, self._table.total
        )


def name_pairs(rules: Iterable[Any]) -> list[NamePair]:
    """The premise and conclusion of each ``Rule`` or pair."""
    pairs = []
    for rule in rules:
        pair = (rule.premise, rule.conclusion) if hasattr(rule, "premise") else rule
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(
                f"Give a list of pairs (premise, conclusion), such as [(['a', 'b'], 'c')]. "
                f"{rule!r} is not such a pair."
            )
        pairs.append((as_names(pair[0]), as_names(pair[1])))
    return pairs


def locate_pairs(pairs: list[NamePair], attributes: Attributes) -> tuple[Incidence, Incidence]:
    """The premises, and the conclusions without their premises."""

    def stacked(sets: list[ndarray]) -> Incidence:
        indptr = np.cumsum([0, *map(len, sets)], dtype=np.int64)
        return Incidence(indptr, np.concatenate([[], *sets]).astype(np.int32), len(attributes))

    premises = [attributes.locate(premise) for premise, _ in pairs]
    conclusions = [attributes.locate([n for n in right if n not in left]) for left, right in pairs]
    return stacked(premises), stacked(conclusions)


def counted(premises: Incidence, conclusions: Incidence, context: ContextData) -> RuleTable:
    """The rules with their weights in a context."""
    used = np.union1d(premises.indices, conclusions.indices)
    left, right = premises.packed_rows(used), conclusions.packed_rows(used)
    sets = np.concatenate([left | right, left, right])
    which, first = bitsets.group(sets)
    columns, everyone = context.incidence.packed_columns(used), np.ones(context.shape[0], np.bool_)
    weights = extent_sums(sets[first], columns, everyone, context.units).astype(np.int64)
    both, of_premise, of_conclusion = weights[which].reshape(3, -1)
    return RuleTable.of_pairs(premises, conclusions, both, of_premise, of_conclusion, context.total)
