"""Figures with the digits that they need."""

import math
from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from fca_explore.core.wording import percent


def _needed(value: float) -> int:
    """The decimals for two digits in all."""
    return 0 if value >= 0.0995 else 1 if value >= 0.00995 else 2


def share(value: float, decimals: int | None = None) -> str:
    """A share in per cent: with so many ``decimals``, or else with two digits."""
    if decimals is None:
        return percent(value, _needed(value), trim=True)
    return percent(value, 0 if value in (0, 1) else decimals)


def mean_decimals(means: ndarray) -> int | None:
    """The decimals for three digits of the largest mean and two of their range; None if absurd."""
    known = means[np.isfinite(means)]
    if not len(known) or not 1e-4 < (largest := np.abs(known).max()) < 1e12:
        return None
    spread = np.ptp(known) if np.ptp(known) > 1e-9 * largest else largest
    return max(2 - math.floor(math.log10(largest)), 1 - math.floor(math.log10(spread)), 0)


def shares_apart(values: Sequence[float], edges: ndarray, most: int) -> list[str]:
    """Shares with up to ``most`` decimals, where an edge's ends would read alike or reversed.

    Ends within a point of each other get the same decimals, so that they can be compared.
    """
    decimals, texts = [_needed(value) for value in values], [share(value) for value in values]
    pairs = [(a, b) if values[a] > values[b] else (b, a) for a, b in edges.tolist()]
    close = [(a, b) for a, b in pairs if 0 < values[a] - values[b] < 0.0101]
    while blurred := {
        end
        for a, b in close
        if decimals[a] != decimals[b] or float(texts[a][:-1]) <= float(texts[b][:-1])
        for end in (a, b)
        if decimals[end] == min(decimals[a], decimals[b]) < most
    }:
        for end in blurred:
            decimals[end] += 1
            texts[end] = share(values[end], decimals[end])
    return texts
