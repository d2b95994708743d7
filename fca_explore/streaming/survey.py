"""The first pass of a scan: count each column's values, and fix the scales over all rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.names import unknown
from fca_explore.scaling.column import Coded, CodedColumn, Column, TextColumn
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.contexts import Choice
from fca_explore.scaling.kinds import yes_no
from fca_explore.scaling.scales import Scales, fit
from fca_explore.streaming import crowded_columns, witnesses
from fca_explore.streaming.patterns import (
    Chunk,
    Packer,
    Patterns,
    PatternTable,
    TooManyPatterns,
)
from fca_explore.streaming.stream import Batch, Miscounted, Stream
from fca_explore.streaming.tallies import ValueCounts

FEW_ATTRIBUTES = 256  # patterns over so many are worth collecting before it is known which count


@dataclass(frozen=True)
class Choices:
    """The user's ``scales`` for single columns, the columns that were named, and ``objects``."""

    scales: Mapping[str, Choice]
    named: Mapping[str, object] | None
    objects: str | bool | None


@dataclass(frozen=True)
class Survey:
    """The scales and, if they came out on the way, the attributes' counts and the patterns.

    ``overflowed`` says that the patterns over all attributes are known not to fit.
    """

    scales: Scales
    counts: ndarray | None
    patterns: Patterns | None
    overflowed: bool


class _Crowded(Exception):
    """Some columns have too many values to count one by one."""


def _stand_in(tally: ValueCounts, counts: pd.Series) -> Column:
    """A short column that is fit to name the objects just when the real one is."""
    counts = counts if counts.to_numpy().all() else counts[counts.to_numpy() > 0]
    times, missing = counts.to_numpy(), tally.n_rows - int(counts.to_numpy().sum())
    if tally.n_rows > 2 * len(counts):
        times, missing = np.full(len(counts), 2), 1
    codes = np.append(np.arange(len(counts)).repeat(times), np.full(missing, -1))
    return CodedColumn(Coded(codes, counts.index, times))


type Result = tuple[int, list[pd.Series], dict[str, pd.Series], list[Chunk] | None]
type Shown = dict[str, pd.Series | None]
"""The crowded columns, each with its witnesses if it is yet to be typed."""


def _fitted(
    stream: Stream, tallies: Mapping[str, ValueCounts], choices: Choices, crowded: Shown
) -> tuple[dict[str, pd.Series], dict[str, ColumnScale]]:
    """The value counts and the scales of the columns that do not name the objects."""
    counts = stream.settle_types({c: tally.series() for c, tally in tallies.items()}, crowded)
    naming = choices.objects
    if not naming and counts:
        columns = {c: _stand_in(tallies[c], counts[c]) for c in counts}
        if marks := stream.crosses(columns):
            counts = {c: counts[c] for c in marks}
            return counts, {c: yes_no(c).knowing(found) for c, found in counts.items()}
        naming = stream.naming(columns, choices.named) if naming is None else None
    naming = next(iter(counts), None) if naming is True else naming
    counts = {header: found for header, found in counts.items() if header != naming}
    return counts, {c: fit(c, found, choices.scales.get(c, "auto")) for c, found in counts.items()}


def _count_values(
    stream: Stream,
    tallies: Mapping[str, ValueCounts],
    shown: Shown,
    guess: Packer | None = None,
    memory: int = 0,
    first: bool = False,
) -> Patterns | None:
    """Fill the tallies and ``shown`` and, on the way, reduce the rows by guessed scales."""
    headers, watched = list(tallies), [] if stream.typed else list(shown)
    table = PatternTable.within(guess.attributes, memory, stream.n_rows) if guess else None

    def job(batch: Batch) -> Result:
        patterns = None
        with suppress(ValueError):  # a value that the guessed scales cannot take
            patterns = guess.reduce(batch, None, memory) if guess else None
        seen = {
            header: witnesses.of_cells(column.texts)
            for header in watched
            if isinstance(column := batch[header], TextColumn)
        }
        return batch.n_rows, [batch[header].counts for header in headers], seen, patterns

    def absorb(result: Result) -> None:
        n_rows, counts, seen, patterns = result
        for header, found in seen.items():
            known = shown[header]
            shown[header] = found if known is None else witnesses.merged(known, found)
        for tally, found in zip(tallies.values(), counts, strict=True):
            tally.add(found, n_rows)
        if any(tally.is_crowded for tally in tallies.values()):
            raise _Crowded
        if table:
            table.absorb(patterns)

    stream.run("Counting values", headers + watched, job, absorb, first)
    return table.patterns() if table else None


def _guess(stream: Stream, tallies: Mapping[str, ValueCounts], choices: Choices) -> Scales | None:
    """The scales of the first batch, which mostly are those of all rows."""
    _count_values(stream, tallies, {}, first=True)
    try:
        scales = Scales(_fitted(stream, tallies, choices, {})[1].values())
    except ValueError:
        return None
    return scales if len(scales.attributes()) <= FEW_ATTRIBUTES else None


def _attribute_counts(scale: ColumnScale, counts: pd.Series) -> ndarray:
    if not scale.attributes:
        return np.empty(0, np.int64)
    weights = counts.to_numpy()
    codes, crosses = scale.apply(CodedColumn(Coded(np.arange(len(counts)), counts.index, weights)))
    return crosses.take_objects(codes.astype(np.int64) % crosses.n_objects).weights(weights)


def survey(stream: Stream, choices: Choices, memory: int | None) -> Survey:
    """A pass starts again, with less to do, when a column's values or the patterns overflow.

    It starts again too when late rows show that a column of many numbers holds words.
    Without ``memory``, no patterns are collected.
    """
    if isinstance(choices.objects, str) and choices.objects not in stream.columns:
        raise unknown("column", choices.objects, stream.columns)
    crowded: dict[str, ValueCounts] = {}
    guessing, too_fine = stream.typed and memory is not None, None

    def fresh() -> dict[str, ValueCounts]:
        open_ = (header for header in stream.columns if header not in crowded)
        return {
            c: ValueCounts(c, choices.scales.get(c), partial(stream.expects_numbers, c))
            for c in open_
        }

    while True:
        guess = packer = None
        try:
            if guessing and not crowded and (guess := _guess(stream, tallies := fresh(), choices)):
                packer = Packer.of(guess, np.arange(len(guess.attributes())))
            shown: Shown = dict.fromkeys(crowded)
            patterns = _count_values(stream, tallies := fresh(), shown, packer, memory or 0)
            tallies = {header: crowded.get(header) or tallies[header] for header in stream.columns}
            counts, fitted = _fitted(stream, tallies, choices, shown)
            break
        except Miscounted as words:
            crowded = {c: tally for c, tally in crowded.items() if c not in words.args}
        except _Crowded:
            crowded |= {header: tally for header, tally in tallies.items() if tally.is_crowded}
        except TooManyPatterns:
            guessing, too_fine = False, guess
    sampled = {header: counts[header] for header in crowded if header in counts}
    fitted |= crowded_columns.refit(stream, sampled, fitted, choices.scales)
    scales = Scales(fitted.values())
    patterns, overflowed = patterns if guess == scales else None, too_fine == scales
    if any(scales[header].attributes for header in sampled):
        return Survey(scales, None, patterns, overflowed)
    # A scale may give the empty cells an attribute too.
    totals = [np.empty(0, np.int64)]
    for header, scale in scales.items():
        totals.append(_attribute_counts(scale, counts[header]))
        missing = tallies[header].n_rows - int(counts[header].to_numpy().sum())
        totals[-1][scale.crosses.row(scale.crosses.n_objects - 1)] += missing
    return Survey(scales, np.concatenate(totals), patterns, overflowed)
