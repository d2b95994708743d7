"""The miner for sparse data: each branch's database from lists (see ``close_by_one``)."""

import numpy as np
from numba import int64, uint64
from numpy import ndarray

from fca_explore.kernels.close_by_one import END_OF_ROW, PLACE, PLACE_BITS, search, stack_size
from fca_explore.kernels.control import FINISHED, NEXT_TASK, ROWS, STOP
from fca_explore.kernels.intrinsics import (
    bit,
    fetch_add,
    lowest_bit,
    peek,
    prefetch,
    without_lowest,
)
from fca_explore.kernels.jit import kernel

_ONE = np.uint64(1)
_ROWS_AHEAD = 12
_LINE = 16  # the bits in a line of the cache


@kernel
def sort_lists(
    indptr: ndarray,
    indices: ndarray,
    position: ndarray,
    column_ptr: ndarray,
    by_column: ndarray,
    row_bits: ndarray,
) -> None:
    """Lay out rows for ``mine_lists``, with attribute ``i`` as bit ``position[i]``; -1 skips."""
    u = uint64
    n_bits = len(column_ptr) - 1
    last_free, next_cross = np.empty(len(indptr), np.uint64), np.empty(n_bits, np.int64)
    for p in range(u(n_bits)):
        next_cross[p] = column_ptr[p]
    place = u(0)
    row_bits[0] = END_OF_ROW
    for row in range(u(len(indptr) - 1)):
        for k in range(u(indptr[row]), u(indptr[row + _ONE])):
            p = position[u(indices[k])]
            if p >= 0:
                by_column[u(next_cross[u(p)])] = row
                next_cross[u(p)] += 1
                place += _ONE
        last_free[row] = place
        place += _ONE
        row_bits[place] = END_OF_ROW
    for p in range(n_bits - 1, -1, -1):
        hashed = bit(PLACE_BITS + p % (64 - PLACE_BITS))
        for k in range(u(column_ptr[p]), u(column_ptr[p + 1])):
            row = by_column[k]
            by_column[k] = cross = last_free[row]
            row_bits[cross & PLACE], last_free[row] = p, (cross - _ONE) | hashed


@kernel
def mine_lists(
    row_bits: ndarray,
    column_ptr: ndarray,
    by_column: ndarray,
    shifts: ndarray,
    runs: ndarray,
    mincount: int,
    limit: int,
    control: ndarray,
    task: int,
    out: ndarray,
    spans: ndarray,
) -> int:
    """The task kernel for sparse data. A task is a run of branches.

    ``row_bits`` has each row's ascending bits, between two ``END_OF_ROW``. ``column_ptr`` and
    ``by_column`` list each bit's crosses in it. So a branch reads only its rows' lower bits.
    ``shifts`` has a zero for each word of the longest column.
    """
    u = uint64
    n_bits = len(column_ptr) - 1
    labels, seen = np.empty(n_bits + 1, np.int64), np.empty(n_bits + 1, np.int64)
    # An attribute's count in the branch or, while the columns are filled, ~ its local number.
    tally = np.empty(n_bits, np.int64)
    frequent = np.empty((n_bits + 63) >> 6, np.uint64)
    crosses, space = np.empty(len(row_bits), np.int64), np.empty(0, np.uint64)
    for p in range(u(n_bits)):
        tally[p] = seen[p] = frequent[p >> u(6)] = 0
    seen[-1] = 0
    at = int64(0)
    while task < len(spans):
        start, reported = at, 0
        for branch in range(runs[task, 0], runs[task, 1]):
            members = by_column[column_ptr[branch] : column_ptr[branch + 1]]
            n, k, twin = len(members), 1, row_bits[(members[0] & PLACE) + _ONE]
            while k < n and row_bits[(members[u(k)] & PLACE) + _ONE] == twin:
                k += 1
            if k == n and twin != END_OF_ROW:
                continue  # a higher bit has all these rows

            # These loops are the bulk of the work, so they decide by arithmetic and never branch.
            n_crosses = n_frequent = u(0)
            for k in range(n):
                ahead = column_ptr[u(branch)] + k + _ROWS_AHEAD
                if ahead < len(by_column):
                    prefetch(row_bits, int64(by_column[u(ahead)] & PLACE))
                    prefetch(row_bits, int64(by_column[u(ahead)] & PLACE) - _LINE)
                place, a = members[u(k)] & PLACE, branch
                while a != END_OF_ROW:
                    count = tally[u(a)] + 1
                    tally[u(a)], labels[n_frequent], crosses[n_crosses] = count, a, k << 32 | a
                    n_frequent += u(count == mincount)
                    n_crosses += _ONE
                    place -= _ONE
                    a = int64(row_bits[place])
            for i in range(n_frequent):
                frequent[u(labels[i] >> 6)] |= bit(labels[i])
            n_local = int64(0)
            for w in range(u((branch >> 6) + 1)):
                while frequent[w]:
                    labels[u(n_local)] = a = 64 * int64(w) + lowest_bit(frequent[w])
                    frequent[w] = without_lowest(frequent[w])
                    tally[u(a)] = ~n_local
                    n_local += 1
            root = n_local - 1

            n_words, stride = (n + 63) >> 6, (n_local + 63) & ~63
            n_cells = n_words * stride
            needed = n_cells + stack_size(n, n_words, stride, root)
            if needed > len(space):
                space = np.empty(2 * needed, np.uint64)
            columns, stack = space[:n_cells], space[n_cells:]
            for p in range(u(n_cells)):
                columns[p] = 0
            n_kept = u(0)  # the crosses of frequent bits; the other bits' tallies go back to 0
            for i in range(n_crosses):
                cross = crosses[i]
                p = u(cross & 0xFFFFFFFF)
                local = ~tally[p]
                kept = ~(local >> 63)
                tally[p] = ~local & kept
                crosses[n_kept] = cross - int64(p) + local
                n_kept += u(kept & 1)
            for i in range(n_kept):
                k, local = crosses[i] >> 32, crosses[i] & 0xFFFFFFFF
                columns[u((k >> 6) * stride + local)] |= bit(k)
            for local in range(n_local):
                tally[u(labels[u(local)])] = 0

            database = columns, n_words, shifts, labels, n_local, root
            lists = members, row_bits, seen
            at, found = search(database, mincount, limit, stack, control, out, at, lists)
            reported += found
            if at < 0 or peek(control, STOP):
                fetch_add(control, ROWS, -reported)
                return task
        spans[task, 0], spans[task, 1] = start, at
        task = fetch_add(control, NEXT_TASK, 1)
    return FINISHED
