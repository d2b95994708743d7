"""Counting the tangles of a line diagram, and moving each node to the best place near its row.

An obstacle casts a shadow from a neighbour onto the node's row: the interval of places from
which the edge to that neighbour would meet it. Adding up shadows prices the whole row at once.
Only exactly rounded arithmetic is used, so that every machine finds the same layout.
"""

import math

from numpy import ndarray

from fca_explore.kernels.jit import kernel, subroutine

# The rows of ``nodes``, and the entries of ``tuning``.
X, Y, ROW, ROOM, HOME_X, HOME_Y, PULL, HITS, CROSSINGS = range(9)
LEFT, STEP, CLEARANCE, COLLISION, CROWDING, TENSION, NOISE, RESTLESS = range(8)
LIFT, LIFTING, LOWEST, FOLD = range(8, 12)
_NEAR = 1e-4
_ROW_HEIGHT = 30.0


@subroutine
def _shade(steps: ndarray, a: float, b: float) -> None:
    """Count one for every place between ``a`` and ``b``, in an array of differences."""
    low, high = (a, b) if a < b else (b, a)
    last = len(steps) - 1.0
    if high >= 0.0 and low < last:
        steps[int(low + 1.0) if low > 0.0 else 0] += 1.0
        steps[int(high + 1.0 if high + 1.0 < last else last)] -= 1.0


@subroutine
def _cast(steps: ndarray, source: float, p: float, s: float, q: float, t: float) -> None:
    """Shade behind the segment (p, s) to (q, t), seen from (source, 0) on the row at height 1."""
    if s > t:
        p, s, q, t = q, t, p, s
    if t > _NEAR and s < 1.0:
        if s < _NEAR:
            p, s = p + (q - p) * (_NEAR - s) / (t - s), _NEAR
        if t > 1.0:
            q, t = p + (q - p) * (1.0 - s) / (t - s), 1.0
        _shade(steps, source + p / s, source + q / t)


@kernel
def sift(
    nodes: ndarray, edges: ndarray, movers: ndarray, tuning: ndarray, work: ndarray, seed: int
) -> None:
    """Move ``movers``, in turn, to the cheapest of the places ``LEFT + STEP * i``.

    Each tries the height of its ``ROW``, and ``LIFT`` above and below it at the cost ``LIFTING``;
    with no ``LIFT`` it keeps its height. A crossing costs 1, place ``i`` costs ``work[3, i]``, and
    each pixel from home costs ``PULL``. Nodes on one height want ``FOLD`` times their ``ROOM``.
    With no ``CLEARANCE``, nodes may land on each other, and so change their order. ``CROSSINGS``
    receives those of a mover's edges, and ``HITS`` how many things it is left too close to.
    """
    left, step, clear = tuning[LEFT], tuning[STEP], tuning[CLEARANCE]
    x, y, crossed, hit, crowded = nodes[X], nodes[Y], work[0], work[1], work[2]
    for v in movers:
        best, best_x, best_y = math.inf, x[v], y[v]
        for lift in range(3 if tuning[LIFT] > 0.0 else 1):
            if tuning[LIFT] > 0.0:
                y[v] = nodes[ROW, v] + tuning[LIFT] * (lift - 3 * (lift >> 1))
                if lift > 0 and not 0.0 < y[v] < tuning[LOWEST]:
                    continue
            for i in range(len(crossed)):
                crossed[i] = hit[i] = crowded[i] = 0.0
            springs = moment = 0.0
            base = 2.0 * nodes[PULL, v] * abs(y[v] - nodes[HOME_Y, v]) + tuning[LIFTING] * (
                lift > 0
            )
            for e in range(len(edges)):
                a, b = edges[e, 0], edges[e, 1]
                if a == v or b == v:
                    u = a + b - v
                    xu, yu, top, bottom = x[u], y[u], y[a], y[b]
                    source, per_y, per_x = (xu - left) / step, 1.0 / (y[v] - yu), 1.0 / step
                    spring = tuning[TENSION] / (bottom - top + _ROW_HEIGHT)
                    springs, moment = springs + spring, moment + spring * xu
                    base += spring * xu * xu
                    for f in range(len(edges)):
                        c, d = edges[f, 0], edges[f, 1]
                        if y[c] < bottom and y[d] > top and c != u and d != u and c != v and d != v:
                            p, q = (x[c] - xu) * per_x, (x[d] - xu) * per_x
                            _cast(crossed, source, p, (y[c] - yu) * per_y, q, (y[d] - yu) * per_y)
                    for w in range(len(x) if clear > 0.0 else 0):
                        if top - clear < y[w] < bottom + clear and w != a and w != b:
                            # A node blocks like its diameter across the line of sight.
                            dx, dy = x[w] - xu, y[w] - yu
                            k = clear / math.sqrt(dx * dx + dy * dy + 1.0)
                            p, q = (dx - k * dy) * per_x, (dx + k * dy) * per_x
                            _cast(hit, source, p, (dy + k * dx) * per_y, q, (dy - k * dx) * per_y)
                elif y[a] - clear < y[v] < y[b] + clear and clear > 0.0:
                    slope = (x[b] - x[a]) / (y[b] - y[a])
                    middle = x[a] + slope * (y[v] - y[a])
                    reach = clear * math.sqrt(1.0 + slope * slope)
                    p, q = (x[a], x[b]) if slope > 0.0 else (x[b], x[a])
                    p = p - clear if p - clear > middle - reach else middle - reach
                    q = q + clear if q + clear < middle + reach else middle + reach
                    if p < q:
                        _shade(hit, (p - left) / step, (q - left) / step)
            for w in range(len(x) if clear > 0.0 else 0):
                middle = (x[w] - left) / step
                if w != v and abs(y[w] - y[v]) < 2.0 * clear:
                    _shade(hit, middle - 2.0 * clear / step, middle + 2.0 * clear / step)
                if w != v and abs(nodes[ROW, w] - nodes[ROW, v]) < _ROW_HEIGHT:
                    reach = (nodes[ROOM, v] + nodes[ROOM, w]) / (2.0 * step)
                    reach *= tuning[FOLD] if y[w] == y[v] else 0.67
                    for i in range(int(middle - reach), int(middle + reach) + 1):
                        if 0 <= i < len(crowded) and abs(i - middle) < reach:
                            crowded[i] += step * (reach - abs(i - middle))
            hits = crossings = 0.0
            for i in range(len(crossed) - 1):
                crossings += crossed[i]
                hits += hit[i]
                seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
                place = left + step * i
                away = abs(place - nodes[HOME_X, v])
                cost = base + crossings + tuning[COLLISION] * hits + tuning[CROWDING] * crowded[i]
                cost += place * (springs * place - 2.0 * moment) + tuning[NOISE] * seed + work[3, i]
                cost += nodes[PULL, v] * (away + tuning[RESTLESS] * (away > 0.0))
                if cost < best:
                    best, best_x, best_y = cost, place, y[v]
                    nodes[HITS, v], nodes[CROSSINGS, v] = hits, crossings
        x[v], y[v] = best_x, best_y


@kernel
def count_tangles(xs: ndarray, y: ndarray, edges: ndarray, clearance: float, out: ndarray) -> None:
    """For each row of ``xs``: its crossings, and its nodes within ``clearance`` of a foreign edge.

    Edges (upper, lower) run strictly downwards.
    """
    for k in range(len(xs)):
        crossings = collisions = 0
        for e in range(len(edges)):
            a, b = edges[e, 0], edges[e, 1]
            xa, ya, dx, dy = xs[k, a], y[a], xs[k, b] - xs[k, a], y[b] - y[a]
            for f in range(e):
                c, d = edges[f, 0], edges[f, 1]
                if y[c] < y[b] and y[d] > ya:
                    p, q, u, v = xs[k, c] - xa, y[c] - ya, xs[k, d] - xs[k, c], y[d] - y[c]
                    near, far, turn = dx * q - dy * p, v * p - u * q, dx * v - dy * u
                    crossings += near * (near + turn) < 0.0 and far * (far - turn) < 0.0
            length = dx * dx + dy * dy
            for w in range(len(y)):
                p, q = xs[k, w] - xa, y[w] - ya
                if 0.0 <= p * dx + q * dy <= length and w != a and w != b:
                    aside = dx * q - dy * p
                    collisions += aside * aside < clearance * clearance * length
        out[k, 0], out[k, 1] = crossings, collisions
