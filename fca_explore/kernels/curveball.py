"""Trades between rows, which keep every row's and every column's sum."""

from numpy import ndarray

from fca_explore.kernels.jit import kernel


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
    for pair in pairs:
        for row in pair:
            for k in range(indptr[row], indptr[row + 1]):
                uses[indices[k]] += 1
        n_free = 0
        for row in pair:
            for k in range(indptr[row], indptr[row + 1]):
                free[n_free] = k
                n_free += uses[indices[k]] == 1
                uses[indices[k]] = 0
        for i in range(1, n_free):
            one, other = free[i], free[int(chances[free[i]] * (i + 1))]
            indices[one], indices[other] = indices[other], indices[one]
