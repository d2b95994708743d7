"""Ganter's Next-Closure. Sets are boolean arrays.

``attempts`` is compiled for contexts, and runs as plain Python (``attempts.py_func``) on any
other closure operator.
"""

from typing import Any

from numba.extending import overload
from numpy import int64, ndarray, uint64

from fca_explore.kernels.extents import weigh_word
from fca_explore.kernels.intrinsics import popcount
from fca_explore.kernels.jit import kernel

ACCEPTED, NOT_CANONICAL, INFREQUENT = 0, 1, 2
ITEM, COUNT, VERDICT = 0, 1, 2


def close(operator: Any, chosen: ndarray, mincount: int, closure: ndarray) -> int:
    """Write the closure of ``chosen``, unless it is infrequent, and return its count."""
    closed = operator(chosen)
    if closed is None:
        return mincount - 1
    closure[:] = closed
    return mincount


@overload(close)
def _close_in_context(operator, chosen, mincount, closure):  # type: ignore[no-untyped-def]
    def derive_twice(operator, chosen, mincount, closure):  # type: ignore[no-untyped-def]
        columns, objects, extent, places, weights = operator
        for k in range(len(extent)):
            extent[k] = objects[k]
        for m in range(len(chosen)):
            if chosen[m]:
                for k in range(len(extent)):
                    extent[k] &= columns[m, k]
        count, length = 0, uint64(0)
        for k in range(len(extent)):
            word = extent[k]
            extent[length], places[length] = word, k
            length += uint64(word != 0)
            count += popcount(word)
        if len(weights):
            count = 0
            for k in range(length):
                count += weigh_word(extent[k], int64(places[k]), weights)
        if count >= mincount:
            for m in range(len(chosen)):
                held = length if chosen[m] else uint64(0)
                while held < length and not extent[held] & ~columns[m, places[held]]:
                    held += uint64(1)
                closure[m] = held == length
        return count

    return derive_twice


@kernel
def attempts(
    operator: Any,
    mincount: int,
    current: ndarray,
    m: int,
    budget: int,
    keep_failures: bool,
    closures: ndarray,
    notes: ndarray,
) -> tuple[int, int]:
    """Go on from trying item ``m`` until ``closures`` is full or ``budget`` attempts are made.

    Returns the attempts kept and the next item, which is -1 at the end. Item ``len(current)``
    stands for the start: closing the empty set.
    """
    n_items, kept = len(current), 0
    while m >= 0 and kept < len(closures) and budget:
        if m < n_items and current[m]:
            current[m] = False
            m -= 1
            continue
        closure, verdict = closures[kept], ACCEPTED
        if m < n_items:
            current[m] = True
        count = close(operator, current, mincount, closure)
        if count < mincount:
            verdict = INFREQUENT
        elif m < n_items:
            for earlier in range(m):
                if closure[earlier] and not current[earlier]:
                    verdict = NOT_CANONICAL
                    break
        notes[kept, ITEM], notes[kept, COUNT], notes[kept, VERDICT] = m, count, verdict
        kept += verdict == ACCEPTED or keep_failures
        budget -= 1
        if verdict == ACCEPTED:
            for item in range(n_items):
                current[item] = closure[item]
            m = n_items - 1
        elif m < n_items:
            current[m] = False
            m -= 1
        else:
            m = -1
    return kept, m
