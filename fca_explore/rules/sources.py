"""What a table of rules knows about the data behind it."""

import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core.names import Attributes, unknown
from fca_explore.rules.dependencies import Relation
from fca_explore.scaling.context_data import ContextData

_MISSING = ("equal", "distinct")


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

    def __init__(self, context: ContextData) -> None:
        super().__init__(context.attributes)
        self.context = context

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        breaking = self.context.incidence.exceptions(premise, conclusion)
        return self.context.rows(breaking[:limit])


class LatticeSource(RuleSource):
    has_counts = True

    def __init__(self, lattice: LatticeData) -> None:
        super().__init__(lattice.attributes)
        self.lattice = lattice

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        context = self.lattice.need_context("exceptions to show")
        return ContextSource(context).exceptions(premise, conclusion, limit)

    def covers(self, premise: ndarray) -> bool:
        return self.lattice.concepts.closure(premise) >= 0


class TableSource(RuleSource):
    """A table whose columns are the attributes of rules."""

    def __init__(self, table: pd.DataFrame, missing: str) -> None:
        if missing not in _MISSING:
            raise unknown("way to compare missing values", missing, _MISSING)
        super().__init__(Attributes(tuple(table.columns)))
        self.frame, self.relation = table.copy(), Relation.of(table, missing == "equal")

    def exceptions(self, premise: ndarray, conclusion: ndarray, limit: int | None) -> pd.DataFrame:
        return self.frame.iloc[self.relation.exceptions(premise, conclusion)[:limit]]
