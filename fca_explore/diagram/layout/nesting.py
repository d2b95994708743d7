"""The geometry of a nested line diagram: each level's diagram is drawn in the boxes of the last."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.diagram.content import OuterBox
from fca_explore.diagram.labels import Caption, widest
from fca_explore.diagram.layout.arrangement import Arrangement, Intent, arrange
from fca_explore.diagram.layout.request import Spacing

type Cell = tuple[int, ...]
"""One node of each level, from the outermost in."""
type Link = tuple[int, int, int]
"""A cover among the cells: upper, lower, and the level whose edge it is a copy of."""

_PADDING = 10.0


class NestingLevel(NamedTuple):
    """The lattice of one layer of attributes, with its nodes' labels and tooltips."""

    intents: Sequence[Intent]
    edges: ndarray
    captions: list[Caption | None]
    titles: list[str]
    previous: Arrangement | None


class _Room(NamedTuple):
    """How far a cell or box reaches from its top cell; a box's ``over`` includes its header."""

    left: float
    right: float
    over: float
    under: float
    header: float = 0.0


class Nesting:
    """The frequent ``cells``, sorted, of the product of the levels."""

    def __init__(
        self,
        levels: list[NestingLevel],
        cells: list[Cell],
        spacing: Spacing,
        below: float,
        method: str,
    ) -> None:
        """Lay out all but the outermost level. A cell's label reaches ``below`` pixels down."""
        self._levels, self._cells, self._method = levels, cells, method
        self._node_of = {cell: i for i, cell in enumerate(cells)}
        self.bodies = np.array([cell[0] for cell in cells])
        self.offsets = np.zeros((len(cells), 2))
        self.inner: list[Arrangement] = []
        self._rooms: list[_Room] = []
        side = 0.85 * spacing.across - 6
        room = _Room(side, side, spacing.clearance, below - 4)
        for depth in range(len(levels) - 1, 0, -1):
            arrangement = self._arranged(depth, spacing, None)
            points = arrangement.points - arrangement.points[0]
            own = points[[cell[depth] for cell in cells]]
            self.offsets += own
            self._depths = own[:, 1] + room.under + _PADDING  # that each cell asks of its box
            room = _enclosing(points, room, levels[depth - 1].captions)
            self.inner.insert(0, arrangement)
            self._rooms.insert(0, room)
            width, height = room.left + room.right, room.over + room.under
            down = round(height + 22 + (min(width / 4, 70) if depth == 1 else 0))
            spacing = Spacing(width + 14, down, min(width, height) / 4, height + 8, "boxes")
        self._spacing = spacing

    def outer(self, pins: ndarray) -> Arrangement:
        return self._arranged(0, self._spacing, pins)

    def _arranged(self, depth: int, spacing: Spacing, pins: ndarray | None) -> Arrangement:
        intents, edges, _, _, previous = self._levels[depth]
        method = "layered" if spacing.kind == "boxes" and self._method != "dot" else self._method
        return arrange(intents, edges, spacing, np.zeros(len(intents)), method, previous, pins)

    def links(self) -> list[Link]:
        found = []
        for depth, level in enumerate(self._levels):
            parents: list[list[int]] = [[] for _ in level.intents]
            for upper, lower in level.edges.tolist():
                parents[lower].append(upper)
            found += [
                (self._node_of[(*cell[:depth], parent, *cell[depth + 1 :])], node, depth)
                for node, cell in enumerate(self._cells)
                for parent in parents[cell[depth]]
            ]
        return found

    def frames(
        self, links: list[Link], outer: Arrangement
    ) -> tuple[list[OuterBox], list[tuple[int, int]]]:
        """The boxes, outer ones first, and the bundles between them.

        The outer boxes of one row end below the lowest cell that any of them has.
        """
        rows, gridded = outer.request.order.depth, outer.placement.gridded
        lowest = np.zeros(rows.max() + 1)
        np.maximum.at(lowest, rows[self.bodies], self._depths)
        frames: list[OuterBox] = []
        frame_at = {}
        for depth, room in enumerate(self._rooms):
            level = self._levels[depth]
            for node, cell in enumerate(self._cells):
                if any(cell[depth + 1 :]):
                    continue
                caption, title = level.captions[cell[depth]], level.titles[cell[depth]]
                over = room.over - room.header * (caption is None and cell[depth] == 0)
                under = room.under if depth else float(lowest[rows[cell[0]]])
                centre = (room.right - room.left) / 2, (under - over) / 2
                halves = (room.right + room.left) / 2, (under + over) / 2
                frame_at[node, depth] = len(frames)
                in_grid = not depth and gridded is not None and gridded[cell[0]]
                grid = int(rows[cell[0]]) if in_grid else -1
                frames.append(OuterBox(node, *centre, *halves, title, caption, depth, grid))
        bundles = [
            (frame_at[upper, depth], frame_at[lower, depth])
            for upper, lower, depth in links
            if (lower, depth) in frame_at
        ]
        return frames, bundles


def _enclosing(points: ndarray, inside: _Room, captions: list[Caption | None]) -> _Room:
    """The box around a diagram whose nodes each take ``inside``, with a header for any caption."""
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    left, right = inside.left - left + _PADDING, inside.right + right + _PADDING
    wider = max(widest(captions) + _PADDING - left - right, 0) / 2
    header = max((caption.height + 4 for caption in captions if caption), default=0.0)
    over, under = inside.over - top + _PADDING + header, inside.under + bottom + _PADDING
    return _Room(ceil(left + wider), ceil(right + wider), ceil(over), ceil(under), header)
