"""What a view gives: a drawing, and what its nodes stand for."""

from typing import NamedTuple

from numpy import ndarray

from fca_explore.diagram.drawing import Drawing
from fca_explore.rules.table import RuleTable


class Layers(NamedTuple):
    """What only a nested diagram has."""

    attributes: tuple[tuple[str, ...], ...]
    implications: RuleTable


class Shown(NamedTuple):
    """``concepts`` has the index in the lattice of each node's concept, or of its closure."""

    drawing: Drawing
    concepts: ndarray
    layers: Layers | None = None
