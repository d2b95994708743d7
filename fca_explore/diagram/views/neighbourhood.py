"""One concept with its parents and children, found without the lattice's other edges."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.diagram import labels
from fca_explore.diagram.content import Content, Node
from fca_explore.diagram.drawing import fixed
from fca_explore.diagram.scene import Point
from fca_explore.diagram.views.line import description
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.styling import Styling
from fca_explore.diagram.views.subject import Subject

_OWN_NAMES = 12
_KEY = "Parents stand above, with the attributes they lack; children below, with those they add."
_ROW_UP_TO = 3
_GAP = 96.0


def _neighbours(concepts: Concepts, index: int, below: bool, most: int) -> list[int]:
    """Up to ``most`` children or parents, those nearest in count first."""
    beyond = bitsets.containing if below else bitsets.within
    left = np.flatnonzero(beyond(concepts.intents, concepts.intents[index]))
    left = left[left != index]
    intents, distances = (
        concepts.intents[left],
        abs(concepts.weights[left] - concepts.weights[index]),
    )
    found: list[int] = []
    while len(left) and len(found) < most:
        # The nearest of those left is a neighbour, and nothing beyond it can be one.
        nearest = distances.argmin()
        found.append(int(left[nearest]))
        kept = np.flatnonzero(~beyond(intents, intents[nearest]))
        left, intents, distances = left[kept], intents.take(kept, axis=0), distances[kept]
    return found


def neighbourhood_diagram(
    lattice: LatticeData, index: int, minconf: float | None, limit: int, options: DrawOptions
) -> Shown:
    most = (options.max_nodes - 1) // 2
    if not isinstance(limit, int | np.integer) or not 1 <= limit <= most:
        raise ValueError(f"limit is a whole number from 1 to {most}, not {limit!r}.")
    sides = [_neighbours(lattice.concepts, index, below, limit + 1) for below in (False, True)]
    parents, children = (side[:limit] for side in sides)
    pairs = [(parent, index) for parent in parents] + [(index, child) for child in children]
    subject = Subject(lattice, np.array([*parents, index, *children]), np.array(pairs, np.int64))
    styling, centre = Styling(subject, options, objects_by_default=False), len(parents)

    nodes, points = styling.nodes([()] * len(subject)), np.zeros((len(subject), 2))
    for side, sign in ((range(centre)[::-1], -1), (range(centre + 1, len(subject)), 1)):
        _fan_out(styling, nodes, points, centre, side, sign)
    intent = subject.intents[centre] if lattice.n_objects else ()
    own = labels.tag("right", intent, "", _OWN_NAMES, nodes[centre].captions)
    look = nodes[centre].look if styling.colored else "named"
    nodes[centre] = nodes[centre]._replace(captions=own, ringed=True, look=look)
    # The centre's label needs a clear band between the two fans.
    band = max([0.0, *(caption.height / 2 - 24 for caption in own)])
    points[:, 1] += np.sign(points[:, 1]) * round(band)

    cut = [
        f"Only the {limit} nearest {name} are shown."
        for name, side in zip(("parents", "children"), sides, strict=True)
        if len(side) > limit
    ]
    arrows = styling.arrows(subject.edges, minconf)
    note = styling.note(_KEY, *cut, arrows=bool(arrows)) or " ".join(cut)
    summary = description(len(nodes), len(arrows))
    content = Content(nodes, subject.edges, summary, note, styling.legend, arrows, edge_cost=12)
    kind = f"around {subject.keys[centre]}"
    drawing = fixed(kind, content, subject.sets, subject.edges, points, options.pins(kind))
    return Shown(drawing, subject.indices)


def _fan_out(
    styling: Styling, nodes: list[Node], points: ndarray, centre: int, side: range, sign: int
) -> None:
    """Label and place the neighbours on one side: above the centre (-1) or below it (1)."""
    subject, in_row = styling.subject, len(side) <= _ROW_UP_TO
    outward, mark = ("below", "+ ") if sign > 0 else ("above", "− ")
    most = styling.options.max_names if in_row else min(styling.options.max_names, 3)
    for turn, node in enumerate(side):
        small, large = sorted((node, centre))
        names = [name for name in subject.intents[large] if name not in subject.sets[small]]
        where = outward if in_row else ("left", "right")[turn % 2]
        captions = labels.tag(where, names, mark, most, nodes[node].captions)
        nodes[node] = nodes[node]._replace(captions=captions)
    tags = [nodes[node].captions[0] for node in side]
    places = _row([t.width for t in tags]) if in_row else _wedge([t.height for t in tags])
    points[list(side)] = np.reshape(places, (-1, 2)) * (1, sign)


def _row(widths: Sequence[float]) -> list[Point]:
    """A few neighbours side by side, below the origin."""
    room = max([60.0, *widths]) + 8
    return [(room * (i - (len(widths) - 1) / 2), _GAP) for i in range(len(widths))]


def _wedge(heights: Sequence[float]) -> list[Point]:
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
