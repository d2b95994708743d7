"""Evidence from random samples that a lattice is too large, long before mining would tell."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy import ndarray
lazy from scipy.special import binom

from fca_explore.core.incidence import Incidence

_SIZES = (2, 3, 4, 5, 7, 10)
_MOST_ROUNDS = 3000
_STAKE = 0.05
_RUIN = 1e-3
_ODDS = 1e15


def estimates(
    incidence: Incidence, size: int, counts: Callable[[ndarray, ndarray], bool]
) -> Iterator[float]:
    """Independent numbers whose mean is at most the number of concepts that ``counts`` accepts.

    Draw ``size`` attributes of a random object. They generate a concept, and share it with at most
    as many sets as fit in its intent. That share, over the chance of the draw, is the estimate.
    """
    random, lengths = np.random.default_rng(size), np.diff(incidence.indptr)
    long_enough = np.flatnonzero(lengths >= size)
    while len(long_enough):
        row = incidence.row(int(random.choice(long_enough)))
        extent = incidence.extent(random.choice(row, size, replace=False))
        intent = incidence.intent(extent)
        chance = (1 / binom(lengths[extent], size)).sum() / len(long_enough)
        yield 1 / chance / math.comb(len(intent), size) if counts(extent, intent) else 0.0


def verdicts(
    incidence: Incidence, bits: ndarray, mincount: int, limit: int, units: ndarray | None
) -> Iterator[bool]:
    """After each of a bounded number of samples, whether more than ``limit`` concepts are certain.

    For each kind of draw, a gambler bets that the estimates exceed the limit. If the lattice does
    not, the game is at best fair, and the chance of ever multiplying the money by ``_ODDS`` is
    below its inverse (Ville's inequality): far less than that of a fault in the hardware.
    """

    def is_frequent(extent: ndarray) -> bool:
        return bool((len(extent) if units is None else units[extent].sum()) >= mincount)

    table = incidence.take_attributes(np.sort(bits))
    draws = [estimates(table, size, lambda extent, _: is_frequent(extent)) for size in _SIZES]
    if table.n_objects < table.n_attributes:  # then extents are the short side, and easy to hit
        dual = table.transposed
        draws += [estimates(dual, size, lambda _, extent: is_frequent(extent)) for size in _SIZES]
    money = dict.fromkeys(draws, 1.0)
    for _ in range(_MOST_ROUNDS):
        for draw in [draw for draw in draws if money[draw] > _RUIN]:
            money[draw] *= 1 - _STAKE + _STAKE * next(draw, 0.0) / limit
            yield money[draw] > _ODDS
