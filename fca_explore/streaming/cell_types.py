"""Typing the text cells of a long file: decided once for a column, then applied to each block."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fca_explore.core.values import tidy
from fca_explore.formats.delimited import Delimited
from fca_explore.formats.tabular.cell_types import Typist, tidied
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling.column import Coded, Column, encode_texts
from fca_explore.streaming.stream import CodedColumn

_ANCHORS = 2000


def as_text(cells: Any) -> Column:
    return CodedColumn(encode_texts(cells))


def _as_words(cells: Any) -> Column:
    return Column(tidied(cells).to_pandas())


def _cast(cells: Any, kind: Any) -> pd.Series | None:
    """Arrow's quick reading, if every cell is a finite number or an ISO date."""
    with suppress(pa.ArrowInvalid):
        values = pc.if_else(pc.equal(cells, ""), None, cells).cast(kind)
        if kind != pa.float64() or pc.all(pc.is_finite(values)).as_py():
            return values.to_pandas()
    return None


class ColumnTyping:
    """``read`` turns a block's cells into a ``Column``: of texts, until ``settle`` is called."""

    def __init__(self, grid: Delimited, outline: Outline, header: str, place: int) -> None:
        self._grid, self._layout, self._where = grid, outline, (header, place)
        self._is_name = not header or header == grid.source.options.objects
        self.read: Callable[[Any], Column] = as_text
        self.notes: list[str] = []

    def _typist(self, notes: list[str]) -> Typist:
        return Typist(Delimited(replace(self._grid.source, notes=notes)), self._layout)

    def looks_numeric(self, cells: Any) -> bool:
        try:
            typed = self._typist([]).column(*self._where, cells[:_ANCHORS])
        except ValueError:  # ambiguous numbers or dates, which later rows may settle
            return True
        return typed.cells.dtype.kind in "iufM"

    def settle(self, counts: pd.Series, is_sample: bool) -> pd.Series:
        """Fix the type from the counts of the column's texts, and give those of its values."""
        values = self._from_sample(counts) if is_sample else self._from_all(counts)
        return pd.Series(counts.to_numpy(), values).groupby(level=0, sort=False).sum()

    def _typed(self, texts: list[str], counts: pd.Series) -> pd.Series | None:
        if self._is_name:
            return None
        return self._typist(self.notes).values(*self._where, texts, counts.to_numpy())

    def _from_all(self, counts: pd.Series) -> pd.Index:
        texts = [tidy(text) for text in counts.index.tolist()]
        typed = self._typed(texts, counts)
        words = pd.Index([text or None for text in texts], dtype=object)
        values = words if typed is None else pd.Index(typed)

        def look_up(cells: Any) -> Column:
            codes, found, times = encode_texts(cells)
            return CodedColumn(Coded(codes, values.take(counts.index.get_indexer(found)), times))

        self.read = look_up
        return pd.Index(texts, dtype=object) if typed is None else values

    def _from_sample(self, counts: pd.Series) -> pd.Index:
        cells = pa.chunked_array([pa.array(counts.index.tolist(), pa.large_string())])
        some = counts.iloc[:: max(1, len(counts) // _ANCHORS)]
        typed = self._typed([tidy(text) for text in some.index.tolist()], some)
        if typed is None:
            self.read = _as_words
            return pd.Index(self.read(cells).cells)
        anchors = pa.array(some.index[typed.notna().to_numpy()].tolist(), pa.large_string())
        kind = pa.timestamp("us") if typed.dtype.kind == "M" else pa.float64()
        if _cast(anchors, pa.int64()) is not None:  # so they do not show what a point would mean
            kind = pa.int64()
        quick = _cast(anchors, kind)
        is_plain = quick is not None and np.array_equal(quick, typed.dropna())

        def convert(cells: Any) -> Column:
            if is_plain and (values := _cast(cells, kind)) is not None:
                return Column(values)
            # Cells from the sample go first, so that every block reads 1.234 or 01/02/24 alike.
            typist = self._typist([] if self.notes else self.notes)
            column = typist.column(*self._where, pa.chunked_array([anchors, *cells.chunks]))
            return Column(column.cells.iloc[len(anchors) :])

        self.read = convert
        return pd.Index(convert(cells).cells)
