"""The HTML writers: a page that works offline, and the output of a notebook cell."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

from fca_explore.diagram.scene import Scene
from fca_explore.diagram.writers import svg

# An untrusted notebook loses <svg> and <style>, and so shows the <img>. A trusted one shows the
# SVG itself, which follows the theme and has tooltips.
_SWITCH = (
    "<style>.fca-inline:has(svg){display:block!important}.fca-inline:has(svg)+img{display:none}"
    ".fca-inline>svg{max-width:100%;height:auto}</style>"
)


def _source(name: str) -> str:
    return files("fca_explore.diagram.writers").joinpath(name).read_text("utf-8")


def script() -> str:
    return _source("viewer.js")


def write(scene: Scene) -> str:
    return Template(_source("page.html")).substitute(
        title=escape(scene.description), svg=svg.write(scene), script=script()
    )


def cell_output(scene: Scene) -> str:
    picture = svg.write(scene)
    return (
        f'<div class="fca-figure">{_SWITCH}'
        f'<div class="fca-inline tex2jax_ignore mathjax_ignore" style="display:none">'
        f"{picture}</div>"
        f'<img alt="{escape(scene.description)}" style="max-width:100%" '
        f'src="data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"></div>'
    )
