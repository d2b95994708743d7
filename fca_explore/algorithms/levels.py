"""Rows as lists of levels, so that one pass over a group gives its sums for every attribute.

The levels of a row are its attributes, the columns in which it has a gap, and its place among the
fine cuts of each numeric column. A last level stands for all rows.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy import ndarray
lazy from scipy import sparse

from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes
from fca_explore.kernels import groups
from fca_explore.scaling.context_data import ContextData

type Cuts = Mapping[str, tuple[str, Sequence[float]]]
"""For some columns, their axis and the ascending positions at which it is cut."""


class Population(Protocol):
    """Rows that may come in parts: a context is one, and a scan has a part for each batch."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def attributes(self) -> Attributes: ...

    def first(self) -> ContextData:
        """A part, with every column."""

    def each_part[Result](
        self, title: str, job: Callable[[ContextData], Result], also: Collection[str] = ()
    ) -> list[Result]:
        """Parts have the attributes, and can name the columns and attributes ``also``."""

    def has_room(self, n_bytes: int) -> bool:
        """Whether so much may be kept for all its rows."""


def gap_levels(attributes: Attributes) -> ndarray:
    """For each attribute, the level of its column's gaps, or the one that no row has."""
    place = {column: i for i, column in enumerate(attributes.by_column)}
    gaps = [place.get(column, len(place)) for column in attributes.columns]  # type: ignore[arg-type]
    return len(attributes) + np.array(gaps, np.int64)


def first_cut_level(attributes: Attributes) -> int:
    return len(attributes) + len(attributes.by_column) + 1


class Levels:
    """The levels of one part's rows."""

    def __init__(self, context: ContextData, fine: Cuts = frozendict()) -> None:
        gaps = [context.gaps(column) for column in context.attributes.by_column]
        parts = [context.incidence, self._gap_lists(gaps, context.shape[0])]
        if fine:
            parts.append(self._between_cuts(context, fine))
        self.size = sum(part.n_attributes for part in parts) + 1
        self._lists = context.incidence.indptr, context.incidence.indices
        if any(len(part.indices) for part in parts[1:]):
            joined = sparse.hstack([part.to_sparse() for part in parts], "csr")
            self._lists = (
                joined.indptr.astype(np.int64),
                joined.indices.astype(np.int32, copy=False),
            )

    @staticmethod
    def _gap_lists(gaps: list[ndarray | None], n_rows: int) -> Incidence:
        lists = [np.empty(0, np.int32) if rows is None else np.flatnonzero(rows) for rows in gaps]
        indptr = np.cumsum([0, *map(len, lists), 0], dtype=np.int64)
        if not indptr[-1]:
            return Incidence(np.zeros(n_rows + 1, np.int64), np.empty(0, np.int32), len(gaps) + 1)
        return Incidence(indptr, np.concatenate(lists).astype(np.int32), n_rows).transposed

    @staticmethod
    def _between_cuts(context: ContextData, fine: Cuts) -> Incidence:
        """A missing cell is in a level of its own, after those between the cuts."""
        codes, start = np.empty((context.shape[0], len(fine)), np.int32), 0
        for k, (column, (axis, places)) in enumerate(fine.items()):
            positions = context.positions(column, axis)
            above = np.zeros(len(positions), np.int8)
            for place in np.array(places, positions.dtype):
                above += (positions >= place).view(np.int8)
            above[np.isnan(positions)] = len(places) + 1
            np.add(above, start, out=codes[:, k], dtype=np.int32)
            start += len(places) + 2
        indptr = np.arange(0, codes.size + 1, len(fine), dtype=np.int64)
        return Incidence(indptr, codes.ravel(), start)

    def sums(self, rows: ndarray, values: ndarray) -> ndarray:
        """For each level, the sum of the ``values`` of those ``rows`` that have it."""
        sums = np.zeros((self.size, values.shape[1]))
        groups.add_rows(*self._lists, rows, np.ascontiguousarray(values, np.float64), sums)
        return sums

    def pairs(self, rows: ndarray, weights: ndarray) -> ndarray:
        """For each two levels, the weight of those ``rows`` that have both."""
        sums = np.zeros((self.size, self.size))
        groups.add_pairs(*self._lists, rows, np.array(weights, np.float64), sums)
        sums[-1] = sums.diagonal()
        sums[-1, -1] = weights.sum()
        return sums + np.tril(sums, -1).T

    def having(self, rows: ndarray, signs: ndarray) -> ndarray:
        """Those ``rows`` whose levels' signs add up to 1."""
        kept = np.empty(len(rows), np.int64)
        return kept[: groups.keep_rows(*self._lists, signs, rows, kept)]
