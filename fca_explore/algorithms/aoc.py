"""The object and attribute concepts, from the context alone."""

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.structure import clarified
from fca_explore.algorithms.subsets import MAX_ORDERED
from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence


def aoc_intents(incidence: Incidence) -> ndarray:
    """The distinct packed intents, in which bit ``p`` is attribute ``p``."""
    distinct, n_attributes = incidence.take_objects(clarified(incidence)), incidence.n_attributes
    if (size := distinct.n_objects + n_attributes) > MAX_ORDERED:
        raise LimitError(
            f"An AOC-poset takes up to {MAX_ORDERED:,} distinct rows and attributes, not {size:,}. "
            "Project the context on fewer attributes, or select fewer objects."
        )
    rows, holders = distinct.packed_rows(np.arange(n_attributes)), distinct.transposed
    closures = np.tile(bitsets.pack(np.ones(n_attributes, np.bool_)), (n_attributes, 1))
    for attribute in np.flatnonzero(distinct.counts).tolist():
        closures[attribute] = np.bitwise_and.reduce(rows[holders.row(attribute)])
    intents = np.concatenate([rows, closures])
    return intents[bitsets.group(intents)[1]]
