"""How common each attribute is in a group and outside it, among those who answered."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.levels import Levels, Population, gap_levels
from fca_explore.core import significance
from fca_explore.core.conditions import Condition, Variables, named_condition
from fca_explore.core.significance import effective_size, ratio
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.evaluation import evaluate

type Sides = tuple[ndarray, ndarray]
"""Which rows are inside a group, and which outside it."""
type Parting = Callable[[ContextData], Iterable[Sides]]
"""For the rows of a part, the sides of each group in turn."""


def sides_of(
    groups: Iterable[Condition], against: Condition | None, part: ContextData
) -> Iterator[Sides]:
    """A row for which a condition is unknown is on neither side."""
    for group in groups:
        true, known, _ = evaluate(group, part)
        yield true, (known if against is None else evaluate(against, part).true) & ~true


def _sums(parting: Parting, part: ContextData) -> ndarray:
    """For each side and then all rows, and each level: rows, weights, and squared weights."""
    levels, found = Levels(part), []

    def of(marks: ndarray) -> ndarray:
        rows = np.flatnonzero(marks)
        if part.weights is None:
            return levels.sums(rows, np.ones((len(rows), 1))).repeat(3, axis=1)
        weights = part.weights[rows]
        return levels.sums(rows, np.column_stack([np.ones(len(rows)), weights, weights**2]))

    def bulk(marks: ndarray) -> float:
        return float(np.count_nonzero(marks) if part.weights is None else part.weights**2 @ marks)

    everyone = of(np.ones(part.shape[0], np.bool_))
    for inside, outside in parting(part):
        # The largest third is what the other two leave, which saves most of a pass.
        thirds = inside, outside, ~(inside | outside)
        largest = max(thirds, key=bulk)
        sums = [0 if marks is largest else of(marks) for marks in thirds]
        left = np.maximum(everyone - sum(sums), 0)
        found += [left * (left[:, :1] > 0) if thirds[k] is largest else sums[k] for k in (0, 1)]
    return np.array([*found, everyone])


def compare(
    population: Population, groups: list[Condition], parting: Parting, also: Collection[str]
) -> list[pd.DataFrame]:
    """A table for each group, from one pass; see ``_ranked``."""
    sums = sum(population.each_part("Comparing", partial(_sums, parting), also))
    assert isinstance(sums, ndarray)
    attributes = population.attributes
    held, answered = sums[:, : len(attributes)], sums[:, -1:] - sums[:, gap_levels(attributes)]
    # The counts are exact, and so tell a group that has no answer from a rounding error.
    weight = np.where(answered[..., 0] > 0, answered[..., 1], 0)
    shares = ratio(np.where(held[..., 0] == answered[..., 0], weight, held[..., 1]), weight)
    sizes, tables = effective_size(weight, answered[..., 2]), []
    for inside in range(0, len(sums) - 1, 2):
        outside = inside + 1
        z = significance.shares_z(shares[inside], sizes[inside], shares[outside], sizes[outside])
        columns = {
            "inside": shares[inside],
            "outside": shares[outside],
            "difference": shares[inside] - shares[outside],
            "p_value": significance.corrected(significance.p_of_z(z), len(attributes)),
            "count": held[inside, :, 0].astype(np.int64),
            "overall": shares[-1],
            "size": sizes[inside],
        }
        tables.append(pd.DataFrame(columns, pd.Index(attributes.all, name="attribute")))
    return [_ranked(*pair, population) for pair in zip(tables, groups, strict=True)]


def _ranked(table: pd.DataFrame, group: Condition, population: Population) -> pd.DataFrame:
    """The most over-represented attribute first, and without the columns that define the group."""
    first, attributes = population.first(), population.attributes
    columns = {*group.names, *map(first.column_of, group.names)}
    # The other items of a list do not follow from one.
    columns = {c for c in columns if c and getattr(first.scale(c), "by", "") != "items"}
    pairs = zip(attributes.all, attributes.columns, strict=True)
    kept = table[np.array([a not in group.names and c not in columns for a, c in pairs], np.bool_)]
    return kept.sort_values("difference", ascending=False, kind="stable")


def comparisons(
    population: Population, groups: Sequence[str], against: str | None, variables: Variables
) -> list[pd.DataFrame]:
    """What ``Context.compare`` gives for each group."""
    names = list(population.first().names)
    inside = [named_condition(group, variables, names) for group in groups]
    outside = None if against is None else named_condition(against, variables, names)
    also = {name for side in (*inside, outside) if side for name in side.names}
    tables = compare(population, inside, partial(sides_of, inside, outside), also)
    return [table.drop(columns="size") for table in tables]
