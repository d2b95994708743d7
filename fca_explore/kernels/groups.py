"""Sums over groups of rows. Rows are lists of levels (CSR), or bits of an extent."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import bit, highest_bit, lowest_bit, popcount, without_lowest
from fca_explore.kernels.jit import kernel, subroutine


@kernel
def add_rows(
    indptr: ndarray, levels: ndarray, rows: ndarray, values: ndarray, sums: ndarray
) -> None:
    """Add ``values[i]`` to the sums of each level of ``rows[i]``, and to the last sums."""
    width = uint64(values.shape[1])
    for i in range(len(rows)):
        for k in range(uint64(indptr[rows[i]]), uint64(indptr[rows[i] + 1])):
            level = uint64(levels[k])
            for j in range(width):
                sums[level, j] += values[i, j]
        for j in range(width):
            sums[-1, j] += values[i, j]


@kernel
def add_pairs(
    indptr: ndarray, levels: ndarray, rows: ndarray, weights: ndarray, sums: ndarray
) -> None:
    """Add each row's weight to ``sums[a, b]`` for its levels ``a >= b``, which ascend."""
    for i in range(len(rows)):
        start, weight = uint64(indptr[rows[i]]), weights[i]
        for k in range(start, uint64(indptr[rows[i] + 1])):
            level = uint64(levels[k])
            for other in range(start, k + uint64(1)):
                sums[level, uint64(levels[other])] += weight


@kernel
def keep_rows(
    indptr: ndarray, levels: ndarray, signs: ndarray, rows: ndarray, kept: ndarray
) -> int:
    """Those ``rows`` whose levels' signs, with the last sign, add up to 1; gives their number."""
    n_kept = 0
    for row in rows:
        total = signs[-1]
        for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            total += signs[uint64(levels[k])]
        kept[n_kept] = row
        n_kept += total > 0
    return n_kept


@kernel
def sum_extents(
    intents: ndarray,
    columns: ndarray,
    among: ndarray,
    values: ndarray,
    extent: ndarray,
    sums: ndarray,
) -> None:
    """For each intent, the sum of ``values`` over its objects ``among``; without values, count."""
    for concept in range(len(intents)):
        for k in range(len(extent)):
            extent[k] = among[k]
        for w in range(intents.shape[1]):
            word = intents[concept, w]
            while word:
                p = uint64(64 * w + lowest_bit(word))
                for k in range(len(extent)):
                    extent[k] &= columns[p, k]
                word = without_lowest(word)
        total, count = 0.0, 0
        if len(values):
            for k in range(len(extent)):
                word = extent[k]
                while word:
                    total += values[uint64(64 * k + lowest_bit(word))]
                    word = without_lowest(word)
        else:
            for k in range(len(extent)):
                count += popcount(extent[k])
        sums[concept] = total + count


@subroutine
def weigh_word(word: uint64, place: int, weights: ndarray) -> int:
    """The weight of the rows in one word of an extent."""
    total = 0
    while word:
        total += weights[uint64(64 * place + lowest_bit(word))]
        word = without_lowest(word)
    return total


@kernel
def weigh_extents(
    sets: ndarray, columns: ndarray, values: ndarray, words: ndarray, places: ndarray, sums: ndarray
) -> None:
    """For each packed set, the three sums of ``values`` over its objects.

    Neighbours share their high bits, so the extent after each bit is kept, as its non-zero
    ``words`` and their ``places``. The first row of both has all objects.
    """
    path, lengths = np.empty(len(words), np.int64), np.empty(len(words), np.uint64)
    lengths[0], known = words.shape[1], 0
    for s in range(len(sets)):
        depth = 0
        for w in range(sets.shape[1] - 1, -1, -1):
            left = sets[s, w]
            while left:
                p = 64 * w + highest_bit(left)
                left ^= bit(p)
                if depth == known or path[depth] != p:
                    path[depth], known, length = p, depth + 1, uint64(0)
                    for k in range(lengths[depth]):
                        word = words[depth, k] & columns[p, places[depth, k]]
                        words[known, length], places[known, length] = word, places[depth, k]
                        length += uint64(word != 0)
                    lengths[known] = length
                depth += 1
        first = second = third = 0.0
        for k in range(lengths[depth]):
            word = words[depth, k]
            while word:
                row = uint64(64 * places[depth, k] + lowest_bit(word))
                first += values[row, 0]
                second += values[row, 1]
                third += values[row, 2]
                word = without_lowest(word)
        sums[s, 0], sums[s, 1], sums[s, 2] = first, second, third
