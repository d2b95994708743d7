"""The rows that break the surest rules: where to look for mistakes in a table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fca_explore.core.incidence import Incidence
from fca_explore.core.names import distinct
from fca_explore.core.progress import Progress
from fca_explore.core.wording import implication
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import RuleTable

_BATCH_CELLS = 1 << 24


def _batches(table: RuleTable, source: RuleSource, n_rows: int) -> Iterator[tuple[int, Incidence]]:
    """The first rule of each batch, and the objects that break each rule in it."""
    step = max(1, _BATCH_CELLS // max(n_rows, 512))
    with Progress("Checking", "rules", len(table)) as progress:
        for at in range(0, len(table), step):
            sides = (table.sets.lists(side[at : at + step]) for side in table.sides)
            yield at, source.breaking(*sides)
            progress.update(at)


def suspects(table: RuleTable, source: RuleSource, limit: int | None) -> pd.DataFrame:
    """The rows that break a rule, by the surest one that they break, and then by how many."""
    source.rows(np.zeros(0, np.int64), np.zeros(0, np.int64))  # refuses rules without data
    table, context = table.take(~table.exact), source.context
    n_rows, units = (context.shape[0], context.units) if context else (table.total, None)
    n_broken, surest = np.zeros((2, n_rows), np.int64)
    confidence = np.full(n_rows, -1.0)
    for at, breaking in _batches(table, source, n_rows):
        n_exceptions = np.diff(breaking.indptr)
        rules = at + np.repeat(np.arange(len(n_exceptions)), n_exceptions)
        objects, weights = breaking.indices, table.weights[rules]
        against = n_exceptions if units is None else np.bincount(rules - at, units[objects])
        sure = weights / (weights + against[rules - at])
        n_broken += breaking.counts
        before = confidence[objects]
        np.maximum.at(confidence, objects, sure)
        better = np.flatnonzero((sure > before) & (sure == confidence[objects]))
        improved, first = np.unique(objects[better], return_index=True)
        surest[improved] = rules[better[first]]
    order = np.lexsort((-n_broken, -confidence))[: np.count_nonzero(n_broken)][:limit]
    named, which = np.unique(surest[order], return_inverse=True)
    sides = (source.attributes.tuples(table.sets.lists(side[named])) for side in table.sides)
    texts = np.array([*map(implication, *sides, strict=True)], object)
    rows = source.rows(order, np.zeros(0, np.int64))
    titles = distinct([*rows.columns, "rule", "confidence", "rules broken"])[-3:]
    verdict = dict(zip(titles, (texts[which], confidence[order], n_broken[order]), strict=True))
    return pd.concat([pd.DataFrame(verdict, rows.index), rows], axis=1)
