"""Parquet files and Dask frames through the steps that a DataFrame takes in memory.

The first pass counts the cells as they are stored, and the steps run on those counts. Only if
they change a column does counting start again, with each batch read accordingly.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
lazy import pyarrow as pa

from fca_explore.formats.source import ReadOptions, Source
from fca_explore.formats.tabular import frames, order_lines, shaping, surveys
from fca_explore.formats.tabular.frames import FrameTypes
from fca_explore.formats.tabular.header import hints_at_export
from fca_explore.formats.tabular.missing import masked, missing_codes
from fca_explore.scaling.column import Coded, CodedColumn, Column, spread
from fca_explore.scaling.scales import Scales
from fca_explore.streaming import witnesses
from fca_explore.streaming.stream import (
    Absorb,
    Batch,
    Job,
    Miscounted,
    Stream,
    Tick,
)
from fca_explore.streaming.survey import Choices, survey

_SAMPLE = 2000
_HEAD_ROWS = 3

type Readers = dict[str, Callable[[Column], Column]]
type Questions = dict[str, dict[str, str]]


def _in_brief(counts: pd.Series, has_gaps: bool) -> Column:
    """A cell for each value, and last a missing one if there are any, with the real counts."""
    codes = np.append(np.arange(len(counts)), np.full(int(has_gaps), -1))
    return CodedColumn(Coded(codes, counts.index, counts.to_numpy()))


def _looked_up(texts: pd.Index, values: pd.Series, column: Column) -> Column:
    codes, found, counts = column.coded
    places = texts.get_indexer(found)
    if not len(found) or (places[counts > 0] < 0).any():  # only blanks are unknown
        return Column(pd.Series(values.array.take(np.append(places, -1)[codes], allow_fill=True)))
    return spread(values.take(places).reset_index(drop=True), codes, counts)


def _without(codes: set[str], column: Column) -> Column:
    found = masked(column, codes)
    return column if found is None else Column(found[0].infer_objects())


def _measured(types: FrameTypes, header: str, counts: pd.Series) -> pd.Series | None:
    texts = [text.strip() for text in counts.index.tolist()]
    values = types.values(header, 0, texts, counts.to_numpy())
    return None if values is None or values.dtype.kind not in "iufMm" else values


def _converted(
    source: Source, header: str, seen: pd.Series, are_dates: bool, column: Column
) -> Column:
    measure = partial(_measured, FrameTypes(Source("", b"", source.options)), header)
    return witnesses.converted(source, header, column.coded, seen, measure, are_dates)


def _witnesses(header: str, batch: Batch) -> pd.Series:
    texts = pa.array(batch[header].cells.astype("str"), pa.large_string(), from_pandas=True)
    return witnesses.of_cells(pa.chunked_array(texts))


def _on_batch[T](job: Job[T], readers: Readers, questions: Questions, stored: Batch) -> T:
    def typed(header: str) -> Column:
        return readers[header](stored[header]) if header in readers else stored[header]

    def column(header: str) -> Column:
        if parts := questions.get(header):
            return surveys.answers(header, parts, {part: typed(part) for part in parts})
        return typed(header)

    return job(Batch(stored.n_rows, column, stored.is_remote))


class FrameStream(Stream):
    def __init__(self, stored: Stream, empty: pd.DataFrame, options: ReadOptions) -> None:
        """``empty`` has the columns and the index of the ``stored`` table, and no rows."""
        self._stored, self._empty = stored, empty
        self.name, self.columns, self.n_rows = stored.name, stored.columns, stored.n_rows
        self.named_by_index = stored.named_by_index
        self.source = Source(self.name, b"", options)
        self.source.decide(kind="table", columns=self.columns)
        self._readers: Readers = {}
        self._questions: Questions = {}
        self._counts: dict[str, pd.Series] = {}
        self._crowded: Collection[str] = ()
        self._is_settled = False
        self.unscaled = surveys.in_own_words(self.columns)
        self._told: tuple[str, ...] = ()
        scales = options.scales
        named = set(map(str, scales)) if isinstance(scales, Mapping) else set()
        if named - set(self.columns) or (isinstance(scales, Scales) and set(self.columns) - named):
            # They may name questions, which only the rows show.
            ignored = dict.fromkeys(self.columns, "ignore")
            survey(self, Choices(ignored, dict.fromkeys(named), options.objects), 0)

    def _run[T](
        self, columns: Sequence[str], job: Job[T], absorb: Absorb[T], tick: Tick, first: bool
    ) -> None:
        parts = {part for header in columns for part in self._questions.get(header) or [header]}
        readers = {header: read for header, read in self._readers.items() if header in parts}
        if readers or self._questions:
            job = partial(_on_batch, job, readers, self._questions)
        self._stored._run([c for c in self._stored.columns if c in parts], job, absorb, tick, first)

    def settle_types(
        self, counts: dict[str, pd.Series], crowded: Mapping[str, pd.Series | None]
    ) -> dict[str, pd.Series]:
        if self.passes and not self._is_settled:  # before that, the counts are of one batch
            self._counts, self._crowded = self._stored.settle_types(counts, crowded), set(crowded)
            if (objects := self.source.options.objects) is not None:
                self._settle(next(iter(counts), None) if objects is True else objects or None)
        return counts

    def naming(self, columns: dict[str, Column], scales: Mapping[str, object] | None) -> str | None:
        """As in memory, the names are found first, and keep their spelling."""
        if self._is_settled:
            return self.source.decided.get("objects")
        found = super().naming(columns, scales)
        if self.passes:
            self._settle(found)
        return found

    def _settle(self, naming: str | None) -> None:
        source, counts, self._counts = self.source, self._counts, {}
        self._is_settled = True
        self._refuse_header_rows(counts)
        stored = {
            header: _in_brief(found, found.sum() < (self.n_rows or 0))
            for header, found in counts.items()
            if header != naming and header not in self._crowded
        }
        if not self._crowded or set(self._crowded) == {self.columns[0]}:
            self._refuse_crosstab(counts, naming)
        if naming is not None:
            source.named_by(naming)
        types = FrameTypes(source)
        crowded = [header for header in counts if header != naming and header not in stored]
        for header in crowded:
            self._type_crowded(types, header, counts[header])
        typed = types.all(stored)
        for header, column in stored.items():
            if typed[header] is column:
                continue
            if frames.holds_texts(column):
                values = typed[header].cells[: len(counts[header])]
                self._readers[header] = partial(_looked_up, counts[header].index, values)
            else:
                self._readers[header] = partial(_without, source.gaps[header])
        for header in set(crowded).difference(self._readers):
            words = types.gap_words if counts[header].index.dtype.kind == "O" else ()
            if codes := missing_codes(source.options, header) | types.gaps_among(header, words):
                self._readers[header] = partial(_without, codes)
        headers = surveys.regrouped(source, typed)
        self._questions = {header: parts for header, parts in headers.items() if parts}
        asked = {part: h for h, parts in self._questions.items() for part in parts}
        self.columns = tuple(dict.fromkeys(asked.get(header, header) for header in self.columns))
        if self._readers or self._questions:
            raise Miscounted(*self._readers)

    def _type_crowded(self, types: FrameTypes, header: str, sample: pd.Series) -> None:
        """If a sample of very many texts reads as numbers or dates, a pass tells whether all do."""
        sample = sample.iloc[:: len(sample) // _SAMPLE + 1]
        quiet = Source(self.name, b"", self.source.options)
        if not frames.holds_texts(_in_brief(sample, False)):
            return
        if _measured(FrameTypes(quiet), header, sample) is None:
            return
        seen = sample.iloc[:0]

        def absorb(found: pd.Series) -> None:
            nonlocal seen
            seen = witnesses.merged(seen, found)

        self.run("Finding types", [header], partial(_witnesses, header), absorb)
        if (values := _measured(types, header, seen)) is not None:
            quiet = Source(self.name, b"", self.source.options)
            self._readers[header] = partial(
                _converted, quiet, header, seen, values.dtype.kind == "M"
            )

    def _refuse_header_rows(self, counts: Mapping[str, pd.Series]) -> None:
        firsts = (value for found in counts.values() for value in found.index[: _HEAD_ROWS + 1])
        if not any(isinstance(value, str) and hints_at_export(value) for value in firsts):
            return
        columns, heads = self.columns, list[pd.DataFrame]()

        def head(batch: Batch) -> pd.DataFrame:
            return pd.DataFrame({c: batch[c].cells.array[:_HEAD_ROWS] for c in columns})

        self.run("Looking", columns, head, heads.append, first=True)
        if heads and not self.named_by_index and frames.holds_header(self.source, heads[0]):
            raise self.source.error(
                "its first rows are the rest of a survey's header. Scan the exported CSV file "
                "itself, or load the table and use Context.from_dataframe."
            )

    def _refuse_crosstab(self, counts: Mapping[str, pd.Series], naming: str | None) -> None:
        first, owner = self.columns[0], naming or self._empty.index.name
        cells = {header: found for header, found in counts.items() if header != naming}
        if owner is None and (first in self._crowded or counts[first].max() == 1):
            owner, cells = first, {c: found for c, found in cells.items() if c != first}
        is_crosstab = self._empty.columns.name is not None and (naming or self.named_by_index)
        order_lines.refuse_counts(
            self.source, str(owner), cells, self.n_rows or 0, bool(is_crosstab)
        )

    def conclude(self, scales: Scales) -> None:
        self._told = shaping.told(self.source, scales, self.unscaled)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._told

    def warn(self, stacklevel: int) -> None:
        self.source.warn(stacklevel + 1)
