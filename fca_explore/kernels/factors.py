"""One step of GreConD. ``columns`` and ``uncovered`` hold each attribute's objects."""

from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import lowest_bit, popcount
from fca_explore.kernels.jit import kernel


@kernel
def best_attribute(
    indptr: ndarray,
    indices: ndarray,
    columns: ndarray,
    uncovered: ndarray,
    extent: ndarray,
    least: int,
    gains: ndarray,
    words: ndarray,
    places: ndarray,
) -> int:
    """The first attribute whose concept within ``extent`` covers most, if over ``least``; or -1.

    ``gains`` holds upper bounds, and gets the true gain of each attribute that is tried.
    """
    best = -1
    for attribute in range(len(columns)):
        if gains[attribute] <= least:
            continue
        size = 0
        for k in range(len(extent)):
            words[size], places[size] = extent[k] & columns[attribute, k], k
            size += words[size] != 0
        gain = 0
        if size:  # the intent lies within the row of any one object
            row = 64 * places[0] + lowest_bit(words[0])
            for other in indices[indptr[row] : indptr[row + 1]]:
                k = 0
                while k < size and not words[k] & ~columns[other, uint64(places[k])]:
                    k += 1
                if k == size:
                    for k in range(size):
                        gain += popcount(words[k] & uncovered[other, uint64(places[k])])
        gains[attribute] = gain
        if gain > least:
            best, least = attribute, gain
    return best
