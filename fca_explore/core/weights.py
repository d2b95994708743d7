"""Weights as whole numbers of one unit, so that their sums and thresholds are exact.

A row of weight 3 then is three equal rows to every algorithm. The total stays below 2**53, where
floats still hold every whole number.
"""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy import ndarray

COUNT, WEIGHT, SQUARES = 0, 1, 2
"""The columns of ``sums``: the rows, their weight, and their squared weights added up."""

_TOTAL_BITS = 52
_PRECISION_BITS = 40
_MOST_DECIMALS = 9
_LARGEST_MULTIPLE = 10**6
_TOLERANCE = 2e-14  # spreadsheets keep 15 digits of 1/3


def _decimal_unit(values: ndarray) -> float | None:
    for decimals in range(_MOST_DECIMALS + 1):
        if values.max() >= 2**_PRECISION_BITS / 10**decimals:
            break
        scaled = np.rint(values * 10**decimals)
        if np.array_equal(scaled / 10**decimals, values):
            return float(np.gcd.reduce(scaled.astype(np.int64)) / 10**decimals)
    return None


def common_unit(weights: ndarray) -> float | None:
    """The greatest number that all the positive ``weights`` are multiples of, if one shows."""
    values = pd.unique(weights)
    if unit := _decimal_unit(values):
        return unit
    lightest, parts = float(values.min()), 1
    while values.max() / _LARGEST_MULTIPLE * parts <= lightest:
        multiples = values / lightest * parts
        off = multiples[np.abs(multiples - np.rint(multiples)) > _TOLERANCE * multiples]
        if not len(off):
            return lightest / parts
        parts *= max(2, Fraction(off[0]).limit_denominator(_LARGEST_MULTIPLE // parts).denominator)
    return None


def unit_of(common: float | None, lightest: float, total: float) -> float:
    """The ``common`` unit or else a power of two, small enough for 12 digits if the total lets."""
    least = math.ldexp(1, math.frexp(total)[1] - _TOTAL_BITS)
    if common is not None and common >= least:
        return common
    return max(least, math.ldexp(1, math.frexp(lightest)[1] - _PRECISION_BITS))


def in_units(weights: ndarray, unit: float | None = None) -> ndarray:
    """Positive weights as whole numbers from 1 up; by default in their own unit."""
    if unit is None and len(weights):
        unit = unit_of(common_unit(weights), weights.min(), weights.sum())
    return np.maximum(np.rint(weights / (unit or 1)), 1).astype(np.int64)


def row_sums(units: ndarray) -> ndarray:
    """What each row adds to the ``sums`` of a set."""
    return units.astype(np.float64)[:, None] ** np.arange(3)


def total_weight(n_rows: int, units: ndarray | None) -> int:
    return n_rows if units is None else int(units.sum())


def no_weighted_meaning(what: str) -> ValueError:
    return ValueError(
        f"{what} has no meaning for weighted rows. Drop the weights first, with ctx.unweighted()."
    )
