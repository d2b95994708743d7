"""The types of a grid's columns, whose cells are all text."""

from functools import cached_property
from itertools import zip_longest

import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.core.values import PADDING, tidy
from fca_explore.formats.tabular import lists
from fca_explore.formats.tabular.column_types import TEXT, ColumnTypes
from fca_explore.formats.tabular.grid import Grid
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling import spellings
from fca_explore.scaling.column import Coded, Column, TextColumn, encode_texts, joined, spread

_GLANCE = 64


def tidied(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """``tidy`` for an Arrow array; empty cells become null."""
    if pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.ascii_trim(cells, PADDING[:7])
    else:
        cells = pa.array([tidy(cell) for cell in cells.to_pylist()], pa.large_string())
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _mostly_differ(cells: pa.LargeStringArray) -> bool:
    return 2 * len(set(cells[:_GLANCE].to_pylist())) > _GLANCE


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
        cells = (
            column.texts
            if isinstance(column, TextColumn)
            else pa.chunked_array(pa.array(column.cells))
        )
        return self.column(header, self._places[header], cells)

    def column(self, header: str, place: int, cells: pa.ChunkedArray) -> Column:
        """The typed column from the Arrow array ``cells``, the grid's column ``place``."""
        whole = joined(cells)
        # Such numbers are quicker to read one by one than to look up.
        if _mostly_differ(whole) and not self.is_free_text(header):
            numbers = self.plain(header, whole)
            if numbers is not None:
                return self.blanked(header, Column(numbers))
        codes, values, counts = encode_texts(whole)
        texts = [tidy(value) for value in values.tolist()]
        typed = self.values(header, place, texts, counts)
        if typed is not None:
            return spread(typed, codes, counts)
        untouched = texts == values.tolist()
        if not (untouched and all(texts)):
            cells = pa.array([text or None for text in texts], pa.large_string()).take(codes)
        return Column(cells.to_pandas(), Coded(codes, values, counts) if untouched else None)
