"""One rule."""

from dataclasses import dataclass, field

import pandas as pd

from fca_explore.core.wording import implication, percent, plural
from fca_explore.rules.sources import RuleSource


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
        return implication(self.premise, self.conclusion)

    def __repr__(self) -> str:
        if self.count is None:
            return f"<Rule {self}>"
        sure = percent(self.confidence, 2)
        return f"<Rule {self}: {plural(self.count, 'object')}, confidence {sure}>"
