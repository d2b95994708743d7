"""Nourine and Raynaud's algorithm: build the family of extents, then count out its covers.

The basis is the attribute extents, so an infrequent intersection can be dropped at once. A hash
table stands in for the paper's lexicographic tree.
"""

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.limits import MAX_INTENT_BYTES, Lookahead
from fca_explore.core import bitsets
from fca_explore.core.arrays import grown
from fca_explore.core.concepts import Concepts, LinkedConcepts, frequent_attributes
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.weights import total_weight
from fca_explore.kernels.nourine_raynaud import enter, extend_family, find_covers

_SLICE_STEPS = 1 << 23


class _Family:
    """The extents found so far, each with the attributes known to hold it."""

    def __init__(self, n_objects: int, n_bits: int) -> None:
        self.size = 1
        self.extents = bitsets.pack(np.ones((1, n_objects), np.bool_))
        self.intents = np.zeros((1, bitsets.n_words(n_bits)), np.uint64)
        self.counts = np.full(1, n_objects)
        self.reserve(0)

    def reserve(self, more: int) -> None:
        """Make room for ``more`` members and a spare row."""
        if self.size + more < len(self.extents):
            return
        if self.size * self.extents[0].nbytes > MAX_INTENT_BYTES // 2:
            raise LimitError(
                "Nourine and Raynaud's algorithm keeps every extent, and these need more than "
                "1 GiB, the limit. Use a higher minsupp, or the default algorithm."
            )
        capacity = 2 * self.size + more
        self.extents, self.intents, self.counts = (
            grown(array, self.size, capacity) for array in (self.extents, self.intents, self.counts)
        )
        self.slots = np.full(2 << capacity.bit_length(), -1, np.int32)
        enter(self.extents, np.arange(self.size), self.extents[0], self.slots, self.size)


def nourine_raynaud(
    incidence: Incidence, mincount: int, limit: int, units: ndarray | None = None
) -> Concepts | None:
    """The algorithm ``"nourine_raynaud"``."""
    bits = frequent_attributes(incidence.weights(units), mincount)
    columns, family = incidence.packed_columns(bits), _Family(incidence.n_objects, len(bits))
    weights = np.empty(0, np.int64) if units is None else units
    family.counts[0] = total = total_weight(incidence.n_objects, units)
    step = 1 + _SLICE_STEPS // (columns.shape[1] + len(weights) // 8 + 64)
    lookahead = Lookahead(incidence, mincount, limit, units)
    with Progress("Nourine-Raynaud", "attributes", len(bits)) as progress:
        for attribute in range(len(bits)):
            known = family.size
            for start in range(0, known, step):
                stop = min(start + step, known)
                family.reserve(stop - start)
                table = family.extents, family.intents, family.counts, family.slots, family.size
                family.size = extend_family(
                    *table, start, stop, columns, weights, attribute, mincount
                )
                if lookahead.exceeds(family.size):
                    return None
                progress.update(attribute)
    size = family.size if total >= mincount else 0
    order = bitsets.numeric_order(family.intents[:size])
    edges = bitsets.inverse(order, size).astype(np.int32)[
        _covers(family, columns, weights, mincount)
    ]
    return LinkedConcepts(
        family.intents[order], family.counts[order], bits, incidence.n_attributes, edges
    )


def _covers(family: _Family, columns: ndarray, weights: ndarray, mincount: int) -> ndarray:
    family.reserve(0)
    table = (
        family.extents,
        family.intents,
        family.slots,
        bitsets.sizes(family.intents[: family.size]),
    )
    step = 1 + _SLICE_STEPS // ((columns.shape[1] + 16) * (len(columns) + 1))
    hits, buffer = np.zeros(family.size, np.int64), np.empty((step * len(columns), 2), np.int32)
    parts = []
    with Progress("Linking", "concepts", family.size) as progress:
        for start in range(0, family.size, step):
            stop = min(start + step, family.size)
            n_edges = find_covers(*table, start, stop, columns, weights, mincount, hits, buffer)
            parts.append(buffer[:n_edges].copy())
            progress.update(stop)
    return np.concatenate(parts)
