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
_GRAZE, _UNSORTED = 0.7, 0.01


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
        self._above, row = above.astype(np.float64), above.sum(axis=1)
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
        x = np.tensordot(steps, self._above.T, 1) * self.unit
        if len(self._atoms):
            x[..., -1] = (x[..., self._atoms].min(axis=-1) + x[..., self._atoms].max(axis=-1)) // 2
        return x

    def search(self, known: ndarray | None) -> ndarray:
        """Good steps. Those ``known`` (not NaN) stay, unless they cause a collision."""
        everyone, dice = np.arange(len(self.irreducibles)), Dice()
        if known is not None:
            steps = np.nan_to_num(known)[None]
            self._descend(steps, np.flatnonzero(np.isnan(known))[None], 2)
            if not self.is_clean(steps[0]):
                self._descend(steps, everyone[None], 3)
            return steps[0]
        starts = min(max(self._turns // (4 * len(everyone) + 1), 1), _STARTS)
        fan = 2.0 * everyone - (len(everyone) - 1)
        steps = np.array([fan, *(dice.shuffled(fan) for _ in range(starts - 1))])
        costs = self._descend(steps, np.array([dice.shuffled(everyone) for _ in steps]), 4)
        return steps[costs.argmin()]

    def is_clean(self, steps: ndarray) -> bool:
        """Whether no node is near a foreign edge or another node."""
        x = self.places(steps[None])
        collisions = self.order.tangles(x, self.y, self.clearance).collisions
        return not collisions[0] and self._gaps(x)[0].min(initial=np.inf) > 3 * self.clearance

    def _descend(self, steps: ndarray, movers: ndarray, sweeps: int) -> ndarray:
        """Improve each row of ``steps``, in the order of its row of ``movers``; give its cost."""
        costs, active = self._costs(steps, np.inf), np.arange(len(steps))
        for _ in range(sweeps if self._turns >= 2 * movers.shape[1] else 1):
            before, each = steps.copy(), np.arange(len(active))
            for mover in movers[active, : self._turns].T:
                tried = self._moves(steps[active], mover, movers.shape == steps.shape)
                found = self._costs(tried, costs[active, None])
                best = found.argmin(axis=1)
                steps[active], costs[active] = tried[each, best], found[each, best]
            if not len(active := np.flatnonzero((steps != before).any(axis=1))):
                break
        return costs

    def _moves(self, steps: ndarray, mover: ndarray, regrouping: bool) -> ndarray:
        """For each row of ``steps``: all steps of its ``mover``, any regroupings, and no change.

        No single step can make a shear, or open or close a gap in the fan.
        """
        moved = np.arange(steps.shape[1]) == mover[:, None]
        own, choices = steps[moved][:, None], np.arange(-self._reach, self._reach + 1)[:, None]
        groups = (steps >= own, steps <= own, True) if regrouping else ()
        others = np.stack([*(steps + by * among for among in groups for by in (-1, 1)), steps], 1)
        return np.concatenate([np.where(moved[:, None], choices, steps[:, None]), others], axis=1)

    def _gaps(self, xs: ndarray) -> tuple[ndarray, ndarray]:
        """The distances between neighbours in a row, and the distances that they wish for."""
        places = xs + self._row * 2.0**24
        by_place = np.argsort(places, axis=1, kind="stable")
        room = self.room[by_place]
        return np.diff(np.take_along_axis(places, by_place, 1)), (room[:, 1:] + room[:, :-1]) / 2

    def _costs(self, tried: ndarray, bound: float | ndarray) -> ndarray:
        """The cost of all steps in ``tried``; only a part of it for those above ``bound``."""
        xs, (upper, lower) = self.places(tried), self.order.edges.T
        dx = xs[..., upper] - xs[..., lower]
        # Sums are taken over whole numbers, so that their order cannot matter.
        stretch = np.floor(dx * dx / (self.y[lower] - self.y[upper])).sum(axis=-1) / self.gap
        middle = (xs.min(axis=-1) + xs.max(axis=-1)) / 2
        lean = (np.abs(middle) + np.abs(middle - xs[..., -1]) / 2) / self.gap
        # Among equals, the fan keeps the order of the nodes: a, b, c from the left.
        unsorted = (tried[..., :-1] > tried[..., 1:]).sum(axis=-1)
        costs = _TENSION * stretch + _LEAN * lean + _UNSORTED * unsorted
        for dearer in (self._crowding, self._tangles):
            hopeful = costs <= bound
            costs[hopeful] += dearer(xs[hopeful])
        return costs

    def _crowding(self, xs: ndarray) -> ndarray:
        gaps, wished = self._gaps(xs)
        lacking = np.floor(np.maximum(wished - gaps, 0)).sum(axis=1)
        return _CROWDING * lacking + _COLLISION * (gaps <= 3 * self.clearance).sum(axis=1)

    def _tangles(self, xs: ndarray) -> ndarray:
        crossings, collisions, grazes = self.order.tangles(xs, self.y, self.clearance)
        # Parallel edges that pass close to a node are easily taken for its own.
        return crossings + _COLLISION * collisions + _GRAZE * grazes
