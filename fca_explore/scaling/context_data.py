"""A context as the lower layers see it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import conditions
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names, OneOrMore
from fca_explore.core.wording import plural
from fca_explore.scaling.scales import Scales


@dataclass(frozen=True, eq=False)
class ContextData:
    """The crosses and their names. ``table`` has one row per object, in the same order."""

    incidence: Incidence
    objects: Names
    attributes: Attributes
    table: pd.DataFrame | None = None
    scales: Scales | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.incidence.shape

    def extent(self, attributes: OneOrMore) -> ndarray:
        """The objects that have all these attributes."""
        return self.incidence.extent(self.attributes.locate(attributes))

    def rows(self, objects: ndarray) -> pd.DataFrame:
        """These objects' rows of the many-valued table or, without one, their attributes."""
        if self.table is not None:
            return self.table.iloc[objects]
        held = self.attributes.tuples(self.incidence.take_objects(objects))
        return pd.DataFrame({"attributes": held}, list(self.objects.at(objects)))

    def selected(
        self,
        where: str | None,
        objects: OneOrMore | None,
        having: OneOrMore | None,
        variables: Mapping[str, Any],
    ) -> ndarray:
        """The objects that meet every given criterion."""
        chosen = np.arange(self.shape[0]) if having is None else self.extent(having)
        if objects is not None:
            chosen = chosen[np.isin(chosen, self.objects.locate(objects))]
        if where is not None and str(where).strip():
            names = self.attributes
            table = conditions.with_attributes(str(where), self.table, self.incidence, names)
            chosen = chosen[conditions.satisfying(where, table, variables, names.all)[chosen]]
        return chosen

    def take(self, objects: ndarray | None, attributes: ndarray | None) -> ContextData:
        """The table keeps all its columns, so that a condition can still name any of them."""
        incidence, rows, names, table = self.incidence, self.objects, self.attributes, self.table
        if objects is not None:
            incidence, rows = incidence.take_objects(objects), rows.take(objects)
            table = None if table is None else table.iloc[objects]
        if attributes is not None:
            incidence, names = incidence.take_attributes(attributes), names.take(attributes)
        scales = None if self.scales is None else self.scales.restrict(names.all, table)
        return replace(
            self, incidence=incidence, objects=rows, attributes=names, table=table, scales=scales
        )

    def __str__(self) -> str:
        sizes = (*self.shape, len(self.incidence.indices))
        return ", ".join(map(plural, sizes, ("object", "attribute", "cross"), strict=True))
