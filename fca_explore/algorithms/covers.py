"""The edges of the line diagram, from the intents alone (see ``kernels.covers``)."""

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.progress import Progress
from fca_explore.core.threads import run_tasks
from fca_explore.kernels.covers import PARENT, build_tree, keep_covers, link_branches

MAX_EDGES = 300_000_000
_BRIEF_CONCEPTS = 2000


def intent_tree(intents: ndarray) -> tuple[ndarray, ndarray, ndarray | None]:
    """The intents in numeric order, their tree, and the order if they had to be sorted."""
    intents, order = np.ascontiguousarray(intents), None
    tree = np.empty((len(intents), 3), np.int32)
    if not build_tree(intents, tree):
        order = bitsets.numeric_order(intents).astype(np.int32)
        intents = intents.take(order, axis=0)
        build_tree(intents, tree)
    return intents, tree, order


def cover_edges(intents: ndarray) -> ndarray:
    """The pairs (upper, lower) of neighbours among distinct sets closed under intersection."""
    if len(intents) < 2:
        return np.empty((0, 2), np.int32)
    intents, tree, order = intent_tree(intents)
    roots = np.flatnonzero(tree[:, PARENT] == 0)[1:]
    with Progress("Linking", "edges") as progress:
        branches = run_tasks(
            link_branches,
            (intents, tree, roots),
            len(roots),
            np.dtype((np.int32, (2,))),
            MAX_EDGES,
            progress,
            brief=len(intents) <= _BRIEF_CONCEPTS,
        )
    if branches is None:
        raise LimitError(
            f"This lattice has more than {MAX_EDGES:,} edges, the limit. "
            "Take an iceberg of it first, with lat.iceberg(minsupp=...)."
        )
    edges = np.empty((sum(map(len, branches)), 2), np.int32)
    linked = np.zeros(intents.shape, np.uint64)
    n_edges = 0
    for root, links in zip(roots.tolist(), branches, strict=True):
        n_edges = keep_covers(intents, links, root, linked, edges, n_edges)
    return edges[:n_edges] if order is None else order[edges[:n_edges]]
