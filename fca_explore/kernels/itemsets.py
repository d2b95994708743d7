"""Kernels for the frequent itemsets of an iceberg, and for the rules among them."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import bit, lowest_bit, without_lowest
from fca_explore.kernels.jit import kernel


@kernel
def meet_with(words: ndarray, p: int, indptr: ndarray, parents: ndarray, meets: ndarray) -> None:
    """For each concept, the greatest one under it with bit ``p``, or ``len(meets)`` if none.

    ``words`` has that bit's word of each intent.
    """
    none = len(meets)
    for concept in range(none):
        meets[concept] = concept if words[concept] & bit(p) else none
    for concept in range(none - 1, 0, -1):
        meet = meets[concept]
        if meet != none:
            for k in range(uint64(indptr[concept]), uint64(indptr[concept + 1])):
                parent = uint64(parents[k])
                meets[parent] = meet if meet < meets[parent] else meets[parent]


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
def split_itemsets(
    without: ndarray,
    sizes: ndarray,
    counts: ndarray,
    minconf: float,
    least_premise: int,
    most_conclusion: int,
    first: int,
    out: ndarray,
) -> tuple[int, int]:
    """Write (premise, conclusion, itemset) for the confident splits of itemsets from ``first`` on.

    ``without[z, j]`` is itemset ``z`` without its item number ``j``. Both sides start as the whole
    itemset, and each item, from the last down, leaves one of them. A premise that has lost the
    confidence cannot regain it by losing more. Returns the next itemset and the rules written.
    """
    stack, written = np.empty((without.shape[1] + 1, 3), np.int64), 0
    for whole in range(first, len(sizes)):
        size, count = sizes[whole], counts[whole]
        if written + (1 << size) > len(out):
            return whole, written
        least = size - most_conclusion if size - most_conclusion > least_premise else least_premise
        stack[0, 0], stack[0, 1], stack[0, 2], depth = whole, whole, size, 1
        while depth:
            depth -= 1
            premise, conclusion = uint64(stack[depth, 0]), uint64(stack[depth, 1])
            may_shrink = sizes[premise] > least
            for j in range(stack[depth, 2] - 1, -1, -1):
                smaller = without[premise, uint64(j)]
                of_premise = counts[uint64(smaller)]
                if may_shrink and (count == of_premise or count / of_premise >= minconf):
                    stack[depth, 0], stack[depth, 1], stack[depth, 2] = smaller, conclusion, j
                    depth += 1
                conclusion = uint64(without[conclusion, uint64(j)])
            if sizes[premise] < size:
                out[written, 0], out[written, 1], out[written, 2] = premise, conclusion, whole
                written += 1
    return len(sizes), written
