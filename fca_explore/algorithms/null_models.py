"""Random contexts, to tell what a lattice owes to its data from what it owes to chance."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np

from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.kernels.curveball import trade

MAX_CROSSES = 100_000_000
_ROUNDS = 40


def _generator(seed: int) -> np.random.Generator:
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed is a whole number, 0 or more, not {seed!r}.")
    return np.random.default_rng(seed)


def _check_size(n_crosses: float) -> None:
    if n_crosses > MAX_CROSSES:
        raise LimitError(
            f"A random context may have {MAX_CROSSES:,} crosses or objects, not {n_crosses:,.0f}. "
            "Take fewer objects."
        )


def names(side: int | Iterable[object]) -> Sequence[object]:
    """Numbers for a size, and otherwise the names given."""
    if isinstance(side, int | np.integer) and side >= 0:
        return range(side)
    if isinstance(side, Iterable):
        return tuple(side)
    raise ValueError(f"Give a whole number or a list of names, not {side!r}.")


def independent(n_objects: int, n_attributes: int, density: float, seed: int) -> Incidence:
    """Each cell is a cross with the chance ``density``. Only the gaps between crosses are drawn."""
    rng, n_cells = _generator(seed), n_objects * n_attributes
    _check_size(max(density * n_cells, n_objects, n_attributes))
    parts, last = [np.empty(0, np.int64)], -1
    while density and last < n_cells - 1:
        gaps = rng.geometric(density, int(1.01 * density * (n_cells - last)) + 16)
        parts.append(last + np.minimum(gaps, n_cells + 1).cumsum())
        last = int(parts[-1][-1])
    cells = np.concatenate(parts)
    indptr = np.searchsorted(cells, np.arange(n_objects + 1) * n_attributes)
    return Incidence(
        indptr, (cells[: indptr[-1]] % max(n_attributes, 1)).astype(np.int32), n_attributes
    )


def shuffled(incidence: Incidence, seed: int) -> Incidence:
    """With the same row and column sums, by rounds of Curveball trades (Strona et al.)."""
    rng, (n_objects, n_attributes) = _generator(seed), incidence.shape
    _check_size(len(incidence.indices))
    indices, uses = incidence.indices.copy(), np.zeros(n_attributes, np.int8)
    free = np.empty(2 * n_attributes + 1, np.int64)
    with Progress("Shuffling", "rounds", _ROUNDS) as progress:
        for done in range(_ROUNDS):
            pairs = rng.permutation(n_objects)[: n_objects // 2 * 2].reshape(-1, 2)
            trade(incidence.indptr, indices, pairs, rng.random(len(indices)), uses, free)
            progress.update(done)
    return Incidence.from_sparse(Incidence(incidence.indptr, indices, n_attributes).to_sparse())
