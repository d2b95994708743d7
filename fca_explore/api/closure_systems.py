"""TITANIC and Next-Closure for closure systems that have no context."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.next_closure import closed_sets
from fca_explore.algorithms.titanic import NotMonotoneError, titanic_levels
from fca_explore.api.display import plural
from fca_explore.api.items import as_items, shown, tuples
from fca_explore.api.titanic_result import TitanicResult
from fca_explore.api.titanic_trace import ItemSet
from fca_explore.core.names import unknown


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
    for bad in np.flatnonzero(weights != weights)[:1]:
        raise ValueError(
            f"The weight of {shown(sets[bad])} is NaN, which has no place in an order."
        )
    return weights


def titanic(
    items: Iterable[Hashable],
    weigh: Callable[[list[ItemSet]], Any],
    increasing: bool = False,
    *,
    threshold: Any = None,
) -> TitanicResult:
    """The closure system of a weight function, by TITANIC (Stumme et al., Algorithms 1 to 3).

    The closure of a set has the items that leave its weight as it is.

    Args:
        items: Distinct hashable values. Sets are tuples of them, in this order.
        weigh: Takes a list of sets and returns their weights, of any totally ordered type. It is
            called once for each size of set, from the empty set up.
        increasing: Whether weights grow with the set, as a number of distinct rows does. By default
            they fall, as a support does.
        threshold: Keep only the sets that weigh at least this, or at most this if ``increasing``.

    >>> from math import lcm
    >>> found = fca.titanic([2, 3, 4, 6], lambda sets: [lcm(*s) for s in sets], increasing=True)
    >>> found.weights
    {(): 1, (2,): 2, (3,): 3, (2, 4): 4, (2, 3, 6): 6, (2, 3, 4, 6): 12}
    """
    universe, calls = as_items(items), []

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
            f"items are added, but {shown(universe[subset])} weighs {lighter} and "
            f"{shown(universe[superset])} weighs {heavier}. "
            f"Correct weigh, or pass increasing={not increasing}."
        ) from None
    return TitanicResult(universe, levels, len(calls))


def next_closure(
    items: Iterable[Hashable],
    closure: Callable[[ItemSet], Iterable[Any]],
    frequent: Callable[[ItemSet], bool] | None = None,
) -> Iterator[ItemSet]:
    """The closed sets of any closure operator, one at a time in lectic order (Ganter).

    Args:
        items: Distinct hashable values. Sets are tuples of them, in this order.
        closure: Takes a set and returns its closure.
        frequent: Skips the sets that it rejects. It must reject their supersets too, and judge a
            set as it does the set's closure.

    >>> rules = fca.Rules.from_implications([("a", "b")], attributes=["a", "b", "c"])
    >>> list(fca.next_closure("abc", rules.closure))
    [(), ('c',), ('b',), ('b', 'c'), ('a', 'b'), ('a', 'b', 'c')]
    """
    universe = as_items(items)
    place = {item: i for i, item in enumerate(universe)}

    def close(chosen: ndarray) -> ndarray | None:
        given = tuple(universe[chosen])
        if frequent is not None and not frequent(given):
            return None
        closed, returned = np.zeros_like(chosen), closure(given)
        if not isinstance(returned, Iterable):
            raise ValueError(
                f"closure must return items, but gave {returned!r} for {shown(given)}."
            )
        for item in returned:
            if item not in place:
                raise unknown("item", item, map(str, universe))
            closed[place[item]] = True
        if (chosen & ~closed).any():
            raise ValueError(
                f"The closure of {shown(given)} lacks {shown(universe[chosen & ~closed])}. "
                "A closure operator returns the given items too."
            )
        return closed

    return (tuple(universe[closed]) for closed in closed_sets(len(universe), close))
