"""Scales with options, for ``scales=`` and ``Context.rescale``: ``fca.scales.ordinal([18, 65])``.

Without options a scale's name does as well: ``scales={"age": "ordinal"}``.
"""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from fca_explore.scaling import contexts
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.kinds import MAX_STEPS, Scale
from fca_explore.scaling.scales import Scales

__all__ = [
    "Scale",
    "Scales",
    "bins",
    "biordinal",
    "contranominal",
    "dichotomic",
    "interordinal",
    "multi_valued",
    "nominal",
    "ordinal",
]


def _scale(name: str, values: Any, quantiles: int | None = None, split: Any = None) -> Scale:
    if values is not None:
        if quantiles is not None:
            raise ValueError("Give either the cuts or quantiles=, not both.")
        if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
            raise ValueError(
                f"The {name} scale takes a list of values, not {values!r}. "
                "For a number of equally filled parts use quantiles=."
            )
        values = tuple(values)
        if not values:
            raise ValueError("The list of values is empty. To leave a column out use 'ignore'.")
    if quantiles is not None and not (
        isinstance(quantiles, Integral) and 2 <= quantiles <= MAX_STEPS
    ):
        raise ValueError(
            f"quantiles is a number of parts from 2 to {MAX_STEPS:,}, not {quantiles!r}."
        )
    return Scale(name, values, quantiles, split=split)


def nominal(values: Iterable[Any] | None = None) -> Scale:
    """One attribute for each value, or for these values only.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.nominal([2, 4])}).columns["legs"]
    ('legs: 2', 'legs: 4')
    """
    return _scale("nominal", values)


def dichotomic(values: Iterable[Any] | None = None) -> Scale:
    """Each value and its negation; for a yes/no column, ``yes`` and ``no``.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"type": fca.scales.dichotomic(["bird"])}).columns["type"]
    ('type: bird', 'type: not bird')
    """
    return _scale("dichotomic", values)


def contranominal(values: Iterable[Any] | None = None) -> Scale:
    """For each value, an attribute of the rows that have another one.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.contranominal([0, 2])}).columns["legs"]
    ('legs: not 0', 'legs: not 2')
    """
    return _scale("contranominal", values)


def bins(cuts: Iterable[Any] | None = None, *, quantiles: int | None = None) -> Scale:
    """Intervals that do not overlap, each from one cut up to, but without, the next.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.bins([1, 5])}).columns["legs"]
    ('legs: < 1', 'legs: [1, 5)', 'legs: >= 5')
    """
    return _scale("bins", cuts, quantiles)


def ordinal(
    steps: Iterable[Any] | None = None, *, quantiles: int | None = None, reverse: bool = False
) -> Scale:
    """``>= step`` for each step, or ``<= step`` in ``reverse``.

    The steps are numbers or dates or, for a column of words, all its values from low to high.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.ordinal([2, 4])}).columns["legs"]
    ('legs: >= 2', 'legs: >= 4')
    """
    return _scale("reverse ordinal" if reverse else "ordinal", steps, quantiles)


def interordinal(steps: Iterable[Any] | None = None, *, quantiles: int | None = None) -> Scale:
    """Both ``<= step`` and ``>= step``, so that the concepts are the intervals.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.interordinal([4])}).columns["legs"]
    ('legs: <= 4', 'legs: >= 4')
    """
    return _scale("interordinal", steps, quantiles)


def biordinal(
    steps: Iterable[Any] | None = None, *, quantiles: int | None = None, split: Any = None
) -> Scale:
    """Two poles: ``<= step`` below ``split``, by default the middle, and ``>= step`` from it.

    >>> zoo = fca.datasets.load("zoo")
    >>> zoo.rescale({"legs": fca.scales.biordinal([0, 2, 6, 8])}).columns["legs"]
    ('legs: <= 0', 'legs: <= 2', 'legs: >= 6', 'legs: >= 8')
    """
    return _scale("biordinal", steps, quantiles, split)


def multi_valued(separator: str | None = None) -> Scale:
    """One attribute for each item of cells such as ``a; b``, or of lists.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"speaks": ["en/fr", "en"]})
    >>> fca.Context.from_dataframe(table, fca.scales.multi_valued("/")).attributes
    ('speaks: en', 'speaks: fr')
    """
    if separator is not None and not (isinstance(separator, str) and separator):
        raise ValueError(f"The separator is a text such as ';', not {separator!r}.")
    return Scale("multi-valued", separator=separator)


def _checked(scale: Any) -> str | Scale | ColumnScale:
    # A Context is known by its record, since that class imports this module.
    is_table = isinstance(scale, pd.DataFrame)
    data = contexts.from_matrix(scale) if is_table else getattr(scale, "_data", None)
    if isinstance(data, ContextData):
        return Scale("context", data.objects.all, context=(data.attributes.all, data.incidence))
    if callable(scale) and getattr(scale, "__module__", None) == __name__:
        return scale()
    if scale is None:
        return "auto"
    if not isinstance(scale, str | Scale | ColumnScale):
        raise ValueError(
            f"{scale!r} is not a scale. Give a name such as 'nominal', a scale such as "
            "fca.scales.bins([18, 65]), or a Context whose objects are the column's values."
        )
    return scale


def checked_scales(scales: Any) -> contexts.Choices:
    """What a user gave as ``scales``, in the terms of the lower layers."""
    if scales is None or isinstance(scales, Scales):
        return scales
    if isinstance(scales, Mapping):
        return {column: _checked(scale) for column, scale in scales.items()}
    return _checked(scales)
