"""The default miner: Close-by-One on bitsets (see ``kernels.close_by_one``)."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.miner_rows import Rows, distinct_rows, listed, packed, sorted_rows
from fca_explore.algorithms.sampling import verdicts
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.intent_tree import IntentTree
from fca_explore.core.progress import Progress
from fca_explore.core.threads import run_tasks, runs_of
from fca_explore.core.weights import total_weight
from fca_explore.kernels.close_by_one import TRAILER, read_stream

_BRIEF_STEPS = 1 << 16
_ALWAYS_DENSE_WORDS = 4
_DENSE_CROSSES_PER_WORD = 4
_TALL_ROWS = 30_000
_LONG_SECONDS = 0.3
_SAMPLING_SECONDS = 0.02
_MOST_WEIGHTED_BYTES = 1 << 31
_STREAM_CELLS = 1 << 29
_CELLS_PER_CONCEPT = 16
_TOO_LONG = (
    "The intents of this lattice need more than 2 GiB, the limit. Merge equal attributes with "
    "clarify(), raise minsupp, or raise max_concepts=, which allows 64 bytes for each concept."
)


class _Hopeless(Exception):
    """The concepts are known to exceed the limit."""


class _Watch(Progress):
    """Once a run is long, spends a little time at each report on whether it is hopeless."""

    def __init__(self, hopeless: Iterable[bool]) -> None:
        super().__init__("Mining", "concepts")
        self._hopeless = iter(hopeless)

    def update(self, done: int) -> None:
        super().update(done)
        if (now := time.monotonic()) - self._start >= _LONG_SECONDS:
            for is_certain in self._hopeless:
                if is_certain:
                    raise _Hopeless
                if time.monotonic() - now > _SAMPLING_SECONDS:
                    break


def mine(
    incidence: Incidence, mincount: int, limit: int, units: ndarray | None = None
) -> Concepts | None:
    """The default algorithm; see ``limits.Algorithm``."""
    if units is not None and mincount <= units.min(initial=mincount):
        # Any row is heavy enough, so the weights only put the attributes in order.
        least = min(mincount, 1)
        bits = frequent_attributes(incidence.weights(units), least)
        return prepared(incidence, least, bits=bits)(least, limit)
    return prepared(incidence, mincount, units)(mincount, limit)


def prepared(
    incidence: Incidence,
    least: int,
    units: ndarray | None = None,
    bits: ndarray | None = None,
) -> Callable[[int, int], Concepts | None]:
    """``mine`` for any count from ``least`` up. Narrow rows are merged just once for all."""
    of_all = incidence.weights(units)
    bits = frequent_attributes(of_all, least) if bits is None else bits
    counts, width = of_all[bits], bitsets.n_words(len(bits))
    shape = total_weight(incidence.n_objects, units), incidence.n_attributes
    narrow = width <= _ALWAYS_DENSE_WORDS
    dense = narrow or _DENSE_CROSSES_PER_WORD * incidence.n_objects * width <= counts.sum()
    merged = cache(lambda: distinct_rows(incidence, bits, units))

    def mine_at(mincount: int, limit: int) -> Concepts | None:
        if mincount > least and not narrow:
            return prepared(incidence, mincount, units)(mincount, limit)
        n_bits = int(np.count_nonzero(counts >= mincount))
        if units is not None and 8 * width * len(units) > _MOST_WEIGHTED_BYTES:
            raise LimitError(
                f"{len(units):,} weighted rows with {n_bits:,} frequent attributes need more than "
                "2 GiB, the limit. Raise minsupp, or give a mincount."
            )
        if dense or units is not None:  # lists have no room for weights
            rows, weights = merged()
            if n_bits < len(bits):
                mask = bitsets.from_positions(np.arange(n_bits), n_bits)
                rows = rows[:, : len(mask)] & mask
            data = packed(rows, weights)
        else:
            data = listed(incidence, bits)
        # On a tall and narrow table, samples cost much and reaching the limit little.
        is_tall = narrow and incidence.n_objects > _TALL_ROWS
        hopeless = () if is_tall else verdicts(incidence, bits, mincount, limit, units)
        return _mine(data, bits[:n_bits], counts[:n_bits], shape, mincount, limit, hopeless)

    return mine_at


def mine_weighted(
    rows: ndarray,
    weights: ndarray,
    bits: ndarray,
    counts: ndarray,
    n_objects: int,
    mincount: int,
    limit: int,
) -> Concepts | None:
    """Like ``mine``, for packed ``rows`` that each stand for ``weights`` objects.

    ``counts`` has all attributes, and ``bits`` is ``frequent_attributes(counts, mincount)``.
    """
    data = packed(*sorted_rows(rows, weights))
    return _mine(data, bits, counts[bits], (n_objects, len(counts)), mincount, limit)


def _mine(
    rows: Rows,
    bits: ndarray,
    counts: ndarray,
    shape: tuple[int, int],
    mincount: int,
    limit: int,
    hopeless: Iterable[bool] = (),
) -> Concepts | None:
    n_objects, n_attributes = shape
    n_bits, width = len(bits), bitsets.n_words(len(bits))
    if mincount > n_objects:
        return Concepts(np.empty((0, width), np.uint64), np.empty(0, np.int64), bits, n_attributes)
    n_full = int(np.count_nonzero(counts == n_objects))
    n_branches = max(0, int(np.count_nonzero(counts)) - n_full)
    brief = (rows.size + 64 << min(n_branches, rows.size, 30)) * width <= 64 * _BRIEF_STEPS
    runs, streams = n_full + runs_of(counts[n_full : n_full + n_branches], brief), None
    # A concept mostly adds a bit or two to its parent, but it can add thousands of equal columns.
    cells, room = (limit + 1) * (n_bits + TRAILER), max(_STREAM_CELLS, _CELLS_PER_CONCEPT * limit)
    with suppress(_Hopeless), _Watch(hopeless) as progress:
        streams = run_tasks(
            rows.kernel,
            (*rows.arrays, runs, max(mincount, 1), limit),
            len(runs),
            np.dtype(np.int32),
            min(cells, room),
            progress,
            brief,
            LimitError(_TOO_LONG) if room < cells else None,
        )
    if streams is None:
        return None
    tree, sizes = _gathered(streams[::-1], n_full, n_objects, n_bits)
    if mincount == 0:
        tree = tree.with_bottom()
        sizes = np.append(sizes, 0)[: len(tree)]
    return Concepts(tree, sizes, bits, n_attributes) if len(tree) <= limit else None


def _gathered(
    streams: list[ndarray], n_full: int, n_objects: int, n_bits: int
) -> tuple[IntentTree, ndarray]:
    """The tree and the counts of the top and of the concepts in the kernel's streams."""
    n = 1 + sum(int(np.count_nonzero(stream < 0)) for stream in streams)
    parents, counts = np.empty(n, np.int32), np.empty(n, np.int64)
    indptr = np.empty(n + 1, np.int64)
    added = np.empty(n_full + sum(map(len, streams)) - TRAILER * (n - 1), np.int32)
    parents[0], counts[0], indptr[:2], added[:n_full] = 0, n_objects, (0, n_full), range(n_full)
    node = 1
    for stream in streams:
        node = read_stream(stream, node, parents, counts, indptr, added)
    return IntentTree(parents, Incidence(indptr, added, n_bits)), counts
