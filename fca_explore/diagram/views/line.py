"""Line diagrams of whole lattices and icebergs, plain or with classes shaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData, Restricted
from fca_explore.algorithms.projection import Projection
from fca_explore.algorithms.subsets import PosetData
from fca_explore.core.errors import LimitError
from fca_explore.core.threshold import short_minsupp
from fca_explore.core.wording import plural
from fca_explore.diagram.colors import DISTINCT
from fca_explore.diagram.content import Arrow, Content, Node, Region
from fca_explore.diagram.drawing import Drawing, body_pins
from fca_explore.diagram.labels import caption, widest
from fca_explore.diagram.layout.arrangement import arrange
from fca_explore.diagram.layout.request import Spacing
from fca_explore.diagram.scene import Point
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.styling import Styling
from fca_explore.diagram.views.subject import Subject

_SUGGESTED = 60
_DOT_UP_TO = 500
_TICK_GAP = 26.0
_TINTS = (*DISTINCT[:5], DISTINCT[6])  # yellow hardly shows as a tint


def check_size(lattice: LatticeData, size: int, most: int, what: str = "concepts") -> None:
    if size > most and isinstance(lattice, PosetData):
        raise LimitError(
            f"{size:,} {what} are too many for one picture; the limit is {most:,} "
            "(fca.Diagram.MAX_CONCEPTS). Choose fewer."
        )
    if size > most:
        count = lattice.concepts.count_for(min(_SUGGESTED, len(lattice) - 1))
        up_to = count + lattice.total // 1000 if lattice.weighted else None
        raise LimitError(
            f"{size:,} {what} are too many for one picture; the limit is {most:,} "
            "(fca.Diagram.MAX_CONCEPTS). Draw the top with "
            f"lat.iceberg(minsupp={short_minsupp(count, lattice.total, up_to)}), a few attributes "
            "with lat.project([...]), or one concept with lat.draw_neighbourhood(concept)."
        )


def description(size: int, n_arrows: int, *more: str) -> str:
    arrows = [plural(n_arrows, "arrow")] if n_arrows else []
    return ", ".join([plural(size, "concept"), *more, *arrows])


def reading(styling: Styling) -> str:
    """How to read reduced labels."""
    lattice = styling.subject.lattice
    if not len(lattice) and isinstance(lattice, PosetData):
        return "No concept is chosen."
    if not len(lattice):
        return f"No concept is frequent at {lattice.threshold}."
    if styling.objects:
        return "A concept has the attributes at and above it, and the objects at and below it."
    figures = "; the figure is its support" if styling.supports and not styling.measured else ""
    return f"A concept has the attributes at and above it{figures}."


def line_diagram(
    lattice: LatticeData,
    minconf: float | None,
    options: DrawOptions,
    view: Restricted | None = None,
    extra: Sequence[Arrow] = (),
) -> Shown:
    """With a ``view``, its classes are shaded. ``extra`` arrows join concepts by their indices."""
    check_size(lattice, len(lattice), options.max_nodes)
    subject = Subject(lattice)
    styling = Styling(subject, options, objects_by_default=True)
    nodes, arrows = styling.nodes(subject.own_attributes()), styling.arrows(subject.edges, minconf)
    ends = subject.nodes_of(np.array([arrow[:2] for arrow in extra], np.int64)).tolist()
    added = [
        a._replace(upper=start, lower=end) for a, (start, end) in zip(extra, ends, strict=True)
    ]
    arrows = [*(arrow for arrow in arrows if list(arrow[:2]) not in ends), *added]
    content = Content(
        nodes,
        subject.edges,
        description(len(nodes), len(arrows)),
        styling.note(reading(styling), arrows=bool(arrows)),
        styling.legend,
        arrows,
    )
    bodies, offsets, pins = np.arange(len(nodes)), np.zeros((len(nodes), 2)), options.pins("line")
    # The room for a figure is the same whatever its digits, so that they move no node.
    percentages = styling.supports and styling.supports != "count"
    least = widest([caption("below", (("support", "00.00%"),))]) if percentages else 0.0
    arrangement = arrange(
        subject.sets,
        subject.edges,
        _spacing(styling, nodes),
        np.array([max(widest(node.captions), least) for node in nodes]),
        checked_layout(options, len(nodes)),
        options.earlier("line"),
        body_pins(pins, subject.keys, bodies, offsets),
        subject.weights if options.height == "support" else None,
    )
    if view is not None:
        content = _with_classes(content, styling, view, arrangement.points)
    with_axis = options.height == "support" and lattice.n_objects
    ticks = _ticks(styling, arrangement.points[:, 1], pins) if with_axis else []
    drawing = Drawing("line", content, (arrangement,), bodies, offsets, pins, ticks)
    return Shown(drawing, subject.indices)


def checked_layout(options: DrawOptions, size: int) -> str:
    if options.layout == "dot" and size > _DOT_UP_TO:
        raise LimitError(
            f"The dot layout cannot be interrupted, and takes up to {_DOT_UP_TO} concepts, "
            f"not {size:,}. Use the default layout."
        )
    return options.layout


def _spacing(styling: Styling, nodes: list[Node]) -> Spacing:
    radius = styling.largest_radius
    roomy = len(nodes) <= 40
    across = 2 * radius + (50 if roomy else 34 if len(nodes) <= 150 else 12)
    heights = sorted(sum(own.height for own in node.captions) for node in nodes)
    tall = heights[len(heights) * 9 // 10] if nodes else 0
    least = 106 if len(nodes) <= 16 and styling.supports else 78 if roomy else 66
    down = round(2 * radius + min(max(tall + 28, least), 110))
    if styling.options.height == "support" and roomy:  # long, steep edges would huddle together
        return Spacing(across + 40, 0.8 * down, radius + 18)
    return Spacing(across, down, radius + (11 if roomy else 3))


def _ticks(styling: Styling, y: ndarray, pins: dict[str, Point]) -> list[tuple[float, str]]:
    """The supports of some nodes. Heights are not quite linear, so round figures would mislead."""
    ticks: list[tuple[float, str]] = []
    for node, height in enumerate(y.tolist()):
        if styling.subject.keys[node] not in pins and (
            not ticks or height >= ticks[-1][0] + _TICK_GAP
        ):
            ticks.append((height, styling.figure(node)))
    return ticks


def _with_classes(content: Content, styling: Styling, view: Restricted, points: ndarray) -> Content:
    subject, collapsed = styling.subject, Subject(view)
    classes, representatives = view.correspondence
    class_of = classes[subject.indices]
    key_of_class = dict(zip(collapsed.indices.tolist(), collapsed.keys, strict=True))
    chiefs = np.append(representatives, -1)[class_of]
    chiefs = np.where(class_of < 0, -1, subject.nodes_of(chiefs))
    nodes, regions = list(content.nodes), []
    nearest = np.full((len(_TINTS), len(nodes)), np.inf)
    for chief in np.unique(chiefs[chiefs >= 0]).tolist():
        members = np.flatnonzero(chiefs == chief)
        # Each class takes the colour whose nearest use is farthest away.
        choice = int(nearest[:, members].min(axis=1).argmax())
        distances = np.abs(points[:, None] - points[members]).sum(axis=2).min(axis=1)
        nearest[choice] = np.minimum(nearest[choice], distances)
        regions.append(Region(members.tolist(), chief, _TINTS[choice]))
        data = ("representative", nodes[chief].key), ("class", key_of_class[class_of[chief]])
        for member in members.tolist():
            node = nodes[member]._replace(ringed=member == chief, data=data)
            if not styling.colored:
                node = node._replace(look="node", color=_TINTS[choice])
            nodes[member] = node
    dropped = np.flatnonzero(chiefs < 0).tolist()
    for node_number in dropped:
        nodes[node_number] = nodes[node_number]._replace(look="faint", color=None)
    end = "greatest" if isinstance(view, Projection) else "least"
    said = [f"Each shaded class collapses into its ringed, {end} member."]
    if dropped:
        said.append("Faint concepts drop out.")
    if new := int((representatives < 0).sum()):
        said.append(f"The selection also has {plural(new, 'new concept')}.")
    return replace(
        content,
        nodes=nodes,
        regions=regions,
        description=description(len(nodes), len(content.arrows), plural(len(regions), "class")),
        note=styling.note(*said, arrows=bool(content.arrows)),
    )
