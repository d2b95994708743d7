"""Cells that a spreadsheet shows as they stand, and never runs as formulas."""

import re

lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
lazy from openpyxl.worksheet._write_only import WriteOnlyWorksheet

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def defused(text: str) -> str:
    """A CSV file has no types, so only an apostrophe keeps a spreadsheet from running a text."""
    return f"'{text}" if _FORMULA.match(text) else text


def restored(text: str) -> str:
    """The inverse of ``defused``."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def fits_cell(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and not ILLEGAL_CHARACTERS_RE.search(text)


def text_cell(sheet: WriteOnlyWorksheet, text: str) -> Cell:
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"  # never a formula, even when edited
    return cell
