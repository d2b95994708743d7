"""The crosses of a formal context."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy import ndarray
lazy from scipy.sparse import coo_array, csr_array, sparray, spmatrix

from fca_explore.core import bitsets

_CACHED_COLUMN_BYTES = 1 << 26
_SMALL_BYTES = 1 << 22
_MANY_CROSSES = 100_000
_BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Incidence:
    """Each object's attributes as a list (CSR), so memory follows the number of crosses.

    ``indptr`` is int64 and ``indices`` int32. A row's indices ascend, without repeats.
    """

    indptr: ndarray
    indices: ndarray
    n_attributes: int

    @classmethod
    def from_dense(cls, matrix: ndarray) -> Incidence:
        """From a boolean matrix with one row per object."""
        indptr = np.zeros(len(matrix) + 1, np.int64)
        np.cumsum(matrix.sum(axis=1), out=indptr[1:])
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=np.int32), matrix.shape)
        return cls(indptr, columns[matrix], matrix.shape[1])

    @classmethod
    def from_sparse(cls, matrix: sparray | spmatrix) -> Incidence:
        """From a scipy.sparse matrix; every non-zero entry is a cross."""
        csr = matrix.astype(np.bool_).tocsr()
        csr.sum_duplicates()
        csr.eliminate_zeros()
        return cls._of_sorted(csr)

    @staticmethod
    def _of_sorted(csr: csr_array) -> Incidence:
        indices = csr.indices.astype(np.int32, copy=False)
        return Incidence(csr.indptr.astype(np.int64), indices, csr.shape[1])

    @classmethod
    def from_pairs(cls, objects: ndarray, attributes: ndarray, shape: tuple[int, int]) -> Incidence:
        """From the coordinates of the crosses, in any order and with any repeats."""
        marks = np.ones(len(objects), np.bool_)
        return cls.from_sparse(coo_array((marks, (objects, attributes)), shape=shape))

    @classmethod
    def from_packed(cls, rows: ndarray, bits: ndarray, n_attributes: int) -> Incidence:
        """From bitsets in which bit ``p`` stands for the attribute ``bits[p]``."""
        in_order = bitsets.move_bits(rows, np.argsort(np.argsort(bits)), len(bits))
        return cls(*bitsets.to_lists(in_order, np.sort(bits)), n_attributes)

    @property
    def n_objects(self) -> int:
        return len(self.indptr) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_objects, self.n_attributes

    @cached_property
    def counts(self) -> ndarray:
        """The number of objects that have each attribute."""
        return self._tally(None)

    def weights(self, of_rows: ndarray | None) -> ndarray:
        """The weight of each attribute's objects, from whole numbers; without any, ``counts``."""
        return self.counts if of_rows is None else self._tally(of_rows)

    def _tally(self, of_rows: ndarray | None) -> ndarray:
        """In blocks, since ``bincount`` first copies its input at twice the width."""
        total, step = np.zeros(self.n_attributes, np.int64), _BLOCK + 4 * self.n_attributes
        firsts = np.searchsorted(self.indptr, np.arange(0, len(self.indices), step))
        for first, last in pairwise([*firsts.tolist(), self.n_objects]):
            ends = self.indptr[first : last + 1]
            each = None if of_rows is None else of_rows[first:last].repeat(np.diff(ends))
            total += np.bincount(self.indices[ends[0] : ends[-1]], each, len(total)).astype(int)
        return total

    @cached_property
    def transposed(self) -> Incidence:
        """Objects and attributes exchanged."""
        return self._of_sorted(self.to_sparse().tocsc().T)

    def row(self, index: int) -> ndarray:
        """The attributes of one object."""
        return self.indices[self.indptr[index] : self.indptr[index + 1]]

    def to_dense(self) -> ndarray:
        matrix = np.zeros(self.shape, np.bool_)
        matrix[np.repeat(np.arange(self.n_objects), np.diff(self.indptr)), self.indices] = True
        return matrix

    def to_sparse(self) -> csr_array:
        """A scipy CSR array that may share this incidence's memory."""
        marks = np.ones(len(self.indices), np.bool_)
        indptr = self.indptr.astype(np.int32) if len(self.indices) < 2**31 else self.indptr
        return csr_array((marks, self.indices, indptr), shape=self.shape)

    def packed_rows(self, attributes: ndarray, objects: slice = slice(None)) -> ndarray:
        """One bitset for each of a run of objects; bit ``p`` stands for ``attributes[p]``."""
        first, last, _ = objects.indices(self.n_objects)
        position, ends = (
            bitsets.inverse(attributes, self.n_attributes),
            self.indptr[first : last + 1],
        )
        return bitsets.from_lists(ends, self.indices, position, len(attributes))

    def packed_columns(self, attributes: ndarray) -> ndarray:
        """One bitset of objects for each of ``attributes``."""
        # All are packed at once if that takes little memory, or not much more than the lists.
        room = min(_CACHED_COLUMN_BYTES, _SMALL_BYTES + 32 * len(self.indices))
        if self.n_objects * self.n_attributes <= 8 * room:
            return self._all_columns[attributes]
        return self.transposed.take_objects(attributes).packed_rows(np.arange(self.n_objects))

    @cached_property
    def _all_columns(self) -> ndarray:
        rows = self.packed_rows(np.arange(self.n_attributes))
        return bitsets.transposed(rows)[: self.n_attributes]

    def extent(self, attributes: ndarray) -> ndarray:
        """The objects that have all of ``attributes``, ascending."""
        common = np.bitwise_and.reduce(self.packed_columns(attributes), axis=0)
        return np.flatnonzero(bitsets.unpack(common, self.n_objects))

    def exceptions(self, premise: ndarray, conclusion: ndarray) -> ndarray:
        """The objects that have the premise but not the whole conclusion, ascending."""
        return np.setdiff1d(self.extent(premise), self.extent(conclusion), assume_unique=True)

    def intent(self, objects: ndarray) -> ndarray:
        """The attributes that all of ``objects`` have, ascending."""
        return np.flatnonzero(self.take_objects(objects).counts == len(objects))

    def take_objects(self, objects: ndarray) -> Incidence:
        """The rows ``objects``, in that order."""
        n_crosses = len(objects) * len(self.indices) // max(self.n_objects, 1)  # about
        if n_crosses > max(_MANY_CROSSES, len(self.indices) // 16):
            return self._of_sorted(self.to_sparse()[objects])
        starts = self.indptr[objects]
        lengths = self.indptr[objects + 1] - starts
        indptr = np.zeros(len(objects) + 1, np.int64)
        np.cumsum(lengths, out=indptr[1:])
        source = np.repeat(starts - indptr[:-1], lengths) + np.arange(indptr[-1])
        return Incidence(indptr, self.indices[source], self.n_attributes)

    def take_attributes(self, attributes: ndarray) -> Incidence:
        """The columns ``attributes``, in that order."""
        taken = self.to_sparse()[:, attributes]
        if (np.diff(attributes) < 0).any():
            taken.sort_indices()
        return self._of_sorted(taken)

    def stacked(self, other: Incidence) -> Incidence:
        """These rows, then the other's."""
        indptr = np.concatenate([self.indptr, self.indptr[-1] + other.indptr[1:]])
        return Incidence(indptr, np.concatenate([self.indices, other.indices]), self.n_attributes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Incidence)
            and self.n_attributes == other.n_attributes
            and np.array_equal(self.indptr, other.indptr)
            and np.array_equal(self.indices, other.indices)
        )


class ProjectedIncidence(Incidence):
    """Some ascending columns of another. Counts and bitsets come from there, with no copy."""

    _whole: Incidence
    _kept: ndarray

    def __init__(self, whole: Incidence, kept: ndarray) -> None:
        vars(self).update(_whole=whole, _kept=kept, n_attributes=len(kept))

    @cached_property
    def _copy(self) -> Incidence:
        return self._whole.take_attributes(self._kept)

    @property
    def indptr(self) -> ndarray:
        return self._copy.indptr

    @property
    def indices(self) -> ndarray:
        return self._copy.indices

    @property
    def n_objects(self) -> int:
        return self._whole.n_objects

    @cached_property
    def counts(self) -> ndarray:
        return self._whole.counts[self._kept]

    def packed_rows(self, attributes: ndarray, objects: slice = slice(None)) -> ndarray:
        return self._whole.packed_rows(self._kept[attributes], objects)

    def packed_columns(self, attributes: ndarray) -> ndarray:
        return self._whole.packed_columns(self._kept[attributes])
