"""Tables with a line for each item of an object, as shops keep their orders."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.baskets import collect
from fca_explore.core.incidence import Incidence
from fca_explore.core.values import COLLECTIONS, items, labels, tidy
from fca_explore.core.wording import listed, plural
from fca_explore.formats.source import Parts, Source
from fca_explore.formats.tabular import lists, spelling_variants, vocabulary
from fca_explore.formats.tabular.grid import is_data
from fca_explore.formats.tabular.missing import missing_codes
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling.column import Column
from fca_explore.scaling.profile import is_naming

_ROW_NUMBERS = ("", "Unnamed: 0")


def _repeats(column: Column) -> bool:
    return len(column.counts) < column.n_rows


def _are_lines(owners: Column, held: Column) -> bool:
    """Whether objects come again with other items, and seldom with the same."""
    pairs = owners.coded.codes.astype(np.int64) * (len(held.counts) + 1) + held.coded.codes
    n_pairs = len(pd.unique(pairs))
    return n_pairs > len(owners.counts) and 2 * n_pairs > len(pairs)


def find(source: Source, columns: Mapping[str, Column], kind: str | None) -> tuple[str, str] | None:
    """The columns of objects and of items, if the options or the headers plainly name them."""
    options = source.options
    headers = [h for h in columns if h not in _ROW_NUMBERS and h != options.weights]
    told = options.items is not None or kind == "pairs"
    if not told and (options.kind or options.objects is False or len(headers) < 2):
        return None
    owner = next(iter(columns), None) if options.objects is True else options.objects or None
    others = [header for header in headers if header != owner]
    item = options.items or max(
        filter(vocabulary.item_rank, others), key=vocabulary.item_rank, default=None
    )
    if item is None and told and len(headers) == 2:
        item = others[-1]
    if item is None:
        if told:
            message = "pairs need one column of objects and one of items. Pass objects= and items=."
            raise source.error(message, option="items")
        return None
    source.check_column(item, columns, "items")
    others = [header for header in others if header != item]
    owner = owner or next(
        (
            header
            for test in (vocabulary.names_orders, vocabulary.names_owners, is_naming)
            for header in others
            if test(header) and not vocabulary.item_rank(header)
        ),
        others[0] if told and len(others) == 1 else None,
    )
    if told:
        if owner is None or owner == item:
            message = f"items={item!r} needs another column that names the objects. Pass objects=."
            raise source.error(message, option="objects")
        return source.check_column(owner, columns, "objects"), item
    if owner is None or owner not in columns:
        return None
    if not _are_lines(columns[owner], columns[item]):
        are_pairs = vocabulary.names_orders(owner) and vocabulary.plainly_names_items(item)
        return (owner, item) if are_pairs and len(headers) == 2 and options.scales is None else None
    are_plain = vocabulary.say_order_lines(owner, item)
    owns = vocabulary.names_owners(owner) and len(headers) <= 3
    if options.scales is None and (are_plain or owns or len(headers) == 2):
        return owner, item
    if are_plain and isinstance(options.scales, Mapping):
        return (owner, item) if item not in options.scales else None
    _offer(source, owner, item)
    return None


def _offer(source: Source, owner: str, item: str) -> None:
    source.record(
        f"each row is an object, though {owner!r} repeats. If the rows list its items, "
        f"pass objects={owner!r}, items={item!r}."
    )


def _offer_pairs(source: Source, columns: Mapping[str, Column]) -> None:
    """Two columns of many repeated words may be pairs, whatever their headers."""
    (owner, owners), (item, held) = columns.items()
    if not held.holds_objects or not _repeats(held) or not _are_lines(owners, held):
        return
    are_measured = any(
        re.fullmatch(r"-?\d+\.\d*[1-9]", t) for t in labels(owners.coded.values[:99])
    )
    if not are_measured and not all(map(is_data, filter(None, labels(held.coded.values)))):
        _offer(source, owner, item)


def _texts(source: Source, header: str, column: Column) -> list[str]:
    """The name of each distinct value, empty if it is missing; the last is for the code -1."""
    gone = missing_codes(source.options, header)
    return [*("" if t in gone else t for t in map(tidy, labels(column.coded.values))), ""]


def _cells(source: Source, header: str, column: Column, owners: Column) -> list[tuple[str, ...]]:
    """The items of each distinct cell."""
    texts, values = _texts(source, header, column), column.coded.values
    if any(isinstance(value, COLLECTIONS) for value in values):
        return [*(tuple(items(value, "\0")) for value in values), ()]
    one_line_each = not _repeats(owners)
    for sign in "|;":
        if any(sign in text for text in texts):
            cells = [tuple(items(text, sign)) for text in texts]
            if one_line_each or lists.are_lists(cells):
                source.record(f"the cells of {header!r} are split into items at {sign!r}.")
                return cells
    if one_line_each and (found := lists.option_lists(texts, header.endswith("s"))):
        source.record(f"the cells of {header!r} are split into items at commas.")
        return found
    return [(text,) for text in texts]


def _one_for_each(column: Column, objects: ndarray, n_objects: int) -> Column | None:
    """Each object's value, if none has two. Its lines without a value do not count."""
    known = np.flatnonzero(~column.missing & (objects >= 0))
    lines, owned = np.zeros(n_objects, np.int64), np.flatnonzero(objects >= 0)
    lines[objects[owned]] = owned
    lines[objects[known]] = known
    codes = column.coded.codes
    if (codes[known] != codes[lines[objects[known]]]).any():
        return None
    return Column(column.cells.iloc[lines])


def gathered(source: Source, columns: Mapping[str, Column], kind: str | None) -> Table | None:
    """A row for each object, with its items and its constant columns; None for other tables."""
    if (found := find(source, columns, kind)) is None:
        if (
            len(columns) == 2
            and source.options.kind is None
            and not any(map(vocabulary.item_rank, columns))
        ):
            _offer_pairs(source, columns)
        return None
    owner, item = found
    owners, held = columns[owner], columns[item]
    texts = _texts(source, owner, owners)
    if all(re.fullmatch(r"(\d+\.0)?", text) for text in texts):  # as pandas writes ids with gaps
        texts = [text.removesuffix(".0") for text in texts]
    which, names = pd.factorize(np.array([text or None for text in texts], object))
    objects = which[owners.coded.codes]
    # Objects and items keep the order of the lines, whatever the order of their codes.
    lines = np.flatnonzero(objects >= 0)
    objects[lines], order = pd.factorize(objects[lines])
    codes, used = pd.factorize(held.coded.codes[lines])
    cells = _cells(source, item, held, owners)
    listing, attributes = collect(cells[code] for code in used.tolist())
    bought = listing.take_objects(codes)
    sizes, index = np.diff(bought.indptr), pd.Index(names[order], name=owner)
    shape = len(index), len(attributes)
    incidence = Incidence.from_pairs(np.repeat(objects[lines], sizes), bought.indices, shape)
    source.decide(kind="pairs", objects=owner, items=item)
    source.record(
        f"the {plural(len(objects), 'row')} are order lines: {owner!r} names the objects, and "
        f"{item!r} their items. For an object a row pass kind='table'."
    )
    if n_unowned := len(objects) - len(lines):
        source.note(f"left out: {plural(n_unowned, 'row')} without {owner!r}. See objects=.")
    if n_empty := int((sizes == 0).sum()):
        source.record(f"no item comes from {plural(n_empty, 'row')} without {item!r}. See items=.")
    rest = {h: _one_for_each(c, objects, len(index)) for h, c in columns.items() if h not in found}
    if varying := [header for header, column in rest.items() if column is None]:
        if (weights := source.options.weights) in varying:
            message = f"{weights!r} differs within one {owner!r}, so it cannot be its weights=."
            raise source.error(message, option="weights")
        source.record(
            f"left out, as they differ within one {owner!r}: {listed(map(repr, varying))}. "
            "kind='table' keeps them."
        )
    crosses = spelling_variants.with_one_spelling(
        source, Parts(incidence, index.tolist(), attributes)
    )
    constant = {header: column for header, column in rest.items() if column is not None}
    return Table.of(constant, index)._replace(items=crosses)


def _are_counts(numbers: ndarray, share_of_zeros: float, is_crosstab: bool) -> bool:
    are_whole = numbers.min() == 0 and numbers.max() > 1 and not (numbers % 1).any()
    return bool(are_whole and (numbers == 1).any() and (is_crosstab or share_of_zeros >= 0.25))


def refuse_counts(
    source: Source, owner: str, columns: Mapping[str, pd.Series], n_rows: int, is_crosstab: bool
) -> None:
    """A scan does not do what ``counted`` does. ``columns`` has the counts of the values."""
    options, found = source.options, [counts for counts in columns.values() if len(counts)]
    if options.kind or options.scales is not None or options.weights or not found:
        return
    are_numbers = all(counts.index.dtype.kind in "iuf" for counts in found)
    if not (are_numbers and (is_crosstab or vocabulary.names_orders(owner))):
        return
    cells = pd.concat(found)
    zeros = 1 - cells[cells.index != 0].sum() / (n_rows * len(columns))
    numbers = np.append(cells.index.to_numpy(np.float64), [0] if zeros else [])
    if _are_counts(numbers, zeros, is_crosstab):
        raise source.error(
            f"its cells count the items of each {owner!r}. Store them as True and False, open it "
            "with fca.read_context, or pass kind='table' to keep the numbers.",
            option="kind",
        )


def counted(source: Source, table: Table) -> Table:
    """A table that counts each object's items, as ``pd.crosstab`` does, as crosses."""
    frame, options = table.frame, source.options
    is_crosstab = frame.columns.name is not None and frame.index.name is not None
    if options.kind or options.scales is not None or table.items or frame.empty or options.weights:
        return table
    first = frame.columns[0]
    if frame.index.name is None and vocabulary.names_orders(first) and frame[first].is_unique:
        frame = frame.set_index(first)
    if frame.empty or not (is_crosstab or vocabulary.names_orders(str(frame.index.name))):
        return table
    if any(dtype.kind not in "iuf" for dtype in frame.dtypes):
        return table
    counts = frame.to_numpy(np.float64, na_value=0)
    if not _are_counts(counts, np.mean(counts == 0), is_crosstab):
        return table
    source.decide(kind="cross")
    source.record(
        "the cells count items, and any count is a cross. kind='table' keeps the numbers."
    )
    crosses = Parts(Incidence.from_dense(counts > 0), range(len(frame)), list(frame.columns))
    source.named_by(str(frame.index.name))
    return Table.of({}, frame.index)._replace(items=crosses)
