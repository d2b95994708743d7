"""Equal rows, irreducible objects and arrows. For attributes, transpose the incidence."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.weights import no_weighted_meaning
from fca_explore.kernels.structure import down_arrows
from fca_explore.scaling.context_data import ContextData

MAX_ARROW_CELLS = 1 << 30
_SIGNS = pd.Index(["", "↙", "↗", "↕", "×"])


def equal_rows(incidence: Incidence) -> tuple[ndarray, ndarray]:
    """Each object's group of equal rows, and each group's first object."""
    # Read as byte strings, the lists are hashed in place, however wide the context is.
    indices = np.ascontiguousarray(incidence.indices)
    buffers = [None, pa.py_buffer(incidence.indptr * indices.itemsize), pa.py_buffer(indices)]
    rows = pa.Array.from_buffers(pa.large_binary(), incidence.n_objects, buffers)
    groups = rows.dictionary_encode().indices.to_numpy()
    # Groups are numbered as they first appear.
    return groups, np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))


def _arrows(incidence: Incidence, marked: bool) -> tuple[ndarray, ndarray]:
    """Which objects have an arrow and, if ``marked``, the matrix of arrows."""
    groups, first = equal_rows(incidence)
    order = np.argsort(-np.diff(incidence.indptr)[first], kind="stable")
    rows = incidence.take_objects(first[order])
    size, n_attributes = rows.shape
    columns = rows.transposed.stacked(Incidence.from_dense(np.ones((1, size), np.bool_)))
    signatures = bitsets.from_lists(rows.indptr, rows.indices, np.arange(n_attributes) % 64, 64)
    found, stamps = np.empty(size, np.int64), np.full(2 * n_attributes, -1, np.int64)
    arrows = np.zeros((size * marked, n_attributes), np.bool_)
    lists = (rows.indptr, rows.indices), (columns.indptr, columns.indices)
    with Progress("Comparing", "rows", size) as progress:
        done = 0
        while done < size:
            done = down_arrows(*lists, signatures.ravel(), done, stamps, found, arrows)
            progress.update(done)
    place = np.argsort(order)[groups]
    return found[place] > 0, arrows[place] if marked else arrows


def irreducible(incidence: Incidence) -> ndarray:
    """Which rows are not the intersection of the rows that properly contain them."""
    return _arrows(incidence, marked=False)[0]


def arrows(incidence: Incidence) -> ndarray:
    """The matrix of g ↙ m: g lacks m, and every object with more attributes than g has m."""
    return _arrows(incidence, marked=True)[1]


def clarified(incidence: Incidence) -> ndarray:
    """The first of each group of equal rows."""
    return equal_rows(incidence)[1]


def reduced(incidence: Incidence) -> ndarray:
    """The first of each group of equal, irreducible rows."""
    first = clarified(incidence)
    return first[irreducible(incidence)[first]]


def _thinned(
    context: ContextData, kept: Callable[[Incidence], ndarray], objects: bool, attributes: bool
) -> ContextData:
    crosses = context.incidence
    rows = kept(crosses) if objects else None
    return context.take(rows, kept(crosses.transposed) if attributes else None)


def clarify(context: ContextData, objects: bool, attributes: bool) -> ContextData:
    """A row that stays gets the weight of all that equal it."""
    found = _thinned(context, clarified, objects, attributes)
    if not objects or context.weights is None:
        return found
    return replace(found, weights=np.bincount(equal_rows(context.incidence)[0], context.weights))


def reduce(context: ContextData, objects: bool, attributes: bool) -> ContextData:
    if objects and context.weights is not None:
        raise no_weighted_meaning("Reducing objects, unlike reduce(objects=False),")
    return _thinned(context, reduced, objects, attributes)


def arrow_table(context: ContextData) -> pd.DataFrame:
    crosses = context.incidence
    if crosses.n_objects * crosses.n_attributes > MAX_ARROW_CELLS:
        raise LimitError(
            f"The table of arrows would have more than {MAX_ARROW_CELLS:,} cells, the limit. "
            "Reduce the context first: ctx.reduce() keeps all double arrows."
        )
    down, up = arrows(crosses), arrows(crosses.transposed)
    codes = down.T.view(np.int8) + 2 * up.view(np.int8) + 4 * crosses.to_dense().T.view(np.int8)
    signs = (pd.Categorical.from_codes(column, _SIGNS) for column in codes)
    columns = dict(zip(context.attributes.all, signs, strict=True))
    return pd.DataFrame(columns, pd.Index(context.objects.all))


def join_irreducibles(lattice: LatticeData) -> ndarray:
    """The concepts with exactly one lower neighbour in the whole lattice, frequent or not."""
    if not lattice.least:
        return np.flatnonzero(np.diff(lattice.children.indptr) == 1)
    crosses = lattice.need_context("way to count infrequent lower neighbours").incidence
    objects = crosses.take_objects(np.flatnonzero(irreducible(crosses)))
    rows = objects.packed_rows(lattice.concepts.bits)
    whole = rows[bitsets.sizes(rows) == np.diff(objects.indptr)]
    found = bitsets.find(lattice.concepts.intents, whole)
    return np.unique(found[found >= 0])
