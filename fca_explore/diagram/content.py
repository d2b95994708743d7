"""What a diagram shows, before anything has a place."""

from dataclasses import dataclass, field
from typing import NamedTuple

from numpy import ndarray

from fca_explore.diagram.colors import Legend
from fca_explore.diagram.labels import Caption
from fca_explore.diagram.scene import Box, Shape

RING = 3.5


class Node(NamedTuple):
    """A circle, or the shapes of a ``card`` about its centre, of which the first is its box.

    Its ``kind`` is ``concept`` or ``unrealised``; its ``look`` is a style.
    """

    key: str
    title: str
    radius: float
    look: str = "node"
    color: str | None = None
    captions: tuple[Caption, ...] = ()
    kind: str = "concept"
    ringed: bool = False
    data: tuple[tuple[str, str], ...] = ()
    card: tuple[Shape, ...] = ()

    @property
    def half_sizes(self) -> tuple[float, float]:
        if self.card and isinstance(box := self.card[0], Box):
            return box.width / 2, box.height / 2
        half = self.radius + 1 + RING * self.ringed
        return half, half


class Arrow(NamedTuple):
    """A rule, from the node of its premise to another node.

    It has its ``sides`` unless they are the first intent and what the second adds.
    """

    upper: int
    lower: int
    text: str
    title: str
    sides: tuple[tuple[str, ...], tuple[str, ...]] | None = None


class OuterBox(NamedTuple):
    """A box of a nested diagram. Its centre is (dx, dy) from its top ``node``.

    Boxes with the same ``grid`` stand in columns; it is -1 for all others.
    """

    node: int
    dx: float
    dy: float
    half_width: float
    half_height: float
    title: str
    caption: Caption | None
    level: int
    grid: int = -1


class Region(NamedTuple):
    """Nodes that share a shaded area."""

    members: list[int]
    representative: int
    color: str


@dataclass(frozen=True, eq=False)
class Content:
    """Nodes, each after those above it. ``edges`` join nodes, and ``bundles`` join frames."""

    nodes: list[Node]
    edges: ndarray
    description: str
    note: str
    legend: Legend
    arrows: list[Arrow] = field(default_factory=list)
    frames: list[OuterBox] = field(default_factory=list)
    bundles: list[tuple[int, int]] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    edge_cost: float = 0.45
    """How much it is worth to move a label off an edge."""
    arrows_first: bool = False
    """Whether a node's label rather moves away, on a leader, than cover an arrow."""
