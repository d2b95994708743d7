"""Tables of results as ``.xlsx`` or ``.csv``, for people to read. Text stays text."""

import csv
import math
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd
lazy from openpyxl import Workbook
lazy from openpyxl.cell.cell import Cell, WriteOnlyCell
lazy from openpyxl.styles import Font
lazy from openpyxl.utils import get_column_letter

from fca_explore.core.errors import LimitError
from fca_explore.core.files import atomic_path
from fca_explore.core.progress import Progress
from fca_explore.core.wording import figure
from fca_explore.formats.text_cells import (
    MAX_CHARACTERS,
    MAX_COLUMNS,
    MAX_ROWS,
    defused,
    fits_cell,
    text_cell,
)

_MEASURED_ROWS, _WIDEST = 200, 90

type Value = str | float | None


def _value(cell: object) -> Value:
    """Several names are joined by semicolons, since names often hold commas."""
    if isinstance(cell, tuple | list):
        return "; ".join(figure(part) if isinstance(part, float) else str(part) for part in cell)
    if cell is None or cell is pd.NA or cell is pd.NaT or cell != cell:
        return None
    return cell if isinstance(cell, int | float) and math.isfinite(cell) else str(cell)


def _rows(table: pd.DataFrame) -> Iterator[list[Value]]:
    yield [*map(str, table.columns)]
    with Progress("Writing", "rows", len(table)) as progress:
        for done, row in enumerate(table.astype(object).itertuples(index=False, name=None)):
            yield [*map(_value, row)]
            progress.update(done)


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    # Without a byte-order mark Excel takes UTF-8 for the system's code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_STRINGS)
        for row in _rows(table):
            writer.writerow(defused(value) if isinstance(value, str) else value for value in row)


def _check_fits(table: pd.DataFrame) -> list[list[Value]]:
    if len(table) >= MAX_ROWS or table.shape[1] > MAX_COLUMNS:
        raise LimitError(
            f"A sheet holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this table has "
            f"{len(table):,} and {table.shape[1]:,}. Save a part of it, or save it as .csv."
        )
    rows = list(_rows(table))
    for text in (value for row in rows for value in row if isinstance(value, str)):
        if not fits_cell(text):
            raise ValueError(
                f"A sheet cannot hold {text[:60]!r}: a cell takes up to {MAX_CHARACTERS:,} "
                "characters, and no control character. Save the table as .csv."
            )
    return rows


def _write_xlsx(table: pd.DataFrame, path: Path, title: str, shares: Collection[str]) -> None:
    header, *rows = _check_fits(table)
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(max(len(header), 1))}{len(rows) + 1}"
    for number, column in enumerate(zip(header, *rows[:_MEASURED_ROWS], strict=True), 1):
        longest = max(len(value) for value in column if isinstance(value, str))
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest, 8) + 4, _WIDEST)

    def cell(value: Value, name: Value) -> Cell:
        if isinstance(value, str):
            return text_cell(sheet, value)
        made = WriteOnlyCell(sheet, value)
        if name in shares:
            made.number_format = "0.00%"
        elif isinstance(value, float):
            made.number_format = "0.0E+00" if 0 < abs(value) < 0.001 else "0.000"
        return made

    titles = [cell(name, name) for name in header]
    for made in titles:
        made.font = Font(bold=True)
    sheet.append(titles)
    with Progress("Saving", "rows", len(rows)) as progress:
        for done, row in enumerate(rows):
            sheet.append([*map(cell, row, header, strict=True)])
            progress.update(done)
    book.save(path)


def write(
    table: pd.DataFrame, path: str | os.PathLike[str], title: str, shares: Collection[str] = ()
) -> None:
    """Write the columns, without the index. In a sheet, the columns ``shares`` show per cent."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".xlsx", ".csv"):
        raise ValueError(
            f"A table is saved as .xlsx or .csv, so name the file so, not {Path(path).name!r}. "
            "For other formats use to_dataframe()."
        )
    with atomic_path(path) as temporary:
        if suffix == ".csv":
            _write_csv(table, temporary)
        else:
            _write_xlsx(table, temporary, title, shares)
