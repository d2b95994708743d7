"""Cells of any Python type as JSON. What JSON lacks is ``{"type's name": content}``."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from fca_explore.core.values import label


def _moment(value: dt.datetime) -> list[str | None]:
    return [value.isoformat(), getattr(value.tzinfo, "key", None)]


def _zoned(value: Any, zone: str | None) -> object:
    return value.astimezone(ZoneInfo(zone)) if zone else value


def _numpy(value: np.generic | np.ndarray) -> list[object]:
    array = np.asarray(value)
    if array.dtype.kind in "Mm":
        return [array.dtype.str, array.astype(np.int64).tolist()]
    return [
        array.dtype.str,
        array.astype(str).tolist() if array.dtype.char in "gG" else array.tolist(),
    ]


def _array(dtype: str, cells: Any) -> np.ndarray:
    return np.fromiter(cells, object) if dtype == "|O" else np.array(cells, dtype)


def _members(cells: set[object]) -> list[object]:
    return sorted(cells, key=str)


# A name, the type, its content as a list, and the value from that. Subtypes come first.
_TYPES: list[tuple[str, Any, Callable[[Any], list[Any]], Callable[..., object]]] = [
    ("NA", type(pd.NA), lambda _: [], lambda: pd.NA),
    ("NaT", type(pd.NaT), lambda _: [], lambda: pd.NaT),
    ("numpy", np.generic, _numpy, lambda *parts: _array(*parts)[()]),
    ("array", np.ndarray, _numpy, _array),
    ("Timestamp", pd.Timestamp, _moment, lambda iso, zone: _zoned(pd.Timestamp(iso), zone)),
    ("datetime", dt.datetime, _moment, lambda iso, z: _zoned(dt.datetime.fromisoformat(iso), z)),
    ("date", dt.date, lambda day: [day.isoformat()], dt.date.fromisoformat),
    ("time", dt.time, lambda time: [time.isoformat()], dt.time.fromisoformat),
    ("Timedelta", pd.Timedelta, lambda span: [span.to_timedelta64()], pd.Timedelta),
    ("timedelta", dt.timedelta, lambda d: [d.days, d.seconds, d.microseconds], dt.timedelta),
    (
        "Period",
        pd.Period,
        lambda p: [p.ordinal, p.freqstr],
        lambda n, f: pd.Period(ordinal=n, freq=f),
    ),
    ("Interval", pd.Interval, lambda span: [span.left, span.right, span.closed], pd.Interval),
    ("Decimal", Decimal, lambda number: [str(number)], Decimal),
    ("Fraction", Fraction, lambda number: [number.numerator, number.denominator], Fraction),
    ("complex", complex, lambda number: [number.real, number.imag], complex),
    ("UUID", UUID, lambda code: [str(code)], UUID),
    ("bytes", bytes, lambda data: [data.hex()], bytes.fromhex),
    ("tuple", tuple, list, lambda *cells: cells),
    ("set", set, _members, lambda *cells: set(cells)),
    ("frozenset", frozenset, _members, lambda *cells: frozenset(cells)),
    ("dict", dict, lambda cells: [*map(list, cells.items())], lambda *pairs: dict(pairs)),
]
_MAKERS = {name: make for name, _, _, make in _TYPES}


def encoded(value: object) -> object:
    """An object of a class that is not known here becomes the text that scales know it by."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, list):
        return [encoded(part) for part in value]
    for name, kind, content, _ in _TYPES:
        if isinstance(value, kind):
            return {name: encoded(content(value))}
    return label(value)


def decoded(data: Any) -> Any:
    if isinstance(data, list):
        return [decoded(part) for part in data]
    if isinstance(data, dict):
        ((name, content),) = data.items()
        return _MAKERS[name](*decoded(content))
    return data
