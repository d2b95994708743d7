"""Kernels that reduce batches of rows to distinct patterns."""

import numpy as np
from numpy import int64, ndarray, uint8, uint64

from fca_explore.kernels.intrinsics import GOLDEN, prefetch
from fca_explore.kernels.jit import kernel

_ONE = np.uint64(1)
_AHEAD = 16
_BLOCK = 128
_FEW = 12


@kernel
def count_codes(codes: ndarray, counts: ndarray) -> None:
    """Add 1 to ``counts[code + 1]`` for each code."""
    done = 0
    # For a few small codes, a vector comparison with each beats adding one by one.
    while codes.itemsize == 1 and len(counts) <= _FEW and done + _BLOCK <= len(codes):
        for code in range(len(counts) - 1):
            found = uint8(0)
            for k in range(_BLOCK):
                found = uint8(found + uint8(uint8(codes[uint64(done + k)]) == uint8(code)))
            counts[code + 1] += found
        done += _BLOCK
    for k in range(uint64(done), uint64(len(codes))):
        counts[uint64(codes[k] + 1)] += 1


@kernel
def mark_codes(
    codes: tuple[ndarray, ...], words: tuple[ndarray, ...], start: int, w: int, rows: ndarray
) -> None:
    """For four columns, add the bits ``words[codes[start + row] + 1]`` to word ``w`` of a row."""
    (a, b, c, d), (of_a, of_b, of_c, of_d) = codes, words
    for row in range(uint64(len(rows))):
        k = uint64(start) + row
        marks = of_a[uint64(a[k] + 1)] | of_b[uint64(b[k] + 1)]
        rows[row, uint64(w)] |= marks | of_c[uint64(c[k] + 1)] | of_d[uint64(d[k] + 1)]


@kernel
def add_patterns(rows: ndarray, weights: ndarray, slots: ndarray, known: ndarray, size: int) -> int:
    """Add rows to the first ``size`` of ``known``. Returns the new size, or -1 if they overflow.

    A known row ends with its total weight. ``slots`` is their hash table, whose size is a power
    of two above ``len(known)``. A row's slot, and then the row there, are fetched ahead of need.
    """
    wrap, width = uint64(len(slots) - 1), uint64(rows.shape[1])
    homes = np.zeros(4 * _AHEAD, np.uint64)
    ring = uint64(len(homes) - 1)
    for step in range(len(rows) + 2 * _AHEAD):
        if step < len(rows):
            key, w = uint64(0), uint64(0)
            while w < width:
                key = (key ^ rows[uint64(step), w]) * GOLDEN
                key, w = key ^ key >> uint64(32), w + _ONE
            homes[uint64(step) & ring] = home = (key * GOLDEN) >> uint64(32) & wrap
            prefetch(slots, int64(home))
        prefetch(known, (slots[homes[uint64(step - _AHEAD) & ring]] - 1) * known.shape[1])
        if step < 2 * _AHEAD:
            continue
        row = uint64(step - 2 * _AHEAD)
        slot = homes[row & ring]
        while slots[slot]:
            other, w = uint64(slots[slot] - 1), uint64(0)
            while w < width and rows[row, w] == known[other, w]:
                w += _ONE
            if w == width:
                known[other, width] += uint64(weights[row])
                break
            slot = (slot + _ONE) & wrap
        else:
            if size == len(known):
                return -1
            w = uint64(0)
            while w < width:
                known[uint64(size), w] = rows[row, w]
                w += _ONE
            known[uint64(size), width] = weights[row]
            size += 1
            slots[slot] = size
    return size
