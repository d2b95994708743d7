"""A CSV file in blocks of whole rows. Each block goes through the same code as a whole file."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from fca_explore.formats import catalogue
from fca_explore.formats.delimited import Delimited
from fca_explore.formats.source import ReadOptions, Source, detected
from fca_explore.formats.tabular import sheet
from fca_explore.formats.tabular.cell_types import tidied
from fca_explore.formats.tabular.outline import locate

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


def _pieces(raw: io.BufferedReader, encoding: str | None) -> Generator[bytes]:
    """The file as UTF-8. The first piece that is not ASCII shows its encoding."""
    decoder, size = None, HEAD_BYTES
    while data := raw.read(size) + raw.readline(_NEAR):  # so that its last sign is whole
        if decoder is None and (encoding or not data.isascii() or b"\0" in data):
            if (found := encoding or detected(data)["encoding"]) is None:
                raise UnicodeError("this is not text")
            decoder = codecs.getincrementaldecoder(found)()
        yield decoder.decode(data).encode() if decoder else data
        size = BLOCK_BYTES
    if decoder:
        yield decoder.decode(b"", final=True).encode()


def _blocks(file: Path, options: ReadOptions) -> Generator[bytes]:
    """UTF-8 that ends with a row; the first block is short."""
    try:
        with io.BufferedReader(pa.input_stream(file)) as raw:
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


class CsvFile:
    """One file's dialect and header, from its first block."""

    def __init__(self, path: Path, options: ReadOptions, first: Source | None = None) -> None:
        """What is lost in it is told to the ``first`` of several files."""
        self.path, self._blocks = path, partial(_blocks, path, options)
        with closing(self._blocks()) as blocks:
            head = Source(_name(self.path), next(blocks), replace(options, encoding="utf-8"))
        if first:
            head.notes, head.blanks = first.notes, first.blanks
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
            blanks=source.blanks,
        )
        grid, start = Delimited(block), max(1, self.outline.start - lines_before)
        cells = grid.columns(start, self._width)
        if is_last:
            cells = sheet.without_summary(grid, self.outline._replace(start=start), cells)
        return {header: cells[place] for header, place in self.places.items()}

    def parsers(self) -> Iterator[Callable[[], Cells]]:
        blocks, lines_before = self._blocks(), 0
        # The short head is not worth a batch of its own, which has a cost for each column.
        for data, following in pairwise(chain([b"".join(islice(blocks, 2))], blocks, [None])):
            assert data is not None
            yield partial(self._parse, data, lines_before, following is None)
            lines_before += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            if b"\r" in data:
                lines_before += data.count(b"\r") - data.count(b"\r\n")
