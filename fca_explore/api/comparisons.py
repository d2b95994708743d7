"""Many comparisons at once, for the widgets."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.comparison import compare, ranked, sides_of
from fca_explore.api.context import Context
from fca_explore.api.scan import Scan
from fca_explore.core.conditions import Condition, named_condition
from fca_explore.scaling.context_data import ContextData


def _sides(groups: list[Condition], part: ContextData) -> list[ndarray]:
    return [side for group in groups for side in sides_of(group, None, part)]


def compare_each(data: Context | Scan, conditions: Sequence[str]) -> list[pd.DataFrame]:
    """What ``data.compare`` gives for each condition. A scan takes one pass for all."""
    if isinstance(data, Context) or not conditions:
        return [data.compare(condition) for condition in conditions]
    rows = data._data
    groups = [named_condition(text, {}, list(rows.first().names)) for text in conditions]
    tables = compare(rows, partial(_sides, groups), {n for group in groups for n in group.names})
    return [
        ranked(table, group, rows).drop(columns="size")
        for table, group in zip(tables, groups, strict=True)
    ]
