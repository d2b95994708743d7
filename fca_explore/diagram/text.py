"""Measuring and wrapping text, in the font that matplotlib bundles and so alike everywhere."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

lazy from fontTools.ttLib import TTFont

from fca_explore.core.wording import some

LINE_HEIGHT = 1.25
BASELINE = 0.35  # from the middle of a line down to its baseline, in em
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_MAX_LINES_PER_NAME = 4
_LONGEST_WORD = 24.0  # in em
_WORDS = re.compile(r" *(?:[<>≥≤]=? )?[^ ]+")  # a cut stays with its sign
_JOINED_WORDS = re.compile(r"[^-_/]*[-_/]+|[^-_/]+")
# A column's name, perhaps with one option of a survey's question; then the value or the cut.
_ANSWER = re.compile(r"(.+?)((?: - (?:(?! - ).)+)?(?:: | [<>≥≤] )(?:(?!: ).)+| - (?:(?! - ).)+)")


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


def _parted(name: str) -> tuple[str, str]:
    """A long name's question, without the instructions after it, and its answer."""
    found = _ANSWER.fullmatch(name[:2000])
    question, answer = found.groups() if found else (name, "")
    asked, mark, _ = question.partition("? ")
    return asked + mark.strip(), answer


def _shorter(question: str) -> Iterator[str]:
    """The question with ever more words left out of its middle, where they tell the least."""
    words = question.split(" ")
    yield question
    for kept in range(min(len(words) - 1, 30), 0, -1):
        tail = words[len(words) - kept // 2 :]
        yield " ".join([" ".join(words[: kept - len(tail)]) + "…", *tail])


@lru_cache(maxsize=4096)
def abridged(name: str, most: int) -> str:
    """Printable, and in ``most`` characters. The question gives way before the answer."""
    if len(name := printable(name)) <= most:
        return name
    question, answer = _parted(name)
    tries = (shorter + answer for shorter in _shorter(question))
    return next(
        (t for t in tries if len(t) <= most), shortened("…" + answer if answer else name, most)
    )


def _pieces(word: str, size: float, limit: float) -> list[str]:
    """A word whole or, if it is too long, in its parts. Scripts without spaces break anywhere."""
    if width(word, size) <= limit:
        return [word]
    pieces: list[str] = []
    for part in _JOINED_WORDS.findall(word):
        if not all(map(in_font, part)):
            for character in part:
                if _advance(character) or not pieces:
                    pieces.append("")
                pieces[-1] += character
        elif width(part, 1) > _LONGEST_WORD:
            kept = int(len(part) * _LONGEST_WORD / width(part, 1)) // 2 - 1
            pieces.append(f"{part[:kept]}…{part[-kept:]}")
        else:
            pieces.append(part)
    return pieces


def _fill(text: str, size: float, limit: float) -> list[str]:
    lines = [""]
    for word in _WORDS.findall(text):
        for piece in _pieces(word, size, limit + width(" ", size)):
            if lines[-1] and width(lines[-1] + piece, size) > limit:
                lines.append("")
            lines[-1] += piece if lines[-1] or len(lines) == 1 else piece.lstrip(" ")
    return lines


@lru_cache(maxsize=4096)
def fitted(name: str, size: float, limit: float, most: int) -> tuple[str, ...]:
    """A name in ``most`` lines of ``limit`` pixels, broken after its column where it has one.

    Of a name that is too long, the answer is kept and the question shortened.
    """
    name = printable(name)
    if width(name, size) <= limit:
        return (name,)
    column, colon, value = name.partition(": ")
    if colon and max(width(column + ":", size), width(value, size)) <= limit:
        return column + ":", value
    if len(lines := _fill(name, size, limit)) <= most:
        return tuple(lines)
    question, answer = _parted(name)
    for shorter in _shorter(question):
        if len(lines := _fill(shorter + answer, size, limit)) <= most:
            return tuple(lines)
    last = lines[most - 1]
    while " " in last and width(last + "…", size) > limit:
        last = last.rpartition(" ")[0]
    return *lines[: most - 1], last + "…"


@lru_cache(maxsize=4096)
def wrap(name: str, size: float, limit: float) -> tuple[str, ...]:
    """A name in lines of about ``limit`` pixels; in wider ones rather than many."""
    name = printable(name)
    column, colon, value = name.partition(": ")
    widest = max(width(column, size), width(value, size))
    if colon and widest <= 1.15 * limit and width(name, size) > limit:
        return column + ":", value
    if len(lines := _fill(name, size, limit)) <= _MAX_LINES_PER_NAME:
        return tuple(lines) if len(lines) > 1 or width(name, size) > limit else (name,)
    return fitted(name, size, 1.6 * limit, _MAX_LINES_PER_NAME)


def paragraph(text: str, size: float, limit: float) -> list[str]:
    """Lines of at most ``limit`` pixels and about equal length."""
    text = printable(text)
    lines = _fill(text, size, limit)
    even = _fill(text, size, min(width(text, size) / len(lines) + 5 * size, limit))
    return even if len(even) == len(lines) else lines


def listed_names(names: Sequence[str], total: int, most: int) -> Sequence[str]:
    """Those of ``total`` names that a label of ``most`` has room for."""
    return names if total <= most else names[: max(most - 1, 1)]


def listing(
    names: Sequence[str], total: int, most: int, size: float, limit: float
) -> tuple[str, ...]:
    """The lines for at most ``most`` of ``total`` names, and a count of the rest."""
    shown = listed_names(names, total, most)
    if len(shown) > 1:
        limit *= 1.7  # one name a line, as far as possible, or the reader cannot tell them apart
    wrapped = [wrap(name, size, limit) for name in shown]
    if len(shown) > 1 and any(len(lines) > 1 for lines in wrapped):
        wrapped = [(*lines[:-1], lines[-1] + ",") for lines in wrapped[:-1]] + wrapped[-1:]
    return (*(line for lines in wrapped for line in lines), *some(shown, total=total)[len(shown) :])
