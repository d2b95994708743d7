"""Moving each node of a line diagram to the best place near its row.

An obstacle casts a shadow from a neighbour onto the node's row: the interval of places from
which the edge to that neighbour would meet it. Adding up shadows prices the whole row at once.
The long loops have no branches and unsigned indices, so that they compile to vector instructions.
Only exactly rounded arithmetic is used, so that every machine finds the same layout.
"""

import math

from numpy import int32, int64, ndarray, uint32, uint64

from fca_explore.kernels.jit import kernel, subroutine

# The rows of ``nodes``, and the entries of ``tuning``.
X, Y, ROW, ROOM, HOME_X, HOME_Y, PULL, HITS, CROSSINGS, LACK = range(10)
LEFT, STEP, PLACES, CLEARANCE, COLLISION, CROWDING, TENSION, NOISE, RESTLESS = range(9)
LIFT, LIFTING, LOWEST, FOLD, OFF_GRID = range(9, 14)
MARGIN = 8  # places on either side of the row, where the shadows that leave it end
LUCK = 1024  # how many more random numbers than places are needed
ROW_HEIGHT = 30.0
# The rows of ``lines``: the segment x = BASE + SLOPE * y, from y = TOP to BOTTOM.
_BASE, _SLOPE, _TOP, _BOTTOM = range(4)
# The rows of ``tally``: two with differences from one place to the next, and the shadows' ends.
_MET, _CROWDED, _ENDS = range(3)
_ONE, _HIT = int64(1), int64(1 << 32)  # the halves of one word count crossings and hits
_GRID = 32  # places that are multiples of this look regular
_NEAR = 2.0**-7
_PLACE_BITS, _COST_UNIT, _DEAREST = 22, 2.0**-16, 2.0**24

type Row = tuple[float, float, float, float]
"""The places ``left + step * i`` for ``i`` below ``end``, as (left, step, end, height)."""


@subroutine
def _within(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@subroutine
def _shade(differences: ndarray, low: float, high: float, weight: int64, end: float) -> None:
    """Add ``weight`` to every place above ``low``, up to ``high``."""
    differences[uint32(_within(low + 1.0, 0.0, end))] += weight
    differences[uint32(_within(high + 1.0, 0.0, end))] -= weight


@subroutine
def _cast(
    tally: ndarray,
    lines: ndarray,
    span: tuple[int, int],
    weight: int64,
    xu: float,
    yu: float,
    row: Row,
) -> None:
    """Shade the row behind a ``span`` of the lines, as seen from (xu, yu).

    A line that is out of sight, or that starts at (xu, yu), has a shadow of no length.
    """
    (left, step, end, yv), first, last = row, uint64(span[0]), uint64(span[1])
    top, bottom = (yu + _NEAR, yv) if yu < yv else (yv, yu - _NEAR)
    source, scale = (xu - left) / step + 1.0 + _NEAR, (yv - yu) / step
    for f in range(first, last):
        # Were all long shadows to end in one place, each would wait for the one before.
        lane = float(int32(f) & (MARGIN - 1))
        base, slope = lines[_BASE, f] - xu, lines[_SLOPE, f]
        s, t = _within(lines[_TOP, f], top, bottom), _within(lines[_BOTTOM, f], top, bottom)
        p = _within(source + (base + slope * s) * scale / (s - yu), lane, end + lane)
        q = _within(source + (base + slope * t) * scale / (t - yu), lane, end + lane)
        tally[_ENDS, f] = int32(p if p < q else q) | int32(q if p < q else p) << 32
    for f in range(first, last):
        ends = tally[_ENDS, f]
        tally[_MET, uint32(ends)] += weight
        tally[_MET, uint32(ends >> 32)] -= weight


@subroutine
def _stretch(lines: ndarray, nodes: ndarray, links: ndarray, v: uint64, shown: float) -> None:
    """Bring the lines of a node's ``links`` up to date; unless ``shown``, they have no length."""
    xv, yv = nodes[X, v], nodes[Y, v]
    for k in range(len(links)):
        u, e = uint64(links[k, 0]), uint64(links[k, 1])
        yu = nodes[Y, u]
        lines[_SLOPE, e] = slope = (nodes[X, u] - xv) / (yu - yv)
        lines[_BASE, e] = xv - slope * yv
        lines[_TOP, e] = (yu if yu < yv else yv) * shown
        lines[_BOTTOM, e] = (yv if yu < yv else yu) * shown


@subroutine
def _diameters(lines: ndarray, nodes: ndarray, u: uint64, v: uint64, clear: float) -> None:
    """As the last lines: across the line of sight from ``u``, what each node but ``v`` blocks."""
    first, xu, yu = uint64(lines.shape[1] - nodes.shape[1]), nodes[X, u], nodes[Y, u]
    for w in range(uint64(nodes.shape[1])):
        f, x, y = first + w, nodes[X, w], nodes[Y, w]
        dx, dy = x - xu + _NEAR, y - yu
        rise = clear * abs(dx) / math.sqrt(dx * dx + dy * dy) * ((w != u) & (w != v))
        lines[_SLOPE, f] = slope = -dy / dx
        lines[_BASE, f], lines[_TOP, f], lines[_BOTTOM, f] = x - slope * y, y - rise, y + rise


@subroutine
def _keep_off(
    tally: ndarray, lines: ndarray, nodes: ndarray, v: uint64, clear: float, fold: float, row: Row
) -> None:
    """Shade the places that are themselves too near an edge or a node, and those that lack room."""
    (left, step, end, yv), met, crowded = row, tally[_MET], tally[_CROWDED]
    for f in range(uint64(lines.shape[1] - nodes.shape[1])):
        top, bottom, slope = lines[_TOP, f], lines[_BOTTOM, f], lines[_SLOPE, f]
        if (top - clear < yv) & (yv < bottom + clear) & (top < bottom):
            start = lines[_BASE, f] - left
            middle, reach = start + slope * yv, clear * math.sqrt(1.0 + slope * slope)
            centre = start + slope * (top + bottom) / 2.0
            half = abs(slope) * (bottom - top) / 2.0 + clear
            low = _within(middle - reach, centre - half, centre + half)
            high = _within(middle + reach, centre - half, centre + half)
            _shade(met, low / step, high / step, _HIT, end)
    for w in range(uint64(nodes.shape[1])):
        middle, reach, dy = (nodes[X, w] - left) / step, 2.0 * clear / step, nodes[Y, w] - yv
        if (w != v) & (abs(dy) < 2.0 * clear):
            _shade(met, middle - reach, middle + reach, _HIT, end)
        if (w != v) & (abs(nodes[ROW, w] - nodes[ROW, v]) < ROW_HEIGHT):
            # The lack of room grows by one for each place up to the other node, and then falls.
            reach = (nodes[ROOM, v] + nodes[ROOM, w]) / (2.0 * step)
            reach = float(int(reach * (fold if dy == 0.0 else 0.67) + 0.5))
            _shade(crowded, middle - reach, middle, _ONE, end)
            _shade(crowded, middle, middle + reach, -_ONE, end)
            before = int(_within(reach - abs(middle + 1.0), 0.0, reach))  # left of the first place
            crowded[0] += before
            crowded[1] -= before


@kernel
def sift(
    nodes: ndarray,
    starts: ndarray,
    links: ndarray,
    movers: ndarray,
    tuning: ndarray,
    luck: ndarray,
    lines: ndarray,
    tally: ndarray,
    seed: int,
) -> None:
    """Move ``movers``, in turn, to the cheapest of so many ``PLACES``, ``LEFT + STEP * i``.

    Each tries the height of its ``ROW``, and ``LIFT`` above and below it at the cost ``LIFTING``;
    with no ``LIFT`` it keeps its height. A crossing costs 1, each pixel from home ``PULL``, and
    each place ``NOISE`` times some of the ``luck``. Nodes on one height want ``FOLD`` times their
    ``ROOM``. With no ``CLEARANCE``, nodes may land on each other, and so change their order.
    ``CROSSINGS`` receives those of a mover's edges, ``HITS`` how many things it is left too close
    to, and ``LACK`` the pixels of room that it lacks.

    The ``links`` from ``starts[v]`` on hold a neighbour of ``v``, the edge to it, and the first
    and past-last edge that this may cross. The rest is room to work in: ``lines`` has a
    column for each edge and node, and ``tally`` as many, or one for each place with its margins.
    """
    step, clear, lift = tuning[STEP], tuning[CLEARANCE], tuning[LIFT]
    left, end = tuning[LEFT] - MARGIN * step, tuning[PLACES] + MARGIN
    collision, crowding, noise = tuning[COLLISION], tuning[CROWDING] * step, tuning[NOISE]
    restless, off_grid = tuning[RESTLESS], tuning[OFF_GRID]
    diameters = lines.shape[1] - nodes.shape[1], lines.shape[1]
    for w in range(nodes.shape[1]):
        _stretch(lines, nodes, links[starts[w] : starts[w + 1]], uint64(w), 1.0)
    for mover in movers:
        v, own = uint64(mover), links[starts[mover] : starts[mover + 1]]
        _stretch(lines, nodes, own, v, 0.0)
        best, best_x, best_y = int64(1 << 62), nodes[X, v], nodes[Y, v]
        home, pull = nodes[HOME_X, v], nodes[PULL, v]
        for side in range(3 if lift > 0.0 else 1):
            yv = nodes[ROW, v] + lift * (side - 3 * (side >> 1)) if lift > 0.0 else best_y
            if side > 0 and not 0.0 < yv < tuning[LOWEST]:
                continue
            for i in range(uint64(end)):
                tally[_MET, i] = tally[_CROWDED, i] = 0
            row, springs, moment = (left, step, end, yv), 0.0, 0.0
            base = 2.0 * pull * abs(yv - nodes[HOME_Y, v]) + tuning[LIFTING] * (side > 0)
            for k in range(len(own)):
                u = uint64(own[k, 0])
                xu, yu = nodes[X, u], nodes[Y, u]
                spring = tuning[TENSION] / (abs(yv - yu) + ROW_HEIGHT)
                springs, moment = springs + spring, moment + spring * xu
                base += spring * xu * xu
                _cast(tally, lines, (own[k, 2], own[k, 3]), _ONE, xu, yu, row)
                if clear > 0.0:
                    _diameters(lines, nodes, u, v, clear)
                    _cast(tally, lines, diameters, _HIT, xu, yu, row)
            if clear > 0.0:
                _keep_off(tally, lines, nodes, v, clear, tuning[FOLD], row)
            met = growth = lack = int64(0)
            for i in range(uint64(end)):
                met, growth = met + tally[_MET, i], growth + tally[_CROWDED, i]
                lack += growth
                tally[_MET, i], tally[_CROWDED, i] = met, lack
            seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
            least, offset = best, uint64((seed >> 16) % LUCK)
            for i in range(uint64(MARGIN), uint64(end)):
                place, met = left + step * int32(i), tally[_MET, i]
                away = abs(place - home)
                cost = base + int32(met) + collision * int32(met >> 32)
                cost += crowding * int32(tally[_CROWDED, i]) + noise * luck[offset + i]
                cost += place * (springs * place - 2.0 * moment)
                cost += off_grid * (int32(place) & (_GRID - 1) != 0)
                cost += pull * (away + restless * (away > 0.0))
                # The cost and the place in one number, whose least is found without a branch.
                offer = int64(_within(cost, 0.0, _DEAREST) / _COST_UNIT) << _PLACE_BITS | int64(i)
                least = offer if offer < least else least
            if least < best:
                found = least & ((1 << _PLACE_BITS) - 1)
                best, best_x, best_y, met = (
                    least - found,
                    left + step * found,
                    yv,
                    tally[_MET, found],
                )
                nodes[HITS, v], nodes[CROSSINGS, v] = met >> 32, int32(met)
                nodes[LACK, v] = step * tally[_CROWDED, found]
        nodes[X, v], nodes[Y, v] = best_x, best_y
        _stretch(lines, nodes, own, v, 1.0)
