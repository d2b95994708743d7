"""What a run of TITANIC found."""

from functools import cached_property
from typing import Any, Unpack

import pandas as pd

from fca_explore.algorithms.closed_sets import ClosedSets, Key
from fca_explore.algorithms.titanic_trace import TitanicTrace
from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice, MakeContext
from fca_explore.api.style import Style
from fca_explore.core.traces import ItemSet
from fca_explore.core.wording import plural


class TitanicResult:
    """The closed sets and key sets of a weight function; with a threshold, the frequent ones.

    Attributes:
        passes: The number of calls of ``weigh``; for a context, of passes over the data.
        n_weighed: The number of non-empty sets weighed.
        trace: The paper's tables, one for each iteration.
    """

    def __init__(self, found: ClosedSets, make_context: MakeContext) -> None:
        self._found, self._make_context, self.passes = found, make_context, found.passes
        self.n_weighed = sum(len(level.candidates) for level in found.levels[1:])
        self.trace = TitanicTrace(found.items, found.levels, found.total)

    @property
    def closed_sets(self) -> list[ItemSet]:
        """The closed sets, in the order in which their first keys were found."""
        return self._found.sets

    @cached_property
    def weights(self) -> dict[ItemSet, Any]:
        """The weight of each closed set."""
        return dict(zip(self.closed_sets, self._found.weights.tolist(), strict=True))

    @property
    def keys(self) -> dict[ItemSet, Key]:
        """Each key set (minimal generator) with its ``weight`` and ``closure``, smallest first."""
        return self._found.keys

    def to_dataframe(self) -> pd.DataFrame:
        """One row per key set: ``key``, ``weight`` and ``closure``."""
        rows = [(key, *found) for key, found in self.keys.items()]
        return pd.DataFrame(rows, columns=["key", "weight", "closure"])

    @cached_property
    def lattice(self) -> Lattice:
        """The closed sets in their order, as a ``Lattice`` whose intents they are.

        Its objects are the closed sets too, so its counts are not the weights.
        """
        return Lattice(self._found.ordered[0], self._make_context)

    def draw(self, **style: Unpack[Style]) -> Diagram:
        """The line diagram, with each weight under its node; see ``Lattice.draw``."""
        labels = [*map(str, self._found.ordered[1])]
        plain = Style(objects=False, supports=False, key=False, labels=labels)
        return self.lattice.draw(**plain | style)

    def __repr__(self) -> str:
        closed, keys = len(self._found.weights), len(self._found.key_weights)
        return (
            f"<TITANIC: {plural(closed, 'closed set')}, {plural(keys, 'key')}, "
            f"{plural(self.n_weighed, 'set')} weighed in {plural(self.passes, 'pass')}>"
        )
