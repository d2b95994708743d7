"""Excel workbooks, ``.xlsx``."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

lazy from openpyxl import Workbook, load_workbook
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell

from fca_explore.core.names import unknown
from fca_explore.core.progress import Progress
from fca_explore.core.values import label
from fca_explore.formats.source import Parts, Source
from fca_explore.formats.tabular.grid import Grid, Row
from fca_explore.formats.tabular.outline import trimmed

MAX_UNPACKED_BYTES = 2 << 30
MAX_CELLS = 50_000_000
_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
_GLANCE_ROWS = 50


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the stored ones are often wrong
    return (trimmed([label(value) for value in row]) for row in sheet.iter_rows(values_only=True))


def _holds_table(sheet: Any) -> bool:
    return any(len(row) - row.count("") > 1 for row in islice(_rows(sheet), _GLANCE_ROWS))


def _choose(source: Source, sheets: list[Any]) -> Any:
    """The sheet asked for, or else the first visible one that holds a table."""
    wanted, titles = source.options.sheet, [sheet.title for sheet in sheets]
    source.decide(sheets=tuple(titles), sheet=wanted or titles[0])
    if wanted is not None:
        if wanted in titles:
            return sheets[titles.index(wanted)]
        if isinstance(wanted, int) and 0 <= wanted < len(sheets):
            return sheets[wanted]
        raise _Refusal(source.error(str(unknown("sheet", wanted, titles))))
    sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(sheets) == 1:
        return sheets[0]
    tables = [sheet for sheet in sheets if _holds_table(sheet)] or sheets[:1]
    if len(tables) > 1:
        chosen, other = tables[0].title, tables[1].title
        source.note(f"the sheet {chosen!r} was read. For another pass sheet={other!r}.")
    return tables[0]


class _Refusal(Exception):
    """Carries one of our own errors past the handler for openpyxl's."""


def _load(source: Source) -> list[list[str]]:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            message = "it unpacks to more than the limit of 2 GiB. Save the sheet as CSV."
            raise _Refusal(source.beyond_limit(message))
    book = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    rows, width = [], 1
    with Progress("Reading", "rows") as progress:
        for row in _rows(_choose(source, book.worksheets)):
            rows.append(row)
            width = max(width, len(row))
            if len(rows) * width > MAX_CELLS or len(rows) > _MAX_ROWS:
                message = f"the limits for a sheet are {MAX_CELLS:,} cells and {_MAX_ROWS:,} rows."
                raise _Refusal(source.beyond_limit(f"{message} Save it as CSV.", len(rows)))
            progress.update(len(rows))
    return rows


class Worksheet(Grid):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
                self._rows = _load(source)
        except _Refusal as refusal:
            raise refusal.args[0] from None
        except Exception as error:  # openpyxl lets through whatever a damaged part causes
            raise source.error(
                "expected an intact .xlsx workbook. Save it as .xlsx or CSV, without a password."
            ) from error
        self._width = max(map(len, self._rows), default=0)

    def rows(self) -> Iterator[Row]:
        for number, cells in enumerate(self._rows, 1):
            yield number, cells + [""] * (self._width - len(cells))


def write(parts: Parts) -> bytes:
    if len(parts.objects) >= _MAX_ROWS or len(parts.attributes) >= _MAX_COLUMNS:
        raise ValueError(f"a sheet has only {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns")
    for name in map(str, (*parts.objects, *parts.attributes)):
        if ILLEGAL_CHARACTERS_RE.search(name):
            raise ValueError(f"the name {name!r} holds a control character")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("context")
    sheet.freeze_panes = "B2"

    def text(name: str) -> Cell:
        cell = WriteOnlyCell(sheet, name)
        cell.data_type, cell.number_format = "s", "@"  # never a formula, even when edited
        return cell

    sheet.append([None if parts.attributes else "name", *map(text, parts.attributes)])
    with Progress("Writing", "rows", len(parts.objects)) as progress:
        for done, (owner, marks) in enumerate(parts.marks("X", None)):
            sheet.append([text(owner), *marks])
            progress.update(done)
    book.save(content := io.BytesIO())
    return content.getvalue()
