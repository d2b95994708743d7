"""Cells copied from a spreadsheet."""

import csv
import io

import numpy as np
from numpy import ndarray

from fca_explore.core.values import MARKS, are_marks, tidy


def pasted_cells(text: str) -> list[list[str]]:
    """Rows of equal length, from text with tabs between the cells."""
    try:
        rows = [[*map(tidy, row)] for row in csv.reader(io.StringIO(text, None), "excel-tab")]
    except csv.Error as error:
        raise ValueError(f"The pasted text is not a table: {error}.") from None
    width = max([1, *map(len, rows)])
    return [row + [""] * (width - len(row)) for row in rows]


def as_crosses(cells: list[list[str]]) -> ndarray | None:
    """The crosses, if every cell is empty or a yes/no mark."""
    if not are_marks({cell for row in cells for cell in row}):
        return None
    return np.array([[MARKS.get(cell.casefold(), False) for cell in row] for row in cells])
