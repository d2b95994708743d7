"""A few of a long column's texts that show every way in which its cells are spelled.

Their counts add up to the column's, so they get the type that the whole column would.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from fca_explore.formats.source import Source
from fca_explore.scaling.column import Coded, Column

_SPREAD = 2000
_MOST_SHAPES = 1000
# These fill most long columns, and are quicker to recognise than to reduce to a shape.
_USUAL = (
    r"^(0|-?[1-9]\d{0,14})$",
    r"^-?(0|[1-9]\d*)\.(\d\d?|\d{4,})$",
    r"^-?[1-9]\d{0,2}\.\d{3}$",
    r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?)?$",
    r"^[A-Za-z].{31}",
)


def _shapes(texts: pa.Array) -> pa.Array:
    """``0012b`` becomes ``0999a``. A word without digits, such as NA, is its own shape."""
    shapes = pc.replace_substring_regex(texts, r"\d", "9")
    shapes = pc.replace_substring_regex(shapes, r"\pL+", "a")
    padded = pc.match_substring_regex(texts, r"^\W*0\d")
    shapes = pc.if_else(padded, pc.utf8_replace_slice(shapes, 0, 0, "0"), shapes)
    return pc.if_else(pc.match_substring_regex(texts, r"\d"), shapes, texts)


def _thinned(counts: pd.Series) -> pd.Series:
    """Evenly spaced texts of each shape, with the counts of those between them."""
    if len(counts) <= _SPREAD:
        return counts
    shapes = _shapes(pa.array(counts.index, pa.large_string()))
    groups, weights = shapes.dictionary_encode().indices.to_numpy(), counts.to_numpy()
    ranks = np.argsort(np.argsort(-np.bincount(groups, weights), kind="stable"))
    groups = np.minimum(ranks[groups], _MOST_SHAPES)
    order = np.argsort(groups, kind="stable")
    slices = np.cumsum(weights[order]) * _SPREAD // weights.sum()
    starts = np.flatnonzero(np.append(True, (np.diff(groups[order]) | np.diff(slices)) != 0))
    return pd.Series(np.add.reduceat(weights[order], starts), counts.index[order[starts]])


def merged(*parts: pd.Series) -> pd.Series:
    return _thinned(pd.concat(parts).groupby(level=0, sort=False).sum())


def of_cells(cells: pa.ChunkedArray) -> pd.Series:
    parts, cells = [], cells.fill_null("")
    for pattern in _USUAL:
        matching = pc.match_substring_regex(cells, pattern)
        usual, cells = cells.filter(matching), cells.filter(pc.invert(matching))
        starts = np.arange(0, len(usual), len(usual) // _SPREAD + 1)
        texts = pd.Index(usual.take(starts).to_pandas())
        parts.append(pd.Series(np.diff(starts, append=len(usual)), texts))
    texts, counts = pc.value_counts(cells).flatten()
    return merged(*parts, pd.Series(counts.to_numpy(), pd.Index(texts.to_pandas())))


def converted(
    source: Source,
    header: str,
    coded: Coded,
    witnesses: pd.Series,
    measure: Callable[[pd.Series], pd.Series | None],
    are_dates: bool,
) -> Column:
    """Texts as numbers or dates, in a column that has too many to look them up."""
    # The witnesses go first and outweigh the batch, so all read 1.234 or 01/02/24 alike.
    codes, texts, _ = coded
    texts = texts.append(pd.Index([""], dtype=object))  # for the code -1
    both = pd.concat([witnesses, pd.Series(0, texts[~texts.isin(witnesses.index)].unique())])
    values = measure(both)
    if values is None or (values.dtype.kind == "M") != are_dates:
        raise source.error(
            f"the column {header!r} holds numbers or dates in some rows and words in "
            f"others. Correct it, or pass scales={{{header!r}: 'ignore'}}."
        )
    return Column(pd.Series(values.array.take(both.index.get_indexer(texts)[codes]), copy=False))
