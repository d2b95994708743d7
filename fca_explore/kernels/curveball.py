"""Trades between rows, which keep every row's and every column's sum."""

from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import prefetch
from fca_explore.kernels.jit import kernel

_AHEAD = 8  # pairs; their rows lie anywhere in memory


@kernel
def trade(
    indptr: ndarray,
    indices: ndarray,
    pairs: ndarray,
    chances: ndarray,
    uses: ndarray,
    free: ndarray,
) -> None:
    """Each pair of rows deals out afresh the attributes that only one of the two has.

    ``chances`` has a random share for each cross. ``uses`` is all zero, before and after.
    """
    last = len(pairs) - 1
    for pair in range(len(pairs)):
        for side in range(2):
            prefetch(indptr, pairs[min(pair + 2 * _AHEAD, last), side])
            soon = indptr[pairs[min(pair + _AHEAD, last), side]]
            prefetch(indices, soon)
            prefetch(chances, soon)
            row = pairs[pair, side]
            for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
                uses[uint64(indices[k])] += 1
        n_free = uint64(0)
        for side in range(2):
            row = pairs[pair, side]
            for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
                free[n_free] = k
                n_free += uint64(uses[uint64(indices[k])] == 1)
                uses[uint64(indices[k])] = 0
        for i in range(1, n_free):
            one = uint64(free[i])
            other = uint64(free[uint64(chances[one] * (i + 1))])
            indices[one], indices[other] = indices[other], indices[one]
