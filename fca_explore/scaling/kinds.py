"""The standard scales of Ganter and Wille, built for a column's values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.values import label
from fca_explore.scaling import cuts
from fca_explore.scaling.answers import Answers, phrase
from fca_explore.scaling.column_scale import ANSWER, MONTHS, PERIODS, WEEKDAYS, ColumnScale, keys
from fca_explore.scaling.profile import FEW, Profile

MAX_ATTRIBUTES = 1_000_000
MAX_STEPS = 5_000  # for scales whose own cross table grows with the square of their values
QUARTILES = 4
SLACK = 0.05
_ONLY_YES = Incidence.from_dense(np.eye(4, 1, dtype=np.bool_))


@dataclass(frozen=True)
class Scale:
    """A kind of scale with its options, made by the functions in ``fca.scales``."""

    name: str
    values: tuple[Any, ...] | None = None
    quantiles: int | None = None
    separator: str | None = None
    split: Any = None
    context: tuple[tuple[str, ...], Incidence] | None = None

    def __repr__(self) -> str:
        return f"<Scale: {self.name}>"


def scale_name(choice: object) -> str:
    """The kind of scale that a user's choice, or None, asks for."""
    name = choice if isinstance(choice, str) else getattr(choice, "name", "auto")
    return name.strip().casefold().replace("_", " ")


def _scale(
    profile: Profile, scale: Scale, suffixes: Sequence[str], crosses: Incidence, **how: Any
) -> ColumnScale:
    names = tuple(f"{profile.column}: {suffix}" for suffix in suffixes)
    return ColumnScale(profile.column, scale.name, names, crosses, **how)


def _with_empty_rows(crosses: Incidence, n: int) -> Incidence:
    indptr = np.concatenate([crosses.indptr, crosses.indptr[-1:].repeat(n)])
    return Incidence(indptr, crosses.indices, crosses.n_attributes)


def _within(profile: Profile, scale: Scale, size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(
            f"The column {profile.column!r} has {size:,} values, and the {scale.name} scale takes "
            f"at most {limit:,}. Scale it with 'bins' or 'ignore', or group its values."
        )


def _chosen(profile: Profile, scale: Scale, limit: int) -> tuple[str, ...]:
    if scale.values is not None:
        _within(profile, scale, len(scale.values), limit)
        return tuple(dict.fromkeys(filter(None, map(label, scale.values))))
    _within(profile, scale, len(profile.counts), limit)
    return profile.labels


def _one_each(profile: Profile, scale: Scale, levels: Sequence[str], **how: Any) -> ColumnScale:
    _within(profile, scale, n := len(levels), MAX_ATTRIBUTES)
    diagonal = Incidence(np.arange(n + 1, dtype=np.int64), np.arange(n, dtype=np.int32), n)
    crosses = _with_empty_rows(diagonal, 2)
    return _scale(profile, scale, levels, crosses, levels=tuple(levels), **how)


def _nominal(profile: Profile, scale: Scale) -> ColumnScale:
    return _one_each(profile, scale, _chosen(profile, scale, MAX_ATTRIBUTES))


def yes_no(column: str) -> ColumnScale:
    return ColumnScale(column, "yes/no", (column,), _ONLY_YES, "mark", ("yes", "no"), closed=True)


def _contranominal(profile: Profile, scale: Scale) -> ColumnScale:
    levels = _chosen(profile, scale, MAX_STEPS)
    unequal = Incidence.from_dense(~np.eye(len(levels) + 1, len(levels), dtype=np.bool_))
    names = [f"not {level}" for level in levels]
    return _scale(profile, scale, names, _with_empty_rows(unequal, 1), levels=levels)


def _dichotomic(profile: Profile, scale: Scale) -> ColumnScale:
    if scale.values is None and profile.is_yes_no:
        matrix = np.eye(4, 2, dtype=np.bool_)
        # Where nothing says no, as in a column of X, the empty cells do.
        matrix[-1, 1] = "no" not in keys(profile.counts.index, "mark")
        words, crosses = ("yes", "no"), Incidence.from_dense(matrix)
        return _scale(profile, scale, words, crosses, by="mark", levels=words, closed=True)
    if scale.values is None and profile.axis and len(profile.counts) > FEW:
        return _bins(profile, scale, parts=2)
    levels = _chosen(profile, scale, MAX_STEPS)
    if scale.values is None and len(levels) == 2:
        return _one_each(profile, scale, levels)
    equal = np.eye(len(levels) + 1, len(levels), dtype=np.bool_)
    both = np.stack([equal, ~equal], axis=2).reshape(len(equal), -1)
    names = [name for level in levels for name in (level, f"not {level}")]
    crosses = _with_empty_rows(Incidence.from_dense(both), 1)
    return _scale(profile, scale, names, crosses, levels=levels)


def _positions(values: Sequence[Any], axis: str) -> list[float]:
    positions = cuts.on_axis(pd.Series([label(value) for value in values], dtype=object), axis)
    if np.isnan(positions).any():
        raise ValueError("a cut is missing")
    # The outer bins are open anyway.
    return sorted(set(positions[np.isfinite(positions)].tolist()))


def _cuts(profile: Profile, scale: Scale, axis: str, parts: int) -> list[float]:
    if scale.values is not None:
        return _positions(scale.values, axis)
    slack = 0 if scale.quantiles else SLACK
    return cuts.quantile_cuts(*profile.along(axis), scale.quantiles or parts, slack, axis)


def _bins(profile: Profile, scale: Scale, parts: int = QUARTILES) -> ColumnScale:
    axis = profile.axis or cuts.NUMBER
    places = _cuts(profile, scale, axis, parts)
    if not places:
        return _one_each(profile, scale, profile.labels)
    ends = [cuts.spell(place, axis) for place in places]
    names = [f"< {ends[0]}", *(f"[{a}, {b})" for a, b in pairwise(ends)), f">= {ends[-1]}"]
    levels = np.arange(2 * len(places) + 2, dtype=np.int64)
    crosses = _with_empty_rows(Incidence(levels, (levels[1:] // 2).astype(np.int32), len(names)), 2)
    return _scale(profile, scale, names, crosses, by=axis, levels=tuple(places))


def _sides(
    scale: Scale, steps: Sequence[Any], axis: str | None, at_most: bool, at_least: bool
) -> tuple[slice, slice]:
    """The steps that get ``<=``, and those that get ``>=``."""
    if scale.name != "biordinal":
        return slice(None if at_most else 0), slice(None if at_least else 0)
    middle = len(steps) // 2 if scale.split is None else _split(scale.split, steps, axis)
    return slice(middle), slice(middle, None)


def _of_answers(
    profile: Profile, scale: Scale, answers: Answers, at_most: bool, at_least: bool
) -> ColumnScale:
    """Every phrase of their kind is a level, so that new rows may bring other steps."""
    steps, others, rank_of = answers
    ranks = np.array([*rank_of.values(), *(np.nan for _ in others)])
    places = {step: rank_of[phrase(step)] for step in steps}
    lower, upper = _sides(scale, steps, None, at_most, at_least)
    held = {f"<= {step}": ranks <= places[step] for step in steps[lower]}
    held |= {f">= {step}": ranks >= places[step] for step in steps[upper]}
    if scale.name == "ordinal":
        # All who answered reach the lowest step, which is news only if that is in favour.
        held = {steps[0]: ranks == places[steps[0]]} | held
        if places[steps[0]] <= 0:
            del held[f">= {steps[0]}"]
    held |= {other: np.arange(len(ranks)) == k for k, other in enumerate(others, len(rank_of))}
    crosses = _with_empty_rows(Incidence.from_dense(np.column_stack([*held.values()])), 2)
    order = {"levels": (*rank_of, *others), "steps": steps, "ranks": tuple(rank_of.values())}
    return _scale(profile, scale, list(held), crosses, by=ANSWER, **order)


def _are_too_long(profile: Profile) -> bool:
    """Whether the column has a few whole numbers that floats cannot hold."""
    if len(values := profile.counts.index) > FEW:
        return False
    above = cuts.rounded_down(values, cuts.on_axis(values, cuts.NUMBER))
    return above is not None and bool(above.any())


def _ordinal(profile: Profile, scale: Scale, at_most: bool, at_least: bool) -> ColumnScale:
    steps: Sequence[Any]
    axis, order = profile.numeric_axis(scale.values), scale.values or profile.order
    if order is None and profile.answers:
        return _of_answers(profile, scale, profile.answers, at_most, at_least)
    if order is None and axis == cuts.NUMBER and not scale.quantiles and _are_too_long(profile):
        axis, order = None, profile.labels
    if axis is None:
        if order is None:
            raise ValueError(
                "its values have no order; give one, as in fca.scales.ordinal(['low', 'high'])"
            )
        steps = names = _chosen(profile, replace(scale, values=tuple(order)), MAX_STEPS)
        level_of_step, n_levels = np.arange(len(steps)), len(steps)
    else:
        if scale.values is None and not scale.quantiles and len(profile.counts) <= FEW:
            steps = _positions(profile.labels, axis)
        else:
            steps = _cuts(profile, scale, axis, QUARTILES)
        _within(profile, scale, len(steps), MAX_STEPS)
        names = tuple(cuts.spell(step, axis) for step in steps)
        level_of_step, n_levels = 2 * np.arange(len(steps)) + 1, 2 * len(steps) + 1
    lower, upper = _sides(scale, steps, axis, at_most, at_least)
    levels = np.arange(n_levels)[:, None]
    matrix = np.hstack([levels <= level_of_step[lower], levels >= level_of_step[upper]])
    suffixes = [f"<= {name}" for name in names[lower]] + [f">= {name}" for name in names[upper]]
    crosses = _with_empty_rows(Incidence.from_dense(matrix), 2)
    how = {"by": axis or "value", "levels": tuple(steps), "closed": axis is None}
    return _scale(profile, scale, suffixes, crosses, **how)


def _split(split: Any, steps: Sequence[Any], axis: str | None) -> int:
    if axis:
        return sum(step < place for place in _positions([split], axis) for step in steps)
    if label(split) not in steps:
        raise ValueError(f"split={split!r} is not among its values")
    return steps.index(label(split))


def _period(profile: Profile, scale: Scale) -> ColumnScale:
    found = set(keys(profile.counts.index, scale.name))
    order = {"month": MONTHS, "weekday": WEEKDAYS}.get(scale.name) or sorted(found)
    return _one_each(profile, scale, [key for key in order if key in found], by=scale.name)


def _multi_valued(profile: Profile, scale: Scale) -> ColumnScale:
    separator = scale.separator or profile.separator or ";"
    return _one_each(profile, scale, profile.items(separator), by="items", separator=separator)


def _context(profile: Profile, scale: Scale) -> ColumnScale:
    assert scale.context
    assert scale.values is not None
    names, crosses = scale.context
    levels = tuple(map(label, scale.values))
    return _scale(profile, scale, names, _with_empty_rows(crosses, 2), levels=levels, closed=True)


BUILDERS: dict[str, Callable[[Profile, Scale], ColumnScale]] = {
    "yes/no": lambda profile, _: yes_no(profile.column),
    "nominal": _nominal,
    "dichotomic": _dichotomic,
    "bins": _bins,
    "ordinal": partial(_ordinal, at_most=False, at_least=True),
    "reverse ordinal": partial(_ordinal, at_most=True, at_least=False),
    "interordinal": partial(_ordinal, at_most=True, at_least=True),
    "biordinal": partial(_ordinal, at_most=True, at_least=True),
    "contranominal": _contranominal,
    **dict.fromkeys(PERIODS, _period),
    "multi-valued": _multi_valued,
    "ignore": lambda profile, _: ColumnScale.ignoring(profile.column),
    "context": _context,
}
