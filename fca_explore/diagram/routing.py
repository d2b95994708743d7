"""Lines that go around what is in their way: arrows, and the edges between boxes or cards."""

import math
from functools import cache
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
_LANE = 5.0
_BEND_COST, _SHARING_COST = 6.0, 150.0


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


def _crossed(starts: ndarray, ends: ndarray, boxes: ndarray) -> ndarray:
    """For each segment, which boxes (centre and half sizes) it passes through."""
    x, y, w, h = boxes.T
    middles, halves = (starts + ends) / 2, (ends - starts) / 2
    p, q, dx, dy = middles[:, :1] - x, middles[:, 1:] - y, halves[:, :1], halves[:, 1:]
    beside = np.abs(p * dy - q * dx) >= w * np.abs(dy) + h * np.abs(dx)
    return (np.abs(p) < w + np.abs(dx)) & (np.abs(q) < h + np.abs(dy)) & ~beside


def _hit(line: list[Point], boxes: ndarray) -> ndarray:
    """Which boxes a line passes through."""
    return _crossed(np.array(line[:-1]), np.array(line[1:]), boxes).any(axis=0)


def between_cards(boxes: ndarray, edges: list[list[int]]) -> list[list[Point]]:
    """For each edge a line from the foot of one card to the head of the other, through none."""
    x, y, w, h = boxes.T
    corners = np.concatenate(
        [
            np.column_stack([x + side * (w + _LANE), y + end * (h + _LANE)])
            for side in (-1, 1)
            for end in (-1, 1)
        ]
    )
    corners = corners[np.argsort(corners[:, 1], kind="stable")]
    padded, lines = boxes + np.array([0, 0, 2, 2]), []
    users = np.full(len(corners), -1)
    for upper, lower in edges:
        # Each end leans towards the other, so that a card's edges leave it apart.
        lean = 0.12 * (x[lower] - x[upper])
        start = x[upper] + min(max(lean, -0.8 * w[upper]), 0.8 * w[upper]), y[upper] + h[upper]
        end = x[lower] - min(max(lean, -0.3 * w[lower]), 0.3 * w[lower]), y[lower] - h[lower]
        line = np.array([start, end])
        others = padded[(y + h > start[1]) & (y - h < end[1])]
        if _crossed(line[:1], line[1:], others).any():
            near = np.flatnonzero((corners[:, 1] > start[1]) & (corners[:, 1] < end[1]))
            tolls = _BEND_COST + _SHARING_COST * ((users[near] >= 0) & (users[near] != upper))
            bends = near[_shortest(line, corners[near], tolls, others)]
            users[bends], line = upper, np.concatenate([line[:1], corners[bends], line[1:]])
        lines.append([(a, b) for a, b in line.tolist()])
    return lines


def _shortest(ends: ndarray, corners: ndarray, tolls: ndarray, boxes: ndarray) -> list[int]:
    """The ``corners``, sorted by height, of the cheapest way down that passes through no box."""
    points, tolls = np.concatenate([ends[:1], corners, ends[1:]]), np.pad(tolls, 1)
    costs, before = np.full(len(points), np.inf), np.zeros(len(points), np.int64)
    costs[0] = 0
    levels = np.unique(points[:, 1], return_index=True)[1].tolist()
    for earlier, (first, last) in enumerate(pairwise([*levels[1:], len(points)])):
        # Looking back a few levels is enough to pass a card, and keeps large pictures quick.
        origin = levels[max(earlier - 3, 0)]
        sources, goals = np.mgrid[origin:first, first:last]
        starts, stops = points[sources.ravel()], points[goals.ravel()]
        near = np.abs(boxes[:, 1] - np.clip(boxes[:, 1], starts[0, 1], stops[0, 1])) < boxes[:, 3]
        crossings = _crossed(starts, stops, boxes[near]).sum(axis=1)
        lengths = np.sqrt(np.square(stops - starts).sum(axis=1)) + 1e6 * crossings
        # An edge goes sideways in the gap under its upper card, and then straight down.
        lengths += np.abs(stops - starts)[:, 0] * (sources.ravel() > 0)
        totals = costs[sources] + lengths.reshape(sources.shape)
        costs[first:last] = totals.min(axis=0) + tolls[first:last]
        before[first:last] = origin + totals.argmin(axis=0)
    way = [int(before[-1])]
    while way[-1]:
        way.append(int(before[way[-1]]))
    return [point - 1 for point in way[-2::-1]]


def _bundle(upper: list[float], lower: list[float], boxes: ndarray) -> list[Point]:
    """From the bottom of one box to the top of another, around the ``boxes`` in the way."""
    (x, y, w, h), (u, v, p, k) = upper, lower
    lean = min(max((u - x) * 0.15, -0.6 * w), 0.6 * w)
    start, end = (x + lean, y + h + 1), (u - lean / 3, v - k - 1)
    blocking = boxes[_hit([start, end], boxes)]
    if not len(blocking):
        return [start, end]
    # Straight out of the one box or into the other, until the boxes beside it are passed.
    tops, bottoms = boxes[:, 1] - boxes[:, 3] - _AROUND, boxes[:, 1] + boxes[:, 3] + _AROUND
    leaving = bottoms[(np.abs(boxes[:, 0] - x) < 2 * w) & (bottoms > start[1] + _AROUND)]
    entering = tops[(np.abs(boxes[:, 0] - u) < 2 * max(w, p)) & (tops < end[1] - _AROUND)]
    heads = [[start], [(x, start[1]), (x, float(leaving.min(initial=np.inf)))]]
    tails = [[end], [(u, float(entering.max(initial=-np.inf))), (u, end[1])]]
    left, top = (blocking[:, :2] - blocking[:, 2:] - _AROUND).min(axis=0).tolist()
    right, bottom = (blocking[:, :2] + blocking[:, 2:] + _AROUND).max(axis=0).tolist()
    sides = sorted((left, right), key=lambda side: abs(2 * side - x - u))
    detours = [[], *([(side, top), (side, bottom)] for side in sides)]
    lines = [head + detour + tail for detour in detours for head in heads for tail in tails]
    falling = [line for line in lines if all(a[1] <= b[1] for a, b in pairwise(line))]
    return min(falling, key=lambda line: _hit(line, boxes).sum(), default=[start, end])


def _by_lane(box: list[float], grid: ndarray, down: int) -> list[Point]:
    """From a box out of its ``grid``: down (1) on the right of its column, or up (-1) on the left.

    Lines that leave different boxes of a column keep to lanes of their own.
    """
    x, y, w, h = box
    ahead = grid[(np.abs(grid[:, 0] - x) < w) & (down * (grid[:, 1] - y) > 0)]
    end = down * float((down * grid[:, 1] + grid[:, 3]).max(initial=down * y + h) + 1)
    if not len(ahead):
        return list(dict.fromkeys([(x, y + down * (h + 1)), (x, end)]))
    lane = x + down * (w + 7 + (5 * ((len(ahead) - 1) % 4) if down > 0 else 0))
    return [(x + down * w, y + down * h / 3), (lane, y + down * (h / 3 + 10)), (lane, end)]


def nested_boxes(content: Content, boxes: ndarray) -> tuple[list[Group], ndarray]:
    """The groups for the content's frames, which lie at ``boxes``, and all their straight lines."""
    keys, rows = [content.nodes[frame.node].key for frame in content.frames], boxes.tolist()
    levels = np.array([frame.level for frame in content.frames], np.int64)
    grids = np.array([frame.grid for frame in content.frames], np.int64)
    peers = [boxes[(levels == level) & (grids < 0)] for level in range(levels.max(initial=-1) + 1)]
    groups, pieces, routed = [], [], len(content.bundles) <= _ROUTED_UP_TO
    for key, frame, (x, y, w, h) in zip(keys, content.frames, rows, strict=True):
        box = Box("box", x - w, y - h, 2 * w, 2 * h, _CORNER)
        groups.append(Group("frame", {"top": key, "level": str(frame.level)}, [box], frame.title))
        pieces += [((x + side, y - h), (x + side, y + h)) for side in (-w, w)]

    @cache
    def lane(end: int, down: int) -> list[Point]:
        return _by_lane(rows[end], boxes[grids == grids[end]], down) if grids[end] >= 0 else []

    for upper, lower in content.bundles:
        level = content.frames[upper].level
        leaving, entering = lane(upper, 1), lane(lower, -1)
        # The end of a lane stands in for its box.
        start = [*leaving[-1], 0, 0] if leaving else rows[upper]
        stop = [*entering[-1], 0, 0] if entering else rows[lower]
        line = (
            leaving + _bundle(start, stop, peers[level] if routed else boxes[:0]) + entering[::-1]
        )
        data = {"upper": keys[upper], "lower": keys[lower], "level": str(level)}
        groups.append(Group("link", data, [Path("bundle", tuple(line))]))
        pieces += pairwise(line)
    return groups, np.array(pieces).reshape(-1, 2, 2)
