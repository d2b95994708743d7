"""Association rules with a given conclusion, or with given attributes in the premise.

A rule's confidence depends on the closure of its premise alone. So the concepts that make good
premises are found first, and only the itemsets that close to one of them are listed.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.itemsets import generators, meets_by_bit
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.arrays import grown
from fca_explore.core.concepts import Concepts
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.significance import ratio
from fca_explore.rules.request import Request, too_many_rules
from fca_explore.rules.table import RuleTable, rule_limit


def _hit(concepts: Concepts, rows: ndarray, groups: list[ndarray]) -> ndarray:
    """Which packed rows have an attribute of each group."""
    found = np.ones(len(rows), np.bool_)
    for group in groups:
        found &= (rows & concepts.mask(group)).any(axis=1)
    return found


def _premises(
    lattice: LatticeData, request: Request, good: ndarray, barred: ndarray, n_concluded: int
) -> tuple[ndarray, ndarray]:
    """The premises that close to a ``good`` concept and have no ``barred`` bit; their closures."""
    concepts = lattice.concepts
    good = good & _hit(concepts, concepts.intents, request.premise)
    longest = len(concepts.bits) if request.max_size is None else request.max_size - n_concluded
    rows, closures = generators(
        concepts, lattice.parents, good, barred, longest, request.max_itemsets
    )
    kept = _hit(concepts, rows, request.premise) & (rows.any(axis=1) | request.empty_premises)
    return rows[kept], closures[kept]


def _conclusions(
    lattice: LatticeData, groups: list[ndarray], bits: frozenset[int], meets: ndarray
) -> Iterator[tuple[frozenset[int], ndarray]]:
    """The frequent choices of a bit from each group, each with every concept's meet with it."""
    if not groups:
        yield bits, meets
        return
    positions = lattice.concepts.position[groups[0]]
    chosen = np.sort(positions[positions >= 0])
    for p, with_bit in meets_by_bit(lattice.concepts, lattice.parents, "Finding rules", chosen):
        further = np.append(with_bit, len(lattice))[meets]
        if further[0] < len(lattice):
            yield from _conclusions(lattice, groups[1:], bits | {p}, further)


def rules_to(lattice: LatticeData, request: Request) -> RuleTable:
    """The rules whose conclusion is one attribute for each name asked for."""
    concepts, width = lattice.concepts, lattice.concepts.intents.shape[1]
    limit, n_rules, seen = rule_limit(request.max_rules, 32 + 8 * width), 0, set()
    weights, empty = np.append(concepts.weights, 0), concepts.weights[:0]
    parts = [(concepts.intents[:0], empty, empty, empty)]
    heads: list[ndarray] = []
    head_weights = []
    every = np.arange(len(concepts))
    for bits, meets in (
        _conclusions(lattice, request.conclusion, frozenset(), every) if len(every) else ()
    ):
        if bits in seen or len(bits) > request.max_conclusion:
            continue
        seen.add(bits)
        confident = request.confidence.admits(ratio(weights[meets], concepts.weights, 1))
        head = bitsets.from_positions(np.array([*bits]), 64 * width)
        good = confident & (meets < len(concepts))
        rows, closures = _premises(lattice, request, good, head, len(bits))
        n_rules += len(rows)
        if n_rules > limit:
            raise too_many_rules(limit)
        parts.append(
            (rows, weights[closures], weights[meets[closures]], np.full(len(rows), len(heads)))
        )
        heads.append(head)
        head_weights.append(weights[meets[0]])
    rows, of_premise, of_rule, which = map(np.concatenate, zip(*parts, strict=True))
    sets = Itemsets.like(
        concepts, np.vstack([rows, *heads]), np.append(of_premise, np.array(head_weights, np.int64))
    )
    return RuleTable(sets, np.arange(n_rules), n_rules + which, of_rule, lattice.total)


def rules_from(lattice: LatticeData, request: Request) -> RuleTable:
    """The rules whose premise has each name asked for.

    Conclusions grow by one attribute at a time, and one that lost the confidence never regains it.
    """
    concepts, wanted = lattice.concepts, request.confidence
    width, weights = concepts.intents.shape[1], concepts.weights
    limit, good = rule_limit(request.max_rules, 32 + 16 * width), np.ones(len(concepts), np.bool_)
    if wanted.most < 1:
        upper, lower = lattice.edges.T
        good = np.isin(np.arange(len(good)), upper[weights[lower] / weights[upper] >= wanted.least])
    bodies, closures = _premises(lattice, request, good, np.zeros(width, np.uint64), 1)
    n = len(bodies)
    room = np.full(n, request.max_conclusion, np.int32)
    if request.max_size is not None:
        room = np.minimum(room, request.max_size - bitsets.sizes(bodies))
    # Each rule's premise, the concepts of both sides and of its conclusion, and its conclusion.
    body, whole, concluded = np.arange(n, dtype=np.int32), closures, np.zeros(n, np.int32)
    heads = np.zeros((n, width), np.uint64)
    below = concepts.intents[_hit(concepts, concepts.intents, request.premise)]
    met = bitsets.positions(np.bitwise_or.reduce(below, axis=0))
    for p, meets in meets_by_bit(concepts, lattice.parents, "Finding rules", met):
        word, bit = p // 64, np.uint64(1 << p % 64)
        old = np.flatnonzero((meets < len(concepts)).take(whole[:n]))
        old = old[(room[old] > 0) & (bodies[body[old], word] & bit == 0)]
        old = old[
            ratio(weights[meets[whole[old]]], weights[closures[body[old]]], 1) >= wanted.least
        ]
        if n + len(old) - len(bodies) > limit:
            raise too_many_rules(limit)
        if n + len(old) > len(body):
            body, whole, concluded, room, heads = (
                grown(array, n, 2 * n) for array in (body, whole, concluded, room, heads)
            )
        new = slice(n, n + len(old))
        n += len(old)
        body[new], room[new], heads[new] = body[old], room[old] - 1, heads[old]
        whole[new], concluded[new] = meets[whole[old]], meets[concluded[old]]
        heads[new, word] |= bit
    kept = np.arange(len(bodies), n)
    kept = kept[wanted.admits(ratio(weights[whole[kept]], weights[closures[body[kept]]], 1))]
    used, premises = np.unique(body[kept], return_inverse=True)
    conclusions, first = bitsets.group(heads[kept])
    sets = Itemsets.like(
        concepts,
        np.concatenate([bodies[used], heads[kept[first]]]),
        weights[np.concatenate([closures[used], concluded[kept[first]]])],
    )
    return RuleTable(sets, premises, len(used) + conclusions, weights[whole[kept]], lattice.total)
