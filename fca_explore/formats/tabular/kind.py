"""What the first rows of a grid are: a table, pairs or baskets, with a header or without."""

import re
from collections import Counter
from itertools import pairwise

from fca_explore.core.values import are_marks
from fca_explore.formats.tabular import vocabulary
from fca_explore.formats.tabular.grid import is_data, n_filled, trimmed
from fca_explore.scaling.profile import is_naming

KINDS = ("cross", "table", "pairs", "baskets")
_ITEM_HEADER = re.compile(r"(?i)(item|product|artikel)[ _#]*\d+")


def _names_objects(header: str) -> bool:
    return is_naming(header) or vocabulary.names_orders(header) or vocabulary.names_owners(header)


def _are_pairs(header: list[str], body: list[list[str]]) -> bool:
    """Two columns under a header such as ``order,item``."""
    if len(header) != 2 or not all(header) or any(len(trimmed(row)) > 2 for row in body):
        return False
    first, second = header
    if vocabulary.plainly_names_items(second):
        is_named = is_naming(first) or vocabulary.names_orders(first)
        return is_named or len({row[0] for row in body}) < len(body)
    return vocabulary.plainly_names_items(first) and vocabulary.names_orders(second)


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _starts_with_data(rows: list[list[str]]) -> bool:
    """Whether the first row is like the others: numbers above numbers, and words that recur."""
    first, body = rows[0], rows[1:]
    numbers = [cell for cell in first if is_data(cell)]
    are_counting = all(map(str.isdecimal, numbers)) and len(numbers) > 1
    if are_counting and all(int(b) - int(a) == 1 for a, b in pairwise(numbers)):
        return False  # columns called 1, 2, 3, or years
    if len(body) < 3 or len(first) < 3 or not all(first) or is_naming(first[0]) or not numbers:
        return False
    recurs = False
    for place, cell in enumerate(first):
        below = _column(body, place)
        if is_data(cell) != (2 * sum(map(is_data, below)) > len(below)):
            return False
        if not is_data(cell):
            recurs |= cell in below
            if cell not in below and 4 * len(set(below)) <= len(below):
                return False
    return recurs and not any(cell in _column(body, 0) for cell in first[1:])


def guess(rows: list[list[str]]) -> str | None:
    """The kind, or None where it cannot be told.

    Without a header, a cross table is a "matrix" and another table is "rows".
    """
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
    if is_naming(first[0]) and (first[0] or marks or n_filled(first) == len(trimmed(first)) - 1):
        return "table"
    if marks and any(cell for row in body for cell in row[1:]):
        return None if own and are_marks(first[1:]) else "table"
    if len(set(map(len, rows))) == 1 and _starts_with_data(rows):
        return "rows"
    if ends_with_names(first, body):
        return "table"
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
        if recurring < 0.5 and has_typed_column(rows):
            return "table"
        return "baskets" if recurring else None
    if recurring < 0.5 and 2 * own < len(names):
        return "table"
    # Equal lengths: baskets only if they are padded, and their items move between columns.
    packed = all(all(trimmed(row)) for row in rows) and len(set(map(n_filled, rows))) > 1
    places = {(place, cell) for row in rows for place, cell in enumerate(row) if cell}
    if packed and len(places) > len({cell for _, cell in places}):
        return "baskets"
    return None if own or len(first) > 1 else "table"


def has_typed_column(rows: list[list[str]]) -> bool:
    """Whether some column has a word on top, and only numbers or marks below."""
    for place, name in enumerate(rows[0]):
        below = _column(rows[1:], place)
        if name and not is_data(name) and below and all(map(is_data, below)):
            return True
    return False


def ends_with_names(header: list[str], body: list[list[str]]) -> bool:
    """Whether the column after the header's last word has names, and the first has none."""
    place = len(trimmed(header))
    names, first = _column(body, place), _column(body, 0)
    if not (header[0] and len(set(names)) == len(body) > 1) or any(map(is_data, names)):
        return False
    if any(len(trimmed(row)) > place + 1 or set(row) & set(header[:place]) for row in body):
        return False
    return len(header) > place or are_marks(first)


def list_has_header(kind: str, rows: list[list[str]]) -> bool:
    names = [cell for cell in rows[0] if cell]
    if any(name in row for row in rows[1:] for name in names):
        return False
    if kind == "pairs":
        known = any(map(_names_objects, names)) or any(map(vocabulary.item_rank, names))
        return known or (len(rows) > 3 and has_typed_column(rows))
    return all(_ITEM_HEADER.fullmatch(name) for name in names[is_naming(names[0]) :])
