"""TITANIC's heavy steps. A level's sets are rows of ascending items, in lexicographic order."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import popcount
from fca_explore.kernels.jit import kernel


@kernel
def join_keys(
    subsets: ndarray, last: ndarray, starts: ndarray, first: int, out: ndarray
) -> tuple[int, int]:
    """TITANIC-GEN for the keys from ``first`` on, while ``out`` has room for one key's joins.

    Key ``i`` ends in item ``last[i]``; without its item number ``j`` it is the smaller key
    ``subsets[i, j]``. The keys that extend smaller key ``p`` start at ``starts[p]``. A row of
    ``out`` gives a candidate's subsets likewise. Returns the next key and the rows written.
    """
    size, written, tried = subsets.shape[1], 0, 0
    for left in range(first, len(subsets)):
        end = starts[subsets[left, size - 1] + 1]
        tried += end - left
        if tried > len(out):
            return left, written
        for right in range(left + 1, end):
            j = 0
            while j < size - 1:
                low, stop = starts[subsets[left, j]], starts[subsets[left, j] + 1]
                high = stop
                while low < high:
                    middle = (low + high) >> 1
                    if last[uint64(middle)] < last[right]:
                        low = middle + 1
                    else:
                        high = middle
                if low == stop or last[low] != last[right]:
                    break
                out[written, j] = low
                j += 1
            if j == size - 1:
                out[written, size - 1], out[written, size] = right, left
                written += 1
    return len(subsets), written


@kernel
def add_counts(candidates: ndarray, columns: ndarray, weight: int, counts: ndarray) -> None:
    """Add ``weight`` to a candidate's count for each row that has all its items.

    Neighbours share a prefix, so each prefix's extent is kept, as its non-zero words.
    """
    size, n_words = candidates.shape[1], columns.shape[1]
    words, places = np.empty((size, n_words), np.uint64), np.empty((size, n_words), np.uint64)
    lengths = np.empty(size, np.uint64)
    lengths[0], last = n_words, uint64(size - 1)
    for k in range(n_words):
        words[0, k], places[0, k] = ~uint64(0), k
    for c in range(len(candidates)):
        shared = 0
        while c and shared < size - 1 and candidates[c, shared] == candidates[c - 1, shared]:
            shared += 1
        for j in range(uint64(shared), last):
            item, kept, longer = uint64(candidates[c, j]), uint64(0), j + uint64(1)
            for k in range(lengths[j]):
                word = words[j, k] & columns[item, places[j, k]]
                words[longer, kept], places[longer, kept] = word, places[j, k]
                kept += uint64(word != 0)
            lengths[longer] = kept
        item, count = uint64(candidates[c, last]), 0
        for k in range(lengths[last]):
            count += popcount(words[last, k] & columns[item, places[last, k]])
        counts[c] += weight * count


@kernel
def count_distinct(orders: ndarray, values: ndarray, sets: ndarray, counts: ndarray) -> None:
    """Weigh each of ``sets`` of columns by its number of distinct rows.

    Row ``orders[c, k]`` has the ascending ``values[c, k]`` in column c. Going through a column in
    that order, a group of rows splits whenever it meets a new value.
    Neighbouring sets share the groups of their common beginning.
    """
    n_rows, size = orders.shape[1], sets.shape[1]
    groups = np.zeros((size, n_rows), np.uint32)
    met, renamed = np.empty(n_rows + 1, np.uint32), np.empty(n_rows + 1, np.uint32)
    for s in range(len(sets)):
        shared, count = 0, 0
        while s and shared < size - 1 and sets[s, shared] == sets[s - 1, shared]:
            shared += 1
        for depth in range(shared, size):
            order, value, group = orders[sets[s, depth]], values[sets[s, depth]], groups[depth]
            for k in range(n_rows + 1):
                met[k] = n_rows
            count = 0
            if depth == size - 1:
                for k in range(n_rows):
                    old = group[order[k]]
                    count += met[old] != value[k]
                    met[old] = value[k]
                continue
            finer = groups[depth + 1]
            for k in range(n_rows):
                old = group[order[k]]
                is_new = met[old] != value[k]
                count += is_new
                name = count * is_new + renamed[old] * (not is_new)  # a branch would mispredict
                met[old], renamed[old], finer[order[k]] = value[k], name, name
        counts[s] = count
