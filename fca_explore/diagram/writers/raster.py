"""The PNG writer. It paints with Agg itself, since an artist for each shape is far slower."""

import math
import zlib
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, IdentityTransform
from PIL import Image

from fca_explore.diagram.scene import Scene
from fca_explore.diagram.style import DASH
from fca_explore.diagram.writers.pens import PIXELS_PER_INCH, matrices, outline

_SHARPNESS, _LONGEST_SIDE = 2.5, 8000
_PREVIEW_SHARPNESS, _PREVIEW_SIDE, _PREVIEW_COLORS = 1.0, 1200, 64
_POINTS_PER_INCH = 72


def _painted(scene: Scene, sharpness: float, longest: int) -> tuple[Image.Image, float]:
    """The picture, and its dots per inch."""
    box = scene.bounds
    scale = min(sharpness, longest / max(box.width, box.height))
    across, down = (min(math.ceil(side * scale), longest) for side in (box.width, box.height))
    size = across, down
    # At this resolution a line's width in points is its width in the scene.
    canvas = RendererAgg(*size, _POINTS_PER_INCH * scale)
    upright = Affine2D().translate(-box.left, -box.top).scale(scale, -scale).translate(0, size[1])
    pen = canvas.new_gc()
    pen.set_snap(False)
    pen.set_capstyle("round")
    pen.set_joinstyle("round")
    paper = box._replace(width=box.width + 9, height=box.height + 9)
    outlines = map(outline, (paper, *scene.shapes()))
    curves, places, fills, strokes, widths, dashed = zip(*outlines, strict=True)
    canvas.draw_path_collection(
        pen,
        upright,
        curves,
        list(matrices(places)),
        np.zeros((0, 2)),
        IdentityTransform(),
        fills,
        strokes,
        [width if stroke[3] else 0 for width, stroke in zip(widths, strokes, strict=True)],
        [(0, (DASH, DASH) if dashes else ()) for dashes in dashed],
        [True],
        [],
        "screen",
    )
    picture = Image.frombytes("RGB", size, canvas.buffer_rgba(), "raw", "RGBX")
    return picture, PIXELS_PER_INCH * scale


def _encoded(picture: Image.Image, dpi: float, **options: int) -> bytes:
    buffer = BytesIO()
    picture.save(buffer, "png", dpi=(dpi, dpi), **options)
    return buffer.getvalue()


def write(scene: Scene) -> bytes:
    return _encoded(*_painted(scene, _SHARPNESS, _LONGEST_SIDE), compress_type=zlib.Z_RLE)


def preview(scene: Scene) -> bytes:
    """A small file of few colours, to keep in a notebook."""
    picture, dpi = _painted(scene, _PREVIEW_SHARPNESS, _PREVIEW_SIDE)
    picture = picture.quantize(_PREVIEW_COLORS, Image.Quantize.FASTOCTREE)
    # Averaged with its neighbours, the paper would be a faint grey.
    picture.putpalette([255 if value > 251 else value for value in picture.getpalette() or []])
    return _encoded(picture, dpi)
