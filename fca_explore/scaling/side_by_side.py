"""The crosses of several scaled columns, side by side."""

from itertools import pairwise

import numpy as np
from numpy import ndarray

from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.threads import n_threads
from fca_explore.kernels.tables import gather_rows
from fca_explore.scaling.column import LONG, each

MAX_CROSSES = 1_000_000_000
_BLOCK_CELLS = 1 << 17

type Part = tuple[ndarray, Incidence]
"""A code for each cell of a column, and each code's attributes. The code -1 is the last row."""


def _stacked(parts: list[Part]) -> tuple[Incidence, ndarray]:
    """The rows of all parts' crosses, and the row of each part's code 0.

    Each part's last row comes first as well, for the code -1.
    """
    sizes, lists, n_attributes = [np.zeros(1, np.int64)], [np.empty(0, np.int32)], 0
    for _, crosses in parts:
        own, shifted = crosses.indptr[1:] - crosses.indptr[:-1], crosses.indices + n_attributes
        sizes += [own[-1:], own]
        lists += [shifted[crosses.indptr[-2] :], shifted]
        n_attributes += crosses.n_attributes
    zero = np.cumsum([1, *(crosses.n_objects + 1 for _, crosses in parts)], dtype=np.int64)[:-1]
    return Incidence(np.concatenate(sizes).cumsum(), np.concatenate(lists), n_attributes), zero


def _room(parts: list[Part], levels: Incidence, zero: ndarray, spans: list[slice]) -> ndarray:
    """At least as many places as each span of rows has crosses."""
    sizes = np.diff(levels.indptr)
    several = np.flatnonzero(np.maximum.reduceat(sizes, zero - 1) > 1).tolist()
    room = np.array([(span.stop - span.start) * (len(parts) - len(several)) for span in spans])
    for codes, crosses in (parts[place] for place in several):
        own = np.diff(crosses.indptr)
        room += [own[codes[span]].sum() for span in spans]
    if room.sum() > MAX_CROSSES:
        raise LimitError(
            f"These scales give up to {room.sum():,} crosses, and the limit is {MAX_CROSSES:,}. "
            "Use fewer cuts, ignore some columns, or mine the file with fca.scan."
        )
    return room


def _of_few(parts: list[Part], levels: Incidence, zero: ndarray, n_rows: int) -> Incidence:
    """Without a kernel, which a short table would not repay."""
    cells = np.empty((n_rows, len(parts)), np.intp)
    for column, first, (codes, _) in zip(cells.T, zero, parts, strict=True):
        np.add(codes, first, out=column)
    sizes = np.diff(levels.indptr)[cells]
    indptr, places = np.append(0, sizes.sum(axis=1).cumsum()), levels.indptr[cells]
    if sizes.max(initial=0) <= 1:
        return Incidence(indptr, levels.indices[places[sizes > 0]], levels.n_attributes)
    return Incidence(indptr, levels.take_objects(cells.ravel()).indices, levels.n_attributes)


def side_by_side(parts: list[Part], n_rows: int) -> Incidence:
    """Row ``i`` joins, part after part, the row ``codes[i]`` of each part's crosses."""
    levels, zero = _stacked(parts)
    bounds = np.linspace(0, n_rows, (n_threads() if n_rows >= LONG else 1) + 1, dtype=np.int64)
    spans = [slice(*pair) for pair in pairwise(bounds.tolist())]
    room = _room(parts, levels, zero, spans)
    if n_rows * len(parts) < 10 * LONG:
        return _of_few(parts, levels, zero, n_rows)
    # The kernel wants a spare place after its lists, and after what it writes.
    lists, firsts = np.append(levels.indices, np.int32(0)), np.cumsum([0, *room + 1])
    indptr, indices = np.zeros(n_rows + 1, np.int64), np.empty(firsts[-1], np.int32)
    step = max(_BLOCK_CELLS // len(parts), 1024) | 16  # not a power of two, which caches dislike

    def gather(number: int) -> ndarray:
        span, block = spans[number], np.empty((len(parts), step), np.int32)
        ends, out = np.zeros(span.stop - span.start + 1, np.int64), indices[firsts[number] :]
        for start in range(0, len(ends) - 1, step):
            for row, (codes, _) in zip(block, parts, strict=True):
                piece = codes[span][start : start + step]
                row[: len(piece)] = piece
            gather_rows(block, zero, levels.indptr, lists, ends[start : start + step + 1], out)
        return ends

    found = each(gather, range(len(spans)), n_rows)
    for span, first, ends in zip(spans, firsts, found, strict=False):  # close the gaps
        done = indptr[span.start]
        indices[done : done + ends[-1]] = indices[first : first + ends[-1]]
        indptr[span.start : span.stop + 1] = done + ends
    return Incidence(indptr, indices[: indptr[-1]], levels.n_attributes)
