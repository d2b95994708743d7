"""Contexts from matrices, baskets and many-valued tables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fca_explore.core.baskets import collect
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names, unknown
from fca_explore.core.wording import plural
from fca_explore.scaling import tables
from fca_explore.scaling.column import Column, each
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.kinds import Scale, yes_no
from fca_explore.scaling.scales import Scales, fit

type Choice = str | Scale | ColumnScale
type Choices = Scales | Mapping[Any, Choice] | Choice | None
"""Fixed scales, a scale for some columns, one for all, or the defaults."""


def _incidence(matrix: Any) -> Incidence:
    sparse = hasattr(matrix, "tocsr")
    try:
        matrix = matrix.tocsr() if sparse else np.asarray(matrix)
    except ValueError as error:
        raise ValueError(
            "The rows of the matrix differ in length. "
            "For baskets of items use Context.from_transactions."
        ) from error
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, 0)
    if matrix.ndim != 2:
        raise ValueError(
            f"A context needs a matrix with one row per object, not the shape {matrix.shape}. "
            "For a file use read_context."
        )
    values = matrix.data if sparse else matrix
    if values.dtype != np.bool_:
        other = values[~((values == 0) | (values == 1))]
        if other.size:
            raise ValueError(
                f"The matrix may hold only True/False or 1/0, but has {other[:1].tolist()[0]!r}. "
                "Compare it first, as in matrix > 0, or scale it with Context.from_dataframe."
            )
    if sparse:
        return Incidence.from_sparse(matrix)
    return Incidence.from_dense(matrix.astype(np.bool_, copy=False))


def _names(given: Iterable[object] | None, size: int, kind: str) -> Any:
    names = range(size) if given is None else tuple(given)
    if len(names) != size:
        raise ValueError(f"The matrix has {plural(size, kind)}, but {len(names)} names for them.")
    return names


def from_matrix(
    matrix: Any, objects: Iterable[object] | None = None, attributes: Iterable[object] | None = None
) -> ContextData:
    if isinstance(matrix, pd.DataFrame):
        objects = matrix.index if objects is None else objects
        attributes = matrix.columns if attributes is None else attributes
    incidence = _incidence(matrix)
    return ContextData(
        incidence,
        Names(_names(objects, incidence.n_objects, "object")),
        Attributes(_names(attributes, incidence.n_attributes, "attribute")),
    )


def from_baskets(baskets: Any) -> ContextData:
    names: Any = None
    if isinstance(baskets, Mapping):
        names, baskets = tuple(baskets), baskets.values()
    elif isinstance(baskets, pd.Series):
        names = baskets.index
    elif isinstance(baskets, pd.DataFrame):
        raise ValueError(
            "For a table use Context.from_dataframe; if its rows are baskets, pass its .values."
        )
    elif hasattr(baskets, "to_pylist"):
        baskets = baskets.to_pylist()
    incidence, items = collect(baskets)
    objects = Names(range(incidence.n_objects) if names is None else names)
    return ContextData(incidence, objects, Attributes(items))


def by_column(scales: Choices, columns: Iterable[str]) -> dict[str, Choice]:
    """The choice for each column that it concerns."""
    columns = list(columns)
    if scales is None:
        return {}
    if not isinstance(scales, Mapping):
        return dict.fromkeys(columns, scales)
    chosen: dict[str, Choice] = {str(column): scale for column, scale in scales.items()}
    for column, scale in chosen.items():
        if column not in columns:
            raise unknown("column", column, columns)
        if isinstance(scale, ColumnScale) and scale.column != column:
            raise ValueError(f"The scale given for {column!r} was fixed for {scale.column!r}.")
    return chosen


def with_ignored(chosen: Mapping[str, Choice], columns: Iterable[str]) -> dict[str, Choice]:
    """These columns get no attributes, unless a scale was chosen for them."""
    open_ = (column for column in columns if chosen.get(column, "auto") == "auto")
    return {**chosen, **{column: ColumnScale.ignoring(column) for column in open_}}


def _fitted(
    columns: Mapping[str, Column], chosen: Mapping[str, Choice], n_rows: int
) -> list[ColumnScale]:
    return each(lambda c: fit(c, columns[c].counts, chosen.get(c, "auto")), columns, n_rows)


def object_names(table: pd.DataFrame) -> Names:
    index = table.index
    if isinstance(index, pd.RangeIndex):
        return Names(range(index.start, index.stop, index.step))
    return Names(index)


def scaled(
    table: pd.DataFrame,
    columns: Mapping[str, Column],
    scales: Choices,
    ignored: Collection[str] = (),
) -> ContextData:
    """From a table whose index names the objects. The ``ignored`` columns have no default scale."""
    matrix = tables.as_crosses(table) if scales is None else None
    if matrix is not None:  # often thousands of columns, which need no look one by one
        fixed = Scales(map(yes_no, columns), table)
    elif isinstance(scales, Scales):
        others = [ColumnScale.ignoring(header) for header in columns if header not in scales]
        fixed = Scales([*scales.values(), *others], table)
    else:
        chosen = with_ignored(by_column(scales, columns), ignored)
        fixed = Scales(_fitted(columns, chosen, len(table)), table)
    incidence = fixed.incidence(table, columns) if matrix is None else Incidence.from_dense(matrix)
    return ContextData(incidence, object_names(table), fixed.attributes(), table, fixed)


def rescaled(context: ContextData, scales: Choices) -> ContextData:
    """With other scales for some columns."""
    table = context.table
    if table is None:
        raise ValueError(
            "This context is a plain cross table, with no columns to scale. "
            "Context.from_dataframe(ctx.to_dataframe(), scales) makes its attributes columns."
        )
    chosen = by_column(scales, table.columns)
    columns = {header: Column(table[header]) for header in table.columns if header in chosen}
    new = Scales(_fitted(columns, chosen, len(table)))
    old, added = context.attributes, new.attributes()
    kept = [i for i, column in enumerate(old.columns) if column not in chosen]
    # The old attributes come first, so that they keep their names if a new one clashes.
    both = Attributes(
        old.at(np.array(kept, np.int64)) + added.all,
        [*(old.columns[i] for i in kept), *added.columns],
    )
    place: dict[str | None, int] = {header: i for i, header in enumerate(table.columns)}
    order = np.argsort([place.get(c, len(place)) for c in both.columns], kind="stable")
    incidence = context.incidence.transposed.take_objects(np.array(kept, np.int64))
    incidence = incidence.stacked(new.incidence(table, columns).transposed)
    renamed = both.names_by_column()
    fixed = {**(context.scales or {})}
    fixed |= {c: replace(scale, attributes=renamed.get(c, ())) for c, scale in new.items()}
    return replace(
        context,
        incidence=incidence.take_objects(order).transposed,
        attributes=both.take(order),
        scales=Scales(fixed.values(), table),
    )
