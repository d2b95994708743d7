"""Many comparisons at once, for the widgets."""

from collections.abc import Sequence

import pandas as pd

from fca_explore.algorithms.comparison import comparisons
from fca_explore.api.context import Context
from fca_explore.api.scan import Scan


def compare_each(data: Context | Scan, conditions: Sequence[str]) -> list[pd.DataFrame]:
    """What ``data.compare`` gives for each condition, from one pass over the rows."""
    return comparisons(data._data, conditions, None, {}) if conditions else []
