"""Many-valued tables: taking them from any library, and finding the column of names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.core.names import distinct, unknown
from fca_explore.core.values import label, labels
from fca_explore.scaling.column import Column
from fca_explore.scaling.profile import MANY, is_naming

_NAMES_ANYWHERE = ("name", "id", "response id")


def is_table(data: object) -> bool:
    lazy_polars = type(data).__module__.startswith("polars.") and hasattr(data, "collect")
    return (
        isinstance(data, pd.DataFrame | pd.Series)
        or lazy_polars
        or hasattr(data, "__arrow_c_stream__")
    )


def as_frame(data: Any) -> pd.DataFrame:
    """A pandas, polars or Arrow table as a DataFrame of our own, with distinct text headers."""
    if hasattr(data, "__dask_graph__"):
        raise ValueError(
            "This is a Dask table. Mine it with fca.scan, or load it first with its .compute()."
        )
    if not is_table(data):
        raise ValueError(
            f"Expected a pandas, polars or Arrow table, not {type(data).__name__}. "
            "For a file use read_context, and for lists of items Context.from_transactions."
        )
    if hasattr(data, "to_frame"):
        data = data.to_frame()
    if not isinstance(data, pd.DataFrame):
        data = data.collect() if hasattr(data, "collect") else data
        if type(data).__module__.startswith("polars."):
            data = data.with_columns(_narrowed(c) for c in data if str(c.dtype).endswith("Int128"))
        # polars' own export has types that pandas reads; its Arrow stream has views.
        arrow = data.to_arrow() if hasattr(data, "to_arrow") else pa.table(data)
        for place, field in enumerate(arrow.schema):
            if pa.types.is_dictionary(kind := field.type):  # pandas has only signed codes
                signed = pa.dictionary(pa.int32(), kind.value_type, kind.ordered)
                arrow = arrow.set_column(place, field.name, arrow.column(place).cast(signed))
        data = from_arrow(arrow)
        for header, cells in data.select_dtypes("category").items():
            if not cells.cat.ordered:  # their order is an accident of what was read before
                data[header] = cells.cat.reorder_categories(cells.cat.categories.sort_values())
    table = data.copy(deep=False)
    table.columns = pd.Index(
        distinct(map(_joined, table.columns)), dtype=object, name=data.columns.name
    )
    if isinstance(table.index, pd.MultiIndex):
        table.index = pd.Index([_joined(key) for key in table.index])
    return table


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """Integers with gaps become floats, as usual in pandas, unless that would merge large ones."""
    whole = (c for c in table.columns if pa.types.is_integer(c.type) and c.null_count)
    ends = (end or 0 for cells in whole for end in pc.min_max(cells).as_py().values())
    nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    mapper = nullable.get if any(abs(end) > 1 << 53 for end in ends) else None
    return table.to_pandas(date_as_object=False, types_mapper=mapper)


def _narrowed(cells: Any) -> Any:
    """polars' 128-bit integers, which Arrow lacks, in 64 bits or else as text."""
    narrow = cells.cast(int, strict=False)
    return narrow if narrow.null_count() == cells.null_count() else cells.cast(str)


def as_crosses(table: pd.DataFrame) -> ndarray | None:
    """The table as a boolean matrix, if it holds only True and False or only 1 and 0."""
    dtypes = set(table.dtypes)
    if len(dtypes) != 1 or not all(isinstance(d, np.dtype) and d.kind in "biuf" for d in dtypes):
        return None
    for cells in table[:100].to_numpy(), table.to_numpy():
        if cells.dtype != np.bool_ and not ((cells == 0) | (cells == 1)).all():
            return None
    return cells.astype(np.bool_, copy=False)


def _joined(key: object) -> str:
    return " ".join(filter(None, map(label, key))) if isinstance(key, tuple) else str(key)


def has_names(index: pd.Index) -> bool:
    """Whether a table's index names its rows, so that no column does."""
    return index.dtype.kind not in "iu" or index.name is not None


def naming_column(columns: Mapping[str, Column], scales: object = None) -> str | None:
    """The column that names the objects, if any. One that ``scales`` lists never does."""
    scaled = set(map(str, scales)) if isinstance(scales, Mapping) else set()
    for place, (header, column) in enumerate(columns.items()):
        n_rows = column.n_rows
        if header in scaled:
            continue
        if place == 0 and header.strip() in ("", "Unnamed: 0"):
            return header
        if is_naming(header):
            n_values = np.count_nonzero(column.counts.to_numpy())
            if place == 0 and 3 * n_values >= 2 * n_rows:
                return header
            if n_values == n_rows > 2 and header.strip().casefold() in _NAMES_ANYWHERE:
                return header
        elif place == 0 and n_rows > MANY and column.holds_objects:
            values = column.counts.index
            texts = pd.api.types.infer_dtype(values) == "string"
            if texts and len(values) == n_rows and not any(";" in text for text in values):
                return header
    return None


def with_names(table: pd.DataFrame, header: str) -> pd.DataFrame:
    """The table with that column as its index. A row without a name gets its number."""
    if header not in table.columns:
        raise unknown("column", header, table.columns)
    names = pd.Index(table[header], name=header if header.strip() else None)
    if names.hasnans or names.dtype.kind not in "iuO":
        texts = [text or str(row) for row, text in enumerate(labels(names))]
        names = pd.Index(texts, name=names.name)
    table = table.set_axis(names)
    del table[header]
    return table
