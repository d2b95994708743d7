"""Selection of objects on a lattice, the dual of projection.

Two concepts are equivalent when their extents agree on the selected objects, and the least
member of a class represents it: its intent is the class's intent. Unlike projection, selection
does not commute with the iceberg cut. ``ideal`` and ``restrict`` are
exact only when the threshold, as a number, is at least the one that the concepts were mined at.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.itemsets import closures_of
from fca_explore.algorithms.lattice_data import LatticeData, Restricted, Subcontext
from fca_explore.algorithms.limits import mine_within_limit
from fca_explore.algorithms.weighing import weighed
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.threshold import Threshold, short_minsupp
from fca_explore.core.weights import in_units
from fca_explore.core.wording import braces
from fca_explore.kernels.extents import count_closed
from fca_explore.scaling.context_data import Remarks

METHODS = ("auto", "lattice", "ctx")
_SLICE_WORDS = 1 << 22


def ideal(concepts: Concepts, attributes: ndarray, least: int, by_rows: bool) -> Concepts:
    """Selecting all objects with some attributes leaves the concepts below theirs, unchanged."""
    return concepts.take(
        np.flatnonzero(concepts.holding(attributes) & (concepts.sizes(by_rows) >= least))
    )


def restrict(concepts: Concepts, incidence: Incidence, objects: ndarray, mincount: int) -> Concepts:
    """Keep the intents that are still closed and frequent among ``objects``."""
    columns = incidence.packed_columns(concepts.bits)
    chosen = bitsets.from_positions(objects, incidence.n_objects)
    counts, extent = np.empty(len(concepts), np.int64), np.empty_like(chosen)
    size = max(1, _SLICE_WORDS // len(chosen))
    with Progress("Selecting", "concepts", len(concepts)) as progress:
        for start in range(0, len(concepts), size):
            part = slice(start, start + size)
            count_closed(concepts.intents[part], columns, chosen, extent, counts[part])
            progress.update(start)
    kept = np.flatnonzero(counts >= mincount)
    return Concepts(concepts.intents[kept], counts[kept], concepts.bits, concepts.n_attributes)


def shared_attributes(concepts: Concepts, incidence: Incidence, objects: ndarray) -> ndarray | None:
    """Frequent attributes whose extent is exactly ``objects``, if there are such."""
    columns = incidence.packed_columns(concepts.bits)
    chosen = bitsets.from_positions(objects, incidence.n_objects)
    shared = ~(chosen & ~columns).any(axis=1)
    extent = bitsets.unpack(np.bitwise_and.reduce(columns[shared], axis=0), incidence.n_objects)
    return concepts.bits[shared] if np.count_nonzero(extent) == len(objects) else None


def _mining_is_faster(concepts: Concepts, incidence: Incidence, objects: ndarray) -> bool:
    """A rough comparison, in nanoseconds: ``restrict`` reads every extent, mining every cross."""
    words = bitsets.n_words(incidence.n_objects)
    crosses = len(incidence.indices) * len(objects) / max(incidence.n_objects, 1)
    return len(concepts) * (2 * words + 2 * len(concepts.bits)) > 200_000 + 6 * crosses


@dataclass(frozen=True, eq=False)
class Selection(Restricted):
    @cached_property
    def correspondence(self) -> tuple[ndarray, ndarray]:
        origin, moved = self.origin.concepts, self.intents_of(self.origin)
        classes = bitsets.find(self.concepts.intents, moved)
        # An origin intent that lost a bit on the way has an attribute that is now infrequent.
        whole = bitsets.sizes(moved) == bitsets.sizes(origin.intents)
        merged = np.flatnonzero(whole & (classes < 0))
        classes[merged], classes[~whole] = closures_of(self.concepts, moved[merged]), -1
        ascending = np.argsort(origin.weights, kind="stable")
        found, first = np.unique(classes[ascending], return_index=True)
        representatives = np.full(len(self), -1, np.int64)
        representatives[found[found >= 0]] = ascending[first[found >= 0]]
        return classes, representatives


def _cut(
    concepts: Concepts, crosses: Incidence, chosen: ndarray, units: ndarray | None, at: Threshold
) -> Concepts:
    """Of concepts of the ``chosen`` rows, those that are frequent with these rows' weights."""
    if units is None:
        return concepts
    concepts = weighed(concepts, crosses.take_objects(chosen), units)
    return concepts.frequent(at.count(int(units.sum())), at.by_rows)


def select(
    lattice: LatticeData, chosen: ndarray, remarks: Remarks, threshold: Threshold, method: str
) -> Selection:
    """The lattice of the objects ``chosen``."""
    context, size = lattice.need_context("rows to select from"), len(chosen)
    concepts, crosses, total = lattice.concepts, context.incidence, context.weight(chosen)
    if method == "lattice":
        _need_exact(lattice, threshold, total)
    exact = lattice.has_all(threshold, total) and method != "ctx"
    # The chosen rows' weights may have a unit of their own, so they are weighed and cut below.
    units = None if context.weights is None else in_units(context.weights[chosen])
    count = threshold.count(size) if units is None else min(threshold.count(total), 1)
    if exact and (shared := shared_attributes(concepts, crosses, chosen)) is not None:
        result = _cut(ideal(concepts, shared, count, True), crosses, chosen, units, threshold)
    elif exact and (method == "lattice" or not _mining_is_faster(concepts, crosses, chosen)):
        result = _cut(restrict(concepts, crosses, chosen, count), crosses, chosen, units, threshold)
    else:
        result = mine_within_limit(crosses.take_objects(chosen), threshold, units=units)
    source = Subcontext(context, chosen, None, remarks)
    return Selection(result, lattice.attributes, size, threshold, source, lattice)


def select_having(lattice: LatticeData, attributes: ndarray, threshold: Threshold) -> Selection:
    """The lattice of the objects with these attributes, from the concepts alone."""
    index = lattice.concepts.closure(attributes)
    if index < 0:
        raise ValueError(
            f"The objects with {braces(lattice.attributes.at(attributes))} are too few "
            f"for this iceberg ({lattice.threshold}), which has no objects to mine again. "
            "No minsupp makes this selection exact."
        )
    concepts = lattice.concepts
    size, total = int(concepts.counts[index]), int(concepts.weights[index])
    _need_exact(lattice, threshold, total)
    result = ideal(concepts, attributes, threshold.count(total), threshold.by_rows)
    if concepts.weighing and result.weighing:
        squares = float(concepts.weighing.squares[index])
        weighing = replace(result.weighing, total=total, total_squares=squares)
        result = replace(result, weighing=weighing)
    return Selection(result, lattice.attributes, size, threshold, None, lattice)


def _need_exact(lattice: LatticeData, threshold: Threshold, size: int) -> None:
    """``size`` is the weight of the selected objects."""
    if lattice.has_all(threshold, size):
        return
    least, way = lattice.least, "No minsupp makes this selection exact."
    if lattice.weighted and lattice.threshold.by_rows:
        way = f"select(..., mincount={least}) would be exact."
    elif size >= least:
        up_to = min(size, least + size // 1000) if lattice.weighted else None
        way = f"select(..., minsupp={short_minsupp(least, size, up_to)}) would be exact."
    if lattice.weighted:
        raise ValueError(
            f"This iceberg was mined at {lattice.threshold}, so it may lack concepts that are "
            f"frequent at {threshold} among the selected objects. {way}"
        )
    raise ValueError(
        f"At {threshold}, {threshold.count(size):,} of the {size:,} selected objects make "
        f"a concept frequent, but this iceberg only has those with {least:,} or more. {way}"
    )
