"""Sums over groups of rows. Rows are lists of levels (CSR)."""

from numpy import ndarray, uint64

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
