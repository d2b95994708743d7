"""The values that ``missing=`` declares, and columns without them."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from fca_explore.core.values import label, labels, tidy
from fca_explore.formats.source import ReadOptions
from fca_explore.scaling.column import Column


def missing_codes(options: ReadOptions, header: str) -> set[str]:
    """The texts that ``missing=`` declares for a column."""
    if options.missing is None:
        return set()
    codes = options.missing.get(header) if isinstance(options.missing, Mapping) else options.missing
    if isinstance(codes, str) or not isinstance(codes, Iterable):
        codes = [codes]
    texts = {tidy(label(code)) for code in codes} - {""}
    return texts | {f"{text}.0" for text in texts if re.fullmatch(r"-?\d+", text)}


def masked(column: Column, codes: set[str]) -> tuple[pd.Series, list[str]] | None:
    """The cells without these values, and those of them that the column has, if any."""
    which, values, counts = column.coded
    gone = np.array([*(text in codes for text in labels(values)), False])
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    if not (gone.any() if is_categorical else counts[gone[:-1]].any()):
        return None
    cells, found = column.cells, values[gone[:-1]]
    left = (
        cells.cat.remove_categories(found.tolist()) if is_categorical else cells.mask(gone[which])
    )
    return left, labels(found)
