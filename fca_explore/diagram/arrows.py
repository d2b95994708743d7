"""The arrows of rules: straight along an edge, and bent around nodes where there is none."""

import math

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import squared_distances
from fca_explore.diagram.scene import Path, Point, Shape

_HEAD, _HALF_BASE = 9.0, 3.6
_BENDS = (0.0, 0.08, -0.08, 0.14, -0.14, 0.2, -0.2, 0.27, -0.27, 0.35, -0.35)
_PIECES = 16
_CLEAR = 15.0


def route(points: ndarray, upper: int, lower: int, taken: list[Point]) -> list[Point]:
    """The flattest arc that clears the other nodes and the middles of arcs already ``taken``."""
    start, end = points[upper], points[lower]
    t = np.arange(_PIECES + 1)[:, None] / _PIECES
    normal = (end - start)[::-1] * (1, -1)
    others = np.concatenate([np.delete(points, [upper, lower], 0), np.reshape(taken, (-1, 2))])
    reach = np.abs(normal).sum() * 0.2 + _CLEAR
    within = (others > np.minimum(start, end) - reach) & (others < np.maximum(start, end) + reach)
    others = others[within.all(axis=1)]
    best, widest = start + t * (end - start), -1.0
    for bend in _BENDS:
        arc = start + t * (end - start) + 2 * t * (1 - t) * bend * normal
        gap = squared_distances(others, arc[:-1], arc[1:]).min(initial=_CLEAR**2)
        if gap > widest:
            best, widest = arc, gap
        if gap >= _CLEAR**2:
            break
    return [(x, y) for x, y in best.tolist()]


def _distance(a: Point, b: Point) -> float:
    # Unlike hypot, sqrt is rounded alike on every machine.
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


def _towards(a: Point, b: Point, length: float) -> Point:
    share = length / (_distance(a, b) or 1)
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def shapes(line: list[Point], start_radius: float, end_radius: float) -> list[Shape]:
    """The shaft and the head, from the rim of one node to the rim of the other."""
    start, end = line[0], line[-1]
    inner = [
        point
        for point in line[1:-1]
        if _distance(point, start) > start_radius and _distance(point, end) > end_radius + _HEAD + 2
    ]
    before = inner[-1] if inner else start
    tip, (x, y) = _towards(end, before, end_radius + 1), _towards(end, before, end_radius + _HEAD)
    dx, dy = (_HALF_BASE / (_HEAD - 1) * d for d in (tip[1] - y, x - tip[0]))
    tail = _towards(start, inner[0] if inner else end, start_radius)
    return [
        Path("shaft", (tail, *inner, (x, y))),
        Path("head", (tip, (x + dx, y + dy), (x - dx, y - dy))),
    ]


def head_axis(arrow: list[Shape]) -> tuple[Point, Point]:
    """From the tip of an arrow back to a little before its head: what no label should hide."""
    shaft, head = arrow
    assert isinstance(shaft, Path)
    assert isinstance(head, Path)
    return head.points[0], _towards(head.points[0], shaft.points[-1], 1.2 * _HEAD)
