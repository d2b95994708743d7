"""The column that says how much each row counts."""

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.values import label
from fca_explore.core.wording import listed, plural
from fca_explore.formats.source import Source
from fca_explore.formats.tabular import vocabulary
from fca_explore.formats.tabular.table import Table


def _offer(source: Source, table: Table) -> None:
    if table.is_boolean:
        return
    for header, column in table.columns.items():
        if not vocabulary.names_weights(header) or (cells := column.cells).dtype.kind not in "iuf":
            continue
        if not cells.hasnans and cells.min() >= 0 and cells.max() > cells.min():
            source.decide(likely_weights=header)
            source.record(f"every row counts alike. To weight them pass weights={header!r}.")
            return


def checked(
    source: Source, header: str, cells: pd.Series, names: pd.Index | None = None
) -> ndarray:
    """The cells as weights. The rows' ``names`` let an error point at one."""
    numbers = pd.to_numeric(cells.astype(object) if cells.dtype.kind in "OMm" else cells, "coerce")
    weights = numbers.to_numpy(np.float64, na_value=np.nan)
    if not (wrong := np.flatnonzero(~np.isfinite(weights) | (weights < 0))).size:
        return weights
    found = repr(text) if (text := label(cells.iloc[wrong[0]])) else "none"
    if names is None:
        fault = f"one has {found}"
    else:
        fault = (
            f"the object {str(names[wrong[0]])!r} has {found} ({plural(len(wrong), 'such row')})"
        )
    raise source.error(
        f"weights= needs a number from 0 up in each row of {header!r}, but {fault}. "
        "Correct that; a weight of 0 leaves a row out.",
        option="weights",
    )


def all_zero(source: Source, header: str) -> ValueError:
    return source.error(f"all of {header!r} is 0. Pass other weights=.", option="weights")


def taken(source: Source, table: Table) -> tuple[Table, ndarray | None]:
    """The table without the column of weights and the rows that weigh nothing, and the weights."""
    if (header := source.options.weights) is None:
        _offer(source, table)
        return table, None
    cells = table.columns[source.check_column(header, table.columns, "weights")].cells
    weights = checked(source, header, cells, table.frame.index)
    if len(weights) and not weights.any():
        raise all_zero(source, header)
    source.decide(weights=header)
    source.record(f"the column {header!r} weights the rows, and has no attributes. See weights=.")
    table = table.without(header)
    if not weights.all():
        gone = table.frame.index[weights == 0]
        source.record(
            f"left out: {plural(len(gone), 'row')} with weights= of 0 ({listed(gone, 5)})."
        )
        table = table.take(np.flatnonzero(weights))
    return table, weights[weights > 0]
