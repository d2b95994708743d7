"""The public diagram class."""

import math
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.api.concept import Concept
from fca_explore.api.concept_order import read_only
from fca_explore.api.rule import LatticeSource
from fca_explore.api.rules import Rules
from fca_explore.core.files import atomic_path
from fca_explore.diagram import dot, html, svg, tikz
from fca_explore.diagram.compose import compose
from fca_explore.diagram.drawing import Drawing
from fca_explore.diagram.scene import Scene
from fca_explore.rules.luxenburger import luxenburger_basis

if TYPE_CHECKING:
    import graphviz
    from matplotlib.axes import Axes

    from fca_explore.api.lattice import Lattice

_FARTHEST = 1e6


def checked_point(point: Any) -> tuple[float, float]:
    try:
        x, y = map(float, point)
    except TypeError, ValueError:
        x = y = math.nan
    if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST):
        raise ValueError(f"A place is two numbers of pixels, such as (120, 80), not {point!r}.")
    return x, y


class Layers(NamedTuple):
    """What only a nested diagram has."""

    attributes: tuple[tuple[str, ...], ...]
    implications: Rules


class Diagram:
    """An immutable picture of a lattice. It shows itself at the end of a notebook cell.

    >>> d = fca.datasets.load("mushroom").lattice(minsupp=0.7).draw(minconf=0.95)
    >>> d
    <Diagram: 12 concepts, 9 arrows>
    >>> d.move(d.keys[0], 10, -30).positions[0].tolist()
    [10.0, -30.0]
    """

    FORMATS = ("svg", "png", "pdf", "tex", "dot", "html")
    MAX_CONCEPTS = 2000
    """The most nodes that one diagram takes."""

    def __init__(
        self, lattice: Any, drawing: Drawing, concepts: ndarray, nesting: Layers | None = None
    ) -> None:
        """Users get diagrams from ``Lattice.draw``. ``concepts`` is each node's, or its closure."""
        self._lattice, self._drawing = lattice, drawing
        self._concepts, self._nesting = concepts, nesting

    @property
    def lattice(self) -> Lattice:
        """The lattice whose concepts are drawn."""
        return self._lattice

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
        return self._nesting.implications

    @property
    def layers(self) -> tuple[tuple[str, ...], ...]:
        """In a nested diagram, the frequent attributes of each level, outermost first; else ()."""
        return self._nesting.attributes if self._nesting else ()

    @cached_property
    def arrows(self) -> Rules:
        """The rules that are drawn as arrows."""
        lattice = self._lattice
        ends = np.array([arrow[:2] for arrow in self._drawing.content.arrows], np.int64)
        edges = self._concepts[ends.reshape(-1, 2)]
        table = luxenburger_basis(lattice._concepts, edges, 0, lattice.n_objects)
        return Rules(table, LatticeSource(lattice))

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {node.key: i for i, node in enumerate(self._drawing.content.nodes)}

    @cached_property
    def _key_by_index(self) -> dict[int, str]:
        return dict(zip(self.indices.tolist(), self.keys, strict=True))

    def key(self, concept: Concept) -> str | None:
        """The key of a concept's node; None if it is not drawn."""
        return self._key_by_index.get(self._lattice.index(concept))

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

    def move(self, key: str | Concept, x: float, y: float) -> Diagram:
        """A diagram with one node pinned at (x, y), or as near as its parents and children allow.

        In a nested diagram the node takes its outer box along.
        """
        drawing = self._drawing.moved(self._node(key), *checked_point((x, y)))
        return Diagram(self._lattice, drawing, self._concepts, self._nesting)

    @cached_property
    def _scene(self) -> Scene:
        return compose(self._drawing.content, self._drawing.points, self._drawing.ticks)

    def to_svg(self) -> str:
        """The picture as an ``<svg>`` element."""
        return svg.write(self._scene)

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
        from fca_explore.diagram import figure

        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(figsize=figure.inches(self._scene)).add_axes((0, 0, 1, 1))
        figure.plot(self._scene, ax)
        return ax

    def to_bytes(self, format: str) -> bytes:
        """The content of a file in one of ``Diagram.FORMATS``."""
        if format in ("png", "pdf"):
            from fca_explore.diagram import figure

            return figure.write(self._scene, format)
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
        """JavaScript that defines ``attachViewer(container)``: pan, zoom, fit and hover."""
        return html.script()

    def _repr_html_(self) -> str:
        return html.cell_output(self._scene)

    def __repr__(self) -> str:
        return f"<Diagram: {self._drawing.content.description}>"
