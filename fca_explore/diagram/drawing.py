"""Content with places: the state of a picture, from which its scene is composed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy import ndarray

from fca_explore.diagram.content import Content
from fca_explore.diagram.layout.arrangement import Arrangement, Intent
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.request import Placement, Request, Spacing
from fca_explore.diagram.layout.shelves import Case, Slot
from fca_explore.diagram.scene import Point


@dataclass(frozen=True, eq=False)
class Drawing:
    """Each node lies at an offset from a body, which is a point of the first arrangement.

    In a line diagram every node is its own body. In a nested one the bodies are the outer boxes,
    and further arrangements are those of the inner diagrams. Cards keep their ``slots``, and how
    much ``detail`` they had room for, for the next picture; they can be ``reshelved`` in another
    case, continuing an earlier drawing and with pins.
    """

    kind: str
    content: Content
    arrangements: tuple[Arrangement, ...]
    bodies: ndarray
    offsets: ndarray
    pins: Mapping[str, Point]
    ticks: list[tuple[float, str]] = field(default_factory=list)
    slots: Mapping[str, Slot] = field(default_factory=dict)
    detail: int = 0
    reshelved: Callable[[Case, Drawing | None, Mapping[str, Point]], Drawing] | None = None

    @property
    def points(self) -> ndarray:
        return self.arrangements[0].points[self.bodies] + self.offsets

    @property
    def places(self) -> dict[str, Point]:
        """The pins that hold the whole picture in place: one for each body."""
        firsts, points = np.unique(self.bodies, return_index=True)[1], self.points.round(3).tolist()
        return {self.content.nodes[i].key: (points[i][0], points[i][1]) for i in firsts.tolist()}

    def loosened(self, pins: Mapping[str, Point]) -> Drawing:
        """The same picture, in which only these pins still hold."""
        outer, *inner = self.arrangements
        request = replace(outer.request, pins=np.full_like(outer.request.pins, np.nan))
        return replace(self, arrangements=(replace(outer, request=request), *inner), pins=pins)

    def moved(self, node: int, x: float, y: float) -> Drawing:
        body, (dx, dy) = self.bodies[node], self.offsets[node].tolist()
        outer = self.arrangements[0].moved(body, round(x, 1) - dx, round(y, 1) - dy)
        nodes = self.content.nodes
        riders = {nodes[i].key for i in np.flatnonzero(self.bodies == body)}
        pins = {key: pin for key, pin in self.pins.items() if key not in riders}
        x, y = (outer.points[body] + (dx, dy)).tolist()
        pins[nodes[node].key] = round(x, 1), round(y, 1)
        return replace(self, arrangements=(outer, *self.arrangements[1:]), pins=pins)


def fixed(
    kind: str,
    content: Content,
    intents: Sequence[Intent],
    edges: ndarray,
    points: ndarray,
    pins: Mapping[str, Point],
    drop: float = 12.0,
) -> Drawing:
    """Nodes whose places are already chosen. Pins keep each ``drop`` below its ``edges``' tops."""
    size = len(intents)
    bodies, offsets = np.arange(size), np.zeros((size, 2))
    pinned = body_pins(pins, [node.key for node in content.nodes], bodies, offsets)
    order, spacing = Order.of(size, edges), Spacing(0, 0, 0, drop)
    request = Request(order, spacing, np.zeros(size), pinned, np.full(size, -1))
    arrangement = Arrangement(intents, request, Placement(request.pinned(points), points[:, 1], 0))
    return Drawing(kind, content, (arrangement,), bodies, offsets, pins)


def body_pins(
    pins: Mapping[str, Point], keys: list[str], bodies: ndarray, offsets: ndarray
) -> ndarray:
    """Where the pinned nodes put their bodies; NaN for free ones."""
    places = np.full((bodies.max(initial=-1) + 1, 2), np.nan)
    for node, key in enumerate(keys if pins else ()):
        if key in pins:
            places[bodies[node]] = pins[key] - offsets[node]
    return places
