"""A table's dependencies by name, as rules, keys or a context, within a user's limit."""

from fractions import Fraction

import numpy as np

from fca_explore.algorithms.limits import size_limit
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Names, unknown
from fca_explore.rules import dependencies
from fca_explore.rules.dependencies_titanic import titanic_dependencies
from fca_explore.rules.sources import TableSource
from fca_explore.rules.table import UNKNOWN, RuleTable
from fca_explore.scaling.context_data import ContextData

MAX_RESULTS = 10_000_000
_ALGORITHMS = ("auto", "titanic")


def _limit(max_results: int) -> int:
    return size_limit("max_results", max_results, MAX_RESULTS, 1)


def _within[Found](found: Found | None, limit: int, what: str) -> Found:
    if found is None:
        raise LimitError(
            f"This table has more than {limit:,} {what}, the limit. "
            "Pass fewer columns, or raise the limit with max_results=."
        )
    return found


def as_rules(source: TableSource, share: Fraction, algorithm: str, max_results: int) -> RuleTable:
    """The minimal dependencies that hold without at most this ``share`` of the rows."""
    relation, n_rows, limit = source.relation, source.relation.n_rows, _limit(max_results)
    if algorithm not in _ALGORITHMS:
        raise unknown("algorithm", algorithm, _ALGORITHMS)
    if algorithm == "auto":
        found = dependencies.minimal_dependencies(relation, int(share * n_rows), limit)
    elif share:
        raise ValueError(
            "TITANIC finds exact dependencies only, since g3 is no weight function. "
            "Leave out algorithm= or max_error=."
        )
    else:
        found = titanic_dependencies(relation, limit)
    premises, targets, errors = _within(found, limit, "dependencies").sorted(relation.n_columns)
    size = len(targets)
    conclusions = Incidence(np.arange(size + 1), targets.astype(np.int32), relation.n_columns)
    counts = n_rows - errors, np.full(size, n_rows), np.full(size, UNKNOWN)
    return RuleTable.of_pairs(premises, conclusions, *counts, n_rows)


def keys(source: TableSource, max_results: int) -> list[tuple[str, ...]]:
    limit = _limit(max_results)
    found = _within(dependencies.minimal_keys(source.relation, limit), limit, "candidate keys")
    return source.attributes.tuples(found)


def pairs_of_rows(source: TableSource, max_results: int) -> ContextData:
    """The context whose implications are the dependencies."""
    limit = _limit(max_results)
    found = dependencies.irreducible_agree_sets(source.relation, limit)
    agreeing, pairs = _within(found, limit, "dependencies or maximal non-dependencies")
    labels = (source.frame.index[side] for side in pairs.T)
    objects = Names([f"{first} ~ {second}" for first, second in zip(*labels, strict=True)])
    return ContextData(agreeing, objects, source.attributes)
