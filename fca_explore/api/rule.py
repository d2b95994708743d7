"""One rule."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.wording import implication, percent, plural
from fca_explore.rules.evidence import Evidence
from fca_explore.rules.implications import locate_pairs, name_pairs
from fca_explore.rules.sources import RuleSource


@dataclass(frozen=True, repr=False)
class Rule:
    """Objects that have the premise tend to have the conclusion; always, at confidence 1.

    ``count`` and ``support`` are those of premise and conclusion together. ``lift`` is the
    confidence divided by the conclusion's support, and NaN where either side has no object.
    Rules that came without data have the count None. With weights, only ``count`` is unweighted.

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
    _evidence: Evidence = field(compare=False)
    _place: int = field(compare=False)

    @property
    def answered_lift(self) -> float:
        """The lift among the objects that have a value in all the rule's columns."""
        return float(self._evidence.lifts[self._place])

    @property
    def p_value(self) -> float:
        """How likely chance alone makes the two sides this dependent, among those who answered.

        It is two-sided, and corrected for all the rules that the attributes could form.
        """
        return float(self._evidence.p_values[self._place])

    @cached_property
    def _breaking(self) -> ndarray:
        sides = locate_pairs(name_pairs([self]), self._source.attributes)
        return self._source.breaking(*sides).indices

    @property
    def n_exceptions(self) -> int:
        """The number of rows that ``exceptions`` gives."""
        return len(self._breaking)

    def exceptions(self, limit: int | None = None) -> pd.DataFrame:
        """The rows that have the premise but not the whole conclusion, or the first ``limit``.

        The rule's columns come first. A row whose conclusion is unknown is no exception.
        """
        sides = map(self._source.attributes.locate, (self.premise, self.conclusion))
        return self._source.rows(self._breaking[:limit], np.concatenate([*sides]))

    def __str__(self) -> str:
        return implication(self.premise, self.conclusion)

    def __repr__(self) -> str:
        if self.count is None:
            return f"<Rule {self}>"
        sure = percent(self.confidence, 2)
        return f"<Rule {self}: {plural(self.count, 'object')}, confidence {sure}>"
