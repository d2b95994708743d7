"""Where a grid's data starts, its header, and its kind."""

from itertools import islice
from typing import NamedTuple

from fca_explore.core.wording import plural
from fca_explore.formats.source import PREVIEW_ROWS, Source, quoted
from fca_explore.formats.tabular import header
from fca_explore.formats.tabular.grid import Grid, Row, trimmed, without_margin
from fca_explore.formats.tabular.kind import guess, list_has_header

_HEAD_ROWS, _HEAD_CELLS = 300, 50_000
_CHOICES = (
    "Pass kind='baskets' for lists of items, kind='pairs' for an object and an attribute a row, "
    "header=False for a table without a header, or kind='table' if this row is the header. "
    "If the rows are split at the wrong sign, pass separator=."
)


class Outline(NamedTuple):
    kind: str
    header: list[str] | None
    start: int  # the first line of data
    body: list[Row]  # the first rows of data, without blank ones


def _head(grid: Grid) -> list[Row]:
    head: list[Row] = []
    n_cells = 0
    for line, cells in grid.body((grid.source.options.skip or 0) + 1):
        row = [grid.name(cell) for cell in cells]
        if any(row):
            head.append((line, row))
            n_cells += len(row)
        if len(head) >= _HEAD_ROWS or (n_cells > _HEAD_CELLS and len(head) > header.TITLE_ROWS):
            break
    return head


def _kind(source: Source, head: list[Row]) -> tuple[str, bool]:
    """The kind, and whether the first row is a header."""
    options, rows, line = source.options, without_margin(head), head[0][0]
    kind, has_header = options.kind, options.header
    if options.items is not None:
        return "pairs", has_header is not False
    if has_header is not None:
        return kind or "table", has_header
    if kind in ("pairs", "baskets"):
        return kind, list_has_header(kind, rows)
    guessed = guess(rows) if kind != "table" else kind
    if guessed == "matrix":
        return "cross", False
    if kind or options.weights or (isinstance(options.objects, str) and options.objects in rows[0]):
        return kind or "table", True
    if guessed is None:
        message = f"{quoted(trimmed(rows[0]))} does not read as a header. {_CHOICES}"
        raise source.error(message, line, "kind")
    if guessed == "rows":
        source.note("this row is read as data. If it is the header, pass header=True.", line)
        return "table", False
    return guessed, guessed == "table" or guessed == "pairs" or list_has_header(guessed, rows)


def _below(kind: str, names: list[str], body: list[Row]) -> Outline:
    return Outline(kind, names, body[0][0] if body else 1 << 62, body)


def locate(grid: Grid) -> Outline:
    source, options = grid.source, grid.source.options
    if source.is_previewed:
        source.decide(rows=tuple(tuple(row) for _, row in islice(grid.rows(), PREVIEW_ROWS)))
    head, top = _head(grid), (options.skip or 0) + 1
    if not head:
        raise source.error("expected rows of data, but there are none.", top)
    if options.skip:
        source.record(f"left out, as skip= asks: the first {plural(options.skip, 'line')}.")
    elif options.skip is None and len(rest := header.without_titles(source, head)) < len(head):
        head, top = rest, rest[0][0]
    may_span = options.header is None and options.kind not in ("baskets", "pairs")
    if may_span and (found := header.of_several_rows([cells for _, cells in head])):
        names, count = found
        source.decide(kind=options.kind or "table", header=True, is_survey=True)
        message = f"the header has {count} rows. For one row pass header=True."
        source.record(message, head[0][0])
        return _below(options.kind or "table", names, head[count:])
    kind, has_header = _kind(source, head)
    source.decide(kind=kind, header=has_header)
    if not has_header:
        return Outline(kind, None, top, head)
    if kind == "baskets":
        source.record("this row is the header. If it is a basket, pass header=False.", head[0][0])
    return _below(kind, head[0][1], head[1:])
