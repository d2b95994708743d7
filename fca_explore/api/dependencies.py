"""Functional dependencies, candidate keys, and the lattice of closed column sets."""

from typing import Any

import numpy as np
import pandas as pd

from fca_explore.algorithms.limits import size_limit
from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context
from fca_explore.api.rules import Rules
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Names, unknown
from fca_explore.core.threshold import fraction
from fca_explore.rules import dependencies
from fca_explore.rules.dependencies_titanic import titanic_dependencies
from fca_explore.rules.sources import TableSource
from fca_explore.rules.table import UNKNOWN, RuleTable
from fca_explore.scaling.context_data import ContextData

MAX_RESULTS = 10_000_000
_ALGORITHMS = ("auto", "titanic")


def _source(data: Any, missing: str) -> TableSource:
    if not isinstance(data, pd.DataFrame):
        context = as_context(data)
        data = context.to_dataframe() if context.table is None else context.table
    return TableSource(data, missing)


def _limit(max_results: Any) -> int:
    return size_limit("max_results", max_results, MAX_RESULTS, 1)


def _within[Found](found: Found | None, limit: int, what: str) -> Found:
    if found is None:
        raise LimitError(
            f"This table has more than {limit:,} {what}, the limit. "
            "Pass fewer columns, or raise the limit with max_results=."
        )
    return found


def functional_dependencies(
    table: Any,
    max_error: float = 0,
    *,
    missing: str = "equal",
    algorithm: str = "auto",
    max_results: int = MAX_RESULTS,
) -> Rules:
    """The minimal, non-trivial functional dependencies, each with one column as its conclusion.

    A rule's ``count`` is the number of rows that can stay, its ``confidence`` is 1 - g3, and its
    ``exceptions()`` are the rows that must go. A constant column has the empty premise.

    Args:
        table: A DataFrame, a path, or a context.
        max_error: The largest g3: the share of rows to remove so that a dependency holds.
        missing: Whether the missing cells of a column are all ``"equal"``, or all ``"distinct"``.
        algorithm: ``"auto"``, by minimal hitting sets, or ``"titanic"``, which is exact only.
        max_results: Stop with a ``LimitError`` past this many dependencies.

    >>> import pandas as pd
    >>> towns = pd.DataFrame({"zip": [10, 11, 20, 20], "town": ["Ulm", "Ulm", "Hof", "Hof"]})
    >>> [str(rule) for rule in fca.functional_dependencies(towns)]
    ['{zip} -> {town}']
    >>> rule = fca.functional_dependencies(towns, max_error=0.25)[1]
    >>> str(rule), rule.confidence, rule.exceptions().index.tolist()
    ('{town} -> {zip}', 0.75, [1])
    """
    if algorithm not in _ALGORITHMS:
        raise unknown("algorithm", algorithm, _ALGORITHMS)
    share, limit = fraction(max_error, "max_error"), _limit(max_results)
    if share and algorithm == "titanic":
        raise ValueError(
            "TITANIC finds exact dependencies only, since g3 is no weight function. "
            "Leave out algorithm= or max_error=."
        )
    source = _source(table, missing)
    relation, n_rows = source.relation, source.relation.n_rows
    if algorithm == "titanic":
        found = titanic_dependencies(relation, limit)
    else:
        found = dependencies.minimal_dependencies(relation, int(share * n_rows), limit)
    premises, targets, errors = _within(found, limit, "dependencies").sorted(relation.n_columns)
    size = len(targets)
    conclusions = Incidence(np.arange(size + 1), targets.astype(np.int32), relation.n_columns)
    counts = n_rows - errors, np.full(size, n_rows), np.full(size, UNKNOWN)
    return Rules(RuleTable.of_pairs(premises, conclusions, *counts, n_rows), source)


def candidate_keys(
    table: Any, *, missing: str = "equal", max_results: int = MAX_RESULTS
) -> list[tuple[str, ...]]:
    """The minimal sets of columns that determine all columns, the shortest first.

    Rows that are equal throughout count as one. The arguments are those of
    ``functional_dependencies``.

    >>> import pandas as pd
    >>> fca.candidate_keys(pd.DataFrame({"day": [1, 1, 2], "room": [7, 8, 7], "talk": [1, 2, 3]}))
    [('talk',), ('day', 'room')]
    """
    source, limit = _source(table, missing), _limit(max_results)
    keys = _within(dependencies.minimal_keys(source.relation, limit), limit, "candidate keys")
    return source.attributes.tuples(keys)


def dependency_lattice(
    table: Any,
    *,
    missing: str = "equal",
    max_results: int = MAX_RESULTS,
    max_concepts: int | None = None,
) -> Lattice:
    """The lattice of the column sets that determine no further column.

    Its implications are the exact functional dependencies. Each object is a pair of rows, such as
    ``0 ~ 2``, and has the columns in which they agree; only the pairs that are needed appear.

    >>> import pandas as pd
    >>> towns = pd.DataFrame({"zip": [10, 11, 20], "town": ["Ulm", "Ulm", "Hof"]})
    >>> lat = fca.dependency_lattice(towns)
    >>> lat.intents, lat.concept("town").extent
    ([(), ('town',), ('zip', 'town')], ('0 ~ 1',))
    """
    source, limit = _source(table, missing), _limit(max_results)
    found = dependencies.irreducible_agree_sets(source.relation, limit)
    agreeing, pairs = _within(found, limit, "dependencies or maximal non-dependencies")
    labels = (source.frame.index[side] for side in pairs.T)
    objects = Names([f"{first} ~ {second}" for first, second in zip(*labels, strict=True)])
    context = Context._of(ContextData(agreeing, objects, source.attributes))
    return context.lattice(max_concepts=max_concepts)
