"""What passes keep of a long column: its value counts or, if too many, its values at some ranks."""

from collections.abc import Callable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.kinds import MAX_ATTRIBUTES, Scale, scale_name
from fca_explore.scaling.profile import is_naming

BUCKETS = 1 << 16
_SIGN = np.uint64(1 << 63)
MANY_VALUES = MAX_ATTRIBUTES
MANY_NUMBERS = 1 << 16
_NO_VALUES = pd.Index([], dtype=object)


class ValueCounts:
    """The values in order of appearance. A categorical keeps its categories and their order."""

    def __init__(
        self, header: str, choice: object = None, expects_numbers: Callable[[], bool] = bool
    ) -> None:
        self.n_rows, self._expects_numbers = 0, expects_numbers
        self._values: Any = _NO_VALUES
        self._counts = np.empty(0, np.int64)
        self._ordered: bool | None = None
        self._header, self._orders = header, list[pd.Index]()
        name = scale_name(choice)
        self._needs_order = name not in ("nominal", "ignore") and not (
            isinstance(choice, ColumnScale) or (isinstance(choice, Scale) and choice.values)
        )
        self._needs_each = name == "nominal" or (name == "auto" and is_naming(header))

    def add(self, counts: pd.Series, n_rows: int) -> None:
        self.n_rows += n_rows
        values = counts.index
        weights = counts.to_numpy(np.int64)
        if isinstance(values.dtype, pd.CategoricalDtype):
            is_ordered, values = bool(values.dtype.ordered), values.dtype.categories
            self._ordered = is_ordered or bool(self._ordered)
            if is_ordered and not any(map(values.equals, self._orders)):
                self._orders.append(values)
        elif not weights.all():
            values, weights = values[weights > 0], weights[weights > 0]
        if not len(self._values):
            self._values, self._counts = values, weights
        elif values.dtype == self._values.dtype and values.equals(self._values):
            self._counts = self._counts + weights
        elif len(values):
            codes, self._values = self._values.append(values).factorize()
            self._counts = np.bincount(codes, np.append(self._counts, weights)).astype(np.int64)

    @property
    def is_crowded(self) -> bool:
        """Whether more values would not change the kind of scale, or would exceed its limit."""
        if len(self._values) <= MANY_NUMBERS or self._needs_each:
            return len(self._values) > MANY_VALUES
        are_numbers = self._values.dtype.kind in "iufMm" and self._ordered is None
        return are_numbers or self._expects_numbers() or len(self._values) > MANY_VALUES

    def _order(self) -> pd.Index | None:
        """The one order that agrees with that of every batch."""
        if self._orders[0].equals(self._values) and len(self._orders) == 1:
            return self._orders[0]
        steps = {
            step for order in self._orders for step in pairwise(self._values.get_indexer(order))
        }
        sorter = TopologicalSorter[int](dict.fromkeys(range(len(self._values)), ()))
        for low, high in sorted(steps):
            sorter.add(high, low)
        try:
            order = list(sorter.static_order())
            doubt = next((step for step in pairwise(order) if step not in steps), None)
        except CycleError as cycle:
            doubt = cycle.args[1][:2]
        if doubt is None:
            return self._values.take(order)
        if not self._needs_order:
            return None
        low, high = self._values.take(list(doubt)).tolist()
        raise ValueError(
            f"The ordered categories of {self._header!r} differ between parts of the data, and "
            f"leave open whether {low!r} or {high!r} is lower. Give the order, as in "
            f"scales={{{self._header!r}: fca.scales.ordinal([...])}}."
        )

    def series(self) -> pd.Series:
        values = self._values
        if self._ordered is not None:
            order = self._order() if self._ordered else None
            values = pd.CategoricalIndex(
                values, categories=values if order is None else order, ordered=order is not None
            )
        return pd.Series(self._counts, values, copy=False)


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
    """The exact values at a few ranks, in bounded memory and a few passes.

    A pass sorts the values into buckets by their leading bits. The next splits only the buckets
    that hold a wanted rank, until each of those has a single value. While there is a ``sieve``:
    apply it to every batch, ``absorb`` the results, ``advance``.
    """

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
