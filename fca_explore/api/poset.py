"""The public class for some concepts in their order."""

from collections.abc import Iterable
from typing import Unpack

from fca_explore.algorithms.subsets import PosetData
from fca_explore.api.concept import Concept
from fca_explore.api.concept_sequence import ConceptSequence
from fca_explore.api.diagram import Diagram
from fca_explore.api.indexing import concept_index
from fca_explore.api.rule import Rule
from fca_explore.api.style import Style, draw_options
from fca_explore.core.conditions import callers_variables
from fca_explore.core.names import OneOrMore
from fca_explore.core.wording import plural
from fca_explore.diagram.content import Arrow
from fca_explore.diagram.views.poset import free_arrow, poset_diagram, rule_arrow

type Named = Concept | OneOrMore | int
"""A concept as itself, by attributes, or by its index."""

_SHOWN_UP_TO = 100


class Poset(ConceptSequence):
    """Some concepts in their order: an immutable sequence of ``Concept``, each after those above.

    It may have several tops and bottoms. A concept's ``index``, ``parents`` and ``children`` refer
    to the poset.

    >>> lat = fca.Context([[1, 1, 0], [1, 0, 1]], attributes="abc").lattice()
    >>> poset = lat.subset(["b", "c", ["b", "c"]])
    >>> poset.intents, poset.edges.tolist()
    ([('a', 'b'), ('a', 'c'), ('a', 'b', 'c')], [[0, 2], [1, 2]])
    """

    _data: PosetData

    def __init__(self, data: PosetData) -> None:
        """Users get posets from ``Lattice.subset``."""
        self._data = data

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
        options = draw_options(self, style, callers_variables())
        return Diagram(self, poset_diagram(self._data, minconf, options, extra))

    def _arrow(self, given: Rule | tuple[Named, Named] | tuple[Named, Named, str]) -> Arrow:
        if isinstance(given, Rule):
            return rule_arrow(self._data, given.premise, given.conclusion)
        if not isinstance(given, tuple | list) or len(given) not in (2, 3):
            raise ValueError(
                f"An arrow is a rule, (concept, concept) or (concept, concept, text): {given!r:.60}"
            )
        start, end = (concept_index(self, named) for named in given[:2])
        return free_arrow(self._data, start, end, *map(str, given[2:]))

    def __repr__(self) -> str:
        return f"<Poset: {plural(len(self), 'concept')}, {self._data.population}>"

    def _repr_html_(self) -> str | None:
        return self.draw()._repr_html_() if len(self) <= _SHOWN_UP_TO else None
