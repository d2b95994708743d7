"""Line diagrams of any concepts in their order, with arrows between any two."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fca_explore.algorithms.subsets import PosetData
from fca_explore.core.threshold import support
from fca_explore.core.wording import implication
from fca_explore.diagram.content import Arrow
from fca_explore.diagram.figures import share
from fca_explore.diagram.text import printable
from fca_explore.diagram.views.line import line_diagram
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.subject import hovered, rule_title


def free_arrow(poset: PosetData, start: int, end: int, words: str | None = None) -> Arrow:
    """The rule between two intents. By default it is labelled with its confidence."""
    first, last = poset.intents(np.array([start, end]))
    if start == end:
        raise ValueError(f"An arrow joins two concepts, but both its ends are {hovered(first)}.")
    if words is not None:
        return Arrow(start, end, printable(words), f"{hovered(first)} → {hovered(last)}")
    return _measured(poset, start, end, first, [name for name in last if name not in first])


def rule_arrow(poset: PosetData, premise: Sequence[str], conclusion: Sequence[str]) -> Arrow:
    """From the premise down to both sides together or, if that is no step, up to the conclusion."""
    locate = poset.attributes.locate
    start, end = poset.closure(locate(premise)), poset.closure(locate([*premise, *conclusion]))
    if start == end and start == (end := poset.closure(locate(conclusion))):
        raise ValueError(
            f"Both sides of {implication(premise, conclusion)} are the same concept, "
            "so it has no arrow. Leave it out."
        )
    return _measured(poset, start, end, premise, conclusion)


def _measured(
    poset: PosetData, start: int, end: int, premise: Sequence[str], conclusion: Sequence[str]
) -> Arrow:
    both = poset.weight(poset.attributes.locate([*premise, *conclusion]))
    confidence = support(both, int(poset.concepts.weights[start]))
    title = rule_title(premise, conclusion, confidence, support(both, poset.total))
    return Arrow(start, end, share(confidence), title, (tuple(premise), tuple(conclusion)))


def poset_diagram(
    poset: PosetData, minconf: float | None, options: DrawOptions, arrows: Sequence[Arrow] = ()
) -> Shown:
    """The ends of ``arrows`` are places in the poset."""
    if options.layout == "additive":
        raise ValueError("The additive layout needs a whole lattice. Use layout='layered'.")
    if options.layout == "auto":
        options = replace(options, layout="layered")
    return line_diagram(poset, minconf, options, extra=arrows)
