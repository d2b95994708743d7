"""The nodes and arrows that the options make of a subject."""

import math
from functools import cached_property, partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.subsets import weights_of
from fca_explore.algorithms.targets import RATE, Target
from fca_explore.core.names import unknown
from fca_explore.core.significance import ratio
from fca_explore.diagram import colors, labels
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import Arrow, Node
from fca_explore.diagram.figures import share, shares_apart
from fca_explore.diagram.views.measured import Measured
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.subject import Subject, rule_title
from fca_explore.rules import luxenburger

_NAMED_OBJECTS_UP_TO = 120
_SUPPORTS_UP_TO = 150
_MOST_DECIMALS = 6
_NO_OBJECTS = "There are no objects."


class Styling:
    """The options applied to a subject, with the choices left open now made."""

    def __init__(self, subject: Subject, options: DrawOptions, objects_by_default: bool) -> None:
        lattice = subject.lattice
        self.subject, self.options = subject, options
        self.objects = options.objects
        if self.objects is None:
            few = 0 < lattice.n_objects <= _NAMED_OBJECTS_UP_TO and len(subject) <= _SUPPORTS_UP_TO
            whole = lattice.least <= 1 and lattice.source is not None
            self.objects = objects_by_default and few and whole
        self.supports = options.supports
        if self.supports is None:
            self.supports = not self.objects and len(subject) <= _SUPPORTS_UP_TO
        self.radius = 7.0 if len(subject) <= 70 else 6.0 if len(subject) <= 200 else 5.0
        self._coloring = self._named_color()
        target = options.target or self._coloring
        empty = not len(subject) or not lattice.n_objects
        self.measured = (
            Measured(subject, target, options.decimals) if target and not empty else None
        )
        self._colors, self.legend = self._colored() if lattice.n_objects else ([], Legend())
        self.colored = options.color is not None or target is not None
        if options.size and not empty:
            ends = dict.fromkeys([len(subject) - 1, 0])
            sizes = tuple((self._sized(subject.supports[i]), self.figure(i)) for i in ends)
            self.legend = self.legend._replace(sizes=sizes)

    @property
    def largest_radius(self) -> float:
        return self._sized(1.0)

    def _sized(self, support: float) -> float:
        """The area follows the support, above the least that stays visible."""
        if not self.options.size:
            return self.radius
        return round(self.radius * math.sqrt(0.2 + 3.0 * support), 1)

    def figure(self, node: int) -> str:
        """A node's support, as it is printed."""
        if self.supports == "count":
            return f"{self.subject.counts[node]:,}"
        return self._percentages[node]

    @cached_property
    def _percentages(self) -> list[str]:
        subject, decimals = self.subject, self.options.decimals
        if decimals is None:
            return shares_apart(subject.supports, subject.edges, _MOST_DECIMALS)
        whole = 100 % max(subject.lattice.total, 1) == 0
        return [share(support, 0 if whole else decimals) for support in subject.supports]

    def nodes(self, attributes: list[tuple[str, ...]]) -> list[Node]:
        """The subject's nodes, with these ``attributes`` above them."""
        subject, most = self.subject, self.options.max_names
        if not subject.lattice.n_objects:
            said = (labels.caption("below", (("extra", "no objects"),)),)
            return [
                Node(key, _NO_OBJECTS, self.radius, "hollow", None, said) for key in subject.keys
            ]
        objects = subject.own_objects() if self.objects else [((), 0)] * len(subject)
        extras = [None] * len(subject)
        if self.options.labels is not None:
            extras = self.options.labels.of(subject)
        nodes = []
        for i, title in enumerate(subject.titles()):
            figure = self.figure(i) if self.supports else ""
            value = ""
            if self.measured:
                title += "\n" + self.measured.title(i)
                if len(subject) <= _SUPPORTS_UP_TO:
                    value = self.measured.label(i)
                if figure:
                    figure = f"n = {figure}" if self.supports == "count" else f"{figure} of all"
            extra = "" if extras[i] is None else str(extras[i])
            above = labels.names_caption("above", attributes[i], len(attributes[i]), most)
            below = labels.names_caption("below", *objects[i], most, figure, extra, value)
            color, radius = self._colors[i], self._sized(subject.supports[i])
            plain = "named" if above and not self.colored else "node"
            captions = tuple(caption for caption in (above, below) if caption)
            look = "colored" if color else plain
            nodes.append(Node(subject.keys[i], title, radius, look, color, captions))
        return nodes

    def arrows(self, edges: ndarray, minconf: float | None) -> list[Arrow]:
        """The rules of the Luxenburger basis among ``edges`` that reach ``minlift`` too."""
        subject, minlift, decimals = self.subject, self.options.minlift, self.options.decimals
        if minconf is None and minlift is None:
            return []
        edges = edges[luxenburger.arrows(subject.weights, edges, minconf or 0)]
        if minlift is not None and len(edges):
            edges = edges[self._lifts(edges) >= minlift]
        confidences, found = luxenburger.confidences(subject.weights, edges).tolist(), []
        for (upper, lower), confidence in zip(edges.tolist(), confidences, strict=True):
            gained = [name for name in subject.intents[lower] if name not in subject.sets[upper]]
            title = rule_title(subject.intents[upper], gained, confidence, subject.supports[lower])
            words = share(confidence, decimals and 1) if len(edges) <= 4 * _SUPPORTS_UP_TO else ""
            found.append(Arrow(upper, lower, words, title))
        return found

    def _lifts(self, edges: ndarray) -> ndarray:
        subject, lattice = self.subject, self.subject.lattice
        above, below = lattice.concepts.intents[subject.indices[edges.T]]
        premises, both = subject.weights[edges.T].astype(np.float64)
        return ratio(both * lattice.total, premises * weights_of(lattice, below & ~above))

    def note(self, *sentences: str, arrows: bool) -> str:
        """The key under the picture."""
        if not self.subject.lattice.n_objects:
            return _NO_OBJECTS
        said = [*sentences, self.measured.key] if self.measured else [*sentences]
        if arrows:
            said.append("Arrows are rules, with their confidence.")
        if self.subject.lattice.weighted and len(self.subject):
            said.append("Shares are weighted.")
        return " ".join(said) if self.options.key or not len(self.subject) else ""

    def _named_color(self) -> Target | None:
        """What ``color`` measures, if it names an attribute or a column, projected away or not."""
        color, lattice = self.options.color, self.subject.lattice
        if not isinstance(color, str):
            return None
        reserved = color == "support" or colors.as_hex(color)
        if reserved and color not in lattice.attributes.index and lattice.source is None:
            return None
        context = lattice.need_context("objects to colour by")
        if context.crosses(color) is not None or (not reserved and context.column(color)):
            return Target.parse(color, context, {})
        if not reserved:
            raise unknown("attribute to colour by", color, ["support", *context.names])
        return None

    def _colored(self) -> tuple[list[str | None], Legend]:
        subject, color, named = self.subject, self.options.color, self._coloring
        if self.measured and named:
            own = self.measured
            if own.target is not named:
                own = Measured(subject, named, self.options.decimals)
            if named.kind != RATE:
                return own.colors()
            shares = [None if math.isnan(value) else value for value in own.values[:, 0].tolist()]
            return colors.by_number(shares, f"share with {named.name}", share, (0, 1))
        if color is None:
            return self.measured.colors() if self.measured else ([None] * len(subject), Legend())
        if not isinstance(color, str):
            return colors.by_value(color.of(subject), color.title, self.options.palette)
        if color == "support":
            spell = partial(share, decimals=self.options.decimals)
            return colors.by_number(subject.supports, "support", spell)
        return [colors.as_hex(color)] * len(subject), Legend()
