"""A column of text cells as what it holds: numbers, dates, booleans or words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.core.values import MARKS, PADDING, are_marks, tidy
from fca_explore.formats.source import quoted
from fca_explore.formats.tabular.grid import Grid
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling import spellings
from fca_explore.scaling.column import LONG, Coded, Column, encode_texts
from fca_explore.scaling.kinds import scale_name
from fca_explore.scaling.profile import FEW

_SAMPLE = 256
_COMPARED = 1_000
_KEEPING_WORDS = ("nominal", "contranominal", "context", "ignore")
_DATE_HEADER = re.compile(
    r"(?i)date|datum|birth|born|joined|created|since|start|(^|[ _])(day|end|at|on)$"
)
_SERIALS = (10_000, 55_000)  # the years 1927 to 2050
_TEXT = pd.StringDtype("pyarrow")


def tidied(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """``tidy`` for an Arrow array; empty cells become null."""
    if pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.ascii_trim(cells, PADDING[:7])
    else:
        cells = pa.array([tidy(cell) for cell in cells.to_pylist()], pa.large_string())
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _plain_numbers(cells: pa.ChunkedArray) -> pd.Series | None:
    """The short way for a long column of many different numbers, all spelled as in Python."""
    sample = set(cells[:_SAMPLE].to_pylist())
    if len(cells) < LONG or len(sample) < _SAMPLE // 2:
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


class Typist:
    """Types the columns of one table, and notes every cell that it cannot take as it stands."""

    def __init__(self, grid: Grid, outline: Outline) -> None:
        self._grid, self._layout = grid, outline
        self._source, self._options = grid.source, grid.source.options

    def _scale_name(self, header: str) -> str:
        scale = self._options.scales
        return scale_name(scale.get(header) if isinstance(scale, Mapping) else scale)

    @cached_property
    def _usual_sign(self) -> str | None:
        """Semicolons are the mark of a country that may write 1.234 for 1,234."""
        if self._grid.separator not in (";", "\t"):
            return "."
        cells = {cell for _, row in self._layout.body for cell in row}
        shown = spellings.decimal_sign(pd.Series(sorted(cells), dtype=_TEXT))
        return shown or ("." if self._grid.separator == "\t" else None)

    def line(self, place: int, text: str) -> int | None:
        return self._grid.line_of(self._layout.start, place, text)

    def column(self, header: str, place: int, cells: pa.ChunkedArray) -> Column:
        """The typed column from the Arrow array ``cells``, the grid's column ``place``."""
        if self._options.decimal != "," and (numbers := _plain_numbers(cells)) is not None:
            return Column(numbers)
        codes, values, counts = encode_texts(cells)
        texts = [tidy(value) for value in values.tolist()]
        typed = self.values(header, place, texts, counts)
        if typed is not None:
            series = pd.Series(typed.array.take(codes), copy=False)
            if typed.hasnans or not typed.is_unique:
                return Column(series)
            return Column(series, Coded(codes, pd.Index(typed), counts))
        untouched = texts == values.tolist()
        if not (untouched and all(texts)):
            cells = pa.array([text or None for text in texts], pa.large_string()).take(codes)
        return Column(cells.to_pandas(), Coded(codes, values, counts) if untouched else None)

    def values(
        self, header: str, place: int, texts: list[str], counts: ndarray
    ) -> pd.Series | None:
        """The value of each of a column's distinct, tidy texts, or None if they stay words."""
        try:
            typed = self._typed(header, place, texts, counts)
        except spellings.Ambiguous as doubt:
            value, advice = doubt.args
            message = f"{quoted(value)} in the column {header!r} {advice}"
            raise self._source.error(message, self.line(place, value)) from None
        if typed is None:
            self._note_lookalikes(header, place, texts)
        return typed

    def _typed(
        self, header: str, place: int, texts: list[str], counts: ndarray
    ) -> pd.Series | None:
        scale, sample = self._scale_name(header), slice(None, None, len(texts) // _SAMPLE + 1)
        shown = [t for t in texts[sample] if t and t.casefold() not in spellings.NOT_AVAILABLE]
        may_parse = 2 * sum(map(spellings.may_be_number_or_date, shown)) >= len(shown)
        if scale == "multi-valued" or not (may_parse or are_marks(shown)):
            return None
        folded = [text.casefold() for text in texts]
        absent = np.array([not t or t in spellings.NOT_AVAILABLE for t in folded], np.bool_)
        words = {text for text, gone in zip(folded, absent, strict=True) if not gone}
        if not words:
            return None
        if words <= {"true", "false"}:
            marks = pd.Series([text == "true" for text in folded])
            return marks.astype("boolean").mask(absent) if absent.any() else marks
        if words - {"0", "1"} and are_marks(words) and any(MARKS[word] for word in words):
            gone = [text not in MARKS for text in folded]
            return pd.Series(texts).mask(pd.Series(gone)) if not are_marks(texts) else None
        if not may_parse:
            return None
        if all(re.fullmatch(r"0|-?[1-9][0-9]{0,2}", text) for text in texts):
            return pd.Series([int(text) for text in texts])  # common, and much quicker
        series = pd.Series(texts, dtype=_TEXT)
        found = self._numbers_or_dates(series, counts, absent)
        if found is None:
            return None
        if found.dtype.kind != "M" and _DATE_HEADER.search(header):
            self._note_serials(header, found.dropna())
        strays = found.isna().to_numpy() & ~absent
        if strays.any():
            taken = found.dropna()
            whole = found.dtype.kind != "M" and len(taken) <= FEW and (taken % 1 == 0).all()
            codes = series[strays].str.fullmatch(r"0\d+|\d{16,}").any()
            if whole or codes or scale in _KEEPING_WORDS:
                return None
            stray, what = series[strays].iloc[0], "date" if found.dtype.kind == "M" else "number"
            self._source.note(
                f"{quoted(stray)} in the column {header!r} is not a {what}. It counts as missing, "
                f"as do all such cells ({counts[strays].sum():,}). To keep them as values pass "
                f"scales={{{header!r}: 'nominal'}}.",
                self.line(place, stray),
            )
        return found

    def _numbers_or_dates(
        self, texts: pd.Series, counts: ndarray, absent: ndarray
    ) -> pd.Series | None:
        enough = 0.75 * counts[~absent].sum()
        found = spellings.numbers(texts, self._options.decimal, lambda: self._usual_sign)
        if counts[found.notna().to_numpy()].sum() < enough:
            found = spellings.dates(texts, self._options.dayfirst)
        return found if counts[found.notna().to_numpy()].sum() >= enough else None

    def _note_serials(self, header: str, numbers: pd.Series) -> None:
        if numbers.between(*_SERIALS).all():
            self._source.note(
                f"the column {header!r} is read as numbers, but they may be a spreadsheet's "
                "serial numbers for dates. If so, format them as dates, and save again."
            )

    def _note_lookalikes(self, header: str, place: int, texts: list[str]) -> None:
        if len(texts) <= _COMPARED and not are_marks(texts) and (pair := lookalikes(texts)):
            self._source.note(
                f"the column {header!r} has both {quoted(pair[0])} and {quoted(pair[1])}, which "
                "stay two values. If they are one, spell them alike.",
                self.line(place, pair[1]),
            )


def lookalikes(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two words that differ only in letter case, letter width or a final period."""
    seen: dict[str, str] = {}
    for text in texts:
        key = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        if len(key) > 2 and seen.setdefault(key, text) != text:
            return seen[key], text
    return None
