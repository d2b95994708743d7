"""The types of a grid's columns, whose cells are all text."""

from copy import copy
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest

import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.core.values import tidy
from fca_explore.formats.tabular import lists
from fca_explore.formats.tabular.column_types import TEXT, ColumnTypes
from fca_explore.formats.tabular.grid import ASCII_PADDING, Grid
from fca_explore.formats.tabular.missing import missing_codes
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling import spellings
from fca_explore.scaling.column import (
    LONG,
    Coded,
    Column,
    TextColumn,
    encode_texts,
    joined,
    spread,
    text_buffers,
    with_nulls,
)

_GLANCE = 64


def tidied(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """``tidy`` for an Arrow array; empty cells become null."""
    texts = joined(cells)
    offsets, data = text_buffers(texts)
    signs = data[offsets[0] : offsets[-1]]
    if signs.max(initial=0) > 127:
        texts = pa.array(tidy_all(texts.to_pylist()), pa.large_string())
    elif signs.min(initial=127) <= ord(" "):
        texts = pc.ascii_trim(texts, ASCII_PADDING)
    return pa.chunked_array([with_nulls(texts)])


def tidy_all(texts: list[str]) -> list[str]:
    whole = "".join(texts)
    is_tidy = whole.isascii() and not any(sign in whole for sign in ASCII_PADDING)
    return texts if is_tidy else [tidy(text) for text in texts]


def _mostly_differ(cells: pa.LargeStringArray) -> bool:
    return 2 * len(set(cells[:_GLANCE].to_pylist())) > _GLANCE


def _shown_sign(outline: Outline, has_commas: bool) -> str | None:
    """The decimal sign that the first rows show, in any column."""
    columns = map(set, zip_longest(*(row for _, row in outline.body), fillvalue=""))
    cells = {c for column in columns if not lists.code_lists(column, has_commas) for c in column}
    return spellings.decimal_sign(pd.Series(sorted(cells), dtype=TEXT))


class Typist(ColumnTypes):
    """``places`` says where each column is in the grid, so that messages can name lines."""

    def __init__(self, grid: Grid, outline: Outline, places: dict[str, int] | None = None) -> None:
        super().__init__(grid.source)
        self._grid, self._outline, self._places = grid, outline, places or {}
        # Found on demand, and once for all its quiet copies.
        self._shown_sign = cache(partial(_shown_sign, outline, self.has_decimal_commas()))

    def quiet(self) -> Typist:
        """One that types alike, but whose notes and gap words go nowhere."""
        other = copy(self)
        other.source, other.gap_words = replace(self.source, notes=[], records=[], gaps={}), set()
        return other

    def usual_sign(self) -> str | None:
        """Semicolons are the mark of a country that may write 1.234 for 1,234."""
        return self._shown_sign() or (None if self._grid.separator == ";" else ".")

    def has_decimal_commas(self) -> bool:
        decimal = self.options.decimal
        return decimal == "," if decimal else self._grid.separator == ";"

    def line(self, place: int, text: str) -> int | None:
        return self._grid.line_of(self._outline.start, place, text)

    def is_name(self, header: str) -> bool:
        """Whether the column names the objects, and so keeps its spelling."""
        return header == self.options.objects or (not header and self.options.objects is None)

    def typed(self, header: str, column: Column) -> Column:
        if self.is_name(header):
            return column
        if not isinstance(column, TextColumn):
            column = TextColumn(pa.chunked_array(pa.array(column.cells)))
        return self.column(header, self._places[header], column.texts)

    def column(self, header: str, place: int, cells: pa.ChunkedArray) -> Column:
        """The typed column from the Arrow array ``cells``, the grid's column ``place``."""
        whole = joined(cells)
        # missing= names texts, which a short column can afford to compare as they are spelled.
        has_codes = len(whole) < LONG and missing_codes(self.options, header)
        # Numbers that mostly differ are quicker to read one by one than to look up.
        if not (has_codes or self.is_free_text(header)) and _mostly_differ(whole):
            numbers = self.plain(header, whole)
            if numbers is not None:
                return self.blanked(header, Column(numbers))
        codes, values, counts = encode_texts(whole)
        texts = tidy_all(values.tolist())
        typed = self.values(header, place, texts, counts)
        if typed is not None:
            return spread(typed, codes, counts)
        if texts != values.tolist():
            return Column(with_nulls(pa.array(texts, pa.large_string())).take(codes).to_pandas())
        shown = cells if all(texts) else with_nulls(whole)
        return Column(shown.to_pandas(), Coded(codes, values, counts))
