"""Where a view's nodes are, without the lattice that they stand for."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fca_explore.api.diagram import Diagram

type Places = dict[str, tuple[float, float]]


def _bare(drawing: Any) -> Diagram[Any]:
    """A diagram without a lattice, which serves as ``previous``."""
    bare = object.__new__(Diagram)
    bare._drawing = drawing
    return bare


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
    loose = copy.copy(diagram)
    arrangements = replace(outer, request=request), *inner
    loose._drawing = replace(drawing, arrangements=arrangements, pins=pins)
    return loose


@dataclass(frozen=True, eq=False)
class Layout:
    """Either a diagram's drawing, or just the places that a draft or copied code gives."""

    given: Places | None = None
    drawing: object = None

    @classmethod
    def of(cls, diagram: Diagram[Any]) -> Layout:
        # The history holds hundreds of layouts, which must not keep their lattices alive.
        return cls(drawing=diagram._drawing)

    @cached_property
    def places(self) -> Places:
        return places_of(_bare(self.drawing)) if self.given is None else self.given

    def follow(self, draw: Callable[..., Diagram[Any]], pins: Places) -> Diagram[Any]:
        """Call ``draw`` so that the nodes that are still there stay where they are."""
        if self.given is not None:
            placed = draw(pinned=self.given)
            fits = places_of(placed).keys() <= self.given.keys()
            return _loosened(placed, pins) if fits else draw(pinned=pins)
        drawn = draw(pinned=pins, previous=_bare(self.drawing))
        outer, *inner = drawn._drawing.arrangements
        if not any(level.request.previous for level in inner):
            return drawn
        # Pins do not reach into nested boxes, so what is in them may not depend on the past.
        levels: Any = outer, *(None for _ in inner)
        return draw(pinned=pins, previous=_bare(replace(drawn._drawing, arrangements=levels)))
