"""The canonical (Duquenne-Guigues) basis, from the concepts alone."""

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.itemsets import closures_of
from fca_explore.algorithms.limits import MAX_INTENT_BYTES
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.intent_tree import in_numeric_order
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.progress import Progress
from fca_explore.kernels import pseudo_intents as k
from fca_explore.rules.table import RuleTable, rule_limit

_FIRST_NODES = 1 << 12
_STEP_BYTES = 20  # a row of steps and a link
_SLICE_STEPS = 1 << 24


def canonical_basis(concepts: Concepts, total: int, max_rules: float | None = None) -> RuleTable:
    """An implication for each frequent pseudo-intent: the greatest weight, then shortest, first."""
    intents, weights = concepts.intents, concepts.weights
    premises, closed = intents[:0], np.empty(0, np.int64)
    if len(concepts):
        intents, _, order = in_numeric_order(intents)
        weights = weights if order is None else weights[order]
        limit = rule_limit(max_rules, 64 + 40 * intents.shape[1])
        # Along a chain of intents, neither a size nor a weight comes twice.
        height = min(len(pd.unique(bitsets.sizes(intents))), len(pd.unique(weights)))
        premises, closed = _pseudo_intents(intents, len(concepts.bits), height + 2, limit)
    order = np.lexsort((bitsets.sizes(premises), -weights[closed]))
    premises, closed = premises.take(order, axis=0), closed[order]
    gained = intents.take(closed, axis=0) & ~premises
    set_weights = np.concatenate([weights[closed], concepts.weights[closures_of(concepts, gained)]])
    sets = Itemsets.like(concepts, np.concatenate([premises, gained]), set_weights)
    return RuleTable.of_halves(sets, weights[closed], total)


def _pseudo_intents(
    intents: ndarray, n_bits: int, n_frames: int, limit: int
) -> tuple[ndarray, ndarray]:
    """The pseudo-intents that lie in some intent, and the index of each one's closure."""
    if n_frames * n_bits * _STEP_BYTES > MAX_INTENT_BYTES:
        raise LimitError(
            f"The search for this basis needs more than 2 GiB, the limit, for {n_bits:,} "
            f"attributes on about {n_frames:,} levels. Project on fewer attributes, or take the "
            "basis of an iceberg."
        )
    columns, width = bitsets.transposed(intents), intents.shape[1]
    n_words, outside = columns.shape[1], np.flatnonzero(~bitsets.unpack(intents[0], n_bits))

    steps = np.empty((n_frames * n_bits, 2), np.int64)
    steps[: len(outside), k.BIT], steps[: len(outside), k.WITNESS] = outside, k.NONE
    below = np.empty((n_frames * n_words, 2), np.uint64)
    below[:n_words, 0], below[:n_words, 1] = np.arange(n_words), ~np.uint64(0)
    frames = np.zeros((n_frames, k.BELOW_END + 1), np.int64)
    frames[0, [k.END, k.ACTIVE, k.BELOW_END]] = len(outside), 1, n_words
    state = np.zeros(k.READY + 1, np.int64)
    # The empty set is a pseudo-intent unless it is the first intent; row 0 is ready for it.
    state[[k.NEXT_INTENT, k.NODES, k.LINKS, k.FOUND]] = 1, 1, len(steps), intents[0].any()
    search = (state, frames, steps, below, np.empty((3, width), np.uint64))

    links = np.empty(len(steps) + _FIRST_NODES, np.int32)
    masks, premises = (np.zeros((_FIRST_NODES, width), np.uint64) for _ in range(2))
    active, closed = (np.zeros(_FIRST_NODES, np.int32) for _ in range(2))
    nodes = np.full((_FIRST_NODES, 2), (k.NONE, 0), np.int32)
    with Progress("Finding implications", "concepts", len(intents)) as progress:
        while state[k.DEPTH] >= 0:
            if state[k.NODES] == len(nodes):
                # In place, and hardly past the limit, since wide rows fill the memory.
                more = min(len(nodes), max(limit - int(state[k.FOUND]), len(nodes) // 8))
                for array in links, masks, nodes, active, premises, closed:
                    array.resize((len(array) + more, *array.shape[1:]), refcheck=False)
            found = (premises, closed)
            k.search(intents, columns, *search, links, masks, nodes, active, *found, _SLICE_STEPS)
            if state[k.FOUND] > limit:
                raise LimitError(
                    f"This basis has more than {limit:,} implications, the limit. Take the basis "
                    "of an iceberg, such as ctx.lattice(mincount=1), which leaves out the "
                    "implications that no object supports, or raise the limit with max_rules=."
                )
            progress.update(int(state[k.NEXT_INTENT]))
    return premises[: state[k.FOUND]], closed[: state[k.FOUND]]
