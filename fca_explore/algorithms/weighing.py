"""The count, the weight and the squared weights of the rows behind attribute sets."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.weights import row_sums
from fca_explore.kernels.extents import sum_extents, weigh_extents

_SLICE_ROWS = 1 << 28


def extent_sums(
    sets: ndarray, columns: ndarray, among: ndarray, values: ndarray | None = None
) -> ndarray:
    """For each packed set, the sum of ``values`` over its rows ``among``, or their number."""
    packed, sums = bitsets.pack(among), np.empty(len(sets))
    added = np.empty(0) if values is None else np.array(values, np.float64)
    extent, step = np.empty_like(packed), max(1, _SLICE_ROWS // (len(among) + 64))
    with Progress("Measuring", "sets", len(sets)) as progress:
        for at in range(0, len(sets), step):
            sum_extents(sets[at : at + step], columns, packed, added, extent, sums[at : at + step])
            progress.update(at)
    return sums


def sums_of(sets: ndarray, columns: ndarray, of_rows: ndarray) -> ndarray:
    """For each packed set, the sums ``of_rows`` that have it. Sorted sets share most work."""
    sums, step = np.empty((len(sets), 3)), max(1, _SLICE_ROWS // (len(of_rows) + 64))
    everyone = bitsets.pack(np.ones(len(of_rows), np.bool_))
    sets, of_rows = np.ascontiguousarray(sets), np.ascontiguousarray(of_rows)
    shape = int(bitsets.sizes(sets).max(initial=0)) + 1, len(everyone)
    words, places = np.empty(shape, np.uint64), np.empty(shape, np.uint32)
    words[0], places[0] = everyone, np.arange(len(everyone))
    with Progress("Weighing", "sets", len(sets)) as progress:
        for at in range(0, len(sets), step):
            some = slice(at, at + step)
            weigh_extents(sets[some], columns, of_rows, words, places, sums[some])
            progress.update(at)
    return sums


def weighed(concepts: Concepts, incidence: Incidence, units: ndarray | None) -> Concepts:
    """The same intents with their counts and weights in a context, if that has weights."""
    if units is None:
        return concepts
    of_rows = row_sums(units)
    sums = sums_of(concepts.intents, incidence.packed_columns(concepts.bits), of_rows)
    return concepts.with_sums(sums, of_rows.sum(axis=0))


class Summed(NamedTuple):
    """Packed rows that each stand for some weighted objects, with those objects' ``sums``."""

    rows: ndarray
    sums: ndarray

    @classmethod
    def joined(cls, parts: Iterable[Summed]) -> Summed:
        return cls(*map(np.concatenate, zip(*parts, strict=True))).merged()

    def merged(self) -> Summed:
        """Equal rows as one."""
        groups, first = bitsets.group(self.rows)
        sums = [np.bincount(groups, column, len(first)) for column in self.sums.T]
        return Summed(self.rows[first], np.column_stack(sums).astype(np.float64, copy=False))

    def whole(self, measure: int) -> ndarray:
        """The rows' counts or weights."""
        return self.sums[:, measure].astype(np.int64)

    def of(self, sets: ndarray) -> ndarray:
        return sums_of(sets, bitsets.transposed(self.rows), self.sums)

    def weighed(self, concepts: Concepts) -> Concepts:
        """Concepts in the bits of these rows, with their counts and weights."""
        return concepts.with_sums(self.of(concepts.intents), self.sums.sum(axis=0))
