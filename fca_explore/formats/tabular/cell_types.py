"""The types of a grid's columns, whose cells are all text."""

import re
from functools import cached_property
from itertools import zip_longest

import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.core.values import PADDING, tidy
from fca_explore.formats.tabular import lists
from fca_explore.formats.tabular.column_types import SAMPLE, TEXT, ColumnTypes, spread
from fca_explore.formats.tabular.grid import Grid
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling import spellings
from fca_explore.scaling.column import LONG, Coded, Column, encode_texts


def tidied(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """``tidy`` for an Arrow array; empty cells become null."""
    if pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.ascii_trim(cells, PADDING[:7])
    else:
        cells = pa.array([tidy(cell) for cell in cells.to_pylist()], pa.large_string())
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _plain_numbers(cells: pa.ChunkedArray) -> pd.Series | None:
    """The short way for a long column of many different numbers, all spelled as in Python."""
    if len(cells) < LONG or len(sample := set(cells[:SAMPLE].to_pylist())) < SAMPLE // 2:
        return None
    if not all(
        re.fullmatch(r"(-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d+)?)?", cell) for cell in sample
    ):
        return None
    if all(re.fullmatch(r"(-?([1-9]\d{0,2}\.\d{3}|\d+))?", cell) for cell in sample):
        if any("." in cell for cell in sample):  # the point may part thousands
            return None
        kind = pa.int64()
    else:
        kind = pa.float64()
    empty = pc.equal(cells, "")
    try:
        numbers = (pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells).cast(kind)
    except pa.ArrowInvalid:
        return None
    if kind == pa.int64():
        padded = pc.and_(pc.starts_with(cells, "0"), pc.not_equal(cells, "0"))
        if pc.any(padded).as_py():
            return None
    return numbers.to_pandas()


class Typist(ColumnTypes):
    """``places`` says where each column is in the grid, so that messages can name lines."""

    def __init__(self, grid: Grid, outline: Outline, places: dict[str, int] | None = None) -> None:
        super().__init__(grid.source)
        self._grid, self._outline, self._places = grid, outline, places or {}

    @cached_property
    def _shown_sign(self) -> str | None:
        columns = map(set, zip_longest(*(row for _, row in self._outline.body), fillvalue=""))
        commas = self.has_decimal_commas()
        cells = {c for column in columns if not lists.code_lists(column, commas) for c in column}
        return spellings.decimal_sign(pd.Series(sorted(cells), dtype=TEXT))

    def usual_sign(self) -> str | None:
        """Semicolons are the mark of a country that may write 1.234 for 1,234."""
        return self._shown_sign or (None if self._grid.separator == ";" else ".")

    def has_decimal_commas(self) -> bool:
        decimal = self.options.decimal
        return decimal == "," if decimal else self._grid.separator == ";"

    def line(self, place: int, text: str) -> int | None:
        return self._grid.line_of(self._outline.start, place, text)

    def typed(self, header: str, column: Column) -> Column:
        if header == self.options.objects or (not header and self.options.objects is None):
            return column
        cells = pa.chunked_array(pa.array(column.cells))
        return self.column(header, self._places[header], cells)

    def column(self, header: str, place: int, cells: pa.ChunkedArray) -> Column:
        """The typed column from the Arrow array ``cells``, the grid's column ``place``."""
        if self.options.decimal != "," and (numbers := _plain_numbers(cells)) is not None:
            return self.blanked(header, Column(numbers))
        codes, values, counts = encode_texts(cells)
        texts = [tidy(value) for value in values.tolist()]
        typed = self.values(header, place, texts, counts)
        if typed is not None:
            return spread(typed, codes, counts)
        untouched = texts == values.tolist()
        if not (untouched and all(texts)):
            cells = pa.array([text or None for text in texts], pa.large_string()).take(codes)
        return Column(cells.to_pandas(), Coded(codes, values, counts) if untouched else None)
