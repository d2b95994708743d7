"""From content and node positions to a scene: lines, arrows, labels, legend and bounds."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy import ndarray

from fca_explore.diagram import labels, routing, text
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import RING, Content, Node
from fca_explore.diagram.labels import Label
from fca_explore.diagram.scene import (
    Box,
    Circle,
    Edge,
    Group,
    Path,
    Point,
    Scene,
    Shade,
    Shape,
    Text,
    shifted,
)
from fca_explore.diagram.style import STYLES

_MARGIN = 14.0
_NARROWEST = 470.0
_SHADE = 7.0
_BENT_UP_TO = 200
_PRIORITY = {"attribute": 0, "object": 1, "extra": 1, "value": 2, "support": 2, "confidence": 3}
_NOTE_SIZE = STYLES["note"].size
_ROW, _GAP = 22.0, 16.0
_STEPS, _STEP = 24, 5.0

# Of a legend: shapes that start at x = 0 and are centred on y = 0, and their width.
type Item = tuple[list[Shape], float]


def compose(content: Content, points: ndarray, ticks: Sequence[tuple[float, str]] = ()) -> Scene:
    """``ticks`` are the heights and texts of an axis."""
    nodes, places = content.nodes, [(x, y) for x, y in points.tolist()]
    discs = np.column_stack([points, np.reshape([node.half_sizes for node in nodes], (-1, 2))])
    pairs = content.edges.tolist()
    if any(node.card for node in nodes):
        tracks = routing.between_cards(discs, pairs)
    else:
        tracks = [[places[upper], places[lower]] for upper, lower in pairs]
    edges = [
        Edge(nodes[upper].key, nodes[lower].key, track[0], track[-1], tuple(track[1:-1]))
        for (upper, lower), track in zip(pairs, tracks, strict=True)
    ]
    frames = np.array([frame[1:5] for frame in content.frames]).reshape(-1, 4)
    frames[:, :2] += points[[frame.node for frame in content.frames]]
    nesting, bundles = routing.nested_boxes(content, frames)
    shafts, captions, routes = _arrows(content, points, places)
    heads = np.array([routing.head_axis(arrow.shapes) for arrow in shafts]).reshape(-1, 2, 2)
    lines = np.concatenate(
        [
            labels.segments(np.stack(points[content.edges.T], axis=1), content.edge_cost),
            labels.segments(bundles, 1.5),
            labels.segments(routes, 2.0),
            labels.segments(heads, 9.0),
        ]
    )
    captions += [
        Label(caption, {"key": node.key}, *place, half, half)
        for node, place, half in zip(nodes, places, discs[:, 2].tolist(), strict=True)
        for caption in node.captions
    ]
    captions += [
        Label(
            frame.caption, {"key": nodes[frame.node].key}, x, y - h + 7 + frame.caption.height / 2
        )
        for frame, (x, y, _, h) in zip(content.frames, frames.tolist(), strict=True)
        if frame.caption
    ]
    shunned = labels.segments(routes if content.arrows_first else routes[:0], 8.0)
    placed, taken = _labels(captions, discs, frames, lines, shunned)

    padded = discs + np.array([0, 0, _SHADE, _SHADE]) if content.regions else discs
    bends = np.pad(np.concatenate([routes, bundles])[:, 0], ((0, 0), (0, 2)))
    taken = np.concatenate([taken, padded, frames, bends]) if nodes else np.zeros((1, 4))
    left, top = (taken[:, :2] - taken[:, 2:]).min(axis=0).tolist()
    right, bottom = (taken[:, :2] + taken[:, 2:]).max(axis=0).tolist()
    axis, left = _axis(ticks, left, right)
    middle, width = (left + right) / 2, max(right - left, _NARROWEST)
    legend, end = _footer(content.legend, content.note, middle, bottom + 12, width)
    if legend:
        left, right, bottom = middle - width / 2, middle + width / 2, end
    left, top = math.floor(left - _MARGIN), math.floor(top - _MARGIN)
    size = math.ceil(right + _MARGIN) - left, math.ceil(bottom + _MARGIN) - top
    return Scene(
        Box("paper", left, top, *size),
        content.description,
        [*axis, *nesting, *_shades(content, places)],
        edges,
        shafts,
        placed,
        [_node(node, *place) for node, place in zip(nodes, places, strict=True)],
        legend,
    )


def _node(node: Node, x: float, y: float) -> Group:
    shapes: list[Shape] = [Circle(node.look, x, y, node.radius, node.color)]
    if node.card:
        shapes = [shifted(shape, x, y) for shape in node.card]
    if node.ringed:
        shapes.append(Circle("ring", x, y, node.radius + RING - 0.8))
    data = {"key": node.key, "x": f"{x:.1f}", "y": f"{y:.1f}", **dict(node.data)}
    return Group(node.kind, data, shapes, node.title)


def _labels(
    captions: list[Label], discs: ndarray, frames: ndarray, lines: ndarray, shunned: ndarray
) -> tuple[list[Group], ndarray]:
    """The placed labels and their boxes.

    The inner attributes' names stay outside the frames. Only the arrows' own labels are free to
    cover the lines that are ``shunned``.
    """
    left = sorted(captions, key=lambda label: _PRIORITY[label.caption.kind])
    turns = [({"header"}, frames[:0]), ({"above"}, frames)] if len(frames) else []
    if len(shunned):
        turns.append(({"above", "below", "left", "right"}, frames[:0]))
    placed, taken = [], np.zeros((0, 4))
    for sides, barred in turns:
        own = [label for label in left if label.caption.side in sides]
        left = [label for label in left if label.caption.side not in sides]
        obstacles = np.concatenate([discs, barred, taken])
        groups, found, leaders = labels.place(own, obstacles, np.concatenate([lines, shunned]))
        placed += groups
        taken, lines = np.concatenate([taken, found]), np.concatenate([lines, leaders])
    groups, found, _ = labels.place(left, np.concatenate([discs, taken]), lines)
    return placed + groups, np.concatenate([taken, found])


def _arrows(
    content: Content, points: ndarray, places: list[Point]
) -> tuple[list[Group], list[Label], ndarray]:
    """The arrows, their labels, and their straight pieces."""
    groups, captions = [], []
    pieces: list[tuple[Point, Point]] = []
    middles: list[Point] = []
    straight = {(upper, lower) for upper, lower in content.edges.tolist()}
    for upper, lower, words, title, _ in content.arrows:
        first, last = content.nodes[upper], content.nodes[lower]
        line = track = [places[upper], places[lower]]
        if (upper, lower) not in straight and len(content.arrows) <= _BENT_UP_TO:
            line = routing.arc(points, upper, lower, middles)
            middle = len(line) // 2
            middles.append(line[middle])
            # The label slides along the tangent at the middle, which stays close to a flat arc.
            (x, y), (a, b), (c, d) = line[middle], line[middle - 4], line[middle + 4]
            track = [(x - (c - a) / 2, y - (d - b) / 2), (x + (c - a) / 2, y + (d - b) / 2)]
        data = {"upper": first.key, "lower": last.key}
        shapes = routing.arrow_shapes(line, first.radius, last.radius)
        groups.append(Group("arrow", data, shapes, title))
        pieces += pairwise(line)
        if words:
            (x, y), (u, v) = track
            caption = labels.caption("along", (("confidence", words),), title)
            captions.append(Label(caption, data, x, y, dx=u - x, dy=v - y))
    return groups, captions, np.array(pieces).reshape(-1, 2, 2)


def _shades(content: Content, places: list[Point]) -> list[Group]:
    region_of = {node: i for i, region in enumerate(content.regions) for node in region.members}
    pieces = [[(places[node], places[node]) for node in r.members] for r in content.regions]
    for upper, lower in content.edges.tolist() if pieces else []:
        if region_of.get(upper, -1) == region_of.get(lower):
            pieces[region_of[upper]].append((places[upper], places[lower]))
    groups = []
    for region, segments in zip(content.regions, pieces, strict=True):
        radius = content.nodes[region.representative].radius + _SHADE
        data = {"representative": content.nodes[region.representative].key}
        groups.append(Group("class", data, [Shade("shade", tuple(segments), radius, region.color)]))
    return groups


def _axis(
    ticks: Sequence[tuple[float, str]], left: float, right: float
) -> tuple[list[Group], float]:
    """Level lines with their texts on the left, and the picture's new left edge."""
    if not ticks:
        return [], left
    size = STYLES["note"].size
    start = left - 10 - max(text.width(words, size) for _, words in ticks)
    shapes: list[Shape] = []
    for y, words in ticks:
        shapes.append(Path("rule", ((left - 4, y), (right, y))))
        x = left - 10 - text.width(words, size)
        shapes.append(Text("note", x, y + size * text.BASELINE, words, centred=False))
    return [Group("axis", {}, shapes)], start


def _words(words: str, x: float = 0.0) -> Item:
    words = text.abridged(words, 48)
    shape = Text("note", x, _NOTE_SIZE * text.BASELINE, words, centred=False)
    return [shape], x + 1.02 * text.width(words, _NOTE_SIZE)


def _marked(mark: Circle, words: str) -> Item:
    shapes, width = _words(words, 2 * mark.radius + 5)
    return [mark, *shapes], width


def _items(legend: Legend) -> list[Item]:
    items = [_words(legend.title)] if legend.title else []
    if legend.ramp:
        low, start = _words(legend.ramp[0])
        # An opaque step reaches under the next, or hairlines would show between them.
        step = _STEP if legend.tinted else _STEP + 1
        bar = [
            Box("swatch", start + 5 + _STEP * i, -5, step, 10, 0, *legend.paint(i / (_STEPS - 1)))
            for i in range(_STEPS)
        ]
        high, width = _words(legend.ramp[1], start + 11 + _STEP * _STEPS)
        items.append(([*low, *bar, *high], width))
        if legend.diverging:
            below, above = legend.diverging
            x = start + 5 + _STEP * _STEPS * below / (below - above or 1)
            items[-1][0].append(Box("tick", x - 0.75, -7, 1.5, 14))
            words, width = _words(legend.centre, 6)
            items.append(([Box("tick", 0, -7, 1.5, 14), *words], width))
    items += [_marked(Circle("colored", 6, 0, 6, color), name) for color, name in legend.swatches]
    sizes = [_marked(Circle("node", r, 0, r), name) for r, name in legend.sizes]
    return items + ([reduce(_joined, sizes, _words("size by support"))] if sizes else [])


def _joined(first: Item, second: Item) -> Item:
    start = first[1] + _GAP
    return first[0] + [shifted(shape, start, 0) for shape in second[0]], start + second[1]


def _footer(
    legend: Legend, note: str, middle: float, top: float, width: float
) -> tuple[list[Group], float]:
    """The legend and the note in centred rows no wider than ``width``, and where they end."""
    rows: list[list[Item]] = []
    for item in _items(legend):
        if not rows or reduce(_joined, [*rows[-1], item])[1] > width:
            rows.append([])
        rows[-1].append(item)
    drawn: list[Shape] = []
    places = []  # for the viewer, which flows the items anew
    for row in rows:
        x, y = middle - reduce(_joined, row)[1] / 2, top + _ROW / 2
        for shapes, used in row:
            drawn += [shifted(shape, x, y) for shape in shapes]
            places.append(f"{len(shapes)},{x:.0f},{y:.0f},{used:.0f}")
            x += used + _GAP
        top += _ROW + 4
    groups = [Group("legend", {"items": " ".join(places)}, drawn)] if drawn else []
    lines: list[Shape] = []
    for line in text.paragraph(note, _NOTE_SIZE, width / 1.04) if note else []:
        top += _NOTE_SIZE * 1.35
        lines.append(Text("note", middle, top - 3, line))
    return groups + ([Group("key", {}, lines)] if lines else []), top
