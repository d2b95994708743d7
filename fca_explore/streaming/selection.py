"""Batches as contexts, and which of their rows belong to a selection."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.conditions import Condition
from fca_explore.core.names import Names
from fca_explore.scaling.context_data import ContextData, Remarks
from fca_explore.scaling.evaluation import evaluate
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.patterns import Packer
from fca_explore.streaming.stream import Batch


def scales_for(names: Iterable[str], scales: Scales) -> Scales:
    """The scales of these columns, and of the columns of these attributes."""
    named = set(names)
    return Scales(
        s for s in scales.values() if s.column in named or named.intersection(s.attributes)
    )


def as_context(batch: Batch, scales: Scales) -> ContextData:
    columns = {header: batch[header] for header in scales}
    cells = {header: column.cells.array for header, column in columns.items()}
    table = pd.DataFrame(cells, pd.RangeIndex(batch.n_rows), copy=False)
    crosses, numbers = scales.incidence(table, columns), Names(range(batch.n_rows))
    # In the whole scan's unit, so that the sums of all batches add up exactly.
    weights = None if batch.units is None else batch.units.astype(np.float64)
    names = scales.attributes()
    context = ContextData(crosses, numbers, names, table, scales, weights, partial=True)
    return context.keep_columns(columns)


@dataclass(frozen=True, eq=False)
class Criteria:
    """A row must satisfy the ``condition``, which needs ``scales``, and have all of ``having``."""

    condition: Condition | None
    scales: Scales
    having: Packer

    @property
    def columns(self) -> set[str]:
        return {*self.scales, *self.having.columns}

    def __call__(self, batch: Batch, among: ndarray) -> tuple[ndarray, Remarks]:
        """Which rows are left of those ``among``."""
        if batch.n_rows and self.having.parts:
            size, chunks = len(self.having.attributes), self.having.chunks(batch, None)
            among = among & np.concatenate([bitsets.sizes(rows) == size for rows in chunks])
        if not batch.n_rows or self.condition is None:
            return among, Remarks()
        true, known, hints = evaluate(self.condition, as_context(batch, self.scales))
        return among & true, Remarks(int(np.count_nonzero(among & ~known)), hints)


def judged(batch: Batch, selection: Collection[Criteria]) -> tuple[ndarray | None, Remarks]:
    """The rows that meet all criteria, or None for all rows, and what there is to say of them."""
    keep, remarks = np.ones(batch.n_rows if selection else 0, np.bool_), Remarks()
    for criteria in selection:
        keep, more = criteria(batch, keep)
        remarks = remarks.then(more)
    return np.flatnonzero(keep) if selection else None, remarks
