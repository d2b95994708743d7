"""TITANIC and Next-Closure for closure systems that have no context."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from fca_explore.algorithms.closure_systems import as_items, lectic_sets, of_weights
from fca_explore.api.context import Context
from fca_explore.api.titanic_result import TitanicResult
from fca_explore.core.traces import ItemSet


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
    return TitanicResult(of_weights(as_items(items), weigh, increasing, threshold), Context._of)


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
    return lectic_sets(as_items(items), closure, frequent)
