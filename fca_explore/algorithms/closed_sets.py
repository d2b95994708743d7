"""The closed sets and keys in the levels of a run of TITANIC."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.titanic import TitanicLevel
from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.threshold import Threshold
from fca_explore.core.traces import ItemSet
from fca_explore.core.wording import braces
from fca_explore.scaling import contexts

_NO_OPERATOR = "These weights belong to no closure operator"


class Key(NamedTuple):
    weight: Any
    closure: ItemSet


def tuples(items: ndarray, sets: ndarray) -> list[tuple[Any, ...]]:
    """The items in each row of item numbers."""
    return list(map(tuple, items[sets].tolist()))


class ClosedSets:
    """``passes`` counts the weighings. ``total`` is given where the weights are supports."""

    def __init__(
        self, items: ndarray, levels: list[TitanicLevel], passes: int, total: int | None = None
    ) -> None:
        self.items, self.levels, self.passes, self.total = items, levels, passes, total
        closures = np.concatenate([level.closures for level in levels])
        weights = [level.weights[level.kept] for level in levels]
        alike = len({part.dtype for part in weights}) == 1
        self.key_weights = np.concatenate(weights, dtype=None if alike else object)
        self._classes, self._first = bitsets.group(closures)
        self._packed, self.weights = closures[self._first], self.key_weights[self._first]
        if (differing := np.flatnonzero(self.key_weights != self.weights[self._classes])).size:
            keys, odd = list(self.keys.items()), differing[0]
            (one, usual), (other, found) = keys[self._first[self._classes[odd]]], keys[odd]
            raise ValueError(
                f"{_NO_OPERATOR}: {braces(one)} and {braces(other)} both close to "
                f"{braces(usual.closure)}, but weigh {usual.weight} and {found.weight}. "
                "Sets with one closure must weigh the same."
            )

    @cached_property
    def _lists(self) -> Incidence:
        return Incidence.from_packed(self._packed, np.arange(len(self.items)), len(self.items))

    @cached_property
    def sets(self) -> list[ItemSet]:
        return [tuple(self.items[self._lists.row(i)]) for i in range(len(self._packed))]

    @cached_property
    def keys(self) -> dict[ItemSet, Key]:
        keys = (
            k for level in self.levels for k in tuples(self.items, level.candidates[level.kept])
        )
        closures = (self.sets[i] for i in self._classes.tolist())
        found = map(Key, self.key_weights.tolist(), closures, strict=True)
        return dict(zip(keys, found, strict=True))

    @cached_property
    def ordered(self) -> tuple[LatticeData, list[Any]]:
        """The lattice whose intents are the closed sets, and each concept's weight."""
        context = contexts.from_matrix(self._lists.to_sparse(), map(braces, self.sets), self.items)
        lattice = LatticeData.mined(context, Threshold(fixed=1))
        names = context.attributes.tuples(self._lists)
        weights, intents = dict(zip(names, self.weights.tolist(), strict=True)), lattice.intents()
        if missing := [intent for intent in intents if intent not in weights]:
            raise ValueError(
                f"{_NO_OPERATOR}: {braces(missing[0])} is an intersection of closed sets, but not "
                "closed. An item that leaves a set's weight as it is must also leave the weight "
                "of its supersets."
            )
        return lattice, [weights[intent] for intent in intents]
