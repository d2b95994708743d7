"""Columns of batches, read as was decided for all rows. The functions go to Dask's workers."""

from collections.abc import Callable

import pandas as pd

from fca_explore.formats.source import Source
from fca_explore.scaling.column import Coded, Column


def by_witnesses(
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
