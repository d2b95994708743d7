"""The style options that every kind of diagram takes, and the nodes and arrows that they make."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.concept import Concept
from fca_explore.api.concept_order import ConceptOrder
from fca_explore.api.diagram import Diagram, checked_point
from fca_explore.api.diagram_subject import Subject, listed
from fca_explore.api.rule import percent
from fca_explore.core import bitsets
from fca_explore.core.names import unknown
from fca_explore.diagram import colors, labels
from fca_explore.diagram.arrangement import Arrangement
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import Arrow, Node
from fca_explore.diagram.layout import LAYOUTS
from fca_explore.diagram.scene import Point
from fca_explore.rules import luxenburger

_CHOICES: dict[str, tuple[Any, ...]] = {
    "layout": LAYOUTS,
    "height": ("rank", "support"),
    "supports": (None, True, False, "percent", "count"),
    "objects": (None, True, False),
    "size": (None, "support"),
}
_NAMED_OBJECTS_UP_TO = 120
_SUPPORTS_UP_TO = 150


@dataclass(frozen=True)
class Options:
    """See ``Lattice.draw``."""

    layout: str = "auto"
    height: str = "rank"
    supports: bool | str | None = None
    objects: bool | None = None
    size: str | None = None
    color: Any = None
    palette: Mapping[Any, str] | None = None
    labels: Any = None
    max_names: int = 4
    key: bool = True
    previous: Diagram | None = None
    pinned: Mapping[str, Point] | None = None

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Options:
        known = [field.name for field in fields(cls)]
        for name, value in given.items():
            if name not in known:
                raise unknown("drawing option", name, known)
            if name in _CHOICES and (np.ndim(value) or value not in _CHOICES[name]):
                choices = ", ".join(map(repr, _CHOICES[name]))
                raise ValueError(f"{name} is one of {choices}, not {value!r}.")
        options = cls(**given)
        if not isinstance(options.max_names, int) or options.max_names < 1:
            raise ValueError(f"max_names is a whole number, 1 or more, not {options.max_names!r}.")
        if not isinstance(options.previous, Diagram | None):
            raise ValueError(f"previous is an earlier Diagram, not {options.previous!r}.")
        for name in ("pinned", "palette"):
            if not isinstance(given.get(name), Mapping | None):
                raise ValueError(f"{name} is a dict, not {given[name]!r}.")
        return options

    def earlier(self, kind: str, level: int = 0) -> Arrangement | None:
        """What ``previous`` offers a diagram of this kind to continue from."""
        drawing = self.previous._drawing if self.previous else None
        return drawing.arrangements[level] if drawing and drawing.kind == kind else None

    def pins(self, kind: str) -> dict[str, Point]:
        if self.pinned is not None:
            return {key: checked_point(point) for key, point in self.pinned.items()}
        return self.previous.pinned if self.previous and self.earlier(kind) else {}


class Styling:
    """The options applied to a subject, with the choices left open now made."""

    def __init__(self, subject: Subject, options: Options, objects_by_default: bool) -> None:
        lattice = subject.lattice
        self.subject, self.options = subject, options
        self.objects = options.objects
        if self.objects is None:
            few = 0 < lattice.n_objects <= _NAMED_OBJECTS_UP_TO and len(subject) <= _SUPPORTS_UP_TO
            whole = lattice.mincount <= 1 and lattice._context is not None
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
        return f"{self.subject.supports[node]:.0%}" if whole else share(self.subject.supports[node])

    def nodes(self, attributes: list[tuple[str, ...]]) -> list[Node]:
        """The subject's nodes, with these ``attributes`` above them."""
        subject, most = self.subject, self.options.max_names
        objects = subject.own_objects() if self.objects else [((), 0)] * len(subject)
        extras = [None] * len(subject)
        if self.options.labels is not None:
            extras = per_node(subject, self.options.labels, "labels")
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
                f"{listed(subject.intents[upper])} → {listed(gained)}\n"
                f"Confidence: {percent(confidence)}\nSupport: {percent(subject.supports[lower])}"
            )
            words = f"{min(confidence, 0.999):.1%}" if len(edges) <= 4 * _SUPPORTS_UP_TO else ""
            found.append(Arrow(upper, lower, words, title))
        return found

    def note(self, *sentences: str, arrows: bool) -> str:
        """The key under the picture."""
        said = [*sentences, *["Arrows are rules, with their confidence."] * arrows]
        return " ".join(said) if self.options.key or not len(self.subject) else ""

    def _colored(self) -> tuple[list[str | None], Legend]:
        subject, color = self.subject, self.options.color
        if color is None:
            return [None] * len(subject), Legend()
        if not isinstance(color, str):
            title = str(color.name or "") if isinstance(color, pd.Series) else ""
            return colors.by_value(per_node(subject, color, "color"), title, self.options.palette)
        shares = _shares(subject, color)
        if shares is not None:
            return colors.by_number(shares, f"share with {color}", share, (0, 1))
        if color == "support":
            return colors.by_number(subject.supports, "support", share)
        if plain := colors.as_hex(color):
            return [plain] * len(subject), Legend()
        raise unknown("attribute to colour by", color, ["support", *subject.lattice.attributes])


def share(value: float) -> str:
    """A share in per cent; one that is small but not zero keeps a digit."""
    if value in (0, 1):
        return f"{value:.0%}"
    return percent(value) if value >= 1e-4 else f"{value:.{-1 - math.floor(math.log10(value))}%}"


def per_node(subject: Subject, given: Any, option: str) -> list[Any]:
    """One value for each node, or None, from a function, a dict or a sequence."""
    lattice, indices = subject.lattice, subject.indices.tolist()
    values: Iterable[Any]
    if isinstance(given, Callable):  # type: ignore[arg-type]
        values = (given(lattice[i]) for i in indices)
    elif isinstance(given, Mapping):
        named = {concept_index(lattice, k): v for k, v in given.items() if not isinstance(k, str)}
        values = (named.get(i, given.get(k)) for i, k in zip(indices, subject.keys, strict=True))
    else:
        every = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
        if every is None or len(every) != len(lattice):
            raise ValueError(
                f"{option} needs a value for each of the {len(lattice):,} concepts, in the "
                "lattice's order; or a dict by concept, or a function of the concept."
            )
        if isinstance(given, pd.Series) and set(given.index) == set(range(len(lattice))):
            every = list(given.sort_index())  # a sorted column of to_dataframe()
        values = (every[i] for i in indices)
    return [None if np.ndim(value) == 0 and pd.isna(value) else value for value in values]


def concept_index(lattice: ConceptOrder, named: Any) -> int:
    """The index of a concept given as itself, by attributes, or by index."""
    if isinstance(named, Concept):
        return lattice.index(named)
    return (lattice.concept(named) if isinstance(named, Iterable) else lattice[named]).index


def _shares(subject: Subject, attribute: str) -> list[float | None] | None:
    """Each extent's share with an attribute, which may have been projected away; else None."""
    source: Any = subject.lattice
    while source is not None and attribute not in source._attributes.index:
        source = getattr(source, "origin", None)
    if source is None:
        return None
    own, full = (lat._need_context("objects to colour by") for lat in (subject.lattice, source))
    marks = np.zeros(source.n_objects, np.bool_)
    marks[full._incidence.extent(source._attributes.locate(attribute))] = True
    if len(marks) != len(own._objects):
        marks = marks[[full._objects.index[name] for name in own.objects]]
    packed, counts = bitsets.pack(marks), subject.counts.tolist()
    return [
        int(bitsets.sizes(extent & packed)) / count if count else None
        for extent, count in zip(subject.extents(), counts, strict=True)
    ]
