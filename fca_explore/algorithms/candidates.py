"""The conditions that a finding may add, each as a signed sum of levels."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy import ndarray
lazy from scipy import sparse

from fca_explore.algorithms.levels import Cuts, first_cut_level, gap_levels
from fca_explore.core.conditions import quoted
from fca_explore.core.names import Attributes
from fca_explore.scaling import cuts
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.profile import FEW

_PARTS, _SLACK = 20, 0.02
_TAILS_FROM = 2000
_DOMINANT = 0.25
_COMMON = 0.1  # the share from which "not value" says something
_ALL = -1

type Signs = sparse.csr_array  # a dataclass would import scipy to read this annotation


class Candidate(NamedTuple):
    """``words`` are for a card, ``attribute`` for a lattice, and ``condition`` for ``select``."""

    words: str
    attribute: str
    condition: str
    column: str | None
    signs: Mapping[int, int]
    gaps: int
    negated: bool = False
    about: str = ""
    """The attribute that it affirms or denies, if it is about just one."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """``signs`` has a row for each candidate, and a column for each level."""

    all: list[Candidate]
    signs: Signs

    @classmethod
    def of(cls, candidates: Iterable[Candidate], n_levels: int) -> Candidates:
        listed = list(candidates)
        indptr = np.cumsum([0, *(len(c.signs) for c in listed)])
        levels = np.array([level % n_levels for c in listed for level in c.signs], np.int32)
        signs = np.array([sign for c in listed for sign in c.signs.values()], np.float64)
        return cls(listed, sparse.csr_array((signs, levels, indptr), (len(listed), n_levels)))

    def __len__(self) -> int:
        return len(self.all)

    def row(self, index: int) -> ndarray:
        signs = np.zeros(self.signs.shape[1], np.int64)
        signs[list(self.all[index].signs)] = list(self.all[index].signs.values())
        return signs


def axis_of(scale: ColumnScale | None) -> str | None:
    """The axis of a column whose cuts are ours to choose."""
    is_free = scale is not None and not scale.is_set and scale.name == "bins"
    return scale.by if scale and is_free and scale.by in cuts.AXES else None


def fine_cuts(sample: ndarray, axis: str) -> list[float]:
    """Round twentieths, finer cuts in both tails, and the quartiles beside a dominant value."""
    positions, counts = np.unique(sample[np.isfinite(sample)], return_counts=True)
    found = cuts.quantile_cuts(positions, counts, _PARTS, _SLACK, axis)
    if counts.sum() >= _TAILS_FROM:  # rare events often lie there
        below = np.cumsum(counts) / counts.sum()
        for tail in below <= 1 / _PARTS, below > 1 - 1 / _PARTS:
            found += cuts.quantile_cuts(positions[tail], counts[tail], 3, 0.1, axis)
    if len(positions) > 2 and counts.max() > _DOMINANT * counts.sum():
        rest = np.arange(len(counts)) != counts.argmax()
        found += cuts.quantile_cuts(positions[rest], counts[rest], 4, 0.05, axis)
    places = np.unique(np.array(found, positions.dtype))
    distinct = np.unique(np.searchsorted(positions, places), return_index=True)[1]
    return [float(str(place)) for place in places[distinct]]


def _compared(
    column: str, sign: str, value: str, spelled: str, levels: Iterable[int], gaps: int
) -> Candidate:
    condition, signs = f"{quoted(column)} {sign} {spelled}", dict.fromkeys(levels, 1)
    words = f"{column} {sign.replace('>=', '≥').replace('<=', '≤')} {value}"
    return Candidate(words, f"{column}: {sign} {value}", condition, column, signs, gaps)


def _opposite(plain: Candidate, words: str, condition: str) -> Candidate:
    signs = {_ALL: 1, plain.gaps: -1} | {level: -sign for level, sign in plain.signs.items()}
    return Candidate(words, words, condition, plain.column, signs, plain.gaps, True, plain.about)


def _on_axis(
    column: str, axis: str, places: list[float], start: int, gaps: int
) -> Iterator[Candidate]:
    for k, place in enumerate(places, start + 1):
        value = cuts.spell(place, axis)
        spelled = value if axis == cuts.NUMBER else repr(value)
        yield _compared(column, ">=", value, spelled, range(k, start + len(places) + 1), gaps)
        yield _compared(column, "<", value, spelled, range(start, k), gaps)


def _of_values(scale: ColumnScale, plain: list[Candidate], shares: ndarray) -> Iterator[Candidate]:
    """A nominal column's values, what is not a common one and, for a few numbers, their order."""
    column, values = scale.column, scale.levels
    numbers = len(values) <= FEW and all(cuts.is_whole(value) for value in values)
    for own, value, share in zip(plain, values, shares.tolist(), strict=True):
        spelled = value if numbers else repr(value)
        if cuts.is_date(value):  # a bare date in a condition stands for the whole day
            yield own
            continue
        yield own._replace(condition=f"{quoted(column)} == {spelled}")
        if len(values) > 2 and share >= _COMMON:
            others = [other for other in values if other != value]
            rest = " or ".join(others) if len(others) == 2 else f"not {value}"
            yield _opposite(own, f"{column}: {rest}", f"{quoted(column)} != {spelled}")
    if numbers:
        order = sorted(range(len(values)), key=lambda i: int(values[i]))
        levels, ends = [next(iter(plain[i].signs)) for i in order], [values[i] for i in order]
        for k in range(1, len(values)):
            if k < len(values) - 1:
                yield _compared(column, ">=", ends[k], ends[k], levels[k:], plain[0].gaps)
            if k > 1:
                yield _compared(column, "<=", ends[k - 1], ends[k - 1], levels[:k], plain[0].gaps)


def _less(signs: Mapping[int, int], others: Mapping[int, int]) -> dict[int, int]:
    return {level: signs.get(level, 0) - others.get(level, 0) for level in {*signs, *others}}


def _of_order(scale: ColumnScale, plain: list[Candidate]) -> Iterator[Candidate]:
    """An order of words: each alone and, for the inner ones, all from it up and all up to it."""
    column, gaps, steps = scale.column, plain[0].gaps, scale.steps or scale.levels
    own = {c.attribute.removeprefix(f"{column}: "): c for c in plain}
    if any(f">= {step}" not in own for step in steps[1:]):  # they were renamed or projected
        yield from plain
        return
    from_step = [*(own.pop(f">= {step}").signs for step in steps[1:]), {}]
    lowest = own.pop(f">= {steps[0]}", None)
    alone = own.pop(steps[0], None)
    from_step.insert(0, lowest.signs if lowest else {**(alone or plain[0]).signs, **from_step[0]})
    for k, step in enumerate(steps):
        words, signs = f"{column}: {step}", _less(from_step[k], from_step[k + 1])
        yield Candidate(
            words, words, f"{quoted(column)} == {step!r}", column, signs, gaps, about=words
        )
        if 0 < k < len(steps) - 1:
            yield _compared(column, ">=", step, repr(step), from_step[k], gaps)
            below = _compared(column, "<=", step, repr(step), (), gaps)
            yield below._replace(signs=_less(from_step[0], from_step[k + 1]))
    yield from own.values()


def candidates(
    context: ContextData, attributes: Attributes, fine: Cuts, shares: ndarray, negations: bool
) -> Iterator[Candidate]:
    """For all ``attributes``, with their ``shares`` of the rows; ``context`` has their scales.

    Without ``negations``, the lack of an item or of a plain attribute is no candidate.
    """
    gaps, start = gap_levels(attributes).tolist(), first_cut_level(attributes)
    plain = [
        Candidate(name, name, quoted(name), column, {i: 1}, gaps[i], about=name)
        for i, (name, column) in enumerate(zip(attributes.all, attributes.columns, strict=True))
    ]
    lacking = [i for i, column in enumerate(attributes.columns) if column is None]
    yield from (plain[i] for i in lacking)
    if not negations:
        lacking = []
    for column, own in attributes.by_column.items():
        scale, its = context.scale(column), [plain[i] for i in own]
        if column in fine:
            axis, places = fine[column]
            yield from _on_axis(column, axis, list(places), start, its[0].gaps)
            start += len(places) + 2
        elif scale and scale.name == "ordinal" and not scale.is_set and scale.by not in cuts.AXES:
            yield from _of_order(scale, its)
        elif scale is None or scale.is_set or scale.by != "value" or len(its) != len(scale.levels):
            yield from its
            if (scale and (scale.name == "yes/no" and (negations or not scale.blank_means_no))) or (
                scale and scale.by == "items" and negations
            ):
                lacking += own
        else:
            yield from _of_values(scale, its, shares[own])
    for i in lacking:
        if shares[i] >= _COMMON:
            yield _opposite(plain[i], f"not {plain[i].words}", f"not {plain[i].condition}")
