"""The additive layout: a node lies at the sum of the vectors of the irreducibles above it.

An irreducible node has one parent, and stands for an attribute. Every vector goes one row down,
so only its step sideways is searched for.
"""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import Dice, Order

_BUDGET = 2.5e7
_STARTS = 10
_COLLISION, _CROWDING, _TENSION, _LEAN = 12.0, 0.09, 0.16, 1.5
_UNSORTED = 0.01


@dataclass(eq=False)
class Vectors:
    """Steps are whole multiples of ``unit`` pixels; rows are ``gap`` apart."""

    order: Order
    room: ndarray
    unit: float
    gap: float
    clearance: float

    def __post_init__(self) -> None:
        order = self.order
        upper, lower = order.edges.T
        self.irreducibles = np.flatnonzero(np.bincount(lower, minlength=order.size) == 1)
        above = np.arange(order.size)[:, None] == self.irreducibles
        for parent, child in order.edges.tolist():
            above[child] |= above[parent]
        self._above, row = above.astype(np.int64), above.sum(axis=1)
        # A bottom that gains many attributes at once would hang far below all the rest.
        self._atoms = upper[:0]
        if len(np.unique(upper)) == order.size - 1 > 0 and row[-1] > row[:-1].max() + 2:
            self._atoms, row[-1] = upper[lower == order.size - 1], row[:-1].max() + 1
        self.y = row * self.gap
        self._row = row
        self._reach = 5 + len(self.irreducibles) // 2
        work = (len(upper) + 8) * (len(upper) // 2 + order.size) * (2 * self._reach + 7)
        self._turns = int(_BUDGET // work)

    def places(self, steps: ndarray) -> ndarray:
        """Each node's x, for one row of steps or several."""
        x = (steps @ self._above.T) * self.unit
        if len(self._atoms):
            x[..., -1] = (x[..., self._atoms].min(axis=-1) + x[..., self._atoms].max(axis=-1)) // 2
        return x

    def search(self, known: ndarray | None, hurried: bool) -> ndarray:
        """Good steps. Those ``known`` (not NaN) stay, unless they cause a collision."""
        everyone, dice = np.arange(len(self.irreducibles)), Dice()
        if known is not None:
            steps = np.nan_to_num(known).astype(np.int64)
            self._descend(steps, np.flatnonzero(np.isnan(known)), 2)
            if not self.is_clean(steps):
                self._descend(steps, everyone, 3)
            return steps
        starts = min(max(self._turns // (4 * len(everyone) + 1), 1), 3 if hurried else _STARTS)
        fan = 2 * everyone - (len(everyone) - 1)
        tried = np.array([fan, *(dice.shuffled(fan) for _ in range(starts - 1))])
        for steps in tried:
            self._descend(steps, dice.shuffled(everyone), 4)
        return tried[self._costs(tried).argmin()]

    def is_clean(self, steps: ndarray) -> bool:
        """Whether no node is near a foreign edge or another node."""
        x = self.places(steps[None])
        collisions = self.order.tangles(x, self.y, self.clearance)[1]
        return not collisions[0] and self._gaps(x)[0].min(initial=np.inf) > 3 * self.clearance

    def _descend(self, steps: ndarray, movers: ndarray, sweeps: int) -> None:
        choices = np.arange(-self._reach, self._reach + 1)
        for _ in range(sweeps):
            before = steps.copy()
            for mover in movers[: self._turns].tolist():
                tried = np.tile(steps, (len(choices), 1))
                tried[:, mover] = choices
                if len(movers) == len(steps):
                    tried = np.concatenate([tried, self._regrouped(steps, mover)])
                steps[:] = tried[self._costs(tried).argmin()]
            if (steps == before).all() or self._turns < 2 * len(movers):
                return

    def _regrouped(self, steps: ndarray, mover: int) -> ndarray:
        """Moves that no single step can make: a shear, and opening or closing a gap in the fan."""
        others = steps >= steps[mover], steps <= steps[mover], np.ones(len(steps), np.bool_)
        return np.array([steps + by * among for among in others for by in (-1, 1)])

    def _gaps(self, xs: ndarray) -> tuple[ndarray, ndarray]:
        """The distances between neighbours in a row, and the distances that they wish for."""
        places = xs + self._row * 2.0**24
        by_place = np.argsort(places, axis=1, kind="stable")
        room = self.room[by_place]
        return np.diff(np.take_along_axis(places, by_place, 1)), (room[:, 1:] + room[:, :-1]) / 2

    def _costs(self, tried: ndarray) -> ndarray:
        xs = self.places(tried)
        crossings, collisions = self.order.tangles(xs, self.y, self.clearance)
        # Parallel edges that pass close to a node are easily taken for its own.
        crossings += 0.7 * self.order.tangles(xs, self.y, 1.6 * self.clearance)[1]
        gaps, wished = self._gaps(xs)
        # Sums are taken over whole numbers, so that their order cannot matter.
        crowding = np.floor(np.maximum(wished - gaps, 0)).sum(axis=1)
        collisions += (gaps <= 3 * self.clearance).sum(axis=1)
        upper, lower = self.order.edges.T
        dx = xs[:, upper] - xs[:, lower]
        stretch = (dx * dx // (self.y[lower] - self.y[upper])).sum(axis=1) / self.gap
        middle = (xs.min(axis=1) + xs.max(axis=1)) / 2
        lean = (np.abs(middle) + np.abs(middle - xs[:, -1]) / 2) / self.gap
        # Among equals, the fan keeps the order of the nodes: a, b, c from the left.
        unsorted = (tried[:, :-1] > tried[:, 1:]).sum(axis=1)
        return (
            crossings
            + _UNSORTED * unsorted
            + _COLLISION * collisions
            + _CROWDING * crowding
            + _TENSION * stretch
            + _LEAN * lean
        )
