"""The count, the weight and the squared weights of the rows behind attribute sets."""

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.weights import row_sums
from fca_explore.kernels.groups import weigh_extents

_SLICE_ROWS = 1 << 28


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
