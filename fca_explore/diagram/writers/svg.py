"""The SVG writer. It uses no ids and one constant stylesheet, so a page can hold many diagrams."""

from collections.abc import Mapping
from html import escape

from fca_explore.diagram.scene import Box, Circle, Edge, Group, Path, Point, Scene, Shape, Text
from fca_explore.diagram.style import DASH, FONT_FAMILY, STYLES, Ink, Style


def _paint(name: str, ink: Ink | None) -> str:
    if ink is None:
        return f"{name}:none"
    # The plain colour comes first for programs that know no CSS variables.
    themed = f";{name}:var({ink.variable},{ink.color})" if ink.variable else ""
    opacity = f";{name}-opacity:{ink.opacity}" if ink.opacity < 1 else ""
    return f"{name}:{ink.color}{themed}{opacity}"


def _rule(name: str, style: Style) -> str:
    parts = [_paint("fill", style.fill)]
    if style.stroke:
        parts += [_paint("stroke", style.stroke), f"stroke-width:{style.width:g}"]
    if style.dashed:
        parts.append(f"stroke-dasharray:{DASH:g}")
    if style.size:
        parts.append(f"font-size:{style.size:g}px")
    if style.bold:
        parts.append("font-weight:bold")
    if style.italic:
        parts.append("font-style:italic")
    return f".fca-diagram .fca-{name}{{{';'.join(parts)}}}"


_STYLESHEET = "".join(
    [
        ".fca-diagram{stroke-linecap:round;stroke-linejoin:round}",
        f".fca-diagram text{{font-family:{FONT_FAMILY};white-space:pre;"
        "text-rendering:geometricPrecision}",
        *(_rule(name, style) for name, style in STYLES.items()),
        ".fca-diagram.fca-lighting [data-key]:not(.fca-lit),"
        ".fca-diagram.fca-lighting [data-upper]:not(.fca-lit){opacity:.2}",
        ".fca-diagram .fca-chosen .fca-card{stroke:var(--jp-ui-font-color0,#111);stroke-width:3}",
        ".fca-diagram .fca-edge.fca-lit{stroke:var(--jp-brand-color1,#1f6fc4);stroke-width:2}",
    ]
)


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _shape(shape: Shape) -> str:
    if isinstance(shape, Text):
        anchor = ' text-anchor="middle"' if shape.centred else ""
        return (
            f'<text class="fca-{shape.style}" x="{shape.x:.1f}" y="{shape.y:.1f}"{anchor}>'
            f"{escape(shape.text, quote=False)}</text>"
        )
    paint = f"fill:{shape.color}"
    if isinstance(shape, Box) and shape.opacity is not None:
        paint += f";fill-opacity:{shape.opacity:g}"
    look = f'class="fca-{shape.style}"' + (f' style="{paint}"' if shape.color else "")
    if isinstance(shape, Circle):
        return f'<circle {look} cx="{shape.x:.1f}" cy="{shape.y:.1f}" r="{shape.radius:.1f}"/>'
    if isinstance(shape, Box):
        return (
            f'<rect {look} x="{shape.left:.1f}" y="{shape.top:.1f}" width="{shape.width:.1f}" '
            f'height="{shape.height:.1f}" rx="{shape.corner:g}"/>'
        )
    if isinstance(shape, Path):
        tag = "polygon" if STYLES[shape.style].fill else "polyline"
        return f'<{tag} {look} points="{_points(shape.points)}"/>'
    ink = STYLES[shape.style].fill
    assert ink is not None
    moves = "".join(f"M{a:.1f} {b:.1f}L{c:.1f} {d:.1f}" for (a, b), (c, d) in shape.segments)
    return (
        f'<path fill="none" stroke="{shape.color}" stroke-opacity="{ink.opacity}" '
        f'stroke-width="{2 * shape.radius:g}" d="{moves}"/>'
    )


def _group(group: Group) -> str:
    classes = group.kind.replace(" ", " fca-")
    data = "".join([f' data-{name}="{value}"' for name, value in group.data.items()])
    title = f"<title>{escape(group.title, quote=False)}</title>" if group.title else ""
    return f'<g class="fca-{classes}"{data}>{title}{"".join(map(_shape, group.shapes))}</g>'


def _edge(edge: Edge) -> str:
    upper, lower, (x1, y1), (x2, y2), bends = edge
    named = f'class="fca-edge" data-upper="{upper}" data-lower="{lower}"'
    if bends:
        return f'<polyline {named} fill="none" points="{_points((edge.start, *bends, edge.end))}"/>'
    return f'<line {named} x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}"/>'


def write(scene: Scene, extents: Mapping[str, str] | None = None) -> str:
    """With ``extents``, a line for each node's key, tooltips name objects that are not shown."""
    box, labels, nodes = scene.bounds, scene.labels, scene.nodes
    if extents is not None:
        labels = [label._replace(title=label.fuller or label.title) for label in labels]
        nodes = [n._replace(title=n.title + extents.get(n.data["key"], "")) for n in nodes]
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" class="fca-diagram" '
            f'width="{box.width:g}" height="{box.height:g}" '
            f'viewBox="{box.left:g} {box.top:g} {box.width:g} {box.height:g}" '
            f'role="img" aria-label="{escape(scene.description)}">',
            f"<style>{_STYLESHEET}</style>",
            _shape(box),
            *map(_group, scene.backdrop),
            *map(_edge, scene.edges),
            *map(_group, (*scene.arrows, *labels, *nodes, *scene.legend)),
            "</svg>\n",
        ]
    )
