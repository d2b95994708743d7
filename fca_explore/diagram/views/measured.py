"""A target's rate or mean at each node: its figure, its colour, and their legend."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.targets import CLASSES, MEAN, RATE, Target, measure
from fca_explore.core.significance import ratio
from fca_explore.core.wording import figure
from fca_explore.diagram import colors, text
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.figures import share
from fca_explore.diagram.views.subject import Subject

_LONGEST_WORD = 14


def written(target: Target, value: float, decimals: int | None = None) -> str:
    if np.isnan(value):
        return "unknown"
    return figure(value) if target.kind == MEAN else share(value, decimals)


def measured_name(target: Target) -> str:
    return f"mean {target.name}" if target.kind == MEAN else target.name


def word_for(target: Target, outcome: int) -> str:
    """What follows a figure, so that nobody takes it for a support."""
    if target.kind == MEAN:
        return "mean"
    if target.kind == CLASSES:
        return text.shortened(target.classes[outcome], 2 * _LONGEST_WORD)
    for word in target.name, target.name.rpartition(": ")[2]:
        if len(word) <= _LONGEST_WORD and (word == target.name or word[:1].isalpha()):
            return text.printable(word)
    return "rate"


class Coloring(NamedTuple):
    """For each group its ``outcome``, a hue, and how strongly it differs from all rows, 0 to 1."""

    outcomes: list[int]
    hues: list[str]
    strengths: list[float]
    classes: list[str]


def coloring(target: Target, values: ndarray, overall: ndarray) -> Coloring:
    """``values`` has a row for each group. Of several classes, that most in excess is shown."""
    excess = np.nan_to_num(values - overall)
    excess[np.isclose(values, overall, rtol=1e-12, atol=0)] = 0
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
    target: Target, values: ndarray, overall: ndarray, classes: list[str], tinted: bool = False
) -> Legend:
    if np.isnan(overall).any():
        return Legend()
    if target.kind == CLASSES:
        named = zip(classes, target.classes, overall.tolist(), strict=True)
        swatches = [(c, f"{name} {share(part)}") for c, name, part in named if c != colors.OTHER]
        if len(swatches) < len(classes):
            swatches.append((colors.OTHER, "other"))
        return Legend(f"{target.name}, overall:", tuple(swatches))
    centre, known = float(overall[0]), values[~np.isnan(values)]
    low, high = float(known.min(initial=centre)), float(known.max(initial=centre))
    reach = max(high - centre, centre - low) or 1
    return Legend(
        measured_name(target),
        ramp=(written(target, low), written(target, high)),
        diverging=((low - centre) / reach, (high - centre) / reach),
        centre=f"{written(target, centre)} overall",
        tinted=tinted,
    )


class Measured:
    """A target on the concepts of a subject. Rows for which it is unknown are left out."""

    def __init__(self, subject: Subject, target: Target) -> None:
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

    def colors(self) -> tuple[list[str | None], Legend]:
        _, hues, strengths, classes = self._coloring
        unknown = np.isnan(self.values[:, 0]).tolist()
        found = zip(hues, strengths, unknown, strict=True)
        fills = [None if gap else colors.faded(hue, strength) for hue, strength, gap in found]
        return fills, legend(self.target, self.values, self._overall, classes)

    def label(self, node: int, decimals: int | None) -> str:
        outcome = self._coloring.outcomes[node]
        if np.isnan(value := self.values[node, outcome]):
            return ""
        words = [written(self.target, value, decimals), word_for(self.target, outcome)]
        return " ".join(words[::-1] if words[1] in ("mean", "rate") else words)

    def title(self, node: int) -> str:
        target = self.target
        names = target.outcomes if target.kind == CLASSES else [measured_name(target)]
        return "\n".join(
            f"{text.shortened(name, 200)}: {written(target, value, 2)} "
            f"({written(target, overall, 2)} overall)"
            for name, value, overall in zip(names, self.values[node], self._overall, strict=True)
        )

    @property
    def key(self) -> str:
        """How to read the figures."""
        name = text.abridged(self.target.name, 48)
        if self.target.kind == CLASSES:
            return f"In bold: the share of the {name} that a concept has most in excess."
        if self.target.kind == MEAN:
            return f"In bold: the mean {name} of a concept's objects."
        return f"In bold: the share of a concept's objects with {name}."
