"""A saved lattice's many-valued table as Arrow IPC bytes, with every column's type."""

import base64
import datetime
import json
from contextlib import suppress
from typing import Any, cast

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype
lazy import pyarrow as pa

from fca_explore.core.names import distinct
from fca_explore.formats import cell_json, table_version_1

_LAYOUT = b"fca_explore.layout"
_UNIFORM = ({str}, {bool}, {bytes}, {datetime.date})

type Form = dict[str, Any]
"""How a column is stored: its ``kind``, and what else it takes to restore it."""


def _objects(cells: Any) -> pd.Series:
    return pd.Series(np.fromiter(cells, object, len(cells)), dtype=object)


def _is_native(dtype: Any) -> bool:
    """Whether pandas and Arrow bring it back by themselves."""
    if isinstance(dtype, np.dtype):
        return dtype.kind in "biufMm" and dtype.itemsize <= 8
    return type(dtype).__module__.partition(".")[0] == "pandas"


def _stored(cells: pd.Series) -> tuple[pa.Array, Form]:
    dtype = cells.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        categories = base64.b64encode(to_bytes(pd.DataFrame(index=dtype.categories))).decode()
        form = {"kind": "categorical", "categories": categories, "ordered": bool(dtype.ordered)}
        return pa.array(cells.cat.codes), form
    if isinstance(dtype, pd.SparseDtype):
        array, dense = _stored(pd.Series(np.asarray(cells), dtype=np.asarray(cells).dtype))
        fill = cell_json.encoded(dtype.fill_value)
        return array, {"kind": "sparse", "dense": dense, "fill": fill, "dtype": dtype.subtype.str}
    if isinstance(dtype, pd.IntervalDtype):
        spans = cast(pd.arrays.IntervalArray, cells.array)
        (left, form), (right, _) = (_stored(pd.Series(end)) for end in (spans.left, spans.right))
        ends = pa.record_batch({"left": _whole(left), "right": _whole(right)}).to_struct_array()
        return ends, {"kind": "interval", "ends": form, "closed": spans.closed}
    if isinstance(dtype, pd.PeriodDtype):
        return pa.array(pd.PeriodIndex(cells).asi8), {"kind": "period", "dtype": str(dtype)}
    if isinstance(dtype, pd.ArrowDtype):
        return _whole(pa.array(cells.array)), {"kind": "arrow"}
    with suppress(UnicodeError):  # half a surrogate pair, which JSON can hold
        if isinstance(dtype, pd.StringDtype):
            options = [dtype.storage, cell_json.encoded(dtype.na_value)]
            return pa.array(cells.array), {"kind": "string", "options": options}
        if _is_native(dtype):
            is_utc = getattr(dtype, "tz", None) is datetime.UTC  # Arrow would give a ZoneInfo
            name = None if isinstance(dtype, pd.DatetimeTZDtype) else str(dtype)
            return pa.array(cells), {"kind": "native", "dtype": name, "utc": is_utc}
        if is_object_dtype(dtype):
            values, missing = cells.to_numpy(), cells.isna().to_numpy()
            if (
                set(map(type, values[~missing])) in _UNIFORM
                and len({*map(type, values[missing])}) < 2
            ):
                gap = cell_json.encoded(next(iter(values[missing]), None))
                return pa.array(np.where(missing, np.array(None), values)), {
                    "kind": "objects",
                    "gap": gap,
                }
    texts = [json.dumps(cell_json.encoded(cell)) for cell in cells.to_numpy()]
    name = dtype.str if isinstance(dtype, np.dtype) else "object"
    return pa.array(texts, pa.large_string()), {"kind": "json", "dtype": name}


def _whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _restored(array: pa.ChunkedArray, form: Form) -> pd.Series:
    match form["kind"]:
        case "categorical":
            categories = from_bytes(base64.b64decode(form["categories"])).index
            dtype = pd.CategoricalDtype(categories, form["ordered"])
            return pd.Series(pd.Categorical.from_codes(array.to_numpy(), dtype=dtype))
        case "sparse":
            sparse = pd.SparseDtype(np.dtype(form["dtype"]), cell_json.decoded(form["fill"]))
            return _restored(array, form["dense"]).astype(sparse)
        case "interval":
            left, right = (_restored(end, form["ends"]) for end in array.flatten())
            return pd.Series(pd.IntervalIndex.from_arrays(left, right, form["closed"]))
        case "period":
            return pd.Series(pd.arrays.PeriodArray(np.array(array), dtype=form["dtype"]))
        case "arrow":
            return pd.Series(pd.arrays.ArrowExtensionArray(array))
        case "string":
            texts = pd.StringDtype(*cell_json.decoded(form["options"]))
            return array.to_pandas(types_mapper=lambda _: texts)
        case "native":
            own = form["dtype"] and pd.api.types.pandas_dtype(form["dtype"])
            is_masked = isinstance(own, pd.api.extensions.ExtensionDtype)
            found = array.to_pandas(types_mapper=lambda _: own if is_masked else None)
            return found.dt.tz_convert(datetime.UTC) if form["utc"] else found
        case "objects":
            gap = cell_json.decoded(form["gap"])
            return _objects([gap if cell is None else cell for cell in array.to_pylist()])
        case "json":
            cells = [cell_json.decoded(json.loads(text)) for text in array.to_pylist()]
            return _objects(cells).astype(np.dtype(form["dtype"]))
    raise ValueError("an unknown kind of column")


def to_bytes(table: pd.DataFrame) -> bytes:
    index, headers = table.index, list(table.columns)
    stored = [_stored(cells) for _, cells in table.items()]
    layout: dict[str, object] = {"index": cell_json.encoded(index.name), "range": None}
    if isinstance(index, pd.RangeIndex):
        layout["range"] = [index.start, index.stop, index.step]
    else:
        stored.append(_stored(pd.Series(index.to_flat_index(), dtype=index.dtype)))
    layout |= {"headers": headers, "forms": [form for _, form in stored]}
    names = distinct([*(h.encode(errors="replace").decode() for h in headers), "index"])
    arrow = pa.table(
        [array for array, _ in stored], names[: len(stored)], metadata={_LAYOUT: json.dumps(layout)}
    )
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, arrow.schema) as writer:
        writer.write_table(arrow.unify_dictionaries())
    return bytes(sink.getvalue())


def from_bytes(content: bytes) -> pd.DataFrame:
    arrow = pa.ipc.open_file(table_version_1.readable(content, _LAYOUT)).read_all()
    arrow.validate(full=True)
    if _LAYOUT not in arrow.schema.metadata:
        return table_version_1.restored(arrow)
    layout = json.loads(arrow.schema.metadata[_LAYOUT])
    columns = list(map(_restored, arrow.columns, layout["forms"], strict=True))
    if layout["range"]:
        index: pd.Index = pd.RangeIndex(*layout["range"])
    else:
        names = columns.pop()
        index = pd.Index(names, dtype=names.dtype, tupleize_cols=False)
    table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)), copy=False)
    table.columns = pd.Index(layout["headers"], dtype=object)
    return table.set_axis(index.rename(cell_json.decoded(layout["index"])))
