"""Sets as rows of 64-bit words. Bit ``p`` is bit ``p % 64`` of word ``p // 64``."""

import numpy as np
from numpy import ndarray

from fca_explore.kernels import rows as kernels


def n_words(n_bits: int) -> int:
    """The words in a row of ``n_bits``; at least one, so that kernels need no empty case."""
    return max(1, (n_bits + 63) // 64)


def pack(matrix: ndarray) -> ndarray:
    """Pack the last axis of a boolean array."""
    packed = np.zeros((*matrix.shape[:-1], 8 * n_words(matrix.shape[-1])), np.uint8)
    packed[..., : (matrix.shape[-1] + 7) // 8] = np.packbits(matrix, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(rows: ndarray, n_bits: int) -> ndarray:
    """The inverse of ``pack``."""
    as_bytes = np.ascontiguousarray(rows).view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=n_bits, bitorder="little").view(np.bool_)


def from_positions(positions: ndarray, n_bits: int) -> ndarray:
    """The one row that has these bits."""
    row = np.zeros(n_bits, np.bool_)
    row[positions] = True
    return pack(row)


def positions(row: ndarray) -> ndarray:
    """The set bits of one row, ascending."""
    return np.flatnonzero(unpack(row, 64 * len(row)))


def sizes(rows: ndarray) -> ndarray:
    """The number of set bits in each row."""
    return np.bitwise_count(rows).sum(axis=-1, dtype=np.int64)


def containing(rows: ndarray, subset: ndarray) -> ndarray:
    """Which rows hold every bit of ``subset``."""
    words = np.flatnonzero(subset)[::-1]
    found = np.ones(len(rows), np.bool_)
    for w in words[:2]:
        found &= rows[:, w] & subset[w] == subset[w]
    if len(rest := words[2:]):  # the high bits are the rare ones, so few rows are left by now
        left = np.flatnonzero(found)
        found[left] = (rows[left[:, None], rest] & subset[rest] == subset[rest]).all(axis=1)
    return found


def within(rows: ndarray, superset: ndarray) -> ndarray:
    """Which rows hold no bit outside ``superset``."""
    found = np.ones(len(rows), np.bool_)
    for w in range(rows.shape[1]):
        found &= rows[:, w] & ~superset[w] == 0
    return found


def to_lists(rows: ndarray, labels: ndarray) -> tuple[ndarray, ndarray]:
    """Each row's ``labels[bit]`` in bit order, as the ``indptr`` and ``indices`` of CSR."""
    indptr = np.zeros(len(rows) + 1, np.int64)
    np.cumsum(sizes(rows), out=indptr[1:])
    indices = np.empty(indptr[-1], np.int32)
    kernels.list_bits(np.ascontiguousarray(rows), labels.astype(np.int32), indices)
    return indptr, indices


def from_lists(indptr: ndarray, indices: ndarray, position: ndarray, n_bits: int) -> ndarray:
    """Pack CSR rows, with index ``i`` at bit ``position[i]``, or left out where that is -1."""
    rows = np.zeros((len(indptr) - 1, n_words(n_bits)), np.uint64)
    kernels.pack_lists(indptr, indices, position.astype(np.int64, copy=False), rows)
    return rows


def inverse(chosen: ndarray, size: int) -> ndarray:
    """For each of ``range(size)``, its place in ``chosen``, or -1."""
    place = np.full(size, -1, np.int64)
    place[chosen] = np.arange(len(chosen))
    return place


def move_bits(rows: ndarray, position: ndarray, n_bits: int) -> ndarray:
    """Rows with bit ``p`` moved to ``position[p]``, or dropped where that is -1."""
    return from_lists(*to_lists(rows, np.arange(len(position))), position, n_bits)


def group(rows: ndarray, mask: ndarray | None = None) -> tuple[ndarray, ndarray]:
    """Group rows that are equal under ``mask``: each row's group, and each group's first row."""
    if mask is None:
        mask = np.full(rows.shape[1], ~np.uint64(0))
    slots = np.zeros(2 << len(rows).bit_length(), np.int32)
    groups, first = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    n_groups = kernels.group_rows(np.ascontiguousarray(rows), mask, slots, groups, first)
    return groups, first[:n_groups]


def find(rows: ndarray, wanted: ndarray) -> ndarray:
    """The index of each wanted row among distinct ``rows``, or -1."""
    groups = group(np.concatenate([rows, wanted]))[0][len(rows) :]
    return np.where(groups < len(rows), groups, -1)


def numeric_order(rows: ndarray) -> ndarray:
    """The order that sorts distinct rows as big integers. It puts a set before its supersets."""
    return np.argsort(rows[:, 0]) if rows.shape[1] == 1 else np.lexsort(rows.T)


def transposed(rows: ndarray) -> ndarray:
    """One bitset of row numbers for each bit of ``rows``."""
    columns = np.zeros((64 * rows.shape[1], n_words(len(rows))), np.uint64)
    kernels.transpose_rows(np.ascontiguousarray(rows), columns)
    return columns
