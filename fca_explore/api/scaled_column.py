"""A column's values beside its scale, for whoever is to choose another."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.api.context import Context
from fca_explore.core.values import labels
from fca_explore.scaling import cuts
from fca_explore.scaling.column import Column
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.profile import MANY, Profile

ORDINALS = ("ordinal", "reverse ordinal", "interordinal", "biordinal")
_BARS = 24


class Histogram(NamedTuple):
    """``cuts`` are counted in bars from the left; ``ends`` are the least and greatest value."""

    counts: ndarray
    cuts: list[float]
    ends: tuple[str, str]


class ScaledColumn:
    """Of a scan or a lattice it knows only the scale, and ``has_cells`` is false."""

    def __init__(self, data: object, scale: ColumnScale) -> None:
        self._data, self.scale = data, scale

    @cached_property
    def _cells(self) -> Column | None:
        data = self._data
        return data._data.column(self.scale.column) if isinstance(data, Context) else None

    @cached_property
    def _profile(self) -> Profile:
        assert self._cells
        return Profile(self.scale.column, self._cells.counts)

    @property
    def has_cells(self) -> bool:
        return self._cells is not None

    @cached_property
    def n_missing(self) -> int:
        if self._cells is None or self.scale.blank_means_no:
            return 0
        return int(self._cells.missing.sum())

    @property
    def axis(self) -> str | None:
        """``number``, ``date`` or ``duration``, if the values can be cut."""
        profile = self._profile
        return None if profile.order or profile.is_yes_no else profile.axis

    @property
    def cuts(self) -> tuple[str | int | float, ...]:
        """The scale's cuts, as ``fca.scales`` takes them."""
        axis, levels = self.scale.by, self.scale.levels
        if axis == cuts.NUMBER:
            return tuple(int(at) if at.is_integer() and abs(at) < 1e15 else at for at in levels)
        return tuple(cuts.spell(at, axis) for at in levels) if axis in cuts.AXES else ()

    @property
    def order(self) -> tuple[str, ...]:
        """The scale's words from low to high, if it orders words."""
        scale = self.scale
        if not scale.is_ordered or scale.by in cuts.AXES:
            return ()
        return scale.steps or scale.levels

    @property
    def usual_order(self) -> tuple[str, ...]:
        """The order that an ordinal scale finds by itself, as for a survey's usual answers."""
        return answers.steps if (answers := self._profile.answers) else ()

    @property
    def words(self) -> dict[str, int]:
        """The values with their counts, if they are words and few enough to order by hand."""
        profile = self._profile
        few = 1 < len(profile.counts) <= MANY
        if not few or self.axis or profile.is_yes_no or self.scale.by == "items":
            return {}
        counts = dict(zip(labels(profile.counts.index), profile.counts.tolist(), strict=True))
        return {word: counts.get(word, 0) for word in (*self.order, *profile.labels)}

    @property
    def choices(self) -> list[str]:
        """The scales that suit it, given an order for its words."""
        names = [*self._profile.suitable(), *(ORDINALS if self.words else ()), self.scale.name]
        return sorted(dict.fromkeys(names), key=lambda name: name == "ignore")

    def histogram(self) -> Histogram | None:
        if (axis := self.axis) is None:
            return None
        positions, counts = self._profile.along(axis)
        finite = np.isfinite(positions)
        positions, counts = positions[finite].astype(np.float64), counts[finite]
        if len(positions) < 2:
            return None
        low, high = positions[0], positions[-1]
        # A bar for each whole number, where they are few; uneven bars would show false peaks.
        whole = axis == cuts.NUMBER and not (positions % 1).any() and high - low < 5 * _BARS
        n_bars, width = (int(high - low) + 1, 1) if whole else (_BARS, (high - low) / _BARS)
        bars = np.minimum(((positions - low) / width).astype(np.int64), n_bars - 1)
        levels = self.scale.levels if self.scale.by == axis else ()
        return Histogram(
            np.bincount(bars, counts, n_bars),
            [(at - low) / width for at in levels if low <= at <= high],
            (cuts.spell(low, axis), cuts.spell(high, axis)),
        )


def scaled_columns(data: object) -> dict[str, ScaledColumn]:
    scales = getattr(data, "scales", None) or {}
    return {name: ScaledColumn(data, scale) for name, scale in scales.items()}


def is_its_table(data: object) -> bool:
    """Whether a context holds nothing, such as weights or items, beside its table and scales."""
    if not isinstance(data, Context):
        return False
    own = data._data
    return own.table is not None and own.weights is None and None not in own.attributes.columns
