"""The style that every way of drawing takes."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

import pandas as pd

from fca_explore.algorithms.targets import Target
from fca_explore.api.diagram import Diagram, earlier_drawing
from fca_explore.api.indexing import concept_index, in_order
from fca_explore.core.conditions import Variables
from fca_explore.core.names import unknown
from fca_explore.diagram.views.options import DrawOptions, PerConcept

if TYPE_CHECKING:
    from fca_explore.api.lattice import Lattice
    from fca_explore.api.poset import Poset


class Style(TypedDict, total=False):
    """See ``Lattice.draw``."""

    layout: str
    height: str
    supports: bool | str | None
    objects: bool | None
    size: str | None
    color: Any
    target: str | None
    minlift: float | None
    decimals: int | None
    palette: Mapping[Any, str] | None
    labels: Any
    max_names: int
    key: bool
    previous: Diagram[Any] | None
    pinned: Mapping[str, tuple[float, float]] | None


def draw_options(
    lattice: Lattice | Poset, style: Style, variables: Variables | None = None
) -> DrawOptions:
    """The style in the terms of the views, which know concepts by their indices."""
    given: dict[str, Any] = dict(style)
    if wrong := sorted(given.keys() - Style.__optional_keys__):
        raise unknown("drawing option", wrong[0], sorted(Style.__optional_keys__))
    given["previous"] = earlier_drawing(style.get("previous"))
    if (target := style.get("target")) is not None:
        context = lattice._data.need_context("rows to measure")
        given["target"] = Target.parse(target, context, variables or {})
    if not isinstance(style.get("color"), str | None):
        given["color"] = _per_concept(lattice, style["color"], "color")
    if style.get("labels") is not None:
        given["labels"] = _per_concept(lattice, style["labels"], "labels")
    return DrawOptions(Diagram.MAX_CONCEPTS, **given)


def _per_concept(lattice: Lattice | Poset, given: Any, option: str) -> PerConcept:
    """From a function, a dict or a sequence."""
    if callable(given):
        return PerConcept(lambda index, _: given(lattice[index]))
    if isinstance(given, Mapping):
        named = {concept_index(lattice, k): v for k, v in given.items() if not isinstance(k, str)}
        return PerConcept(lambda index, key: named.get(index, given.get(key)))
    every = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
    if every is None or len(every) != len(lattice):
        raise ValueError(
            f"{option} needs a value for each of the {len(lattice):,} concepts, in the "
            "lattice's order; or a dict by concept, or a function of the concept."
        )
    every = in_order(given, every)
    title = str(given.name or "") if isinstance(given, pd.Series) else ""
    return PerConcept(lambda index, _: every[index], title)
