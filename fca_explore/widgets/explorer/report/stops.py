"""The pictures behind the support slider: the explorer's own, and as many others as fit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fca_explore.core.errors import LimitError
from fca_explore.widgets.explorer.settings import FINDINGS, ICEBERGS, Settings
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.stops import STEPS
from fca_explore.widgets.explorer.views import DRAWN_WHOLE, VIEWS, Picture

MOST_CONCEPTS = 150  # beyond this, a diagram has no figures
MOST_BYTES = 1_000_000
_GROWTHS = (1.0, 1.05, 1.1, 1.15, 1.2, 1.3, 1.5, 2.0)
_RECURRING = re.compile(r"<(title|style)>(.*?)</\1>", re.DOTALL)


class Stop(NamedTuple):
    settings: Settings
    picture: Picture
    svg: str
    """With a number in place of each tooltip and stylesheet, since those recur at most stops."""

    @property
    def minsupp(self) -> float:
        return self.picture.drawn.minsupp if self.picture.cut else self.settings.minsupp


class Stops(NamedTuple):
    every: list[Stop]
    """By rising support."""
    own: Stop
    """The one that the explorer is on."""
    texts: list[str]
    """What the numbers stand for, as HTML."""


def _iceberg_settings(state: ExplorerState) -> Settings:
    """The explorer's settings or, while it shows findings, those that its line view would have."""
    if state.settings.view != FINDINGS:
        return state.settings
    settings = replace(state.settings, view="line")
    minsupp = settings.asked.get(ICEBERGS)
    if minsupp is None:
        minsupp = VIEWS["line"].threshold(settings, state.lattices)
    return replace(settings, minsupp=minsupp)


def _thinned(sizes: dict[float, int], start: int, growth: float) -> Iterator[float]:
    """Of thresholds in a row, those whose icebergs differ from the last by more than a factor."""
    last = start
    for step, size in sizes.items():
        if max(size, last) > growth * min(size, last):
            last = size
            yield step


def _spare(own: Stop) -> int:
    """The bytes for the other stops. A large picture brings its tooltips and profiles as well."""
    return max(MOST_BYTES - 2 * len(own.svg), MOST_BYTES // 2)


def _thresholds(state: ExplorerState, settings: Settings, own: Stop) -> list[list[float]]:
    """Those above the explorer's and those below, each leading away from it."""
    picture = own.picture
    shown = len(picture.diagram.lattice)
    # The Classes view draws the lattice of before the last restriction.
    restriction = (picture.method == "draw_classes" and picture.via) or settings.restriction
    lowest = state.lattices.top(restriction, min(max(MOST_CONCEPTS, shown), DRAWN_WHOLE))
    floor = max(lowest.minsupp, state.lattices.floor(settings.restriction))
    # Of the steps that give the same iceberg, the highest stands for it.
    steps = {len(lowest.iceberg(step)): step for step in STEPS if step >= floor}
    above = {step: size for size, step in steps.items() if size < shown}
    below = {step: size for size, step in reversed(steps.items()) if size > shown}
    # A legend and a key weigh as much as a few nodes.
    room = _spare(own) * (len(picture.diagram.keys) + 4) / len(own.svg)
    for growth in _GROWTHS:
        chosen = [list(_thinned(side, shown, growth)) for side in (above, below)]
        if sum((above | below)[step] + 4 for side in chosen for step in side) <= room:
            break
    return chosen


def drawn(state: ExplorerState, objects: bool) -> Stops:
    settings, texts = _iceberg_settings(state), dict[str, int]()
    if not objects:
        settings = replace(settings, style=settings.style | {"objects": False})

    def numbered(found: re.Match[str]) -> str:
        return f'<{found[1]} data-text="{texts.setdefault(found[2], len(texts))}"/>'

    def draw(minsupp: float, previous: Picture) -> Stop:
        before = None if previous.findings is not None else previous.diagram
        moved = replace(settings, minsupp=minsupp)
        picture = VIEWS[moved.view].draw(moved, state.lattices, before)
        return Stop(moved, picture, _RECURRING.sub(numbered, picture.diagram.to_svg()))

    own = draw(settings.minsupp, state.picture)
    found, size = [own], 0
    for side in _thresholds(state, settings, own):
        last = own
        for minsupp in side:
            try:
                last = draw(minsupp, last.picture)
            except LimitError:  # a nested diagram has more cells than concepts
                break
            if (size := size + len(last.svg)) > _spare(own):
                break
            found.append(last)
    return Stops(sorted(found, key=lambda stop: stop.minsupp), own, list(texts))
