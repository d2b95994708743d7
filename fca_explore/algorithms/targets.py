"""What a question is about: a share or a mean, which each group of rows has."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.weighing import extent_sums
from fca_explore.core.conditions import Condition, Variables, named_condition, quoted
from fca_explore.core.significance import ratio
from fca_explore.core.wording import figure, listed, percent
from fca_explore.scaling import operands
from fca_explore.scaling.column_scale import ANSWER
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.cuts import NUMBER
from fca_explore.scaling.evaluation import evaluate
from fca_explore.scaling.profile import MANY

RATE, MEAN, CLASSES = "rate", "mean", "classes"


@dataclass(frozen=True, eq=False)
class Target:
    """A ``RATE`` is that of a condition or of one class, a ``MEAN`` that of a column.

    ``name`` says what is measured. ``columns`` and ``attributes`` are what gives it away, and so
    must not explain it.
    """

    name: str
    kind: str
    columns: frozenset[str]
    attributes: frozenset[str] = frozenset()
    condition: Condition | None = None
    classes: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, context: ContextData, variables: Variables) -> Target:
        """From the name of a column or an attribute, or from a condition."""
        if not isinstance(text, str) or not text.strip():
            raise ValueError(
                f"A target is a column, an attribute or a condition, not {text!r:.60}."
            )
        if context.column(text) is not None:
            return cls._of_column(text, context)
        return cls._of_condition(text, context, variables)

    @classmethod
    def _of_condition(cls, text: str, context: ContextData, variables: Variables) -> Target:
        condition = named_condition(text, variables, [*context.names])
        names = condition.names
        columns = {name if context.column(name) else context.column_of(name) for name in names}
        return cls(text, RATE, frozenset(filter(None, columns)), names, condition)

    @classmethod
    def _of_column(cls, name: str, context: ContextData) -> Target:
        cells, scale = operands.of_column(context, name), context.scale(name)
        if cells.kind == operands.MARK:
            return cls._of_condition(name, context, {})
        if cells.kind == NUMBER and not (scale and scale.is_set and scale.name == "nominal"):
            return cls(name, MEAN, frozenset([name]))
        if cells.kind not in (operands.TEXT, NUMBER):
            raise ValueError(
                f"{cells.described()}, which have no rate or mean. Make the target a condition, "
                f"such as {quoted(name)} >= {operands.of_column(context, name).texts()[0]!r}."
            )
        if scale and scale.by == "items":
            raise ValueError(f"{name} holds lists. Choose one of {listed(scale.attributes, 3)}.")
        classes = scale.levels if scale and scale.by == "value" else ()
        if scale and scale.by == ANSWER:
            classes = scale.steps + scale.levels[len(scale.ranks) :]
        classes = classes or tuple(cells.order or sorted(cells.words))
        if not 0 < len(classes) <= MANY:
            raise ValueError(
                f"{name} has {len(classes):,} different values, and a target takes 1 to {MANY}. "
                f"Make it a condition, such as {quoted(name)} == {(*classes, 'yes')[0]!r}."
            )
        if len(classes) <= 2:  # one of two says it all
            return cls(f"{name}: {classes[-1]}", RATE, frozenset([name]), classes=classes[-1:])
        return cls(name, CLASSES, frozenset([name]), classes=classes)

    @property
    def names(self) -> frozenset[str]:
        """What a part of the rows must have to give its values."""
        return self.columns | self.attributes

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The name of each column of ``values``."""
        if self.kind == CLASSES:
            return tuple(f"{self.name}: {value}" for value in self.classes)
        return (self.name,)

    def values(self, context: ContextData) -> tuple[ndarray, ndarray]:
        """One row of floats for each row, and whether it is known."""
        if self.condition is not None:
            true, known, _ = evaluate(self.condition, context)
            return true[:, None].astype(np.float64), known
        (name,) = self.columns
        cells = operands.of_column(context, name)
        if self.kind == MEAN:
            cells = operands.as_numbers(cells).spread()
            known = cells.known & np.isfinite(cells.data)
            return np.where(known, cells.data, 0).astype(np.float64)[:, None], known
        each = [operands.among(cells, [value]).spread().data for value in self.classes]
        return np.column_stack(each).astype(np.float64), cells.spread().known

    def written(self, value: float, decimals: int = 0) -> str:
        """A rate or mean as a reader is shown it."""
        if np.isnan(value):
            return "unknown"
        return figure(value) if self.kind == MEAN else percent(value, decimals)


def measure(lattice: LatticeData, target: Target, chosen: ndarray | slice = slice(None)) -> ndarray:
    """Each concept's rate or mean among its rows whose target is known; NaN if there are none."""
    if target.kind == CLASSES:
        raise ValueError(
            f"{target.name} has {len(target.classes)} values, and a concept shows the share of "
            f"one. Choose from {listed(map(repr, target.outcomes), 4)}."
        )
    context = lattice.need_context("rows to measure")
    (values, known), weights = target.values(context), context.weights
    columns = context.incidence.packed_columns(lattice.concepts.bits)
    summed = partial(extent_sums, lattice.concepts.intents[chosen], columns)
    if target.kind == RATE and weights is None:
        total = summed(values[:, 0] > 0)
    else:
        total = summed(known, values[:, 0] * (1 if weights is None else weights))
    return ratio(total, summed(known, weights))
