"""What is written on a finding's card, and where."""

import re
from functools import lru_cache
from typing import NamedTuple

from fca_explore.diagram import colors, text
from fca_explore.diagram.scene import Box, Shape, Text, shifted
from fca_explore.diagram.style import STYLES

_ACROSS, _DOWN, _CORNER = 7.0, 5.0, 6.0
_BAR = 6.0
_SPACE = 4.0
_FIGURES = 82.0


class Trait(NamedTuple):
    """An attribute with its share in a group and in all rows."""

    name: str
    inside: float
    overall: float
    figures: tuple[str, str]


class Card(NamedTuple):
    """``conditions`` ends with the one that the card adds. ``bar`` has shares and their colours.

    ``longest`` is the widest line of figures in the picture, so that all cards break it alike.
    """

    conditions: tuple[str, ...]
    size: str
    figure: str = ""
    word: str = ""
    bar: tuple[tuple[float, str], ...] = ()
    traits: tuple[Trait, ...] = ()
    longest: float = 0.0

    @property
    def line_width(self) -> float:
        """That of its figure, word and size in one line."""
        parts = ("figure", self.figure), ("trait", self.word), ("aside", self.size)
        return sum(_width(style, words) for style, words in parts) + 3 * _SPACE


class Face(NamedTuple):
    """A card's writing, from its top left: the ``head``, and the ``foot`` that follows it."""

    head: list[Shape]
    foot: list[Shape]
    width: float
    height: float

    def shapes(self, height: float, hue: str, strength: float) -> tuple[Shape, ...]:
        """The whole card about its centre, stretched to the ``height`` of its row."""
        left, top = -self.width / 2, -height / 2
        box = Box("paper", left, top, self.width, height, _CORNER)
        return (
            box,
            box._replace(
                style="card", color=hue if strength else colors.OTHER, opacity=colors.tint(strength)
            ),
            *(shifted(shape, left, top) for shape in self.head),
            *(shifted(shape, left, top + height - self.height) for shape in self.foot),
        )


def _width(style: str, words: str) -> float:
    return 1.02 * STYLES[style].measure(words)


class _Sheet:
    """Lines that are written from the top down."""

    def __init__(self, width: float) -> None:
        self.room, self.y, self.widest = width - 2 * _ACROSS, _DOWN, width - 2 * _ACROSS
        self.shapes: list[Shape] = []
        self._baseline = self._end = 0.0

    def line(self, style: str, words: str) -> None:
        size = STYLES[style].size
        self._baseline = self.y + size * (text.LINE_HEIGHT / 2 + text.BASELINE)
        self.y += size * text.LINE_HEIGHT
        self._put(style, words, 0.0)

    def _put(self, style: str, words: str, x: float) -> None:
        self.shapes.append(Text(style, _ACROSS + x, self._baseline, words, centred=False))
        self._end = x + _width(style, words)
        self.widest = max(self.widest, self._end)

    def wrapped(self, style: str, words: str, most: int) -> tuple[str, ...]:
        return text.fitted(words, STYLES[style].size, self.room / 1.02, most)

    def follow(self, style: str, words: str, right: bool = False) -> None:
        """On the last line if there is room, or else on the next."""
        x = self.room - _width(style, words)
        if x >= self._end + _SPACE * (2 if right else 1):
            self._put(style, words, x if right else self._end + _SPACE)
        else:
            for line in self.wrapped(style, words, 2):
                self.line(style, line)

    def trait(self, trait: Trait) -> None:
        """Its name, then both shares: as figures, and as a bar with a tick."""
        name = re.sub(": (>=|<=|<|>) ", r" \1 ", trait.name)
        self.y += 2
        for line in self.wrapped("trait", name.replace(" >= ", " ≥ ").replace(" <= ", " ≤ "), 2):
            self.line("trait", line)
        self.line("share", trait.figures[0])
        self.follow("aside", f"vs {trait.figures[1]}")
        left = _ACROSS + max(self._end + _SPACE, _FIGURES)
        length, top = _ACROSS + self.room - left, self._baseline - _BAR - 1
        if length > 0:
            self.shapes += [
                Box("faint", left, top, length, _BAR),
                Box("swatch", left, top, length * trait.inside, _BAR, 0, colors.LOW),
                Box("tick", left + (length - 1.5) * trait.overall, top - 2, 1.5, _BAR + 4),
            ]

    def rule(self) -> None:
        self.shapes.append(Box("faint", _ACROSS, self.y + 2, self.room, 1))
        self.y += 3

    def bar(self, parts: tuple[tuple[float, str], ...]) -> None:
        left = _ACROSS
        for part, color in parts:
            if part > 0:
                self.shapes.append(
                    Box("swatch", left, self.y + 2, part * self.room, _BAR, 0, color)
                )
                left += part * self.room
        self.y += _BAR + 4


@lru_cache(maxsize=2048)
def face(card: Card, width: float, most_traits: int) -> Face:
    """It is wider than ``width`` only for a word that would not fit."""
    sheet = _Sheet(width)
    for i, condition in enumerate(card.conditions):
        style = "condition" if i == len(card.conditions) - 1 else "aside"
        for line in sheet.wrapped(style, f"and {condition}" if i else condition, 4):
            sheet.line(style, line)
    head, sheet.shapes = sheet.shapes, []
    if card.figure:
        sheet.line("figure", card.figure)
        if card.word:
            sheet.follow("trait", card.word)
        if card.longest > sheet.room:
            sheet.line("aside", card.size)
        else:
            sheet.follow("aside", card.size, right=True)
        if card.bar:
            sheet.bar(card.bar)
    else:
        sheet.follow("aside", card.size, right=True)
        if card.traits:
            sheet.rule()
        for trait in card.traits[:most_traits]:
            sheet.trait(trait)
        head, sheet.shapes = head + sheet.shapes, []
    return Face(head, sheet.shapes, 2 * round(sheet.widest / 2 + _ACROSS), round(sheet.y + _DOWN))
