"""What a table of rules knows about the data behind it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, unknown
from fca_explore.rules.dependencies import Relation
from fca_explore.scaling.context_data import ContextData

_MISSING = ("equal", "distinct")


def _led_by(frame: pd.DataFrame, places: Iterable[int]) -> pd.DataFrame:
    return frame.iloc[:, [*dict.fromkeys([*places, *range(frame.shape[1])])]]


def _folded(join: np.ufunc, start: ndarray, columns: ndarray, sets: Incidence) -> ndarray:
    """For each set, ``start`` joined with the ``columns`` of its members."""
    result, sizes = np.tile(start, (sets.n_objects, 1)), np.diff(sets.indptr)
    for place in range(sizes.max(initial=0)):
        longer = np.flatnonzero(sizes > place)
        result[longer] = join(result[longer], columns[sets.indices[sets.indptr[longer] + place]])
    return result


class RuleSource:
    """The attributes that rules speak of. Subclasses add the data that the rules came from."""

    has_counts = False
    """Whether counts are those of objects with a set of attributes, so that they can be derived."""
    lattice: LatticeData | None = None

    def __init__(self, attributes: Attributes) -> None:
        self.attributes = attributes

    @property
    def context(self) -> ContextData | None:
        return None

    @property
    def weighted(self) -> bool:
        if self.lattice is not None:
            return self.lattice.weighted
        return self.context is not None and self.context.weights is not None

    def need_context(self, what: str) -> ContextData:
        if self.context is None:
            raise ValueError(
                f"These rules came without data, so they have no {what}. "
                "Check them against a context with ctx.check(rules)."
            )
        return self.context

    def gaps(self, attributes: ndarray) -> dict[str | None, ndarray]:
        """The columns of these attributes that have gaps, each with the rows that it lacks."""
        if (context := self.context) is None:
            return {}
        columns = dict.fromkeys(self.attributes.columns[m] for m in attributes.tolist())
        return {name: gaps for name in columns if (gaps := context.gaps(name)) is not None}

    def breaking(self, premises: Incidence, conclusions: Incidence) -> Incidence:
        """For each rule, the objects with its premise that are known to lack its conclusion."""
        incidence = self.need_context("exceptions to show").incidence
        objects = np.arange(incidence.n_objects, dtype=np.int32)
        everyone = bitsets.pack(objects >= 0)
        used = np.union1d(premises.indices, conclusions.indices)
        held = incidence.packed_columns(used)
        lacking = ~held
        for name, gaps in self.gaps(used).items():
            lacking[np.isin(used, self.attributes.by_column[str(name)])] &= bitsets.pack(~gaps)
        broken = _folded(np.bitwise_and, everyone, held, premises.take_attributes(used))
        broken &= _folded(np.bitwise_or, everyone & 0, lacking, conclusions.take_attributes(used))
        return Incidence(*bitsets.to_lists(broken, objects), len(objects))

    def rows(self, objects: ndarray, leading: ndarray) -> pd.DataFrame:
        """The rows of some objects, with the columns of the attributes ``leading`` first."""
        rows = self.need_context("exceptions to show").rows(objects)
        columns = (self.attributes.columns[m] for m in leading.tolist())
        return _led_by(rows, (list(rows).index(name) for name in columns if name in rows))

    def covers(self, premise: ndarray) -> bool:
        """Whether the rules were mined at a threshold that ``premise`` reaches."""
        return True


class ContextSource(RuleSource):
    has_counts = True

    def __init__(self, context: ContextData) -> None:
        super().__init__(context.attributes)
        self._context = context

    @property
    def context(self) -> ContextData:
        return self._context


class LatticeSource(RuleSource):
    has_counts = True
    lattice: LatticeData

    def __init__(self, lattice: LatticeData) -> None:
        super().__init__(lattice.attributes)
        self.lattice = lattice

    @property
    def context(self) -> ContextData | None:
        return self.lattice.context

    def need_context(self, what: str) -> ContextData:
        return self.lattice.need_context(what)

    def covers(self, premise: ndarray) -> bool:
        return self.lattice.concepts.closure(premise) >= 0


class TableSource(RuleSource):
    """A table whose columns are the attributes of rules."""

    def __init__(self, table: pd.DataFrame, missing: str) -> None:
        if missing not in _MISSING:
            raise unknown("way to compare missing values", missing, _MISSING)
        super().__init__(Attributes(tuple(table.columns)))
        self.frame, self.relation = table.copy(), Relation.of(table, missing == "equal")

    def breaking(self, premises: Incidence, conclusions: Incidence) -> Incidence:
        rules = range(premises.n_objects)
        found = [self.relation.exceptions(premises.row(i), conclusions.row(i)) for i in rules]
        indptr = np.cumsum([0, *map(len, found)], dtype=np.int64)
        return Incidence(indptr, np.concatenate(found).astype(np.int32), len(self.frame))

    def rows(self, objects: ndarray, leading: ndarray) -> pd.DataFrame:
        return _led_by(self.frame.iloc[objects], leading.tolist())
