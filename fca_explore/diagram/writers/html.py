"""The HTML writers: a page that works offline, and the output of a notebook cell."""

import json
import math
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

from fca_explore.diagram.scene import Scene, Text
from fca_explore.diagram.style import FONT_FAMILY, STYLES
from fca_explore.diagram.writers import svg

_VIEWER = ("parts", "lettering", "footer", "boxes", "shapes", "sheet", "glide", "viewer")

# An untrusted notebook loses <svg> and <style>, and so shows the <img>. A trusted one shows the
# SVG itself, which follows the theme and has tooltips.
_SWITCH = (
    "<style>.fca-inline:has(svg){display:block!important}.fca-inline:has(svg)+img{display:none}"
    ".fca-figure{overflow-x:auto}.fca-inline>svg{width:100%;height:auto}</style>"
)
_LEAST_TEXT = 10.05
_SCROLLED_UP_TO = 1400  # a wider picture is of more use whole


def _source(name: str) -> str:
    return files("fca_explore.diagram.writers").joinpath(name).read_text("utf-8")


def script() -> str:
    """The viewer's files in one scope, of which only ``attachViewer`` is seen outside."""
    sizes = {f"fca-{name}": style.size for name, style in STYLES.items() if style.size}
    return "\n".join(
        [
            "const attachViewer = (() => {",
            f"const [FONT_FAMILY, FONT_SIZES] = {json.dumps([FONT_FAMILY, sizes])};",
            *(_source(f"viewer/{name}.js") for name in _VIEWER),
            "return attachViewer;\n})();\n",
        ]
    )


def write(scene: Scene) -> str:
    return Template(_source("page.html")).substitute(
        title=escape(scene.description), svg=svg.write(scene), script=script()
    )


def cell_output(scene: Scene) -> str:
    """In a narrow cell it scrolls sideways before its text gets too small."""
    picture, width = svg.write(scene), scene.bounds.width
    sizes = (STYLES[shape.style].size for shape in scene.shapes() if isinstance(shape, Text))
    least = width * _LEAST_TEXT / min(sizes, default=math.inf) if width <= _SCROLLED_UP_TO else 0
    limits = f"min-width:{math.ceil(least)}px;max-width:{width:g}px"
    return (
        f'<div class="fca-figure">{_SWITCH}'
        f'<div class="fca-inline tex2jax_ignore mathjax_ignore" style="display:none;{limits}">'
        f"{picture}</div>"
        f'<img alt="{escape(scene.description)}" style="width:100%;{limits}" '
        f'src="data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"></div>'
    )
