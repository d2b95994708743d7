"""Numbers and dates as people and spreadsheets spell them."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.scaling.column import text_buffers, with_nulls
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
_CLOCK = r"(?P<h>\d{1,3}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))?(?: ?(?P<half>[AaPp])[Mm])?"
# After a number, other letters are a unit only beyond a blank: 85123A is a code.
_UNIT = r"(?: [^\W\d_][^\s\d]{0,9}[23]?| ?(?:[kmcµ]?[gml]|[kMGT]B|lbs?|oz|min|m?s|h|°[CF]?|m²))"
_LOOSELY = re.compile(rf"[\W_]*\d[\W\deE]*{_UNIT}?")
_ANY_DATE = "|".join(re.sub(r"\?P<\w+>", "?:", pattern) for pattern in _DATES)
_DATE_OR_TIME = re.compile(f"{_ANY_DATE}|{_CLOCK}")
_GROUPED = r"[-+]?([1-9]\d{0,2}\.\d{3}|\d*)"
_GLANCE, _FEW_TEXTS = 16, 1000
LAST_YEAR = 2068  # as in POSIX: 68 is 2068, and 69 is 1969
_MOST_EXACT = 1e15  # longer whole numbers are identifiers, whose last digits a float would lose


class Ambiguous(Exception):
    """A value that reads in two ways, the sentence that says how to settle it, and its option."""


def _pattern(decimal: str) -> str:
    point, groups = re.escape(decimal), "[" + ",."[decimal == ","] + " '’]"
    whole = rf"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:{groups}\d{{3}})+)"
    return rf"[-+]?(?:(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?))"


def _matching(texts: pd.Series, pattern: str) -> np.ndarray:
    if len(texts) <= _FEW_TEXTS:  # Arrow would compile the pattern anew, for a millisecond
        matches = map(re.compile(pattern, re.ASCII).fullmatch, texts.tolist())
        return np.fromiter(map(bool, matches), np.bool_, len(texts))
    return texts.str.fullmatch(pattern).to_numpy(np.bool_)


def _bare(texts: pd.Series) -> pd.Series:
    """With plain digits and signs, and without a currency or per cent sign that all share."""
    if texts.str.contains(r"[^ -~]").any():
        texts = texts.str.normalize("NFKC").astype(texts.dtype).str.replace("−", "-")
    if texts.str.endswith(")").any():  # accountants' negative numbers
        texts = texts.str.replace(r"^([^\d(]?) ?\((.*)\)$", r"-\1\2", regex=True)
    if not texts.str.contains("[$€£¥%]").any():
        return texts
    signs = [sign for sign in "$€£¥%" if texts.str.contains(sign, regex=False).any()]
    return texts.str.replace(f" ?[{signs[0]}] ?", "", regex=True) if len(signs) == 1 else texts


def decimal_sign(texts: pd.Series) -> str | None:
    """The decimal sign that these texts show beyond doubt, if any."""
    return _shown_sign(_bare(texts))


def _shown_sign(texts: pd.Series) -> str | None:
    points, commas = (int(_matching(texts, _pattern(sign)).sum()) for sign in ".,")
    return "." if points > commas else "," if commas > points else None


def _has_leading_zeros(signs: np.ndarray, offsets: np.ndarray) -> bool:
    """Whether any number starts as ``007`` or ``-01.5`` does."""
    starts = offsets[:-1] + (signs.take(offsets[:-1], mode="clip") == ord("-"))
    zeros = np.flatnonzero(signs.take(starts, mode="clip") == ord("0"))
    following = starts[zeros] + 1
    following = signs[following[following < offsets[zeros + 1]]]
    return bool(((following >= ord("0")) & (following <= ord("9"))).any())


def _all_match(texts: pa.Array, pattern: str) -> bool:
    if not all(re.fullmatch(pattern, text) for text in texts[:_GLANCE].to_pylist()):
        return False
    return bool(pc.all(pc.match_substring_regex(texts, f"^(?:{pattern})$")).as_py())


def plain_numbers(
    texts: pa.LargeStringArray, decimal: str | None, usual_sign: Callable[[], str | None]
) -> np.ndarray | None:
    """What ``numbers`` gives, at once, if every text is empty or spelled as in Python."""
    offsets, data = text_buffers(texts)
    signs, offsets = data[offsets[0] : offsets[-1]], offsets - offsets[0]
    if not len(signs):
        return None
    has_letters = (last := signs.max()) > ord("9")
    if last > ord("e") or (has_letters and (signs[signs > ord("9")] | 32 != ord("e")).any()):
        return None
    has_points = bool((signs == ord(".")).any())
    if (has_points and decimal == ",") or _has_leading_zeros(signs, offsets):
        return None
    try:
        cells = with_nulls(texts).cast(pa.float64() if has_points or has_letters else pa.int64())
    except pa.ArrowInvalid:
        return None
    found = cells.to_numpy(zero_copy_only=False)
    large = (found >= _MOST_EXACT) | (found <= -_MOST_EXACT)
    if large.any() and not _all_match(texts.filter(large), ".*[.eE].*"):
        return None
    may_be_grouped = has_points and decimal is None and _all_match(texts, _GROUPED)
    return None if may_be_grouped and usual_sign() != "." else found


def numbers(
    texts: pd.Series, decimal: str | None, usual_sign: Callable[[], str | None]
) -> pd.Series:
    """Each text's number, or NaN. ``usual_sign`` is asked only about such as 1.234 and 1,234."""
    bare = _bare(texts)
    sign = decimal or _shown_sign(bare)
    if sign is None:
        doubtful = _matching(bare, _pattern(".")) & _matching(bare, r"[^.,]*[.,].*")
        sign = usual_sign() if doubtful.any() else "."
        if sign is None:
            raise Ambiguous(
                texts[doubtful].iloc[0],
                "can have decimals or thousands. Pass decimal='.' or decimal=','.",
                "decimal",
            )
    valid = _matching(bare, _pattern(sign))
    plain = bare[valid].str.replace(f"[{',.'[sign == ',']} '’+]", "", regex=True)
    plain = plain.str.replace(",", ".")
    if _matching(plain, r"-?\d{1,18}").all() and valid.all():
        return plain.astype("int64[pyarrow]").astype(np.int64)
    # A float would lose the last digits of a long number, which is an identifier anyway.
    plain = plain[~_matching(plain, r"-?\d{16,}")]
    return plain.astype("float64[pyarrow]").astype(np.float64).reindex(texts.index)


def without_unit(texts: pd.Series) -> tuple[pd.Series, str]:
    """The texts without the unit that all their numbers share, and that unit, if there is one."""
    if not texts.str.contains(r"^[-+−]?[0-9.,]+ ?[^0-9.,]").any():
        return texts, ""
    parts = texts.astype(object).str.extract(rf"^([-+−]?[\d.,]*\d)({_UNIT})$")
    units = parts[1].dropna().str.strip()
    if units.str.replace(r"(?<=\w\w)s$", "", regex=True).nunique() != 1:
        return texts, ""
    return parts[0].fillna(texts).astype(texts.dtype), units.iloc[0]


def times(texts: pd.Series) -> pd.Series:
    """Each text such as 8:30 or 8:30:15 PM as the time since midnight, or NaT."""
    parts = texts[_matching(texts, _CLOCK)].astype(object).str.extract(_CLOCK)
    hours, minutes, seconds = (parts[key].astype(np.float64).fillna(0) for key in "hms")
    hours = hours.where(parts["half"].isna(), hours % 12 + 12 * parts["half"].isin(["P", "p"]))
    since = pd.to_timedelta(3600 * hours + 60 * minutes + seconds, "s")
    return since.dt.as_unit("us").reindex(texts.index)


def may_be_measured(text: str) -> bool:
    """A quick look that rules out most words."""
    return bool(_LOOSELY.fullmatch(text) or _DATE_OR_TIME.match(text))


def _day_comes_first(texts: pd.Series, parts: pd.DataFrame, dayfirst: bool | None) -> bool:
    first, second = (parts[key].astype("int64[pyarrow]") for key in "ab")
    if dayfirst is not None:
        return dayfirst
    day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    unsure = (first != second) & (first <= 12) & (second <= 12)
    if day_first.any() == month_first.any() and (day_first.any() or unsure.any()):
        example = texts[unsure if unsure.any() else day_first].iloc[0]
        raise Ambiguous(
            example,
            "is among dates with the day or the month first. Pass dayfirst=True or False.",
            "dayfirst",
        )
    return bool(day_first.any())


def dates(texts: pd.Series, dayfirst: bool | None, last_year: int = LAST_YEAR) -> pd.Series:
    """Each text's date and time on the local clock, or NaT."""
    found = pd.Series(pd.NaT, texts.index, "datetime64[us]")
    if not _matching(texts, f"(?:{_ANY_DATE}).*").any():
        return found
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
        year = year.where(
            (parts["y"].str.len() > 2).to_numpy(), last_year - (last_year - year) % 100
        )
        month = parts["m"].str.lower().map(_MONTH_NUMBERS).astype(np.float64)
        days = pd.to_datetime(
            pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce"
        )
        which, clocks = pd.factorize(parts["time"].replace("", "0:00"))
        times = pd.to_datetime("1970-01-01 " + clocks, format="mixed", errors="coerce")
        found[these.index] = (days + (times - pd.Timestamp(0))[which]).dt.as_unit("us")
    return found
