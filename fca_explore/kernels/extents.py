"""Kernels over the extents of packed sets. ``columns[p]`` is the bitset of the rows with bit p."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import bit, highest_bit, lowest_bit, popcount, without_lowest
from fca_explore.kernels.jit import kernel, subroutine


@subroutine
def _derive(intent: ndarray, columns: ndarray, among: ndarray, extent: ndarray) -> int:
    """Write the intent's objects ``among`` some to ``extent``, and return their number."""
    for k in range(len(extent)):
        extent[k] = among[k]
    for w in range(len(intent)):
        word = intent[w]
        while word:
            p = uint64(64 * w + lowest_bit(word))
            for k in range(len(extent)):
                extent[k] &= columns[p, k]
            word = without_lowest(word)
    count = 0
    for k in range(len(extent)):
        count += popcount(extent[k])
    return count


@subroutine
def weigh_word(word: uint64, place: int, weights: ndarray) -> int:
    """The weight of the rows in one word of an extent."""
    total = 0
    while word:
        total += weights[uint64(64 * place + lowest_bit(word))]
        word = without_lowest(word)
    return total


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
        sums[concept] = _derive(intents[concept], columns, among, extent)
        if len(values):
            total = 0.0
            for k in range(len(extent)):
                word = extent[k]
                while word:
                    total += values[uint64(64 * k + lowest_bit(word))]
                    word = without_lowest(word)
            sums[concept] = total


@kernel
def count_closed(
    intents: ndarray, columns: ndarray, chosen: ndarray, extent: ndarray, counts: ndarray
) -> None:
    """Each intent's count among the ``chosen`` objects, or -1 if it is not closed among them."""
    for concept in range(len(intents)):
        count = _derive(intents[concept], columns, chosen, extent)
        for other in range(len(columns)):
            if not intents[concept, other >> 6] & bit(other):
                k = 0
                while k < len(extent) and not extent[k] & ~columns[other, k]:
                    k += 1
                if k == len(extent):
                    count = -1
                    break
        counts[concept] = count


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
