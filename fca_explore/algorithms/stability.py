"""Kuznetsov's stability: the share of an extent's subsets that have the same intent.

On large data it rounds to 1, so what is kept is ``1 - stability`` as ``factor * 2**-gap``.
"""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.covers import cover_edges
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.miner import mine
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.weights import no_weighted_meaning
from fca_explore.kernels.structure import instabilities

TOLERANCE = 1e-9
STEPS = 4_000_000_000
HELPING_CONCEPTS = 500_000
_WINDOW = 100  # 2**31 subconcepts this much smaller add up to less than a rounding error
_HALVES = np.ldexp(1.0, -np.arange(1080))


@dataclass(frozen=True)
class Instability:
    """For each concept, the gap, and a lower and an upper bound of the factor."""

    gaps: ndarray
    factors: ndarray

    def take(self, chosen: ndarray) -> Instability:
        return Instability(self.gaps[chosen], self.factors[chosen])

    def bounds(self, log: bool) -> tuple[ndarray, ndarray, ndarray]:
        """Lower and upper bounds of the stability or of -log2(1 - stability); where they meet."""
        gaps = self.gaps[:, None]
        with np.errstate(divide="ignore"):
            ends = gaps - np.log2(self.factors) if log else 1 - np.ldexp(self.factors, -gaps)
        upper, lower = ends.T
        return lower, upper, np.isclose(lower, upper, rtol=0, atol=TOLERANCE)


def _from_concepts(concepts: Concepts, edges: ndarray, mincount: int, steps: int) -> Instability:
    size, counts = len(concepts), concepts.counts
    # Each attribute outside an intent may give one lower neighbour that the iceberg lacks.
    lacking = (concepts.n_attributes - bitsets.sizes(concepts.intents)) * (mincount > 0)
    nearest = np.full(size, mincount - 1)
    np.maximum.at(nearest, edges[:, 0], counts[edges[:, 1]])
    hidden = np.ldexp(lacking.astype(np.float64), mincount - 1 - nearest)
    children = Incidence.from_pairs(edges[:, 0], edges[:, 1], (size, size))
    lists, gaps = (children.indptr, children.indices), counts - nearest
    factors, scratch = np.zeros((size, 2)), np.full((2, size), -1, np.int32)
    with Progress("Stability", "concepts", size) as progress:
        left = size
        while left:
            # The lowest concepts are cheap, and leave their share of the steps to the higher ones.
            budget = steps // left
            left, spent = instabilities(
                lists, counts, gaps, hidden, _HALVES, _WINDOW, budget, left, scratch, factors
            )
            steps = max(0, steps - spent)
            progress.update(size - left)
    return Instability(gaps, factors)


def stability(
    concepts: Concepts,
    edges: ndarray,
    mincount: int,
    incidence: Incidence | None,
    log: bool,
    steps: int = STEPS,
) -> tuple[ndarray, ndarray, ndarray]:
    """See ``Instability.bounds``. An iceberg is mined deeper while that is needed and cheap."""
    bounds = _from_concepts(concepts, edges, mincount, steps).bounds(log)
    floor, margin = mincount, _WINDOW
    while incidence is not None and floor and not bounds[2].all():
        floor, margin = max(0, mincount - margin), 4 * margin
        deeper = mine(incidence, floor, max(HELPING_CONCEPTS, 2 * len(concepts)))
        if deeper is None:
            break
        own = bitsets.move_bits(concepts.intents, deeper.position[concepts.bits], len(deeper.bits))
        found = _from_concepts(deeper, cover_edges(deeper.intents), floor, steps)
        bounds = found.take(bitsets.find(deeper.intents, own)).bounds(log)
    return bounds


def bounds_of(lattice: LatticeData, log: bool) -> tuple[ndarray, ndarray, ndarray]:
    """``stability`` for the concepts of a lattice."""
    if lattice.weighted:
        raise no_weighted_meaning("Stability, which counts subsets of rows,")
    crosses = lattice.context.incidence if lattice.mincount and lattice.context else None
    return stability(lattice.concepts, lattice.edges, lattice.mincount, crosses, log)


def most_stable(lattice: LatticeData, k: int) -> ndarray:
    """The ``k`` concepts with objects whose lower bounds are greatest; on a tie, the earlier."""
    lower, held = bounds_of(lattice, log=True)[0], np.flatnonzero(lattice.concepts.counts)
    return held[np.argsort(-lower[held], kind="stable")[:k]]
