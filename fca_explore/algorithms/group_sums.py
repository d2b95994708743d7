"""The sums over a concept's rows that a search for findings needs, within one part of the rows."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.levels import Cuts, Levels
from fca_explore.algorithms.targets import MEAN, Target
from fca_explore.scaling.context_data import ContextData

type Path = tuple[int, ...]
"""The candidates that lead from the top to a concept."""

ROWS, WEIGHT, SQUARES, OWN = range(4)
"""The columns of sums: rows, weights, squared weights, and from ``OWN`` on those of the target."""


class Part:
    """The rows of one part of the population whose target is known."""

    def __init__(self, plan: Plan, context: ContextData) -> None:
        if plan.kept is not None:
            context = context.take(None, plan.kept)
        self._levels, self._weights = Levels(context, plan.fine), context.weights
        self._n_rows, self._values = context.shape[0], None
        rows = np.arange(self._n_rows)
        if plan.target is not None:
            self._values, known = plan.target.values(context)
            rows = rows[known]
            if plan.target.kind == MEAN:
                centred = self._values - plan.centre
                self._values = np.hstack([centred, centred**2])
        self._rows: dict[Path, ndarray] = {(): rows}
        self._marks: dict[Path, ndarray] = {}

    def rows(self, path: Path, signs: dict[int, ndarray]) -> ndarray:
        if path not in self._rows:
            self._rows[path] = self._levels.having(self.rows(path[:-1], signs), signs[path[-1]])
        return self._rows[path]

    def _holding(self, path: Path, signs: dict[int, ndarray]) -> ndarray:
        if path not in self._marks:
            self._marks[path] = np.zeros(self._n_rows, np.bool_)
            self._marks[path][self.rows(path, signs)] = True
        return self._marks[path]

    def sums(self, paths: list[Path], signs: dict[int, ndarray]) -> ndarray:
        """For each level within the last concept: its sums, then its weight in each other one."""
        rows = self.rows(paths[-1], signs)
        weights = np.ones(len(rows)) if self._weights is None else self._weights[rows]
        own = np.empty((len(rows), 0)) if self._values is None else self._values[rows]
        others = [self._holding(path, signs)[rows] for path in paths[1:-1]]
        values = np.empty((len(rows), 1 + own.shape[1] + len(others)))
        values[:, 0], values[:, 1 : 1 + own.shape[1]] = 1, own
        for column, marks in enumerate(others, 1 + own.shape[1]):
            values[:, column] = marks
        if self._weights is None:
            sums = self._levels.sums(rows, values)
            sums = np.hstack([sums[:, [0, 0]], sums])
        else:
            first = np.column_stack([values[:, 0], weights, weights**2])
            sums = self._levels.sums(rows, np.hstack([first, values[:, 1:] * weights[:, None]]))
        if self._values is not None:
            return sums
        return np.hstack([sums[:, :OWN], self._levels.pairs(rows, weights), sums[:, OWN:]])


@dataclass(frozen=True, eq=False)
class Plan:
    """What every part must agree on. An overview may have ``kept`` only the common attributes."""

    target: Target | None
    fine: Cuts
    centre: float
    kept: ndarray | None
