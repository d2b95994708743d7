"""One rule, and what a table of rules knows about the data behind it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd
from numpy import ndarray

from fca_explore.api.display import braces, plural
from fca_explore.core.names import Attributes

if TYPE_CHECKING:
    from fca_explore.api.concept_order import ConceptOrder
    from fca_explore.api.cross_table import CrossTable


class RuleSource:
    """The attributes that rules speak of. Subclasses add the data that the rules came from."""

    has_counts = False
    """Whether counts are those of objects with a set of attributes, so that they can be derived."""

    def __init__(self, attributes: Attributes) -> None:
        self.attributes = attributes

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        """The first ``limit`` rows that break a rule, given by attribute numbers."""
        raise ValueError(
            "These rules came without data, so they have no exceptions to show. "
            "Check them against a context with ctx.check(rules)."
        )

    def covers(self, premise: ndarray) -> bool:
        """Whether the rules were mined at a threshold that ``premise`` reaches."""
        return True


class ContextSource(RuleSource):
    has_counts = True

    def __init__(self, context: CrossTable) -> None:
        super().__init__(context._attributes)
        self._context = context

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        breaking = self._context._incidence.exceptions(premise, conclusion)
        return self._context._rows(breaking[:limit])


class LatticeSource(RuleSource):
    has_counts = True

    def __init__(self, lattice: ConceptOrder) -> None:
        super().__init__(lattice._attributes)
        self._lattice = lattice

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        context = self._lattice._need_context("exceptions to show")
        return ContextSource(context).exceptions(premise, conclusion, limit)

    def covers(self, premise: ndarray) -> bool:
        return self._lattice._concepts.closure(premise) >= 0


@dataclass(frozen=True, repr=False)
class Rule:
    """Objects that have the premise tend to have the conclusion; always, at confidence 1.

    ``count`` and ``support`` are those of premise and conclusion together. ``lift`` is the
    confidence divided by the conclusion's support, and NaN where either side has no object.
    Rules that came without data have the count None.

    >>> ctx = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
    >>> rule = ctx.lattice().luxenburger_basis(0.5)[0]
    >>> rule
    <Rule {bird} -> {swims}: 1 object, confidence 50.00%>
    >>> list(rule.exceptions().index)
    ['hen']
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    count: int | None
    support: float = field(compare=False)
    confidence: float
    lift: float = field(compare=False)
    _source: RuleSource = field(compare=False)

    def exceptions(self, limit: int | None = None) -> pd.DataFrame:
        """The rows that have the premise but not the whole conclusion, or the first ``limit``."""
        locate = self._source.attributes.locate
        return self._source.exceptions(locate(self.premise), locate(self.conclusion), limit)

    def __str__(self) -> str:
        return f"{braces(self.premise)} -> {braces(self.conclusion)}"

    def __repr__(self) -> str:
        if self.count is None:
            return f"<Rule {self}>"
        return (
            f"<Rule {self}: {plural(self.count, 'object')}, confidence {percent(self.confidence)}>"
        )


def percent(share: float) -> str:
    """Two decimals; only a share of exactly 1 reads 100.00%."""
    return f"{0.9999 if 0.9999 < share < 1 else share:.2%}"
