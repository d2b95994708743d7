"""The matplotlib writer, for PDF and the user's own axes. It never imports pyplot."""

from io import BytesIO
from typing import Any

import matplotlib
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.text import Text as Words
from matplotlib.transforms import Affine2D

from fca_explore.diagram.scene import Scene, Shape, Text
from fca_explore.diagram.style import DASH, STYLES
from fca_explore.diagram.writers.pens import PIXELS_PER_INCH, font, matrices, outline, rgba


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


def _words(shape: Text) -> Artist:
    style = STYLES[shape.style]
    words = _Words(
        shape.x,
        shape.y,
        shape.text,
        color=rgba(style.fill),
        fontproperties=font(shape),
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
    curve, place, fill, stroke, width, dashed = outline(shape)
    path = curve.transformed(Affine2D(matrices([place])[0]))
    dashes = (0, (DASH / width,) * 2) if dashed else "solid"
    return patches.PathPatch(path, fc=fill, ec=stroke, lw=width, ls=dashes)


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
    return scene.bounds.width / PIXELS_PER_INCH, scene.bounds.height / PIXELS_PER_INCH


def write(scene: Scene) -> bytes:
    """A PDF file, whatever the user's matplotlib settings."""
    buffer = BytesIO()
    with matplotlib.rc_context({"savefig.bbox": None, "savefig.transparent": False}):
        figure = Figure(inches(scene))
        figure.set_layout_engine("none")
        plot(scene, figure.add_axes((0, 0, 1, 1)))
        figure.savefig(buffer, format="pdf", facecolor="white", metadata={"CreationDate": None})
    return buffer.getvalue()
