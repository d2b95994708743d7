"""Projection, selection and apposition of lattices."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy import ndarray

from fca_explore.algorithms import projection, selection
from fca_explore.algorithms.limits import mine_within_limit
from fca_explore.algorithms.supports import closures
from fca_explore.api.concept_order import ConceptOrder, read_only
from fca_explore.api.context_algebra import callers_variables
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.names import unknown
from fca_explore.core.threshold import Threshold, short_minsupp

if TYPE_CHECKING:
    from fca_explore.api.context import Context

_PROJECTIONS = ("auto", *projection.METHODS, "ctx")
_SELECTIONS = ("auto", "lattice", "ctx")


class LatticeRestrictions(ConceptOrder):
    """Projection, selection and apposition of lattices."""

    _origin: Self | None = None
    _is_projection = False
    _visited: ndarray | None = None

    def project(self, attributes: Any, method: str = "auto") -> Self:
        """The lattice of the context restricted to some attributes or whole columns.

        Args:
            attributes: Names of attributes or of columns.
            method: ``"dfs"``, ``"bfs"``, ``"lbs"`` or ``"bus"``, the paper's traversals;
                ``"hash"``, one pass over the intents; ``"ctx"``, which mines the restricted
                context; or ``"auto"``, the faster of the last two. All give equal lattices.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.project(["veil color", "ring number: one"]).counts.tolist()
        [8416, 8216, 7768, 7568]
        """
        if method not in _PROJECTIONS:
            raise unknown("projection method", method, _PROJECTIONS)
        concepts, kept = self._concepts, self._attributes.locate_with_columns(attributes)
        context = self._lazy_subcontext(None, kept)
        if method == "auto":
            # A context that is itself still to be made is not worth making for this.
            at_hand = None if callable(self._context) else self._context
            mining = at_hand and projection.mining_is_faster(concepts, kept, at_hand._incidence)
            method = "ctx" if mining else "hash"
        visited = None
        if method == "ctx":
            crosses = self._need_context("context to mine")._incidence.take_attributes(kept)
            result = mine_within_limit(crosses, self.mincount, max(len(self), 1))
        else:
            traverse = projection.METHODS[method if len(self) else "hash"]
            traversal = traverse(concepts.intents, concepts.mask(kept), self)
            result = projection.collapse(concepts, kept, traversal.representatives)
            visited = traversal.visited
        names = self._attributes.take(kept)
        view = type(self)(result, names, self._n_objects, self._threshold, context)
        view._origin, view._is_projection, view._visited = self, True, visited
        return view

    def select(
        self,
        where: str | None = None,
        *,
        objects: Any = None,
        having: Any = None,
        minsupp: float | None = None,
        mincount: int | None = None,
        method: str = "auto",
    ) -> Self:
        """The lattice of the objects that meet every given criterion.

        The result equals mining those objects afresh. Supports then refer to them.

        Args:
            where: A condition on the table's columns, or on attributes, in pandas' query syntax.
            objects: Names of objects.
            having: Attributes that the objects must all have.
            minsupp: A new threshold; by default this lattice's ``minsupp`` or ``mincount``.
            mincount: A new threshold, as a count.
            method: ``"lattice"`` works on the concepts at hand, and refuses where that is not
                exact; ``"ctx"`` mines; ``"auto"`` is the faster of the exact ones.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.select("habitat == 'woods'")
        <Lattice: 42 concepts at minsupp=0.55, 3,160 objects>
        """
        if method not in _SELECTIONS:
            raise unknown("selection method", method, _SELECTIONS)
        given = minsupp is not None or mincount is not None
        threshold = Threshold.parse(minsupp, mincount) if given else self._threshold
        context = None
        if self._context is None and not where and objects is None and method != "ctx":
            held = self._attributes.locate(() if having is None else having)
            size = self._count_without_objects(held)
            self._need_exact(threshold, size)
            result = selection.ideal(self._concepts, held, threshold.count(size))
        else:
            source = self._need_context("rows to select from, other than by having=")
            chosen = source._selected(where, objects, having, callers_variables())
            size, context = len(chosen), self._lazy_subcontext(chosen, None)
            if method == "lattice":
                self._need_exact(threshold, size)
            result = self._among(source, chosen, threshold.count(size), method)
        view = type(self)(result, self._attributes, size, threshold, context)
        view._origin = self
        return view

    def _among(self, source: Context, chosen: ndarray, count: int, method: str) -> Concepts:
        concepts, crosses = self._concepts, source._incidence
        if count >= self.mincount and method != "ctx":
            shared = selection.shared_attributes(concepts, crosses, chosen)
            if shared is not None:
                return selection.ideal(concepts, shared, count)
            if method == "lattice" or not selection.mining_is_faster(concepts, crosses, chosen):
                return selection.restrict(concepts, crosses, chosen, count)
        return mine_within_limit(crosses.take_objects(chosen), count)

    def _count_without_objects(self, attributes: ndarray) -> int:
        index = self._concepts.closure(attributes)
        if index < 0:
            raise ValueError(
                f"The objects with {{{', '.join(self._attributes.at(attributes))}}} are too few "
                f"for this iceberg ({self._threshold}), which has no objects to mine again. "
                "No minsupp makes this selection exact."
            )
        return int(self.counts[index])

    def _need_exact(self, threshold: Threshold, size: int) -> None:
        if threshold.count(size) < self.mincount:
            way = (
                f"select(..., minsupp={short_minsupp(self.mincount, size)}) would be exact."
                if size >= self.mincount
                else "No minsupp makes this selection exact."
            )
            raise ValueError(
                f"At {threshold}, {threshold.count(size):,} of the {size:,} selected objects make "
                f"a concept frequent, but this iceberg only has those with {self.mincount:,} or "
                f"more. {way}"
            )

    def _lazy_subcontext(
        self, objects: ndarray | None, attributes: ndarray | None
    ) -> Callable[[], Context] | None:
        if self._context is None:
            return None
        return cache(lambda: self._need_context("context")._take(objects, attributes))

    def appose(self, other: ConceptOrder) -> Self:
        """The join: the lattice of both lattices' attributes, over the same objects.

        Objects are matched by name, and the larger of the two thresholds applies.

        >>> lat = fca.datasets.load("ten_mushrooms").lattice()
        >>> lat.project(lat.attributes[:4]).appose(lat.project(lat.attributes[4:])) == lat
        True
        """
        if not isinstance(other, ConceptOrder):
            raise ValueError(f"A lattice is apposed with a lattice, not {other!r}.")
        left, right = (side._need_context("objects to match") for side in (self, other))
        context = left.appose(right)
        higher = (other.mincount, other.minsupp) > (self.mincount, self.minsupp)
        threshold = (other if higher else self)._threshold
        result = mine_within_limit(context._incidence, threshold.count(self._n_objects))
        return type(self)(result, context._attributes, self._n_objects, threshold, context)

    @property
    def origin(self) -> Self | None:
        """The lattice that this one is a projection or selection of, or None."""
        return self._origin

    @property
    def classes(self) -> ndarray | None:
        """For each concept of ``origin``, the index of its class here; -1 if it dropped out."""
        return None if self._origin is None else read_only(self._correspondence[0])

    @property
    def representatives(self) -> ndarray | None:
        """For each concept here, the index of its representative in ``origin``; -1 if it is new.

        That is the greatest member of the class for a projection, and the least for a selection.
        Where an iceberg lacks the least member, the one with the fewest objects stands in.
        """
        return None if self._origin is None else read_only(self._correspondence[1])

    @property
    def visited(self) -> ndarray | None:
        """After ``dfs``, ``bfs``, ``lbs`` or ``bus``: the origin's concepts, as handled."""
        return None if self._visited is None else read_only(self._visited)

    @cached_property
    def _correspondence(self) -> tuple[ndarray, ndarray]:
        assert self._origin is not None
        intents, moved = self._concepts.intents, self._intents_of(self._origin)
        classes = bitsets.find(intents, moved)
        if self._is_projection:
            return classes, np.unique(classes, return_index=True)[1]
        # An origin intent that lost a bit on the way has an attribute that is now infrequent.
        whole = bitsets.sizes(moved) == bitsets.sizes(self._origin._concepts.intents)
        merged = np.flatnonzero(whole & (classes < 0))
        classes[merged], classes[~whole] = closures(self._concepts, moved[merged]), -1
        ascending = np.argsort(self._origin.counts, kind="stable")
        found, first = np.unique(classes[ascending], return_index=True)
        representatives = np.full(len(self), -1, np.int64)
        representatives[found[found >= 0]] = ascending[first[found >= 0]]
        return classes, representatives
