"""One column's value counts, summed over batches."""

from typing import Any

import numpy as np
import pandas as pd

from fca_explore.scaling.kinds import MAX_ATTRIBUTES, scale_name
from fca_explore.scaling.profile import is_naming

MANY_VALUES = MAX_ATTRIBUTES
MANY_NUMBERS = 1 << 16


class ValueCounts:
    """The values in order of appearance. A categorical keeps its categories and their order."""

    def __init__(self, header: str, choice: Any = None, numeric: bool = False) -> None:
        self.n_rows, self._numeric = 0, numeric
        self._values: Any = pd.Index([], dtype=object)
        self._counts = np.empty(0, np.int64)
        self._ordered: bool | None = None
        name = scale_name(choice)
        self._needs_each = name == "nominal" or (name == "auto" and is_naming(header))

    def add(self, counts: pd.Series, n_rows: int) -> None:
        self.n_rows += n_rows
        values: Any = counts.index
        weights = counts.to_numpy(np.int64)
        if isinstance(values.dtype, pd.CategoricalDtype):
            self._ordered, values = bool(values.dtype.ordered), values.dtype.categories
        elif not weights.all():
            values, weights = values[weights > 0], weights[weights > 0]
        if not len(self._values):
            self._values, self._counts = values, weights
        elif values.dtype == self._values.dtype and values.equals(self._values):
            self._counts = self._counts + weights
        elif len(values):
            codes, self._values = self._values.append(values).factorize()
            self._counts = np.bincount(codes, np.append(self._counts, weights)).astype(np.int64)

    @property
    def is_crowded(self) -> bool:
        """Whether more values would not change the kind of scale, or would exceed its limit."""
        numbers = self._numeric or (self._values.dtype.kind in "iufMm" and self._ordered is None)
        most = MANY_NUMBERS if numbers and not self._needs_each else MANY_VALUES
        return len(self._values) > most

    def series(self) -> pd.Series:
        values = self._values
        if self._ordered is not None:
            values = pd.CategoricalIndex(values, categories=values, ordered=self._ordered)
        return pd.Series(self._counts, values)
