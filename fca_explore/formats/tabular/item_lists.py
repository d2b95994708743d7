"""A grid as baskets, or as object-attribute pairs."""

from collections.abc import Iterable, Iterator

import numpy as np

from fca_explore.core.baskets import collect
from fca_explore.core.incidence import Incidence
from fca_explore.core.values import tidy
from fca_explore.formats.source import Parts, quoted
from fca_explore.formats.tabular.cell_types import lookalikes
from fca_explore.formats.tabular.grid import Grid, is_blank
from fca_explore.formats.tabular.outline import Outline, names_items
from fca_explore.scaling.profile import is_naming


def _note_lookalikes(grid: Grid, names: Iterable[str], kind: str) -> None:
    if pair := lookalikes(names):
        grid.source.note(
            f"{quoted(pair[0])} and {quoted(pair[1])} stay two {kind}. "
            "If they are one, spell them alike."
        )


def baskets(grid: Grid, outline: Outline) -> Parts:
    named = grid.source.options.objects
    if named is None and outline.header:
        named = is_naming(outline.header[0])
    names: list[str] = []

    def rows() -> Iterator[list[str]]:
        blanks = 0  # they count only once another basket follows
        for _, cells in grid.body(outline.start):
            if is_blank(cells):
                blanks += not named
                continue
            yield from [[]] * blanks
            blanks = 0
            if named:
                names.append(grid.name(cells[0]))
            yield cells[1:] if named else cells

    incidence, items = collect(rows(), tidy)
    _note_lookalikes(grid, items, "attributes")
    first = incidence.row(0).tolist() if incidence.n_objects > 2 and not named else []
    if len(first) == 1 and incidence.counts[first[0]] == 1 and grid.source.options.skip is None:
        once = np.count_nonzero(incidence.counts == 1)
        if not len(incidence.row(1)) or 2 * once <= len(items):
            message = f"{quoted(items[0])} is read as a basket. If it is a title, pass skip=."
            grid.source.note(message, outline.start)
    return Parts(incidence, names if named else range(incidence.n_objects), items)


def pairs(grid: Grid, outline: Outline) -> Parts:
    owners: dict[str, int] = {}
    rows, held = [], []
    headers = [header for header in outline.header or () if header]
    swapped = len(headers) == 2 and names_items(headers[0]) and not names_items(headers[1])
    for line, cells in grid.body(outline.start):
        if is_blank(cells):
            continue
        if swapped:
            cells = cells[1::-1] + cells[2:]
        name = tidy(cells[0])
        if len(cells) < 2 or not name or not is_blank(cells[2:]):
            message = f"expected an object and an attribute, but found {quoted(cells)}."
            raise grid.source.error(message, line)
        rows.append(owners.setdefault(name, len(owners)))
        held.append(cells[1])
    single, items = collect(([item] for item in held), tidy)
    objects = np.repeat(np.array(rows, np.int64), np.diff(single.indptr))
    incidence = Incidence.from_pairs(objects, single.indices, (len(owners), len(items)))
    if outline.header is None and grid.source.options.header is None and rows.count(0) == 1:
        counts = incidence.counts[incidence.row(0)]
        if len(rows) > 2 * max(len(owners), len(items)) and counts.tolist() == [1]:
            message = "this row is read as a pair. If it is a header, pass header=True."
            grid.source.note(message, outline.start)
    _note_lookalikes(grid, owners, "objects")
    _note_lookalikes(grid, items, "attributes")
    return Parts(incidence, list(owners), items)
