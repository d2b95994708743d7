"""What a lattice is: an ordered sequence of concepts, and the questions they alone can answer."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.covers import cover_edges
from fca_explore.algorithms.limits import concept_limit
from fca_explore.api.attributed import Attributed
from fca_explore.api.concept import Concept
from fca_explore.api.display import plural
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, LinkedConcepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes
from fca_explore.core.threshold import Threshold

if TYPE_CHECKING:
    import networkx as nx

    from fca_explore.api.context import Context

_BLOCK = 2048


def read_only(array: ndarray) -> ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


class ConceptOrder(Attributed):
    """The base of ``Lattice``; its other bases each add one group of methods."""

    def __init__(
        self,
        concepts: Concepts,
        attributes: Attributes,
        n_objects: int,
        threshold: Threshold,
        context: Context | Callable[[], Context] | None,
    ) -> None:
        """Users get lattices from ``Context.lattice``. A callable makes the context on demand."""
        self._concepts, self._attributes, self._n_objects = concepts, attributes, n_objects
        self._threshold, self._context = threshold, context

    @property
    def context(self) -> Context | None:
        """The context behind the lattice; None for a lattice without objects."""
        if callable(self._context):
            self._context = self._context()
        return self._context

    def _need_context(self, what: str) -> Context:
        context = self.context
        if context is None:
            raise ValueError(
                f"This lattice has no objects, only intents and counts, so it has no {what}. "
                "Mine it from a Context, or save it with objects=True."
            )
        return context

    @property
    def n_objects(self) -> int:
        """The number of objects that supports refer to."""
        return self._n_objects

    @property
    def mincount(self) -> int:
        """The least count that is frequent; 0 for a whole lattice."""
        return self._threshold.count(self._n_objects)

    @property
    def minsupp(self) -> float:
        """The threshold as a share of the objects."""
        return self._threshold.minsupp(self._n_objects)

    @property
    def counts(self) -> ndarray:
        """The size of each concept's extent."""
        return read_only(self._concepts.counts)

    @property
    def supports(self) -> ndarray:
        """Each concept's share of the objects."""
        return self.counts / self._n_objects if self._n_objects else np.ones(len(self))

    @property
    def intents(self) -> list[tuple[str, ...]]:
        """Each concept's intent."""
        return self._attributes.tuples(self._concepts.lists_of(self._concepts.intents))

    @property
    def attribute_counts(self) -> pd.Series:
        """For each frequent attribute, the number of objects that have it."""
        found = self._concepts.attribute_concepts
        frequent = np.flatnonzero(found >= 0)
        return pd.Series(self.counts[found[frequent]], self._attributes.at(frequent), name="count")

    @property
    def edges(self) -> ndarray:
        """The cover relation, as rows (upper, lower) of concept indices. Computed on first use."""
        return read_only(self._edges)

    @cached_property
    def _edges(self) -> ndarray:
        if isinstance(self._concepts, LinkedConcepts):
            return self._concepts.edges
        return cover_edges(self._concepts.intents)

    @cached_property
    def _children(self) -> Incidence:
        return Incidence.from_pairs(self._edges[:, 0], self._edges[:, 1], (len(self), len(self)))

    @cached_property
    def _parents(self) -> Incidence:
        return self._children.transposed

    def __len__(self) -> int:
        return len(self._concepts)

    def __iter__(self) -> Iterator[Concept]:
        for start in range(0, len(self), _BLOCK):
            indices = range(start, min(start + _BLOCK, len(self)))
            block = cache(partial(self._intents_at, indices))
            for index in indices:
                yield Concept(self, index, block)

    def _intents_at(self, indices: range) -> dict[int, tuple[str, ...]]:
        sets = self._concepts.lists_of(self._concepts.intents[indices.start : indices.stop])
        return dict(zip(indices, self._attributes.tuples(sets), strict=True))

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [Concept(self, i) for i in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no concept {index} among {plural(len(self), 'concept')}.")
        return Concept(self, operator.index(index) % len(self))

    def index(self, concept: Concept) -> int:
        """The place of a concept, which may come from another lattice of the same data."""
        if not isinstance(concept, Concept):
            raise ValueError(f"Expected a Concept, not {concept!r}. Look one up with lat.concept.")
        own = concept if concept._lattice is self else self.concept(concept.intent)
        if own is not concept and own != concept:
            raise ValueError(f"{concept} is not in this lattice.")
        return own.index

    @property
    def top(self) -> Concept:
        """The concept of all objects."""
        return self._closure(np.empty(0, np.int64))

    @property
    def bottom(self) -> Concept | None:
        """The concept below all others; None for an iceberg that has several lowest ones."""
        intents = self._concepts.intents
        return self[-1] if len(self) and bitsets.within(intents, intents[-1]).all() else None

    def concept(self, attributes: Any) -> Concept:
        """The greatest concept that has all of ``attributes``, which must be frequent."""
        return self._closure(self._attributes.locate(attributes))

    def support(self, attributes: Any) -> float:
        """The support of a frequent set of attributes, from the concepts alone."""
        return self.concept(attributes).support

    def _closure(self, attributes: ndarray) -> Concept:
        index = self._concepts.closure(attributes)
        if index < 0:
            raise ValueError(
                f"{{{', '.join(self._attributes.at(attributes))}}} is not frequent at "
                f"{self._threshold}, so this iceberg has no concept for it. "
                "Mine with a lower threshold, or ask the context: ctx.support(...)."
            )
        return Concept(self, index)

    def _rows_of(self, concepts: tuple[Concept, ...]) -> ndarray:
        return self._concepts.intents[[self.index(concept) for concept in concepts]]

    def meet(self, *concepts: Concept) -> Concept:
        """The greatest common subconcept. In an iceberg it may be infrequent, which is an error."""
        union = np.bitwise_or.reduce(self._rows_of(concepts), axis=0)
        return self._closure(self._concepts.attributes_of(union))

    def join(self, concept: Concept, *others: Concept) -> Concept:
        """The least common superconcept."""
        common = np.bitwise_and.reduce(self._rows_of((concept, *others)), axis=0)
        return self._closure(self._concepts.attributes_of(common))

    def iceberg(self, minsupp: float | None = None, *, mincount: int | None = None) -> Self:
        """The concepts that are frequent at a threshold no lower than this lattice's.

        >>> len(fca.datasets.load("mushroom").lattice(minsupp=0.55).iceberg(minsupp=0.7))
        12
        """
        threshold = Threshold.parse(minsupp, mincount)
        count = threshold.count(self._n_objects)
        if count < self.mincount:
            raise ValueError(
                f"This iceberg was mined at {self._threshold}, so it lacks concepts that are "
                f"frequent at {threshold}. Mine them with ctx.lattice({threshold})."
            )
        return self._with(self._concepts.frequent(count), threshold)

    def largest_iceberg(self, max_concepts: int) -> Self:
        """The iceberg with the lowest threshold that has at most ``max_concepts`` concepts."""
        size = concept_limit(0, max_concepts)
        if len(self) <= size:
            return self
        return self.iceberg(mincount=self._concepts.count_for(size))

    def _with(self, concepts: Concepts, threshold: Threshold) -> Self:
        """Other concepts of the same context."""
        return type(self)(concepts, self._attributes, self._n_objects, threshold, self._context)

    def to_dataframe(self, extents: bool = False) -> pd.DataFrame:
        """One row per concept: ``intent``, ``count``, ``support`` and, on request, ``extent``."""
        intents = pd.Series(self.intents, dtype=object)
        table = pd.DataFrame({"intent": intents, "count": self.counts, "support": self.supports})
        if extents:
            table["extent"] = [concept.extent for concept in self]
        return table

    def to_networkx(self) -> nx.DiGraph:
        """The line diagram as a graph on concept indices, with edges from upper to lower."""
        import networkx as nx

        graph = nx.DiGraph()
        nodes = zip(self.intents, self.counts.tolist(), self.supports.tolist(), strict=True)
        graph.add_nodes_from(
            (index, {"intent": intent, "count": count, "support": support})
            for index, (intent, count, support) in enumerate(nodes)
        )
        graph.add_edges_from(zip(*self._edges.T.tolist(), strict=True))
        return graph

    def _intents_of(self, other: ConceptOrder) -> ndarray:
        """The other lattice's intents in this one's bits; attributes without one are dropped."""
        own = [self._attributes.index.get(name, -1) for name in other.attributes]
        position = np.append(self._concepts.position, -1)[own][other._concepts.bits]
        return bitsets.move_bits(other._concepts.intents, position, len(self._concepts.bits))

    def __eq__(self, other: object) -> bool:
        """Lattices are equal when they have the same intents, by name, with the same counts."""
        if not isinstance(other, ConceptOrder) or len(self) != len(other):
            return False
        moved = self._intents_of(other)
        found = bitsets.find(self._concepts.intents, moved)
        return (
            np.array_equal(bitsets.sizes(moved), bitsets.sizes(other._concepts.intents))
            and bool((found >= 0).all())
            and np.array_equal(self.counts[found], other.counts)
        )

    def __hash__(self) -> int:
        return hash((len(self), int(self.counts.sum())))

    def __repr__(self) -> str:
        at = f" at {self._threshold}" if self.mincount else ""
        return f"<Lattice: {plural(len(self), 'concept')}{at}, {plural(self.n_objects, 'object')}>"
