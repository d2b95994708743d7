"""Measuring and wrapping text, in the font that matplotlib bundles and so alike everywhere."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

lazy from fontTools.ttLib import TTFont

from fca_explore.core.wording import some

LINE_HEIGHT = 1.25
BASELINE = 0.35  # from the middle of a line down to its baseline, in em
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_MAX_LINES_PER_NAME = 4


@cache
def _advances() -> dict[int, float]:
    # Importing matplotlib just to ask for its data folder would take longer than the drawing.
    spec = find_spec("matplotlib")
    assert spec is not None
    path = Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    with TTFont(path, lazy=True) as font:
        metrics, em = font["hmtx"].metrics, font["head"].unitsPerEm
        return {code: metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


def in_font(character: str) -> bool:
    return ord(character) in _advances()


@cache
def _advance(character: str) -> float:
    """In em. Where the reader's own fonts step in, this errs on the wide side.

    All are binary fractions, whose sums are exact and so equal in every version of Python.
    """
    if ord(character) >= 0x1F000 or "\u2600" <= character <= "\u27bf":
        return 1.4375  # emoji
    if in_font(character):
        return _advances()[ord(character)]
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    return 1.03125 if unicodedata.east_asian_width(character) in "WF" else 1.125


@lru_cache(maxsize=8192)
def width(text: str, size: float) -> float:
    """The width in pixels of one line at a font size."""
    return size * sum(map(_advance, text))


def printable(text: str) -> str:
    """Line breaks and other control characters, which XML and TeX cannot hold, as spaces."""
    return _UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=8192)
def shortened(text: str, most: int) -> str:
    """Printable, and cut to ``most`` characters."""
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def _fill(text: str, size: float, limit: float) -> list[str]:
    lines = [""]
    for word in re.findall(r" *[^ ]+", text):
        if lines[-1] and width(lines[-1] + word, size) > limit:
            lines.append("")
            word = word.lstrip(" ")
        if width(word, size) <= 1.4 * limit:
            lines[-1] += word
            continue
        for character in word:
            if _advance(character) and width(lines[-1] + character, size) > limit:
                lines.append("")
            lines[-1] += character
    return lines


@lru_cache(maxsize=4096)
def wrap(name: str, size: float, limit: float) -> tuple[str, ...]:
    """A name in lines of about ``limit`` pixels, broken after its column where it has one."""
    name = printable(name)
    if width(name, size) <= limit:
        return (name,)
    column, colon, value = name.partition(": ")
    if colon and max(width(column, size), width(value, size)) <= 1.15 * limit:
        return column + ":", value
    lines = _fill(name, size, limit)
    if len(lines) > _MAX_LINES_PER_NAME:
        lines = _fill(name, size, 1.6 * limit)
    if len(lines) > _MAX_LINES_PER_NAME:
        lines = [*lines[: _MAX_LINES_PER_NAME - 1], lines[_MAX_LINES_PER_NAME - 1] + "…"]
    return tuple(lines)


def paragraph(text: str, size: float, limit: float) -> list[str]:
    """Lines of at most ``limit`` pixels and about equal length."""
    text = printable(text)
    lines = _fill(text, size, limit)
    even = _fill(text, size, min(width(text, size) / len(lines) + 5 * size, limit))
    return even if len(even) == len(lines) else lines


def listing(
    names: Sequence[str], total: int, most: int, size: float, limit: float
) -> tuple[str, ...]:
    """The lines for at most ``most`` of ``total`` names, and a count of the rest."""
    shown = names if total <= most else names[: max(most - 1, 1)]
    if len(shown) > 1:
        limit *= 1.7  # one name a line, as far as possible, or the reader cannot tell them apart
    wrapped = [wrap(name, size, limit) for name in shown]
    if len(shown) > 1 and any(len(lines) > 1 for lines in wrapped):
        wrapped = [(*lines[:-1], lines[-1] + ",") for lines in wrapped[:-1]] + wrapped[-1:]
    return (*(line for lines in wrapped for line in lines), *some(shown, total=total)[len(shown) :])
