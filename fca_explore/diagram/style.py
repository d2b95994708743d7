"""The one table of colours, line widths and font sizes that every writer draws from."""

from typing import NamedTuple

from fca_explore.diagram import text


class Ink(NamedTuple):
    """A colour on paper, and the JupyterLab variable that replaces it in a themed page."""

    color: str
    variable: str | None = None
    opacity: float = 1.0


class Style(NamedTuple):
    fill: Ink | None = None
    stroke: Ink | None = None
    width: float = 1.0
    size: float = 0.0
    italic: bool = False
    dashed: bool = False
    bold: bool = False

    def measure(self, words: str) -> float:
        """The width of one line. Bold DejaVu Sans is up to a seventh wider."""
        return text.width(words, self.size) * (1.14 if self.bold else 1)


FONT_FAMILY = "'DejaVu Sans',Verdana,sans-serif"
DASH = 2.5  # the length of a dash, and of the gap after it
PAPER = Ink("#ffffff", "--jp-layout-color0")
_TEXT = Ink("#1c2430", "--jp-ui-font-color0")
_QUIET = Ink("#3b4453", "--jp-ui-font-color1", 0.85)
_BLUE = Ink("#1f6fc4", "--jp-brand-color1")
# These read on light and on dark paper alike.
_SLATE = Ink("#6b7a90")
_LINE = Ink("#8f9bab")
_ORANGE = Ink("#d55e00")

STYLES = {
    "paper": Style(PAPER),
    "edge": Style(None, _LINE._replace(opacity=0.8), 1.2),
    "bundle": Style(None, _LINE._replace(opacity=0.6), 3.0),
    "box": Style(_LINE._replace(opacity=0.06), _LINE._replace(opacity=0.7)),
    "rule": Style(None, _LINE._replace(opacity=0.3), 0.7),
    "shade": Style(_BLUE._replace(opacity=0.22)),
    "node": Style(_SLATE, PAPER, 1.5),
    "named": Style(_BLUE, PAPER, 1.5),
    "colored": Style(_SLATE, _QUIET, 0.9),
    "hollow": Style(PAPER, _SLATE, 1.3),
    "faint": Style(_LINE._replace(opacity=0.35)),
    "ring": Style(None, _TEXT, 1.6),
    "shaft": Style(None, _ORANGE, 1.9),
    "head": Style(_ORANGE),
    "leader": Style(None, _BLUE, 0.9, dashed=True),
    "backing": Style(PAPER._replace(opacity=0.74)),
    "tag": Style(_BLUE._replace(opacity=0.11), _BLUE._replace(opacity=0.45), 0.7),
    "pill": Style(PAPER, _ORANGE, 0.7),
    "swatch": Style(_SLATE),
    "tick": Style(_QUIET),
    "attribute": Style(_TEXT, size=12.5),
    "object": Style(_TEXT, size=12.0, italic=True),
    "extra": Style(_TEXT, size=11.5),
    "support": Style(_QUIET, size=11.5),
    "confidence": Style(Ink("#b34e00", "--jp-warn-color0"), size=10.5),
    "value": Style(_TEXT, size=11.0, bold=True),
    "card": Style(_LINE, _LINE),
    "condition": Style(_TEXT, size=11.5),
    "figure": Style(_TEXT, size=16.0, bold=True),
    "share": Style(_TEXT, size=10.5, bold=True),
    "trait": Style(_TEXT, size=10.5),
    "aside": Style(_QUIET._replace(opacity=0.92), size=10.5),
    "note": Style(_QUIET, size=11.0),
}
