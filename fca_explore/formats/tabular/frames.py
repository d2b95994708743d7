"""Tables whose columns bring their own types: DataFrames and Parquet files."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fca_explore.core.values import label
from fca_explore.formats.source import PREVIEW_ROWS, Parts, Source
from fca_explore.formats.tabular import order_lines, sheet, vocabulary
from fca_explore.formats.tabular.column_types import ColumnTypes
from fca_explore.formats.tabular.grid import Grid, Row
from fca_explore.formats.tabular.header import is_export
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling import spellings, tables
from fca_explore.scaling.column import Column, spread
from fca_explore.scaling.profile import FEW

_WIDEST_SURVEY = 2_000


def holds_texts(column: Column) -> bool:
    dtype = (column.coded.values if column.is_encoded else column.cells).dtype
    if dtype.kind != "O" or isinstance(dtype, pd.CategoricalDtype):
        return False
    return pd.api.types.infer_dtype(column.coded.values) == "string"


class FrameTypes(ColumnTypes):
    """Text was chosen as a type, so it gives way only to numbers or dates that need cuts."""

    def typed(self, header: str, column: Column) -> Column:
        if not holds_texts(column):
            return self.blanked(header, column)
        codes, values, counts = column.coded
        texts = [text.strip() for text in values.tolist()]
        # Gaps come as empty texts or as the code -1, by the dtype, which must not matter.
        weights = counts * np.array([bool(text) for text in texts]) if "" in texts else counts
        if codes.min(initial=0) < 0:
            texts, weights = [*texts, ""], np.append(weights, 0)
        typed = self.values(header, 0, texts, weights)
        return column if typed is None else spread(typed[: len(values)], codes, counts)

    def _typed(
        self, header: str, place: int, texts: list[str], counts: np.ndarray
    ) -> pd.Series | None:
        if vocabulary.names_codes(header) or self.keeps_words(header):
            return None
        is_fitted = self.scale_name(header) != "auto" or header == self.options.weights
        if len(texts) - texts.count("") <= FEW and not is_fitted:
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


class _Cells(Grid):
    """A frame as the file that it was read from."""

    def __init__(self, source: Source, frame: pd.DataFrame) -> None:
        super().__init__(source)
        self._frame = frame

    def rows(self) -> Iterator[Row]:
        yield 1, ["" if re.fullmatch(r"Unnamed: \d+", h) else h for h in self._frame.columns]
        for number, row in enumerate(self._frame.itertuples(index=False, name=None), 2):
            yield number, [label(cell) for cell in row]


def holds_header(source: Source, frame: pd.DataFrame) -> bool:
    """Whether the first rows are the rest of a survey's header, as after ``pd.read_csv``."""
    if (
        source.options.header is not None
        or not 1 < frame.shape[1] <= _WIDEST_SURVEY
        or len(frame) < 2
    ):
        return False
    kinds = {dtype.kind for dtype in frame.dtypes}
    # Questions make every column text; SurveyMonkey's second row starts with a gap.
    if tables.has_names(frame.index) or "b" in kinds or (kinds != {"O"} and label(frame.iat[0, 0])):
        return False
    rows = [cells for _, cells in _Cells(source, frame.head(3)).rows()]
    return is_export(rows)


def read(source: Source, data: object) -> Parts | Table:
    frame, options = tables.as_frame(data), source.options
    if holds_header(source, frame):
        return sheet.read(_Cells(source, frame))
    columns = {str(header): Column(cells) for header, cells in frame.items()}
    source.decide(kind="table", columns=tuple(columns))
    if source.is_previewed:
        rows = frame.head(PREVIEW_ROWS).itertuples(index=False, name=None)
        source.decide(rows=(tuple(columns), *(tuple(map(label, row)) for row in rows)))
    index = (
        {name: Column(frame.index.to_series())} if isinstance(name := frame.index.name, str) else {}
    )
    is_told = options.items is not None or options.kind is not None
    may_be_lines = is_told or not Table(frame, columns).is_boolean
    table = order_lines.gathered(source, index | columns, options.kind) if may_be_lines else None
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
    if options.missing is None and all(dtype.kind != "O" for dtype in set(table.frame.dtypes)):
        return table
    return table.with_columns(FrameTypes(source).all(table.columns))
