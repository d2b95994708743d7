"""Numbers and dates as people and spreadsheets spell them."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.scaling.column_scale import MONTHS

NOT_AVAILABLE = {"na", "n/a", "nan", "null", "<na>", "nat", "#n/a", "#na", "n.a.", "-", "–", "."}
NOT_AVAILABLE |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_TIME = r"(?:[ T]+(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?))?"
_TIME += r"(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?"
_DATES = [
    r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
    r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<y>\d{4}|\d\d)",
    r"(?P<a>\d\d?)-(?P<b>\d\d?)-(?P<y>\d{4})",
    r"(?P<d>\d\d?)\.?[ -](?P<m>[A-Za-z]{3,9})\.?,?[ -](?P<y>\d{4}|\d\d)",
    r"(?P<m>[A-Za-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})",
]
_MONTH_NUMBERS = {
    spelling.lower(): number
    for number, name in enumerate(MONTHS, 1)
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
}
_LOOSELY = re.compile(r"[\W_]*\d[\W\deE]*")
_CENTURY_TURN = 69  # as in POSIX: 68 is 2068, and 69 is 1969


class Ambiguous(Exception):
    """A value that reads in two ways, and the sentence that says how to settle it."""


def _pattern(decimal: str) -> str:
    point, groups = re.escape(decimal), "[" + ",."[decimal == ","] + " '’]"
    whole = rf"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:{groups}\d{{3}})+)"
    return rf"[-+]?(?:(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?))"


def _matching(texts: pd.Series, pattern: str) -> np.ndarray:
    return texts.str.fullmatch(pattern).to_numpy(np.bool_)


def _bare(texts: pd.Series) -> pd.Series:
    """With plain digits and signs, and without a currency or per cent sign that all share."""
    if texts.str.contains(r"[^ -~]").any():
        texts = texts.str.normalize("NFKC").astype(texts.dtype).str.replace("−", "-")
    signs = [sign for sign in "$€£¥%" if texts.str.contains(sign, regex=False).any()]
    return texts.str.replace(f" ?[{signs[0]}] ?", "", regex=True) if len(signs) == 1 else texts


def decimal_sign(texts: pd.Series) -> str | None:
    """The decimal sign that these texts show beyond doubt, if any."""
    texts = _bare(texts)
    points, commas = (int(_matching(texts, _pattern(sign)).sum()) for sign in ".,")
    return "." if points > commas else "," if commas > points else None


def numbers(
    texts: pd.Series, decimal: str | None, usual_sign: Callable[[], str | None]
) -> pd.Series:
    """Each text's number, or NaN. ``usual_sign`` is asked only about such as 1.234 and 1,234."""
    bare, sign = _bare(texts), decimal or decimal_sign(texts)
    if sign is None:
        doubtful = _matching(bare, _pattern(".")) & _matching(bare, r".*[.,].*")
        sign = usual_sign() if doubtful.any() else "."
        if sign is None:
            raise Ambiguous(
                texts[doubtful].iloc[0],
                "can have decimals or thousands. Pass decimal='.' or decimal=','.",
            )
    valid = _matching(bare, _pattern(sign))
    plain = bare[valid].str.replace(f"[{',.'[sign == ',']} '’+]", "", regex=True)
    plain = plain.str.replace(",", ".")
    if _matching(plain, r"-?\d{1,18}").all() and valid.all():
        return plain.astype("int64[pyarrow]").astype(np.int64)
    # A float would lose the last digits of a long number, which is an identifier anyway.
    plain = plain[~_matching(plain, r"-?\d{16,}")]
    return plain.astype("float64[pyarrow]").astype(np.float64).reindex(texts.index)


def may_be_number_or_date(text: str) -> bool:
    """A quick look that rules out most words."""
    return bool(_LOOSELY.fullmatch(text)) or any(re.match(pattern, text) for pattern in _DATES)


def _day_comes_first(texts: pd.Series, parts: pd.DataFrame, dayfirst: bool | None) -> bool:
    first, second = (parts[key].astype("int64[pyarrow]") for key in "ab")
    if dayfirst is not None:
        return dayfirst
    day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    unsure = (first != second) & (first <= 12) & (second <= 12)
    if day_first.any() == month_first.any() and (day_first.any() or unsure.any()):
        example = texts[unsure if unsure.any() else day_first].iloc[0]
        raise Ambiguous(
            example, "is among dates with the day or the month first. Pass dayfirst=True or False."
        )
    return bool(day_first.any())


def dates(texts: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Each text's date and time on the local clock, or NaT."""
    found = pd.Series(pd.NaT, texts.index, "datetime64[us]")
    for pattern in _DATES:
        these = texts[_matching(texts, pattern + _TIME)]
        if these.empty:
            continue
        groups = pa.table(
            pc.extract_regex(pa.chunked_array(pa.array(these)), f"^{pattern}{_TIME}$")
        )
        parts = groups.to_pandas().set_axis(these.index)
        if "a" in parts:
            order = "dm" if _day_comes_first(these, parts, dayfirst) else "md"
            parts = parts.rename(columns=dict(zip("ab", order, strict=True)))
        year, day = (parts[key].astype("int64[pyarrow]").astype(np.int64) for key in "yd")
        year = year + np.where(
            parts["y"].str.len() > 2, 0, np.where(year < _CENTURY_TURN, 2000, 1900)
        )
        month = parts["m"].str.lower().map(_MONTH_NUMBERS).astype(np.float64)
        days = pd.to_datetime(
            pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce"
        )
        which, clocks = pd.factorize(parts["time"].replace("", "0:00"))
        times = pd.to_datetime("1970-01-01 " + clocks, format="mixed", errors="coerce")
        found[these.index] = (days + (times - pd.Timestamp(0))[which]).dt.as_unit("us")
    return found
