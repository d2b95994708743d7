"""Changes to a cross table. Each gives a new context. Axis 0 is the objects, 1 the attributes."""

import csv
import io
from collections.abc import Sequence
from itertools import count, islice

import numpy as np
from numpy import ndarray

from fca_explore.api.context import Context
from fca_explore.api.reading import read_context
from fca_explore.core.errors import LimitError
from fca_explore.core.names import unknown
from fca_explore.core.values import MARKS, are_marks, tidy

KINDS = ("object", "attribute")
MAX_CELLS = 50_000


def check_size(n_objects: int, n_attributes: int) -> None:
    if max(n_objects, 1) * max(n_attributes, 1) > MAX_CELLS:
        raise LimitError(
            f"A table of {n_objects:,} × {n_attributes:,} is too large to edit by hand; the limit "
            f"is {MAX_CELLS:,} cells. Take a part with ctx.select(...) or ctx.project(...), or use "
            "fca.explore."
        )


def names(context: Context, axis: int) -> tuple[str, ...]:
    return context.attributes if axis else context.objects


def place(context: Context, axis: int, name: str) -> int:
    if name not in names(context, axis):
        raise unknown(KINDS[axis], name, names(context, axis))
    return names(context, axis).index(name)


def crosses(context: Context) -> ndarray:
    return context.to_dataframe().to_numpy(np.bool_, copy=True)


def rows(context: Context) -> list[str]:
    """Each object's crosses, as a text of 0 and 1."""
    return [(row.view("u1") + ord("0")).tobytes().decode() for row in crosses(context)]


def _with(context: Context, marks: ndarray, axis: int, new: Sequence[str]) -> Context:
    sides = (context.objects, new) if axis else (new, context.attributes)
    return Context(marks, *sides)


def grown(context: Context, n_objects: int, n_attributes: int) -> Context:
    """With blank rows and columns, named ``object 5`` and so on, up to at least this size."""
    shape = max(n_objects, context.shape[0]), max(n_attributes, context.shape[1])
    check_size(*shape)
    sides = []
    for axis, size in enumerate(shape):
        old = names(context, axis)
        taken, fresh = set(old), (f"{KINDS[axis]} {n}" for n in count(len(old) + 1))
        sides.append([*old, *islice((n for n in fresh if n not in taken), size - len(old))])
    marks = np.zeros(shape, np.bool_)
    marks[: context.shape[0], : context.shape[1]] = crosses(context)
    return Context(marks, *sides)


def toggled(context: Context, object: str, attribute: str) -> Context:
    marks = crosses(context)
    marks[place(context, 0, object), place(context, 1, attribute)] ^= True
    return Context(marks, context.objects, context.attributes)


def renamed(context: Context, axis: int, start: int, new: Sequence[str]) -> Context:
    """With new names from the place ``start`` on; the table grows to take them."""
    end = start + len(new)
    context = grown(context, *((0, end) if axis else (end, 0)))
    every = [*names(context, axis)]
    every[start:end] = [name.strip() for name in new]
    for name in every[start:end]:
        if not name:
            raise ValueError(f"An {KINDS[axis]} needs a name.")
        if every.count(name) > 1:
            raise ValueError(f"There is an {KINDS[axis]} {name!r} already. Choose another name.")
    return _with(context, crosses(context), axis, every)


def removed(context: Context, axis: int, gone: Sequence[str]) -> Context:
    marks = np.delete(crosses(context), [place(context, axis, name) for name in gone], axis)
    return _with(context, marks, axis, [n for n in names(context, axis) if n not in gone])


def pasted_cells(text: str) -> list[list[str]]:
    """Rows of equal length, from text with tabs between the cells."""
    try:
        lines = [[*map(tidy, row)] for row in csv.reader(io.StringIO(text, None), "excel-tab")]
    except csv.Error as error:
        raise ValueError(f"The pasted text is not a table: {error}.") from None
    width = max([1, *map(len, lines)])
    return [row + [""] * (width - len(row)) for row in lines]


def as_crosses(cells: list[list[str]]) -> ndarray | None:
    """The crosses, if every cell is empty or a yes/no mark."""
    if not are_marks({cell for row in cells for cell in row}):
        return None
    return np.array([[MARKS.get(cell.casefold(), False) for cell in row] for row in cells])


def _mostly_words(cells: Sequence[str]) -> bool:
    return 2 * sum(not are_marks([cell]) for cell in cells) > len(cells)


def _may_be_names(cells: Sequence[str]) -> bool:
    """Names such as 1 and 2, or x and y, look like marks one by one."""
    different = all(cells) and len(set(cells)) == len(cells)
    return _mostly_words(cells) or (different and not are_marks(cells))


def _with_block(context: Context, block: ndarray, top: int, left: int) -> Context:
    bottom, right = top + block.shape[0], left + block.shape[1]
    context = grown(context, bottom, right)
    marks = crosses(context)
    marks[top:bottom, left:right] = block
    return Context(marks, context.objects, context.attributes)


def _misfit(cells: list[list[str]], named: bool) -> ValueError:
    """The error for the first cell that is no mark, if there is one."""
    for i, row in enumerate(cells, 1):
        for j, cell in enumerate(row, 1):
            if not are_marks([cell]) and not (named and j == 1):
                return ValueError(
                    f"Nothing was pasted: {cell!r:.40} in row {i}, column {j} is no mark, such as "
                    "x, 1 or 0. A whole table needs names in its first row and column."
                )
    return ValueError("Nothing was pasted: the marks are of several kinds. Use x, or 1 and 0.")


def pasted(context: Context, text: str, row: int, column: int) -> Context:
    """Marks, names, and rows or columns with their names go where the cursor is.

    Only a table with names on both sides replaces the context. The row of attribute names is
    row -1, and the column of object names is column -1.
    """
    cells = pasted_cells(text)
    if not cells:
        raise ValueError("There is nothing to paste. Copy some cells in a spreadsheet first.")
    top, left = max(row, 0), max(column, 0)
    head, side = cells[0], [line[0] for line in cells]
    if (block := as_crosses(cells)) is not None:
        return _with_block(context, block, top, left)
    if column < 0 <= row and len(head) == 1:
        return renamed(context, 0, top, side)
    if row < 0 <= column and len(side) == 1:
        return renamed(context, 1, left, head)
    if _may_be_names(head[1:]) and _may_be_names(side[1:]):
        file = io.BytesIO(text.encode())
        file.name = "The pasted table"
        return read_context(file, "csv", kind="table", separator="\t", header=True, objects=True)
    named_rows = len(head) > 1 and _mostly_words(side)
    if named_rows and (block := as_crosses([line[1:] for line in cells])) is not None:
        return _with_block(renamed(context, 0, top, side), block, top, 0)
    if len(side) > 1 and _mostly_words(head) and (block := as_crosses(cells[1:])) is not None:
        return _with_block(renamed(context, 1, left, head), block, 0, left)
    if 1 in (len(head), len(side)) and _mostly_words([cell for line in cells for cell in line]):
        raise ValueError(
            f"{text.strip()!r:.40} is neither marks, such as x or 1, nor a table with names in its "
            "first row and column. To paste names alone, put the cursor on a name first."
        )
    raise _misfit(cells, named_rows)
