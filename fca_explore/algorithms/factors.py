"""Boolean factors by GreConD (Belohlavek and Vychodil): few concepts that cover the crosses."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.kernels.factors import best_attribute

MAX_CELLS = 1 << 31
MAX_FACTORS = 5000
_UNBOUNDED = np.iinfo(np.int64).max


class Factorisation(NamedTuple):
    """Packed extents and intents in the order found, and the number of crosses that each adds."""

    extents: ndarray
    intents: ndarray
    gains: ndarray


def factorise(incidence: Incidence, coverage: Fraction, most: int | None = None) -> Factorisation:
    """Factors until they cover that share of the crosses, or until there are ``most``.

    Each grows from the top by the attribute that covers the most new crosses, while one adds any.
    """
    n_objects, n_attributes = incidence.shape
    if n_objects * n_attributes > MAX_CELLS:
        raise LimitError(
            f"Factors take up to {MAX_CELLS:,} cells, not {n_objects * n_attributes:,}. "
            "Project it on its more frequent attributes, or select fewer objects."
        )
    columns = incidence.packed_columns(np.arange(n_attributes))
    everyone, uncovered = bitsets.pack(np.ones(n_objects, np.bool_)), columns.copy()
    scratch = np.empty(len(everyone) + 1, np.uint64), np.empty(len(everyone) + 1, np.int64)
    table = incidence.indptr, incidence.indices, columns, uncovered
    # What an attribute's own concept adds only ever falls, so its last gain is a bound.
    first_gains = np.full(n_attributes, _UNBOUNDED)
    wanted, covered = ceil(coverage * len(incidence.indices)), 0
    extents, intents = [], []
    added: list[int] = []
    with Progress("Factorising", "crosses", wanted) as progress:
        while covered < wanted and len(added) != most:
            if len(added) == MAX_FACTORS:
                raise LimitError(
                    f"This takes more than {MAX_FACTORS:,} factors, the limit. They reach "
                    f"coverage={100 * covered // len(incidence.indices) / 100}."
                )
            extent, gain, gains = everyone, 0, first_gains
            while (best := best_attribute(*table, extent, gain, gains, *scratch)) >= 0:
                extent, gain = extent & columns[best], int(gains[best])
                gains = np.full(n_attributes, _UNBOUNDED)
            row = incidence.row(int(bitsets.positions(extent)[0]))
            intent = row[~(extent & ~columns[row]).any(axis=1)]
            uncovered[intent] &= ~extent
            extents.append(extent)
            intents.append(bitsets.from_positions(intent, n_attributes))
            added.append(gain)
            progress.update(covered := covered + gain)
    return Factorisation(
        np.array(extents, np.uint64).reshape(-1, len(everyone)),
        np.array(intents, np.uint64).reshape(-1, bitsets.n_words(n_attributes)),
        np.array(added, np.int64),
    )
