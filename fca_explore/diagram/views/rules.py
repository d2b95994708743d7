"""A few rules as arrows, each from the concept of its premise to that of its conclusion."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.subsets import PosetData
from fca_explore.core.threshold import support
from fca_explore.diagram import labels
from fca_explore.diagram.content import Arrow, Content, Node
from fca_explore.diagram.drawing import fixed
from fca_explore.diagram.figures import share
from fca_explore.diagram.layout.arrangement import arrange
from fca_explore.diagram.layout.request import Spacing
from fca_explore.diagram.views.line import description
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.styling import Styling
from fca_explore.diagram.views.subject import Subject, rule_title

type Sides = tuple[tuple[str, ...], tuple[str, ...]]

_ROW_GAP = 150.0
_FAN = 6


def _tagged(node: Node, equivalent: bool) -> Node:
    """All the node's writing in one tag."""
    lines = [line for caption in node.captions for line in caption.lines]
    lines += [("extra", "always together")] if equivalent else []
    title = "\n".join(caption.title for caption in node.captions if caption.title)
    return node._replace(captions=(labels.caption("below", tuple(lines), title),))


def _free_side(node: int, spans: set[tuple[int, int]], points: ndarray) -> str:
    """Where no arrow ends; between arrows from above and below, the side with the steeper ones."""
    dx, dy = (points[[a + b - node for a, b in spans if node in (a, b)]] - points[node]).T
    if (dy < 0).all():
        return "below"
    if (dy > 0).all():
        return "above"
    slants = dx / np.abs(dy)
    return "left" if slants.max() > -slants.min() else "right"


def _arrows(rules: Sequence[Sides], ends: list[list[int]], styling: Styling) -> list[Arrow]:
    """Rules between the same two concepts share an arrow."""
    subject, lattice = styling.subject, styling.subject.lattice
    arrows: dict[tuple[int, int], Arrow] = {}
    for (premise, conclusion), (start, end) in zip(rules, ends, strict=True):
        whole = lattice.closure(lattice.attributes.locate(premise + conclusion))
        both = int(lattice.concepts.weights[whole])
        confidence = support(both, int(subject.weights[start]))
        title = rule_title(premise, conclusion, confidence, support(both, lattice.total))
        if start != end:
            words = share(confidence, styling.options.decimals)
            arrows.setdefault((start, end), Arrow(start, end, words, title))
    return [*arrows.values()]


def _from_the_top(size: int, arrows: list[tuple[int, int]], edges: ndarray) -> list[int]:
    """The larger end of an arrow lies higher, but half of a wide fan moves above its hub."""
    degrees = np.bincount(np.array([*arrows, *edges], np.int64).ravel(), minlength=size)
    raised = []
    for hub in range(size):
        others = [start + end - hub for start, end in arrows if hub in (start, end)]
        lower = sorted(other for other in others if other > hub)
        if len(lower) > _FAN and len(lower) == len(others):
            raised += [other for other in lower if degrees[other] == 1][: len(lower) // 2]
    return [*dict.fromkeys([*raised, *range(size)])]


def rules_diagram(rules: Sequence[Sides], lattice: LatticeData, options: DrawOptions) -> Shown:
    """A node bears the names that the rules give it, so each rule reads off its two ends."""
    if options.layout not in ("auto", "layered") or options.height != "rank":
        raise ValueError("Rules are drawn in even layers, so leave out layout= and height=.")
    sides = [side for rule in rules for side in rule]
    touched = np.array([lattice.closure(lattice.attributes.locate(s)) for s in sides], np.int64)
    indices = np.unique(touched)
    subject = Subject(lattice, indices, indices[PosetData.within(lattice, indices).edges])
    styling, places = Styling(subject, options, objects_by_default=False), subject.nodes_of(touched)
    ends = places.reshape(-1, 2).tolist()
    names: list[dict[str, None]] = [{} for _ in indices]
    for side, place in zip(sides, places.tolist(), strict=True):
        names[place] |= dict.fromkeys(side or ["every object"])
    arrows = _arrows(rules, ends, styling)

    order = _from_the_top(len(subject), [arrow[:2] for arrow in arrows], subject.edges)
    rank = np.argsort(order).tolist()
    arrows = [a._replace(upper=rank[a.upper], lower=rank[a.lower]) for a in arrows]
    edges = np.array(rank, np.int64)[subject.edges]
    spans = {(min(arrow[:2]), max(arrow[:2])) for arrow in arrows}
    links = sorted(spans | {*map(tuple, edges.tolist())})
    equivalent = {start for start, end in ends if start == end}
    plain = styling.nodes([tuple(own) for own in names])
    nodes = [_tagged(plain[i], i in equivalent) for i in order]
    sets, joined = [subject.sets[i] for i in order], np.array(links, np.int64).reshape(-1, 2)
    widths = np.array([labels.widest(node.captions) for node in nodes])
    spacing = Spacing(float(widths.max(initial=0)), _ROW_GAP, styling.largest_radius + 18)
    x, y = arrange(sets, joined, spacing, widths, "layered").points.T
    # The layout makes a wide picture tall, and then the two ends of an arrow leave the screen.
    points = np.column_stack([x, _ROW_GAP * np.unique(y, return_inverse=True)[1]])
    nodes = [
        node._replace(captions=(node.captions[0]._replace(side=_free_side(i, spans, points)),))
        for i, node in enumerate(nodes)
    ]

    said = ["A node stands for the objects with all its names." if rules else "There is no rule."]
    if styling.supports and nodes and not styling.measured:
        said.append("The figure is its support.")
    if len(subject.edges):
        said.append("A grey line leads down to a subset.")
    note = styling.note(*said, arrows=bool(arrows))
    summary = description(len(nodes), len(arrows))
    content = Content(nodes, edges, summary, note, styling.legend, arrows, arrows_first=True)
    drawing = fixed("rules", content, sets, joined, points, options.pins("rules"))
    return Shown(drawing, subject.indices[order])
