"""TITANIC with the support as its weight (Stumme et al., Algorithms 4 to 7)."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.limits import Lookahead
from fca_explore.algorithms.titanic import TitanicLevel, Weigh, titanic_levels
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.incidence import Incidence
from fca_explore.core.weights import total_weight
from fca_explore.kernels.titanic import add_counts

_CHUNK_ROWS = 1 << 15
_SLICE_CANDIDATES = 1 << 17


def count_rows(candidates: ndarray, rows: ndarray, weights: ndarray | None = None) -> ndarray:
    """Algorithm 4: how many packed ``rows`` have each candidate, where item ``p`` is bit ``p``.

    Row ``i`` stands for ``weights[i]`` objects. The counts of chunks of rows add up.
    """
    counts = np.zeros(len(candidates), np.int64)
    parts: Iterable[tuple[int, ndarray]] = [(1, rows)]
    if weights is not None:
        powers = (1 << digit for digit in range(int(weights.max(initial=0)).bit_length()))
        parts = ((power, rows[weights & power != 0]) for power in powers)
    for weight, part in parts:
        for start in range(0, len(part), _CHUNK_ROWS):
            columns = bitsets.transposed(part[start : start + _CHUNK_ROWS])
            for first in range(0, len(candidates), _SLICE_CANDIDATES):
                some = slice(first, first + _SLICE_CANDIDATES)
                add_counts(candidates[some], columns, weight, counts[some])
    return counts


def support_levels(
    n_items: int, n_objects: int, weigh: Weigh, mincount: int
) -> Iterator[TitanicLevel]:
    """The levels, with counts as weights. The empty set needs no pass."""
    dtype = np.min_scalar_type(n_objects)
    total = np.full(1, n_objects, dtype)
    return titanic_levels(n_items, lambda sets: weigh(sets).astype(dtype), total, False, mincount)


def titanic_concepts(
    weigh: Weigh,
    bits: ndarray,
    shape: tuple[int, int],
    mincount: int,
    limit: int,
    lookahead: Lookahead | None = None,
) -> Concepts | None:
    """The frequent concepts, or None past ``limit``; item ``p`` is the attribute ``bits[p]``."""
    intents = np.empty((0, bitsets.n_words(len(bits))), np.uint64)
    counts = np.empty(0, np.int64)
    # Keys without objects all close to the bottom, so they need not breed candidates.
    for level in support_levels(len(bits), shape[0], weigh, max(mincount, 1)):
        intents = np.concatenate([intents, level.closures])
        first = bitsets.group(intents)[1]
        intents, counts = intents[first], np.append(counts, level.weights[level.kept])[first]
        if len(counts) > limit or (lookahead and lookahead.exceeds(len(counts))):
            return None
    concepts = Concepts.sorted(intents, counts.astype(np.int64), bits, shape[1])
    concepts = concepts if mincount else with_bottom(concepts)
    return concepts if len(concepts) <= limit else None


def with_bottom(concepts: Concepts) -> Concepts:
    """With the concept that has all attributes and no object, unless an object has them all."""
    everything = bitsets.pack(np.ones((1, len(concepts.bits)), np.bool_))
    if np.array_equal(concepts.intents[-1:], everything):
        return concepts
    intents, counts = np.concatenate([concepts.intents, everything]), np.append(concepts.counts, 0)
    return Concepts(intents, counts, concepts.bits, concepts.n_attributes)


def titanic(
    incidence: Incidence, mincount: int, limit: int, units: ndarray | None = None
) -> Concepts | None:
    """The algorithm ``"titanic"``."""
    bits = frequent_attributes(incidence.weights(units), mincount)
    weigh = partial(count_rows, rows=incidence.packed_rows(bits), weights=units)
    lookahead = Lookahead(incidence, mincount, limit, units)
    shape = total_weight(incidence.n_objects, units), incidence.n_attributes
    return titanic_concepts(weigh, bits, shape, mincount, limit, lookahead)
