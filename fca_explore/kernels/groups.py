"""Sums over groups of rows. Rows are lists of levels (CSR), or bits of an extent."""

from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import lowest_bit, popcount, without_lowest
from fca_explore.kernels.jit import kernel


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
