"""A grid as a cross table, a many-valued table, pairs or baskets."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa

from fca_explore.core.incidence import Incidence
from fca_explore.core.names import distinct
from fca_explore.core.values import MARKS, are_marks, tidy
from fca_explore.core.wording import plural
from fca_explore.formats.source import Parts, quoted
from fca_explore.formats.tabular import item_lists, order_lines, vocabulary
from fca_explore.formats.tabular.cell_types import Typist, tidied
from fca_explore.formats.tabular.grid import Grid, is_data, trimmed
from fca_explore.formats.tabular.header import is_units_row
from fca_explore.formats.tabular.kind import ends_with_names
from fca_explore.formats.tabular.outline import Outline, locate
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling.column import Column, TextColumn, each, encode_texts
from fca_explore.scaling.profile import Profile, is_naming
from fca_explore.scaling.tables import naming_column

_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?|summe:?|gesamt(summe|ergebnis)?:?")
_FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|anmerkung)\b.*:.*")


def read(grid: Grid) -> Parts | Table:
    outline = locate(grid)
    is_list = outline.kind == "baskets" or (outline.kind == "pairs" and outline.header is None)
    if is_list and grid.source.options.footer:
        raise grid.source.error(
            "footer= is for tables with a header. Leave it out.", option="footer"
        )
    if outline.kind == "baskets":
        return item_lists.baskets(grid, outline)
    if outline.kind == "pairs" and outline.header is None and grid.source.options.items is None:
        return item_lists.pairs(grid, outline)
    return _table(grid, outline)


def _headers(grid: Grid, outline: Outline) -> list[str]:
    """One for each cell of a row; a header that is one cell short lacks its corner."""
    rows = [cells for _, cells in outline.body]
    width = max(map(len, rows), default=0)
    if outline.header is None:
        return [f"column {place + 1}" for place in range(width)]
    header = outline.header
    short = len(trimmed(header)) + 1
    if ends_with_names(header, rows):
        return header + [""] * (width - len(header))
    if header[0] and rows and all(len(row) >= short for row in rows):
        longer = sum(len(trimmed(row)) == short for row in rows)
        unpadded = all(len(row) == len(header) + 1 for row in rows)
        names_first = not is_naming(header[0]) and not are_marks({row[0] for row in rows})
        only_marks = are_marks({cell for row in rows for cell in row[1:]})
        if (unpadded and longer) or (names_first and only_marks and longer):
            header = ["", *trimmed(header)]
    # A separator at the end of each row makes a column that is dropped later.
    spare = width > len(header) and not any(any(row[len(header) :]) for row in rows)
    return header + [""] * (width - len(header) if spare else 0)


def without_summary(
    grid: Grid, outline: Outline, columns: list[pa.ChunkedArray]
) -> list[pa.ChunkedArray]:
    """Without a row of totals or footnotes at the end."""
    if (footer := grid.source.options.footer) is not None:
        if footer:
            grid.source.record(f"left out, as footer= asks: the last {plural(footer, 'row')}.")
        return [column[: max(len(column) - footer, 0)] for column in columns]
    while len(columns[0]) > 1 and len(columns) > 1:
        last = [(place, text) for place, c in enumerate(columns) if (text := tidy(c[-1].as_py()))]
        if not last:
            break
        (place, first), others = last[0], [text for _, text in last[1:]]
        sums = _TOTAL.fullmatch(first) and all(map(is_data, others)) and not are_marks(others)
        if not (sums or (not others and _FOOTNOTE.fullmatch(first))):
            break
        message = f"the last row, {quoted(first)}, is left out. If it is an object, pass footer=0."
        grid.source.note(message, grid.line_of(outline.start, place, first))
        columns = [column[:-1] for column in columns]
    return columns


def find_names(grid: Grid, kind: str, columns: dict[str, Column], marks: set[str]) -> str | None:
    options, first = grid.source.options, next(iter(columns))
    if options.objects is not None:
        if isinstance(options.objects, str):
            grid.source.check_column(options.objects, columns, "objects")
        return first if options.objects is True else options.objects or None
    if (found := naming_column(columns, options.scales)) is not None:
        return found
    *_, last = columns
    cells, is_untitled = columns[last].cells, re.fullmatch(r"column \d+", last)
    if (
        is_untitled
        and grid.source.decided.get("header")
        and last not in marks
        and cells.dtype.kind == "O"
        and cells.is_unique
    ):
        return last
    scaled = options.scales if isinstance(options.scales, Mapping) else ()
    others = [header for header in columns if header not in marks]
    if kind == "cross" and first in others:
        return first
    if options.kind or not others or others[0] in scaled:
        return None
    # A cross table with a word in its corner; it may have a few other columns.
    header, only = others[0], len(others) == 1
    if not (len(marks) >= max(len(others), 2) or (marks and only and header == first)):
        return None
    cells = columns[header].cells
    if cells.dtype.kind != "O":
        counting = cells.dtype.kind == "i" and (cells.diff()[1:] == 1).all()
        return header if counting and header == first else None
    n_names = len(columns[header].counts)
    if n_names == len(cells):
        return header if only or header == first else None
    repeats = only and header == first and len(marks) > 1 and 4 * n_names >= 3 * len(cells)
    return header if repeats else None


def _check_marks(
    grid: Grid, kind: str, odd: dict[str, Column], line: Callable[[str, str], int | None]
) -> None:
    """A stray sign turns a yes/no column into several attributes, which must not go unseen."""
    for header, column in odd.items():
        texts = Profile(header, column.counts).labels
        strays = [text for text in texts if text.casefold() not in MARKS] or list(texts)
        message = f"expected a mark such as X, 1, 0, yes or no in the column {header!r}"
        if kind == "cross":
            found = f"but found {quoted(strays[0])}. For other values pass kind='table'."
            raise grid.source.error(f"{message}, {found}", line(header, strays[0]), "kind")
        if len(strays) == 1 < len(texts) and column.holds_objects:
            found = f"but found {quoted(strays[0])}, so each of its values is an attribute."
            grid.source.note(f"{message}, {found}", line(header, strays[0]))


def table_head(grid: Grid, outline: Outline) -> tuple[Outline, list[str]]:
    """The layout without a row of units, and a header for each cell of a row."""
    if (
        outline.header
        and outline.body
        and grid.source.options.skip is None
        and is_units_row(outline.body)
    ):
        message = "this row is taken for units and left out. If it is data, pass skip=0."
        grid.source.note(message, outline.body[0][0])
        outline = outline._replace(start=outline.body[1][0], body=outline.body[1:])
    return outline, _headers(grid, outline)


def named_places(headers: list[str], places: Sequence[int]) -> dict[str, int]:
    """These places by distinct names, of which only the first may be empty."""
    names = distinct(
        headers[place] or (f"column {place + 1}" if place > places[0] else "") for place in places
    )
    return dict(zip(names, places, strict=True))


def are_crosses(texts: Collection[str]) -> bool:
    """Whether they are marks without missing values. Beside a no, an empty cell is missing."""
    return are_marks(texts) and not {MARKS.get(text.casefold()) for text in texts} >= {None, False}


def _marks(grid: Grid, columns: list[pa.ChunkedArray]) -> ndarray | None:
    """The columns as a boolean matrix, if they hold only marks and no missing values."""
    options = grid.source.options
    if not columns or options.scales is not None or options.kind == "table" or options.objects:
        return None
    if options.weights is not None or options.missing is not None:
        return None
    if not are_marks(tidy(text) for column in columns[:20] for text in column[:20].to_pylist()):
        return None
    chunks = [chunk for column in columns for chunk in column.chunks]
    codes, values, _ = encode_texts(pa.chunked_array(chunks, pa.large_string()))
    texts = [tidy(value) for value in values]
    if not are_crosses(texts):
        return None
    said = [MARKS.get(text.casefold(), False) for text in texts]
    return np.array(said, np.bool_)[codes].reshape(len(columns), len(columns[0])).T


def _holds(column: Column, text: str) -> bool:
    return column.holds_objects and bool(text and (column.cells == text).any())


def _table(grid: Grid, outline: Outline) -> Parts | Table:
    source, options = grid.source, grid.source.options
    outline, headers = table_head(grid, outline)
    cells = without_summary(grid, outline, grid.columns(outline.start, len(headers)))
    n_rows = len(cells[0])
    places = [
        place
        for place, header in enumerate(headers)
        if (outline.header and (header or place == n_rows == 0))
        or tidied(cells[place]).null_count < n_rows
    ]
    place_of = named_places(headers, places)
    source.decide(columns=tuple(place_of))
    typist = Typist(grid, outline, place_of)
    texts = {header: TextColumn(cells[place]) for header, place in place_of.items()}
    if (lines := order_lines.gathered(source, texts, outline.kind)) is not None:
        return lines.with_columns(typist.all(lines.columns))
    first, *rest = place_of
    has_options = any(map(vocabulary.allows_several, place_of))
    matrix = None if has_options else _marks(grid, [cells[place_of[header]] for header in rest])
    if matrix is not None:
        # A cross table can be very wide, and its first columns tell whether it has names.
        few = {header: typist.typed(header, texts[header]) for header in [first, *rest[:2]]}
        own = _marks(grid, [cells[places[0]]]) if first else None
        naming = find_names(grid, outline.kind, few, set(rest if own is None else place_of))
        if naming == first:
            source.decide(kind="cross")
            source.named_by(first)
            names = _object_names(grid, cells[places[0]]).tolist()
            return Parts(Incidence.from_dense(matrix), names, rest)
        if naming is None and own is not None:
            source.decide(kind="cross")
            return Parts(
                Incidence.from_dense(np.hstack([own, matrix])), range(n_rows), [first, *rest]
            )
    columns = typist.all(texts)
    if len(columns) > 1 and all(_holds(column, header) for header, column in columns.items()):
        line = typist.line(places[-1], rest[-1])
        source.note("the header seems to come again, and is read as data. Remove it.", line)
    are_yes_no = each(lambda column: column.holds_marks, columns.values(), n_rows)
    marks = set(compress(columns, are_yes_no)) - {""}
    index: pd.Index = pd.RangeIndex(n_rows)
    naming = find_names(grid, outline.kind, columns, marks)
    if naming is not None:
        del columns[naming]
        source.named_by(naming)
        index = _object_names(grid, cells[place_of[naming]]).rename(naming or None)
    odd = {h: column for h, column in columns.items() if h not in marks and h != options.weights}
    if outline.kind == "cross" or (options.scales is None and 2 * len(odd) <= len(columns)):
        _check_marks(grid, outline.kind, odd, lambda h, text: typist.line(place_of[h], text))
    # Gaps in a column that can say no are missing values, which only a table can show.
    gaps = not odd and any(
        h in marks and c.missing.any() and _says_no(c) for h, c in columns.items()
    )
    plain = not (odd or gaps or has_options) and options.scales is None and options.kind != "table"
    return Table.of(columns, index)._replace(plain=plain)


def _says_no(column: Column) -> bool:
    return not all(MARKS[text.casefold()] for text in Profile("", column.counts).labels)


def _object_names(grid: Grid, cells: pa.ChunkedArray) -> pd.Index:
    names = tidied(cells).to_pandas()
    if names.hasnans or names.str.startswith("'").any():
        return pd.Index([grid.name(name) or str(row) for row, name in enumerate(names.fillna(""))])
    return pd.Index(names)
