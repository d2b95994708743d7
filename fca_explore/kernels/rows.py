"""Kernels over sets stored one per row, as packed bits or as index lists."""

from numpy import int64, ndarray, uint64

from fca_explore.kernels.intrinsics import GOLDEN, bit, lowest_bit, without_lowest
from fca_explore.kernels.jit import kernel


@kernel
def pack_lists(indptr: ndarray, indices: ndarray, position: ndarray, out: ndarray) -> None:
    """Set bit ``position[i]`` of a row of ``out`` for each ``i`` in its list; -1 skips."""
    for row in range(len(out)):
        held, word = 0, uint64(0)
        for k in range(uint64(indptr[row]), uint64(indptr[row + 1])):
            p = position[uint64(indices[k])]
            if p >= 0:
                if p >> 6 != held:
                    out[row, held] |= word
                    held, word = p >> 6, uint64(0)
                word |= bit(p)
        out[row, held] |= word


@kernel
def list_bits(rows: ndarray, label: ndarray, out: ndarray) -> None:
    """Write ``label[p]`` for each set bit ``p``, row after row."""
    k = 0
    for row in range(len(rows)):
        for w in range(rows.shape[1]):
            word = rows[row, w]
            while word:
                out[k] = label[64 * w + lowest_bit(word)]
                k += 1
                word = without_lowest(word)


@kernel
def group_rows(rows: ndarray, mask: ndarray, slots: ndarray, group: ndarray, first: ndarray) -> int:
    """Number the distinct ``row & mask`` by first appearance, and return how many there are.

    ``slots`` is a zeroed hash table whose size is a power of two above ``len(rows)``.
    """
    wrap = uint64(len(slots) - 1)
    groups = 0
    for row in range(len(rows)):
        key = uint64(0)
        for w in range(rows.shape[1]):
            key = (key ^ (rows[row, w] & mask[w])) * GOLDEN
            key ^= key >> uint64(32)
        slot = (key * GOLDEN) >> uint64(32) & wrap
        while True:
            other = int64(slots[slot]) - 1
            if other < 0:
                slots[slot] = row + 1
                group[row] = groups
                first[groups] = row
                groups += 1
                break
            difference = uint64(0)
            for w in range(rows.shape[1]):
                difference |= (rows[row, w] ^ rows[other, w]) & mask[w]
            if not difference:
                group[row] = group[other]
                break
            slot = (slot + uint64(1)) & wrap
    return groups


@kernel
def transpose_rows(rows: ndarray, columns: ndarray) -> None:
    """Set bit ``row`` of ``columns[p]`` for each bit ``p`` of each row."""
    for row in range(len(rows)):
        for w in range(rows.shape[1]):
            word = rows[row, w]
            while word:
                columns[64 * w + lowest_bit(word), row >> 6] |= bit(row)
                word = without_lowest(word)
