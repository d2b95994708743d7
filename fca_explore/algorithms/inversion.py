"""The rows of a context, from its concepts alone."""

import numpy as np

from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.intent_tree import IntentTree
from fca_explore.core.progress import Progress
from fca_explore.kernels.intent_tree import peel_counts

_SLICE = 2048


def rows_behind(concepts: Concepts) -> Incidence:
    """The context of all non-empty concepts, by Möbius inversion of their counts."""
    if not len(concepts):
        return concepts.lists_of(concepts.intents)
    tree, order = IntentTree.of(concepts.intents)
    intents, nodes = tree.packed, tree.nodes()
    own = concepts.counts.copy() if order is None else concepts.counts[order]
    with Progress("Rebuilding rows", "concepts", len(own)) as progress:
        for stop in range(len(own), 0, -_SLICE):
            peel_counts(intents, nodes, own, max(0, stop - _SLICE), stop)
            progress.update(len(own) - stop)
    return concepts.lists_of(np.repeat(intents, own, axis=0))
