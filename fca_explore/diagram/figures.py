"""Figures with the digits that they need."""

from collections.abc import Sequence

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


def shares_apart(values: Sequence[float], edges: ndarray, most: int) -> list[str]:
    """Shares with up to ``most`` decimals, where an edge's ends would read alike or reversed."""
    decimals, texts = [_needed(value) for value in values], [share(value) for value in values]
    pairs = [(a, b) if values[a] > values[b] else (b, a) for a, b in edges.tolist()]
    close = [(a, b) for a, b in pairs if 0 < values[a] - values[b] < 0.0101]
    while blurred := {
        end
        for a, b in close
        if float(texts[a][:-1]) <= float(texts[b][:-1])
        for end in (a, b)
        if decimals[end] == min(decimals[a], decimals[b]) < most
    }:
        for end in blurred:
            decimals[end] += 1
            texts[end] = share(values[end], decimals[end])
    return texts
