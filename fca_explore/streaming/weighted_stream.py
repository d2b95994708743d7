"""A stream whose rows have weights."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.core.weights import common_unit, in_units, unit_of
from fca_explore.core.wording import plural
from fca_explore.formats.source import Source
from fca_explore.formats.tabular.weights import all_zero, checked
from fca_explore.scaling.column import Column
from fca_explore.streaming.stream import Absorb, Batch, Job, Stream


class _Seen(NamedTuple):
    """A batch's positive weights, in brief."""

    n_rows: int
    common: float | None
    lightest: float
    total: float


def _look(source: Source, header: str, batch: Batch) -> _Seen | None:
    weights = checked(source, header, batch[header].cells)
    if not len(weights := weights[weights > 0]):
        return None
    return _Seen(len(weights), common_unit(weights), weights.min(), weights.sum())


def _rows_of(batch: Batch, kept: ndarray, header: str) -> Column:
    return Column(batch[header].cells.iloc[kept].reset_index(drop=True))


def _with_weights[T](job: Job[T], source: Source, header: str, unit: float, batch: Batch) -> T:
    weights = checked(source, header, batch[header].cells)
    kept = np.flatnonzero(weights)
    column = batch.__getitem__ if weights.all() else partial(_rows_of, batch, kept)
    return job(Batch(len(kept), column, batch.is_remote, in_units(weights[kept], unit)))


class WeightedStream(Stream):
    """Some ``columns`` of the rows that weigh anything. It takes a pass to find the unit."""

    def __init__(self, whole: Stream, header: str, columns: Collection[str]) -> None:
        """The ``whole`` stream's types are settled."""
        self.whole, self.name, self.columns, self._header = whole, whole.name, (*columns,), header
        source = Source(whole.name, b"")
        found: list[_Seen | None] = []
        whole.run("Reading weights", [header], partial(_look, source, header), found.append)
        seen = [*filter(None, found)]
        if whole.n_rows and not seen:
            raise all_zero(source, header)
        self.n_rows, unit = sum(part.n_rows for part in seen), 1.0
        self.n_left_out = (whole.n_rows or 0) - self.n_rows
        if seen:
            _, commons, lightest, totals = zip(*seen, strict=True)
            common = None if None in commons else common_unit(np.array(commons))
            unit = unit_of(common, min(lightest), sum(totals))
        self._weighing = source, header, unit

    @property
    def passes(self) -> int:  # type: ignore[override]
        return self.whole.passes

    @property
    def notes(self) -> tuple[str, ...]:
        rows = f"Left out: {plural(self.n_left_out, 'row')} with weights= of 0."
        said = f"The column {self._header!r} weights the rows, and has no attributes."
        return self.whole.notes + ((said, rows) if self.n_left_out else (said,))

    def run[T](
        self,
        title: str,
        columns: Collection[str],
        job: Job[T],
        absorb: Absorb[T],
        first: bool = False,
    ) -> None:
        weighted = partial(_with_weights, job, *self._weighing)
        self.whole.run(title, {*columns, self._header}, weighted, absorb, first)
