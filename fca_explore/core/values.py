"""Single cells: how a value is spelled in a name, and which values say yes or no."""

import datetime
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

_YES = {"x", "+", "*", "×", "✓", "✔", "✔️", "✅", "☑", "1", "1.0", "true", "yes"}
_YES |= {"ja", "wahr", "oui", "vrai", "sí"}
_NO = {".", "-", "–", "☐", "0", "0.0", "false", "no", "nein", "falsch", "non", "faux"}
_LETTERS = {"y": True, "n": False, "t": True, "f": False}
MARKS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False) | _LETTERS
PADDING = " \t\r\n\v\f\0\ufeff\u200b"
COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def tidy(text: str) -> str:
    """Without padding, and with one spelling for texts that look the same."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()
    return text.strip(PADDING)


def is_missing(value: Any) -> bool:
    return value is None or value is pd.NA or bool(pd.api.types.is_scalar(value) and value != value)


def label(value: Any) -> str:
    """A value as text, the same for ``3``, ``3.0`` and ``" 3"``. A missing one is empty."""
    if isinstance(value, str):
        return value.strip()
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating | Decimal):
        number = float(str(value))  # by way of text, so that a 32-bit 0.1 stays 0.1
        return str(int(number)) if number.is_integer() and abs(number) < 1e16 else str(number)
    if isinstance(value, datetime.datetime | np.datetime64):
        return str(pd.Timestamp(value).tz_localize(None)).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return str(pd.Timedelta(value)).removesuffix(" 00:00:00").removeprefix("0 days ")
    if isinstance(value, COLLECTIONS):
        return "; ".join(items(value, ""))
    return str(value)


def labels(values: pd.Index) -> list[str]:
    return [label(value) for value in (values.to_numpy() if values.dtype.kind == "f" else values)]


def are_present(values: pd.Index) -> np.ndarray:
    """Which values are neither missing nor blank."""
    if values.dtype.kind != "O":
        return np.asarray(values.notna())
    cells = values.to_numpy(object).tolist()
    return np.array([bool(v.strip() if type(v) is str else label(v)) for v in cells], np.bool_)


def items(cell: Any, separator: str) -> list[str]:
    """The parts of a multi-valued cell, which is a collection or a text with separators."""
    if isinstance(cell, COLLECTIONS):
        parts = [label(part) for part in cell]
        if isinstance(cell, set | frozenset):
            parts.sort()
    else:
        parts = [part.strip() for part in label(cell).split(separator)]
    return [part for part in parts if part]


def are_marks(texts: Iterable[str]) -> bool:
    """Whether these texts are all yes/no marks, in any letter case, or empty."""
    found = set()
    for text in texts:
        if text and text.casefold() not in MARKS:
            return False
        found.add(text.casefold())
    # Single letters are often codes (x and y; f for female), so only true pairs count.
    letters = found & {"x", *_LETTERS}
    return letters <= {"x"} or letters <= {"y", "n"} or letters in ({"t"}, {"t", "f"})
