"""The options that every kind of diagram takes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fca_explore.algorithms.targets import Target
from fca_explore.core.wording import listed
from fca_explore.diagram.drawing import Drawing
from fca_explore.diagram.layout.arrangement import Arrangement
from fca_explore.diagram.layout.choice import LAYOUTS
from fca_explore.diagram.scene import Point
from fca_explore.diagram.views.subject import Subject

_CHOICES: dict[str, tuple[object, ...]] = {
    "layout": LAYOUTS,
    "height": ("rank", "support"),
    "supports": (None, True, False, "percent", "count"),
    "objects": (None, True, False),
    "size": (None, "support"),
}
_FARTHEST = 1e6


def checked_point(point: Any) -> tuple[float, float]:
    try:
        x, y = map(float, point)
    except TypeError, ValueError:
        x = y = math.nan
    if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST):
        raise ValueError(f"A place is two numbers of pixels, such as (120, 80), not {point!r}.")
    return x, y


class PerConcept(NamedTuple):
    """A user's value for each concept, by its index and key, and the legend's title for them."""

    value: Callable[[int, str], Any]
    title: str = ""

    def of(self, subject: Subject) -> list[Any]:
        """One value for each node, or None."""
        values = map(self.value, subject.indices.tolist(), subject.keys, strict=True)
        return [None if np.ndim(value) == 0 and pd.isna(value) else value for value in values]


@dataclass(frozen=True)
class DrawOptions:
    """See ``Lattice.draw``."""

    max_nodes: int
    layout: str = "auto"
    height: str = "rank"
    supports: bool | str | None = None
    objects: bool | None = None
    size: str | None = None
    color: str | PerConcept | None = None
    target: Target | None = None
    minlift: float | None = None
    decimals: int | None = None
    palette: Mapping[Any, str] | None = None
    labels: PerConcept | None = None
    max_names: int = 4
    key: bool = True
    previous: Drawing | None = None
    pinned: Mapping[str, Point] | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if np.ndim(value := getattr(self, name)) or value not in choices:
                raise ValueError(f"{name} is one of {listed(map(repr, choices))}, not {value!r}.")
        if not isinstance(self.max_names, int) or self.max_names < 1:
            raise ValueError(f"max_names is a whole number, 1 or more, not {self.max_names!r}.")
        if self.decimals is not None and not (
            type(self.decimals) is int and 0 <= self.decimals <= 6
        ):
            raise ValueError(f"decimals is a whole number from 0 to 6, not {self.decimals!r}.")
        lift: object = self.minlift
        if lift is not None and not (isinstance(lift, Real) and float(lift) >= 0):
            raise ValueError(f"minlift is a number, 0 or more, such as 1.2, not {lift!r}.")
        for name in ("pinned", "palette"):
            if not isinstance(value := getattr(self, name), Mapping | None):
                raise ValueError(f"{name} is a dict, not {value!r}.")

    def earlier(self, kind: str, level: int = 0) -> Arrangement | None:
        """What ``previous`` offers a diagram of this kind to continue from."""
        drawing = self.previous
        return drawing.arrangements[level] if drawing and drawing.kind == kind else None

    def pins(self, kind: str) -> dict[str, Point]:
        if self.pinned is not None:
            return {key: checked_point(point) for key, point in self.pinned.items()}
        return dict(self.previous.pins) if self.previous and self.earlier(kind) else {}
