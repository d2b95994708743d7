"""Where a view's nodes are, without the lattice that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from fca_explore.api.diagram import Diagram
from fca_explore.diagram.drawing import Drawing

type Places = dict[str, tuple[float, float]]


def _bare(drawing: Drawing) -> Diagram[Any]:
    """A diagram without a lattice, which serves as ``previous``."""
    bare = object.__new__(Diagram)
    bare._drawing = drawing
    return bare


def places_of(diagram: Diagram[Any]) -> Places:
    return diagram._drawing.places


@dataclass(frozen=True, eq=False)
class Layout:
    """Either a diagram's drawing, or just the places that a draft or copied code gives."""

    given: Places = field(default_factory=dict)
    drawing: Drawing | None = None

    @classmethod
    def of(cls, diagram: Diagram[Any]) -> Layout:
        # The history holds hundreds of layouts, which must not keep their lattices alive.
        return cls(drawing=diagram._drawing)

    @cached_property
    def places(self) -> Places:
        return self.given if self.drawing is None else self.drawing.places

    def follow(self, draw: Callable[..., Diagram[Any]], pins: Places) -> Diagram[Any]:
        """Call ``draw`` so that the nodes that are still there stay where they are."""
        if self.drawing is None:
            placed = draw(pinned=self.given)
            fits = places_of(placed).keys() <= self.given.keys()
            return placed._with(placed._drawing.loosened(pins)) if fits else draw(pinned=pins)
        drawn = draw(pinned=pins, previous=_bare(self.drawing))
        outer, *inner = drawn._drawing.arrangements
        if not any(level.request.previous for level in inner):
            return drawn
        # Pins do not reach into nested boxes, so what is in them may not depend on the past.
        levels: Any = outer, *(None for _ in inner)
        return draw(pinned=pins, previous=_bare(replace(drawn._drawing, arrangements=levels)))
