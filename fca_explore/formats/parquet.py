"""Parquet, whose columns bring their own types."""

from collections.abc import Iterator

import pandas as pd
lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile

from fca_explore.core.values import COLLECTIONS, items, label
from fca_explore.formats.source import Source
from fca_explore.formats.tabular.grid import Grid, Row

MAX_CELLS = 2_000_000_000


def read(source: Source) -> pd.DataFrame:
    try:
        file = ParquetFile(pa.BufferReader(source.data))
        n_cells = file.metadata.num_rows * max(file.metadata.num_columns, 1)
        if n_cells <= MAX_CELLS:
            return file.read().to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise source.error("expected an intact Parquet file. Export it again.") from error
    raise source.beyond_limit(
        f"it declares {n_cells:,} cells, and the limit is {MAX_CELLS:,}. Mine it with fca.scan."
    )


class Records(Grid):
    """The rows as pairs or baskets. A list is spread over cells, and the header is no row."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._frame = read(source)

    def rows(self) -> Iterator[Row]:
        for number, values in enumerate(self._frame.itertuples(index=False, name=None), 1):
            spread = (items(v, "") if isinstance(v, COLLECTIONS) else [label(v)] for v in values)
            yield number, [cell for cells in spread for cell in cells]
