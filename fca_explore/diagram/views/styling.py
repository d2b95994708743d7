"""The nodes and arrows that the options make of a subject."""

import math

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import Restricted
from fca_explore.core import bitsets
from fca_explore.core.names import unknown
from fca_explore.core.wording import percent
from fca_explore.diagram import colors, labels
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import Arrow, Node
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.subject import Subject, hovered
from fca_explore.rules import luxenburger

_NAMED_OBJECTS_UP_TO = 120
_SUPPORTS_UP_TO = 150


class Styling:
    """The options applied to a subject, with the choices left open now made."""

    def __init__(self, subject: Subject, options: DrawOptions, objects_by_default: bool) -> None:
        lattice = subject.lattice
        self.subject, self.options = subject, options
        self.objects = options.objects
        if self.objects is None:
            few = 0 < lattice.n_objects <= _NAMED_OBJECTS_UP_TO and len(subject) <= _SUPPORTS_UP_TO
            whole = lattice.mincount <= 1 and lattice.source is not None
            self.objects = objects_by_default and few and whole
        self.supports = options.supports
        if self.supports is None:
            self.supports = not self.objects and len(subject) <= _SUPPORTS_UP_TO
        self.radius = 7.0 if len(subject) <= 70 else 6.0 if len(subject) <= 200 else 5.0
        self._colors, self.legend = self._colored()
        if options.size and len(subject):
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
        whole = 100 % max(self.subject.lattice.n_objects, 1) == 0
        return (percent if whole else share)(self.subject.supports[node])

    def nodes(self, attributes: list[tuple[str, ...]]) -> list[Node]:
        """The subject's nodes, with these ``attributes`` above them."""
        subject, most = self.subject, self.options.max_names
        objects = subject.own_objects() if self.objects else [((), 0)] * len(subject)
        extras = [None] * len(subject)
        if self.options.labels is not None:
            extras = self.options.labels.of(subject)
        nodes = []
        for i, title in enumerate(subject.titles()):
            figure = self.figure(i) if self.supports else ""
            extra = "" if extras[i] is None else str(extras[i])
            above = labels.names_caption("above", attributes[i], len(attributes[i]), most)
            below = labels.names_caption("below", *objects[i], most, figure, extra)
            color, radius = self._colors[i], self._sized(subject.supports[i])
            plain = "named" if above and self.options.color is None else "node"
            captions = tuple(caption for caption in (above, below) if caption)
            look = "colored" if color else plain
            nodes.append(Node(subject.keys[i], title, radius, look, color, captions))
        return nodes

    def arrows(self, edges: ndarray, minconf: float | None) -> list[Arrow]:
        """The rules of the Luxenburger basis among ``edges``."""
        if minconf is None:
            return []
        subject, found = self.subject, []
        edges = edges[luxenburger.arrows(subject.counts, edges, minconf)]
        confidences = luxenburger.confidences(subject.counts, edges).tolist()
        for (upper, lower), confidence in zip(edges.tolist(), confidences, strict=True):
            gained = [name for name in subject.intents[lower] if name not in subject.sets[upper]]
            title = (
                f"{hovered(subject.intents[upper])} → {hovered(gained)}\n"
                f"Confidence: {percent(confidence, 2)}\n"
                f"Support: {percent(subject.supports[lower], 2)}"
            )
            words = percent(confidence, 1) if len(edges) <= 4 * _SUPPORTS_UP_TO else ""
            found.append(Arrow(upper, lower, words, title))
        return found

    def note(self, *sentences: str, arrows: bool) -> str:
        """The key under the picture."""
        said = [*sentences, "Arrows are rules, with their confidence."] if arrows else sentences
        return " ".join(said) if self.options.key or not len(self.subject) else ""

    def _colored(self) -> tuple[list[str | None], Legend]:
        subject, color = self.subject, self.options.color
        if color is None:
            return [None] * len(subject), Legend()
        if not isinstance(color, str):
            return colors.by_value(color.of(subject), color.title, self.options.palette)
        shares = _shares(subject, color)
        if shares is not None:
            return colors.by_number(shares, f"share with {color}", share, (0, 1))
        if color == "support":
            return colors.by_number(subject.supports, "support", share)
        if plain := colors.as_hex(color):
            return [plain] * len(subject), Legend()
        raise unknown("attribute to colour by", color, ["support", *subject.lattice.attributes.all])


def share(value: float) -> str:
    return percent(value, 0 if value in (0, 1) else 2)


def _shares(subject: Subject, attribute: str) -> list[float | None] | None:
    """Each extent's share with an attribute, which may have been projected away; else None."""
    source = subject.lattice
    while attribute not in source.attributes.index:
        if not isinstance(source, Restricted):
            return None
        source = source.origin
    own, full = (lat.need_context("objects to colour by") for lat in (subject.lattice, source))
    marks = np.zeros(source.n_objects, np.bool_)
    marks[full.incidence.extent(source.attributes.locate(attribute))] = True
    if len(marks) != len(own.objects):
        marks = marks[[full.objects.index[name] for name in own.objects.all]]
    packed, counts = bitsets.pack(marks), subject.counts.tolist()
    return [
        int(bitsets.sizes(extent & packed)) / count if count else None
        for extent, count in zip(subject.extents(), counts, strict=True)
    ]
