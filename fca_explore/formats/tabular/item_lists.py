"""A grid as baskets, or as object-attribute pairs."""

from collections.abc import Iterator

import numpy as np

from fca_explore.core.baskets import collect
from fca_explore.core.incidence import Incidence
from fca_explore.core.values import tidy
from fca_explore.formats.source import Parts, quoted
from fca_explore.formats.tabular import spelling_variants
from fca_explore.formats.tabular.grid import Grid, is_blank
from fca_explore.formats.tabular.outline import Outline
from fca_explore.scaling.profile import is_naming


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
    first = incidence.row(0).tolist() if incidence.n_objects > 2 and not named else []
    if len(first) == 1 and incidence.counts[first[0]] == 1 and grid.source.options.skip is None:
        once = np.count_nonzero(incidence.counts == 1)
        if not len(incidence.row(1)) or 2 * once <= len(items):
            message = f"{quoted(items[0])} is read as a basket. If it is a title, pass skip=."
            grid.source.note(message, outline.start)
    if named:
        grid.source.record("each row's first cell names it. objects=False keeps it as an item.")
    parts = Parts(incidence, names if named else range(incidence.n_objects), items)
    return spelling_variants.with_one_spelling(grid.source, parts)


def pairs(grid: Grid, outline: Outline) -> Parts:
    """Pairs without a header; with one they are order lines."""
    owners: dict[str, int] = {}
    rows, held = [], []
    for line, cells in grid.body(outline.start):
        if is_blank(cells):
            continue
        name = tidy(cells[0])
        if len(cells) < 2 or not name or not is_blank(cells[2:]):
            message = f"expected an object and an attribute, but found {quoted(cells)}."
            raise grid.source.error(f"{message} With more columns pass items=.", line, "items")
        rows.append(owners.setdefault(name, len(owners)))
        held.append(cells[1])
    single, items = collect(([item] for item in held), tidy)
    objects = np.repeat(np.array(rows, np.int64), np.diff(single.indptr))
    incidence = Incidence.from_pairs(objects, single.indices, (len(owners), len(items)))
    if grid.source.options.header is None and rows.count(0) == 1:
        counts = incidence.counts[incidence.row(0)]
        if len(rows) > 2 * max(len(owners), len(items)) and counts.tolist() == [1]:
            message = "this row is read as a pair. If it is a header, pass header=True."
            grid.source.note(message, outline.start)
    if pair := spelling_variants.lookalikes(owners):
        spelling_variants.note_lookalikes(grid.source, pair, "objects")
    return spelling_variants.with_one_spelling(grid.source, Parts(incidence, list(owners), items))
