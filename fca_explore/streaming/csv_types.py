"""The type of a scanned CSV column: decided once from its counts, then applied to each block."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fca_explore.formats.tabular.cell_types import Typist, tidied, tidy_all
from fca_explore.scaling.column import (
    Coded,
    CodedColumn,
    Column,
    TextColumn,
    encode_texts,
    joined,
    with_nulls,
)
from fca_explore.scaling.spellings import NOT_AVAILABLE
from fca_explore.streaming.witnesses import converted

_GLANCE = 2000


def _as_cells(texts: Iterable[str]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(list(texts), pa.large_string())])


def as_words(cells: pa.ChunkedArray) -> Column:
    return TextColumn(tidied(cells))


def _cast(cells: pa.ChunkedArray, kind: pa.DataType) -> pd.Series | None:
    """Arrow's quick reading, if every cell is a finite number or an ISO date."""
    with suppress(pa.ArrowInvalid):
        values = with_nulls(joined(cells)).cast(kind)
        if kind != pa.float64() or pc.all(pc.is_finite(values)).as_py():
            return values.to_pandas()
    return None


def _merged(values: pd.Index, counts: pd.Series) -> pd.Series:
    """Counts of texts as those of their ``values``, which may be equal or missing."""
    if values.is_unique and not values.hasnans:
        return pd.Series(counts.to_numpy(), values, copy=False)
    codes, distinct = values.factorize()
    sums = np.bincount(codes + 1, counts.to_numpy(), len(distinct) + 1)[1:]
    return pd.Series(sums.astype(np.int64), distinct, copy=False)


class ColumnTyping:
    """``read`` gives a block's column: as texts, until ``settle`` has fixed the type."""

    def __init__(self, typist: Typist, header: str, place: int, head: pa.ChunkedArray) -> None:
        self._table, self._header, self._place, self._head = typist, header, place, head
        self.read: Callable[[pa.ChunkedArray], Column] = TextColumn

    def _typed(self, typist: Typist, counts: pd.Series) -> pd.Series | None:
        if typist.is_name(self._header):
            return None
        texts = tidy_all(counts.index.tolist())
        return typist.values(self._header, self._place, texts, counts.to_numpy())

    def _measured(self, typist: Typist, counts: pd.Series) -> pd.Series | None:
        typed = self._typed(typist, counts)
        return None if typed is None or typed.dtype.kind == "O" else typed

    @cached_property
    def looks_numeric(self) -> bool:
        """Whether the first rows hold numbers or dates."""
        try:
            typed = self._table.quiet().column(self._header, self._place, self._head[:_GLANCE])
        except ValueError:  # ambiguous numbers or dates, which later rows may settle
            return True
        return typed.cells.dtype.kind in "iufMm"

    def holds_words(self, witnesses: pd.Series) -> bool:
        return self._measured(self._table.quiet(), witnesses) is None

    def gap_words(self, counts: pd.Series) -> set[str]:
        """The spellings, such as NA, that stand for missing numbers in this column."""
        texts = tidy_all(counts.index.tolist())
        # Only spellings with a letter count, and most columns of numbers have none.
        if "".join(texts).upper().isupper() and not NOT_AVAILABLE.isdisjoint(
            map(str.casefold, texts)
        ):
            self._typed(typist := self._table.quiet(), counts)
            return typist.gap_words
        return set()

    def settle(self, typist: Typist, counts: pd.Series, witnesses: pd.Series | None) -> pd.Series:
        """Fix the type, and turn counts of texts into those of values.

        ``witnesses`` stand for a column of which only a sample was counted.
        """
        if witnesses is None:
            return _merged(self._from_all(typist, counts), counts)
        self.read = self._reader(typist, witnesses)
        return _merged(pd.Index(self.read(_as_cells(counts.index)).cells), counts)

    def _from_all(self, typist: Typist, counts: pd.Series) -> pd.Index:
        if (typed := self._typed(typist, counts)) is None:
            values = pd.Index(tidy_all(counts.index.tolist()), dtype=object)
        else:
            values = pd.Index(typed)
        if values.dtype.kind == "O" and (gaps := typist.gaps_among(self._header, values)):
            typist.source.note_missing(self._header, gaps)
            values = values.where(~values.isin(gaps | {""}))

        def look_up(cells: pa.ChunkedArray) -> Column:
            codes, found, times = encode_texts(cells)
            known = values.take(counts.index.get_indexer(found))
            known = known.where(known != "") if typed is None else known
            return CodedColumn(Coded(codes, known, times))

        self.read = look_up
        return values

    def _reader(self, typist: Typist, witnesses: pd.Series) -> Callable[[pa.ChunkedArray], Column]:
        if (typed := self._measured(typist, witnesses)) is None:
            return as_words
        valid, are_dates = typed.notna().to_numpy(), typed.dtype.kind == "M"
        anchors, strays = _as_cells(witnesses.index[valid]), witnesses.index[~valid]
        kind = pa.timestamp("us") if are_dates else pa.float64()
        if _cast(anchors, pa.int64()) is not None:  # so they do not show what a point would mean
            kind = pa.int64()
        quick = _cast(anchors, kind)
        is_plain = quick is not None and np.array_equal(quick, typed.dropna())
        is_plain &= typist.options.missing is None
        is_plain &= all(_cast(_as_cells([text]), kind) is None for text in strays if text)

        def convert(cells: pa.ChunkedArray) -> Column:
            if is_plain and (values := _cast(cells, kind)) is not None:
                return Column(values)
            coded, measure = encode_texts(cells), partial(self._measured, typist.quiet())
            return converted(typist.source, self._header, coded, witnesses, measure, are_dates)

        return convert
