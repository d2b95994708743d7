"""The TikZ writer: a document that compiles as it is, around a picture to copy into one's own."""

from fca_explore.core import tex
from fca_explore.diagram.scene import Box, Circle, Point, Scene, Shade, Shape, Text
from fca_explore.diagram.style import DASH, STYLES, Style

_POINTS_PER_PIXEL = 0.75
_LARGEST_POINTS = 8000  # TeX's lengths end at 16,383 pt
_HEAD = r"""\documentclass{article}
\usepackage{iftex}
\usepackage{tikz}
\usepackage[paperwidth=%.1fpt,paperheight=%.1fpt,margin=0pt]{geometry}
\ifPDFTeX\else
  \usepackage{fontspec}
  \IfFontExistsTF{DejaVu Sans}{\setsansfont{DejaVu Sans}}{}
\fi
\pagestyle{empty}
\begin{document}
\noindent
%% Copy from here to \end{tikzpicture}; it needs only the package tikz."""


def _color(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _style(name: str, style: Style, unit: float) -> str:
    parts = []
    if style.size and style.fill:
        size, shape = f"{style.size * unit:.2f}", r"\itshape" if style.italic else ""
        shape += r"\bfseries" if style.bold else ""
        font = rf"\sffamily\fontsize{{{size}}}{{{size}}}\selectfont{shape}"
        parts = [f"text={_color(style.fill.color)}", f"font={font}", "inner sep=0"]
    elif style.fill:
        parts = [f"fill={_color(style.fill.color)}", f"fill opacity={style.fill.opacity:g}"]
    if style.stroke:
        parts += [f"draw={_color(style.stroke.color)}", f"draw opacity={style.stroke.opacity:g}"]
        parts.append(f"line width={style.width * unit:.2f}pt")
    if style.dashed:
        parts.append(f"dash pattern=on {DASH * unit:.2f}pt off {DASH * unit:.2f}pt")
    return f"  fca {name}/.style={{{', '.join(parts)}}},"


def _at(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _shape(shape: Shape, unit: float) -> str:
    if isinstance(shape, Text):
        anchor = "base" if shape.centred else "base west"
        place = _at((shape.x, shape.y))
        return (
            rf"\node[fca {shape.style}, anchor={anchor}] at {place} {{{tex.literal(shape.text)}}};"
        )
    if isinstance(shape, Shade):
        ink = STYLES[shape.style].fill
        assert ink is not None
        width = 2 * shape.radius * unit
        look = f"draw={_color(shape.color)}, opacity={ink.opacity:g}, line width={width:.2f}pt"
        return rf"\path[{look}] {' '.join(f'{_at(a)} -- {_at(b)}' for a, b in shape.segments)};"
    look = f"fca {shape.style}" + (f", fill={_color(shape.color)}" if shape.color else "")
    if isinstance(shape, Circle):
        return (
            rf"\path[{look}] {_at((shape.x, shape.y))} circle[radius={shape.radius * unit:.2f}pt];"
        )
    if isinstance(shape, Box):
        look += "" if shape.opacity is None else f", fill opacity={shape.opacity:g}"
        return rf"\path[{look}, rounded corners={shape.corner * unit:.2f}pt] {_rectangle(shape)};"
    closing = " -- cycle" if STYLES[shape.style].fill else ""
    return rf"\path[{look}] {' -- '.join(map(_at, shape.points))}{closing};"


def _rectangle(box: Box) -> str:
    far = box.left + box.width, box.top + box.height
    return f"{_at((box.left, box.top))} rectangle {_at(far)}"


def write(scene: Scene) -> str:
    box, shapes = scene.bounds, list(scene.shapes())
    unit = min(_POINTS_PER_PIXEL, round(_LARGEST_POINTS / max(box.width, box.height), 3))
    used = {shape.style for shape in shapes}
    return "\n".join(
        [
            _HEAD % (box.width * unit + 1, box.height * unit + 1),
            tex.DEFINITIONS,
            rf"\begin{{tikzpicture}}[x={unit:g}pt, y=-{unit:g}pt, line cap=round, line join=round,",
            *(_style(name, style, unit) for name, style in STYLES.items() if name in used),
            "]",
            rf"\useasboundingbox {_rectangle(box)};",
            *(_shape(shape, unit) for shape in shapes),
            "\\end{tikzpicture}\n\\end{document}\n",
        ]
    )
