"""The layered layout: rows are given, and nodes are sifted along them.

All budgets count steps, never seconds, so the result is the same on every machine.
"""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import Dice, Order
from fca_explore.diagram.layout.request import RowPlan
from fca_explore.kernels import sifting

STEP = 4.0
_FRESH_BUDGET, _HURRIED_BUDGET, _FOLLOWING_BUDGET = 5e7, 7e6, 2.5e6
_STARTS, _ROUNDS = 8, 10
_RETRIED_UP_TO = 75
_UNTANGLED_UP_TO = 150  # beyond, there is no room for it on a slide
_GRID = 8  # places that are multiples of this many steps are preferred, which looks regular
_NEAT_BELOW = 60  # in smaller diagrams, even rows and spaces are worth more and more crossings

# Costs, in crossings.
_COLLISION = 40.0
_CROWDING = 0.06  # for each pixel of room that a node lacks
_TENSION = 0.06  # for an edge at 45 degrees
_LIFTING = 0.5
_OFF_GRID = 0.25
_NOISE = 1.5
_PULL = 55.0  # for moving a surviving node across the whole picture
_UNREST = 2.5  # moving all of them by a tenth of its width must save this many tenths of crossings
_RESTLESS = 20.0  # any move counts as this many pixels longer
_SQUEEZE = 0.5  # the share of its room that a new node gets by pushing; more would move whole rows


def spread(x: ndarray, rows: ndarray, rooms: ndarray, left: float, right: float) -> ndarray:
    """Push the nodes of each row apart, in their order, until each has its room."""
    by_place = np.lexsort((x, rows))
    room, row = rooms[by_place], rows[by_place]
    packed = np.cumsum(room) - room / 2
    start, end = packed[np.searchsorted(row, row)], packed[np.searchsorted(row, row, "right") - 1]
    lift = row * 2.0**24  # keeps the running extremes within their rows
    slack = x[by_place] - packed + lift
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 - lift
    places = np.empty_like(x)
    places[by_place] = np.clip(slack, left - start, right - end) + packed
    return STEP * np.floor(places / STEP + 0.5)


@dataclass(eq=False)
class Sifter:
    """Nodes on a ``grid``, between ``left`` and ``right``.

    A node may leave its row by ``lift``. It keeps ``clearance`` from foreign edges or, where there
    is no such place, ``least_clearance``.
    """

    order: Order
    plan: RowPlan
    left: float
    right: float
    lift: float
    clearance: float
    least_clearance: float

    def __post_init__(self) -> None:
        size, edges, (rows, room, _, gap, *_) = self.order.size, self.order.edges, self.plan
        self._nodes = nodes = np.zeros((9, size))
        nodes[[sifting.Y, sifting.ROW, sifting.ROOM]] = rows, rows, room
        self._x, self._y, self._hits = nodes[sifting.X], nodes[sifting.Y], nodes[sifting.HITS]
        self._band = np.floor(rows / (gap / 2) + 0.5)
        self._sweep_cost = 2 * len(edges) * (len(edges) + size) + 1000 * size
        places = np.arange(self.left // STEP, self.right // STEP + 2)
        self._off_grid = _OFF_GRID * (places % _GRID != 0)
        self._scratch = np.zeros((4, len(places)))
        self._dice, self._span = Dice(), max(self.right - self.left, 300)
        neatness = min(max(_NEAT_BELOW**3 / size**3, 1.0), 8.0)
        self._crowding, self._lifting = _CROWDING * min(neatness, 2.5), _LIFTING * neatness
        self._tension = _TENSION * min(neatness, 3.0) / gap
        # Sorted by height, the edges make the kernel's branches predictable.
        self._edges = edges[np.lexsort(rows[edges].T[::-1])]

    def afresh(self, hurried: bool) -> ndarray:
        """The points of the best of several starts."""
        everyone = np.arange(self.order.size)
        budget = min(_HURRIED_BUDGET * max(self.order.size // 100, 1), _FRESH_BUDGET)
        budget = budget if hurried else _FRESH_BUDGET
        sweeps = int(budget // self._sweep_cost)
        starts = min(max(sweeps // (3 * _ROUNDS), 1), 2 if hurried else _STARTS)
        rounds = min(_ROUNDS, sweeps // 2)
        best, least = self._nodes, np.inf
        for _ in range(starts):
            self._start()
            for turn in range(rounds):
                noise = _NOISE * (rounds - 1 - turn) / rounds
                self._sift(self._dice.shuffled(everyone), 0.0, noise=noise)
                self._spread()
            self._centre()
            for turn in range(min(3, sweeps)):
                self._sift(everyone, self.clearance, lifting=turn > 0 and sweeps > 8)
            cost = self._cost() if starts > 1 else 0
            if cost < least:
                best, least = self._nodes.copy(), cost
        self._nodes[:] = best
        for _ in range(min(3, sweeps // 40)):
            self._sift(everyone, self.clearance, lifting=True)
        self._untangle(everyone, sweeps // 8)
        return np.column_stack([self._x, self._y])

    def following(self, home: ndarray, fixed: ndarray) -> ndarray:
        """Points close to ``home``, whose x is NaN for new nodes; ``fixed`` nodes stay there.

        Where there is time, looser tries compete: a larger move must undo a share of all crossings.
        """
        tries = 3 if np.isnan(home[:, 0]).any() and self.order.size <= _RETRIED_UP_TO else 1
        best, least = home, np.inf
        for looseness in range(tries):
            points = self._follow(home, fixed, _PULL / 2**looseness)
            moved = np.nansum(np.round(np.abs(points[:, 0] - home[:, 0])))
            unrest = moved / self._span / self.order.size
            cost = (self._crossings() + 8) * (1 + _UNREST * unrest) + _COLLISION * self._hits.sum()
            if cost < least:
                best, least = points, cost
        return best

    def _follow(self, home: ndarray, fixed: ndarray, pull: float) -> ndarray:
        new, free = np.isnan(home[:, 0]), np.flatnonzero(~fixed)
        self._go_home(home, new, pull)
        self._hold_frame(np.flatnonzero(~new & ~fixed))
        newcomers, sweeps = np.flatnonzero(new), int(_FOLLOWING_BUDGET // self._sweep_cost)
        if self._sweep_cost * len(newcomers) > _FRESH_BUDGET * len(new) / 2:
            self._spread()
            self._x[fixed] = home[fixed, 0]
            return np.column_stack([self._x, self._y])
        for movers in [newcomers, *[free] * min(3, sweeps // 2)] if new.any() else []:
            self._sift(movers, 0.0)
            self._spread(_SQUEEZE)
            self._x[fixed] = home[fixed, 0]
        self._sift(newcomers, self.clearance, lifting=sweeps > 0)
        if self._sweep_cost < 2 * _FOLLOWING_BUDGET:
            self._sift(free, self.clearance)
        if sweeps > 2:
            self._sift(free, self.clearance, lifting=True)
            self._untangle(free, sweeps)
        return np.column_stack([self._x, self._y])

    def _go_home(self, home: ndarray, new: ndarray, pull: float) -> None:
        """New nodes start under their parents; the others are pulled to where they were."""
        self._x[:], self._y[:] = home.T
        upper, lower = self.order.edges.T
        for node in np.flatnonzero(new).tolist():
            parents = np.round(self._x[upper[lower == node]])
            self._x[node] = parents.sum() // len(parents) if len(parents) else 0
        self._nodes[[sifting.HOME_X, sifting.HOME_Y]] = self._x, self._y
        # A tangle that is undone while the picture is small saves crossings in all later ones.
        pull *= min(max(len(new) / 80, 0.35), 1.0) / self._span
        self._nodes[sifting.PULL] = np.where(new, 0.0, pull)

    def _hold_frame(self, kept: ndarray) -> None:
        """Tie the outermost nodes to the frame: a viewer that fits a new frame moves them all."""
        if len(kept) > 3:
            ends = kept[[self._x[kept].argmin(), self._x[kept].argmax()]]
            self._nodes[sifting.HOME_X, ends] = self._x[ends] = self.left, self.right
            self._nodes[sifting.PULL, ends] *= len(kept) / 3

    def _start(self) -> None:
        """From random places, draw each node to its neighbours and widen the picture again."""
        size = self.order.size
        ends, others = self.order.edges.ravel(), self.order.edges[:, ::-1].ravel()
        degree = np.bincount(ends, minlength=size) + 1
        x = self._dice.roll(size) % 1024 - 512.0
        for _ in range(12):
            x = np.round((np.bincount(ends, x[others], size) + x) / degree * 16)
            x = np.round((x - x.sum() // size) * ((self.right - self.left) / max(np.ptp(x), 1)))
        self._x[:], self._y[:] = x, self.plan.rows
        self._spread()
        self._centre()

    def _spread(self, share: float = 1.0) -> None:
        self._x[:] = spread(self._x, self._band, share * self.plan.room, self.left, self.right)

    def _centre(self) -> None:
        self._x -= STEP * np.round((self._x.min() + self._x.max()) / (2 * STEP))

    def _sift(
        self, movers: ndarray, clearance: float, lifting: bool = False, noise: float = 0.0
    ) -> None:
        rows, _, _, gap, fold, _ = self.plan
        costs = _COLLISION, self._crowding, self._tension, noise / 2**31, _RESTLESS
        lifts = self.lift * lifting, self._lifting, rows.max() + gap * (fold > 1.5), fold
        tuning = np.array([self.left, STEP, clearance, *costs, *lifts])
        self._scratch[3] = self._off_grid * (clearance > 0)
        seed = int(self._dice.roll(1)[0])
        sifting.sift(self._nodes, self._edges, movers, tuning, self._scratch, seed)

    def _untangle(self, free: ndarray, sweeps: int) -> None:
        """Shake the nodes that are still too near a foreign edge, for up to so many ``sweeps``."""
        moves = 2 * sweeps * len(free) * (self.order.size <= _UNTANGLED_UP_TO)
        for turn in range(60):
            stuck = free[self._hits[free] > 0]
            moves -= len(stuck)
            if moves < 0 or not len(stuck):
                return
            clearance = max(self.clearance * (1 - turn / 5), self.least_clearance)
            shaking = turn % 3 == 0 and turn > 5 and moves > 2 * len(free) // 3
            self._sift(self._dice.shuffled(stuck), clearance, True, 1.5 * _COLLISION * shaking)
            if shaking:  # they may now be in the way of others
                self._sift(free, clearance)
                moves -= len(free) // 3

    def _crossings(self) -> float:
        """About how many there are: the last sweep saw each from four nodes."""
        return self._nodes[sifting.CROSSINGS].sum() / 4

    def _cost(self) -> float:
        """As the kernel counts it. Sums are over whole numbers, so their order cannot matter."""
        (upper, lower), x, y = self.order.edges.T, self._x, self._y
        dx = x[upper] - x[lower]
        stretch = np.round(dx * dx / (y[lower] - y[upper] + 30)).sum()
        by_place = np.lexsort((x, y))
        room, gaps = self.plan.room[by_place], np.diff((x + 2.0**24 * y)[by_place])
        crowded = np.maximum(np.floor(self.plan.fold * (room[1:] + room[:-1]) / 2 - gaps), 0).sum()
        return (
            self._crossings()
            + self._tension * stretch
            + self._crowding * crowded
            + self._lifting * np.count_nonzero(y != self.plan.rows)
            + 2 * self._hits.sum()
        )
