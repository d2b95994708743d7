"""Functional dependencies, candidate keys, and the lattice of closed column sets."""

import os
from collections.abc import Callable
from typing import Any

import pandas as pd

from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context, read_context
from fca_explore.api.rules import Rules
from fca_explore.core.threshold import fraction
from fca_explore.core.weights import no_weighted_meaning
from fca_explore.rules import dependency_rules
from fca_explore.rules.dependency_rules import MAX_RESULTS
from fca_explore.rules.sources import TableSource
from fca_explore.scaling.column import Column
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.kinds import yes_no
from fca_explore.scaling.profile import Profile
from fca_explore.scaling.tables import as_frame, is_table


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
    share = fraction(max_error, "max_error")
    source = _source(table, missing, share > 0)
    return Rules(dependency_rules.as_rules(source, share, algorithm, max_results), source)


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
    return dependency_rules.keys(_source(table, missing), max_results)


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
    pairs = dependency_rules.pairs_of_rows(_source(table, missing), max_results)
    return Context._of(pairs).lattice(max_concepts=max_concepts)
