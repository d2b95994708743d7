"""The matplotlib writer, for PNG, PDF and the user's own axes. It never imports pyplot."""

from functools import cache
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib import font_manager, patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.text import Text as Words

from fca_explore.diagram import text
from fca_explore.diagram.scene import Box, Circle, Path, Scene, Shade, Shape, Text
from fca_explore.diagram.style import DASH, STYLES, Ink

_PIXELS_PER_INCH = 96
_SHARPNESS = 2.5
_LONGEST_SIDE = 8000
_UNDATED = {"png": {"Software": None}, "pdf": {"CreationDate": None}}


def _points_per_pixel(artist: Any) -> float:
    """How large the axes now show one pixel of the scene. Fonts and lines follow it."""
    (left, _), (right, _) = artist.axes.transData.transform([(0, 0), (1, 0)])
    return float(abs(right - left) * 72 / artist.figure.dpi)


class _Words(Words):
    scene_size = 0.0

    def draw(self, renderer: RendererBase) -> None:
        self.set_fontsize(max(self.scene_size * _points_per_pixel(self), 1.0))
        super().draw(renderer)


class _Patches(PatchCollection):
    scene_widths: list[float]

    def draw(self, renderer: RendererBase) -> None:
        scale = _points_per_pixel(self)
        self.set_linewidth([width * scale for width in self.scene_widths])
        super().draw(renderer)


def _rgba(ink: Ink | None, color: str | None = None) -> Any:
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


def _words(shape: Text) -> Artist:
    style = STYLES[shape.style]
    others = (_family_with(character) for character in shape.text if not text.in_font(character))
    words = _Words(
        shape.x,
        shape.y,
        shape.text,
        color=_rgba(style.fill),
        fontfamily=list(dict.fromkeys(["DejaVu Sans", *others])),
        fontstyle="italic" if style.italic else "normal",
        fontweight="bold" if style.bold else "normal",
        horizontalalignment="center" if shape.centred else "left",
        verticalalignment="baseline",
        parse_math=False,
        usetex=False,
        clip_on=True,
        in_layout=False,
    )
    words.scene_size = style.size
    return words


def _patch(shape: Shape) -> patches.Patch:
    assert not isinstance(shape, Text)
    style = STYLES[shape.style]
    if isinstance(shape, Shade):
        # A stroke of no length is not drawn at all, so a lone node gets a very short one.
        ends = [end for start, (x, y) in shape.segments for end in (start, (x + 0.2, y))]
        outline = Outline(ends, [Outline.MOVETO, Outline.LINETO] * len(shape.segments))
        tint = _rgba(style.fill, shape.color)
        return patches.PathPatch(outline, fill=False, ec=tint, lw=2 * shape.radius)
    look = {"fc": _rgba(style.fill, shape.color), "ec": _rgba(style.stroke), "lw": style.width}
    if isinstance(shape, Circle):
        return patches.Circle((shape.x, shape.y), shape.radius, **look)
    if isinstance(shape, Box):
        if shape.opacity is not None:
            look["fc"] = to_rgba(look["fc"], shape.opacity)
        rounded = f"round,pad=0,rounding_size={shape.corner}"
        return patches.FancyBboxPatch(shape[1:3], shape.width, shape.height, rounded, **look)
    assert isinstance(shape, Path)
    dashes = (0, (DASH / style.width,) * 2) if style.dashed else "solid"
    return patches.Polygon(shape.points, closed=bool(style.fill), ls=dashes, **look)


def plot(scene: Scene, ax: Axes) -> None:
    """Draw on ``ax`` in the scene's own coordinates."""
    # Nothing covers a label, so all text can go on top of one collection of patches.
    drawn = [_patch(shape) for shape in scene.shapes() if not isinstance(shape, Text)]
    collection = _Patches(drawn, match_original=True, capstyle="round", joinstyle="round")
    collection.scene_widths = [patch.get_linewidth() for patch in drawn]
    collection.set_snap(False)
    ax.add_collection(collection, autolim=False)
    for shape in scene.shapes():
        if isinstance(shape, Text):
            ax.add_artist(_words(shape))
    box = scene.bounds
    ax.set(xlim=(box.left, box.left + box.width), ylim=(box.top + box.height, box.top))
    ax.set_aspect("equal")
    ax.set_axis_off()


def inches(scene: Scene) -> tuple[float, float]:
    return scene.bounds.width / _PIXELS_PER_INCH, scene.bounds.height / _PIXELS_PER_INCH


def write(scene: Scene, kind: str) -> bytes:
    """A ``png`` or ``pdf`` file, whatever the user's matplotlib settings."""
    longest = max(scene.bounds.width, scene.bounds.height)
    dpi = _PIXELS_PER_INCH * min(_SHARPNESS, _LONGEST_SIDE / longest)
    buffer = BytesIO()
    with matplotlib.rc_context({"savefig.bbox": None, "savefig.transparent": False}):
        figure = Figure(inches(scene))
        figure.set_layout_engine("none")
        plot(scene, figure.add_axes((0, 0, 1, 1)))
        figure.savefig(buffer, format=kind, dpi=dpi, facecolor="white", metadata=_UNDATED[kind])
    return buffer.getvalue()
