"""How common each attribute is in a group and outside it, among those who answered."""

from collections.abc import Callable, Collection, Sequence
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

type Sides = Callable[[ContextData], Sequence[ndarray]]
"""For the rows of a part, those inside and those outside of each group in turn."""


def sides_of(group: Condition, against: Condition | None, part: ContextData) -> list[ndarray]:
    """A row for which a condition is unknown is on neither side."""
    true, known, _ = evaluate(group, part)
    return [true, known & ~true if against is None else evaluate(against, part).true & ~true]


def _sums(sides: Sides, part: ContextData) -> ndarray:
    """For each side and then all rows, and each level: rows, weights, and squared weights."""
    levels, found = Levels(part), []
    for side in (*sides(part), np.ones(part.shape[0], np.bool_)):
        rows = np.flatnonzero(side)
        if part.weights is None:
            found.append(levels.sums(rows, np.ones((len(rows), 1))).repeat(3, axis=1))
        else:
            found.append(levels.sums(rows, part.weights[rows, None] ** np.arange(3)))
    return np.array(found)


def compare(population: Population, sides: Sides, also: Collection[str]) -> list[pd.DataFrame]:
    """A table for each group, in the order of the attributes."""
    sums = sum(population.each_part("Comparing", partial(_sums, sides), also))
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
    return tables


def ranked(table: pd.DataFrame, group: Condition, population: Population) -> pd.DataFrame:
    """The most over-represented attribute first, and without the columns that define the group."""
    first, attributes = population.first(), population.attributes
    columns = {*group.names, *map(first.column_of, group.names)}
    # The other items of a list do not follow from one.
    columns = {c for c in columns if c and getattr(first.scale(c), "by", "") != "items"}
    pairs = zip(attributes.all, attributes.columns, strict=True)
    kept = table[np.array([a not in group.names and c not in columns for a, c in pairs], np.bool_)]
    return kept.sort_values("difference", ascending=False, kind="stable")


def comparison(
    population: Population, group: str, against: str | None, variables: Variables
) -> pd.DataFrame:
    names = list(population.first().names)
    inside = named_condition(group, variables, names)
    outside = None if against is None else named_condition(against, variables, names)
    also = inside.names | (outside.names if outside else set())
    (table,) = compare(population, partial(sides_of, inside, outside), also)
    return ranked(table, inside, population).drop(columns="size")
