"""Closure systems from a user's weight or closure function, or from a context's supports."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.closed_sets import ClosedSets, tuples
from fca_explore.algorithms.next_closure import closed_sets
from fca_explore.algorithms.titanic import NotMonotoneError, titanic_levels
from fca_explore.algorithms.titanic_lattice import count_rows, support_levels
from fca_explore.core.names import unknown
from fca_explore.core.threshold import Threshold
from fca_explore.core.traces import ItemSet
from fca_explore.core.weights import total_weight
from fca_explore.core.wording import braces, plural
from fca_explore.scaling.context_data import ContextData


def as_items(items: Iterable[Hashable]) -> ndarray:
    """The items in an object array, for indexing with arrays."""
    if isinstance(items, set | frozenset):
        items = sorted(items, key=repr)
    try:
        uses = Counter(iter(items))
    except TypeError as error:
        raise ValueError(
            f"items must be a list of names or other hashable values: {error}."
        ) from None
    for item, count in uses.items():
        if count > 1:
            raise ValueError(f"The item {item!r} occurs {count} times. Give each item once.")
    return np.fromiter(uses, object, len(uses))


def _as_weights(returned: Any, sets: list[ItemSet]) -> ndarray:
    """Plain numbers of one type get a numeric array, for speed. Other weights stay as they are."""
    if isinstance(returned, dict):
        returned = [returned[key] for key in sets if key in returned]
    listed = returned.tolist() if hasattr(returned, "tolist") else returned
    values = list(listed) if isinstance(listed, Iterable) else None
    if values is None or len(values) != len(sets):
        raise ValueError(
            f"weigh takes a list of sets and returns one weight for each. Given "
            f"{plural(len(sets), 'set')}, it returned "
            f"{repr(returned) if values is None else plural(len(values), 'weight')}."
        )
    weights = np.fromiter(values, object, len(values))
    kinds = set(map(type, values))
    if kinds <= {float, np.float64}:
        weights = weights.astype(np.float64)
    elif kinds <= {int, np.int64} and -(2**63) <= min(values) <= max(values) < 2**63:
        weights = weights.astype(np.int64)
    else:
        try:
            min(values[0], *values)
        except TypeError as error:
            raise ValueError(f"These weights cannot be compared: {error}.") from None
    if (bad := np.flatnonzero(weights != weights)).size:
        raise ValueError(
            f"The weight of {braces(sets[bad[0]])} is NaN, which has no place in an order."
        )
    return weights


def of_weights(
    universe: ndarray, weigh: Callable[[list[ItemSet]], Any], increasing: bool, threshold: Any
) -> ClosedSets:
    """By TITANIC."""
    calls = []

    def weigh_rows(candidates: ndarray) -> ndarray:
        sets = tuples(universe, candidates)
        calls.append(len(sets))
        return _as_weights(weigh(list(sets)), sets)

    empty_weight = weigh_rows(np.empty((1, 0), np.int32))
    try:
        levels = list(
            titanic_levels(len(universe), weigh_rows, empty_weight, increasing, threshold)
        )
    except NotMonotoneError as error:
        subset, lighter, superset, heavier = error.args
        raise ValueError(
            f"With increasing={increasing}, weights may only {'grow' if increasing else 'fall'} as "
            f"items are added, but {braces(universe[subset])} weighs {lighter} and "
            f"{braces(universe[superset])} weighs {heavier}. "
            f"Correct weigh, or pass increasing={not increasing}."
        ) from None
    return ClosedSets(universe, levels, len(calls))


def of_context(context: ContextData, threshold: Threshold) -> ClosedSets:
    """By TITANIC as the paper runs it, with counts as weights."""
    n_objects, n_attributes = context.shape
    units = None if threshold.by_rows else context.units
    total = total_weight(n_objects, units)
    rows = context.incidence.packed_rows(np.arange(n_attributes))
    weigh = partial(count_rows, rows=rows, weights=units)
    levels = list(support_levels(n_attributes, total, weigh, threshold.count(total)))
    return ClosedSets(context.attributes.array, levels, len(levels) - 1, total)


def lectic_sets(
    universe: ndarray,
    closure: Callable[[ItemSet], Iterable[Any]],
    frequent: Callable[[ItemSet], bool] | None,
) -> Iterator[ItemSet]:
    place = {item: i for i, item in enumerate(universe)}

    def close(chosen: ndarray) -> ndarray | None:
        given = tuple(universe[chosen])
        if frequent is not None and not frequent(given):
            return None
        closed, returned = np.zeros_like(chosen), closure(given)
        if not isinstance(returned, Iterable):
            raise ValueError(
                f"closure must return items, but gave {returned!r} for {braces(given)}."
            )
        for item in returned:
            if item not in place:
                raise unknown("item", item, map(str, universe))
            closed[place[item]] = True
        if (chosen & ~closed).any():
            raise ValueError(
                f"The closure of {braces(given)} lacks {braces(universe[chosen & ~closed])}. "
                "A closure operator returns the given items too."
            )
        return closed

    return (tuple(universe[closed]) for closed in closed_sets(len(universe), close))
