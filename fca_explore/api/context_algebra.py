"""Subcontexts, apposition, subposition and the dual."""

import sys
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.cross_table import CrossTable
from fca_explore.core import conditions
from fca_explore.core.names import Attributes, Names
from fca_explore.core.scales import Scales


def callers_variables() -> Mapping[str, Any]:
    """What ``@name`` in a condition can refer to: the variables of our caller's caller."""
    frame = sys._getframe(2)
    return ChainMap(frame.f_locals, frame.f_globals)


def _same_names(own: Names, other: Names, operation: str) -> ndarray:
    """Where each of the own names is among the others."""
    for side, names, rest in ("first", own, other), ("second", other, own):
        extra = [name for name in names.all if name not in rest.index]
        if extra:
            raise ValueError(
                f"{operation} needs the same {own.kind}s on both sides, but only the {side} has "
                f"{', '.join(map(repr, extra[:3]))}{', ...' * (len(extra) > 3)}. "
                f"Restrict both to their common {own.kind}s first."
            )
    return np.array([other.index[name] for name in own.all], np.int64)


class ContextAlgebra(CrossTable):
    """Subcontexts, apposition, subposition and the dual."""

    def subcontext(self, objects: Any = None, attributes: Any = None) -> Self:
        """Only these objects, and these attributes or columns, in the context's order.

        >>> fca.datasets.load("mushroom").subcontext(attributes=["class", "bruises"]).shape
        (8416, 4)
        """
        return self._take(
            None if objects is None else self._objects.locate(objects),
            None if attributes is None else self._attributes.locate_with_columns(attributes),
        )

    def project(self, attributes: Any) -> Self:
        """The subcontext of these attributes or columns."""
        return self._take(None, self._attributes.locate_with_columns(attributes))

    def select(self, where: str | None = None, *, objects: Any = None, having: Any = None) -> Self:
        """The subcontext of the objects that meet every criterion; see ``Lattice.select``."""
        return self._take(self._selected(where, objects, having, callers_variables()), None)

    def _selected(
        self, where: str | None, objects: Any, having: Any, variables: Mapping[str, Any]
    ) -> ndarray:
        chosen = np.arange(self.shape[0]) if having is None else self._extent(having)
        if objects is not None:
            chosen = chosen[np.isin(chosen, self._objects.locate(objects))]
        if where is not None and str(where).strip():
            table = conditions.with_attributes(
                str(where), self._table, self._incidence, self._attributes
            )
            chosen = chosen[conditions.satisfying(where, table, variables, self.attributes)[chosen]]
        return chosen

    def _take(self, objects: ndarray | None, attributes: ndarray | None) -> Self:
        """The table keeps all its columns, so that a condition can still name any of them."""
        incidence, rows, names = self._incidence, self._objects, self._attributes
        table, scales = self._table, self._scales
        if objects is not None:
            incidence, rows = incidence.take_objects(objects), rows.take(objects)
            table = None if table is None else table.iloc[objects]
        if attributes is not None:
            incidence, names = incidence.take_attributes(attributes), names.take(attributes)
        if scales is not None:
            scales = scales.restrict(names.all, table)
        return self._of(incidence, rows, names, table, scales)

    def dual(self) -> Self:
        """Objects and attributes exchanged. Its lattice is this one's, upside down."""
        return self._of(
            self._incidence.transposed, Names(self.attributes), Attributes(self.objects)
        )

    def appose(self, other: CrossTable) -> Self:
        """The two tables side by side, with objects matched by name.

        An attribute that both have, with the same crosses, appears once.

        >>> birds = fca.Context([[1], [0]], ["duck", "cat"], ["bird"])
        >>> birds.appose(fca.Context([[1], [0]], ["cat", "duck"], ["purrs"])).intension("cat")
        ('purrs',)
        """
        order = _same_names(self._objects, other._objects, "Apposition")
        left, right = self._incidence.transposed, other._incidence.take_objects(order).transposed
        new = []
        for i, name in enumerate(other.attributes):
            if name not in self._attributes.index:
                new.append(i)
            elif not np.array_equal(left.row(self._attributes.index[name]), right.row(i)):
                raise ValueError(
                    f"Both sides have an attribute {name!r}, but different objects have it. "
                    "Rename it on one side, or project it away."
                )
        added = other._attributes.take(np.array(new, np.int64))
        names = Attributes(self.attributes + added.all, self._attributes.columns + added.columns)
        incidence = left.stacked(right.take_objects(np.array(new, np.int64))).transposed
        table = self._table
        if other._table is not None:
            more = other._table.iloc[order]
            if table is not None:
                more = more.drop(columns=table.columns, errors="ignore").set_axis(table.index)
            table = more if table is None else pd.concat([table, more], axis=1)
        fixed = {**(self._scales or {})}
        for column, scale in (other._scales or {}).items():
            if column not in fixed or set(fixed[column].attributes) < set(scale.attributes):
                fixed[column] = scale
        # Two different scales of one column do not add up to a scale.
        complete = names.names_by_column() == {
            c: s.attributes for c, s in fixed.items() if s.attributes
        }
        scales = Scales(fixed.values(), table) if fixed and complete else None
        return self._of(incidence, self._objects, names, table, scales)

    def subpose(self, other: CrossTable) -> Self:
        """The other table below this one, with attributes matched by name.

        Every row stays an object of its own; a second ``duck`` becomes ``duck (2)``.
        """
        order = _same_names(self._attributes, other._attributes, "Subposition")
        incidence = self._incidence.stacked(other._incidence.take_attributes(order))
        objects = Names(self.objects + other.objects)
        table = scales = None
        if self._table is not None and other._table is not None:
            table = pd.concat([self._table, other._table]).set_axis(list(objects.all))
            if self._scales and other._scales and self._scales.to_json() == other._scales.to_json():
                scales = Scales(self._scales.values(), table)
        return self._of(incidence, objects, self._attributes, table, scales)
