"""A scene's shapes in matplotlib's terms: outlines, colours and fonts."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path as Curve
from matplotlib.textpath import text_to_path
from numpy import ndarray

from fca_explore.diagram import text
from fca_explore.diagram.scene import Box, Circle, Shade, Shape, Text
from fca_explore.diagram.style import STYLES, Ink

PIXELS_PER_INCH = 96

type Rgba = tuple[float, float, float, float]
type Matrix = tuple[float, float, float, float, float, float]
"""An affine map, as (a, c, e, b, d, f): x becomes a x + c y + e, and y becomes b x + d y + f."""

_IN_PLACE = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
_SEGMENT, _CIRCLE = Curve([(0, 0), (1, 0)]), Curve.unit_circle()


class Outline(NamedTuple):
    """A curve, which many shapes may share, and the ``place`` that it is taken to."""

    curve: Curve
    place: Matrix
    fill: Rgba
    stroke: Rgba
    width: float
    dashed: bool = False


@lru_cache(maxsize=1024)
def rgba(ink: Ink | None, color: str | None = None) -> Rgba:
    return to_rgba(color or ink.color, ink.opacity) if ink else (0, 0, 0, 0)


@cache
def _family_with(character: str) -> str:
    """An installed font for a character that DejaVu Sans lacks."""
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda f: ("Sans" not in f.name, f.weight != 400, f.name)):
        try:
            found = font_manager.get_font(font.fname).get_char_index(ord(character))
        except OSError, RuntimeError:  # removed since matplotlib listed it, or only bitmaps
            continue
        if found and "Last Resort" not in font.name:
            return font.name
    return "DejaVu Sans"


def font(shape: Text) -> FontProperties:
    style = STYLES[shape.style]
    others = (_family_with(character) for character in shape.text if not text.in_font(character))
    return FontProperties(
        family=list(dict.fromkeys(["DejaVu Sans", *others])),
        style="italic" if style.italic else "normal",
        weight="bold" if style.bold else "normal",
        size=style.size,
    )


@lru_cache(maxsize=4096)
def _letters(shape: Text) -> Curve:
    """The outline of a text at the origin."""
    face = font(shape)
    points, codes = text_to_path.get_text_path(face, shape.text, ismath=False)
    scale = face.get_size() / text_to_path.FONT_SCALE
    points = np.reshape(points, (-1, 2)) * (scale, -scale)
    if shape.centred and len(points):
        inked = points[np.not_equal(codes, Curve.CLOSEPOLY), 0]
        points[:, 0] -= (inked.min() + inked.max()) / 2
    return Curve(points, codes)


@lru_cache(maxsize=1024)
def _rounded(width: float, height: float, corner: float) -> Curve:
    return BoxStyle.Round(0, corner)(0, 0, width, height, 1)


def _at(x: float, y: float, scale: float = 1.0) -> Matrix:
    return scale, 0.0, x, 0.0, scale, y


def outline(shape: Shape) -> Outline:
    style = STYLES[shape.style]
    if isinstance(shape, Text):
        curve = _letters(Text(shape.style, 0, 0, shape.text, shape.centred))
        return Outline(curve, _at(shape.x, shape.y), rgba(style.fill), rgba(None), 0)
    fill, place = rgba(style.fill, shape.color), _IN_PLACE
    if isinstance(shape, Shade):
        # A stroke of no length is not drawn at all, so a lone node gets a very short one.
        ends = [end for start, (x, y) in shape.segments for end in (start, (x + 0.2, y))]
        curve = Curve(ends, [Curve.MOVETO, Curve.LINETO] * len(shape.segments))
        return Outline(curve, place, rgba(None), fill, 2 * shape.radius)
    if isinstance(shape, Circle):
        curve, place = _CIRCLE, _at(shape.x, shape.y, shape.radius)
    elif isinstance(shape, Box):
        curve, place = _rounded(shape.width, shape.height, shape.corner), _at(shape.left, shape.top)
        fill = fill if shape.opacity is None else to_rgba(fill, shape.opacity)
    elif style.fill:
        curve = Curve([*shape.points, shape.points[0]], closed=True)
    elif len(shape.points) == 2:
        (x, y), (u, v) = shape.points
        curve, place = _SEGMENT, (u - x, y - v, x, v - y, u - x, y)
    else:
        curve = Curve(shape.points)
    return Outline(curve, place, fill, rgba(style.stroke), style.width, style.dashed)


def matrices(places: Sequence[Matrix]) -> ndarray:
    """As matplotlib has them, with a third row."""
    return np.array([(*place, 0.0, 0.0, 1.0) for place in places]).reshape(-1, 3, 3)
