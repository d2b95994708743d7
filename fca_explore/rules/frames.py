"""Tables of rules as DataFrames: ours, and that of mlxtend."""

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.names import Attributes
from fca_explore.rules.evidence import Evidence
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import UNKNOWN, RuleTable


def _named(table: RuleTable, rows: ndarray, attributes: Attributes, kind: type = tuple) -> ndarray:
    """The names in those sets of the pool; each distinct set is made once."""
    used, place = table.used(rows)
    names = attributes.tuples(table.sets.lists(used))
    return np.fromiter(map(kind, names), object, len(names))[place]


def columns(table: RuleTable, attributes: Attributes, counts: ndarray) -> dict[str, ndarray]:
    """The fields of each ``Rule``."""
    return {
        "premise": _named(table, table.premises, attributes),
        "conclusion": _named(table, table.conclusions, attributes),
        "count": counts,
        "support": table.in_batches(lambda part, _: part.share(part.weights)),
        "confidence": table.in_batches(lambda part, _: part.confidences),
        "lift": table.in_batches(lambda part, _: part.lifts),
    }


def to_frame(table: RuleTable, source: RuleSource) -> pd.DataFrame:
    evidence = Evidence(table, source)  # a new one, whose arrays the frame may keep
    judged = {"answered_lift": evidence.lifts, "p_value": evidence.p_values}
    own = columns(table, source.attributes, evidence.counts.copy())
    frame = pd.DataFrame(own | judged, copy=False)
    if (unknown := table.weights == UNKNOWN).any():
        frame["count"] = frame["count"].mask(unknown)
    return frame


def to_mlxtend(table: RuleTable, attributes: Attributes) -> pd.DataFrame:
    sides = zip(("antecedents", "consequents"), table.sides, strict=True)
    named = {name: _named(table, rows, attributes, frozenset) for name, rows in sides}
    return pd.DataFrame(named | _mlxtend_measures(table), copy=False)


def _mlxtend_measures(table: RuleTable) -> dict[str, ndarray]:
    """The numeric columns of mlxtend's ``association_rules``."""
    shares = table.share(table.sets.weights)
    left, right = shares[table.premises], shares[table.conclusions]
    both = table.share(table.weights)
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
