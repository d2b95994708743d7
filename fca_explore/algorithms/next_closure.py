"""Next-Closure: closed sets in lectic order (see ``kernels.next_closure``)."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.limits import Lookahead
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.threshold import Threshold
from fca_explore.core.traces import Attempt
from fca_explore.core.wording import percent, plural
from fca_explore.kernels.next_closure import ACCEPTED, COUNT, INFREQUENT, attempts
from fca_explore.scaling.context_data import ContextData

_SLICE_STEPS = 1 << 27
_BATCH_CELLS = 1 << 18

type Batch = tuple[ndarray, ndarray]
"""Attempts: each one's closure, as booleans, and its notes."""


def _batches(
    run: Any, operator: Any, n_items: int, mincount: int, failures: bool, size: int, budget: int
) -> Iterator[Batch]:
    current, item = np.zeros(n_items, np.bool_), n_items
    while item >= 0:
        closures, notes = np.zeros((size, n_items), np.bool_), np.empty((size, 3), np.int64)
        kept, item = run(operator, mincount, current, item, budget, failures, closures, notes)
        yield closures[:kept], notes[:kept]


def closed_sets(n_items: int, closure: Callable[[ndarray], ndarray | None]) -> Iterator[ndarray]:
    """The closed sets of an operator on boolean arrays, which gives None for an infrequent set."""
    python = attempts.py_func  # type: ignore[attr-defined]
    for closures, _ in _batches(python, closure, n_items, 0, False, 1, n_items + 1):
        yield from closures


def context_attempts(
    incidence: Incidence,
    attributes: ndarray,
    mincount: int,
    failures: bool,
    units: ndarray | None = None,
) -> Iterator[Batch]:
    """The accepted attempts on ``attributes``, in that order, and on request the ``failures``."""
    objects = bitsets.pack(np.ones(incidence.n_objects, np.bool_))
    weights = np.empty(0, np.int64) if units is None else units
    operator = (
        incidence.packed_columns(attributes),
        objects,
        objects.copy(),
        objects.copy(),
        weights,
    )
    n_items = len(attributes)
    size, budget = _BATCH_CELLS // (n_items + 24), _SLICE_STEPS // (len(objects) * (n_items + 1))
    return _batches(attempts, operator, n_items, mincount, failures, size + 1, budget + 1)


def next_closure(
    incidence: Incidence, mincount: int, limit: int, units: ndarray | None = None
) -> Concepts | None:
    """The algorithm ``"next_closure"``."""
    bits = frequent_attributes(incidence.weights(units), mincount)
    intents, counts, total = [], [], 0
    lookahead = Lookahead(incidence, mincount, limit, units)
    with Progress("Next-Closure", "concepts") as progress:
        # With the rarest attribute first, lectic order is the numeric order of the packed intents.
        for closures, notes in context_attempts(incidence, bits[::-1], mincount, False, units):
            intents.append(bitsets.pack(closures[:, ::-1]))
            counts.append(notes[:, COUNT].copy())
            total += len(notes)
            if lookahead.exceeds(total):
                return None
            progress.update(total)
    return Concepts(np.concatenate(intents), np.concatenate(counts), bits, incidence.n_attributes)


def named_attempts(context: ContextData, threshold: Threshold) -> Iterator[Attempt]:
    units = None if threshold.by_rows else context.units
    least = threshold.count(context.total)
    names, everything = context.attributes.array, np.arange(context.shape[1])
    held, current = np.zeros(len(names), np.bool_), None
    for closures, notes in context_attempts(context.incidence, everything, least, True, units):
        for closed, (m, count, verdict) in zip(closures, notes.tolist(), strict=True):
            attribute = None if current is None else names[m]
            candidate = tuple(names[held & (everything < m) | (everything == m)])
            closure = None if verdict == INFREQUENT else tuple(names[closed])
            if units is not None:
                extent = context.extent(candidate)
                count = len(extent)
            if verdict == INFREQUENT and units is not None:
                reason = f"infrequent: a weighted support of {percent(context.support(extent), 2)}"
            elif verdict == INFREQUENT:
                reason = f"infrequent: {plural(count, 'object')}, fewer than {least:,}"
            elif verdict != ACCEPTED:
                reason = f"adds {names[closed & ~held][0]}, which comes before {attribute}"
            else:
                reason = "the first intent" if current is None else "adds nothing earlier"
            accepted = verdict == ACCEPTED
            yield Attempt(current, attribute, candidate, closure, count, accepted, reason)
            if accepted:
                held, current = closed, closure
