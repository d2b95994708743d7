"""CSV files in blocks of whole rows. Each block goes through the same code as a whole file."""

import codecs
import re
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fca_explore.core.values import MARKS, are_marks, label, tidy
from fca_explore.formats import catalogue
from fca_explore.formats.delimited import Delimited
from fca_explore.formats.source import ReadOptions, Source, detected
from fca_explore.formats.tabular import order_lines, shaping, sheet, surveys, vocabulary
from fca_explore.formats.tabular.cell_types import Typist, tidied
from fca_explore.formats.tabular.outline import Outline, locate
from fca_explore.scaling.column import Coded, CodedColumn, Column, TextColumn, encode_texts
from fca_explore.scaling.profile import MANY, Profile
from fca_explore.scaling.scales import Scales
from fca_explore.scaling.spellings import NOT_AVAILABLE
from fca_explore.streaming.settled import by_witnesses
from fca_explore.streaming.stream import (
    Batch,
    FileStream,
    Loaders,
    Miscounted,
)

_ANCHORS = 2000
BLOCK_BYTES = 1 << 24
HEAD_BYTES = 1 << 20
_NEAR = 4096
_COMPRESSED = (".gz", ".bz2", ".zst", ".lz4")

type Cells = dict[str, pa.ChunkedArray]


@dataclass
class _Block(Source):
    """Part of a file, whose messages give the file's line numbers."""

    lines_before: int = 0

    def _at(self, message: str, line: int | None) -> str:
        return super()._at(message, line and line + self.lines_before)


def _name(file: Path) -> str:
    return str(file.with_suffix("") if file.suffix in _COMPRESSED else file)


def _row_end(data: bytes, separator: str) -> int:
    """The place after the last line end outside quotes; 0 if there is none.

    As for the parser, CR and LF both end lines, and only a cell's first sign can open a quote.
    """
    last = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1  # a final CR may be half of CRLF
    if (quote := data.rfind(b'"', 0, last)) < 0:
        return last
    sign = re.escape(separator.encode()[-1:])
    cell = rb' *+(?:"(?:[^"]++|"")*+"|(?!"))[^%b\r\n]*+' % sign
    rows = re.compile(rb'(?:[^"\r\n]*+[\r\n]|%b(?:%b%b)*+[\r\n])*+' % (cell, sign, cell))
    # No quote is open after one that stands alone inside a cell, so reading may start there.
    closed = re.compile(rb'[^%b\r\n "]"(?!")' % sign).search(data, max(0, quote - _NEAR), last)
    if not closed and data.count(b'"') == 2 * data.count(b'""'):  # only empty texts are quoted
        return last
    stop = next(re.compile(rb"[\r\n]").finditer(data, quote)).end()
    for start in (closed.start(), 0) if closed else (0,):
        if (found := rows.match(data, start, stop)) and found.end() > start:
            return last if found.end() == stop else found.end()
    # A quote that is never closed must not gather the whole file. The parser will point at it.
    return last if len(data) > 2 * BLOCK_BYTES else 0


def _detected(data: bytes) -> str:
    if (found := detected(data)["encoding"]) is None:
        raise UnicodeError("this is not text")
    return found


def _pieces(raw: pa.NativeFile, encoding: str | None) -> Generator[bytes]:
    """The file as UTF-8. The first piece that is not ASCII shows its encoding."""
    data = raw.read(HEAD_BYTES)
    while data and not encoding and data.isascii() and b"\0" not in data:
        yield data
        data = raw.read(BLOCK_BYTES)
    if data and not encoding:
        data += raw.read(_NEAR)  # so that the first such sign is whole
        first = re.search(rb"[^\x01-\x7f]", data)
        encoding = _detected(data[max(first.start() - _NEAR, 0) if first else 0 :][:HEAD_BYTES])
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    while data:
        yield decoder.decode(data).encode()
        data = raw.read(BLOCK_BYTES)
    yield decoder.decode(b"", final=True).encode()


def _blocks(file: Path, options: ReadOptions) -> Generator[bytes]:
    """UTF-8 that ends with a row; the first block is short."""
    try:
        with pa.input_stream(file) as raw:
            pieces = filter(None, _pieces(raw, options.encoding))
            data = next(pieces, b"")
            grid = Delimited(Source(_name(file), data, replace(options, encoding="utf-8")))
            for more in pieces:
                if end := _row_end(data, grid.separator):
                    yield data[:end]
                data = data[end:] + more
            yield data
    except (UnicodeError, LookupError, OSError) as error:
        way = "Export it again" if isinstance(error, OSError) else "Pass another encoding="
        raise ValueError(f"{file}: {error}. {way}.") from None


def _as_cells(texts: Iterable[str]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(list(texts), pa.large_string())])


def _as_words(cells: pa.ChunkedArray) -> Column:
    return Column(tidied(cells).to_pandas())


def _cast(cells: pa.ChunkedArray, kind: pa.DataType) -> pd.Series | None:
    """Arrow's quick reading, if every cell is a finite number or an ISO date."""
    with suppress(pa.ArrowInvalid):
        values = pc.if_else(pc.equal(cells, ""), None, cells).cast(kind)
        if kind != pa.float64() or pc.all(pc.is_finite(values)).as_py():
            return values.to_pandas()
    return None


class _ColumnTyping:
    """A column's type, decided once. ``read`` applies it to a block, or gives texts until then."""

    def __init__(
        self, grid: Delimited, outline: Outline, header: str, place: int, gap_words: set[str]
    ) -> None:
        self._gap_words = gap_words
        self._grid, self._layout, self._where = grid, outline, (header, place)
        self._is_name = not header or header == grid.source.options.objects
        self.read: Callable[[pa.ChunkedArray], Column] = TextColumn
        self.notes: list[str] = []

    def _typist(self, notes: list[str]) -> Typist:
        """With the column's own list its decisions are kept, and with any other they are not."""
        source = self._grid.source
        records = source.records if notes is self.notes else []
        return Typist(Delimited(replace(source, notes=notes, records=records)), self._layout)

    def find_gap_words(self, counts: pd.Series) -> set[str]:
        """The spellings, such as NA, that stand for missing numbers in this column."""
        texts, typist = [tidy(text) for text in counts.index.tolist()], self._typist([])
        if not self._is_name and not NOT_AVAILABLE.isdisjoint(map(str.casefold, texts)):
            typist.values(*self._where, texts, counts.to_numpy())
        return typist.gap_words

    def looks_numeric(self, cells: pa.ChunkedArray) -> bool:
        try:
            typed = self._typist([]).column(*self._where, cells[:_ANCHORS])
        except ValueError:  # ambiguous numbers or dates, which later rows may settle
            return True
        return typed.cells.dtype.kind in "iufMm"

    def holds_words(self, witnesses: pd.Series) -> bool:
        return self._measured(witnesses, []) is None

    def settle(self, counts: pd.Series, witnesses: pd.Series | None) -> pd.Series:
        """Fix the type, and turn counts of texts into those of values.

        ``witnesses`` stand for a column of which only a sample was counted.
        """
        values = self._from_all(counts) if witnesses is None else self._from_some(counts, witnesses)
        return pd.Series(counts.to_numpy(), values).groupby(level=0, sort=False).sum()

    def _typed(self, counts: pd.Series, notes: list[str]) -> pd.Series | None:
        if self._is_name:
            return None
        texts = [tidy(text) for text in counts.index.tolist()]
        return self._typist(notes).values(*self._where, texts, counts.to_numpy())

    def _measured(self, counts: pd.Series, notes: list[str]) -> pd.Series | None:
        typed = self._typed(counts, notes)
        return None if typed is None or typed.dtype.kind == "O" else typed

    def _from_all(self, counts: pd.Series) -> pd.Index:
        texts = [tidy(text) for text in counts.index.tolist()]
        typed = self._typed(counts, self.notes)
        words = pd.Index([text or None for text in texts], dtype=object)
        values = words if typed is None else pd.Index(typed)
        typist = self._typist(self.notes)
        typist.gap_words = self._gap_words
        if values.dtype.kind == "O" and (gaps := typist.gaps_among(self._where[0], values)):
            typist.source.note_missing(self._where[0], gaps)
            values = values.where(~values.isin(gaps))
            typed = values.to_series()

        def look_up(cells: pa.ChunkedArray) -> Column:
            codes, found, times = encode_texts(cells)
            return CodedColumn(Coded(codes, values.take(counts.index.get_indexer(found)), times))

        self.read = look_up
        return pd.Index(texts, dtype=object) if typed is None else values

    def _from_some(self, counts: pd.Series, witnesses: pd.Series) -> pd.Index:
        cells = _as_cells(counts.index)
        typed = self._measured(witnesses, self.notes)
        if typed is None:
            self.read = _as_words
            return pd.Index(self.read(cells).cells)
        valid = typed.notna().to_numpy()
        anchors, strays = _as_cells(witnesses.index[valid]), witnesses.index[~valid]
        kind = pa.timestamp("us") if typed.dtype.kind == "M" else pa.float64()
        if _cast(anchors, pa.int64()) is not None:  # so they do not show what a point would mean
            kind = pa.int64()
        quick = _cast(anchors, kind)
        is_plain = quick is not None and np.array_equal(quick, typed.dropna())
        is_plain &= self._grid.source.options.missing is None
        is_plain &= all(_cast(_as_cells([text]), kind) is None for text in strays if text)

        def convert(cells: pa.ChunkedArray) -> Column:
            if is_plain and (values := _cast(cells, kind)) is not None:
                return Column(values)
            source, measure = self._grid.source, partial(self._measured, notes=[])
            coded, are_dates = encode_texts(cells), typed.dtype.kind == "M"
            return by_witnesses(source, self._where[0], coded, witnesses, measure, are_dates)

        self.read = convert
        return pd.Index(convert(cells).cells)


class _CsvFile:
    """One file's dialect and header, from its first block."""

    def __init__(self, path: Path, options: ReadOptions, notes: list[str]) -> None:
        self.path, self._blocks = path, partial(_blocks, path, options)
        with closing(self._blocks()) as blocks:
            head = Source(_name(self.path), next(blocks), replace(options, encoding="utf-8"), notes)
        if catalogue.detect(head) not in ("csv", "tsv"):
            raise head.error("fca.scan reads Parquet and CSV. Open this with fca.read_context.")
        self.grid = Delimited(head)
        outline = locate(self.grid)
        if outline.kind not in ("table", "cross"):
            raise head.error(
                f"its rows read as {outline.kind}, and fca.scan needs a table. Pass kind='table' "
                "if it is one. Baskets can be scanned as a Parquet column of lists.",
                option="kind",
            )
        self.outline, headers = sheet.table_head(self.grid, outline)
        self._width = len(headers)
        cells = self.grid.columns(self.outline.start, self._width)
        # Columns left of the table are a margin. Others without a header may fill up later.
        filled = (k for k, c in enumerate(cells) if headers[k] or tidied(c).null_count < len(c))
        self.places = sheet.named_places(headers, range(next(filled, 0), self._width))
        self.optional = {c for c, k in self.places.items() if not (headers[k] and outline.header)}
        self.head_cells = {header: cells[place] for header, place in self.places.items()}
        self._options = replace(head.options, separator=self.grid.separator)

    def _parse(self, data: bytes, lines_before: int, is_last: bool) -> Cells:
        source = self.grid.source
        block = _Block(
            _name(self.path),
            data,
            self._options,
            source.notes,
            lines_before,
            records=source.records,
        )
        grid, start = Delimited(block), max(1, self.outline.start - lines_before)
        cells = grid.columns(start, self._width)
        if is_last:
            cells = sheet.without_summary(grid, self.outline._replace(start=start), cells)
        return {header: cells[place] for header, place in self.places.items()}

    def parsers(self) -> Iterator[Callable[[], Cells]]:
        lines_before = 0
        for data, following in pairwise(chain(self._blocks(), [None])):
            assert data is not None
            yield partial(self._parse, data, lines_before, following is None)
            lines_before += data.count(b"\n")
            if b"\r" in data:
                lines_before += data.count(b"\r") - data.count(b"\r\n")


class CsvStream(FileStream):
    """Until ``settle_types``, every cell is text."""

    typed = False

    def __init__(self, files: list[Path], options: ReadOptions) -> None:
        super().__init__(files)
        self._options = options
        self._told: tuple[str, ...] = ()
        self._texts: dict[str, set[str]] = {}
        self._first = first = _CsvFile(files[0], options, [])
        self._gap_words: set[str] = set()
        self._typing = {
            header: _ColumnTyping(first.grid, first.outline, header, place, self._gap_words)
            for header, place in first.places.items()
        }
        self.source = source = first.grid.source
        head = {header: _as_words(cells) for header, cells in first.head_cells.items()}
        if isinstance(options.missing, Mapping):
            for header in options.missing:
                source.check_column(header, head, "missing")
        self._parts = surveys.regrouped(source, head)
        self.columns = tuple(self._parts)
        cells = {header: head[header] for header, parts in self._parts.items() if not parts}
        # A column that is empty so far may fill up later, so only free texts are known by now.
        self.unscaled = {
            h: why
            for h, why in surveys.unscaled(source, cells).items()
            if vocabulary.asks_for_text(h)
        }
        self.numeric = {c for c in cells if self._typing[c].looks_numeric(first.head_cells[c])}

    def _column(self, cells: Cells, header: str) -> Column:
        if not (parts := self._parts[header]):
            return self._typing[header].read(cells[header])
        options = {part: _as_words(cells[part]) for part in parts}
        for part, column in options.items():
            if not surveys.only_ticks(column, parts[part]):
                raise self.source.error(
                    f"the column {part!r} ticks an option in its first rows, and has other values "
                    f"later. Pass scales={{{part!r}: 'nominal'}}.",
                    option="scales",
                )
        return surveys.answers(header, parts, options)

    def _loaders(self, columns: Sequence[str]) -> Loaders:
        def load(parse: Callable[[], Cells]) -> Batch:
            cells = parse()
            return Batch(len(next(iter(cells.values()))), partial(self._column, cells))

        self.check_unchanged()
        for path in self.files:
            notes = self._first.grid.source.notes
            file = self._first if path == self.files[0] else _CsvFile(path, self._options, notes)
            differing = file.places.keys() ^ self._first.places.keys()
            self.check_columns(path, tuple(differing.symmetric_difference(self.columns)))
            yield from (partial(load, parse) for parse in file.parsers())

    def settle_types(
        self, counts: dict[str, pd.Series], crowded: Mapping[str, pd.Series | None]
    ) -> dict[str, pd.Series]:
        hoped = {c: seen for c, seen in crowded.items() if c in self.numeric and seen is not None}
        if words := [c for c, seen in hoped.items() if self._typing[c].holds_words(seen)]:
            self.numeric = set(self.numeric).difference(words)
            raise Miscounted(*words)
        texts = {header: found for header, found in counts.items() if not self._parts[header]}
        self._texts = {
            c: {tidy(label(value)) for value in found.index[: MANY + 1]}
            for c, found in counts.items()
        }
        for header, found in texts.items():
            seen = crowded.get(header)
            self._gap_words |= self._typing[header].find_gap_words(found if seen is None else seen)
        settled = {
            header: self._typing[header].settle(found, crowded.get(header))
            if header in texts
            else found
            for header, found in counts.items()
            if header not in self._first.optional or any(map(tidy, found.index))
        }
        first = next(iter(settled), "")
        owner = self._options.objects if isinstance(self._options.objects, str) else first
        if owner in crowded or (owner in settled and settled[owner].max() == 1):
            cells = {header: found for header, found in settled.items() if header != owner}
            order_lines.refuse_counts(self.source, owner, cells, self.n_rows or 0, False)
        return settled

    def _are_crosses(self, headers: Iterable[str]) -> bool:
        texts = set().union(*(self._texts[header] for header in headers))
        said = {MARKS.get(text.casefold()) for text in texts}
        return bool(texts) and are_marks(texts) and not said >= {None, False}

    def crosses(self, columns: dict[str, Column]) -> Collection[str]:
        """Marks are judged together here: beside columns of T and F, one of only F says no."""
        first, *rest = columns
        options = self._options
        if options.scales is not None or options.kind == "table" or not self._are_crosses(rest):
            return ()
        marks = [first, *rest] if first and self._are_crosses([first]) else rest
        few = {header: columns[header] for header in [first, *rest[:2]]}
        found = sheet.find_names(self._first.grid, self._first.outline.kind, few, set(marks))
        if found == first:
            self._typing[first].notes.clear()
            return rest
        return marks if found is None and first in marks else ()

    def naming(self, columns: dict[str, Column], scales: Mapping[str, object] | None) -> str | None:
        few = {c: column for c, column in columns.items() if c and len(column.counts) <= MANY}
        marks = {c for c, column in few.items() if Profile(c, column.counts).is_yes_no}
        found = sheet.find_names(self._first.grid, self._first.outline.kind, columns, marks)
        if found is not None:
            self._typing[found].notes.clear()
            self.source.named_by(found)
        return found

    def gathered(self) -> Source:
        """The file with all that was decided of it."""
        source = self.source
        # Each pass makes the same notes again.
        notes = set(source.notes).union(*(typing.notes for typing in self._typing.values()))
        return replace(
            source, notes=list(notes), decided=source.decided | {"encoding": self._options.encoding}
        )

    def conclude(self, scales: Scales) -> None:
        for header in self.columns:
            if header in scales or header == self._options.weights:
                continue
            is_empty = header in self._first.optional and not any(self._texts[header])
            if not is_empty and header != self.source.decided.get("objects"):
                self._typing[header].notes.clear()
                self.source.named_by(header)
        self._told = shaping.told(self.gathered(), scales, self.unscaled)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._told

    def warn(self, stacklevel: int) -> None:
        self.gathered().warn(stacklevel + 1)
