"""One column's scale, fixed: it gives the same attributes whatever rows it meets."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.incidence import Incidence
from fca_explore.core.values import MARKS, items, labels
from fca_explore.core.wording import listed
from fca_explore.scaling import answers, cuts
from fca_explore.scaling.column import Column

MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August"]
MONTHS += ["September", "October", "November", "December"]
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
PERIODS = {
    "year": lambda day: str(day.year),
    "quarter": lambda day: f"Q{day.quarter}",
    "month": lambda day: MONTHS[day.month - 1],
    "weekday": lambda day: WEEKDAYS[day.weekday()],
}
ANSWER = "answer"
_FEW_CUTS = 12


def keys(values: pd.Index, by: str) -> list[str]:
    """The text by which a scale knows each value; empty for a missing one."""
    if by in PERIODS:
        days, which = np.unique(
            np.floor(cuts.on_axis(values, cuts.DATE) / cuts.DAY), return_inverse=True
        )
        names = [
            "" if np.isnan(day) else PERIODS[by](pd.Timestamp(np.datetime64(int(day), "D")))
            for day in days
        ]
        return np.array(names, object)[which].tolist()
    if by == "mark":
        words = {True: "yes", False: "no", None: ""}
        return [words[MARKS.get(text.casefold())] or text for text in labels(values)]
    return labels(values)


@dataclass(frozen=True)
class ColumnScale:
    """Sorts cells into levels; row ``i`` of ``crosses`` is the attributes of level ``i``.

    ``by`` says how. On an axis (number, date, duration), ``levels`` holds the cuts, and the
    levels are: below the first cut, on it, between it and the next, and so on. Otherwise it
    holds the known ``keys``. Two more rows end ``crosses``: for an unknown value, which is an
    error if the scale is ``closed``, and for a missing one.
    """

    column: str
    name: str
    attributes: tuple[str, ...]
    crosses: Incidence
    by: str = "value"
    levels: tuple[Any, ...] = ()
    closed: bool = False
    separator: str = ""
    is_set: bool = False
    """Whether the user chose it, so that findings keep to its attributes."""
    blank_means_no: bool = False
    steps: tuple[str, ...] = ()
    """If ``by`` is answer: the column's answers from low to high, without such as "Don't know"."""
    ranks: tuple[int, ...] = ()
    """If ``by`` is answer: the places of the first ``levels``, which are phrases."""

    @classmethod
    def ignoring(cls, column: str) -> ColumnScale:
        return cls(column, "ignore", (), Incidence(np.zeros(3, np.int64), np.zeros(0, np.int32), 0))

    @cached_property
    def _level(self) -> dict[str, int]:
        known = {key: level for level, key in enumerate(self.levels)}
        return known | {"": self.crosses.n_objects - 1}

    def apply(self, column: Column) -> tuple[ndarray, Incidence]:
        """A code for each cell, and each code's attributes. The code -1 is the last row."""
        try:
            if not self.attributes:
                return np.full(len(column.cells), -1, np.int8), self.crosses
            if self.by in (cuts.NUMBER, cuts.DATE, cuts.DURATION):
                return self._between_cuts(column.cells), self.crosses
            codes, values, counts = column.coded
            if self.by == "items":
                return codes, self._unions(values)
            texts, unknown = keys(values, self.by), len(self.levels)
            if self.by == ANSWER:
                texts = [self._answer_key(text) for text in texts]
            levels = np.array([self._level.get(text, unknown) for text in [*texts, ""]])
            new = np.flatnonzero((levels[:-1] == unknown) & (counts > 0))
            if self.closed and new.size:
                known = listed(map(repr, self.levels), 8)
                raise ValueError(f"{texts[new[0]]!r} is not among its values ({known})")
            return codes, self.crosses.take_objects(levels)
        except ValueError as error:
            raise misfit(self.column, self.name, error) from None

    def _answer_key(self, text: str) -> str:
        return text if self.rank(text) is None else answers.phrase(text)

    def rank(self, answer: str) -> int | None:
        """An answer's place on the scale, however it is spelled; None if it is off the scale."""
        level = self._level.get(answers.phrase(answer), len(self.ranks))
        return self.ranks[level] if level < len(self.ranks) else None

    def _between_cuts(self, cells: pd.Series) -> ndarray:
        positions = cuts.on_axis(cells, self.by)
        places = np.array(self.levels, positions.dtype)
        if len(places) > _FEW_CUTS:
            codes = np.searchsorted(places, positions) + np.searchsorted(places, positions, "right")
        else:
            codes = np.zeros(len(positions), np.int8)
            for place in places:
                codes += (positions >= place).view(np.int8)
                codes += (positions > place).view(np.int8)
        if (above := cuts.rounded_down(cells, positions)) is not None:
            codes += above & (codes % 2 == 1)  # they only seem to be on a cut
        codes[np.isnan(positions)] = -1
        return codes

    def _unions(self, cells: pd.Index) -> Incidence:
        unknown = len(self.levels)
        parts = [
            sorted({self._level.get(item, unknown) for item in items(cell, self.separator)})
            for cell in cells
        ]
        held = self.crosses.take_objects(np.array([p for cell in parts for p in cell], np.int64))
        ends = np.cumsum([0, *map(len, parts), 0])
        return Incidence(held.indptr[ends], held.indices, held.n_attributes)

    @property
    def is_ordered(self) -> bool:
        return self.name.endswith("ordinal")

    def knowing(self, counts: pd.Series) -> ColumnScale:
        """Where no cell says no, as in a column of X, the empty cells do."""
        if self.by != "mark":
            return self
        present = counts.index[counts.to_numpy() > 0]
        return replace(self, blank_means_no="no" not in keys(present, "mark"))

    def keeping(self, names: set[str]) -> ColumnScale:
        """The scale with only those of its attributes that are among ``names``."""
        kept = [i for i, name in enumerate(self.attributes) if name in names]
        if len(kept) == len(self.attributes):
            return self
        if not kept:
            return self.ignoring(self.column)
        crosses = self.crosses.take_attributes(np.array(kept))
        return replace(
            self, attributes=tuple(self.attributes[i] for i in kept), crosses=crosses, is_set=True
        )

    def to_json(self) -> dict[str, Any]:
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        rows = [self.crosses.row(level).tolist() for level in range(self.crosses.n_objects)]
        lists = {"attributes": list(self.attributes), "levels": list(self.levels), "crosses": rows}
        return data | lists | {"steps": list(self.steps), "ranks": list(self.ranks)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> ColumnScale:
        attributes, levels, rows = tuple(data["attributes"]), tuple(data["levels"]), data["crosses"]
        on_axis = data["by"] in (cuts.NUMBER, cuts.DATE, cuts.DURATION)
        indices = np.array([index for row in rows for index in sorted(set(row))], np.int32)
        in_range = ((indices >= 0) & (indices < len(attributes))).all()
        if not in_range or len(rows) != (2 * len(levels) + 3 if on_axis else len(levels) + 2):
            raise ValueError(f"The stored scale of {data['column']!r} is damaged.")
        indptr = np.cumsum([0, *(len(set(row)) for row in rows)], dtype=np.int64)
        crosses = Incidence(indptr, indices, len(attributes))
        order: dict[str, Any] = {name: tuple(data.get(name, ())) for name in ("steps", "ranks")}
        return replace(cls(**data | order), attributes=attributes, levels=levels, crosses=crosses)


def misfit(column: str, scale: str, reason: Exception) -> ValueError:
    """The error for cells that a scale cannot take."""
    return ValueError(
        f"The {scale} scale does not fit the column {column!r}: {reason}. "
        f"Correct the column, or choose another scale, as in {{{column!r}: 'nominal'}}."
    )
