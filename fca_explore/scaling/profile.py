"""What a column's distinct values and their counts say about the scales that suit it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.values import COLLECTIONS, are_marks, are_present, items, labels
from fca_explore.scaling import cuts
from fca_explore.scaling.answers import Answers, recognised
from fca_explore.scaling.column_scale import PERIODS

FEW = 12  # distinct numbers that still read well one by one
MANY = 30  # distinct texts from which a column may be names or free text
_OFFERED = 1_000
_NAMING = re.compile(
    r"(?i:|unnamed: 0|(object|row|full)?[ _]?names?|id|title|objects?|objekt|.*[ _.-]id)"
    r"|.*[a-z]I[dD]"
)


def is_naming(header: str) -> bool:
    """Whether a header announces names: empty, ``name``, ``id``, ``PassengerId`` and the like."""
    return bool(_NAMING.fullmatch(header.strip()))


def _natural(text: str) -> tuple[int, float, str]:
    """A sort key: numbers by size, then the other texts."""
    return (0, float(text), text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else (1, 0, text)


def _in_order(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts), key=_natural))


class Profile:
    """A column as ``counts``: the number of cells for each value, in any order."""

    def __init__(self, column: str, counts: pd.Series) -> None:
        self.column = column
        values = counts.index
        keep = (counts.to_numpy() > 0) & are_present(values)
        self.counts = counts if keep.all() else counts[keep]
        self._categories = values.dtype if isinstance(values.dtype, pd.CategoricalDtype) else None

    @cached_property
    def axis(self) -> str | None:
        return cuts.axis_of(self.counts.index)

    @cached_property
    def order(self) -> list[str] | None:
        """An ordered categorical's categories, whether they occur or not."""
        dtype = self._categories
        return labels(dtype.categories) if dtype and dtype.ordered else None

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The values as text: in the categories' order, else by size, else alphabetically."""
        values = self.counts.index
        if self._categories or values.dtype.kind != "O":
            return tuple(dict.fromkeys(labels(values.sort_values())))
        return _in_order(labels(values))

    @cached_property
    def answers(self) -> Answers | None:
        """The order of the words, if they are the usual answers of a survey."""
        if self.order is not None or len(self.counts) > MANY or self.counts.index.dtype.kind != "O":
            return None
        counts = dict.fromkeys(self.labels, 0)
        for text, count in zip(labels(self.counts.index), self.counts.tolist(), strict=True):
            counts[text] += count
        return recognised(counts)

    @cached_property
    def is_yes_no(self) -> bool:
        return len(self.counts) <= MANY and are_marks(self.labels)

    def numeric_axis(self, given: Sequence[Any] | None) -> str | None:
        """The axis on which to compare with ``given``, or None to go by an order of values."""
        if self.order is not None:
            return None
        if self.axis:
            return self.axis
        if given is not None:
            return cuts.NUMBER if cuts.axis_of(pd.Index(given)) == cuts.NUMBER else None
        return None if any(_natural(text)[0] for text in self.labels) else cuts.NUMBER

    def along(self, axis: str) -> tuple[ndarray, ndarray]:
        """The ascending positions of the values on an axis, and their counts."""
        positions, counts = cuts.on_axis(self.counts.index, axis), self.counts.to_numpy()
        if (positions[1:] > positions[:-1]).all():
            return positions, counts
        positions, which = np.unique(positions, return_inverse=True)
        return positions, np.bincount(which, counts).astype(np.int64)

    def items(self, separator: str) -> tuple[str, ...]:
        return _in_order(item for cell in self.counts.index for item in items(cell, separator))

    @cached_property
    def _has_collections(self) -> bool:
        values = self.counts.index
        types = set(map(type, values.tolist())) if values.dtype == object else set()
        return not types.isdisjoint(COLLECTIONS)

    @cached_property
    def separator(self) -> str | None:
        """The sign that most likely parts the items of a cell."""
        values = [] if self.axis else self.counts.index.tolist()
        text = "".join([value for value in values if isinstance(value, str)])
        return next((sign for sign in ";|," if sign in text), None)

    def _is_multi_valued(self) -> bool:
        """Commas occur in ordinary text; other signs count if cells share their items."""
        if self.separator not in (";", "|"):
            return False
        cells = {frozenset(items(cell, self.separator)) for cell in self.counts.index}
        uses = Counter(item for cell in cells for item in cell)
        parts = [item for cell in cells if len(cell) > 1 for item in cell]
        return 2 * sum(uses[item] > 1 for item in parts) >= len(parts) > 0

    def default(self) -> str:
        """The name of the scale that the column gets unless another is set."""
        n_values, n_cells = len(self.counts), int(self.counts.sum())
        if self.is_yes_no:
            return "yes/no"
        if self._categories and self.order is not None:
            is_binned = isinstance(self._categories.categories, pd.IntervalIndex)  # by pd.cut
            return "nominal" if is_binned else "ordinal"
        if self.answers:
            return "ordinal"
        if is_naming(self.column) and n_values == n_cells > 2:
            return "ignore"
        if self.axis and not self._categories:
            whole = n_values <= FEW and not any("." in text for text in self.labels)
            return "nominal" if whole or n_values == 1 else "bins"
        if self._has_collections or self._is_multi_valued():
            return "multi-valued"
        return "ignore" if n_values > MANY and 2 * n_values > n_cells else "nominal"

    def suitable(self) -> list[str]:
        """The names of the scales that work here without options."""
        n_values = len(self.counts)
        varied = n_values > 1 and not self.is_yes_no
        ordinals = "ordinal", "reverse ordinal", "interordinal", "biordinal"
        suits: dict[str, object] = {
            "yes/no": self.is_yes_no,
            "nominal": n_values <= _OFFERED,
            "dichotomic": self.axis or n_values <= MANY,
            "bins": varied and self.axis,
            **dict.fromkeys(ordinals, varied and (self.axis or self.order or self.answers)),
            "contranominal": varied and n_values <= MANY,
            **dict.fromkeys(PERIODS, self.axis == cuts.DATE),
            "multi-valued": self._has_collections or self.separator,
        }
        return list(dict.fromkeys([self.default(), *filter(suits.get, suits), "ignore"]))
