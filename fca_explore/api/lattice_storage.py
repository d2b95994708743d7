"""Saving a lattice, and getting its context back."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fca_explore.algorithms.inversion import rows_behind
from fca_explore.algorithms.projection import collapse
from fca_explore.api.concept_order import ConceptOrder
from fca_explore.api.diagram import Diagram
from fca_explore.core.names import Names
from fca_explore.formats import lattice_file
from fca_explore.formats.catalogue import READERS, WRITERS

if TYPE_CHECKING:
    from fca_explore.api.context import Context


class LatticeStorage(ConceptOrder):
    """Saving a lattice, and getting its context back."""

    def to_context(self) -> Context:
        """The context. A whole lattice without objects rebuilds it, with numbers for names."""
        from fca_explore.api.context import Context  # which imports this module

        if self.context is None and self.mincount <= 1:
            return Context._of(
                rows_behind(self._concepts), Names(range(self._n_objects)), self._attributes
            )
        return self._need_context("context, and only a whole lattice determines one")

    def save(self, path: str | os.PathLike[str], objects: bool = True) -> None:
        """Write one file for ``fca.load_lattice``; ``.fca`` is the usual suffix.

        With ``objects=False`` it holds only intents, counts and the frequent attributes' names.
        That is not anonymisation: at low thresholds the rows can be rebuilt from the counts.
        """
        file = Path(path).expanduser()
        foreign = file.suffix[1:].lower() in {*READERS, *WRITERS, *Diagram.FORMATS}
        if foreign and file.is_file() and file.stat().st_size and not lattice_file.recognises(file):
            raise ValueError(
                f"A saved lattice would replace {file.name}; name it .fca. For a table use "
                "lat.to_dataframe() or ctx.write(path), and for a picture lat.draw().save(path)."
            )
        concepts, attributes, data = self._concepts, self._attributes, None
        context = self.context if objects else None
        if context is not None:
            scales = None if context._scales is None else context._scales.to_json()
            data = lattice_file.Data(context._incidence, context._objects, context._table, scales)
        else:
            frequent = np.flatnonzero(concepts.attribute_concepts >= 0)
            concepts = collapse(concepts, frequent, np.arange(len(concepts)))
            attributes = attributes.take(frequent)
        saved = lattice_file.Saved(concepts, attributes, self._n_objects, self._threshold, data)
        lattice_file.write(path, saved)
