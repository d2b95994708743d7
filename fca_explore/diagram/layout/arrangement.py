"""A laid-out family of intents, and how its successor recognises the nodes that survive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.choice import lay_out
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.request import Placement, Request, Spacing

type Intent = frozenset[str]


@dataclass(frozen=True, eq=False)
class Arrangement:
    intents: Sequence[Intent]
    request: Request
    placement: Placement
    method: str = ""

    @property
    def points(self) -> ndarray:
        return self.placement.points

    def moved(self, node: int, x: float, y: float) -> Arrangement:
        """With one node as near to (x, y) as its parents and children allow."""
        pins = self.request.pins.copy()
        pins[node] = x, self.request.between_neighbours(self.points, node, y)
        return self.repinned(pins)

    def repinned(self, pins: ndarray) -> Arrangement:
        request = replace(self.request, pins=pins)
        placement = replace(self.placement, points=request.pinned(self.points))
        return replace(self, request=request, placement=placement)

    def answers(self, intents: Sequence[Intent], request: Request, method: str) -> bool:
        """Whether this layout still serves, so that a change of style moves nothing."""
        own = self.request
        roomy = own.spacing.kind == "nodes" and request.spacing.down <= 1.3 * own.spacing.down
        return (
            (self.intents, self.method) == (intents, method)
            and (roomy or own.spacing == request.spacing)
            and np.array_equal(np.asarray(own.counts), np.asarray(request.counts))
            and not (np.isnan(request.pins) & ~np.isnan(own.pins)).any()
        )


def arrange(
    intents: Sequence[Intent],
    edges: ndarray,
    spacing: Spacing,
    wishes: ndarray,
    method: str,
    previous: Arrangement | None = None,
    pins: ndarray | None = None,
    counts: ndarray | None = None,
) -> Arrangement:
    size = len(intents)
    sources = np.full(size, -1) if previous is None else _sources(intents, previous.intents)
    # With little but the top in common, there is no picture to keep.
    kept = int((sources >= 0).sum())
    earlier = previous.placement if previous and kept >= min(size, max(2, size // 5), 12) else None
    pins = np.full((size, 2), np.nan) if pins is None else pins
    request = Request(Order.of(size, edges), spacing, wishes, pins, sources, earlier, counts)
    if previous and previous.answers(intents, request, method):
        return previous.repinned(pins)
    return Arrangement(intents, request, lay_out(request, method), method)


def _sources(intents: Sequence[Intent], earlier: Sequence[Intent]) -> ndarray:
    """For each intent, the earlier one that it continues, or -1.

    An intent that is gone passes its place to its closure among the new ones, over the attributes
    that are left. Of several, the one that changed least wins: its class's representative.
    """
    place = {intent: i for i, intent in enumerate(earlier)}
    sources = [place.pop(intent, -1) for intent in intents]
    if place and -1 in sources:
        holders: dict[str, int] = {}
        for i, intent in enumerate(intents):
            for name in intent:
                holders[name] = holders.get(name, 0) | 1 << i
        changes: dict[int, int] = {}
        everyone = (1 << len(intents)) - 1
        for old, source in place.items():
            holding = everyone
            for name in old:
                holding &= holders.get(name, everyone)
            heir = (holding & -holding).bit_length() - 1
            if holding and (sources[heir] < 0 or len(old ^ intents[heir]) < changes.get(heir, 0)):
                sources[heir], changes[heir] = source, len(old ^ intents[heir])
    return np.array(sources, np.int64)
