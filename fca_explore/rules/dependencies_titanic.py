"""Functional dependencies by TITANIC, with the number of distinct rows as an increasing weight.

Then X determines m just when X and X + m weigh the same, and a minimal premise is a key set.
"""

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.titanic import titanic_levels
from fca_explore.core import bitsets
from fca_explore.core.progress import Progress
from fca_explore.kernels.titanic import count_distinct
from fca_explore.rules.dependencies import Dependencies, Relation

_SLICE_ROWS = 1 << 23


def titanic_dependencies(relation: Relation, limit: int) -> Dependencies | None:
    """The minimal exact dependencies, or None if they exceed ``limit``."""
    columns, n_rows = np.arange(relation.n_columns), len(relation.distinct_rows)
    codes = relation.codes.take(relation.distinct_rows, axis=1)
    orders, values = np.argsort(codes, kind="stable").astype(np.uint32), np.sort(codes)

    def weigh(sets: ndarray) -> ndarray:
        counts, step = np.empty(len(sets), np.int32), 1 + _SLICE_ROWS // (n_rows + 1)
        with Progress(f"Weighing sets of {sets.shape[1]}", "sets", len(sets)) as progress:
            for start in range(0, len(sets), step):
                some = slice(start, start + step)
                count_distinct(orders, values, sets[some], counts[some])
                progress.update(start)
        return counts

    singles = bitsets.pack(np.eye(len(columns), dtype=np.bool_))
    premises, conclusions = [], []
    smaller = closures = singles[:0]
    empty_weight = np.full(1, min(n_rows, 1), np.int32)
    for level in titanic_levels(len(columns), weigh, empty_weight, increasing=True):
        keys = level.candidates[level.kept]
        packed = np.bitwise_or.reduce(singles[keys], axis=1)
        new = level.closures & ~packed
        for item in keys.T:
            new &= ~closures[bitsets.find(smaller, packed ^ singles[item])]
        indptr, determined = bitsets.to_lists(new, columns)
        premises.append(packed.repeat(np.diff(indptr), axis=0))
        conclusions.append(determined)
        if sum(map(len, conclusions)) > limit:
            return None
        smaller, closures = packed, level.closures
    targets = np.concatenate(conclusions)
    return Dependencies(np.concatenate(premises), targets, np.zeros(len(targets), np.int64))
