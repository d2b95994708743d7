"""TITANIC's level loop for any weight function (Stumme et al., Algorithms 1 to 3 and 5 to 7).

Items are numbers. The sets of one level are the rows of an int32 array, each ascending.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.progress import Progress
from fca_explore.kernels.titanic import join_keys

MAX_CANDIDATES = 30_000_000
MAX_DERIVED_WEIGHTS = 1 << 29
_SLICE_CELLS = 1 << 20

type Weigh = Callable[[ndarray], ndarray]
"""Takes a level's candidates, one per row, and gives their weights in an array of any dtype."""


@dataclass(frozen=True)
class TitanicLevel:
    """The candidates of one size, weighed, and the closures of the frequent keys among them."""

    candidates: ndarray
    p_s: ndarray
    weights: ndarray
    is_key: ndarray
    is_frequent: ndarray
    closures: ndarray
    """Packed, with bit ``p`` for item ``p``: one row for each of ``kept``."""

    @property
    def kept(self) -> ndarray:
        """Which candidates are frequent keys."""
        return self.is_key & self.is_frequent


class NotMonotoneError(ValueError):
    """A set outweighs one of its subsets. The arguments are both sets and both weights."""


def titanic_levels(
    n_items: int,
    weigh: Weigh,
    empty_weight: ndarray,
    increasing: bool = False,
    threshold: Any = None,
) -> Iterator[TitanicLevel]:
    """Algorithm 5: the levels from size 0 up, with one ``weigh`` call for each but the first.

    ``empty_weight`` has one element. A set is infrequent if its weight is past ``threshold``;
    without one, this is Algorithm 1.
    """
    least, lighter = (np.maximum, np.greater) if increasing else (np.minimum, np.less)
    candidates = subsets = np.empty((1, 0), np.int32)
    weights = p_s = empty_weight
    is_key, derived = np.ones(1, np.bool_), np.empty((0, n_items), weights.dtype)
    n_weighed = 0
    with Progress("TITANIC", "sets") as progress:
        while len(candidates):
            is_frequent = np.ones(len(weights), np.bool_)
            if threshold is not None:
                is_frequent = ~lighter(weights, _scalar(threshold, weights))
            kept = np.flatnonzero(is_key & is_frequent)
            keys, key_weights, subsets = (a.take(kept, 0) for a in (candidates, weights, subsets))
            derived = _derive_weights(key_weights, subsets, derived, least)
            level = (candidates, p_s, weights, is_key, is_frequent)

            candidates, subsets = _generate(keys, subsets, n_items)
            weights = weigh(candidates) if len(candidates) else key_weights[:0]
            if weights.dtype != derived.dtype:
                weights, derived = weights.astype(object), derived.astype(object)
                key_weights = key_weights.astype(object)
            p_s = key_weights[subsets[:, 0]]
            for without, item in zip(subsets.T, candidates.T, strict=True):
                p_s = least(p_s, key_weights[without])
                derived[without, item] = weights
            if (wrong := lighter(p_s, weights)).any():
                c = wrong.argmax()
                subset = subsets[c][key_weights[subsets[c]] == p_s[c : c + 1]][0]
                raise NotMonotoneError(keys[subset], p_s[c], candidates[c], weights[c])
            is_key = weights != p_s

            n_weighed += len(candidates)
            progress.update(n_weighed)
            # Proposition 4: the closure has the items that leave the weight as it is.
            yield TitanicLevel(*level, closures=bitsets.pack(derived == key_weights[:, None]))


def _scalar(value: Any, weights: ndarray) -> Any:
    """``value`` as one operand, even if it is a tuple."""
    return np.fromiter([value], object, 1) if weights.dtype == object else value


def _generate(keys: ndarray, subsets: ndarray, n_items: int) -> tuple[ndarray, ndarray]:
    """Algorithm 6: the sets whose subsets are all frequent keys, and those subsets' numbers."""
    size = keys.shape[1]
    if not size or not len(keys):
        singletons = np.arange(n_items * len(keys), dtype=np.int32)[:, None]
        return singletons, np.zeros_like(singletons)
    last = np.ascontiguousarray(keys[:, -1])
    starts = np.searchsorted(subsets[:, -1], np.arange(subsets.max() + 2))
    parts, done, total = [], 0, 0
    buffer = np.empty((_SLICE_CELLS + n_items, size + 1), np.int32)
    while done < len(keys):
        done, written = join_keys(subsets, last, starts, done, buffer)
        parts.append(buffer[:written].copy())
        total += written
        if total > MAX_CANDIDATES:
            raise _too_wide(f"{MAX_CANDIDATES:,} candidates of {size + 1} items")
    joined = np.concatenate(parts)
    return np.column_stack([keys.take(joined[:, -1], axis=0), last[joined[:, -2]]]), joined


def _derive_weights(weights: ndarray, subsets: ndarray, previous: ndarray, least: Any) -> ndarray:
    """Step 5 of Algorithm 3: for each key X and item m, the weight of X + m if it is no key.

    That is the least weight of its subsets (Proposition 9), which the previous table holds. It
    also holds the infrequent keys' weights; dropping those (step 9') would give wrong closures.
    """
    n_items = previous.shape[1]
    if len(weights) * n_items > MAX_DERIVED_WEIGHTS:
        raise _too_wide(f"{MAX_DERIVED_WEIGHTS:,} pairs of a key set and an item")
    derived = np.empty((len(weights), n_items), weights.dtype)
    step = 1 + _SLICE_CELLS // 16 // (n_items + 1)
    for start in range(0, len(weights), step):
        part = derived[start : start + step]
        part[:] = weights[start : start + step, None]
        for without in subsets[start : start + step].T:
            least(part, previous.take(without, axis=0), out=part)
    return derived


def _too_wide(what: str) -> LimitError:
    return LimitError(
        f"A level of TITANIC has more than {what}, the limit. Use a stricter threshold or fewer "
        "items; for a context in memory, the default algorithm needs no candidates."
    )
