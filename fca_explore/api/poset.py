"""The public class for some concepts in their order."""

from collections.abc import Iterable, Iterator
from typing import Unpack, overload

import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.subsets import PosetData
from fca_explore.api.concept import Concept, checked_index, concept_table, index_in
from fca_explore.api.diagram import Diagram, Style, concept_index, draw_options
from fca_explore.api.rule import Rule
from fca_explore.core.arrays import read_only
from fca_explore.core.conditions import callers_variables
from fca_explore.core.names import OneOrMore
from fca_explore.core.wording import plural
from fca_explore.diagram.content import Arrow
from fca_explore.diagram.views.poset import free_arrow, poset_diagram, rule_arrow

type Named = Concept | OneOrMore | int
"""A concept as itself, by attributes, or by its index."""

_SHOWN_UP_TO = 100


class Poset:
    """Some concepts in their order: an immutable sequence of ``Concept``, each after those above.

    It may have several tops and bottoms. A concept's ``index``, ``parents`` and ``children`` refer
    to the poset.

    >>> lat = fca.Context([[1, 1, 0], [1, 0, 1]], attributes="abc").lattice()
    >>> poset = lat.subset(["b", "c", ["b", "c"]])
    >>> poset.intents, poset.edges.tolist()
    ([('a', 'b'), ('a', 'c'), ('a', 'b', 'c')], [[0, 2], [1, 2]])
    """

    def __init__(self, data: PosetData) -> None:
        """Users get posets from ``Lattice.subset``."""
        self._data = data

    @property
    def counts(self) -> ndarray:
        """The size of each concept's extent."""
        return read_only(self._data.concepts.counts)

    @property
    def supports(self) -> ndarray:
        """Each concept's share of the objects, or of their weight."""
        return self._data.supports()

    @property
    def intents(self) -> list[tuple[str, ...]]:
        """Each concept's intent."""
        return self._data.intents()

    @property
    def edges(self) -> ndarray:
        """Rows (upper, lower) of indices: the pairs with none of these concepts between them."""
        return read_only(self._data.edges)

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [Concept(self._data, i) for i in range(len(self))[index]]
        return Concept(self._data, checked_index(index, len(self)))

    def index(self, concept: Concept) -> int:
        """The place of a concept, which may come from a lattice of the same data."""
        return index_in(self._data, concept)

    def concept(self, attributes: OneOrMore) -> Concept:
        """The concept that ``attributes`` generate, which must be one of these."""
        return self[self._data.closure(self._data.attributes.locate(attributes))]

    def draw(
        self,
        minconf: float | None = None,
        *,
        arrows: Iterable[Rule | tuple[Named, Named] | tuple[Named, Named, str]] = (),
        **style: Unpack[Style],
    ) -> Diagram[Poset]:
        """The line diagram. It takes the options of ``Lattice.draw``.

        An attribute stands at each highest concept that has it, and an object at each lowest.

        Args:
            minconf: Draw the edges with at least this confidence as arrows.
            arrows: More arrows: rules, or any two concepts with an optional text. A rule leads
                from its premise to both sides together; an implication, to its conclusion.
        """
        extra = [self._arrow(arrow) for arrow in arrows]
        return Diagram(
            self,
            poset_diagram(
                self._data, minconf, draw_options(self, style, callers_variables()), extra
            ),
        )

    def _arrow(self, given: Rule | tuple[Named, Named] | tuple[Named, Named, str]) -> Arrow:
        if isinstance(given, Rule):
            return rule_arrow(self._data, given.premise, given.conclusion)
        if not isinstance(given, tuple | list) or len(given) not in (2, 3):
            raise ValueError(
                f"An arrow is a rule, (concept, concept) or (concept, concept, text): {given!r:.60}"
            )
        start, end = (concept_index(self, named) for named in given[:2])
        return free_arrow(self._data, start, end, *map(str, given[2:]))

    def to_dataframe(self, extents: bool = False) -> pd.DataFrame:
        """One row per concept: ``intent``, ``count``, ``support`` and, on request, ``extent``."""
        return concept_table(self._data, extents)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poset) and self._data.has_concepts_of(other._data)

    def __hash__(self) -> int:
        return hash((len(self), int(self.counts.sum())))

    def __repr__(self) -> str:
        return f"<Poset: {plural(len(self), 'concept')}, {self._data.population}>"

    def _repr_html_(self) -> str | None:
        return self.draw()._repr_html_() if len(self) <= _SHOWN_UP_TO else None
