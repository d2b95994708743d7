"""Parquet, whose columns bring their own types."""

from collections.abc import Iterator

import pandas as pd
lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile

from fca_explore.core.values import COLLECTIONS, items, label
from fca_explore.formats.source import Source
from fca_explore.scaling.tables import from_arrow

MAX_CELLS = 2_000_000_000


def read(source: Source) -> pd.DataFrame:
    try:
        file = ParquetFile(pa.BufferReader(source.data))
        n_cells = file.metadata.num_rows * max(file.metadata.num_columns, 1)
        if n_cells <= MAX_CELLS:
            return from_arrow(file.read())
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise source.error("expected an intact Parquet file. Export it again.") from error
    raise source.beyond_limit(
        f"it declares {n_cells:,} cells, and the limit is {MAX_CELLS:,}. Mine it with fca.scan."
    )


def baskets(source: Source) -> Iterator[list[str]]:
    """Each row's cells and the members of its lists."""
    for values in read(source).itertuples(index=False, name=None):
        spread = (items(v, "") if isinstance(v, COLLECTIONS) else [label(v)] for v in values)
        yield [cell for cells in spread for cell in cells]
