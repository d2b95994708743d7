"""Workbooks. calamine reads ``.xlsx``, ``.xls`` and ``.ods``, and openpyxl writes ``.xlsx``."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import ParseError

lazy import python_calamine as calamine
lazy from openpyxl import Workbook

from fca_explore.core.errors import LimitError
from fca_explore.core.names import unknown
from fca_explore.core.progress import Progress
from fca_explore.core.values import label
from fca_explore.core.wording import listed, plural
from fca_explore.formats import workbook_parts
from fca_explore.formats.source import Parts, ReadingError, Source, quoted
from fca_explore.formats.tabular.grid import Grid, Row, n_filled
from fca_explore.formats.text_cells import MAX_COLUMNS, MAX_ROWS, fits_cell, text_cell

MAX_CELLS = 50_000_000
_GLANCE_ROWS = 50
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    StopIteration,
    ValueError,
    OSError,
    EOFError,
    RuntimeError,
)


def _text(cell: object) -> str:
    if type(cell) is float and cell:  # most cells; spelled as by label, in a third of its time
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, calamine.CellError) else label(cell)


def _check_extent(source: Source, n_rows: int, n_columns: int) -> None:
    if n_rows * n_columns > MAX_CELLS or n_rows > MAX_ROWS:
        message = f"the limits for a sheet are {MAX_CELLS:,} cells and {MAX_ROWS:,} rows."
        raise source.beyond_limit(f"{message} Save it as CSV.")


class _Sheet:
    def __init__(self, source: Source, book: calamine.CalamineWorkbook, title: str) -> None:
        self.source, self.title = source, title
        self._extent = workbook_parts.extent(source, title)
        _check_extent(source, self._extent.n_rows, self._extent.n_columns)
        try:
            self._cells = book.get_sheet_by_name(title, load_merged_cells=True)
            self._merged = self._cells.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            self._cells = book.get_sheet_by_name(title, load_merged_cells=False)
            self._merged = workbook_parts.ods_merges(source, title)
        n_rows, n_columns = (last + 1 for last in self._cells.end or (0, 0))
        _check_extent(source, n_rows, n_columns)

    def _texts(self, n_rows: int | None = None) -> list[list[str]]:
        rows = self._cells.to_python(False, n_rows, preserve_errors=True)
        with Progress("Reading", "rows", len(rows)) as progress:
            texts = []
            for row in rows:
                texts.append([cell if type(cell) is str else _text(cell) for cell in row])
                progress.update(len(texts))
        return texts

    def holds_table(self) -> bool:
        top = (self._cells.start or (0, 0))[0]
        return any(n_filled(row) > 1 for row in self._texts(top + _GLANCE_ROWS))

    def rows(self) -> list[list[str]]:
        rows = self._texts()
        self._fill_merged(rows)
        self._note_formulas(rows)
        return rows

    def _fill_merged(self, rows: list[list[str]]) -> None:
        """A merged cell's value goes to all its cells, except in titles, headers and footnotes."""
        header = next((i for i, row in enumerate(rows) if n_filled(row) > 1), 0)
        first = 0 if self.source.options.header is False else header + 1
        count = 0
        for (top, left), (bottom, right) in self._merged:
            if (
                first <= top < len(rows)
                and left < len(rows[top])
                and (right == left or n_filled(rows[top]) > 1)
            ):
                count += 1
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
        if count:
            self.source.record(
                f"{plural(count, 'merged cell')} gave a value to each cell it covers."
            )

    def _note_formulas(self, rows: list[list[str]]) -> None:
        """A column with nothing but such formulas loses its header, and so is left out."""
        if not (unstored := self._extent.unstored):
            return
        lost = []
        for place in sorted({place for _, place in unstored}):
            filled = [row for row in rows if any(row[place : place + 1])]
            if len(filled) == 1:
                lost.append(repr(filled[0][place]))
                filled[0][place] = ""
        columns = f" Left out: {listed(lost)}." if lost else ""
        self.source.note(
            f"no value is stored for {plural(len(unstored), 'formula')}, which count as missing."
            f"{columns} Open the workbook in a spreadsheet, and save it again.",
            unstored[0][0] + 1,
        )


def _choose(source: Source, book: calamine.CalamineWorkbook) -> _Sheet:
    """The sheet asked for, or else the first visible one that holds a table."""
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    wanted, titles = source.options.sheet, [sheet.name for sheet in sheets]
    source.decide(sheets=tuple(titles))
    if wanted is not None:
        if wanted not in titles and str(wanted).isdecimal() and int(wanted) < len(titles):
            wanted = titles[int(wanted)]
        if wanted not in titles:
            raise source.error(str(unknown("sheet", wanted, titles)), option="sheet")
        return _Sheet(source, book, str(wanted))
    shown = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible] or titles
    tables = (sheet for title in shown if (sheet := _Sheet(source, book, title)).holds_table())
    chosen = next(tables, None) or _Sheet(source, book, shown[0])
    if other := next(tables, None):
        source.note(f"the sheet {chosen.title!r} was read. For another pass sheet={other.title!r}.")
    if others := [repr(title) for title in titles if title != chosen.title]:
        source.record(f"sheets that are not read: {listed(others)}. See sheet=.")
    return chosen


class Worksheet(Grid):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        try:
            workbook_parts.check_size(source)
            sheet = _choose(source, calamine.load_workbook(io.BytesIO(source.data)))
            source.decide(sheet=sheet.title)
            self._rows = sheet.rows()
        except ReadingError, LimitError:
            raise
        except (calamine.CalamineError, *_DAMAGE) as error:
            raise source.error(
                "expected an intact .xlsx, .xls or .ods workbook. "
                "Save it as .xlsx, without a password."
            ) from error

    def rows(self) -> Iterator[Row]:
        return enumerate(self._rows, 1)


def write(parts: Parts) -> bytes:
    if len(parts.objects) >= MAX_ROWS or len(parts.attributes) >= MAX_COLUMNS:
        raise ValueError(f"a sheet has only {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns")
    for name in map(str, (*parts.objects, *parts.attributes)):
        if not fits_cell(name):
            raise ValueError(f"the name {quoted(name)} holds a control character, or is too long")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("context")
    sheet.freeze_panes = "B2"
    text = partial(text_cell, sheet)
    sheet.append([None if parts.attributes else "name", *map(text, parts.attributes)])
    with Progress("Writing", "rows", len(parts.objects)) as progress:
        for done, (owner, marks) in enumerate(parts.marks("X", None)):
            sheet.append([text(owner), *marks])
            progress.update(done)
    book.save(content := io.BytesIO())
    return content.getvalue()
