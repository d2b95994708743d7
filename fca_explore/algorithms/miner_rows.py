"""A context's rows, laid out for the miner's two task kernels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.threads import in_threads
from fca_explore.kernels.mine_lists import mine_lists, sort_lists
from fca_explore.kernels.mine_packed import mine_packed

_BLOCK_ROWS = 1 << 16  # their hash table fits in a core's cache
_REVERSED_BYTES = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")

type Weighted = tuple[ndarray, ndarray]
"""Packed rows, and the weight of each."""


class Rows(NamedTuple):
    """``size`` rows, as the ``arrays`` that a task kernel reads."""

    kernel: Callable[..., int]
    arrays: tuple[ndarray, ...]
    size: int


def packed(rows: ndarray, weights: ndarray) -> Rows:
    """Dense data, best in the order of ``sorted_rows``."""
    return Rows(mine_packed, (rows, weights), len(rows))


def listed(incidence: Incidence, bits: ndarray) -> Rows:
    """Sparse data without weights, in which bit ``p`` stands for the attribute ``bits[p]``."""
    counts = incidence.counts[bits]
    in_top = counts == incidence.n_objects
    position = bitsets.inverse(bits, incidence.n_attributes)
    position[bits[in_top]], counts[in_top] = -1, 0
    column_ptr = np.append(0, counts.cumsum())
    by_column = np.empty(column_ptr[-1], np.uint64)
    row_bits = np.empty(len(by_column) + incidence.n_objects + 1, np.int32)
    sort_lists(incidence.indptr, incidence.indices, position, column_ptr, by_column, row_bits)
    shifts = np.zeros(bitsets.n_words(incidence.n_objects), np.int64)
    return Rows(mine_lists, (row_bits, column_ptr, by_column, shifts), incidence.n_objects)


def distinct_rows(incidence: Incidence, bits: ndarray, units: ndarray | None) -> Weighted:
    """The packed and sorted rows, with nearly all equal ones merged."""

    def pack(some: slice) -> Weighted:
        return _merged(incidence.packed_rows(bits, some), None if units is None else units[some])

    return sorted_rows(*_joined(_by_blocks(pack, incidence.n_objects)))


def sorted_rows(rows: ndarray, weights: ndarray) -> Weighted:
    """Rows in the order of their lowest bit, then the next, and so on; merged within blocks."""
    # ``take`` would copy the whole of a strided array for each block.
    rows, weights = np.ascontiguousarray(rows), np.ascontiguousarray(weights)
    # Sorting is several times faster than argsort, so row numbers replace the keys' last bits.
    keys = np.arange(len(rows), dtype=np.uint64)
    numbers = np.uint64(2 ** len(rows).bit_length() - 1)

    def add_keys(some: slice) -> None:
        mirrored = _REVERSED_BYTES.take(rows[some, 0].copy().view(np.uint8))
        keys[some] |= mirrored.view(np.uint64).byteswap() & ~numbers

    def gather(some: slice) -> Weighted:
        order = (keys[some] & numbers).view(np.int64)
        return _merged(rows.take(order, axis=0), weights.take(order))

    _by_blocks(add_keys, len(rows))
    keys.sort()
    return _joined(_by_blocks(gather, len(rows)))


def _joined(parts: list[Weighted]) -> Weighted:
    rows, weights = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(weights)


def _by_blocks[T](job: Callable[[slice], T], n_rows: int) -> list[T]:
    starts = range(0, max(n_rows, 1), _BLOCK_ROWS)
    return in_threads(job, [slice(start, start + _BLOCK_ROWS) for start in starts])


def _merged(rows: ndarray, weights: ndarray | None) -> Weighted:
    groups, first = bitsets.group(rows)
    return rows.take(first, axis=0), np.bincount(groups, weights, len(first)).astype(np.int64)
