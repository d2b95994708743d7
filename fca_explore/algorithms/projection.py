"""Projection of a lattice on some attributes (Kwuida et al., section 4).

Two concepts are equivalent when their intents agree on the kept attributes. Each class becomes
one concept, with the count of its greatest member, its representative. The paper links two
classes whenever two members are neighbours, which also yields pairs that are not covers; the
edges therefore come from ``algorithms.covers``, like those of any lattice.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData, Restricted, Subcontext
from fca_explore.algorithms.limits import mine_within_limit
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.names import unknown
from fca_explore.kernels import classes as kernels
from fca_explore.kernels.classes import UNMARKED


@dataclass(frozen=True)
class Traversal:
    """The concepts that a method looked at, in its order, and the representatives, ascending."""

    visited: ndarray | None
    representatives: ndarray


def _own_leaders(leader: ndarray) -> ndarray:
    return np.flatnonzero(leader == np.arange(len(leader)))


def depth_first(intents: ndarray, mask: ndarray, diagram: LatticeData) -> Traversal:
    """DFS: walk down paths, and look a new node's class up among its neighbours."""
    down, up = diagram.children, diagram.parents
    leader, visited = np.full((2, len(intents)), UNMARKED, np.int32)
    kernels.depth_first(
        intents, mask, down.indptr, down.indices, up.indptr, up.indices, leader, visited
    )
    return Traversal(visited, _own_leaders(leader))


def breadth_first(intents: ndarray, mask: ndarray, diagram: LatticeData) -> Traversal:
    """BFS: a node opens a class only when all its parents are marked and none is equivalent."""
    down = diagram.children
    leader, queue = np.full((2, len(intents)), UNMARKED, np.int32)
    waiting = np.diff(diagram.parents.indptr)
    kernels.breadth_first(intents, mask, down.indptr, down.indices, waiting, leader, queue)
    return Traversal(queue, _own_leaders(leader))


def leading_bits_sort(intents: ndarray, mask: ndarray, diagram: LatticeData) -> Traversal:
    """LBS: sort on the kept bits, which makes each class one run, led by its greatest member."""
    leading = intents & mask
    order = np.lexsort(leading.T)
    leading = leading.take(order, axis=0)
    opens = np.append(True, (leading[1:] != leading[:-1]).any(axis=1))
    return Traversal(order, np.sort(order[opens]))


def bottom_up(intents: ndarray, mask: ndarray, diagram: LatticeData) -> Traversal:
    """BUS: in the filter of the concept (N', N''), delete the other attributes one by one.

    Where N is infrequent, an iceberg's missing bottom stands in for that concept, and its filter
    is the whole iceberg.
    """
    holders = np.flatnonzero(bitsets.containing(intents, mask))
    start = intents[holders[0]] if len(holders) else np.bitwise_or.reduce(intents, axis=0)
    nodes = np.flatnonzero(bitsets.within(intents, start))
    collapsed, left = [], start.copy()
    for attribute in bitsets.positions(start & ~mask):
        left[attribute >> 6] ^= np.uint64(1) << np.uint64(attribute & 63)
        upper = bitsets.group(intents.take(nodes, axis=0), left)[1]
        collapsed.append(np.delete(nodes, upper)[::-1])
        nodes = nodes[upper]
    return Traversal(np.concatenate([*collapsed, nodes[::-1]]), nodes)


def hashing(intents: ndarray, mask: ndarray, diagram: LatticeData) -> Traversal:
    """One pass that hashes the masked intents. A class's first concept is its greatest."""
    return Traversal(None, bitsets.group(intents, mask)[1])


METHODS: dict[str, Callable[[ndarray, ndarray, LatticeData], Traversal]] = {
    "dfs": depth_first,
    "bfs": breadth_first,
    "lbs": leading_bits_sort,
    "bus": bottom_up,
    "hash": hashing,
    "auto": hashing,
}


def collapse(concepts: Concepts, attributes: ndarray, representatives: ndarray) -> Concepts:
    """The projection on the ascending ``attributes``, which are numbered afresh."""
    kept = bitsets.positions(concepts.mask(attributes))
    bits, position = (
        np.searchsorted(attributes, concepts.bits[kept]),
        bitsets.inverse(kept, len(concepts.bits)),
    )
    intents = bitsets.move_bits(concepts.rows(representatives), position, len(kept))
    counts = concepts.counts.take(representatives)
    weighing = concepts.weighing and concepts.weighing.take(representatives)
    return Concepts(intents, counts, bits, len(attributes), weighing=weighing)


@dataclass(frozen=True, eq=False)
class Projection(Restricted):
    visited: ndarray | None

    @cached_property
    def correspondence(self) -> tuple[ndarray, ndarray]:
        classes = bitsets.find(self.concepts.intents, self.intents_of(self.origin))
        return classes, np.unique(classes, return_index=True)[1]


def project(lattice: LatticeData, kept: ndarray, method: str = "auto") -> Projection:
    """The projection on the ascending attributes ``kept``."""
    if method not in (known := (*METHODS, "ctx")):
        raise unknown("projection method", method, known)
    concepts, source, visited = lattice.concepts, lattice.source, None
    if method == "ctx":
        whole = lattice.need_context("context to mine")
        crosses, most = whole.incidence.take_attributes(kept), max(len(lattice), 1)
        result = mine_within_limit(crosses, lattice.threshold, most, units=whole.units)
    else:
        traverse = METHODS[method if len(lattice) else "hash"]
        traversal = traverse(concepts.intents, concepts.mask(kept), lattice)
        result, visited = collapse(concepts, kept, traversal.representatives), traversal.visited
    names, context = (
        lattice.attributes.take(kept),
        source and Subcontext(source, None, kept, source.remarks),
    )
    return Projection(
        result, names, lattice.n_objects, lattice.threshold, context, lattice, visited
    )
