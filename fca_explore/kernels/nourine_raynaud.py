"""The two steps of Nourine and Raynaud's algorithm, on a hash table of packed extents."""

import numpy as np
from numpy import int64, ndarray, uint64

from fca_explore.kernels.extents import weigh_word
from fca_explore.kernels.intrinsics import GOLDEN, bit, popcount
from fca_explore.kernels.jit import kernel, subroutine


@subroutine
def _intersect(
    extents: ndarray,
    member: int,
    column: ndarray,
    weights: ndarray,
    mincount: int,
    slots: ndarray,
    spare: int,
) -> tuple[int, int]:
    """Put a member's intersection in row ``spare``. Returns its count and its slot."""
    count, key = 0, uint64(0)
    for k in range(uint64(len(column))):
        word = extents[uint64(member), k] & column[k]
        extents[uint64(spare), k] = word
        count += popcount(word)
        mixed = (word + k * GOLDEN) * GOLDEN
        key += mixed ^ (mixed >> uint64(29))
    if len(weights):
        count = 0
        for place in range(len(column)):
            count += weigh_word(extents[uint64(spare), place], place, weights)
    slot = int(int64((key * GOLDEN) >> uint64(32))) & (len(slots) - 1)
    while count >= mincount and slots[slot] >= 0:
        other, difference = uint64(slots[slot]), uint64(0)
        for k in range(uint64(len(column))):
            difference |= extents[other, k] ^ extents[uint64(spare), k]
        if not difference:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return count, slot


@kernel
def enter(extents: ndarray, members: ndarray, objects: ndarray, slots: ndarray, spare: int) -> None:
    """Put ``members`` in a table that lacks them."""
    no_weights = np.empty(0, np.int64)
    for member in members:
        slots[_intersect(extents, member, objects, no_weights, 0, slots, spare)[1]] = member


@kernel
def extend_family(
    extents: ndarray,
    intents: ndarray,
    counts: ndarray,
    slots: ndarray,
    size: int,
    start: int,
    stop: int,
    columns: ndarray,
    weights: ndarray,
    attribute: int,
    mincount: int,
) -> int:
    """Step 1: intersect the members from ``start`` to ``stop`` with a column. Returns the size."""
    for member in range(start, stop):
        count, slot = _intersect(
            extents, member, columns[attribute], weights, mincount, slots, size
        )
        if count >= mincount:
            if slots[slot] < 0:
                slots[slot], counts[size] = size, count
                size += 1
            for w in range(intents.shape[1]):
                intents[slots[slot], w] |= intents[member, w]
            intents[slots[slot], attribute >> 6] |= bit(attribute)
    return size


@kernel
def find_covers(
    extents: ndarray,
    intents: ndarray,
    slots: ndarray,
    sizes: ndarray,
    start: int,
    stop: int,
    columns: ndarray,
    weights: ndarray,
    mincount: int,
    hits: ndarray,
    edges: ndarray,
) -> int:
    """Step 2: a member is a lower neighbour if each attribute that it adds leads to it."""
    n_edges, reached = 0, np.empty(len(columns), np.int64)
    for upper in range(start, stop):
        n_reached = 0
        for attribute in range(len(columns)):
            if not intents[upper, attribute >> 6] & bit(attribute):
                column = columns[attribute]
                count, slot = _intersect(
                    extents, upper, column, weights, mincount, slots, len(sizes)
                )
                if count >= mincount:
                    reached[n_reached] = lower = slots[slot]
                    n_reached += 1
                    hits[lower] += 1
                    if sizes[lower] == sizes[upper] + hits[lower]:
                        edges[n_edges, 0], edges[n_edges, 1] = upper, lower
                        n_edges += 1
        for k in range(n_reached):
            hits[reached[k]] = 0
    return n_edges
