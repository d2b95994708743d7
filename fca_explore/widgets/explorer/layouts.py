"""Where a view's nodes are, without the lattice that they stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fca_explore.api.diagram import Diagram

type Places = dict[str, tuple[float, float]]


def _redrawn(diagram: Diagram[Any], **changes: Any) -> Diagram[Any]:
    changed = object.__new__(type(diagram))
    vars(changed).update(vars(diagram), _drawing=replace(diagram._drawing, **changes))
    return changed


def places_of(diagram: Diagram[Any]) -> Places:
    """The pins that hold a whole diagram in place: one for each node, or for each nested box."""
    drawing = diagram._drawing
    nodes, points = np.unique(drawing.bodies, return_index=True)[1], drawing.points.round(3)
    return {drawing.content.nodes[i].key: (points[i, 0].item(), points[i, 1].item()) for i in nodes}


def _loosened(diagram: Diagram[Any], pins: Places) -> Diagram[Any]:
    """The same picture, in which only these pins still hold."""
    drawing = diagram._drawing
    outer, *inner = drawing.arrangements
    request = replace(outer.request, pins=np.full_like(outer.request.pins, np.nan))
    return _redrawn(diagram, arrangements=(replace(outer, request=request), *inner), pins=pins)


@dataclass(frozen=True, eq=False)
class Layout:
    """Either that of a diagram, or just the places that a draft or copied code holds."""

    source: Diagram[Any] | Places

    @classmethod
    def of(cls, diagram: Diagram[Any]) -> Layout:
        # The history holds hundreds of layouts, which must not keep their lattices alive.
        bare = object.__new__(Diagram)
        bare._drawing = diagram._drawing
        return cls(bare)

    @cached_property
    def places(self) -> Places:
        return self.source if isinstance(self.source, Mapping) else places_of(self.source)

    def follow(self, draw: Callable[..., Diagram[Any]], pins: Places) -> Diagram[Any]:
        """Call ``draw`` so that the nodes that are still there stay where they are."""
        if isinstance(self.source, Mapping):
            placed = draw(pinned=self.source)
            fits = places_of(placed).keys() <= self.source.keys()
            return _loosened(placed, pins) if fits else draw(pinned=pins)
        drawn = draw(pinned=pins, previous=self.source)
        outer, *inner = drawn._drawing.arrangements
        if all(level.request.previous is None and not level.request.hurried for level in inner):
            return drawn
        # Pins do not reach into nested boxes, so what is in them may not depend on the past.
        return draw(
            pinned=pins, previous=_redrawn(drawn, arrangements=(outer, *[None] * len(inner)))
        )
