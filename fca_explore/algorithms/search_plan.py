"""What a search for findings settles before its first step: the cuts and the candidates."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.candidates import Candidates, axis_of, candidates, fine_cuts
from fca_explore.algorithms.group_sums import Plan
from fca_explore.algorithms.levels import Population, first_cut_level
from fca_explore.algorithms.targets import MEAN, Target
from fca_explore.core.names import Attributes
from fca_explore.scaling.context_data import ContextData

LEAST_ROWS = 5
_SAMPLE = 100_000
_OVERVIEW_ATTRIBUTES = 1000


class Prepared(NamedTuple):
    """``attributes`` are those that the search uses, and ``n_bytes`` what its rows would take."""

    plan: Plan
    attributes: Attributes
    candidates: Candidates
    n_bytes: int


def _sample(
    target: Target | None, axes: dict[str, str], step: int, part: ContextData
) -> tuple[ndarray, dict[str, ndarray], ndarray]:
    """A part's attribute counts, and some of its positions and target values."""
    rows, values = np.arange(0, part.shape[0], step), np.empty(0)
    if target is not None and target.kind == MEAN:
        every, known = target.values(part)
        values = every[known, 0][::step]
    return part.incidence.counts, {c: part.positions(c, a)[rows] for c, a in axes.items()}, values


def _common_attributes(first: ContextData, attributes: Attributes, counts: ndarray) -> ndarray:
    """An overview sums over pairs of attributes, so it does without the rarest items."""
    is_item = [
        c is None or getattr(first.scale(c), "by", "") == "items" for c in attributes.columns
    ]
    order = np.argsort(-counts, kind="stable")[:_OVERVIEW_ATTRIBUTES]
    return np.sort(order[(counts[order] >= LEAST_ROWS) | ~np.array(is_item, np.bool_)[order]])


def prepared(population: Population, target: Target | None) -> Prepared:
    """It takes one pass over the rows."""
    first, attributes, n_rows = population.first(), population.attributes, population.shape[0]
    barred, named = (target.columns, target.names) if target else (frozenset(), frozenset())
    axes = {
        column: axis
        for column in attributes.by_column
        if column not in barred and (axis := axis_of(first.scale(column)))
    }
    job = partial(_sample, target, axes, max(1, n_rows // _SAMPLE))
    counts, samples, values = zip(*population.each_part("Cutting", job, named), strict=True)
    held, kept = np.sum(counts, axis=0), None
    if target is None and len(common := _common_attributes(first, attributes, held)) < len(held):
        attributes, held, kept = attributes.take(common), held[common], common
    fine = {
        column: (axis, fine_cuts(np.concatenate([some[column] for some in samples]), axis))
        for column, axis in axes.items()
        if column in attributes.by_column
    }
    known = np.concatenate(values)
    plan = Plan(target, fine, float(np.median(known)) if len(known) else 0, kept)
    found = candidates(first, attributes, fine, held / max(n_rows, 1), target is not None)
    allowed = (c for c in found if c.column not in barred and c.about not in named)
    n_levels = first_cut_level(attributes) + sum(len(at) + 2 for _, at in fine.values()) + 1
    n_bytes = 4 * int(held.sum()) + n_rows * (4 * len(fine) + 80)
    return Prepared(plan, attributes, Candidates.of(allowed, n_levels), n_bytes)
