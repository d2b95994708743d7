"""What a run of TITANIC found."""

from functools import cached_property
from typing import Any, NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.closure_systems import tuples
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.titanic import TitanicLevel
from fca_explore.algorithms.titanic_trace import TitanicTrace
from fca_explore.api.diagram import Diagram, Style
from fca_explore.api.lattice import Lattice, MakeContext
from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import distinct
from fca_explore.core.threshold import Threshold
from fca_explore.core.traces import ItemSet
from fca_explore.core.wording import braces, plural
from fca_explore.scaling import contexts


class Key(NamedTuple):
    weight: Any
    closure: ItemSet


class TitanicResult:
    """The closed sets and key sets of a weight function; with a threshold, the frequent ones.

    Attributes:
        passes: The number of calls of ``weigh``; for a context, of passes over the data.
        n_weighed: The number of non-empty sets weighed.
        trace: The paper's tables, one for each iteration.
    """

    def __init__(
        self,
        items: ndarray,
        levels: list[TitanicLevel],
        passes: int,
        make_context: MakeContext,
        n_objects: int | None = None,
    ) -> None:
        self._items, self._levels, self.passes = items, levels, passes
        self._make_context = make_context
        self.n_weighed = sum(len(level.candidates) for level in levels[1:])
        self.trace = TitanicTrace(items, levels, n_objects)
        closures = np.concatenate([level.closures for level in levels])
        weights = [level.weights[level.kept] for level in levels]
        alike = len({part.dtype for part in weights}) == 1
        self._weights = np.concatenate(weights, dtype=None if alike else object)
        self._classes, self._first = bitsets.group(closures)
        self._closed = closures[self._first]
        differing = np.flatnonzero(self._weights != self._weights[self._first][self._classes])
        if differing.size:
            key = differing[0]
            one, other = (
                list(self.keys.items())[i] for i in (self._first[self._classes[key]], key)
            )
            raise ValueError(
                f"These weights belong to no closure operator: {braces(one[0])} and "
                f"{braces(other[0])} both close to {braces(one[1].closure)}, but weigh "
                f"{one[1].weight} and {other[1].weight}. Sets with one closure must weigh the same."
            )

    @cached_property
    def _lists(self) -> Incidence:
        return Incidence.from_packed(self._closed, np.arange(len(self._items)), len(self._items))

    @cached_property
    def closed_sets(self) -> list[ItemSet]:
        """The closed sets, in the order in which their first keys were found."""
        return [tuple(self._items[self._lists.row(i)]) for i in range(len(self._closed))]

    @cached_property
    def weights(self) -> dict[ItemSet, Any]:
        """The weight of each closed set."""
        return dict(zip(self.closed_sets, self._weights[self._first].tolist(), strict=True))

    @cached_property
    def keys(self) -> dict[ItemSet, Key]:
        """Each key set (minimal generator) with its ``weight`` and ``closure``, smallest first."""
        sets = (k for lv in self._levels for k in tuples(self._items, lv.candidates[lv.kept]))
        closures = (self.closed_sets[i] for i in self._classes.tolist())
        return dict(zip(sets, map(Key, self._weights.tolist(), closures, strict=True), strict=True))

    def to_dataframe(self) -> pd.DataFrame:
        """One row per key set: ``key``, ``weight`` and ``closure``."""
        rows = [(key, *found) for key, found in self.keys.items()]
        return pd.DataFrame(rows, columns=["key", "weight", "closure"])

    @cached_property
    def lattice(self) -> Lattice:
        """The closed sets in their order, as a ``Lattice`` whose intents they are.

        Its objects are the closed sets too, so its counts are not the weights.
        """
        names = map(braces, self.closed_sets)
        context = contexts.from_matrix(self._lists.to_sparse(), names, self._items)
        lattice = Lattice(LatticeData.mined(context, Threshold(fixed=1)), self._make_context)
        if len(lattice) != len(self._closed):
            closed = set(context.attributes.tuples(self._lists))
            missing = next(intent for intent in lattice.intents if intent not in closed)
            raise ValueError(
                f"These weights belong to no closure operator: {braces(missing)} is an "
                "intersection of closed sets, but not closed. An item that leaves a set's weight "
                "as it is must also leave the weight of its supersets."
            )
        return lattice

    def draw(self, **style: Unpack[Style]) -> Diagram:
        """The line diagram, with each weight under its node; see ``Lattice.draw``."""
        names = np.array(distinct(self._items), object)
        weights = {
            tuple(names[self._lists.row(i)]): str(weight)
            for i, weight in enumerate(self.weights.values())
        }
        labels = [weights[intent] for intent in self.lattice.intents]
        plain = Style(objects=False, supports=False, key=False, labels=labels)
        return self.lattice.draw(**plain | style)

    def __repr__(self) -> str:
        return (
            f"<TITANIC: {plural(len(self._closed), 'closed set')}, "
            f"{plural(len(self._weights), 'key')}, {plural(self.n_weighed, 'set')} weighed "
            f"in {plural(self.passes, 'pass')}>"
        )
