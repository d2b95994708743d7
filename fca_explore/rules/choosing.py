"""Which rules of a table to show, and in what order."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from fca_explore.core.names import Attributes, OneOrMore, as_names, unknown
from fca_explore.core.threshold import Threshold
from fca_explore.rules.evidence import Evidence
from fca_explore.rules.request import Confidence
from fca_explore.rules.table import UNKNOWN, RuleTable


def by_measures(
    table: RuleTable,
    evidence: Evidence,
    threshold: Threshold,
    minconf: float | None,
    maxconf: float | None,
    minlift: float | None,
) -> ndarray:
    """Which rules pass these tests of ``Rules.filter``."""
    sizes = evidence.counts if threshold.by_rows else table.weights
    keep = sizes >= (threshold.count(table.total) or UNKNOWN)
    if minconf is not None or maxconf is not None:
        wanted = Confidence.parse(0 if minconf is None else minconf, maxconf)
        keep &= wanted.admits(table.confidences)
    if minlift is not None:
        if not isinstance(minlift, int | float | np.number) or minlift != minlift:
            raise ValueError(f"minlift must be a number, such as 1.2, not {minlift!r}.")
        keep &= table.lifts >= minlift
    return keep


def by_names(
    table: RuleTable,
    attributes: Attributes,
    premise: OneOrMore,
    conclusion: OneOrMore,
    having: OneOrMore,
    text: str,
    side: str | None,
) -> ndarray:
    """Likewise."""
    keep = np.ones(len(table), np.bool_)
    sides = {"premise": [table.premises], "conclusion": [table.conclusions], None: table.sides}
    if side not in [*sides]:
        raise unknown("side", side, filter(None, sides))
    for names, where in zip((premise, conclusion, having), sides.values(), strict=True):
        for name in as_names(names):
            keep &= table.holding(attributes.locate_with_columns(name), where)
    for word in str(text or "").casefold().split():
        matching = np.flatnonzero([word in name.casefold() for name in attributes.all])
        keep &= table.holding(matching, sides[side])
    return keep


def order(table: RuleTable, evidence: Evidence, by: OneOrMore, ascending: bool) -> ndarray:
    """The stable order by some columns. A missing figure is NaN, which comes last."""
    columns: dict[str, Callable[[], ndarray]] = {
        "count": lambda: np.where(evidence.counts == UNKNOWN, np.nan, evidence.counts),
        "support": lambda: table.share(table.weights),
        "confidence": lambda: table.confidences,
        "lift": lambda: table.lifts,
        "answered_lift": lambda: evidence.lifts,
        "p_value": lambda: evidence.p_values,
        "premise": lambda: table.sizes(table.premises),
        "conclusion": lambda: table.sizes(table.conclusions),
    }
    keys = []
    for name in as_names(by):
        if name not in columns:
            raise unknown("column to sort by", name, columns)
        keys.append(columns[name]() * (1 if ascending else -1))
    return np.lexsort(keys[::-1]) if keys else np.arange(len(table))
