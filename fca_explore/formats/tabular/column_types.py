"""A column's texts as what they hold: numbers, dates, times, marks, lists or words."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa

from fca_explore.core.values import MARKS, are_marks
from fca_explore.formats.source import Source, quoted
from fca_explore.formats.tabular import lists, spelling_variants, vocabulary
from fca_explore.formats.tabular.missing import masked, missing_codes
from fca_explore.scaling import spellings
from fca_explore.scaling.column import Column, each
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.cuts import is_whole
from fca_explore.scaling.kinds import scale_name
from fca_explore.scaling.profile import FEW, MANY

_SAMPLE = 256
TEXT = pd.StringDtype("pyarrow")
_COMPARED = 1_000
_STAND_INS = 3  # different words, such as ? and unknown, that may stand for any share of numbers
_KEEPING_WORDS = ("nominal", "contranominal", "context", "ignore")
_VERSION = re.compile(r"\d+(\.(0|[1-9]\d?))?")
_CODE = r"[A-Za-z]+[-_/]?\d[\w-]*|\d{3,}[-_/]?[A-Za-z][\w-]*"
_SERIALS = (10_000, 55_000)  # the years 1927 to 2050


class ColumnTypes:
    """Types the columns of one table, and notes every cell that it cannot take as it stands."""

    def __init__(self, source: Source) -> None:
        self.source, self.options = source, source.options
        self.gap_words: set[str] = set()
        """The spellings, such as ``NA``, that stand for a missing number somewhere in the table."""

    def typed(self, header: str, column: Column) -> Column:
        raise NotImplementedError

    def line(self, place: int, text: str) -> int | None:
        return None

    def usual_sign(self) -> str | None:
        """The decimal sign for a column that does not show its own."""
        return "."

    def has_decimal_commas(self) -> bool:
        return self.options.decimal == ","

    def all(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        if isinstance(self.options.missing, Mapping):
            for header in self.options.missing:
                self.source.check_column(header, self.source.decided["columns"], "missing")
        n_rows = max((column.n_rows for column in islice(columns.values(), 1)), default=0)
        records, before = self.source.records, len(self.source.records)
        typed = each(lambda header: self.typed(header, columns[header]), columns, n_rows)
        records[before:] = sorted(records[before:])  # whichever thread came first
        return {h: self._without_gap_words(h, c) for h, c in zip(columns, typed, strict=True)}

    def _choice(self, header: str) -> object:
        scales = self.options.scales
        return scales.get(header) if isinstance(scales, Mapping) else scales

    def scale_name(self, header: str) -> str:
        return scale_name(self._choice(header))

    def keeps_words(self, header: str) -> bool:
        return self.scale_name(header) in _KEEPING_WORDS

    def is_free_text(self, header: str) -> bool:
        return vocabulary.asks_for_text(header) and self.scale_name(header) in ("auto", "ignore")

    def _is_verbatim(self, header: str) -> bool:
        """Whether the user asked for an attribute for each value as it stands."""
        return self.keeps_words(header) and getattr(self._choice(header), "is_set", True)

    # Missing values

    def blanked(self, header: str, column: Column) -> Column:
        """A column that has its type, without the values that ``missing=`` declares."""
        if not (codes := missing_codes(self.options, header)):
            return column
        cells = self._masked(header, column, codes)
        return column if cells is None else Column(cells.infer_objects())

    def _masked(self, header: str, column: Column, codes: set[str]) -> pd.Series | None:
        if (found := masked(column, codes)) is None:
            return None
        self.source.note_missing(header, found[1])
        return found[0]

    def gaps_among(self, header: str, texts: Iterable[object]) -> set[str]:
        """Those of a column's words that the table uses for missing numbers."""
        if not self.gap_words or self._is_verbatim(header):
            return set()
        words = {text for text in texts if isinstance(text, str) and text}
        are_countries = vocabulary.names_countries(header) and all(len(w) == 2 for w in words)
        return set() if are_countries else words & self.gap_words

    def _without_gap_words(self, header: str, column: Column) -> Column:
        if not self.gap_words or not column.holds_objects:
            return column
        gaps = self.gaps_among(header, column.coded.values.tolist())
        cells = self._masked(header, column, gaps) if gaps else None
        return column if cells is None else Column(cells)

    # Types

    def values(
        self, header: str, place: int, texts: list[str], counts: ndarray
    ) -> pd.Series | None:
        """The value of each of a column's distinct, tidy texts, or None if all stay the same."""
        if self.is_free_text(header):
            return None
        codes = missing_codes(self.options, header)
        kept = ["" if text in codes else text for text in texts] if codes else texts
        if kept != texts:
            self.source.note_missing(header, codes.intersection(texts))
        try:
            typed = self._lists(header, kept, counts)
            if typed is None:
                typed = self._typed(header, place, kept, counts)
        except spellings.Ambiguous as doubt:
            value, advice, option = doubt.args
            message = f"{quoted(value)} in the column {header!r} {advice}"
            raise self.source.error(message, self.line(place, value), option) from None
        if typed is not None:
            return self.blanked(header, Column(typed)).cells if codes else typed
        words = self._words(header, place, kept, counts)
        return None if words == texts else pd.Series([word or None for word in words], dtype="str")

    def _lists(self, header: str, texts: list[str], counts: ndarray) -> pd.Series | None:
        choice = self._choice(header)
        is_fixed = isinstance(choice, ColumnScale) and choice.by == "items" and not choice.is_set
        if not (is_fixed or self.scale_name(header) == "auto") or len(texts) > 100 * _COMPARED:
            return None
        sample = "".join(texts[:: len(texts) // _COMPARED + 1])
        if "," not in sample or (is_fixed and (";" in sample or "|" in sample)):
            return None
        texts = ["" if text == "NA" else text for text in texts]
        announced = is_fixed or vocabulary.allows_several(header)
        if announced or re.search(r"[^\W\d]", sample):
            found = lists.option_lists(texts, announced)
        else:
            found = lists.code_lists(texts, self.has_decimal_commas())
            if found is None and self.options.decimal is None and lists.code_lists(texts, False):
                self.source.record(
                    f"the column {header!r} is read as decimals. If it lists codes, pass "
                    f"scales={{{header!r}: 'multi-valued'}}."
                )
        if found is None or (
            not announced and len({p for c in found for p in c}) > max(MANY, counts.sum() / 4)
        ):
            return None
        self.source.record(
            f"the cells of the column {header!r} list options between commas. For whole cells pass "
            f"scales={{{header!r}: 'nominal'}}, and for numbers decimal=','."
        )
        return pd.Series([cell or None for cell in found], dtype=object)

    def _words(self, header: str, place: int, texts: list[str], counts: ndarray) -> list[str]:
        if (len(texts) > _COMPARED and 2 * len(texts) > counts.sum()) or are_marks(texts):
            return texts
        known = [
            level for level in getattr(self._choice(header), "levels", ()) if type(level) is str
        ]
        usual = spelling_variants.usual_spellings(texts, counts, known)
        if usual and not self._is_verbatim(header):
            rare, common = next(iter(usual.items()))
            self.source.record(
                f"in the column {header!r}, words that differ only in case are one value, as "
                f"{quoted(rare)} and {quoted(common)}. scales={{{header!r}: 'nominal'}} parts them."
            )
            texts = [usual.get(text, text) for text in texts]
        may_ask = len(texts) <= _COMPARED and not self._is_verbatim(header)
        if may_ask and (pair := spelling_variants.lookalikes(texts)):
            what, line = f"values of the column {header!r}", self.line(place, pair[1])
            spelling_variants.note_lookalikes(self.source, pair, what, line)
        return texts

    def plain(self, header: str, cells: pa.LargeStringArray) -> pd.Series | None:
        """The short way for numbers that are spelled as in Python, and leave no doubt."""
        if self.scale_name(header) == "multi-valued":
            return None
        numbers = spellings.plain_numbers(cells, self.options.decimal, self.usual_sign)
        if numbers is None:
            return None
        head = filter(None, cells[:FEW].to_pylist())
        if numbers.dtype.kind == "f" and all(map(_VERSION.fullmatch, head)):
            texts = cells.unique()[: _COMPARED + 1].to_pylist()
            if "." in "".join(texts) and (are_marks(texts) or _versions(header, texts)):
                return None
        return self._as_numbers(header, numbers)

    def _plain_texts(self, header: str, texts: list[str]) -> pd.Series | None:
        if not any(texts) or texts[0][:1].isalpha() or self.scale_name(header) == "multi-valued":
            return None
        if len(texts) <= MANY and all(map(is_whole, filter(None, texts))):  # as most codes are
            kind = np.int64 if all(texts) else np.float64
            return self._as_numbers(header, np.array([text or "nan" for text in texts], kind))
        return self.plain(header, pa.array(texts, pa.large_string()))

    def _as_numbers(self, header: str, numbers: ndarray) -> pd.Series:
        self._note_serials(header, found := pd.Series(numbers, copy=False))
        return found

    def _typed(
        self, header: str, place: int, texts: list[str], counts: ndarray
    ) -> pd.Series | None:
        if (plain := self._plain_texts(header, texts)) is not None:
            return plain
        sample = texts[:: len(texts) // _SAMPLE + 1]
        shown = [text for text in sample if text and text.casefold() not in spellings.NOT_AVAILABLE]
        may_parse = 2 * sum(map(spellings.may_be_measured, shown)) >= len(shown)
        if self.scale_name(header) == "multi-valued" or not (may_parse or are_marks(shown)):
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
        series = pd.Series(texts, dtype=TEXT)
        found = self._measured(header, series, counts, absent)
        if found is None or self._stays_text(header, series, found, absent):
            return None
        if found.dtype.kind in "if":
            self.gap_words |= {text for text in series[absent] if any(map(str.isalpha, text))}
            self._note_serials(header, found)
        strays = found.isna().to_numpy() & ~absent
        if strays.any():
            stray = series[strays].iloc[0]
            what = {"M": "date", "m": "time"}.get(found.dtype.kind, "number")
            tell = self.source.record if set(series[strays]) == {"?"} else self.source.note
            tell(
                f"{quoted(stray)} in the column {header!r} is not a {what}. It counts as missing, "
                f"as do all such cells ({counts[strays].sum():,}). To keep them as values pass "
                f"scales={{{header!r}: 'nominal'}}.",
                self.line(place, stray),
            )
        return found

    def _measured(
        self, header: str, texts: pd.Series, counts: ndarray, absent: ndarray
    ) -> pd.Series | None:
        """The texts as numbers, dates or times, if most are, or all but a few stand-ins."""

        def fits(found: pd.Series) -> bool:
            read = found.notna().to_numpy()
            n_strays = np.count_nonzero(~read & ~absent)
            only_asked = bool(read.any()) and set(texts[~read & ~absent][:2]) == {"?"}
            are_stand_ins = only_asked or (n_strays <= _STAND_INS and read.sum() > FEW)
            return bool(are_stand_ins or counts[read].sum() >= 0.75 * counts[~absent].sum())

        if fits(found := spellings.numbers(texts, self.options.decimal, self.usual_sign)):
            return found
        if fits(
            found := spellings.dates(texts, self.options.dayfirst, vocabulary.last_year(header))
        ):
            if texts[found.notna()].str.fullmatch(r"\d\d?\D\w+\D\d\d( .*)?").any():
                years = f"{found.min().year} to {found.max().year}"
                self.source.record(
                    f"the two-digit years in the column {header!r} are read as {years}."
                )
            return found
        if texts.str.contains(":", regex=False).any() and fits(found := spellings.times(texts)):
            return found
        bare, unit = spellings.without_unit(texts)
        if not unit or self.keeps_words(header):
            return None
        found = spellings.numbers(bare, self.options.decimal, self.usual_sign)
        if not fits(found) or (_are_few_and_whole(found) and self.scale_name(header) == "auto"):
            return None
        self.source.record(f"the column {header!r} is read as numbers, without the unit {unit!r}.")
        return found

    def _stays_text(self, header: str, texts: pd.Series, found: pd.Series, absent: ndarray) -> bool:
        """Whether what parses as numbers is rather codes, versions, or a few grades among words."""
        strays = texts[found.isna().to_numpy() & ~absent]
        if len(strays) and self.keeps_words(header):
            return True
        if found.dtype.kind not in "if":
            return False
        are_spread = set(strays[:2]) == {"?"} and found.max() - found.min() > FEW
        are_grades = _are_few_and_whole(found) and not are_spread
        if len(strays) and (are_grades or strays.str.fullmatch(r"0\d+|\d{16,}").any()):
            return True
        if (
            self.scale_name(header) not in ("auto", *_KEEPING_WORDS)
            or header == self.options.weights
        ):
            return False
        codes = strays[strays.str.fullmatch(_CODE)].tolist() if len(strays) else []
        if not (codes and (found.dropna() % 1 == 0).all()):
            codes = [] if self.options.decimal else _versions(header, texts[~absent].tolist())
        if codes:
            self.source.record(
                f"the column {header!r} is text, for codes such as {quoted(codes[0])}. "
                f"For numbers pass scales={{{header!r}: 'bins'}}."
            )
        return bool(codes)

    def _note_serials(self, header: str, numbers: pd.Series) -> None:
        if vocabulary.names_dates(header) and numbers.dropna().between(*_SERIALS).all():
            self.source.note(
                f"the column {header!r} is read as numbers, but they may be a spreadsheet's "
                "serial numbers for dates. If so, format them as dates, and save again."
            )


def _are_few_and_whole(numbers: pd.Series) -> bool:
    taken = numbers.dropna()
    return len(taken) <= FEW and bool((taken % 1 == 0).all())


def _versions(header: str, texts: list[str]) -> list[str]:
    """Those such as 3.10, where they are not 3.1."""
    if len(texts) > _COMPARED:
        return []
    tens = [text for text in texts if text.endswith("0") and text[-3:-2] == "."]
    if not tens or not all(map(_VERSION.fullmatch, filter(None, texts))):
        return []
    if vocabulary.names_versions(header):
        return tens
    # Prices typed as 1.5 and 1.50 have other tens than the first.
    are_versions = all(ten[-2] in "12" for ten in tens) and any(ten[:-1] in texts for ten in tens)
    return tens if are_versions else []
