"""Measures of interest under the names, and in the order, that mlxtend gives them."""

import numpy as np
from numpy import ndarray

from fca_explore.rules.table import RuleTable


def mlxtend_measures(table: RuleTable) -> dict[str, ndarray]:
    """The numeric columns of mlxtend's ``association_rules``."""
    shares = table.share(table.sets.weights)
    left, right, both = (
        shares[table.premises],
        shares[table.conclusions],
        table.share(table.weights),
    )
    confidence, leverage = table.confidences, both - left * right
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.maximum(both * (1 - left), left * (right - both))
        return {
            "antecedent support": left,
            "consequent support": right,
            "support": both,
            "confidence": confidence,
            "lift": table.lifts,
            "representativity": np.ones(len(table)),
            "leverage": leverage,
            "conviction": np.where(confidence < 1, (1 - right) / (1 - confidence), np.inf),
            "zhangs_metric": np.where(spread == 0, 0, leverage / spread),
            "jaccard": both / (left + right - both),
            "certainty": np.where(right == 1, 0, (confidence - right) / (1 - right)),
            "kulczynski": (confidence + both / right) / 2,
        }
