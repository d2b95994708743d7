"""A finished picture, in pixels with y downwards. Writers see nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

type Point = tuple[float, float]


class Circle(NamedTuple):
    style: str
    x: float
    y: float
    radius: float
    color: str | None = None


class Box(NamedTuple):
    style: str
    left: float
    top: float
    width: float
    height: float
    corner: float = 0.0
    color: str | None = None
    opacity: float | None = None


class Path(NamedTuple):
    """A line through points; a polygon if its style has a fill."""

    style: str
    points: tuple[Point, ...]
    color: str | None = None


class Text(NamedTuple):
    """One line on the baseline ``y``, centred on ``x`` or starting there."""

    style: str
    x: float
    y: float
    text: str
    centred: bool = True


class Shade(NamedTuple):
    """The evenly tinted area within ``radius`` of some segments."""

    style: str
    segments: tuple[tuple[Point, Point], ...]
    radius: float
    color: str


type Shape = Circle | Box | Path | Text | Shade


def shifted(shape: Shape, dx: float, dy: float) -> Shape:
    if isinstance(shape, Box):
        return shape._replace(left=shape.left + dx, top=shape.top + dy)
    assert isinstance(shape, Circle | Text)
    return shape._replace(x=shape.x + dx, y=shape.y + dy)


class Group(NamedTuple):
    """Shapes with one meaning, such as a node or a label, and what hovering over them tells.

    The ``fuller`` title names objects that the picture does not, so no export holds it.
    """

    kind: str
    data: dict[str, str]
    shapes: list[Shape]
    title: str = ""
    fuller: str = ""


class Edge(NamedTuple):
    upper: str
    lower: str
    start: Point
    end: Point
    bends: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Scene:
    """The layers of a picture, from the back to the front."""

    bounds: Box
    description: str
    backdrop: list[Group]
    edges: list[Edge]
    arrows: list[Group]
    labels: list[Group]
    nodes: list[Group]
    legend: list[Group]

    def shapes(self) -> Iterator[Shape]:
        """Everything but the paper, in the order of painting."""
        for group in self.backdrop:
            yield from group.shapes
        for edge in self.edges:
            yield Path("edge", (edge.start, *edge.bends, edge.end))
        for group in (*self.arrows, *self.labels, *self.nodes, *self.legend):
            yield from group.shapes
