"""A target's rate or mean at each node: its figure, its colour, and their legend."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.targets import CLASSES, MEAN, RATE, Target, measure
from fca_explore.core.significance import ratio
from fca_explore.core.wording import figure
from fca_explore.diagram import colors, text
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.figures import mean_decimals, share
from fca_explore.diagram.views.subject import Subject

_LONGEST_WORD = 14


@dataclass(frozen=True)
class Speller:
    """Writes the rates or means of one picture, all means with the same decimals."""

    is_mean: bool
    decimals: int | None

    @classmethod
    def of(cls, target: Target, values: ndarray, decimals: int | None) -> Speller:
        return cls(True, mean_decimals(values)) if target.kind == MEAN else cls(False, decimals)

    @property
    def finer(self) -> Speller:
        """For a tooltip."""
        if self.is_mean:
            return self if self.decimals is None else Speller(True, self.decimals + 1)
        return Speller(False, max(self.decimals or 0, 1))

    def __call__(self, value: float) -> str:
        if np.isnan(value):
            return "unknown"
        if not self.is_mean:
            return share(value, self.decimals)
        return figure(value) if self.decimals is None else f"{value:z,.{self.decimals}f}"


def measured_names(target: Target) -> tuple[str, ...]:
    """What each of a group's values is."""
    return (f"mean {target.name}",) if target.kind == MEAN else target.outcomes


def word_for(target: Target, outcome: int) -> str:
    """A short name to follow a share, so that nobody takes it for a support; or nothing."""
    if target.kind == CLASSES:
        return text.shortened(target.classes[outcome], 2 * _LONGEST_WORD)
    for word in target.name, target.name.rpartition(": ")[2]:
        if len(word) <= _LONGEST_WORD and (word == target.name or word[:1].isalpha()):
            return text.printable(word)
    return ""


class Coloring(NamedTuple):
    """For each group its ``outcome``, a hue, and how strongly it differs from all rows, 0 to 1."""

    outcomes: list[int]
    hues: list[str]
    strengths: list[float]
    classes: list[str]


def coloring(
    target: Target, values: ndarray, overall: ndarray, parents: ndarray | None = None
) -> Coloring:
    """``values`` has a row for each group.

    Of several classes it shows the one most in excess: of its parent's shares, if there are any.
    """
    usual = parents if parents is not None and target.kind == CLASSES else overall
    excess = np.nan_to_num(values - usual)
    excess[np.isclose(values, usual, rtol=1e-12, atol=0)] = 0
    outcomes = np.where(excess.any(axis=1), excess.argmax(axis=1), np.nan_to_num(overall).argmax())
    shown = excess[np.arange(len(excess)), outcomes]
    strengths = (np.abs(shown) / (np.abs(shown).max(initial=0) or 1)).tolist()
    if target.kind != CLASSES:
        hues = [colors.HIGH if deviation > 0 else colors.LOW for deviation in shown.tolist()]
        return Coloring(outcomes.tolist(), hues, strengths, [])
    commonest = np.sort(np.argsort(-overall, kind="stable")[: len(colors.DISTINCT)]).tolist()
    given = dict(zip(commonest, colors.DISTINCT, strict=False))
    classes = [given.get(i, colors.OTHER) for i in range(len(overall))]
    return Coloring(outcomes.tolist(), [classes[i] for i in outcomes.tolist()], strengths, classes)


def legend(
    target: Target, values: ndarray, overall: ndarray, classes: list[str], spell: Speller
) -> Legend:
    if np.isnan(overall).any():
        return Legend()
    if target.kind == CLASSES:
        named = zip(classes, target.classes, overall.tolist(), strict=True)
        swatches = [(c, f"{name} {spell(part)}") for c, name, part in named if c != colors.OTHER]
        if len(swatches) < len(classes):
            swatches.append((colors.OTHER, "other"))
        return Legend(f"{target.name}, overall:", tuple(swatches))
    centre, known = float(overall[0]), values[~np.isnan(values)]
    low, high = float(known.min(initial=centre)), float(known.max(initial=centre))
    reach = max(high - centre, centre - low) or 1
    return Legend(
        measured_names(target)[0],
        ramp=(spell(low), spell(high)),
        diverging=((low - centre) / reach, (high - centre) / reach),
        centre=f"{spell(centre)} overall",
    )


class Measured:
    """A target on the concepts of a subject. Rows for which it is unknown are left out."""

    def __init__(self, subject: Subject, target: Target, decimals: int | None) -> None:
        context = subject.lattice.need_context("rows to measure")
        singles = [replace(target, kind=RATE, classes=(one,)) for one in target.classes] or [target]
        self.target = target
        self.values = np.column_stack(
            [measure(subject.lattice, single, subject.indices) for single in singles]
        )
        each, known = target.values(context)
        weights = known * (1.0 if context.weights is None else context.weights)
        self._overall = ratio((each * weights[:, None]).sum(axis=0), weights.sum())
        self._coloring = coloring(target, self.values, self._overall)
        self._spell = Speller.of(target, np.append(self.values, self._overall), decimals)

    def colors(self) -> tuple[list[str | None], Legend]:
        _, hues, strengths, classes = self._coloring
        unknown = np.isnan(self.values[:, 0]).tolist()
        found = zip(hues, strengths, unknown, strict=True)
        fills = [None if gap else colors.faded(hue, strength) for hue, strength, gap in found]
        return fills, legend(self.target, self.values, self._overall, classes, self._spell)

    def label(self, node: int) -> str:
        outcome = self._coloring.outcomes[node]
        if np.isnan(value := self.values[node, outcome]):
            return ""
        if self.target.kind == MEAN:
            return f"mean {self._spell(value)}"
        word = word_for(self.target, outcome)
        return f"{self._spell(value)} {word}" if word else f"rate {self._spell(value)}"

    def title(self, node: int) -> str:
        names, spell = measured_names(self.target), self._spell.finer
        return "\n".join(
            f"{text.shortened(name, 200)}: {spell(value)} ({spell(overall)} overall)"
            for name, value, overall in zip(names, self.values[node], self._overall, strict=True)
        )

    @property
    def key(self) -> str:
        """How to read the figures."""
        name = text.abridged(self.target.name, 48)
        if self.target.kind == CLASSES:
            return f"In bold: the share of the value of {name} that is most in excess."
        if self.target.kind == MEAN:
            return f"In bold: the mean {name} of a concept's objects."
        return f"In bold: the share of a concept's objects with {name}."
