"""Tables whose columns bring their own types: DataFrames and Parquet files."""

import numpy as np
import pandas as pd

from fca_explore.core.values import label
from fca_explore.formats.source import PREVIEW_ROWS, Source
from fca_explore.formats.tabular import order_lines, vocabulary
from fca_explore.formats.tabular.column_types import ColumnTypes, spread
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling import spellings, tables
from fca_explore.scaling.column import Column
from fca_explore.scaling.profile import FEW


class FrameTypes(ColumnTypes):
    """Text was chosen as a type, so it gives way only to numbers or dates that need cuts."""

    def typed(self, header: str, column: Column) -> Column:
        dtype = column.cells.dtype
        if dtype.kind != "O" or isinstance(dtype, pd.CategoricalDtype):
            return self.blanked(header, column)
        codes, values, counts = column.coded
        if pd.api.types.infer_dtype(values) != "string":
            return self.blanked(header, column)
        texts = [text.strip() for text in values.tolist()]
        typed = self.values(header, 0, texts, counts)
        return column if typed is None else spread(typed, codes, counts)

    def _typed(
        self, header: str, place: int, texts: list[str], counts: np.ndarray
    ) -> pd.Series | None:
        if vocabulary.names_codes(header) or self.keeps_words(header):
            return None
        is_fitted = self.scale_name(header) != "auto" or header == self.options.weights
        if len(texts) <= FEW and not is_fitted:
            return None
        try:
            typed = super()._typed(header, place, texts, counts)
        except spellings.Ambiguous as doubt:
            self.source.record(
                f"the column {header!r} stays text, as {doubt.args[0]!r} reads in two ways."
            )
            return None
        if typed is not None and typed.dtype.kind in "iufMm":
            self.source.record(
                f"the text in the column {header!r} is read as numbers or dates. "
                f"scales={{{header!r}: 'nominal'}} keeps it."
            )
        return typed


def read(source: Source, data: object) -> Table:
    frame, options = tables.as_frame(data), source.options
    columns = {str(header): Column(cells) for header, cells in frame.items()}
    source.decide(kind="table", columns=tuple(columns))
    if source.is_previewed:
        rows = frame.head(PREVIEW_ROWS).itertuples(index=False, name=None)
        source.decide(rows=(tuple(columns), *(tuple(map(label, row)) for row in rows)))
    index = (
        {name: Column(frame.index.to_series())} if isinstance(name := frame.index.name, str) else {}
    )
    table = order_lines.gathered(source, index | columns, options.kind)
    if table is None:
        naming = options.objects
        if naming is None and not tables.has_names(frame.index):
            naming = tables.naming_column(columns, options.scales)
        if naming is True:
            naming = next(iter(columns), None)
        if isinstance(naming, str) and (naming in columns or naming not in index):
            frame = tables.with_names(frame, source.check_column(naming, columns, "objects"))
            del columns[naming]
            source.named_by(naming)
        table = Table(frame, columns)
    return table.with_columns(FrameTypes(source).all(table.columns))
