"""From settings to what the canvas shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.core.errors import LimitError
from fca_explore.widgets.explorer.lattices import TOP, Lattices
from fca_explore.widgets.explorer.settings import Restriction, Settings

DRAWN_WHOLE = 300
_WALKED = 20_000


@dataclass(frozen=True)
class Picture:
    """A diagram, and how it was made: ``drawn.method(**arguments)``."""

    lattice: Lattice | None
    """None if it has too many concepts to count."""
    drawn: Lattice
    diagram: Diagram
    method: str
    arguments: dict[str, Any]
    via: Restriction | None
    """If given, ``drawn`` is one step from the lattice under this restriction."""
    cut: bool
    """Whether only the top is drawn."""


def pin_group(settings: Settings) -> Any:
    """Views with the same geometry share their pinned nodes."""
    groups = {"classes": "line", "neighbourhood": settings.centre}
    return groups.get(settings.view, settings.view)


def closure_in(lattice: Lattice, intent: tuple[str, ...]) -> Concept | None:
    """The concept that stands for an intent from another threshold, projection or selection."""
    return next(_closures_in(lattice, [intent]))


def _closures_in(lattice: Lattice, intents: list[tuple[str, ...]]) -> Iterator[Concept | None]:
    known = set(lattice.attributes)
    for intent in intents:
        try:
            yield lattice.concept([name for name in intent if name in known])
        except ValueError:
            yield None


def heirs(before: Diagram, after: Diagram) -> dict[str, str]:
    """For each node that only one diagram has, the other's node that it melts into or leaves."""
    found = {}
    for one, other in (before, after), (after, before):
        own = [key for key in one.keys if key not in other] if len(one.keys) <= DRAWN_WHOLE else []
        closures = _closures_in(other.lattice, [one.concept(key).intent for key in own])
        for key, closure in zip(own, closures, strict=True):
            if closure and (heir := other.key(closure)):
                found[key] = heir
    return found


def _drawable(
    lattice: Lattice | None, lattices: Lattices, restriction: Restriction, settings: Settings
) -> Lattice:
    """The lattice under a restriction, or its top if that is too large to draw or to count."""
    if lattice is None:
        return lattices.top(restriction, _WALKED if settings.view == "neighbourhood" else TOP)
    most = Diagram.MAX_CONCEPTS if settings.draw_all else DRAWN_WHOLE
    whole = settings.view == "neighbourhood" or len(lattice) <= most
    return lattice if whole else lattice.largest_iceberg(TOP)


def _view_arguments(
    settings: Settings, drawn: Lattice, stepped: bool
) -> tuple[str, dict[str, Any]]:
    if settings.view == "nested":
        inner: Any = settings.inner
        if isinstance(inner, tuple):
            inner = [name for name in inner if name in drawn.attributes or name in drawn.columns]
        return "draw_nested", {"inner": inner}
    if settings.view == "neighbourhood":
        centre = closure_in(drawn, settings.centre)
        return "draw_neighbourhood", {"concept": centre and centre.intent}
    return "draw_classes" if settings.view == "classes" and stepped else "draw", {}


def draw(settings: Settings, lattices: Lattices, previous: Diagram | None) -> Picture:
    restriction, color = settings.restriction, settings.style.get("color")
    lattice, via = lattices.at(restriction, settings.minsupp), None
    # The classes of a selection come from the objects.
    has_classes = restriction.attributes is not None or isinstance(settings.data, Context)
    if settings.view == "classes" and restriction.origin is not None and has_classes:
        via = restriction.origin
        origin = _drawable(lattices.at(via, settings.minsupp), lattices, via, settings)
        drawn = restriction.last_step(origin)
    else:
        drawn = _drawable(lattice, lattices, restriction, settings)
        if color not in (None, "support") and color not in drawn.attributes:
            # Colours by an attribute that is projected away come from the origin.
            via = replace(restriction, attributes=(*drawn.attributes, color))
            wider = lattices.at(via, drawn.minsupp)
            if wider is None:
                raise LimitError("This lattice is too large to colour. Raise the support.")
            drawn = restriction.last_step(wider)
    method, arguments = _view_arguments(settings, drawn, via is not None)
    pinned = settings.pinned.get(pin_group(settings), {})
    arguments |= {"minconf": settings.minconf, **settings.style, "pinned": pinned}
    arguments = {name: value for name, value in arguments.items() if value is not None}
    diagram = getattr(drawn, method)(**arguments, previous=previous)
    return Picture(
        lattice, drawn, diagram, method, arguments, via, drawn.minsupp > settings.minsupp
    )
