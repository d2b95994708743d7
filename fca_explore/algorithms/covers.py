"""The edges of the line diagram, from the intents alone (see ``kernels.covers``)."""

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.intent_tree import IntentTree
from fca_explore.core.progress import Progress
from fca_explore.core.threads import run_tasks, runs_of
from fca_explore.kernels.covers import keep_covers, link_branches
from fca_explore.kernels.intent_tree import END, GENERATOR

MAX_EDGES = 300_000_000
_BRIEF_CONCEPTS = 6000


def cover_edges(intents: ndarray | IntentTree) -> ndarray:
    """The pairs (upper, lower) of neighbours among distinct sets closed under intersection."""
    if len(intents) < 2:
        return np.empty((0, 2), np.int32)
    tree, order = (intents, None) if isinstance(intents, IntentTree) else IntentTree.of(intents)
    nodes, roots = tree.nodes(), np.flatnonzero(tree.parents == 0)[1:]
    root_of, in_doubt = np.zeros(tree.n_bits, np.int32), np.zeros(len(tree), np.bool_)
    root_of[nodes[roots, GENERATOR]] = roots
    brief = len(tree) <= _BRIEF_CONCEPTS
    runs = runs_of(nodes[roots, END] - roots, brief)
    with Progress("Linking", "edges") as progress:
        parts = run_tasks(
            link_branches,
            (nodes, tree.added.indptr, tree.added.indices, roots, root_of, in_doubt, runs),
            len(runs),
            np.dtype((np.int32, (3,))),
            MAX_EDGES,
            progress,
            brief,
        )
    if parts is None:
        raise LimitError(
            f"This lattice has more than {MAX_EDGES:,} edges, the limit. "
            "Take an iceberg of it first, with lat.iceberg(minsupp=...)."
        )
    doubted = np.flatnonzero(in_doubt)
    slots, rows = bitsets.inverse(doubted, len(tree)), tree.rows(doubted)
    linked, edges = np.zeros(rows.shape, np.uint64), np.empty((sum(map(len, parts)), 2), np.int32)
    n_edges = 0
    for links in reversed(parts):
        n_edges = keep_covers(links, slots, rows, linked, edges, n_edges)
    return edges[:n_edges] if order is None else order[edges[:n_edges]]
