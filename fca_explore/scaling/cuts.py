"""Numbers, dates and durations on one axis, and readable places to cut it."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.values import label

AXES = NUMBER, DATE, DURATION = "number", "date", "duration"
_AXES = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], NUMBER),
    **dict.fromkeys(["datetime64", "datetime", "date"], DATE),
    **dict.fromkeys(["timedelta64", "timedelta"], DURATION),
}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
_SECOND = 10**6  # dates and durations are counted in microseconds
DAY = 86_400 * _SECOND
_CLOCK_STEPS = (DAY, 3600 * _SECOND, 60 * _SECOND, _SECOND, 1000, 1)
_EXACT = 2**53  # from here on, floats leave out whole numbers
_MONTH_STEPS = (120, 60, 12, 6, 3, 1)


def plain[T: pd.Series | pd.Index](values: T) -> T | pd.Index:
    if isinstance(values.dtype, pd.CategoricalDtype):
        is_whole_with_gaps = values.dtype.categories.dtype.kind in "iu" and values.hasnans
        return pd.Index(np.asarray(values.astype(object) if is_whole_with_gaps else values))
    if isinstance(values.dtype, pd.PeriodDtype):
        return pd.PeriodIndex(values).to_timestamp()
    return values


def is_date(text: str) -> bool:
    return bool(_ISO_DATE.fullmatch(text))


def is_whole(text: str) -> bool:
    """Whether a text is a whole number as we would write it, which ``007`` is not."""
    return bool(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text))


def axis_of(values: pd.Index) -> str | None:
    """What these values are, if they can be cut. Texts count as dates in ISO form only."""
    values = plain(values)
    kind = pd.api.types.infer_dtype(values)
    if kind == "string" and all(map(is_date, values)):
        valid = pd.to_datetime(values, format="ISO8601", errors="coerce").notna().all()
        return DATE if valid else None
    return _AXES.get(kind)


def _are_large(positions: ndarray) -> bool:
    low, high = np.fmin.reduce(positions, initial=0), np.fmax.reduce(positions, initial=0)
    return bool(max(-low, high) >= _EXACT)


def _excess(values: pd.Series, positions: ndarray) -> ndarray | None:
    """By how much whole numbers exceed their positions; None if floats hold them all."""
    if values.dtype.kind not in "iuO" or not _are_large(positions):
        return None
    excess, large = np.zeros(len(positions)), (np.abs(positions) >= _EXACT) & np.isfinite(positions)
    if values.dtype.kind == "O":
        pairs = zip(values[large], positions[large].tolist(), strict=True)
        excess[large] = [Decimal(label(value)) - Decimal(position) for value, position in pairs]
    else:
        whole = values[large].to_numpy(f"{values.dtype.kind}8")
        low = whole % 2048  # the rest has at most 53 bits
        excess[large] = (whole - low).astype(np.float64) - positions[large] + low
    return excess


def rounded_down(values: pd.Series | pd.Index, positions: ndarray) -> ndarray | None:
    """Which numbers are above their position, as whole ones beyond 2**53 can be."""
    if not _are_large(positions) or axis_of(pd.Index(values).dropna()) != NUMBER:
        return None
    excess = _excess(pd.Series(plain(values), copy=False), positions)
    return None if excess is None else excess > 0


def on_axis(values: Any, axis: str) -> ndarray:
    """A Series or Index as floats, with NaN for a missing cell; an error for a misfit."""
    if axis == NUMBER and values.dtype == np.float64:
        return np.asarray(values)
    values = pd.Series(plain(values), copy=False)
    if axis == NUMBER and values.dtype.kind in "Mm":
        raise ValueError("it holds times, not numbers")
    if axis != NUMBER and values.dtype.kind in "iuf" and values.notna().any():
        raise ValueError(f"it holds numbers, not {axis}s")
    if values.dtype.kind == "O":
        values = values.astype(object).map(label).replace("", None)
    if axis == NUMBER:
        found = pd.to_numeric(values, errors="coerce")
        # A 32-bit 0.1 must be compared in 32 bits to equal the cut 0.1.
        narrow = found.dtype.kind == "f" and found.dtype.itemsize == 4
        numbers = found.to_numpy(np.float32 if narrow else np.float64, na_value=np.nan)
        if (excess := _excess(values, numbers)) is not None:
            numbers = np.where(excess < 0, np.nextafter(numbers, -np.inf), numbers)
    else:
        if axis == DATE:
            found = pd.to_datetime(values, format="ISO8601", errors="coerce").dt.tz_localize(None)
        else:
            found = pd.to_timedelta(values, errors="coerce")
        times = found.to_numpy("datetime64[us]" if axis == DATE else "timedelta64[us]")
        numbers = np.where(np.isnat(times), np.nan, times.view(np.int64))
    if values.dtype.kind == "O" and (misfits := values[found.isna() & values.notna()]).size:
        raise ValueError(f"{misfits.iloc[0]!r} is not a {axis}")
    return numbers


def spell(position: float, axis: str) -> str:
    if axis == NUMBER:
        return label(position)
    return label((np.datetime64 if axis == DATE else np.timedelta64)(int(position), "us"))


@cache
def _round_units(exponent: int) -> tuple[Decimal, Decimal]:
    return Decimal(10) ** exponent, Decimal(10) ** exponent / 2


def _neighbours(near: float, size: float, axis: str) -> Iterator[list[Any]]:
    """The round positions on both sides of ``near``, from coarse to fine."""
    if axis == DATE:
        month = int(np.datetime64(int(near), "us").astype("datetime64[M]").astype(np.int64))
        for step in _MONTH_STEPS:
            starts = (month // step + np.arange(2)) * step
            yield starts.astype("datetime64[M]").astype("datetime64[us]").astype(np.int64).tolist()
    if axis != NUMBER:
        for step in _CLOCK_STEPS:
            yield [(near // step + k) * step for k in (0, 1)]
        return
    top, exact = math.floor(math.log10(size)) + 1, Decimal(near)
    for exponent in range(top, top - 17, -1):
        for unit in _round_units(exponent):
            below = math.floor(exact / unit)
            yield [float(below * unit), float((below + 1) * unit)]


def _roundest(low: float, high: float, near: float, axis: str) -> float:
    """The roundest position above ``low`` and up to ``high``."""
    for pair in _neighbours(near, max(abs(low), abs(high)), axis):
        if inside := [position for position in pair if low < position <= high]:
            return float(min(inside, key=lambda position: abs(position - near)))
    return high


def quantile_cuts(
    positions: ndarray, counts: ndarray, parts: int, slack: float, axis: str
) -> list[float]:
    """Cuts into about equal ``parts``; each may miss its quantile by ``slack`` to be rounder.

    ``positions`` ascend. Equal values are never parted, so ties can leave fewer cuts.
    """
    finite = np.isfinite(positions)
    if not finite.all():
        positions, counts = positions[finite], counts[finite]
    if len(positions) < 2:
        return []
    total = int(counts.sum())
    below = np.cumsum(counts[:-1])  # the cells below each gap between two values
    cuts = {}
    for part in range(1, parts):
        wanted = total * part / parts
        gap = min(int(below.searchsorted(math.ceil(wanted))), len(below) - 1)
        if gap and wanted - below[gap - 1] <= below[gap] - wanted:
            gap -= 1
        bounds = [math.ceil(wanted - slack * total), math.floor(wanted + slack * total) + 1]
        first, end = below.searchsorted(bounds).tolist()
        places = positions[[min(first, gap), max(end, gap + 1), gap + 1]]
        low, high, near = (float(str(place)) for place in places)
        cuts[gap] = _roundest(low, high, near, axis)
    return sorted(set(cuts.values()))
