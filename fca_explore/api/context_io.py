"""Contexts from tables and baskets, and to files."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fca_explore.api import writing
from fca_explore.api.cross_table import CrossTable
from fca_explore.api.scales import by_column
from fca_explore.core import tables
from fca_explore.core.baskets import collect
from fca_explore.core.column import Column
from fca_explore.core.column_scale import ColumnScale
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names
from fca_explore.core.scale_kinds import yes_no
from fca_explore.core.scales import Scales, each, fit
from fca_explore.formats.source import Parts


def _fitted(
    columns: Mapping[str, Column], chosen: Mapping[str, Any], n_rows: int
) -> list[ColumnScale]:
    return each(lambda c: fit(c, columns[c].counts, chosen.get(c, "auto")), columns, n_rows)


class ContextIO(CrossTable):
    """Contexts from tables and baskets, and to files."""

    @classmethod
    def from_dataframe(cls, frame: Any, scales: Any = None, *, objects: Any = None) -> Self:
        """Scale a many-valued table: a pandas or polars DataFrame, or an Arrow table.

        Args:
            frame: One row per object.
            scales: A scale for all columns, or a dict with one for some, or another context's
                ``scales``. By default a yes/no column is one attribute, words and a few whole
                numbers are nominal, and other numbers and dates are cut into about four bins.
            objects: The column that names the objects, or False for none. By
                default a ``name`` or ``id`` column does, or else the index.

        >>> import pandas as pd
        >>> table = pd.DataFrame({"name": ["duck", "cat"], "legs": [2, 4], "swims": ["yes", "no"]})
        >>> fca.Context.from_dataframe(table).intension("duck")
        ('legs: 2', 'swims')
        """
        table = tables.as_frame(frame)
        columns = {str(header): Column(cells) for header, cells in table.items()}
        if objects is None and not tables.has_names(table.index):
            objects = tables.naming_column(columns, scales)
        if objects is True:
            objects = next(iter(columns), None)
        if objects is not None and objects is not False:
            table = tables.with_names(table, str(objects))
            del columns[str(objects)]
        return cls._scaled(table, columns, scales)

    @classmethod
    def _scaled(cls, table: pd.DataFrame, columns: Mapping[str, Column], scales: Any) -> Self:
        """From a table of our own, whose index names the objects."""
        matrix = tables.as_crosses(table) if scales is None else None
        if matrix is not None:  # often thousands of columns, which need no look one by one
            fixed = Scales(map(yes_no, columns), table)
        elif isinstance(scales, Scales):
            others = [ColumnScale.ignoring(header) for header in columns if header not in scales]
            fixed = Scales([*scales.values(), *others], table)
        else:
            fixed = Scales(_fitted(columns, by_column(scales, columns), len(table)), table)
        index = table.index
        names = (
            range(index.start, index.stop, index.step)
            if isinstance(index, pd.RangeIndex)
            else index
        )
        incidence = (
            fixed.incidence(table, columns) if matrix is None else Incidence.from_dense(matrix)
        )
        return cls._of(incidence, Names(names), fixed.attributes(), table, fixed)

    @classmethod
    def from_transactions(cls, baskets: Iterable[Iterable[Any]]) -> Self:
        """One object for each basket, and one attribute for each item, as they first appear.

        The baskets are read once. The keys of a dict, or the index of a Series, name them.

        >>> fca.Context.from_transactions([["tea", "milk", "tea"], [], ["milk"]])
        <Context: 3 objects, 2 attributes, 3 crosses>
        """
        names: Any = None
        if isinstance(baskets, Mapping):
            names, baskets = tuple(baskets), baskets.values()
        elif isinstance(baskets, pd.Series):
            names = baskets.index
        elif isinstance(baskets, pd.DataFrame):
            raise ValueError(
                "For a table use Context.from_dataframe; if its rows are baskets, pass its .values."
            )
        elif hasattr(baskets, "to_pylist"):
            baskets = baskets.to_pylist()
        incidence, items = collect(baskets)
        objects = Names(range(incidence.n_objects) if names is None else names)
        return cls._of(incidence, objects, Attributes(items))

    @property
    def table(self) -> pd.DataFrame | None:
        """A copy of the many-valued table, where there is one."""
        return None if self._table is None else tables.isolated(self._table)

    @property
    def scales(self) -> Scales | None:
        """How each column of the table was scaled, where there is a table."""
        return None if self._scales is None else self._scales.restrict(self.attributes, self._table)

    def rescale(self, scales: Any) -> Self:
        """This context with other scales for some columns. All other attributes stay.

        >>> fca.datasets.load("zoo").rescale({"hair": "dichotomic"}).columns["hair"]
        ('hair: yes', 'hair: no')
        """
        table = self._table
        if table is None:
            raise ValueError(
                "This context is a plain cross table, with no columns to scale. "
                "Context.from_dataframe(ctx.to_dataframe(), scales) makes its attributes columns."
            )
        chosen = by_column(scales, table.columns)
        columns = {header: Column(table[header]) for header in table.columns if header in chosen}
        new = Scales(_fitted(columns, chosen, len(table)))
        old, added = self._attributes, new.attributes()
        kept = [i for i, column in enumerate(old.columns) if column not in chosen]
        # The old attributes come first, so that they keep their names if a new one clashes.
        both = Attributes(
            old.at(np.array(kept, np.int64)) + added.all,
            [*(old.columns[i] for i in kept), *added.columns],
        )
        place: dict[str | None, int] = {header: i for i, header in enumerate(table.columns)}
        order = np.argsort([place.get(c, len(place)) for c in both.columns], kind="stable")
        incidence = self._incidence.transposed.take_objects(np.array(kept, np.int64))
        incidence = incidence.stacked(new.incidence(table, columns).transposed)
        renamed = both.names_by_column()
        fixed = {**(self._scales or {})}
        fixed |= {c: replace(scale, attributes=renamed.get(c, ())) for c, scale in new.items()}
        incidence = incidence.take_objects(order).transposed
        return self._of(
            incidence, self._objects, both.take(order), table, Scales(fixed.values(), table)
        )

    def write(
        self, path: str | os.PathLike[str], format: str | None = None, *, names: bool = True
    ) -> None:
        """Write the cross table, or refuse if it would not read back the same.

        Args:
            path: Ends in .cxt, .cex, .csv, .tsv, .dat (FIMI), .json, .xlsx or .tex.
            format: One of those, for a path that ends otherwise.
            names: False writes numbers from 0 for all names, as FIMI needs.
        """
        writing.write(Parts(self._incidence, self.objects, self.attributes), path, format, names)
