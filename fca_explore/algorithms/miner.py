"""The default miner: Close-by-One on bitsets (see ``kernels.close_by_one``)."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.threads import run_tasks
from fca_explore.core.weights import total_weight
from fca_explore.kernels.close_by_one import mine_branches

_BRIEF_STEPS = 1 << 16
_ALWAYS_DENSE_WORDS = 4
_DENSE_CROSSES_PER_WORD = 2.5
_MANY_ROWS = 1 << 20
_LONG_RUN = 100_000  # concepts after which a wide table is tested for being hopeless
_FIRST_PART = 32
_MOST_WEIGHTED_BYTES = 1 << 31
_REVERSED_BYTES = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")


class _Hopeless(Exception):
    """The concepts are known to exceed the limit."""


class _Watch(Progress):
    """Asks once, when a run has become long, whether it is hopeless. Short runs pay nothing."""

    is_hopeless: Callable[[], bool] | None = None

    def update(self, done: int) -> None:
        super().update(done)
        if done > _LONG_RUN and (ask := self.is_hopeless):
            self.is_hopeless = None
            if ask():
                raise _Hopeless


def _a_part_exceeds(
    incidence: Incidence, bits: ndarray, mincount: int, limit: int, units: ndarray | None = None
) -> bool:
    """Whether a few of the attributes already give more than ``limit`` concepts.

    Each of their extents is one of the whole, and they cost far less time and memory. Growth
    over small parts tells whether a part of up to a third of the attributes is worth a try.
    """

    def n_concepts(size: int) -> int | None:
        part = incidence.take_attributes(np.sort(bits[np.arange(size) * len(bits) // size]))
        found = prepared(part, mincount, units, watched=False)(mincount, limit)
        return None if found is None else len(found)

    size, before, now = _FIRST_PART // 2, 1, n_concepts(_FIRST_PART // 2)
    while now is not None and size <= max(len(bits) // 16, _FIRST_PART):
        size, before, now = 2 * size, now, n_concepts(2 * size)
    if now is None:
        return True
    if now < 2 * before:
        return False
    needed = size * (2 * limit / now) ** (1 / math.log2(now / before))  # growth may slow down
    return needed <= len(bits) / 3 and n_concepts(math.ceil(needed)) is None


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
    watched: bool = True,
    bits: ndarray | None = None,
) -> Callable[[int, int], Concepts | None]:
    """``mine`` for any count from ``least`` up. Narrow rows are merged just once for all."""
    of_all = incidence.weights(units)
    bits = frequent_attributes(of_all, least) if bits is None else bits
    counts, width = of_all[bits], bitsets.n_words(len(bits))
    shape = total_weight(incidence.n_objects, units), incidence.n_attributes
    narrow = width <= _ALWAYS_DENSE_WORDS
    dense = narrow or _DENSE_CROSSES_PER_WORD * incidence.n_objects * width <= counts.sum()
    merged = cache(lambda: _distinct_rows(incidence.packed_rows(bits), units))

    def mine_at(mincount: int, limit: int) -> Concepts | None:
        if mincount > least and not narrow:
            return prepared(incidence, mincount, units)(mincount, limit)
        n_bits = int(np.count_nonzero(counts >= mincount))
        data: tuple[ndarray | None, ...]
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
            data = (rows, weights, None, None, None, None)
        else:
            by_row = incidence.to_sparse()[:, bits]
            by_column = by_row.tocsc()
            data = (None, None, by_row.indptr, by_row.indices, by_column.indptr, by_column.indices)
        ask = partial(_a_part_exceeds, incidence, bits, mincount, limit, units)
        job = data, bits[:n_bits], counts[:n_bits], shape, mincount, limit
        try:
            return _mine(*job, ask if watched and not narrow else None)
        except _Hopeless:
            return None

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
    order = _alike_together(rows[:, 0])
    data = (rows[order], weights[order], None, None, None, None)
    return _mine(data, bits, counts[bits], (n_objects, len(counts)), mincount, limit)


def _distinct_rows(rows: ndarray, units: ndarray | None) -> tuple[ndarray, ndarray]:
    """Equal rows merged, and sorted so that rows alike in their low bits are neighbours."""
    groups, first = bitsets.group(rows)
    totals = np.bincount(groups, units, minlength=len(first)).astype(np.int64)
    order = _alike_together(rows[first, 0])
    return rows.take(first[order], axis=0), totals[order]


def _alike_together(words: ndarray) -> ndarray:
    """The order of the words by their lowest bit, then the next, and so on."""
    keys = _REVERSED_BYTES[np.ascontiguousarray(words).view(np.uint8)].view(np.uint64)
    keys.byteswap(inplace=True)
    if len(keys) < _MANY_ROWS:
        return np.argsort(keys)
    # Sorting is several times faster than argsort, so row numbers replace the last bits.
    numbers = np.uint64((1 << len(keys).bit_length()) - 1)
    keys &= ~numbers
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    keys &= numbers
    return keys.view(np.int64)


def _mine(
    data: tuple[ndarray | None, ...],
    bits: ndarray,
    counts: ndarray,
    shape: tuple[int, int],
    mincount: int,
    limit: int,
    is_hopeless: Callable[[], bool] | None = None,
) -> Concepts | None:
    n_objects, n_attributes = shape
    n_bits, width = len(bits), bitsets.n_words(len(bits))
    if mincount > n_objects:
        return Concepts(np.empty((0, width), np.uint64), np.empty(0, np.int64), bits, n_attributes)
    n_full, n_occurring = int((counts == n_objects).sum()), int((counts > 0).sum())
    n_branches = max(0, n_occurring - n_full)
    n_rows = n_objects if data[0] is None else len(data[0])
    listed = data[0] is None
    progress = _Watch("Mining", "concepts")
    progress.is_hopeless = is_hopeless
    with progress:
        branches = run_tasks(
            mine_branches,
            (*data, n_occurring, max(mincount, 1), limit),
            n_branches,
            np.dtype((np.uint64, (1 if listed else width + 1,))),
            (limit + 1) * (n_bits + 1) if listed else limit,
            progress,
            brief=(n_rows + 64 << min(n_branches, n_rows, 30)) * width <= 64 * _BRIEF_STEPS,
        )
    if branches is None:
        return None

    def concept(size: int, count: int) -> ndarray:
        if listed:
            return np.append(np.arange(size), ~count).view(np.uint64)[:, None]
        return np.append(bitsets.from_positions(np.arange(size), n_bits), np.uint64(count))[None]

    parts = [concept(n_full, n_objects), *reversed(branches)]
    if mincount == 0 and n_full < n_bits and not _has_full_row(data, n_bits):
        parts.append(concept(n_bits, 0))
    if listed:
        entries = np.concatenate(parts).view(np.int64).ravel()
        ends = np.flatnonzero(entries < 0)
        sizes, entries[ends] = ~entries[ends], n_bits
        lists = np.append(0, ends + 1), entries.astype(np.int32)
        intents = bitsets.from_lists(*lists, np.append(np.arange(n_bits), -1), n_bits)
    else:
        intents = np.concatenate([part[:, :width] for part in parts])
        sizes = np.concatenate([part[:, width] for part in parts]).view(np.int64)
    if len(sizes) > limit:
        return None
    return Concepts(intents, sizes, bits, n_attributes)


def _has_full_row(data: tuple[ndarray | None, ...], n_bits: int) -> bool:
    """Whether the bottom concept has an object, and so lies in a branch."""
    rows, _, row_ptr = data[:3]
    sizes = np.diff(np.asarray(row_ptr)) if rows is None else bitsets.sizes(rows)
    return bool(sizes.max(initial=0) == n_bits)
