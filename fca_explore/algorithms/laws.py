"""The laws that a finite lattice obeys. Each check gives concepts that break its law, or None."""

from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy import ndarray
lazy from scipy import sparse
lazy from scipy.sparse import csgraph

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress

MAX_CONCEPTS = 250_000
LAWS = ("distributive", "modular", "semidistributive", "atomistic", "complemented")
_AT_ONCE = 256

type Witness = tuple[int, ...] | None


def height(lattice: LatticeData) -> int:
    """The edges of the longest chain."""
    level, steps = np.arange(min(len(lattice), 1)), 0
    while len(level := np.unique(lattice.children.take_objects(level).indices)):
        steps += 1
    return steps


def width(lattice: LatticeData) -> int:
    """The largest antichain, which by Dilworth is as large as the fewest chains that cover all.

    Each unit of flow links a concept to one below it, and so saves a chain.
    """
    size, (upper, lower) = len(lattice), lattice.edges.T
    leaving, entering = np.arange(size), size + np.arange(size)
    source, sink = np.full(size, 2 * size), np.full(size, 2 * size + 1)
    tails = np.concatenate([source, entering, entering, upper])
    heads = np.concatenate([leaving, sink, leaving, size + lower])
    capacities = np.where(np.arange(len(tails)) < 2 * size, 1, size).astype(np.int32)
    ends = tails.astype(np.int32), heads.astype(np.int32)
    network = sparse.csr_array((capacities, ends), (2 * size + 2,) * 2)
    return size - int(csgraph.maximum_flow(network, 2 * size, 2 * size + 1).flow_value)


def _irreducibles(neighbours: Incidence) -> tuple[ndarray, ndarray]:
    """The concepts with one neighbour, and those neighbours."""
    found = np.flatnonzero(np.diff(neighbours.indptr) == 1)
    return found, neighbours.indices[neighbours.indptr[found]]


def _semidistributive(lattice: LatticeData) -> tuple[Witness, Witness]:
    """For meets and for joins. A law fails where an irreducible has two double arrows."""
    intents = lattice.concepts.intents
    (joins, below), (meets, above) = _irreducibles(lattice.children), _irreducibles(lattice.parents)
    own, lower = intents[joins], intents[below]
    partner, for_meets, for_joins = np.full(len(joins), -1), None, None
    for m, upper in zip(meets.tolist(), above.tolist(), strict=True):
        arrows = bitsets.containing(lower, intents[m]) & ~bitsets.containing(own, intents[m])
        found = np.flatnonzero(arrows & bitsets.containing(own, intents[upper]))
        if len(found) > 1 and not for_joins:
            for_joins = m, *joins[found[:2]].tolist()
        if len(again := found[partner[found] >= 0]) and not for_meets:
            for_meets = int(joins[again[0]]), int(partner[again[0]]), m
        if for_meets and for_joins:
            break
        partner[found] = m
    return for_meets, for_joins


def _modular(lattice: LatticeData) -> Witness:
    """It is modular when two concepts share a parent just if they share a child."""
    up, down = (side.to_sparse() for side in (lattice.parents, lattice.children))
    for start in range(0, len(lattice), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        siblings, spouses = up[some] @ down, down[some] @ up
        rows, others = (siblings != spouses).nonzero()
        if (apart := np.flatnonzero(rows + start != others)).size:
            return _pentagon(lattice, int(rows[apart[0]]) + start, int(others[apart[0]]))
    return None


def _pentagon(lattice: LatticeData, one: int, other: int) -> Witness:
    """Of two concepts that share a parent or a child only, one has a neighbour on its long side."""
    top, bottom = lattice.join([one, other]), lattice.meet([one, other])
    for a, b in (one, other), (other, one):
        for c in lattice.parents.row(a).tolist():
            if c != top and lattice.join([c, b]) == top and lattice.meet([c, b]) == bottom:
                return a, b, c
        for c in lattice.children.row(a).tolist():
            if c != bottom and lattice.join([c, b]) == top and lattice.meet([c, b]) == bottom:
                return c, b, a
    raise AssertionError("the cover relation is not that of a lattice")


def _atomistic(lattice: LatticeData) -> Witness:
    joins, below = _irreducibles(lattice.children)
    return tuple(joins[below != len(lattice) - 1][:1].tolist()) or None


def _complemented(lattice: LatticeData, modular: bool) -> Witness:
    """Complements have no atom below both, and share no attribute but the top's."""
    intents, last = lattice.concepts.intents, len(lattice) - 1
    atoms = lattice.parents.row(last)
    if last and (socle := lattice.join(atoms.tolist())):
        return (socle,)
    if modular:
        return None
    own, holders = intents & ~intents[0], bitsets.transposed(intents)
    of_atoms, everyone = own[atoms], bitsets.pack(np.ones(len(lattice), np.bool_))

    def meeting(attributes: ndarray) -> ndarray:
        return np.bitwise_or.reduce(holders[bitsets.positions(attributes)], axis=0)

    @cache
    def not_above(atom: int) -> ndarray:
        return meeting(intents[last] & ~intents[atom])

    def complements(concept: int) -> ndarray:
        below = atoms[bitsets.containing(of_atoms, own[concept])].tolist()
        return reduce(np.bitwise_and, map(not_above, below), everyone & ~meeting(own[concept]))

    settled = np.zeros(len(lattice), np.bool_)
    settled[[0, last]] = True
    with Progress("Looking for complements", "concepts", len(lattice)) as progress:
        for concept in (index for index in range(last) if not settled[index]):
            if not (found := complements(concept)).any():
                return (concept,)
            # The relation is mutual, and its lowest complement likely serves many like it.
            found |= complements(int(bitsets.positions(found)[-1]))
            settled |= bitsets.unpack(found, len(lattice))
            progress.update(concept)
    return None


def _witnesses(lattice: LatticeData) -> dict[str, Witness]:
    """For concepts that have a bottom, the last of them."""
    (for_meets, for_joins), pentagon = _semidistributive(lattice), _modular(lattice)
    return {
        "distributive": (pentagon[2], *pentagon[:2]) if pentagon else for_meets,
        "modular": pentagon,
        "semidistributive": for_meets or for_joins,
        "atomistic": _atomistic(lattice),
        "complemented": _complemented(lattice, modular=pentagon is None),
    }


def properties(
    lattice: LatticeData, has_bottom: bool, concept: Callable[[int], object]
) -> dict[str, Any]:
    """See ``Lattice.properties``; ``concept`` gives a witness from its index."""
    if len(lattice) > MAX_CONCEPTS:
        raise LimitError(
            f"The properties of {len(lattice):,} concepts take too long; the limit is "
            f"{MAX_CONCEPTS:,}. Take lat.project([...]), or lat.iceberg(minsupp=...)."
        )
    sizes = {"height": height(lattice), "width": width(lattice)}
    if not has_bottom:
        note = (
            "This iceberg lacks some meets, so no law of lattices applies. Mine the whole lattice."
        )
        return dict.fromkeys(LAWS) | sizes | {"witnesses": {}, "note": note}
    found = _witnesses(lattice)
    broken = {law: tuple(map(concept, indices)) for law, indices in found.items() if indices}
    return {law: law not in broken for law in LAWS} | sizes | {"witnesses": broken}
