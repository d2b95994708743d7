"""What a layout is asked for, what it gives, and the frame of rows that all layouts share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import Order

SLIDE = (900.0, 700.0)
_WIDE_SLIDE, _ASPECT = 1100.0, 0.52
_FOLD_UP_TO = 150  # nodes; beyond, no picture is narrow enough to read whole
_BRICKS_FROM = 1250.0
_CHANNEL = 14.0
_LANES = 20.0  # more room between the columns of a grid, where its thick lines run
_GRID_ASPECT = 1.45


class Spacing(NamedTuple):
    """The least pixels between nodes of a row, between rows, and from a node to a foreign edge.

    No drag brings a node nearer than ``drop`` to a parent's height. Of the kinds, ``nodes``
    spread their rows to suit their width, and keep their clearance when shrunk to a slide;
    ``cells`` are packed to fit in a box; and ``boxes`` never have less room than they want.
    """

    across: float
    down: float
    clearance: float
    drop: float = 12.0
    kind: str = "nodes"

    @property
    def shelf(self) -> float:
        """From one shelf of a row of boxes down to the next."""
        return self.drop + _CHANNEL

    @property
    def column(self) -> float:
        """From one column of a grid of boxes to the next."""
        return self.across + _LANES


@dataclass(frozen=True, eq=False)
class Placement:
    """Each node's (x, y) and the height of its row, which it may have left a little.

    An additive layout has ``steps``: each irreducible node's step sideways, and NaN elsewhere.
    Of boxes, those are ``gridded`` whose row is folded into columns.
    """

    points: ndarray
    rows: ndarray
    gap: float
    steps: ndarray | None = None
    gridded: ndarray | None = None


class RowPlan(NamedTuple):
    """Each node's height and room, the width between the fullest row's ends, and the row gap.

    A row too long to read has its rooms divided by ``fold``, and its nodes at several heights.
    A long row of boxes is on several ``shelves``: two lie like bricks, and more form a grid.
    """

    rows: ndarray
    room: ndarray
    width: float
    gap: float
    fold: float
    shelves: ndarray


@dataclass(frozen=True, eq=False)
class Request:
    """What to lay out.

    ``wishes`` is the width of each node's labels, and ``pins`` is NaN for free nodes. ``sources``
    is each node's index in ``previous``, or -1. With ``counts``, heights follow them.
    """

    order: Order
    spacing: Spacing
    wishes: ndarray
    pins: ndarray
    sources: ndarray
    previous: Placement | None = None
    counts: ndarray | None = None

    @property
    def lifts(self) -> bool:
        """Whether nodes may leave their rows."""
        return self.spacing.kind == "nodes" and self.counts is None

    def inherited(self, values: ndarray) -> ndarray:
        """For each node, the value of its source; NaN for new nodes."""
        return np.append(values, np.nan)[self.sources]

    def plan(self, folding: bool = False) -> RowPlan:
        spacing, previous, row = self.spacing, self.previous, self.order.depth
        room, gap, fold = self._rooms(), spacing.down, 1.0
        widths = np.bincount(row, room)
        if folding and self.lifts and self.order.size <= _FOLD_UP_TO:
            fold = min(max(widths.max() / _WIDE_SLIDE, 1.0), 2.4)
            room = np.ceil(room / fold)
        shelves = np.ones(len(widths), np.int64)
        if folding and spacing.kind == "boxes":
            shelves = self._shelves(widths)
        own = shelves[row]
        room = np.where(own > 1, 8 * np.ceil((room + _CHANNEL) / (8 * own)), room)
        width = float(np.bincount(row, room).max())
        if spacing.kind == "nodes":
            height = _ASPECT * width * min(fold, 1.2)
            gap = float(np.clip(height // max(row.max(), 1), gap, round(4 * gap * fold)))
            if previous is not None and 0.75 * previous.gap <= gap <= 1.2 * previous.gap:
                gap = previous.gap
        stagger = (shelves - 1) * spacing.shelf
        rows = row * gap + (np.cumsum(stagger) - stagger)[row]
        rows = rows if self.counts is None else self._by_support(self.counts, gap)
        return RowPlan(rows, room, width - room.min(), gap, fold, own)

    def _shelves(self, widths: ndarray) -> ndarray:
        """How many each row of boxes needs, for the picture to have about the shape of a slide."""
        long = (widths > _BRICKS_FROM) & (np.bincount(self.order.depth) > 3)
        limit = _BRICKS_FROM
        while True:
            shelves = np.where(long, np.maximum(np.ceil(widths / limit), 2), 1).astype(np.int64)
            if limit >= _GRID_ASPECT * shelves.sum() * self.spacing.shelf:
                return shelves
            limit += self.spacing.across

    def _rooms(self) -> ndarray:
        """Each node's share of its row. Labels get what they wish until a row outgrows a slide."""
        least, row = self.spacing.across, self.order.depth
        extra = np.maximum(np.ceil(self.wishes) - least, 0)
        plain = np.bincount(row) * least
        spare = max(_WIDE_SLIDE, float(plain.max())) - plain
        share = np.clip(spare / np.maximum(np.bincount(row, extra), 1), 0.6, 1)
        room = least + extra * share[row]
        if self.spacing.kind == "nodes" and np.bincount(row).max() > 6:
            # Where labels make one row wide, the others may as well use that width.
            even = np.bincount(row, np.round(room)).max() / np.bincount(row).max()
            room = np.maximum(room, min(even, 1.35 * least))
        return 8 * np.ceil(room / 8)

    def _by_support(self, counts: ndarray, gap: float) -> ndarray:
        """Heights that fall with the count, stretched where an edge would be nearly level."""
        order = self.order
        falling, level = np.unique(-counts, return_inverse=True)
        span = max(gap * order.depth.max(), gap)
        rises = (np.diff(falling) * (span / max(np.ptp(falling), 1))).tolist()
        nearest = np.full(len(falling), -1)
        np.maximum.at(nearest, level[order.edges[:, 1]], level[order.edges[:, 0]])
        y = [0.0]
        for rise, parent in zip(rises, nearest[1:].tolist(), strict=True):
            y.append(max(y[-1] + rise, y[parent] + 0.7 * self.spacing.down))
        return np.array(y)[level]

    def pinned(self, points: ndarray) -> ndarray:
        """Put nodes on their pins; the others give way, so that every edge still runs downwards."""
        order, pins, drop = self.order, self.pins, self.spacing.drop
        held = ~np.isnan(pins[:, 0])
        if not held.any():
            return points
        ceiling = order.pushed_up(np.where(held, pins[:, 1], np.inf), drop)
        y = order.pushed_down(np.minimum(np.where(held, pins[:, 1], points[:, 1]), ceiling), drop)
        return np.column_stack([np.where(held, pins[:, 0], points[:, 0]), y])

    def between_neighbours(self, points: ndarray, node: int, y: float) -> float:
        """The height nearest to ``y`` that is below the node's parents and above its children."""
        upper, lower = self.order.edges.T
        highest = points[upper[lower == node], 1].max(initial=-np.inf) + self.spacing.drop
        lowest = points[lower[upper == node], 1].min(initial=np.inf) - self.spacing.drop
        return float(min(max(y, highest), lowest))
