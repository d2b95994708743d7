"""The Luxenburger basis: a rule for each edge of the line diagram that is confident enough."""

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.itemsets import closures_of
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.threshold import fraction
from fca_explore.rules.table import RuleTable


def least_confidence(minconf: float) -> float:
    """The float to compare a quotient of weights with.

    Rounding is monotone, so a quotient that reaches the typed value also reaches this float.
    """
    return float(fraction(minconf, "minconf"))


def confidences(weights: ndarray, edges: ndarray) -> ndarray:
    """For each edge (upper, lower), the confidence of the rule from upper to lower."""
    return weights[edges[:, 1]] / weights[edges[:, 0]]


def arrows(weights: ndarray, edges: ndarray, minconf: float) -> ndarray:
    """Which edges (upper, lower) are rules at ``minconf``, as a boolean mask."""
    return confidences(weights, edges) >= least_confidence(minconf)


def luxenburger_basis(concepts: Concepts, edges: ndarray, minconf: float, total: int) -> RuleTable:
    """One rule for each arrow, in the order of ``edges``, among objects of weight ``total``."""
    upper, lower = edges[arrows(concepts.weights, edges, minconf)].T
    used, premises = np.unique(upper, return_inverse=True)
    gained = concepts.intents[lower] & ~concepts.intents[upper]
    conclusions, first = bitsets.group(gained)
    sets = Itemsets.like(
        concepts,
        np.concatenate([concepts.intents[used], gained[first]]),
        concepts.weights[np.concatenate([used, closures_of(concepts, gained[first])])],
    )
    return RuleTable(sets, premises, conclusions + len(used), concepts.weights[lower], total)
