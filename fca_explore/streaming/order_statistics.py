"""The exact values at a few ranks of a long column, in bounded memory and a few passes.

A pass sorts the values into buckets by their leading bits. The next pass splits only the buckets
that hold a wanted rank, until each of those has a single value.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import ndarray

BUCKETS = 1 << 16
_SIGN = np.uint64(1 << 63)


def _keys(numbers: ndarray) -> ndarray:
    """Integers in the order of the finite ``numbers``; adding 0 makes one zero of two."""
    bits = (numbers[np.isfinite(numbers)].astype(np.float64) + 0.0).view(np.uint64)
    return bits ^ ((bits.view(np.int64) >> 63).view(np.uint64) | _SIGN)


def _numbers(keys: ndarray) -> ndarray:
    return np.where(keys & _SIGN, keys ^ _SIGN, ~keys).view(np.float64)


class Buckets(NamedTuple):
    """Ascending buckets of keys that agree above bit ``shift``: least key, greatest, and count."""

    low: ndarray
    high: ndarray
    counts: ndarray
    shift: int = 0

    def coarsened(self, most: int) -> Buckets:
        """At the least shift, from this one up, that leaves ``most`` buckets."""
        steps = self.low[1:] ^ self.low[:-1]
        shift = self.shift
        if len(steps) >= most:
            shift = max(shift, int(np.partition(steps, -most)[-most]).bit_length())
        starts = np.flatnonzero(np.append(True, steps >> np.uint64(shift) != 0))[: len(self.low)]
        high, counts = np.maximum.reduceat(self.high, starts), np.add.reduceat(self.counts, starts)
        return Buckets(self.low[starts], high, counts, shift)

    def beside(self, other: Buckets) -> Buckets:
        order = np.argsort(np.append(self.low, other.low), kind="stable")
        low, high, counts = (np.append(self[k], other[k])[order] for k in range(3))
        return Buckets(low, high, counts, max(self.shift, other.shift))


_NONE = Buckets(np.empty(0, np.uint64), np.empty(0, np.uint64), np.empty(0, np.int64))


@dataclass(frozen=True)
class Sieve:
    """What one pass does with a batch: bucket the keys from any ``low`` to its ``high``."""

    low: ndarray
    high: ndarray

    @property
    def most(self) -> int:
        return max(BUCKETS, 16 * len(self.low))

    def __call__(self, numbers: ndarray) -> Buckets:
        keys = np.sort(_keys(numbers))
        spans = zip(keys.searchsorted(self.low), keys.searchsorted(self.high, "right"), strict=True)
        keys = np.concatenate([keys[start:end] for start, end in spans])
        return Buckets(keys, keys, np.ones(len(keys), np.int64)).coarsened(self.most)


class OrderStatistics:
    """While there is a ``sieve``: apply it to every batch, ``absorb`` the results, ``advance``."""

    def __init__(self, shares: ndarray) -> None:
        """The ranks are these ``shares`` of the number of finite values, and their neighbours."""
        self._shares, self._settled, self._found = shares, _NONE, _NONE
        everything = np.zeros(1, np.uint64)
        self.sieve: Sieve | None = Sieve(everything, ~everything)

    def absorb(self, buckets: Buckets) -> None:
        assert self.sieve
        self._found = self._found.beside(buckets).coarsened(self.sieve.most)

    def advance(self) -> None:
        low, high, counts, _ = self._settled.beside(self._found)
        ranks = np.floor(self._shares * counts.sum())[:, None] + np.arange(-1, 4)
        holding = np.isin(np.arange(len(counts)), np.cumsum(counts).searchsorted(ranks))
        split = holding & (low < high)
        self._settled, self._found = Buckets(low[~split], high[~split], counts[~split]), _NONE
        self.sieve = Sieve(low[split], high[split]) if split.any() else None

    def stand_ins(self) -> tuple[ndarray, ndarray]:
        """Ascending numbers and counts that agree with the column at and next to the ranks."""
        low, high, counts, _ = self._settled
        wide = low < high
        keys = np.stack([low, high], axis=1).ravel()
        weights = np.stack([counts - wide, wide], axis=1).ravel()
        return _numbers(keys[weights > 0]), weights[weights > 0]
