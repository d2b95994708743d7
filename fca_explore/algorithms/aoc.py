"""The object and attribute concepts, from the context alone."""

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.structure import clarified, equal_rows
from fca_explore.algorithms.subsets import MAX_ORDERED, PosetData
from fca_explore.algorithms.weighing import extent_sums
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.scaling.context_data import ContextData


def set_weights(incidence: Incidence, sets: ndarray, units: ndarray | None) -> ndarray:
    """The weight of the objects with each packed set, in which bit ``p`` is attribute ``p``."""
    groups, first = equal_rows(incidence)
    repeats = None
    # Adding repeats costs more than counting bits.
    if units is not None or 8 * len(first) <= incidence.n_objects:
        incidence, repeats = incidence.take_objects(first), np.bincount(groups, units)
    columns = incidence.packed_columns(np.arange(incidence.n_attributes))
    everyone = np.ones(incidence.n_objects, np.bool_)
    return extent_sums(sets, columns, everyone, repeats).astype(np.int64)


def poset_of(context: ContextData, intents: ndarray) -> PosetData:
    """From distinct packed intents in any order, in which bit ``p`` is attribute ``p``."""
    weights, size = set_weights(context.incidence, intents, context.units), context.shape[1]
    order = np.argsort(-weights, kind="stable")
    return PosetData.of(context, Concepts(intents[order], weights[order], np.arange(size), size))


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
