"""A context as the lower layers see it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence, ProjectedIncidence
from fca_explore.core.names import Attributes, Names, OneOrMore
from fca_explore.core.threshold import support
from fca_explore.core.weights import in_units, total_weight
from fca_explore.core.wording import plural, population
from fca_explore.scaling import cuts
from fca_explore.scaling.column import Column
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.scales import Scales


class Remarks(NamedTuple):
    """What a selection's condition could not decide, and the values that it asked for in vain."""

    n_unknown: int = 0
    hints: tuple[str, ...] = ()

    def then(self, later: Remarks) -> Remarks:
        return Remarks(
            self.n_unknown + later.n_unknown, (*dict.fromkeys(self.hints + later.hints),)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.n_unknown:
            return self.hints
        rows = plural(self.n_unknown, "row")
        return f"Left out: {rows} for which the condition is unknown.", *self.hints

    def __str__(self) -> str:
        return f" ({self.n_unknown:,} unknown left out)" if self.n_unknown else ""


class Whole(NamedTuple):
    """The context that a projection was taken from, and the rows of it that are left, or None."""

    context: ContextData
    rows: ndarray | None


@dataclass(frozen=True, eq=False)
class ContextData:
    """The crosses and their names. ``table`` has one row per object, in the same order.

    ``notes`` say what reading and scaling decided. A batch of a scan is ``partial``.
    """

    incidence: Incidence
    objects: Names
    attributes: Attributes
    table: pd.DataFrame | None = None
    scales: Scales | None = None
    weights: ndarray | None = None
    notes: tuple[str, ...] = ()
    remarks: Remarks = field(default=Remarks())
    whole: Whole | None = None
    partial: bool = False
    _columns: dict[str, Column] = field(default_factory=dict, init=False, repr=False)
    _gaps: dict[str, ndarray | None] = field(default_factory=dict, init=False, repr=False)

    @property
    def shape(self) -> tuple[int, int]:
        return self.incidence.shape

    @cached_property
    def units(self) -> ndarray | None:
        """The weights as whole numbers."""
        return None if self.weights is None else in_units(self.weights)

    @cached_property
    def total(self) -> int:
        return total_weight(self.shape[0], self.units)

    def weight(self, objects: ndarray) -> int:
        return len(objects) if self.units is None else int(self.units[objects].sum())

    def support(self, objects: ndarray) -> float:
        return float(support(self.weight(objects), self.total))

    def unweighted(self) -> ContextData:
        if self.weights is None:
            return self
        return replace(self, weights=None, notes=(*self.notes, "The weights are dropped."))

    def extent(self, attributes: OneOrMore) -> ndarray:
        """The objects that have all these attributes."""
        return self.incidence.extent(self.attributes.locate(attributes))

    def rows(self, objects: ndarray) -> pd.DataFrame:
        """These objects' rows of the many-valued table or, without one, their attributes."""
        if self.table is not None:
            return self.table.iloc[objects]
        held = self.attributes.tuples(self.incidence.take_objects(objects))
        return pd.DataFrame({"attributes": held}, list(self.objects.at(objects)))

    def take(self, objects: ndarray | None, attributes: ndarray | None) -> ContextData:
        """A subcontext. A condition can still name every column and attribute."""
        incidence, names, table, whole = self.incidence, self.objects, self.table, self.whole
        kept, weights = self.attributes, self.weights
        if attributes is not None:
            whole = whole or Whole(self, None)
        if objects is not None:
            incidence, names = incidence.take_objects(objects), names.take(objects)
            table = None if table is None else table.iloc[objects]
            weights = None if weights is None else weights[objects]
            if whole:
                whole = whole._replace(rows=objects if whole.rows is None else whole.rows[objects])
        if attributes is not None:
            incidence, kept = ProjectedIncidence(incidence, attributes), kept.take(attributes)
        scales = None if self.scales is None else self.scales.restrict(kept.all, table)
        return replace(
            self,
            incidence=incidence,
            objects=names,
            attributes=kept,
            table=table,
            scales=scales,
            weights=weights,
            whole=whole,
        )

    # What a condition or a target can name, projected away or not

    @property
    def names(self) -> Iterator[str]:
        if self.table is not None:
            yield from self.table.columns
            if isinstance(self.table.index.name, str):
                yield self.table.index.name
        yield from self.attributes.all
        if self.whole:
            yield from self.whole.context.attributes.all

    def column(self, name: str) -> Column | None:
        """A column of the table, or the one that names the objects."""
        if name not in self._columns and (table := self.table) is not None:
            if name in table.columns:
                self._columns[name] = Column(table[name])
            elif name == table.index.name:
                self._columns[name] = Column(table.index.to_series())
        return self._columns.get(name)

    def keep_columns(self, columns: dict[str, Column]) -> ContextData:
        """Take over columns that are encoded already."""
        self._columns.update(columns)
        return self

    def scale(self, column: str) -> ColumnScale | None:
        own = self.scales.get(column) if self.scales else None
        if self.whole and not (own and own.attributes):
            return self.whole.context.scale(column)
        return own

    def column_of(self, attribute: str) -> str | None:
        if (place := self.attributes.index.get(attribute)) is not None:
            return self.attributes.columns[place]
        return self.whole.context.column_of(attribute) if self.whole else None

    def crosses(self, attribute: str) -> ndarray | None:
        """Which rows have the attribute; None if there is no such attribute."""
        if attribute in self.attributes.index:
            packed = self.incidence.packed_columns(self.attributes.locate(attribute))
            return bitsets.unpack(packed[0], self.shape[0])
        if self.whole is None or (held := self.whole.context.crosses(attribute)) is None:
            return None
        return held if self.whole.rows is None else held[self.whole.rows]

    def gaps(self, column: str | None) -> ndarray | None:
        """For which rows the attributes of a column are unknown; None if for none."""
        if column is None:
            return None
        if column not in self._gaps:
            self._gaps[column] = self._find_gaps(column)
        return self._gaps[column]

    def _find_gaps(self, name: str) -> ndarray | None:
        scale, own = self.scale(name), self.attributes.by_column.get(name, [])
        if scale and scale.blank_means_no:
            return None
        disjoint = scale is not None and scale.name in ("nominal", "bins")
        if disjoint and self.incidence.counts[own].sum() == self.shape[0]:
            return None
        column = self.column(name)
        return column.missing if column and column.missing.any() else None

    def positions(self, name: str, axis: str) -> ndarray:
        """A column's cells on an axis, with NaN for missing ones."""
        assert self.table is not None
        return cuts.on_axis(self.table[name], axis)

    # As a population, it is its only part

    def first(self) -> ContextData:
        return self

    def each_part[Result](
        self, title: str, job: Callable[[ContextData], Result], also: Collection[str] = ()
    ) -> list[Result]:
        return [job(self)]

    def has_room(self, n_bytes: int) -> bool:
        return True

    def __str__(self) -> str:
        rows = f"{population(self.shape[0], self.weights is not None)}{self.remarks}"
        crosses = plural(len(self.incidence.indices), "cross")
        return f"{rows}, {plural(self.shape[1], 'attribute')}, {crosses}"
