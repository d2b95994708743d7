"""The ways in which users name concepts, as indices in the lattice's order."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.concept import Concept

if TYPE_CHECKING:
    from fca_explore.api.lattice import Lattice
    from fca_explore.api.poset import Poset


def concept_indices(lattice: Lattice, named: Iterable[Any]) -> ndarray:
    """The indices of concepts that are each given as for ``concept_index``, or by a mask."""
    if isinstance(named, str) or not isinstance(named, Iterable):
        raise ValueError(f"Give a list of concepts, such as [{named!r}].")
    every = list(named)
    if not every or not all(isinstance(one, bool | np.bool_) for one in every):
        return np.array([concept_index(lattice, one) for one in every], np.int64)
    if len(every) != len(lattice):
        raise ValueError(f"A mask needs a value for each of the {len(lattice):,} concepts.")
    return np.flatnonzero(in_order(named, every))


def in_order(given: object, every: list[Any]) -> list[Any]:
    """The values of a column of ``to_dataframe()``, even a sorted one, in the concepts' order."""
    if isinstance(given, pd.Series) and set(given.index) == set(range(len(every))):
        return list(given.sort_index())
    return every


def concept_index(lattice: Lattice | Poset, named: Any) -> int:
    """The index of a concept given as itself, by attributes, or by index."""
    if isinstance(named, Concept):
        return lattice.index(named)
    return (lattice.concept(named) if isinstance(named, Iterable) else lattice[named]).index
