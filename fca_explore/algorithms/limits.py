"""How large a lattice may grow, and which threshold keeps it smaller."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.miner import mine, prepared
from fca_explore.algorithms.weighing import weighed
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.threshold import Threshold, short_minsupp
from fca_explore.core.weights import total_weight

MAX_CONCEPTS = 20_000_000
MAX_INTENT_BYTES = 1 << 31
_SUGGESTED_CONCEPTS = 10_000
_SLACK_CONCEPTS = 2000
_LOOKAHEAD_CONCEPTS = 500_000

type Algorithm = Callable[[Incidence, int, int, ndarray | None], Concepts | None]
"""Takes the crosses, a least weight, a limit and the rows' weights; gives None past the limit.

With weights only the intents are final: ``weighed`` adds their counts and weights.
"""


def size_limit(name: str, given: float | None, default: int, bytes_each: int) -> int:
    """The limit that the user gave as ``name``, or else ``default``, or as many as fit in 2 GiB."""
    if given is None:
        return min(default, MAX_INTENT_BYTES // bytes_each)
    if not isinstance(given, int | float | np.number) or not 1 <= given < 2**31:
        raise ValueError(f"{name} is a number from 1 to 2**31 - 1, not {given!r}.")
    return int(given)


def concept_limit(n_bits: int, max_concepts: float | None) -> int:
    """The user's limit, or the default for intents of ``n_bits``."""
    return size_limit("max_concepts", max_concepts, MAX_CONCEPTS, 8 * bitsets.n_words(n_bits))


def mine_within_limit(
    incidence: Incidence,
    threshold: Threshold,
    max_concepts: float | None = None,
    algorithm: Algorithm = mine,
    units: ndarray | None = None,
) -> Concepts:
    """The frequent concepts, or a ``LimitError`` that suggests a threshold."""
    total = total_weight(incidence.n_objects, units)
    least, bounded = threshold.count(total), None if threshold.by_rows else units
    limit = concept_limit(int((incidence.weights(bounded) >= least).sum()), max_concepts)
    concepts = algorithm(incidence, least, limit, bounded)
    if concepts is not None:
        return weighed(concepts, incidence, units)
    floor = least + 1 if bounded is units else 0
    count, smaller = largest_iceberg(incidence, min(limit, _SUGGESTED_CONCEPTS), floor, units)
    up_to = None if units is None else int(smaller.weights.min())
    raise LimitError(
        f"This lattice has more than {limit:,} concepts, the limit. "
        f"Try minsupp={short_minsupp(count, max(total, 1), up_to)}, which gives "
        f"{len(smaller):,}, or raise the limit with max_concepts=."
    )


def largest_iceberg(
    incidence: Incidence, size: int, floor: int = 0, units: ndarray | None = None
) -> tuple[int, Concepts]:
    """The least weight from ``floor`` up with at most ``size`` frequent concepts, and those."""
    mine_at, total = prepared(incidence, floor, units), total_weight(incidence.n_objects, units)
    least, concepts = search_iceberg(mine_at, incidence.weights(units), total, size, floor)
    return least, weighed(concepts, incidence, units)


def search_iceberg(
    mine_at: Callable[[int, int], Concepts | None],
    attribute_counts: ndarray,
    n_objects: int,
    size: int,
    floor: int = 0,
) -> tuple[int, Concepts]:
    """``largest_iceberg`` for any data; ``mine_at`` takes a least count and a limit."""
    # Attributes with different counts have different concepts, which bounds the search.
    counts = np.unique(attribute_counts)
    low = max(floor, int(counts[-size - 1]) + 1 if len(counts) > size else 0)
    high = max(min(int(counts[counts < n_objects].max(initial=0)) + 1, n_objects), low)
    best = None
    while low < high:
        middle = (low + high) // 2
        # Some slack often finds the answer long before bisection would.
        concepts = mine_at(middle, 4 * size + _SLACK_CONCEPTS)
        if concepts is None:
            low = middle + 1
        elif len(concepts) <= size:
            high, best = middle, concepts
        else:
            count = concepts.count_for(size)
            return count, concepts.frequent(count)
    best = best or mine_at(high, size)
    assert best is not None  # only the top has every object
    return high, best


class Lookahead:
    """Lets a slow algorithm refuse quickly: once it has run long, the miner tests the limit."""

    def __init__(
        self, incidence: Incidence, mincount: int, limit: int, units: ndarray | None
    ) -> None:
        self._job, self._limit, self._tested = (incidence, mincount, limit, units), limit, False

    def exceeds(self, found: int) -> bool:
        """Whether a run that has ``found`` concepts so far is known to end past the limit."""
        if self._limit >= found > _LOOKAHEAD_CONCEPTS and not self._tested:
            self._tested = True
            return mine(*self._job) is None
        return found > self._limit
