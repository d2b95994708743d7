"""A lattice as the lower layers see it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.covers import cover_edges
from fca_explore.algorithms.limits import Algorithm, largest_iceberg, mine_within_limit
from fca_explore.algorithms.miner import mine
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, LinkedConcepts
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes
from fca_explore.core.threshold import Threshold, support
from fca_explore.core.wording import braces, population
from fca_explore.scaling.context_data import ContextData, Remarks

_SAME_SUPPORT = 1e-9  # weights without a common unit are rounded


@dataclass(frozen=True, eq=False)
class Subcontext:
    """Some objects or attributes of a context, which are taken only when someone needs them."""

    whole: ContextData | Subcontext
    objects: ndarray | None
    attributes: ndarray | None
    remarks: Remarks

    @cached_property
    def taken(self) -> ContextData:
        whole = self.whole.taken if isinstance(self.whole, Subcontext) else self.whole
        return replace(whole.take(self.objects, self.attributes), remarks=self.remarks)


@dataclass(frozen=True, eq=False)
class LatticeData:
    """The frequent concepts, and the context that is their ``source``, if there is one."""

    concepts: Concepts
    attributes: Attributes
    n_objects: int
    threshold: Threshold
    source: ContextData | Subcontext | None

    @classmethod
    def mined(
        cls,
        context: ContextData,
        threshold: Threshold,
        max_concepts: int | None = None,
        algorithm: Algorithm = mine,
    ) -> LatticeData:
        crosses, units = context.incidence, context.units
        concepts = mine_within_limit(crosses, threshold, max_concepts, algorithm, units)
        return cls(concepts, context.attributes, context.shape[0], threshold, context)

    @classmethod
    def largest(cls, context: ContextData, size: int) -> LatticeData:
        """The iceberg with the lowest threshold that has at most ``size`` concepts."""
        least, concepts = largest_iceberg(context.incidence, size, units=context.units)
        threshold = concepts.threshold_at(least)
        return cls(concepts, context.attributes, context.shape[0], threshold, context)

    def __len__(self) -> int:
        return len(self.concepts)

    @property
    def context(self) -> ContextData | None:
        return self.source.taken if isinstance(self.source, Subcontext) else self.source

    def need_context(self, what: str) -> ContextData:
        if (context := self.context) is None:
            raise ValueError(
                f"This lattice has no objects, only intents and counts, so it has no {what}. "
                "Mine it from a Context, or save it with objects=True."
            )
        return context

    @property
    def weighted(self) -> bool:
        return self.concepts.weighing is not None

    @property
    def total(self) -> int:
        """The weight of all objects, in the units of ``concepts.weights``."""
        weighing = self.concepts.weighing
        return self.n_objects if weighing is None else weighing.total

    @property
    def population(self) -> str:
        """What supports refer to, in words."""
        return population(self.n_objects, self.weighted)

    @property
    def least(self) -> int:
        """The threshold as a whole number. Up to 1, every concept with an object is here."""
        return self.threshold.count(self.total)

    @property
    def mincount(self) -> int:
        """What all counts reach. A share of the weight implies none, so there it is their least."""
        if self.weighted and self.threshold.share and self.least:
            return int(self.concepts.counts.min(initial=self.n_objects))
        return self.least

    @property
    def minsupp(self) -> float:
        """What all supports reach, likewise."""
        if self.weighted and self.threshold.fixed and len(self):
            return float(self.supports().min())
        return self.threshold.minsupp(self.n_objects)

    def has_all(self, threshold: Threshold, total: int) -> bool:
        """Whether it surely has all that is frequent among some objects of weight ``total``."""
        comparable = not self.weighted or threshold.by_rows == self.threshold.by_rows
        return threshold.count(total) >= self.least and (comparable or self.least <= 1)

    def supports(self, chosen: ndarray | slice = slice(None)) -> ndarray:
        return support(self.concepts.weights[chosen], self.total)

    def intents(self, chosen: ndarray | slice = slice(None)) -> list[tuple[str, ...]]:
        return self.attributes.tuples(self.concepts.lists_of(self.concepts.rows(chosen)))

    @cached_property
    def edges(self) -> ndarray:
        """The cover relation, as rows (upper, lower)."""
        if isinstance(self.concepts, LinkedConcepts):
            return self.concepts.edges
        return cover_edges(self.concepts.stored)

    @cached_property
    def children(self) -> Incidence:
        return Incidence.from_pairs(self.edges[:, 0], self.edges[:, 1], (len(self), len(self)))

    @cached_property
    def parents(self) -> Incidence:
        return self.children.transposed

    def closure(self, attributes: ndarray) -> int:
        """The greatest concept that has all of ``attributes``, which must be frequent."""
        index = self.concepts.closure(attributes)
        if index < 0:
            raise ValueError(
                f"{braces(self.attributes.at(attributes))} is not frequent at "
                f"{self.threshold}, so this iceberg has no concept for it. "
                "Mine with a lower threshold, or ask the context: ctx.support(...)."
            )
        return index

    def meet(self, indices: list[int]) -> int:
        union = np.bitwise_or.reduce(self.concepts.rows(indices), axis=0)
        return self.closure(self.concepts.attributes_of(union))

    def join(self, indices: list[int]) -> int:
        common = np.bitwise_and.reduce(self.concepts.rows(indices), axis=0)
        return self.closure(self.concepts.attributes_of(common))

    def iceberg(self, threshold: Threshold) -> LatticeData:
        if self.has_all(threshold, self.total):
            concepts = self.concepts.frequent(threshold.count(self.total), threshold.by_rows)
            return LatticeData(concepts, self.attributes, self.n_objects, threshold, self.source)
        # A few heavy rows may be frequent and many light ones not: neither cut holds the other.
        if threshold.share is None:
            is_higher = threshold.fixed >= self.mincount
        else:
            is_higher = float(threshold.share) >= self.minsupp
        if self.weighted and is_higher and self.context is not None:
            return LatticeData.mined(self.context, threshold)
        raise ValueError(
            f"This iceberg was mined at {self.threshold}, so it "
            f"{'may lack' if self.weighted else 'lacks'} concepts that are "
            f"frequent at {threshold}. Mine them with ctx.lattice({threshold})."
        )

    def threshold_for(self, size: int) -> Threshold:
        """The lowest threshold that leaves at most ``size`` of more than ``size`` concepts."""
        least = self.concepts.count_for(size, self.threshold.by_rows)
        if self.threshold.by_rows or not self.weighted:
            return Threshold(fixed=least)
        return self.concepts.frequent(least).threshold_at(least)

    def intents_of(self, other: LatticeData) -> ndarray:
        """The other lattice's intents in this one's bits; attributes without one are dropped."""
        own = [self.attributes.index.get(name, -1) for name in other.attributes.all]
        position = np.append(self.concepts.position, -1)[own][other.concepts.bits]
        return bitsets.move_bits(other.concepts.intents, position, len(self.concepts.bits))

    def has_concepts_of(self, other: LatticeData) -> bool:
        """Whether both have the same intents, by name, with the same counts and supports."""
        if len(self) != len(other):
            return False
        moved = self.intents_of(other)
        found = bitsets.find(self.concepts.intents, moved)
        return (
            np.array_equal(bitsets.sizes(moved), bitsets.sizes(other.concepts.intents))
            and bool((found >= 0).all())
            and np.array_equal(self.concepts.counts[found], other.concepts.counts)
            and np.allclose(self.supports(found), other.supports(), rtol=_SAME_SUPPORT, atol=0)
        )


@dataclass(frozen=True, eq=False)
class Restricted(LatticeData):
    """A projection or selection, whose concepts are classes of those of ``origin``."""

    origin: LatticeData

    @property
    def correspondence(self) -> tuple[ndarray, ndarray]:
        """The class of each concept of the origin, and each class's representative; or -1."""
        raise NotImplementedError
