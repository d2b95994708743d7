"""Kernels over columns: for each bit, the bitset of the rows that have it."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import bit, lowest_bit, popcount, without_lowest
from fca_explore.kernels.jit import kernel


@kernel
def transpose_rows(rows: ndarray, columns: ndarray) -> None:
    """Set bit ``row`` of ``columns[p]`` for each bit ``p`` of each row."""
    for row in range(len(rows)):
        for w in range(rows.shape[1]):
            word = rows[row, w]
            while word:
                columns[64 * w + lowest_bit(word), row >> 6] |= bit(row)
                word = without_lowest(word)


@kernel
def first_holders(sets: ndarray, columns: ndarray, starts: ndarray, found: ndarray) -> None:
    """The first row that holds each set, if any. Column ``p`` is zero before word ``starts[p]``."""
    members = np.empty(len(columns), np.int64)
    for s in range(len(sets)):
        size, start = 0, 0
        for w in range(sets.shape[1] - 1, -1, -1):
            word = sets[s, w]
            while word:
                members[size] = p = 64 * w + lowest_bit(word)
                start = starts[p] if starts[p] > start else start
                size += 1
                word = without_lowest(word)
        for k in range(start, columns.shape[1]):
            common, i = ~uint64(0), 0
            while common and i < size:
                common &= columns[members[i], k]
                i += 1
            if common:
                found[s] = 64 * k + lowest_bit(common)
                break


@kernel
def count_closed(
    intents: ndarray, columns: ndarray, chosen: ndarray, extent: ndarray, counts: ndarray
) -> None:
    """Each intent's count among the ``chosen`` objects, or -1 if it is not closed among them."""
    for concept in range(len(intents)):
        for k in range(len(extent)):
            extent[k] = chosen[k]
        for w in range(intents.shape[1]):
            word = intents[concept, w]
            while word:
                p = uint64(64 * w + lowest_bit(word))
                for k in range(len(extent)):
                    extent[k] &= columns[p, k]
                word = without_lowest(word)
        count = 0
        for k in range(len(extent)):
            count += popcount(extent[k])
        for other in range(len(columns)):
            if not intents[concept, other >> 6] & bit(other):
                k = 0
                while k < len(extent) and not extent[k] & ~columns[other, k]:
                    k += 1
                if k == len(extent):
                    count = -1
                    break
        counts[concept] = count
