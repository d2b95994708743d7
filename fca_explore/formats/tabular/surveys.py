"""Questions that a survey's export spreads over several columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from fca_explore.core.values import MARKS, label
from fca_explore.core.wording import listed
from fca_explore.formats.source import Source
from fca_explore.formats.tabular import vocabulary
from fca_explore.formats.tabular.spelling_variants import plain
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling.column import Coded, Column
from fca_explore.scaling.profile import Profile
from fca_explore.scaling.scales import Scales

_SPLITS = [
    re.compile(r"(.+[?.:)]) - (.+)", re.DOTALL),
    re.compile(r"(.+?) - (.+)", re.DOTALL),
    re.compile(r"(.+?) ?\[(.+)\]"),
    re.compile(r"(.+?) \(choice=(.+)\)"),
    re.compile(r"(.*\d)_+(\d+)"),
]
_TICKS = MARKS | {"checked": True, "selected": True, "unchecked": False, "not selected": False}


def _split(header: str, values: tuple[str, ...]) -> tuple[str, str]:
    """The question and the option in a header."""
    if len(values) == 1 and header.endswith(f" - {values[0]}"):
        return header.removesuffix(f" - {values[0]}"), values[0]
    found = next(filter(None, (split.fullmatch(header) for split in _SPLITS)), None)
    return (found[1], found[2]) if found else ("", header)


def _few_values(header: str, column: Column) -> tuple[str, ...] | None:
    return Profile(header, column.counts).labels if len(column.counts) <= 3 else None


def _option(header: str, column: Column) -> tuple[str, str, bool] | None:
    """The question and option that a column ticks, and whether it shows that beyond doubt."""
    may_be = column.holds_objects or " - " in header or vocabulary.allows_several(header)
    if not may_be or (values := _few_values(header, column)) is None:
        return None
    question, option = _split(header, values)
    if all(value.casefold() in _TICKS for value in values) and values != (option,):
        is_sure = bool(values) and vocabulary.allows_several(question)
        return (question, option, is_sure) if question and (is_sure or not values) else None
    if len(values) == 1 and (
        plain(values[0]) == plain(option) or (option.isdigit() and column.missing.any())
    ):
        return question, values[0], True
    return None


def only_ticks(column: Column, option: str) -> bool:
    texts = set(map(label, column.coded.values))
    return all(text.casefold() in _TICKS or plain(text) in ("", plain(option)) for text in texts)


def _ticked(column: Column) -> np.ndarray:
    codes, values, _ = column.coded
    ticks = [bool(text) and _TICKS.get(text.casefold(), True) for text in map(label, values)]
    return np.array([*ticks, False])[codes]


def _merged(options: list[str], columns: list[Column]) -> Column:
    """A tuple of options for each row; missing where nothing is ticked."""
    ticks = np.column_stack([*map(_ticked, columns)])
    packed = np.packbits(ticks, axis=1)  # one short key a row is far quicker to sort than the rows
    _, firsts, codes = np.unique(packed.view(f"S{packed.shape[1]}").ravel(), True, True)
    patterns = ticks[firsts]
    names, is_first_empty = np.array(options, object), int(not patterns[:1].any())
    patterns, codes = patterns[is_first_empty:], codes - is_first_empty
    values = np.fromiter((tuple(names[row]) for row in patterns), object, len(patterns))
    index = pd.Index(values, dtype=object, tupleize_cols=False)
    coded = Coded(codes, index, np.bincount(codes[codes >= 0]))
    return Column(pd.Series(np.append(values, [None])[codes], dtype=object), coded)


def in_own_words(headers: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(filter(vocabulary.asks_for_text, headers), "answers in own words")


def unscaled(source: Source, columns: Mapping[str, Column]) -> dict[str, str]:
    """The columns that get no attributes by default, each with the reason."""
    texts = {h: why for h, why in in_own_words(columns).items() if _option(h, columns[h]) is None}
    empty = [h for h, c in columns.items() if source.decided.get("is_survey") and c.missing.all()]
    return texts | dict.fromkeys(empty, "without values")


def _questions(
    columns: Mapping[str, Column], scales: object
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each "select all that apply" question, with the option that each of its columns ticks."""
    if scales is not None and not isinstance(scales, Mapping):
        return
    apart: Collection[str] = scales or ()
    found = ((h, _option(h, column)) for h, column in columns.items() if h not in apart)
    ticking = sorted(((o[0], h, o[1], o[2]) for h, o in found if o), key=lambda tick: tick[0])
    for question, group in groupby(ticking, lambda tick: tick[0]):
        ticks = list(group)
        is_known = isinstance(scales, Scales) and question in scales
        is_sure = any(sure for *_, sure in ticks) and (len(ticks) > 1 or not question)
        if (is_sure or is_known) and question not in columns:
            yield question, {header: option for _, header, option, _ in ticks}


def answers(header: str, options: dict[str, str], columns: Mapping[str, Column]) -> Column:
    """A question's column from those of its options. An option without a question is yes or no."""
    if header in options:
        return Column(pd.Series(_ticked(columns[header])))
    return _merged(list(options.values()), [columns[part] for part in options])


def regrouped(source: Source, columns: Mapping[str, Column]) -> dict[str, dict[str, str]]:
    """The headers once each question is one column, in the place of its first, with their parts."""
    first: dict[str, dict[str, dict[str, str]]] = {}
    for question, options in _questions(columns, source.options.scales):
        first |= {header: {} for header in options}
        if question:
            first[next(iter(options))] = {question: options}
            what = f"the columns for {listed(map(repr, options.values()))} are one, {question!r}"
        else:
            first |= {header: {header: {header: option}} for header, option in options.items()}
            what = f"the columns {listed(map(repr, options))} hold their own names, as ticks"
        source.record(f"{what}. A column that scales= names stays as it is.")
    return {new: parts for h in columns for new, parts in first.get(h, {h: {}}).items()}


def with_questions(source: Source, table: Table) -> Table:
    if table.is_boolean and not vocabulary.allows_several("\n".join(table.columns)):
        return table
    old, headers = table.columns, regrouped(source, table.columns).items()
    return table.with_columns(
        {h: answers(h, parts, old) if parts else old[h] for h, parts in headers}
    )
