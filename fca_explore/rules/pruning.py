"""The rules that beat every rule with a shorter premise: Bayardo's minimum improvement."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.progress import Progress
from fca_explore.core.threshold import fraction
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import RuleTable
from fca_explore.rules.tally import Tally

MAX_SHORTER = 1 << 14
_BATCH = 1 << 17
_NEAR = 1e-12


def _shorter(size: int) -> Iterator[tuple[int, ...]]:
    """The proper subsets of ``range(size)``, those first that most often refute a rule."""
    for kept in [0, *range(size - 1, 0, -1)] if size else []:
        yield from combinations(range(size), kept)


def _beats(own: ndarray, other: ndarray, margin: Fraction) -> ndarray:
    """Whether one confidence exceeds another by ``margin``. Each is a row (weight, of premise)."""
    excess = own[:, 0] / own[:, 1] - other[:, 0] / other[:, 1] - float(margin)
    beats, near = excess > 0, np.flatnonzero(np.abs(excess) < _NEAR)
    (a, b), (c, d) = own[near].T.astype(object), other[near].T.astype(object)
    gain = a * d - c * b
    beats[near] = (gain > 0) & (gain * margin.denominator >= b * d * margin.numerator)
    return beats


def _survivors(table: RuleTable, size: int, tally: Tally, margin: Fraction) -> ndarray:
    """Those of some rules with premises of ``size`` attributes that beat all shorter ones."""
    premises, conclusions = (table.sets.rows[side] for side in table.sides)
    n_bits = 64 * premises.shape[1]
    members = bitsets.to_lists(premises, np.arange(n_bits))[1].reshape(len(table), size)
    asked = tally.asked(premises | conclusions)
    own = np.column_stack([table.weights, tally.weigh(premises, asked)])
    alive = np.arange(len(table))
    for tried, subset in enumerate(_shorter(size)):
        if tried == MAX_SHORTER:
            raise LimitError(
                f"A premise of {size} attributes has more than {MAX_SHORTER:,} shorter ones to "
                "beat, the limit. Keep to shorter rules with lat.rules(max_size=...)."
            )
        starts = np.arange(len(alive) + 1) * len(subset)
        chosen = members[alive][:, list(subset)].ravel()
        rows = bitsets.from_lists(starts, chosen, np.arange(n_bits), n_bits)
        other = [tally.weigh(part, asked[alive]) for part in (rows | conclusions[alive], rows)]
        alive = alive[_beats(own[alive], np.column_stack(other), margin)]
        if not len(alive):
            break
    return alive


def improving(table: RuleTable, source: RuleSource, improvement: float) -> ndarray:
    """Which rules to keep. Each is compared among the objects that answered all its columns."""
    margin = fraction(improvement, "improvement")
    if not source.has_counts:
        raise ValueError(
            "Only association rules can be pruned, since that needs the counts of shorter ones. "
            "Count these on a context first, with ctx.check(rules)."
        )
    table = table.compacted()
    tally, kept = Tally(source, table.sets), np.zeros(len(table), np.bool_)
    sizes, supported, done = table.sizes(table.premises), table.weights > 0, 0
    with Progress("Pruning", "rules", len(table)) as progress:
        for size in np.unique(sizes[supported]).tolist():
            alike = np.flatnonzero(supported & (sizes == size))
            for some in np.split(alike, range(_BATCH, len(alike), _BATCH)):
                kept[some[_survivors(table.take(some), size, tally, margin)]] = True
                done += len(some)
                progress.update(done)
    return kept
