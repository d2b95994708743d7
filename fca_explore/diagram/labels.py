"""Labels: their lines and sizes, and places where they cover no node and no other label."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.core.wording import some
from fca_explore.diagram import text
from fca_explore.diagram.scene import Box, Group, Path, Shape, Text
from fca_explore.diagram.style import STYLES
from fca_explore.kernels.labelling import place_labels

_WRAP = 121.0
# By the style of a caption's first line: the padding across and down, and the boxes behind it.
_PLAIN = (1.5, 0.5, ("backing",))
_FRAMES = {"attribute": (5.0, 2.5, ("backing", "tag")), "confidence": (3.5, 1.0, ("pill",))}
_APART = 1.0
_NAMES_ON_HOVER = 200
_REVISITED_UP_TO = 150


class Caption(NamedTuple):
    """Lines, each with its style, that go on one side of a node, or ``along`` an arrow."""

    side: str
    lines: tuple[tuple[str, str], ...]
    width: float
    height: float
    title: str = ""
    fuller: str = ""

    @property
    def kind(self) -> str:
        return self.lines[0][0]


class Label(NamedTuple):
    """A caption at (x, y), or anywhere from there to (x + dx, y + dy), clear of half sizes."""

    caption: Caption
    data: dict[str, str]
    x: float
    y: float
    half_width: float = 0.0
    half_height: float = 0.0
    dx: float = 0.0
    dy: float = 0.0


@lru_cache(maxsize=4096)
def caption(
    side: str, lines: tuple[tuple[str, str], ...], title: str = "", fuller: str = ""
) -> Caption:
    across, down, _ = _FRAMES.get(lines[0][0], _PLAIN)
    width = max(STYLES[style].measure(line) for style, line in lines)
    height = sum(text.LINE_HEIGHT * STYLES[style].size for style, _ in lines)
    # Verdana, which stands in where DejaVu Sans is missing, runs a little wider.
    return Caption(
        side, lines, round(1.02 * width + 2 * across, 1), height + 2 * down, title, fuller
    )


@lru_cache(maxsize=4096)
def names_caption(
    side: str,
    names: tuple[str, ...],
    total: int,
    most: int,
    support: str = "",
    extra: str = "",
    value: str = "",
) -> Caption | None:
    """Attribute names above a node or as a header; or object names, text and figures below."""
    style = "object" if side == "below" else "attribute"
    size, limit = STYLES[style].size, _WRAP * (1.2 if side == "header" else 1)
    lines = [(style, line) for line in text.listing(names, total, most, size, limit)]
    if len(lines) > 1 and total > min(most, len(names)):
        lines[-1] = "support", lines[-1][1]
    for part in extra.splitlines():
        lines += [("extra", line) for line in text.wrap(part, STYLES["extra"].size, _WRAP)]
    if value:
        lines.append(("value", value))
    if support:
        lines.append(("support", support))
    shown = text.listed_names(names, total, most) if style == "object" else names
    title, fuller = (
        "\n".join(map(text.printable, [*some(these, total=total), *extra.splitlines()]))
        for these in (shown, names)
    )
    return caption(side, tuple(lines), title, fuller) if lines else None


def tag(
    side: str, names: Sequence[str], mark: str, most: int, extra: tuple[Caption, ...]
) -> tuple[Caption, ...]:
    """One caption of marked attribute names and the lines of ``extra`` captions, if any."""
    size = STYLES["attribute"].size
    shown = names if len(names) <= most else names[: max(most - 1, 1)]
    lines = [("attribute", line) for n in shown for line in text.wrap(mark + n, size, 2.2 * _WRAP)]
    if len(shown) < len(names):
        lines.append(("support", f"and {len(names) - len(shown):,} more"))
    lines += [line for other in extra for line in other.lines]
    title = "\n".join(map(text.printable, names[:_NAMES_ON_HOVER]))
    return (caption(side, tuple(lines), title),) if lines else ()


def widest(captions: Iterable[Caption | None]) -> float:
    """The room that these captions want in a row."""
    return max((caption.width + 6 for caption in captions if caption), default=0.0)


def _around(down: int, reach: Sequence[int]) -> list[tuple[float, ...]]:
    """Choices for ``place_labels`` near a node, best on the side ``down`` (1) or up (-1)."""
    rows: list[tuple[float, ...]] = [(0, 0, down, 0, 0, 0.0, 0)]
    aside = 1.0
    if down < 0:
        # A tag is wide enough to be taken for its neighbour's; it rather rises over an arrowhead.
        rows.append((0, 0, down, 0, 12 * down, 1.0, 0))
        aside = 2.2
    for s in (1, -1):
        rows += [
            (0, 0.5 * s, down, 0, 0, 0.5 * aside, 0),
            (0, s, down, -9 * s, 0, 0.7 * aside, 0),
            (0, s, 0.7 * down, 0, 0, 0.9 * aside, 0),
            (0, s, 0.3 * down, 1.5 * s, 0, 1.6 * aside, 0),
        ]
    for far in reach:
        cost = 3.0 + aside + far / 7
        rows.append((0, 0, down, 0, far * down, cost, 1))
        for s in (1, -1):
            rows += [
                (0, 0.6 * s, down, 0, far * down, cost + 0.2, 1),
                (0, s, down, 0.6 * far * s, 0.6 * far * down, cost + 0.4, 1),
                (0, s, 0.4 * down, far * s, 0.2 * far * down, cost + 1.0, 1),
                (0, s, -down, 0.6 * far * s, -0.6 * far * down, cost + 14.0, 1),
            ]
    return sorted(rows, key=lambda row: row[5])


def _beside(right: int) -> list[tuple[float, ...]]:
    """Choices to the right of a node (1) or to its left (-1): those below it, turned."""
    return [
        (t, sy, sx, dy + 3 * right, dx, *rest) for t, sx, sy, dx, dy, *rest in _around(right, _FAR)
    ]


def _along() -> list[tuple[float, ...]]:
    rows: list[tuple[float, ...]] = []
    for t in (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18):
        cost = 3 * abs(t - 0.5)
        rows.append((t, 0, 0, 0, 0, cost, 0))
        for sx, sy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            rows.append((t, sx, sy, 2 * sx, 2 * sy, cost + 9, 0))
            rows += [(t, sx, sy, d * sx, d * sy, cost + 11 + d / 5, 1) for d in (14, 30, 55, 90)]
    return sorted(rows, key=lambda row: row[5])


_FAR = (10, 20, 34, 50, 70, 95, 125, 160, 200, 260, 340, 450, 600, 800)
_TABLES: dict[str, list[tuple[float, ...]]] = {
    "above": _around(-1, _FAR),
    "below": _around(1, _FAR),
    "figure": _around(1, _FAR[:5]),
    "left": _beside(-1),
    "right": _beside(1),
    "along": _along(),
    "header": [(0, 0, 0, 0, 0, 0, 0)],
}
_CHOICES = np.array([row for table in _TABLES.values() for row in table], np.float64)
_ENDS = np.cumsum([len(table) for table in _TABLES.values()]).tolist()
_SPANS = {kind: (end - len(_TABLES[kind]), end) for kind, end in zip(_TABLES, _ENDS, strict=True)}


def _span(c: Caption) -> tuple[int, int]:
    return _SPANS["figure" if c.kind in ("value", "support") and c.side == "below" else c.side]


def segments(lines: ndarray, cost: float) -> ndarray:
    """Lines (pairs of points) that labels should keep off, in the form that ``place`` takes."""
    starts, ends = lines[:, 0], lines[:, 1]
    return np.column_stack([(starts + ends) / 2, (ends - starts) / 2, np.full(len(ends), cost)])


def place(
    labels: list[Label], obstacles: ndarray, lines: ndarray
) -> tuple[list[Group], ndarray, ndarray]:
    """Place labels clear of ``obstacles`` (x, y and half sizes); earlier ones choose first.

    Names move as far out as they must. A figure with no free place near its node is left to hover.
    The labels come back with their boxes and leaders, as obstacles and lines for later ones.
    """
    rows = [
        (x, y, dx, dy, w, h, c.width / 2 + _APART, c.height / 2 + _APART, *_span(c))
        for c, _, x, y, w, h, dx, dy in labels
    ]
    table = np.array(rows, np.float64).reshape(-1, 10)
    unplaced = np.column_stack([np.full((len(rows), 2), np.inf), table[:, 6:8]])
    boxes = np.asfortranarray(np.concatenate([unplaced, obstacles]))
    leaders = np.asfortranarray(np.concatenate([np.zeros((len(rows), 5)), lines]))
    turns = np.tile(np.arange(len(rows)), 2 if len(rows) <= _REVISITED_UP_TO else 1)
    place_labels(table, _CHOICES, boxes.T, leaders.T, turns)
    found = zip(labels, boxes[:, :2].tolist(), leaders[: len(rows)].tolist(), strict=False)
    groups = [_drawn(label, x, y, leader) for label, (x, y), leader in found if x != np.inf]
    shown = np.flatnonzero(boxes[: len(rows), 0] != np.inf)
    return groups, boxes[shown], leaders[shown]


def _drawn(label: Label, x: float, y: float, leader: list[float]) -> Group:
    side, lines, width, height, title, fuller = label.caption
    shapes: list[Shape] = []
    mx, my, dx, dy, needed = leader
    if needed:
        shapes.append(Path("leader", ((mx - dx, my - dy), (mx + dx, my + dy))))
    top = y - height / 2
    _, padding, frames = _FRAMES.get(label.caption.kind, _PLAIN)
    corner = 6.0 if side == "along" else 4.0
    shapes += [Box(frame, x - width / 2, top, width, height, corner) for frame in frames]
    top += padding
    for style, line in lines:
        size = STYLES[style].size
        shapes.append(Text(style, x, top + size * (text.LINE_HEIGHT / 2 + text.BASELINE), line))
        top += size * text.LINE_HEIGHT
    return Group(
        f"label {side} led" if needed else f"label {side}", label.data, shapes, title, fuller
    )
