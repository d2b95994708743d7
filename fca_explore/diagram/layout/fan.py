"""The layout of a neighbourhood: parents fan out above a concept, and children below."""

from collections.abc import Sequence

from fca_explore.diagram.scene import Point

ROW_UP_TO = 3
_GAP = 96.0


def row(widths: Sequence[float]) -> list[Point]:
    """A few neighbours side by side, below the origin."""
    room = max([60.0, *widths]) + 8
    return [(room * (i - (len(widths) - 1) / 2), _GAP) for i in range(len(widths))]


def wedge(heights: Sequence[float]) -> list[Point]:
    """Many neighbours, by turns on the left and the right arm of a V below the origin.

    Their edges all run inside the V, which leaves the outside free for labels.
    """
    arms = heights[0::2], heights[1::2]
    length = max(sum(arm) + 5 * len(arm) for arm in arms)
    reach = max(150.0, 0.42 * length)
    ends = [0.0, 0.0]
    points: list[Point] = []
    for i, height in enumerate(heights):
        down = ends[i % 2] + height / 2
        ends[i % 2] += height + 5
        across = round(22 + reach * (1 - down / length))
        points.append((across if i % 2 else -across, round(0.6 * _GAP + down)))
    return points
