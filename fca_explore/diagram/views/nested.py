"""Nested line diagrams: the layers of attributes, the frequent cells, and their implications."""

from numbers import Real

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.covers import cover_edges
from fca_explore.algorithms.itemsets import closures_of
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.projection import project
from fca_explore.core import bitsets
from fca_explore.core.names import OneOrMore
from fca_explore.core.threshold import Threshold, fraction
from fca_explore.core.wording import plural
from fca_explore.diagram.content import Content, Node
from fca_explore.diagram.drawing import Drawing, body_pins
from fca_explore.diagram.figures import share
from fca_explore.diagram.labels import names_caption, widest
from fca_explore.diagram.layout.nesting import Cell, Link, Nesting, NestingLevel
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.request import Spacing
from fca_explore.diagram.views.line import check_size, checked_layout, description, line_diagram
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Layers, Shown
from fca_explore.diagram.views.styling import Styling
from fca_explore.diagram.views.subject import Subject, hovered, key_of
from fca_explore.rules.table import RuleTable

type Layer = float | OneOrMore | None
"""A support, attributes or columns, or the default."""

_CELLS_ACROSS = 80  # a box takes two more than its cells
_KEY = (
    "A thick line stands for edges between matching cells. "
    "A hollow cell is no concept: it implies the first one below it."
)


def _attribute_weights(lattice: LatticeData) -> ndarray:
    """Each attribute's weight; -1 for an infrequent one."""
    return np.append(lattice.concepts.weights, -1)[lattice.concepts.attribute_concepts]


def _size_and_width(lattice: LatticeData, part: ndarray) -> tuple[int, int]:
    """The number of concepts over some attributes, and the most in one row."""
    intents, mask = lattice.concepts.intents, lattice.concepts.mask(np.flatnonzero(part))
    intents = intents[bitsets.group(intents, mask)[1]] & mask
    rows = Order.of(len(intents), cover_edges(intents)).depth
    return len(intents), int(np.bincount(rows).max(initial=0))


def _balanced(lattice: LatticeData, among: ndarray) -> ndarray:
    """The most frequent of ``among``: as many as make the inner diagram a little the smaller.

    Widths multiply, so two flat lattices, as baskets give, get the narrowest split instead.
    """
    counts = _attribute_weights(lattice)
    best, least = among, (np.inf, np.inf)
    for count in np.unique(counts[among])[:0:-1].tolist():
        layer = among & (counts >= count)
        (inner, across), (outer, boxes) = (
            _size_and_width(lattice, part) for part in (layer, among & ~layer)
        )
        cost = max(boxes * (across + 2), _CELLS_ACROSS), max(5 * inner, 4 * outer)
        if cost < least:
            best, least = layer, cost
        if 5 * inner > least[1] or cost[0] > 2 * least[0]:
            break
    if best is among:  # all are equally frequent
        return among & (np.cumsum(among) <= (among.sum() + 1) // 2)
    return best


def _layers(lattice: LatticeData, inner: Layer, middle: Layer) -> list[ndarray]:
    """The attributes of each level, from the outermost in."""
    counts = _attribute_weights(lattice)
    left, layers = counts >= 0, []
    for name, given in (("inner", inner), ("middle", middle))[: 1 + (middle is not None)]:
        if given is None:
            layer = _balanced(lattice, left)
        elif isinstance(given, float | Real):
            layer = counts >= Threshold(fraction(given, name)).count(lattice.total)
        else:
            layer = np.isin(np.arange(len(left)), lattice.attributes.locate_with_columns(given))
        layers.append(np.flatnonzero(layer & left))
        left &= ~layer
    if isinstance(inner, Real) and isinstance(middle, Real) and not middle < inner:
        raise ValueError(
            f"The inner layer has the most frequent attributes, so middle={middle} "
            f"must be below inner={inner}."
        )
    return [np.flatnonzero(left), *layers[::-1]]


def _cells(lattice: LatticeData, factors: list[Subject], most: int) -> tuple[list[Cell], ndarray]:
    """The frequent cells of the product, sorted, and their packed attribute sets."""
    cells: list[Cell] = [()]
    sets = np.zeros_like(lattice.concepts.intents[:1])
    for factor in factors:
        rows = lattice.intents_of(factor.lattice)[factor.indices]
        longer, found = [], []
        for cell, row in zip(cells, sets, strict=True):
            frequent = np.flatnonzero(closures_of(lattice.concepts, rows | row) >= 0)
            longer += [(*cell, node) for node in frequent.tolist()]
            found.append(rows[frequent] | row)
            check_size(lattice, len(longer), most, "cells or more")
        cells, sets = longer, np.concatenate(found)
    return cells, sets


def _implications(lattice: LatticeData, premises: ndarray, closed: ndarray) -> RuleTable:
    concepts = lattice.concepts
    gained, counts = concepts.intents[closed] & ~premises, concepts.weights[closed]
    return RuleTable.of_pairs(
        concepts.lists_of(premises),
        concepts.lists_of(gained),
        counts,
        counts,
        concepts.weights[closures_of(concepts, gained)],
        lattice.total,
    )


def _level(
    factor: Subject, options: DrawOptions, kind: str, depth: int, last: bool
) -> NestingLevel:
    most, side = options.max_names, "above" if last else "header"
    captions = [names_caption(side, own, len(own), most) for own in factor.own_attributes()]
    titles = [
        f"All in this box have: {hovered(intent)}" if intent else "All objects"
        for intent in factor.intents
    ]
    return NestingLevel(factor.sets, factor.edges, captions, titles, options.earlier(kind, depth))


def nested_diagram(
    lattice: LatticeData, inner: Layer, middle: Layer, minconf: float | None, options: DrawOptions
) -> Shown:
    check_size(lattice, len(lattice), options.max_nodes)
    parts = _layers(lattice, inner, middle)
    layers = tuple(map(lattice.attributes.at, parts))
    if not len(lattice) or not lattice.total:
        none = _implications(lattice, lattice.concepts.intents[:0], lattice.concepts.weights[:0])
        return line_diagram(lattice, minconf, options)._replace(layers=Layers(layers, none))
    kind = f"nested {len(layers)}"
    factors = [Subject(project(lattice, part, "hash")) for part in parts]
    cells, sets = _cells(lattice, factors, options.max_nodes)
    closed = closures_of(lattice.concepts, sets)
    hollow = (lattice.concepts.intents[closed] != sets).any(axis=1)
    implications = _implications(lattice, sets[hollow], closed[hollow])

    subject = Subject(lattice)
    styling = Styling(subject, options, objects_by_default=True)
    realised, owners = styling.nodes([()] * len(subject)), subject.nodes_of(closed)
    cell_of = np.flatnonzero(~hollow)[np.argsort(owners[~hollow])]
    nodes = [realised[owner] for owner in owners.tolist()]
    premises = lattice.attributes.tuples(lattice.concepts.lists_of(sets[hollow]))
    for node, premise in zip(np.flatnonzero(hollow).tolist(), premises, strict=True):
        owner = owners[node]
        gained = [name for name in subject.intents[owner] if name not in premise]
        title = (
            f"Unrealised: {hovered(premise)} → {hovered(gained)}\n"
            f"Support: {share(subject.supports[owner], 2)} "
            f"({plural(subject.counts[owner], 'object')})"
        )
        key = key_of(frozenset(premise))
        nodes[node] = Node(key, title, styling.radius - 2.5, "hollow", kind="unrealised")
    arrows = [
        arrow._replace(upper=int(cell_of[arrow.upper]), lower=int(cell_of[arrow.lower]))
        for arrow in styling.arrows(subject.edges, minconf)
    ]

    levels = [_level(f, options, kind, depth, f is factors[-1]) for depth, f in enumerate(factors)]
    method = checked_layout(options, max(map(len, factors)))
    nesting = Nesting(levels, cells, *_room(styling, nodes, bool(arrows)), method)
    links = nesting.links()
    nodes = _linked(nodes, cells, links, levels[-1], styling.colored)
    edges = [(upper, lower) for upper, lower, depth in links if depth == len(levels) - 1]
    pins, bodies, offsets = options.pins(kind), nesting.bodies, nesting.offsets
    outer = nesting.outer(body_pins(pins, [node.key for node in nodes], bodies, offsets))
    content = Content(
        nodes,
        np.array(edges, np.int64).reshape(-1, 2),
        description(len(subject), len(arrows), plural(len(implications), "unrealised cell")),
        styling.note(_KEY, arrows=bool(arrows)),
        styling.legend,
        arrows,
        *nesting.frames(links, outer),
    )
    drawing = Drawing(kind, content, (outer, *nesting.inner), bodies, offsets, pins)
    return Shown(drawing, closed, Layers(layers, implications))


def _room(styling: Styling, nodes: list[Node], arrows: bool) -> tuple[Spacing, float]:
    """The spacing of the innermost diagram, and how far a cell's label reaches down."""
    captions = [caption for node in nodes for caption in node.captions]
    radius = styling.largest_radius
    below = radius + max((caption.height for caption in captions), default=4.0)
    across = max(2 * radius + 22, min(widest(captions), 84)) + 8 * arrows
    down = round(radius + min(below, 40) + (30 if arrows else 18))
    return Spacing(across, down, radius + 2, kind="cells"), below


def _linked(
    nodes: list[Node],
    cells: list[Cell],
    links: list[Link],
    inner: NestingLevel,
    colored: bool,
) -> list[Node]:
    """With the inner labels in the top box, and each cell's box and parents in other boxes."""
    parents: dict[int, list[str]] = {}
    for upper, lower, _ in links:
        if cells[upper][-1] == cells[lower][-1]:
            parents.setdefault(lower, []).append(nodes[upper].key)
    linked, tops = [], dict[int, str]()
    for i, (node, cell) in enumerate(zip(nodes, cells, strict=True)):
        caption = inner.captions[cell[-1]]
        node = node._replace(
            data=(("box", tops.setdefault(cell[0], node.key)), ("cell", str(cell[-1])))
        )
        if i in parents:
            node = node._replace(data=(*node.data, ("parents", " ".join(parents[i]))))
        elif caption:
            look = "named" if node.look == "node" and not colored else node.look
            node = node._replace(captions=(caption, *node.captions), look=look)
        linked.append(node)
    return linked
