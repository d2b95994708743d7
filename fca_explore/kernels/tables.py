"""Kernels for scaling long tables. Short ones go through pandas and numpy, and compile nothing."""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import GOLDEN
from fca_explore.kernels.jit import kernel

_WORD = np.uint64(8)
_SLOT_BITS = 14
MAX_TEXTS = 1 << (_SLOT_BITS - 2)


@kernel
def number_texts(offsets: ndarray, words: ndarray, seen: ndarray, codes: ndarray) -> int:
    """Number Arrow texts by first appearance; return how many differ, or -1 if too many do.

    ``words[i]`` is the eight bytes from byte ``i``, and every text ends at byte 8 or later.
    Row ``c`` of ``seen`` receives the first row and the count of text ``c``.
    """
    slots, keys = np.full(1 << _SLOT_BITS, -1, np.int16), np.zeros(1 << _SLOT_BITS, np.uint64)
    found = 0
    for row in range(len(codes)):
        start, end = uint64(offsets[uint64(row)]), uint64(offsets[uint64(row + 1)])
        length, last = end - start, words[end - _WORD]
        if length < _WORD:  # the key is the text itself, above a low byte that holds its length
            key = last & ~(~uint64(0) >> _WORD * length) | length
        else:
            key, at = (last + length) * GOLDEN, start
            while at < end - _WORD:
                key = ((key ^ key >> uint64(32)) + words[at]) * GOLDEN
                at += _WORD
            key |= _WORD
        slot = (key ^ key >> uint64(32)) * GOLDEN >> uint64(64 - _SLOT_BITS)
        while True:
            code = slots[slot]
            if code < 0:
                if found == len(seen):
                    return -1
                slots[slot], keys[slot], seen[found, 0], code = found, key, row, found
                found += 1
                break
            if keys[slot] == key:
                if length < _WORD:
                    break
                first = uint64(seen[uint64(code), 0])
                other, other_end = uint64(offsets[first]), uint64(offsets[first + uint64(1)])
                same, at = other_end - other == length and words[other_end - _WORD] == last, start
                while same and at < end - _WORD:
                    same = words[at] == words[other + at - start]
                    at += _WORD
                if same:
                    break
            slot = (slot + uint64(1)) & uint64((1 << _SLOT_BITS) - 1)
        seen[uint64(code), 1] += 1
        codes[uint64(row)] = code
    return found


@kernel
def gather_rows(
    codes: ndarray, zero: ndarray, starts: ndarray, lists: ndarray, ends: ndarray, out: ndarray
) -> None:
    """Append to ``out``, for each row and column, the list ``zero[column] + codes[column, row]``.

    ``starts`` and ``lists`` are CSR. Writing begins at ``ends[0]``, and ``ends[row + 1]``
    receives each row's end. ``out`` and ``lists`` have one spare place.
    """
    k = uint64(ends[0])
    for row in range(len(ends) - 1):
        for column in range(len(zero)):
            level = uint64(zero[column] + codes[column, row])
            start = uint64(starts[level])
            size = uint64(starts[level + uint64(1)]) - start
            # Most lists have one entry or none, and this way neither needs a branch.
            out[k] = lists[start]
            if size > 1:
                for more in range(uint64(1), size):
                    out[k + more] = lists[start + more]
            k += size
        ends[row + 1] = k
