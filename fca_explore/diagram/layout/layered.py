"""The layered layout: rows are given, and nodes are sifted along them.

All budgets count steps, never seconds, so the result is the same on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import Dice, Order
from fca_explore.diagram.layout.request import RowPlan
from fca_explore.kernels import sifting

STEP = 4.0
_COARSE = 16.0  # the step while the order of a row is sought

# Work is counted in pairs of edges.
_FRESH_BUDGET, _FOLLOWING_BUDGET = 3.4e7, 8e6
# A sweep that keeps clear of nodes costs so many plain ones, and so does one that also lifts them.
_CLEARING, _LIFTED = 4, 12
_ENTRANTS = (10, 8, 4, 2, 2, 1, 1)  # how many are left in each round
_POLISHES = ((0.7, 3.0), (1.0, 1.5), (1.0, 0.0))  # share of the clearance, and noise
_SMOOTHINGS = 24
_SEED = 400  # any would do; this one draws the manual's first picture well
# The most starts that are polished, and the sweeps that buy one. Without lifts, polishing is
# cheaper, and a good order of the rows says less about the result.
_FINALISTS, _LEVEL_FINALISTS = (3, 800), (8, 80)
# Up to so many nodes, so many sweeps may go to untangling. Beyond, a slide has no room for it.
_UNTANGLING = ((100, 16), (160, 3))
_NEAT_BELOW = 60  # in smaller diagrams, even rows and spaces are worth more and more crossings

# Costs, in crossings.
_COLLISION = 40.0
_CROWDING = 0.07  # for each pixel of room that a node lacks
_TENSION = 0.06  # for an edge at 45 degrees
_LIFTING = 0.6
_OFF_GRID = 0.25
_NOISE = 1.5
_PULLS = (180.0, 80.0, 35.0, 14.0)  # for moving a surviving node across the whole picture
_UNREST = 3.5  # moving all of them by a tenth of its width must save this many tenths of crossings
_RESTLESS = 40.0  # any move counts as this many pixels longer
_SQUEEZE = 0.4  # the share of its room that a new node gets by pushing; more would move whole rows


def spread(x: ndarray, rows: ndarray, rooms: ndarray, left: float, right: float) -> ndarray:
    """Push the nodes of each row apart, in their order, until each has its room.

    ``x`` may hold several layouts, one under the other.
    """
    lift = rows * 2.0**24  # keeps the order, and the running extremes, within each row
    lifted = np.atleast_2d(x + lift)
    by_place, lift = lifted.argsort(kind="stable"), np.sort(lift)
    layouts, room = np.arange(len(lifted))[:, None], rooms[by_place]
    packed = room.cumsum(axis=1) - room / 2
    start, end = packed[:, lift.searchsorted(lift)], packed[:, lift.searchsorted(lift, "right") - 1]
    slack = lifted[layouts, by_place] - packed
    slack = np.maximum.accumulate(slack, 1) + np.minimum.accumulate(slack[:, ::-1], 1)[:, ::-1]
    places = np.minimum(np.maximum(slack / 2 - lift, left - start), right - end) + packed
    lifted[layouts, by_place] = snapped(places)
    return lifted.reshape(x.shape)


def snapped[X: (float, ndarray)](x: X) -> X:
    return STEP * ((x / STEP + 0.5) // 1)


def _links(edges: ndarray, rows: ndarray, play: float) -> ndarray:
    """The links of ``sifting.sift``, if two nodes of a row differ by up to ``play`` in height."""
    # In the order of their heights, the edges that may cross a given one lie together.
    edges = edges[rows[edges].sum(axis=1).argsort(kind="stable")]
    (top, bottom), ends = rows[edges.T], edges.ravel().argsort(kind="stable")
    first = np.maximum.accumulate(bottom).searchsorted(top - play, "right")
    last = np.minimum.accumulate(top[::-1])[::-1].searchsorted(bottom + play)
    own = ends // 2
    return np.column_stack([edges.ravel()[ends ^ 1], own, first[own], last[own]])


def _affordable(sweeps: int, most: int) -> int:
    """How many lifted sweeps two thirds of the work of so many plain ones will buy."""
    return min(2 * sweeps // (3 * _LIFTED), most)


def _crossings(nodes: ndarray) -> ndarray:
    """About how many there are: the last sweep saw each from four nodes."""
    return nodes[..., sifting.CROSSINGS, :].sum(axis=-1) / 4


@dataclass(eq=False)
class Sifter:
    """Nodes between ``left`` and ``right``.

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
        self._nodes = nodes = np.zeros((sifting.LACK + 1, size))
        nodes[[sifting.Y, sifting.ROW, sifting.ROOM]] = rows, rows, room
        self._x, self._y, self._hits = nodes[sifting.X], nodes[sifting.Y], nodes[sifting.HITS]
        self._band = np.floor(rows / (gap / 2) + 0.5)
        self._degrees = np.bincount(edges.ravel(), minlength=size)
        self._starts = np.concatenate([[0], self._degrees.cumsum()])
        self._level_links, self._lifted_links = (_links(edges, rows, p) for p in (0, 2 * self.lift))
        self._dice, self._span = Dice(), max(self.right - self.left, 300)
        places = int(self._span / STEP) + 1 + 2 * sifting.MARGIN
        self._luck = self._dice.roll(places + sifting.LUCK) / 2**31
        self._lines = np.zeros((4, len(edges) + size))
        self._tally = np.zeros((3, max(places, len(edges) + size)), np.int64)
        first, last = self._level_links[:, 2:].T
        self._sweep = int((last - first + 32).sum()) + size * (size // 2 + places // 4)
        neatness = min(max(_NEAT_BELOW**3 / size**3, 1.0), 8.0)
        self._crowding, self._lifting = _CROWDING * min(neatness, 3.0), _LIFTING * neatness
        self._tension = _TENSION * min(neatness, 3.0) / gap
        self._turn = _SEED

    def afresh(self) -> ndarray:
        """Several starts compete: first for the order of the rows, and then for the places."""
        everyone, sweeps = np.arange(self.order.size), int(_FRESH_BUDGET // self._sweep)
        lifted = _affordable(sweeps, len(_POLISHES) + 1)  # the last is for the winner alone
        plain = sweeps - lifted * _LIFTED if lifted else sweeps // 2
        entrants = _ENTRANTS if plain >= sum(_ENTRANTS) else (1,) * min(plain, 10)
        most, price = _FINALISTS if self.lift else _LEVEL_FINALISTS
        finalists = min(max(sweeps // price, 1), most)
        tries = self._ordered([max(left, finalists) for left in entrants])
        x = tries[:, sifting.X]
        x -= snapped((x.min(axis=1) + x.max(axis=1)) / 2)[:, None]
        for share, noise in _POLISHES[len(_POLISHES) + 1 - lifted :]:
            tuning = self._tuning(STEP, share * self.clearance, True, noise)
            for nodes in tries:
                self._run(nodes, self._lifted_links, everyone, tuning)
        self._nodes[:] = self._best(tries, 1)[0]
        if sweeps >= _CLEARING // 2:
            self._sift(everyone, self.clearance, lifting=lifted > 0)
        self._untangle(everyone)
        return np.column_stack([self._x, self._y])

    def _ordered(self, entrants: Sequence[int]) -> ndarray:
        """The nodes of each start that is left after some rounds with so many ``entrants``."""
        rounds, size = len(entrants), self.order.size
        tries = np.tile(self._nodes, (max(entrants, default=1), 1, 1))
        tries[:, sifting.X] = self._spread(self._smoothed(len(tries)))
        orders = self._dice.roll(rounds * size).reshape(rounds, size).argsort(kind="stable")
        for turn, (left, movers) in enumerate(zip(entrants, orders, strict=True)):
            tries = self._best(tries, left)
            tuning = self._tuning(_COARSE, 0.0, False, _NOISE * (rounds - 1 - turn) / rounds)
            for nodes in tries:
                self._run(nodes, self._level_links, movers, tuning)
            tries[:, sifting.X] = self._spread(tries[:, sifting.X])
        return tries

    def _smoothed(self, count: int) -> ndarray:
        """From random places, draw each node to its neighbours and widen the picture again."""
        size, edges = self.order.size, self.order.edges
        offsets = size * np.arange(count)[:, None]
        ends, others = ((both.ravel() + offsets).ravel() for both in (edges, edges[:, ::-1]))
        x, shares = self._dice.roll(count * size), np.tile(self._degrees + 1.0, count)
        for _ in range(_SMOOTHINGS):
            x = (x + np.bincount(ends, x[others], len(x))) / shares
        x = x.reshape(count, size)
        x -= x.min(axis=1, keepdims=True)
        return self.left + np.rint(
            x * (self.right - self.left) / x.max(1, keepdims=True).clip(1e-3)
        )

    def _best(self, tries: ndarray, count: int) -> ndarray:
        """The cheapest states of the nodes. Sums are of whole numbers, so their order is free."""
        if count >= len(tries):
            return tries
        (upper, lower), x, y = self.order.edges.T, tries[:, sifting.X], tries[:, sifting.Y]
        dx, dy = x[:, upper] - x[:, lower], y[:, lower] - y[:, upper]
        stretch = np.rint(dx * dx / (dy + sifting.ROW_HEIGHT)).sum(axis=1)
        costs = _crossings(tries) + 2 * self._tension * stretch
        costs += self._crowding * np.rint(tries[:, sifting.LACK]).sum(axis=1) / 2
        costs += (self._lifting * (y != self.plan.rows).sum(axis=1)) + 2 * tries[
            :, sifting.HITS
        ].sum(axis=1)
        return tries[costs.argsort(kind="stable")[:count]]

    def following(self, home: ndarray, fixed: ndarray, rises: ndarray) -> ndarray:
        """Points close to ``home``, whose x is NaN for new nodes; ``fixed`` nodes stay there.

        Where there is time, looser tries compete: a larger move must undo a share of all crossings.
        A node that ``rises`` anyway, by some share of the picture, is cheaper to move sideways.
        """
        sweeps = int(_FOLLOWING_BUDGET // self._sweep)
        tries = max(sweeps // (3 * _LIFTED), 1) if np.isnan(home[:, 0]).any() else 1
        best, least = home, np.inf
        for pull in _PULLS[:tries]:
            self._follow(home, fixed, pull, sweeps)
            dx, dy = self._x - home[:, 0], rises * self._span
            moved = np.nansum(np.rint(np.sqrt(dx * dx + dy * dy) - np.abs(dy)))
            unrest = _UNREST * moved / self._span / self.order.size
            cost = (_crossings(self._nodes) + 8) * (1 + unrest) + _COLLISION * self._hits.sum()
            if cost < least:
                best, least = np.column_stack([self._x, self._y]), cost
        return best

    def _follow(self, home: ndarray, fixed: ndarray, pull: float, sweeps: int) -> None:
        """One try, with the work of about so many plain ``sweeps``."""
        new, free = np.isnan(home[:, 0]), np.flatnonzero(~fixed)
        self._go_home(home, new, pull)
        self._hold_frame(np.flatnonzero(~new & ~fixed))
        newcomers = np.flatnonzero(new)
        if _CLEARING * self._sweep * len(newcomers) > _FRESH_BUDGET * len(new):
            self._x[:] = np.where(fixed, home[:, 0], self._spread(self._x))
            return
        for movers in [newcomers, *[free] * min(3, sweeps // 8)] if new.any() else []:
            self._sift(movers, 0.0)
            self._x[:] = np.where(fixed, home[:, 0], self._spread(self._x, _SQUEEZE))
        self._sift(newcomers, self.clearance, lifting=sweeps >= _CLEARING)
        lifted = _affordable(sweeps, 2)
        for _ in range(lifted or int(sweeps >= _CLEARING)):
            self._sift(free, self.clearance, lifting=lifted > 0)
        self._untangle(free)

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

    def _spread(self, x: ndarray, share: float = 1.0) -> ndarray:
        return spread(x, self._band, share * self.plan.room, self.left, self.right)

    def _sift(
        self, movers: ndarray, clearance: float, lifting: bool = False, noise: float = 0.0
    ) -> None:
        level = not lifting and (self._y == self.plan.rows).all()
        links = self._level_links if level else self._lifted_links
        self._run(self._nodes, links, movers, self._tuning(STEP, clearance, lifting, noise))

    def _tuning(self, step: float, clearance: float, lifting: bool, noise: float) -> ndarray:
        rows, _, _, gap, fold, _ = self.plan
        places = self.left, step, (self.right - self.left) // step + 1
        costs = _COLLISION, self._crowding, self._tension, noise, _RESTLESS
        lifts = self.lift * lifting, self._lifting, rows.max() + gap * (fold > 1.5), fold
        return np.array([*places, clearance, *costs, *lifts, _OFF_GRID * (clearance > 0)])

    def _run(self, nodes: ndarray, links: ndarray, movers: ndarray, tuning: ndarray) -> None:
        self._turn += 1
        work = self._lines, self._tally
        sifting.sift(nodes, self._starts, links, movers, tuning, self._luck, *work, self._turn)

    def _untangle(self, free: ndarray) -> None:
        """Shake the nodes that are still too near a foreign edge."""
        moves = len(free) * next((n for most, n in _UNTANGLING if self.order.size <= most), 0)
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
