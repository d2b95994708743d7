"""The miner for dense data: each branch's database from packed rows (see ``close_by_one``)."""

import numpy as np
from numba import int64, uint64
from numpy import ndarray

from fca_explore.kernels.close_by_one import search, stack_size
from fca_explore.kernels.control import FINISHED, NEXT_TASK, ROWS, STOP
from fca_explore.kernels.intrinsics import (
    bit,
    fetch_add,
    lowest_bit,
    peek,
    popcount,
    transpose,
    without_lowest,
)
from fca_explore.kernels.jit import kernel, subroutine

_ONE = np.uint64(1)


@subroutine
def _merge_rows(
    rows: ndarray, weights: ndarray, branch: int, merged: ndarray, multiplicity: ndarray
) -> int:
    """Merge neighbouring rows of the branch that agree below its bit; return how many remain.

    The bits above only serve the canonicity test, for which their intersection is enough.
    """
    width, last, own = uint64(rows.shape[1]), uint64(branch >> 6), bit(branch)
    n = at = uint64(0)
    for row in range(uint64(len(rows))):
        if rows[row, last] & own:
            difference = (merged[at + last] ^ rows[row, last]) & (own - _ONE) if n else _ONE
            w = uint64(0)
            while w < last and not difference:
                difference = merged[at + w] ^ rows[row, w]
                w += _ONE
            fresh = uint64(difference != uint64(0))
            n += fresh
            at = (n - _ONE) * width
            for w in range(width):
                merged[at + w] = rows[row, w] & (merged[at + w] | (uint64(0) - fresh))
            multiplicity[n - _ONE] = weights[row] + (0 if fresh else multiplicity[n - _ONE])
    return int64(n)


@kernel
def mine_packed(
    rows: ndarray,
    weights: ndarray,
    runs: ndarray,
    mincount: int,
    limit: int,
    control: ndarray,
    task: int,
    out: ndarray,
    spans: ndarray,
) -> int:
    """The task kernel for packed ``rows`` with ``weights``. A task is a run of branches."""
    u = uint64
    width, first = rows.shape[1], runs[-1, 0] if len(runs) else 0
    labels = np.empty(64 * width, np.int64)
    merged = np.empty(len(rows) * width, np.uint64)
    multiplicity = np.empty(len(rows), np.int64)
    squares = np.empty(64 * width, np.uint64)
    at = int64(0)
    while task < len(spans):
        start, reported = at, 0
        for branch in range(runs[task, 0], runs[task, 1]):
            n = _merge_rows(rows, weights, branch, merged, multiplicity)
            n_copies = planes = 0
            for k in range(u(n)):
                planes |= multiplicity[k]
                n_copies += popcount(u(multiplicity[k]))
            most_words = (n_copies >> 6) + popcount(u(planes))

            n_local = root = int64(0)
            for w in range(width):
                present = u(0)
                for k in range(n):
                    present |= merged[u(k * width + w)]
                while present:
                    a = 64 * w + lowest_bit(present)
                    present = without_lowest(present)
                    labels[u(n_local)] = a
                    n_local += a >= first
                    root += first <= a < branch
            stride = (n_local + 63) & ~63
            columns = np.empty(most_words * stride, np.uint64)
            shifts = np.empty(most_words, np.int64)

            n_words, k = int64(0), 0
            while planes:
                shift, held = lowest_bit(u(planes)), 0
                while k < n and held < 64:
                    for w in range(width):
                        squares[u(64 * w + held)] = merged[u(k * width + w)]
                    held += multiplicity[u(k)] >> shift & 1
                    k += 1
                if held:
                    for w in range(width):
                        transpose(squares, 64 * w)
                    valid = ~u(0) >> u(64 - held)
                    for a in range(stride):
                        word = squares[u(labels[u(a)])] & valid if a < n_local else u(0)
                        columns[u(n_words * stride + a)] = word
                    shifts[u(n_words)] = shift
                    n_words += 1
                if k == n:
                    k, planes = 0, planes & (planes - 1)

            stack = np.empty(stack_size(n, n_words, stride, root), np.uint64)
            database = columns, n_words, shifts, labels, n_local, root
            at, found = search(database, mincount, limit, stack, control, out, at, None)
            reported += found
            if at < 0 or peek(control, STOP):
                fetch_add(control, ROWS, -reported)
                return task
        spans[task, 0], spans[task, 1] = start, at
        task = fetch_add(control, NEXT_TASK, 1)
    return FINISHED
