"""Counting the objects with some attributes, among those who answered some columns."""

from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.itemsets import closures_of
from fca_explore.algorithms.subsets import PosetData
from fca_explore.algorithms.weighing import extent_sums, sums_of
from fca_explore.core import bitsets
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.weights import COUNT, WEIGHT, row_sums
from fca_explore.rules.sources import RuleSource


class Tally:
    """Counts in the data behind some ``sets``, for any rows in their bits.

    What is ``asked`` of an object is a packed row too, with a bit for each column that has gaps.
    """

    def __init__(self, source: RuleSource, sets: Itemsets) -> None:
        self._source, self._sets = source, sets
        self._gaps = source.gaps(sets.bits)

    def asked(self, rows: ndarray) -> ndarray:
        """For each row, the columns with gaps that its attributes come from."""
        number = {column: i for i, column in enumerate(self._gaps)}
        columns = self._source.attributes.columns
        position = np.array([number.get(columns[m], -1) for m in self._sets.bits], np.int64)
        return bitsets.move_bits(rows, position, len(number))

    def weigh(self, rows: ndarray, asked: ndarray) -> ndarray:
        """For each row, the weight of the objects that have it and answered all ``asked``."""
        sums, which = self._distinct_sums(rows, asked)
        return sums[:, WEIGHT].astype(np.int64)[which]

    def sums(self, rows: ndarray, asked: ndarray) -> ndarray:
        """Likewise the count, the weight and the squared weights."""
        sums, which = self._distinct_sums(rows, asked)
        return sums[which]

    def _distinct_sums(self, rows: ndarray, asked: ndarray) -> tuple[ndarray, ndarray]:
        joined = np.hstack([rows, asked])
        which, first = bitsets.group(joined)
        sums = np.full((len(first), 3), -1.0)
        plain = np.flatnonzero(~asked[first].any(axis=1))
        sums[plain] = self._looked_up(rows[first[plain]])
        if len(left := np.flatnonzero(sums[:, COUNT] < 0)):
            sums[left] = self._counted(joined[first[left]])
        return sums, which

    def _looked_up(self, rows: ndarray) -> ndarray | int:
        """Sums from the concepts, where that is possible and the quicker way; otherwise -1."""
        lattice = self._source.lattice
        if isinstance(lattice, PosetData):  # it need not have a set's closure
            lattice = lattice.origin
        if lattice is None or (lattice.source is not None and len(lattice) > lattice.n_objects):
            return -1
        concepts = lattice.concepts
        position = concepts.position[self._sets.bits]
        if (position < 0).any():
            return -1
        moved = bitsets.move_bits(rows, position, len(concepts.bits))
        closures = closures_of(concepts, moved)
        sums = np.full((len(rows), 3), -1.0)
        sums[closures >= 0] = concepts.sums(closures[closures >= 0])
        return sums

    @cached_property
    def _columns(self) -> tuple[ndarray, ndarray]:
        """The objects of each bit of a row joined with what is asked; and all objects."""
        incidence = self._source.need_context("rows to count").incidence
        everyone = np.ones(incidence.n_objects, np.bool_)
        held = incidence.packed_columns(self._sets.bits)
        unused = np.zeros((64 * self._sets.rows.shape[1] - len(held), held.shape[1]), np.uint64)
        answered = [bitsets.pack(~gaps) for gaps in self._gaps.values()]
        return np.vstack([held, unused, *answered]), everyone

    def _counted(self, joined: ndarray) -> ndarray:
        columns, everyone = self._columns
        if (units := self._source.need_context("rows to count").units) is not None:
            return sums_of(joined, columns, row_sums(units))
        return extent_sums(joined, columns, everyone)[:, None]
