"""Functional dependencies, candidate keys, and the lattice of closed column sets."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fca_explore.algorithms.limits import size_limit
from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context, read_context
from fca_explore.api.rules import Rules
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Names, unknown
from fca_explore.core.threshold import fraction
from fca_explore.core.weights import no_weighted_meaning
from fca_explore.rules import dependencies
from fca_explore.rules.dependencies_titanic import titanic_dependencies
from fca_explore.rules.sources import TableSource
from fca_explore.rules.table import UNKNOWN, RuleTable
from fca_explore.scaling.column import Column
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.kinds import yes_no
from fca_explore.scaling.profile import Profile
from fca_explore.scaling.tables import as_frame, is_table

MAX_RESULTS = 10_000_000
_ALGORITHMS = ("auto", "titanic")


def _of_context(context: ContextData, crosses: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """The table with its column of names or, of a projection, the columns that are left."""
    table = context.table
    if table is None:
        return crosses()
    if context.whole is not None:
        return table[[header for header in table if header in context.attributes.by_column]]
    if table.index.name is None or table.index.name in table.columns:
        return table
    return table.reset_index().set_axis(table.index.rename(None))


def _of_file(source: Any) -> pd.DataFrame | None:
    """A file's table with no cell lost to a scale; None if that takes options, or it has none."""
    start = source.tell() if hasattr(source, "read") else None
    try:
        table = read_context(source, objects=False, scales="ignore").table
    except ValueError:
        if start is not None:
            source.seek(start)
        return None
    assert table is not None
    for header, cells in table.items():
        seen = Profile(str(header), Column(cells).counts) if cells.dtype.kind == "O" else None
        if seen and seen.is_yes_no and yes_no("").knowing(seen.counts).blank_means_no:
            table[header] = cells.notna()
    return table.set_index("").rename_axis(None) if "" in table else table


def _table(data: Any, by_share: bool) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if is_table(data):
        return as_frame(data)
    is_file = isinstance(data, str | os.PathLike) or hasattr(data, "read")
    if is_file and (table := _of_file(data)) is not None:
        return table
    try:
        context = as_context(data)
    except ValueError as error:
        if is_file and "=" in str(error):
            advice = "Options go to fca.read_context, whose result you can pass here."
            raise type(error)(f"{error} {advice}") from None
        raise
    if by_share and context._data.weights is not None:
        raise no_weighted_meaning("max_error, a share of rows to remove,")
    return _of_context(context._data, context.to_dataframe)


def _source(data: Any, missing: str, by_share: bool = False) -> TableSource:
    """Exact dependencies hold whatever the rows weigh."""
    return TableSource(_table(data, by_share), missing)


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
        table: A DataFrame, a path, or a context. The column that names the objects counts too.
            Of a projection, only the columns that it kept count.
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
    source = _source(table, missing, share > 0)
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
