"""The DOT writer."""

from itertools import groupby

lazy import graphviz

from fca_explore.diagram.scene import Box, Circle, Group, Path, Scene, Text
from fca_explore.diagram.style import STYLES, Ink

_INCH = 72.0


def _literal(lines: list[str]) -> str:
    """Graphviz reads backslashes and entities in labels; ``graphviz`` escapes only the quotes."""
    escaped = (line.replace("\\", "\\\\").replace("&", "&amp;") for line in lines)
    return graphviz.nohtml("\\n".join(escaped))


def _color(ink: Ink | None) -> str:
    return f"{ink.color}{round(255 * ink.opacity):02x}" if ink else "none"


def _shaped(shape: Circle | Box) -> dict[str, str]:
    if isinstance(shape, Circle):
        x, y, width, height = shape.x, shape.y, 2 * shape.radius, 2 * shape.radius
    else:
        width, height = shape.width, shape.height
        x, y = shape.left + width / 2, shape.top + height / 2
    style, fill = STYLES[shape.style], shape.color
    if fill and isinstance(shape, Box) and shape.opacity is not None:
        fill = _color(Ink(fill, opacity=shape.opacity))
    return {
        "pos": f"{x:.1f},{0 - y:.1f}!",
        "width": f"{width / _INCH:.3f}",
        "height": f"{height / _INCH:.3f}",
        "fillcolor": fill or _color(style.fill),
        "color": _color(style.stroke),
    }


def _lines(card: Group) -> list[str]:
    written = (shape for shape in card.shapes if isinstance(shape, Text))
    return [" ".join(s.text for s in line) for _, line in groupby(written, lambda s: s.y)]


def graph(scene: Scene) -> graphviz.Digraph:
    """One node for each circle or box, pinned as in the scene; Graphviz places the labels."""
    texts: dict[str | tuple[str, str], list[str]] = {}
    for label in scene.labels:
        owner = label.data.get("key") or (label.data["upper"], label.data["lower"])
        texts.setdefault(owner, []).extend(s.text for s in label.shapes if isinstance(s, Text))
    font = {"fontname": "DejaVu Sans", "fontsize": "10"}
    result = graphviz.Digraph(
        "lattice",
        engine="neato",
        graph_attr={"layout": "neato", "inputscale": "72", "outputorder": "edgesfirst"},
        node_attr={"shape": "circle", "style": "filled", "fixedsize": "true", "label": "", **font},
        edge_attr={"dir": "none", "color": _color(STYLES["edge"].stroke), **font},
    )
    for group in scene.backdrop:
        shape = group.shapes[0]
        if group.kind == "frame" and isinstance(shape, Box):
            name = f"box{group.data['level']}_{group.data['top']}"
            result.node(name, shape="box", style="filled,rounded", **_shaped(shape))
        elif group.kind == "link" and isinstance(shape, Path):
            ends = (f"box{group.data['level']}_{group.data[end]}" for end in ("upper", "lower"))
            result.edge(*ends, penwidth="3")
    for node in scene.nodes:
        key, outline = node.data["key"], node.shapes[0]
        words = {"xlabel": _literal(texts[key])} if key in texts else {}
        if isinstance(outline, Box):
            outline = node.shapes[1]
            words = {"label": _literal(_lines(node)), "shape": "box", "style": "filled,rounded"}
            words["fontsize"] = "10.5"
        assert isinstance(outline, Circle | Box)
        result.node(key, tooltip=_literal(node.title.split("\n")), **_shaped(outline), **words)
    if any(isinstance(node.shapes[0], Box) for node in scene.nodes):
        result.graph_attr["splines"] = "polyline"  # around the cards
    rules = dict.fromkeys((arrow.data["upper"], arrow.data["lower"]) for arrow in scene.arrows)
    result.edges(edge[:2] for edge in scene.edges if edge[:2] not in rules)
    orange = _color(STYLES["shaft"].stroke)
    for rule in rules:
        words = {"label": _literal(texts[rule])} if rule in texts else {}
        result.edge(*rule, dir="forward", color=orange, fontcolor=orange, arrowsize="0.7", **words)
    return result
