"""Finding a free place for each label of a diagram."""

import math

from numpy import int32, ndarray, uint64

from fca_explore.kernels.jit import kernel, subroutine

# The rows of ``boxes`` and ``segments``: a middle, half sizes or half an extent, and a cost.
_X, _Y, _W, _H, _COST = range(5)
_TOUCHING = 1e-6  # boxes that abut may seem to overlap by a rounding error
_COVERED_BY_LEADER = 6.0
_BESIDE_STRANGER = 2.5
_STRANGER_MARGIN = 9.0
_CENTS = 100.0  # sums of whole numbers may be taken in any order, and so by vector instructions


@subroutine
def _meets(x: float, y: float, dx: float, dy: float, w: float, h: float) -> bool:
    """Whether the segment (x, y) ± (dx, dy) meets the box of half sizes w, h about the origin."""
    near = (abs(y) < h + abs(dy)) & (abs(x) < w + abs(dx))
    return near & (abs(x * dy - y * dx) < w * abs(dy) + h * abs(dx))


@kernel
def place_labels(
    labels: ndarray, choices: ndarray, boxes: ndarray, segments: ndarray, turns: ndarray
) -> None:
    """Give the labels, in the order of ``turns``, their cheapest place that covers no box.

    - ``labels``, a row each: anchor x, y; its track dx, dy; the anchor's half sizes; the label's
      half sizes; its first and past-last choice.
    - ``choices``, a row each, by ascending cost: place on the track; side x, y; shift x, y; cost;
      leader or 0.
    - ``boxes``, a column each: those of the labels (the result; x is infinite for a label with no
      place) and then of the obstacles.
    - ``segments``, a column each: the labels' leaders (a result too) and then the lines.
    """
    n_labels = uint64(len(labels))
    for i in turns:
        w, h = labels[i, 6], labels[i, 7]
        best = best_x = boxes[_X, i] = math.inf
        toll = segments[_COST, i] = 0.0
        for c in range(int(labels[i, 8]), int(labels[i, 9])):
            if choices[c, 5] >= best:
                break
            ax = labels[i, 0] + choices[c, 0] * labels[i, 2]
            ay = labels[i, 1] + choices[c, 0] * labels[i, 3]
            x = ax + choices[c, 1] * (w + labels[i, 4]) + choices[c, 3]
            y = ay + choices[c, 2] * (h + labels[i, 5]) + choices[c, 4]
            dx = ((x - w if ax < x - w else x + w if ax > x + w else ax) - ax) / 2.0
            dy = ((y - h if ay < y - h else y + h if ay > y + h else ay) - ay) / 2.0
            covered = strangers = led_over = cents = 0
            for j in range(uint64(boxes.shape[1])):
                bx, by, bw, bh = boxes[_X, j], boxes[_Y, j], boxes[_W, j], boxes[_H, j]
                across, down = abs(bx - x) - bw - w, abs(by - y) - bh - h
                gap, foreign = across if across > down else down, (bx != ax) | (by != ay)
                covered += gap < -_TOUCHING
                strangers += foreign & (gap < _STRANGER_MARGIN) & (j >= n_labels)
                led_over += foreign & _meets(ax + dx - bx, ay + dy - by, dx, dy, bw, bh)
            cost = choices[c, 5] + _BESIDE_STRANGER * strangers
            cost += _COVERED_BY_LEADER * choices[c, 6] * led_over
            if covered or cost >= best:
                continue
            for j in range(uint64(segments.shape[1])):
                sx, sy = segments[_X, j] - x, segments[_Y, j] - y
                met = _meets(sx, sy, segments[_W, j], segments[_H, j], w, h)
                cents += met * int(int32(_CENTS * segments[_COST, j] + 0.5))
            cost += cents / _CENTS
            if cost < best:
                best, best_x, boxes[_Y, i], toll = cost, x, y, _COVERED_BY_LEADER * choices[c, 6]
                segments[_X, i], segments[_Y, i] = ax + dx, ay + dy
                segments[_W, i], segments[_H, i] = dx, dy
        boxes[_X, i], segments[_COST, i] = best_x, toll
