"""Scales for columns with too many values to count. A sample gives the kind, passes the rest."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.typing import DTypeLike

from fca_explore.scaling import cuts
from fca_explore.scaling.column import Column
from fca_explore.scaling.column_scale import PERIODS, ColumnScale, misfit
from fca_explore.scaling.contexts import Choice
from fca_explore.scaling.kinds import QUARTILES, SLACK, Scale
from fca_explore.scaling.profile import Profile
from fca_explore.scaling.scales import fit
from fca_explore.streaming.stream import Stream
from fca_explore.streaming.tallies import Buckets, OrderStatistics, Sieve, ValueCounts

_TIMES = {cuts.DATE: "datetime64[us]", cuts.DURATION: "timedelta64[us]"}


def _as_values(positions: ndarray, axis: str, dtype: DTypeLike = np.float64) -> pd.Index:
    if axis == cuts.NUMBER:
        return pd.Index(positions.astype(dtype))
    return pd.Index(positions.astype(np.int64).view(_TIMES[axis]))


def _positions(scale: ColumnScale, axis: str, column: Column) -> ndarray:
    try:
        return cuts.on_axis(column.cells, axis)
    except ValueError as error:
        raise misfit(scale.column, scale.name, error) from None


def _days(scale: ColumnScale, column: Column) -> pd.Series:
    days = np.unique(np.floor(_positions(scale, cuts.DATE, column) / cuts.DAY))
    return pd.Series(1, _as_values(days[~np.isnan(days)] * cuts.DAY, cuts.DATE))


def _items(scale: ColumnScale, column: Column) -> pd.Series:
    found = Profile(scale.column, column.counts).items(scale.separator)
    return pd.Series(1, pd.Index(found, dtype=object))


def _sift(scale: ColumnScale, axis: str, sieve: Sieve, column: Column) -> Buckets:
    return sieve(_positions(scale, axis, column))


def _each_column(
    stream: Stream, jobs: Mapping[str, Callable[[Column], Any]], sinks: Mapping[str, Any]
) -> None:
    def absorb(results: dict[str, Any]) -> None:
        for header, result in results.items():
            sinks[header](result)

    stream.run(
        "Fixing scales", jobs, lambda rows: {c: job(rows[c]) for c, job in jobs.items()}, absorb
    )


def refit(
    stream: Stream,
    samples: Mapping[str, pd.Series],
    drafts: Mapping[str, ColumnScale],
    choices: Mapping[str, Choice],
) -> dict[str, ColumnScale]:
    """The scales that all rows give, where the ``drafts`` from the ``samples`` could differ."""
    wanted, listed, ranked = {}, {}, {}
    for header, sample in samples.items():
        draft, choice = drafts[header], choices.get(header)
        scale = choice if isinstance(choice, Scale) else Scale(draft.name)
        if isinstance(choice, ColumnScale) or scale.values is not None or scale.name == "ignore":
            continue
        wanted[header] = replace(scale, separator=draft.separator or None)
        if draft.by in PERIODS or draft.by == "items":
            listed[header] = ValueCounts(header)
        elif (profile := Profile(header, sample)).order is None:
            parts = scale.quantiles or QUARTILES
            shares = (np.arange(1, parts) / parts)[:, None] + [-SLACK, 0, SLACK]
            axis = profile.numeric_axis(None) or cuts.NUMBER
            ranked[header] = axis, OrderStatistics(shares.ravel())
    jobs: dict[str, Any] = {
        c: partial(_items if drafts[c].by == "items" else _days, drafts[c]) for c in listed
    }
    sinks: dict[str, Any] = {c: partial(tally.add, n_rows=0) for c, tally in listed.items()}
    sinks |= {header: found.absorb for header, (_, found) in ranked.items()}
    while True:
        open_ = {c: (axis, found.sieve) for c, (axis, found) in ranked.items() if found.sieve}
        jobs |= {c: partial(_sift, drafts[c], axis, sieve) for c, (axis, sieve) in open_.items()}
        if not jobs:
            break
        _each_column(stream, jobs, sinks)
        for header in open_:
            ranked[header][1].advance()
        jobs = {}
    counts = {header: tally.series() for header, tally in listed.items()}
    for header, (axis, found) in ranked.items():
        positions, weights = found.stand_ins()
        dtype = cuts.on_axis(samples[header].index[:1], axis).dtype
        counts[header] = pd.Series(weights, _as_values(positions, axis, dtype))
    return {
        header: replace(fit(header, found, wanted[header]), is_set=drafts[header].is_set)
        for header, found in counts.items()
    }
