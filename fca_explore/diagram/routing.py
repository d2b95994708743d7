"""Lines that go around what is in their way: the arrows of rules, and those between boxes."""

import math
from itertools import pairwise

import numpy as np
from numpy import ndarray

from fca_explore.diagram.content import Content
from fca_explore.diagram.layout.order import squared_distances
from fca_explore.diagram.scene import Box, Group, Path, Point, Shape

_HEAD, _HALF_BASE = 9.0, 3.6
_BENDS = (0.0, 0.08, -0.08, 0.14, -0.14, 0.2, -0.2, 0.27, -0.27, 0.35, -0.35)
_PIECES = 16
_CLEAR = 15.0
_CORNER = 12.0
_AROUND = 9.0
_ROUTED_UP_TO = 200


def arc(points: ndarray, upper: int, lower: int, taken: list[Point]) -> list[Point]:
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
        bent = start + t * (end - start) + 2 * t * (1 - t) * bend * normal
        gap = squared_distances(others, bent[:-1], bent[1:]).min(initial=_CLEAR**2)
        if gap > widest:
            best, widest = bent, gap
        if gap >= _CLEAR**2:
            break
    return [(x, y) for x, y in best.tolist()]


def _distance(a: Point, b: Point) -> float:
    # Unlike hypot, sqrt is rounded alike on every machine.
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


def _towards(a: Point, b: Point, length: float) -> Point:
    share = length / (_distance(a, b) or 1)
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def arrow_shapes(line: list[Point], start_radius: float, end_radius: float) -> list[Shape]:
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


def _hit(line: list[Point], boxes: ndarray) -> ndarray:
    """Which boxes (centre and half sizes) a line passes through."""
    x, y, w, h = boxes.T
    hit = np.zeros(len(boxes), np.bool_)
    for (a, b), (c, d) in pairwise(line):
        p, q, dx, dy = (a + c) / 2 - x, (b + d) / 2 - y, (c - a) / 2, (d - b) / 2
        beside = np.abs(p * dy - q * dx) >= w * abs(dy) + h * abs(dx)
        hit |= (np.abs(p) < w + abs(dx)) & (np.abs(q) < h + abs(dy)) & ~beside
    return hit


def _bundle(upper: list[float], lower: list[float], boxes: ndarray) -> list[Point]:
    """From the bottom of one box to the top of another, around the ``boxes`` in the way."""
    (x, y, w, h), (u, v, _, k) = upper, lower
    lean = min(max((u - x) * 0.15, -0.6 * w), 0.6 * w)
    start, end = (x + lean, y + h + 1), (u - lean / 3, v - k - 1)
    blocking = boxes[_hit([start, end], boxes)]
    if not len(blocking):
        return [start, end]
    # Straight out of the one box or into the other, until the boxes beside it are passed.
    tops, bottoms = boxes[:, 1] - boxes[:, 3] - _AROUND, boxes[:, 1] + boxes[:, 3] + _AROUND
    leaving = bottoms[(np.abs(boxes[:, 0] - x) < 2 * w) & (bottoms > start[1] + _AROUND)]
    entering = tops[(np.abs(boxes[:, 0] - u) < 2 * w) & (tops < end[1] - _AROUND)]
    heads = [[start], [(x, start[1]), (x, float(leaving.min(initial=np.inf)))]]
    tails = [[end], [(u, float(entering.max(initial=-np.inf))), (u, end[1])]]
    left, top = (blocking[:, :2] - blocking[:, 2:] - _AROUND).min(axis=0).tolist()
    right, bottom = (blocking[:, :2] + blocking[:, 2:] + _AROUND).max(axis=0).tolist()
    sides = sorted((left, right), key=lambda side: abs(2 * side - x - u))
    detours = [[], *([(side, top), (side, bottom)] for side in sides)]
    lines = [head + detour + tail for detour in detours for head in heads for tail in tails]
    falling = [line for line in lines if all(a[1] <= b[1] for a, b in pairwise(line))]
    return min(falling, key=lambda line: _hit(line, boxes).sum(), default=[start, end])


def nested_boxes(content: Content, boxes: ndarray) -> tuple[list[Group], ndarray]:
    """The groups for the content's frames, which lie at ``boxes``, and all their straight lines."""
    keys, rows = [content.nodes[frame.node].key for frame in content.frames], boxes.tolist()
    levels = np.array([frame.level for frame in content.frames], np.int64)
    peers = [boxes[levels == level] for level in range(levels.max(initial=-1) + 1)]
    groups, pieces, routed = [], [], len(content.bundles) <= _ROUTED_UP_TO
    for key, frame, (x, y, w, h) in zip(keys, content.frames, rows, strict=True):
        box = Box("box", x - w, y - h, 2 * w, 2 * h, _CORNER)
        groups.append(Group("frame", {"top": key, "level": str(frame.level)}, [box], frame.title))
        pieces += [((x + side, y - h), (x + side, y + h)) for side in (-w, w)]
    for upper, lower in content.bundles:
        level = content.frames[upper].level
        line = _bundle(rows[upper], rows[lower], peers[level] if routed else boxes[:0])
        data = {"upper": keys[upper], "lower": keys[lower], "level": str(level)}
        groups.append(Group("link", data, [Path("bundle", tuple(line))]))
        pieces += pairwise(line)
    return groups, np.array(pieces).reshape(-1, 2, 2)
