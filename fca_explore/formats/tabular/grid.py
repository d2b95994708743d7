"""Rows of text cells, as a CSV file and a worksheet both are."""

import re
from collections.abc import Iterator
from itertools import islice

lazy import pyarrow as pa

from fca_explore.core.progress import Progress
from fca_explore.core.values import MARKS, PADDING, tidy
from fca_explore.formats.source import Source, quoted

type Row = tuple[int, list[str]]  # its line, and its cells
ASCII_PADDING = "".join(filter(str.isascii, PADDING))
_BATCH_CELLS = 200_000
_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*")


def is_blank(cells: list[str]) -> bool:
    return not any(map(tidy, cells))


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def n_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def is_data(cell: str) -> bool:
    """Whether a cell is a number or a yes/no mark, as headers seldom are."""
    return bool(cell.casefold() in MARKS or _NUMERIC.fullmatch(cell))


def without_margin(rows: list[Row]) -> list[list[str]]:
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    return [cells[margin:] for _, cells in rows]


class Grid:
    separator = ""

    def __init__(self, source: Source) -> None:
        self.source = source

    def rows(self) -> Iterator[Row]:
        """All rows from the top, blank ones too, with their cells as they stand."""
        raise NotImplementedError

    def body(self, line: int) -> Iterator[Row]:
        """The rows from ``line`` on."""
        return (row for row in self.rows() if row[0] >= line)

    def name(self, cell: str) -> str:
        """The name that a header cell, or a cell in the column of names, stands for."""
        return tidy(cell)

    def columns(self, line: int, width: int) -> list[pa.ChunkedArray]:
        """The rows from ``line`` on as Arrow columns, without the blank ones."""
        chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        rows = self._filled(line)
        with Progress("Reading", "lines") as progress:
            while batch := list(islice(rows, max(64, _BATCH_CELLS // width))):
                even = [row[1] if len(row[1]) == width else self._fit(row, width) for row in batch]
                for column, cells in zip(chunks, zip(*even, strict=True), strict=True):
                    column.append(pa.array(cells, pa.large_string()))
                progress.update(batch[-1][0])
        return [pa.chunked_array(column, pa.large_string()) for column in chunks]

    def _filled(self, line: int) -> Iterator[Row]:
        n_blank = 0
        for row in self.body(line):
            if not is_blank(row[1]):
                yield row
            elif len(row[1]) > 1:  # an empty line is no row
                n_blank += 1
        self.source.note_blanks(line, n_blank)

    def _fit(self, row: Row, width: int) -> list[str]:
        line, cells = row
        if not is_blank(cells[width:]):
            raise self.source.error(
                f"expected {width} cells, as in the header, but found {quoted(cells[width:])} "
                "after them. Put quotes around a value that holds the separator or, if the rows "
                "are lists of items, pass kind='baskets'.",
                line,
                "kind",
            )
        return cells[:width] + [""] * (width - len(cells))

    def line_of(self, start: int, place: int, text: str) -> int | None:
        """The first line from ``start`` whose cell ``place`` holds ``text``."""
        found = (n for n, cells in self.body(start) if text in map(tidy, cells[place : place + 1]))
        return next(found, None)
