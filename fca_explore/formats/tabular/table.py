"""A many-valued table on its way to a context."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
from numpy import ndarray
from pandas.api.extensions import ExtensionArray

from fca_explore.formats.source import Parts
from fca_explore.scaling.column import Column


def _unlabelled(cells: pd.Series) -> pd.Series | ExtensionArray:
    """An array is quicker to take in, but pandas would look for a type among its objects."""
    return cells.reset_index(drop=True) if cells.dtype == object else cells.array


def _frame(columns: Mapping[str, Column], index: pd.Index) -> pd.DataFrame:
    cells = {place: _unlabelled(column.cells) for place, column in enumerate(columns.values())}
    frame = pd.DataFrame(cells, range(len(index)), copy=False)
    frame.index, frame.columns = index, pd.Index(list(columns), dtype=object)
    return frame


class Table(NamedTuple):
    """The frame's index names the objects, and ``columns`` holds its columns, encoded once."""

    frame: pd.DataFrame
    columns: dict[str, Column]
    plain: bool = False
    """Whether it is only crosses, so that the context needs no table."""
    items: Parts | None = None
    """Attributes that come from no column, as those of order lines."""

    @classmethod
    def of(cls, columns: dict[str, Column], index: pd.Index) -> Table:
        return cls(_frame(columns, index), columns)

    @property
    def is_boolean(self) -> bool:
        """Such a table may have thousands of columns, which need no look one by one."""
        return all(dtype.kind == "b" for dtype in set(self.frame.dtypes))

    def with_columns(self, columns: dict[str, Column]) -> Table:
        if columns == self.columns:
            return self
        return self._replace(frame=_frame(columns, self.frame.index), columns=columns)

    def without(self, header: str) -> Table:
        return self.with_columns({h: c for h, c in self.columns.items() if h != header})

    def take(self, rows: ndarray) -> Table:
        frame, items = self.frame.iloc[rows], self.items
        if items is not None:
            items = items._replace(incidence=items.incidence.take_objects(rows))
        return Table(frame, {h: Column(frame[h]) for h in self.columns}, self.plain, items)
