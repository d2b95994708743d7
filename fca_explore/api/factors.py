"""The public class for Boolean factors."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.aoc import poset_of
from fca_explore.algorithms.factors import Factorisation
from fca_explore.api.lattice import MakeContext
from fca_explore.api.poset import Poset
from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names
from fca_explore.core.wording import percent, plural
from fca_explore.scaling.context_data import ContextData

if TYPE_CHECKING:
    from fca_explore.api.context import Context


class Factors(Poset):
    """Concepts that together cover a context's crosses. ``F1`` is the one found first.

    The Boolean product of ``object_context`` and ``attribute_context`` is the covered crosses.
    """

    def __init__(self, context: ContextData, found: Factorisation, make: MakeContext) -> None:
        """Users get factors from ``Context.factors``."""
        super().__init__(poset_of(context, found.intents))
        self._context, self._found, self._make_context = context, found, make
        self._ranks = bitsets.find(found.intents, self._data.concepts.intents)
        self._names = tuple(f"F{rank + 1}" for rank in range(len(self)))

    @property
    def names(self) -> tuple[str, ...]:
        """Each concept's name as a factor."""
        return tuple(self._names[rank] for rank in self._ranks)

    @property
    def shares(self) -> ndarray:
        """For each concept, the share of all crosses that it adds to the factors before it."""
        return self._found.gains[self._ranks] / max(len(self._context.incidence.indices), 1)

    @property
    def object_context(self) -> "Context":  # noqa: UP037
        """Which objects have which factors."""
        objects = self._context.objects
        crosses = Incidence(
            *bitsets.to_lists(self._found.extents, np.arange(len(objects))), len(objects)
        )
        return self._make_context(ContextData(crosses.transposed, objects, Attributes(self._names)))

    @property
    def attribute_context(self) -> "Context":  # noqa: UP037
        """Which factors have which attributes."""
        names = self._context.attributes
        crosses = Incidence.from_packed(self._found.intents, np.arange(len(names)), len(names))
        return self._make_context(ContextData(crosses, Names(self._names), Attributes(names.all)))

    def to_dataframe(self, extents: bool = False) -> pd.DataFrame:
        """A poset's table with each ``factor`` and its ``share``, in the order found."""
        table = super().to_dataframe(extents).assign(factor=self.names, share=self.shares)
        return table.iloc[np.argsort(self._ranks)]

    def __repr__(self) -> str:
        covered = percent(round(self.shares.sum(), 12))
        return f"<Factors: {plural(len(self), 'concept')}, covering {covered} of the crosses>"
