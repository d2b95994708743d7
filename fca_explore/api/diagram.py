"""The public diagram class."""

import copy
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy import ndarray
lazy import graphviz
lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes

from fca_explore.algorithms.subsets import PosetData, weights_of
from fca_explore.api.concept import Concept
from fca_explore.api.rules import Rules
from fca_explore.core.arrays import read_only
from fca_explore.core.files import atomic_path
from fca_explore.diagram.compose import compose
from fca_explore.diagram.drawing import Drawing
from fca_explore.diagram.layout.shelves import case_for
from fca_explore.diagram.scene import Scene
from fca_explore.diagram.views.options import checked_point
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.subject import Subject
from fca_explore.diagram.writers import dot, html, svg, tikz
from fca_explore.rules.sources import LatticeSource
from fca_explore.rules.table import RuleTable
lazy from fca_explore.diagram.writers import figure, raster

if TYPE_CHECKING:
    from fca_explore.api.lattice import Lattice
    from fca_explore.api.poset import Poset


class Diagram[Drawn: Lattice | Poset = Lattice]:
    """An immutable picture of concepts. It shows itself at the end of a notebook cell.

    >>> d = fca.datasets.load("mushroom").lattice(minsupp=0.7).draw(minconf=0.95)
    >>> d
    <Diagram: 12 concepts, 9 arrows>
    >>> d.move(d.keys[0], 10, -30).positions[0].tolist()
    [10.0, -30.0]
    """

    FORMATS = ("svg", "png", "pdf", "tex", "dot", "html")
    MAX_CONCEPTS = 2000
    """The most nodes that one diagram takes."""

    def __init__(self, lattice: Drawn, shown: Shown) -> None:
        """Users get diagrams from ``Lattice.draw``."""
        self._lattice = lattice
        self._drawing, self._concepts, self._nesting = shown

    @property
    def lattice(self) -> Drawn:
        """The lattice, or the poset, whose concepts are drawn."""
        return self._lattice

    @property
    def _source(self) -> LatticeSource:
        data = self.lattice._data
        return LatticeSource(data.origin or data if isinstance(data, PosetData) else data)

    @cached_property
    def _realised(self) -> ndarray:
        """The nodes that are concepts, in the lattice's order."""
        nodes = np.flatnonzero([node.kind == "concept" for node in self._drawing.content.nodes])
        return nodes[np.argsort(self._concepts[nodes])]

    @property
    def indices(self) -> ndarray:
        """The lattice's concepts that are drawn, ascending: all, except in a neighbourhood."""
        return self._concepts[self._realised]

    @property
    def positions(self) -> ndarray:
        """Each drawn concept's (x, y) in the SVG's pixels, with y downwards."""
        return read_only(self._drawing.points[self._realised])

    @property
    def keys(self) -> tuple[str, ...]:
        """A name for each drawn concept that depends only on its intent: the SVG's ``data-key``."""
        return tuple(self._drawing.content.nodes[node].key for node in self._realised)

    @property
    def pinned(self) -> dict[str, tuple[float, float]]:
        """The places of the nodes that were moved, by key; ``draw(pinned=...)`` takes them."""
        return dict(self._drawing.pins)

    @property
    def implications(self) -> Rules:
        """In a nested diagram, what each unrealised cell implies."""
        if self._nesting is None:
            raise ValueError(
                "Only a nested diagram has unrealised cells: use lat.draw_nested(). "
                "For all implications use lat.canonical_basis()."
            )
        return Rules(self._nesting.implications, self._source)

    @property
    def layers(self) -> tuple[tuple[str, ...], ...]:
        """In a nested diagram, the frequent attributes of each level, outermost first; else ()."""
        return self._nesting.attributes if self._nesting else ()

    @cached_property
    def arrows(self) -> Rules:
        """The rules that are drawn as arrows."""
        data = self.lattice._data
        ends = np.array([arrow[:2] for arrow in self._drawing.content.arrows], np.int64)
        starts, stops = self._concepts[ends.reshape(-1, 2)].T
        concepts = data.concepts
        premises, conclusions = concepts.intents[starts], concepts.intents[stops]
        for i, arrow in enumerate(self._drawing.content.arrows):
            if arrow.sides:
                sides = map(data.attributes.locate, arrow.sides)
                premises[i], conclusions[i] = map(concepts.mask, sides)
        gained = conclusions & ~premises
        table = RuleTable.of_pairs(
            concepts.lists_of(premises),
            concepts.lists_of(gained),
            weights_of(data, premises | gained),
            concepts.weights[starts],
            weights_of(data, gained),
            data.total,
        )
        return Rules(table, self._source)

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {node.key: i for i, node in enumerate(self._drawing.content.nodes)}

    @cached_property
    def _key_by_index(self) -> dict[int, str]:
        return dict(zip(self.indices.tolist(), self.keys, strict=True))

    def key(self, concept: Concept) -> str | None:
        """The key of a concept's node; None if it is not drawn."""
        return self._key_by_index.get(self.lattice.index(concept))

    def _node(self, key: str | Concept) -> int:
        if isinstance(key, Concept):
            key = self.key(key) or repr(key)
        if not isinstance(key, str) or key not in self._nodes:
            raise ValueError(f"There is no node {key!r} in this diagram. Use one of its keys.")
        return self._nodes[key]

    def __contains__(self, key: object) -> bool:
        """Whether a node, realised or not, has this key."""
        return key in self._nodes

    def concept(self, key: str) -> Concept:
        """The concept at a node; for an unrealised cell, the greatest concept below it."""
        return self._lattice[int(self._concepts[self._node(key)])]

    def move(self, key: str | Concept, x: float, y: float) -> Self:
        """A diagram with one node pinned at (x, y), or as near as its parents and children allow.

        In a nested diagram the node takes its outer box along.
        """
        return self._with(self._drawing.moved(self._node(key), *checked_point((x, y))))

    def fitted(self, width: float, height: float, previous: Diagram[Any] | None = None) -> Self:
        """The diagram for a canvas of so many pixels, continuing a ``previous`` fitted one.

        Cards move to shorter rows if it is narrow. Any other diagram stays as it is, since the
        viewer stretches it.
        """
        case, drawing = case_for(*checked_point((width, height))), self._drawing
        if case is None or drawing.reshelved is None:
            return self
        return self._with(drawing.reshelved(case, earlier_drawing(previous), drawing.pins))

    def _with(self, drawing: Drawing) -> Self:
        changed = copy.copy(self)
        changed._drawing = drawing
        vars(changed).pop("_scene", None)
        return changed

    @cached_property
    def _scene(self) -> Scene:
        return compose(self._drawing.content, self._drawing.points, self._drawing.ticks)

    def to_svg(self, *, extents: bool = False) -> str:
        """The picture as an ``<svg>`` element.

        Like every export, it names only the objects that it shows. With ``extents``, for a
        picture that stays on one's own screen, each tooltip names some of its concept's objects.
        """
        return svg.write(self._scene, self._extent_lines if extents else None)

    @cached_property
    def _extent_lines(self) -> dict[str, str]:
        return Subject(self.lattice._data, self.indices).extent_lines()

    def to_tikz(self) -> str:
        """A LaTeX document that holds one ``tikzpicture``."""
        return tikz.write(self._scene)

    def to_html(self) -> str:
        """A page with hover, pan and zoom that needs no other file and no network."""
        return html.write(self._scene)

    def to_graphviz(self) -> graphviz.Digraph:
        """The diagram as a graph whose nodes are named by their keys and pinned in place."""
        return dot.graph(self._scene)

    def to_dot(self) -> str:
        """The source of ``to_graphviz()``."""
        return str(self.to_graphviz().source)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on matplotlib axes, in the coordinates of ``positions``; text scales with them."""
        if ax is None:
            ax = pyplot.figure(figsize=figure.inches(self._scene)).add_axes((0, 0, 1, 1))
        figure.plot(self._scene, ax)
        return ax

    def to_bytes(self, format: str) -> bytes:
        """The content of a file in one of ``Diagram.FORMATS``."""
        if format in ("png", "pdf"):
            return (raster if format == "png" else figure).write(self._scene)
        writers = {
            "svg": self.to_svg,
            "tex": self.to_tikz,
            "dot": self.to_dot,
            "html": self.to_html,
        }
        if format not in writers:
            raise ValueError(
                f"A diagram has no format {format!r}. Choose from {', '.join(self.FORMATS)}."
            )
        return writers[format]().encode()

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file, in the format that its suffix names."""
        content = self.to_bytes(format or Path(path).suffix[1:].lower())
        with atomic_path(path) as temporary:
            temporary.write_bytes(content)

    @staticmethod
    def script() -> str:
        """JavaScript that defines ``attachViewer(container)``: pan, zoom, fit and hover.

        It stretches the SVG in the container to its shape, and keeps all text readable.
        """
        return html.script()

    def _repr_html_(self) -> str:
        return html.cell_output(self._scene)

    def _repr_png_(self) -> bytes:
        """For where HTML does not show, such as nbconvert's PDF."""
        return raster.preview(self._scene)

    def __repr__(self) -> str:
        return f"<Diagram: {self._drawing.content.description}>"


def earlier_drawing(previous: object) -> Drawing | None:
    if not isinstance(previous, Diagram | None):
        raise ValueError(f"previous is an earlier Diagram, not {previous!r}.")
    return previous._drawing if previous else None
