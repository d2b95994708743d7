"""The frequent itemsets and key sets of an iceberg, with supports inferred and never counted.

An itemset has the support of its closure, and the closure of X + m is the meet of the concepts
of X and of m. So the itemsets over the first attributes give those over one more.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.limits import size_limit
from fca_explore.core import bitsets
from fca_explore.core.arrays import grown
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.kernels.itemsets import first_holders, meet_with

MAX_ITEMSETS = 20_000_000
_NAMED_AT_ONCE = 1 << 16
_SLICE_STEPS = 1 << 26


@dataclass(frozen=True)
class Listing:
    """Packed sets, each after its subsets, with the index of each one's concept.

    ``without[i, j]`` is set ``i`` without its item number ``j``, for ``j`` below ``sizes[i]``.
    """

    rows: ndarray
    closures: ndarray
    sizes: ndarray
    without: ndarray


def meets_by_bit(
    concepts: Concepts, parents: Incidence, title: str, bits: ndarray | None = None
) -> Iterator[tuple[int, ndarray]]:
    """For each bit, every concept's meet with that attribute, or ``len(concepts)`` if none."""
    meets, loaded = np.empty(len(concepts), np.int32), -1
    chosen = range(len(concepts.bits)) if bits is None else bits.tolist()
    with Progress(title, "attributes", len(chosen)) as progress:
        for done, p in enumerate(chosen):
            if p // 64 != loaded:
                loaded = p // 64
                words = concepts.intents[:, loaded].copy()
            meet_with(words, p, parents.indptr, parents.indices, meets)
            yield p, meets
            progress.update(done)


def _longest(concepts: Concepts) -> int:
    return int(bitsets.sizes(concepts.intents).max(initial=0))


def count_itemsets(concepts: Concepts, parents: Incidence) -> int:
    """The number of frequent itemsets, in time that depends on the iceberg alone."""
    if not len(concepts):
        return 0
    longest = _longest(concepts)
    if concepts.has_bottom:
        return 1 << longest
    ways = np.zeros(len(concepts), np.int64 if len(concepts) << longest < 2**63 else object)
    ways[0] = 1
    for _, meets in meets_by_bit(concepts, parents, "Counting itemsets"):
        frequent = np.flatnonzero(meets < len(concepts))
        np.add.at(ways, meets[frequent], ways[frequent])
    return int(ways.sum())


def list_itemsets(
    concepts: Concepts,
    parents: Incidence,
    keys_only: bool,
    max_size: int | None,
    max_itemsets: float | None,
) -> Listing:
    """The frequent itemsets of at most ``max_size`` items, or only the keys among them."""
    width, longest = concepts.intents.shape[1], _longest(concepts)
    limit = size_limit("max_itemsets", max_itemsets, MAX_ITEMSETS, 8 * width)
    if max_size is not None:
        longest = min(longest, whole_number("max_size", max_size))
    if keys_only:
        # The subsets of a key all have different closures.
        longest = min(longest, len(concepts).bit_length())
    elif 1 << longest > limit or (max_size is None and count_itemsets(concepts, parents) > limit):
        raise _too_many(limit, keys_only)

    n = min(1, len(concepts))
    rows, without = np.zeros((1, width), np.uint64), np.zeros((1, longest), np.int32)
    closures, sizes, extended = np.zeros((3, 1), np.int32)
    for p, meets in meets_by_bit(concepts, parents, "Listing itemsets"):
        old = np.flatnonzero((meets < len(concepts)).take(closures[:n]))
        old = old[sizes[old] < longest]
        reached, subsets = meets[closures[old]], without.take(old, axis=0)
        if keys_only:
            unused = np.arange(longest) >= sizes[old, None]
            differs = (unused | (meets[closures[subsets]] != reached[:, None])).all(axis=1)
            is_key = differs & (reached != closures[old])
            old, reached, subsets = old[is_key], reached[is_key], subsets[is_key]
        if n + len(old) > limit:
            raise _too_many(limit, keys_only)
        if n + len(old) > len(rows):
            rows, without, closures, sizes, extended = (
                grown(array, n, 2 * n) for array in (rows, without, closures, sizes, extended)
            )
        new = slice(n, n + len(old))
        n += len(old)
        extended[old] = np.arange(new.start, n)
        rows[new], closures[new], sizes[new] = rows.take(old, axis=0), reached, sizes[old] + 1
        rows[new, p // 64] |= np.uint64(1 << p % 64)
        without[new] = extended[subsets]
        without[extended[old], sizes[old]] = old
    return Listing(rows[:n], closures[:n], sizes[:n], without[:n])


def generators(
    concepts: Concepts,
    parents: Incidence,
    wanted: ndarray,
    barred: ndarray,
    longest: int,
    max_itemsets: float | None,
) -> tuple[ndarray, ndarray]:
    """The sets of up to ``longest`` bits, none ``barred``, that close to a ``wanted`` concept.

    It gives them packed, with their closures. A set that can grow into none is never made.
    """
    width = concepts.intents.shape[1]
    limit = size_limit("max_itemsets", max_itemsets, MAX_ITEMSETS, 8 * width)
    if longest < 0 or not wanted.any():
        return concepts.intents[:0], np.zeros(0, np.int32)
    below = np.empty(len(concepts), np.int32)
    meet_with(wanted.astype(np.uint64), 0, parents.indptr, parents.indices, below)
    above = np.flatnonzero(below < len(concepts))
    concepts, wanted = concepts.take(above), wanted[above]
    parents = parents.take_objects(above).take_attributes(above)
    bits = bitsets.positions(np.bitwise_or.reduce(concepts.intents, axis=0) & ~barred)

    # The last bit from which on the bits still lead from a concept to a wanted one.
    last = np.append(np.where(wanted, 64 * width, -1), -1)
    for p, meets in meets_by_bit(concepts, parents, "Finding premises", bits[::-1]):
        last[np.flatnonzero((last[:-1] < 0) & (last[meets] > p))] = p

    n, rows = 1, np.zeros((1, width), np.uint64)
    closures, sizes = np.zeros((2, 1), np.int32)
    for p, meets in meets_by_bit(concepts, parents, "Listing premises", bits):
        old = np.flatnonzero((last[meets] > p).take(closures[:n]))
        old = old[sizes[old] + ~wanted[meets[closures[old]]] < longest]
        if n + len(old) > limit:
            raise _too_many(limit, False)
        if n + len(old) > len(rows):
            rows, closures, sizes = (grown(array, n, 2 * n) for array in (rows, closures, sizes))
        new = slice(n, n + len(old))
        n += len(old)
        rows[new], closures[new], sizes[new] = rows[old], meets[closures[old]], sizes[old] + 1
        rows[new, p // 64] |= np.uint64(1 << p % 64)
    found = np.flatnonzero(wanted[closures[:n]])
    return rows[found], above[closures[found]].astype(np.int32)


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 0:
        raise ValueError(f"{name} is a whole number of attributes, 0 or more, not {value!r}.")
    return int(value)


def _too_many(limit: int, keys_only: bool) -> LimitError:
    return LimitError(
        f"This lattice has more than {limit:,} {'key sets' if keys_only else 'frequent itemsets'}, "
        "the limit. Take an iceberg of it, keep to small sets with max_size=, or raise the limit "
        "with max_itemsets=. The concepts, the two bases and count_itemsets() need no such list."
    )


def set_table(lattice: LatticeData, title: str, rows: ndarray, closures: ndarray) -> pd.DataFrame:
    order = np.argsort(bitsets.sizes(rows), kind="stable")
    sets, closures = np.empty(len(rows), object), closures[order].astype(np.int64)
    with Progress("Naming", "sets", len(rows)) as progress:
        for start in range(0, len(rows), _NAMED_AT_ONCE):
            some = slice(start, start + _NAMED_AT_ONCE)
            names = lattice.attributes.tuples(lattice.concepts.lists_of(rows[order[some]]))
            sets[some] = np.fromiter(names, object, len(names))
            progress.update(start)
    measures = {"count": lattice.concepts.counts[closures], "support": lattice.supports(closures)}
    return pd.DataFrame({title: sets, **measures, "concept": closures})


def closures_of(concepts: Concepts, sets: ndarray) -> ndarray:
    """The greatest concept that has each packed set, or -1 if the set is infrequent."""
    found = np.full(len(sets), -1, np.int64)
    if len(concepts):
        columns = bitsets.transposed(concepts.intents)
        starts = (columns != 0).argmax(axis=1)
        step = max(1, _SLICE_STEPS // columns.shape[1])
        with Progress("Looking up supports", "sets", len(sets)) as progress:
            for at in range(0, len(sets), step):
                first_holders(sets[at : at + step], columns, starts, found[at : at + step])
                progress.update(at)
    return found
