"""From settings to what the canvas shows. A view is a ``View`` with an entry in ``VIEWS``."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any

from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.findings import Finding, Findings, conditions_of
from fca_explore.api.lattice import Lattice
from fca_explore.api.layouts import Layout, Places, places_of
from fca_explore.api.poset import Poset
from fca_explore.core.errors import LimitError
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.explorer.lattices import TOP, Lattices
from fca_explore.widgets.explorer.searches import Call
from fca_explore.widgets.explorer.settings import FINDINGS, Colouring, Restriction, Settings

type Subject = tuple[Lattice, Restriction | None]

_WALKED = 20_000
_RANKED = 2000
_OVERVIEW_SUPPORT = 0.01  # what an overview keeps to when it is given no minsupp
DRAWN_WHOLE = 300


@dataclass(frozen=True)
class Picture:
    """A diagram, and how it was made: ``drawn.method(**arguments)``."""

    lattice: Lattice | None
    """None if it has too many concepts to count."""
    drawn: Lattice
    diagram: Diagram
    method: str
    arguments: dict[str, object]
    via: Restriction | None
    """If given, ``drawn`` is one step from the lattice under this restriction."""
    cut: bool
    """Whether only the top is drawn."""
    findings: Findings | None = None
    """If given, they are drawn instead, and ``drawn`` is just the top concept."""
    steps: tuple[Call, ...] = ()
    """If given, they lead from the data to a poset, which is drawn in that way."""

    @cached_property
    def pins(self) -> Places:
        """The pins with which a new call gives this picture: the user's, if they suffice."""
        subject = self.diagram.lattice if self.steps else self.drawn
        draw = getattr(subject if self.findings is None else self.findings, self.method)
        own, places = self.diagram.pinned, places_of(self.diagram)
        return own if places_of(draw(**self.arguments, pinned=own)) == places else places

    @property
    def cards(self) -> dict[str, Finding]:
        """The finding of each card but the top one, by key."""
        if self.findings is None:
            return {}
        return dict(zip(self.diagram.keys[1:], self.findings, strict=True))


def closure_in(lattice: Lattice | Poset, intent: tuple[str, ...]) -> Concept | None:
    """The concept that stands for an intent from another threshold, projection or selection."""
    return next(_closures_in(lattice, [intent]))


def _closures_in(
    lattice: Lattice | Poset, intents: list[tuple[str, ...]]
) -> Iterator[Concept | None]:
    if isinstance(lattice, Poset):
        yield from map({concept.intent: concept for concept in lattice}.get, intents)
        return
    known = set(lattice.attributes)
    for intent in intents:
        try:
            yield lattice.concept([name for name in intent if name in known])
        except ValueError:
            yield None


def _melted(cards: Picture, lattice: Diagram) -> dict[str, str]:
    """Each card and the node of its concept stand for each other."""
    assert cards.findings is not None
    intents = [(), *(tuple(conditions_of(finding)) for finding in cards.findings)]
    found = {}
    for card, closure in zip(
        cards.diagram.keys, _closures_in(lattice.lattice, intents), strict=True
    ):
        if closure and (node := lattice.key(closure)):
            found[card] = node
            found.setdefault(node, card)
    return found


def heirs(before: Picture, after: Picture) -> dict[str, str]:
    """For each node that only one picture has, the other's node that it melts into or leaves."""
    if before.findings is not None:
        return {} if after.findings is not None else _melted(before, after.diagram)
    if after.findings is not None:
        return _melted(after, before.diagram)
    found = {}
    for one, other in permutations([before.diagram, after.diagram]):
        own = [key for key in one.keys if key not in other] if len(one.keys) <= DRAWN_WHOLE else []
        closures = _closures_in(other.lattice, [one.concept(key).intent for key in own])
        for key, closure in zip(own, closures, strict=True):
            if closure and (heir := other.key(closure)):
                found[key] = heir
    return found


def is_before_selection(settings: Settings, via: Restriction | None) -> bool:
    """Whether the nodes stand for all objects, although some are selected."""
    return via is not None and via.selects != settings.restriction.selects


class View:
    """The line diagram. Other views override what they do differently."""

    label, hint = "Line", "The line diagram"
    walks = False
    """Whether it shows a part of a lattice of any size, and a double click moves that part."""
    nests = False
    """Whether it has an inner layer, whose boundary a slider sets."""
    finds = False
    """Whether it shows findings, which have a slider for their number, and no arrows or style."""
    noun = ""
    """What its slider for a number counts, if it has one."""

    def threshold(self, settings: Settings, lattices: Lattices) -> float:
        """The support to use where the user has chosen none."""
        return lattices.readable(settings.restriction)

    def geometry(self, settings: Settings) -> str:
        """Views with the same geometry share their pinned nodes."""
        return "line"

    def drawable(self, settings: Settings, lattices: Lattices, restriction: Restriction) -> Lattice:
        """The lattice under a restriction, or its top if that is too large to draw or to count."""
        lattice = lattices.at(restriction, settings.minsupp)
        if lattice is None:
            return lattices.top(restriction, _WALKED if self.walks else TOP)
        most = Diagram.MAX_CONCEPTS if settings.draw_all else DRAWN_WHOLE
        return lattice if self.walks or len(lattice) <= most else lattice.largest_iceberg(TOP)

    def subject(self, settings: Settings, lattices: Lattices) -> Subject:
        """The picture's ``drawn`` and ``via``."""
        drawn = self.drawable(settings, lattices, settings.restriction)
        dropped = [name for name in settings.colouring.needs if name not in drawn.attributes]
        if not dropped:
            return drawn, None
        # Colours by an attribute that is projected away come from the origin.
        via = replace(settings.restriction, attributes=(*drawn.attributes, *dropped))
        if (wider := lattices.at(via, drawn.minsupp)) is None:
            raise LimitError("This lattice is too large to colour. Raise the support.")
        return settings.restriction.last_step(wider), via

    def call(self, settings: Settings, drawn: Lattice, via: Restriction | None) -> Call:
        """The lattice's method that draws this view, and the arguments that are its own."""
        return "draw", {}

    def remark(self, settings: Settings, picture: Picture) -> str:
        """What the footer says about this view."""
        reach = percent(picture.drawn.minsupp, 2, trim=True)
        shown = f"Shown: the top {len(picture.drawn):,}, with support from {reach}."
        return shown if picture.cut else ""

    def placed(
        self,
        draw: Callable[..., Diagram[Any]],
        settings: Settings,
        previous: Layout | Diagram | None,
    ) -> Diagram:
        pins = settings.pinned.get(self.geometry(settings), {})
        layout = Layout.of(previous) if isinstance(previous, Diagram) else previous
        return layout.follow(draw, pins) if layout else draw(pinned=pins)

    def draw(
        self, settings: Settings, lattices: Lattices, previous: Layout | Diagram | None
    ) -> Picture:
        lattice = lattices.at(settings.restriction, settings.minsupp)
        drawn, via = self.subject(settings, lattices)
        method, arguments = self.call(settings, drawn, via)
        arguments |= {"minconf": settings.minconf, **settings.style, **settings.colouring.options}
        if is_before_selection(settings, via):
            arguments["minconf"] = None  # they would be the rules of objects that are not selected
        elif settings.minconf is not None:
            arguments["minlift"] = settings.minlift
        if settings.target and settings.colouring == Colouring() and drawn.context is not None:
            arguments["target"] = settings.target
        arguments = {name: value for name, value in arguments.items() if value is not None}
        diagram = self.placed(partial(getattr(drawn, method), **arguments), settings, previous)
        cut = drawn.minsupp > settings.minsupp
        return Picture(lattice, drawn, diagram, method, arguments, via, cut)


class Nested(View):
    label, hint = "Nested", "The frequent attributes' diagram, inside each node of the others'"
    nests = True

    def geometry(self, settings: Settings) -> str:
        return "nested"

    def call(self, settings: Settings, drawn: Lattice, via: Restriction | None) -> Call:
        inner: object = settings.inner
        if isinstance(inner, tuple):
            inner = [name for name in inner if name in drawn.attributes or name in drawn.columns]
        return "draw_nested", {"inner": inner}


class Classes(View):
    label, hint = "Classes", "The lattice before the projection or selection, with classes shaded"

    def threshold(self, settings: Settings, lattices: Lattices) -> float:
        own = settings.restriction
        return max(lattices.readable(own.origin or own), lattices.floor(own))

    def subject(self, settings: Settings, lattices: Lattices) -> Subject:
        via = settings.restriction.origin
        # The classes of a selection come from the objects.
        if via is None or (settings.attributes is None and not isinstance(settings.data, Context)):
            return super().subject(settings, lattices)
        return settings.restriction.last_step(self.drawable(settings, lattices, via)), via

    def call(self, settings: Settings, drawn: Lattice, via: Restriction | None) -> Call:
        return "draw" if via is None else "draw_classes", {}

    def remark(self, settings: Settings, picture: Picture) -> str:
        if picture.via is None:
            if settings.restriction.selects:
                return "Without the objects at hand, only a projection shows classes."
            return "Classes appear once you drop attributes or select objects."
        representatives = picture.drawn.representatives
        new = 0 if representatives is None else int((representatives < 0).sum())
        before = ("top " if picture.cut else "") + plural(len(picture.diagram.lattice), "concept")
        more = f"; {new:,} more are new" if new else ""
        return f"Shown: the {before} before, in {plural(len(picture.drawn) - new, 'class')}{more}."


class Neighbourhood(View):
    label, hint = "Neighbours", "One concept with its parents and children"
    walks = True

    def geometry(self, settings: Settings) -> str:
        return f"around {settings.centre}"

    def call(self, settings: Settings, drawn: Lattice, via: Restriction | None) -> Call:
        centre = closure_in(drawn, settings.centre)
        return "draw_neighbourhood", {"concept": centre and centre.intent}

    def remark(self, settings: Settings, picture: Picture) -> str:
        reach = f", down to {percent(picture.drawn.minsupp, 2, trim=True)}" if picture.cut else ""
        return f"Double-click a concept to walk there{reach}."


class Cards(View):
    label, hint = "Findings", "The few groups that say the most"
    finds, noun = True, "finding"

    def threshold(self, settings: Settings, lattices: Lattices) -> float:
        return _OVERVIEW_SUPPORT if settings.target is None else 0.0

    def geometry(self, settings: Settings) -> str:
        return f"{FINDINGS} for {settings.target}"

    def remark(self, settings: Settings, picture: Picture) -> str:
        if not picture.findings:
            return "Lower the support to look for smaller groups." if settings.minsupp else ""
        if settings.target is None:
            return "An overview. To explain one column, name it above."
        return "Click a card for more."

    def draw(
        self, settings: Settings, lattices: Lattices, previous: Layout | Diagram | None
    ) -> Picture:
        found = lattices.searches.findings(settings)
        top = lattices.at(settings.restriction, 1.0)
        assert top is not None
        diagram = self.placed(found.draw, settings, previous)
        return Picture(None, top, diagram, "draw", {}, None, False, found)


class Subset(View):
    """Concepts for the Findings view that are chosen in another way."""

    def __init__(
        self, label: str, hint: str, noun: str, steps: Callable[[int], list[Call]]
    ) -> None:
        self.label, self.hint, self.noun, self._steps = label, hint, noun, steps

    def threshold(self, settings: Settings, lattices: Lattices) -> float:
        return 0.0

    def geometry(self, settings: Settings) -> str:
        return self.label

    def remark(self, settings: Settings, picture: Picture) -> str:
        return f"{self.hint}."

    def draw(
        self, settings: Settings, lattices: Lattices, previous: Layout | Diagram | None
    ) -> Picture:
        steps = tuple(self._steps(settings.k))
        poset = lattices.searches.poset(settings.restriction, steps)
        if len(poset) > DRAWN_WHOLE:
            raise LimitError(
                f"The {self.label} has {len(poset):,} concepts here, too many to read. "
                "Drop some attributes, or select some objects."
            )
        top = lattices.at(settings.restriction, 1.0)
        assert top is not None
        arguments: dict[str, Any] = {"target": settings.target} if settings.target else {}
        diagram = self.placed(partial(poset.draw, **arguments), settings, previous)
        return Picture(None, top, diagram, "draw", arguments, None, False, steps=steps)


VIEWS = {
    FINDINGS: Cards(),
    "line": View(),
    "nested": Nested(),
    "classes": Classes(),
    "neighbourhood": Neighbourhood(),
}
CHOICES = {
    FINDINGS: VIEWS[FINDINGS],
    "aoc": Subset(
        "AOC-poset",
        "The concepts that introduce an attribute or an object",
        "",
        lambda _: [("aoc_poset", {})],
    ),
    "factors": Subset(
        "Factors",
        "Few concepts that together cover the most crosses",
        "factor",
        lambda k: [("factors", {"k": k})],
    ),
    "stable": Subset(
        "Most stable",
        f"Those that depend least on single objects, out of the top {_RANKED:,}",
        "concept",
        lambda k: [("largest_iceberg", {"max_concepts": _RANKED}), ("most_stable", {"k": k})],
    ),
}
SHOWN = VIEWS | CHOICES
