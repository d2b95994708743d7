"""What the first rows of a grid show: where the data starts, its header, and its kind."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from fca_explore.core.values import MARKS, are_marks
from fca_explore.formats.source import PREVIEW_ROWS, quoted
from fca_explore.formats.tabular.grid import Grid, Row
from fca_explore.scaling.profile import is_naming

KINDS = ("cross", "table", "pairs", "baskets")
_HEAD_ROWS, _HEAD_CELLS, _TITLE_ROWS = 300, 50_000, 20
_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*")
_ITEM_HEADER = re.compile(r"(?i)(item|product|artikel)[ _#]*\d+")
_PAIR_HEADER = re.compile(r"(?i)(attribute?|property|item|product|tag|merkmal)s?([ _]?(id|name))?")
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


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def is_data(cell: str) -> bool:
    """Whether a cell is a number or a yes/no mark, as headers seldom are."""
    return bool(cell.casefold() in MARKS or _NUMERIC.fullmatch(cell))


def names_items(header: str) -> bool:
    """Whether a header is that of the second column of pairs, such as ``item``."""
    return bool(_PAIR_HEADER.fullmatch(header))


def _head(grid: Grid) -> list[Row]:
    head: list[Row] = []
    n_cells = 0
    for line, cells in grid.body((grid.source.options.skip or 0) + 1):
        row = [grid.name(cell) for cell in cells]
        if any(row):
            head.append((line, row))
            n_cells += len(row)
        if len(head) >= _HEAD_ROWS or (n_cells > _HEAD_CELLS and len(head) > _TITLE_ROWS):
            break
    return head


def _without_margin(rows: list[Row]) -> list[list[str]]:
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    return [cells[margin:] for _, cells in rows]


def _are_pairs(header: list[str], body: list[list[str]]) -> bool:
    """Two columns under a header such as ``order,item``."""
    if len(header) != 2 or not all(header) or any(len(trimmed(row)) > 2 for row in body):
        return False
    if names_items(header[1]):
        return is_naming(header[0]) or len({row[0] for row in body}) < len(body)
    return names_items(header[0]) and header[1].casefold() == "object"


def _guess(rows: list[list[str]]) -> str | None:
    """The kind, "matrix" for marks without a header, or None where it cannot be told."""
    first, body = rows[0], rows[1:]
    names = [cell for cell in first if cell]
    if len(names) > 1 and all(map(_ITEM_HEADER.fullmatch, names)):
        return "table" if are_marks({cell for row in body for cell in row}) else "baskets"
    if not body:
        return "table"
    own = sum(
        any(row[place : place + 1] == [cell] for row in body)
        or bool(re.fullmatch(r"\d+\.\d+", cell))
        for place, cell in enumerate(first)
        if cell
    )
    marks = max(map(len, body)) > 1 and are_marks({cell for row in body for cell in row[1:]})
    if marks and len(names) > len(set(names)) and are_marks({*names, *(row[0] for row in body)}):
        return "matrix"
    if not marks and _are_pairs(trimmed(first), body):
        return "pairs"
    if is_naming(first[0]) and (first[0] or marks or _filled(first) == len(trimmed(first)) - 1):
        return "table"
    if marks and any(cell for row in body for cell in row[1:]):
        return None if own and are_marks(first[1:]) else "table"
    cells = {cell for row in body for cell in row}
    recurring = len(cells.intersection(names)) / len(set(names))
    lengths = Counter(map(len, body))
    usual, n_usual = lengths.most_common(1)[0]
    fits = usual - len(first) in (0, 1) or usual == len(trimmed(first))
    if not (fits and len(lengths) == 1):
        if fits and n_usual >= 0.8 * len(body) and recurring < 0.5:
            return "table"
        if max(map(len, map(trimmed, body))) > len(first):
            return "baskets" if recurring or len({len(first), *lengths}) > 2 else None
        if recurring < 0.5 and _has_typed_column(rows):
            return "table"
        return "baskets" if recurring else None
    if recurring < 0.5 and 2 * own < len(names):
        return "table"
    # Equal lengths: baskets only if they are padded, and their items move between columns.
    packed = all(all(trimmed(row)) for row in rows) and len(set(map(_filled, rows))) > 1
    places = {(place, cell) for row in rows for place, cell in enumerate(row) if cell}
    if packed and len(places) > len({cell for _, cell in places}):
        return "baskets"
    return None if own or len(first) > 1 else "table"


def _has_typed_column(rows: list[list[str]]) -> bool:
    """Whether some column has a word on top, and only numbers or marks below."""
    for place, name in enumerate(rows[0]):
        below = [row[place] for row in rows[1:] if place < len(row) and row[place]]
        if name and not is_data(name) and below and all(map(is_data, below)):
            return True
    return False


def _is_title(above: list[Row], rest: list[Row]) -> bool:
    """Whether ``rest`` is a table with a header, and the rows ``above`` are not part of it."""
    rows = _without_margin(rest)
    header, widest = rows[0], max(_filled(cells) for _, cells in above)
    width = len(trimmed(header))
    if widest >= width or _filled(header) < width - 1:
        return False
    later = {cell for row in rows for cell in row if cell}
    if _guess(rows) not in ("table", "pairs") or any(cells[0] in later for _, cells in above):
        return False
    if any(header[1:]) and are_marks(header[1:]):
        return False
    lone = widest == 1 and width > 2
    set_apart = rest[0][0] > above[-1][0] + 1 and (widest == 1 or widest < width - 1)
    if any(map(is_data, header[1:])) and not is_naming(header[0]):
        return lone
    if lone or set_apart:
        return True
    # What is left could be a header: one cell short, or with an empty corner.
    last = above[-1][1]
    if len(above) == 1 and widest == width - 1 and (not last[0] or len(last) < len(rest[0][1])):
        return is_naming(header[0]) or (widest == 1 and _has_typed_column(rows))
    return is_naming(header[0]) or _has_typed_column(rows)


def _is_comment(cells: list[str], width: int) -> bool:
    keyed = re.match(r"# ?\w[\w ]*: ", cells[0])
    return bool(keyed or (re.match(r"#+( |$)", cells[0]) and _filled(cells) < max(width - 1, 2)))


def _skip_titles(grid: Grid, head: list[Row]) -> list[Row]:
    width = Counter(len(cells) for _, cells in head).most_common(1)[0][0]
    while len(head) > 1 and _is_comment(head[0][1], width):
        head = head[1:]
    if grid.source.options.kind not in ("baskets", "pairs"):
        for count in range(1, min(len(head) - 1, _TITLE_ROWS)):
            if _is_title(head[:count], head[count:]):
                if any(_filled(cells) > 1 for _, cells in head[:count]):
                    message = "this row is taken for the header. If one above it is, pass skip=."
                    grid.source.note(message, head[count][0])
                return head[count:]
    return head


def _list_has_header(kind: str, rows: list[list[str]]) -> bool:
    names = [cell for cell in rows[0] if cell]
    if any(name in row for row in rows[1:] for name in names):
        return False
    if kind == "pairs":
        return is_naming(names[0]) or any(map(names_items, names))
    return all(_ITEM_HEADER.fullmatch(name) for name in names[is_naming(names[0]) :])


def locate(grid: Grid) -> Outline:
    source, options = grid.source, grid.source.options
    if source.is_previewed:
        source.decide(rows=tuple(tuple(row) for _, row in islice(grid.rows(), PREVIEW_ROWS)))
    head, top = _head(grid), (options.skip or 0) + 1
    if not head:
        raise source.error("expected rows of data, but there are none.", top)
    if options.skip is None and (rest := _skip_titles(grid, head)) is not head:
        head, top = rest, rest[0][0]
    rows = _without_margin(head)
    kind, has_header = options.kind, options.header
    if kind is None and has_header is None:
        kind = _guess(rows)
        if kind is None:
            raise source.error(
                f"{quoted(trimmed(rows[0]))} does not read as a header. {_CHOICES}",
                head[0][0],
                "kind",
            )
    if kind == "matrix" or (kind == "cross" and has_header is None and _guess(rows) == "matrix"):
        kind, has_header = "cross", False
    kind = kind or "table"
    if has_header is None:
        has_header = kind in ("cross", "table") or _list_has_header(kind, rows)
    source.decide(kind=kind, header=has_header)
    if has_header:
        return Outline(kind, head[0][1], head[1][0] if head[1:] else 1 << 62, head[1:])
    return Outline(kind, None, top, head)
