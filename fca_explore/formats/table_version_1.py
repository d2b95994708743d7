"""The table of a lattice in format version 1, which left the types to pandas' own metadata."""

import datetime
import json
import re
from typing import Any

import numpy as np
import pandas as pd
lazy import pyarrow as pa

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?([-+]\d\d:\d\d)?)?")
_SPAN = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d\d?:\d\d:\d\d(?:\.\d+)?)")


def readable(content: bytes, later: bytes) -> bytes:
    """The file with pandas' extension types disguised, unless its footer has the key ``later``.

    Once pandas has registered those types, Arrow fails on a dictionary of them. Unknown ones it
    leaves as their storage, which ``restored`` can read.
    """
    start = len(content) - 10 - int.from_bytes(content[-10:-6], "little")
    if later in (footer := content[start:]):
        return content
    return content[:start] + re.sub(rb"pandas(?=\.(interval|period)\0)", b"PANDAS", footer)


def _categories(values: pa.Array, field: pa.Field) -> pd.Index:
    """Arrow does not find pandas' types inside a dictionary, but their parameters are there."""
    options = json.loads(field.metadata[b"ARROW:extension:metadata"])
    if "freq" in options:
        return pd.PeriodIndex.from_ordinals(values.to_numpy(), freq=options["freq"])
    left, right = (end.to_pandas() for end in values.flatten())
    return pd.IntervalIndex.from_arrays(left, right, options["closed"])


def _by_hand(array: pa.ChunkedArray, field: pa.Field, dtype: str) -> Any:
    """The cells, if pandas cannot bring them back from its own description."""
    if dtype.endswith("[pyarrow]"):
        return pd.arrays.ArrowExtensionArray(array)
    if not pa.types.is_dictionary(field.type):
        return None
    if not field.metadata:
        return None
    coded = array.combine_chunks()
    codes = coded.indices.fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(
        codes, _categories(coded.dictionary, field), field.type.ordered
    )


def _time(text: str) -> datetime.datetime | datetime.timedelta:
    if span := _SPAN.fullmatch(text):
        return pd.Timedelta(days=int(span[1] or 0)) + pd.Timedelta(span[2])
    return pd.Timestamp(text)


def _json_cells(texts: pd.Series) -> list[object]:
    """Times were written as text. A column that really was only text never came here."""
    cells = [json.loads(text) for text in texts]
    present = [cell for cell in cells if cell is not None and cell == cell]
    for pattern in _MOMENT, _SPAN:
        if all(isinstance(cell, str) and pattern.fullmatch(cell) for cell in present):
            return [_time(cell) if isinstance(cell, str) else cell for cell in cells]
    return cells


def restored(arrow: pa.Table) -> pd.DataFrame:
    described, metadata = arrow.schema.pandas_metadata, arrow.schema.metadata
    apart = {}
    for column in described["columns"]:
        place = arrow.schema.get_field_index(name := column["field_name"])
        cells = _by_hand(arrow.column(place), arrow.field(place), column["numpy_type"])
        if cells is not None:
            apart[name] = cells
            arrow = arrow.set_column(place, name, pa.array(np.arange(len(arrow))))
            column |= {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    table: pd.DataFrame = arrow.replace_schema_metadata(
        {"pandas": json.dumps(described)}
    ).to_pandas()
    for name, cells in apart.items():
        if name in described["index_columns"]:
            table.index = pd.Index(cells, name=table.index.name)
        else:
            table[name] = cells
    for name in json.loads(metadata[b"fca_explore.json_columns"]):
        table[name] = pd.Series(_json_cells(table[name]), table.index, object)
    return table
