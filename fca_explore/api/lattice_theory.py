"""Object and attribute concepts, irreducibles, and stability."""

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms import structure
from fca_explore.algorithms.stability import stability
from fca_explore.api.concept import Concept
from fca_explore.api.concept_order import ConceptOrder
from fca_explore.core import bitsets


class LatticeTheory(ConceptOrder):
    """Object and attribute concepts, irreducibles, and stability."""

    def object_concept(self, name: str) -> Concept:
        """The least concept that has this object; a diagram writes the object's name there.

        >>> lat = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"]).lattice()
        >>> lat.object_concept("hen").extent, lat.attribute_concept("swims").extent
        (('duck', 'hen'), ('duck',))
        """
        context = self._need_context("object concepts")
        return self._closure(context._incidence.intent(context._objects.locate(str(name))))

    def attribute_concept(self, name: str) -> Concept:
        """The greatest concept that has this attribute; a diagram writes its name there."""
        return self.concept(str(name))

    def _where(self, marks: ndarray) -> tuple[Concept, ...]:
        return tuple(Concept(self, index) for index in np.flatnonzero(marks).tolist())

    @property
    def meet_irreducibles(self) -> tuple[Concept, ...]:
        """The concepts with exactly one upper neighbour. Every concept is a meet of them."""
        return self._where(np.diff(self._parents.indptr) == 1)

    @property
    def join_irreducibles(self) -> tuple[Concept, ...]:
        """The concepts with exactly one lower neighbour in the whole lattice, frequent or not."""
        if not self.mincount:
            return self._where(np.diff(self._children.indptr) == 1)
        crosses = self._need_context("way to count infrequent lower neighbours")._incidence
        objects = crosses.take_objects(np.flatnonzero(structure.irreducible(crosses)))
        rows = objects.packed_rows(self._concepts.bits)
        whole = rows[bitsets.sizes(rows) == np.diff(objects.indptr)]
        found = bitsets.find(self._concepts.intents, whole)
        return self._where(np.isin(np.arange(len(self)), found))

    def stability(self, log: bool = False) -> pd.DataFrame:
        """For each concept, the share of its extent's subsets that have the same intent.

        ``lower`` and ``upper`` are bounds. Where they meet to within 1e-9, ``exact`` is true and
        ``stability`` has the value; elsewhere it is NaN.

        Args:
            log: Give -log2(1 - stability) instead. It still tells concepts apart on large data,
                where nearly every stability rounds to 1.

        >>> fca.Context([[1, 0], [1, 0], [1, 1]], attributes="ab").lattice().stability()
           intent  count  stability  lower  upper  exact
        0    (a,)      3       0.75   0.75   0.75   True
        1  (a, b)      1       1.00   1.00   1.00   True
        """
        crosses = self.context._incidence if self.mincount and self.context else None
        lower, upper, exact = stability(self._concepts, self._edges, self.mincount, crosses, log)
        table = self.to_dataframe().drop(columns="support")
        value = np.where(exact, upper, np.nan)
        return table.assign(stability=value, lower=lower, upper=upper, exact=exact)
