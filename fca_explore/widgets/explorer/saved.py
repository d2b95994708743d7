"""Settings as plain values, which a draft holds as JSON, and copied code as arguments."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fca_explore.api.layouts import Layout, Places
from fca_explore.core.conditions import Variables
from fca_explore.core.names import unknown
from fca_explore.widgets.explorer.checks import checked
from fca_explore.widgets.explorer.settings import FINDINGS, ICEBERGS, TRAITS, Colouring, Settings

type Saved = Mapping[str, Any]

_PLAIN = (*TRAITS, "concepts", "centre", "draw_all")
_OTHERS = ("asked", "style", "colouring", "pinned", "places", "lattice", "chosen")


def _own(settings: Settings) -> dict[str, Any]:
    usual = Settings(settings.data, settings.recipe, -1.0)
    saved = {n: value for n in _PLAIN if usual.differs(n, value := getattr(settings, n))}
    saved["view"] = settings.view
    if settings.asked != dict.fromkeys((FINDINGS, ICEBERGS), settings.minsupp):
        saved["asked"] = dict(settings.asked)
    if (colouring := settings.colouring) != Colouring():
        saved["colouring"] = [colouring.label, dict(colouring.options), list(colouring.needs)]
    others = {
        "style": dict(settings.style),
        "pinned": dict(settings.pinned),
        "places": {view: layout.places for view, layout in settings.layouts.items()},
    }
    return saved | {name: value for name, value in others.items() if value}


def as_saved(settings: Settings) -> Saved:
    """All but the data, and what has its default. The findings' lattice lies within theirs."""
    if settings.back is None:
        return _own(settings)
    return _own(settings.back) | {"lattice": _own(settings) | {"chosen": settings.chosen}}


def _places(saved: Saved) -> dict[str, Places]:
    return {
        group: {key: (float(x), float(y)) for key, (x, y) in places.items()}
        for group, places in saved.items()
    }


def from_saved(saved: Saved, start: Settings, variables: Variables) -> Settings:
    """The saved settings, for the data of ``start``."""
    if strange := sorted(saved.keys() - {*_PLAIN, *_OTHERS}):
        raise unknown("part of a picture", strange[0], (*_PLAIN, *_OTHERS))
    own = {n: checked(n, saved[n], start.data, variables) for n in _PLAIN if n in saved}
    own = {name: value for name, value in own.items() if (name, value) != ("minsupp", None)}
    both = dict.fromkeys((FINDINGS, ICEBERGS), own["minsupp"]) if "minsupp" in own else {}
    label, options, needs = saved.get("colouring") or (Colouring().label, {}, ())
    return replace(
        start,
        **own,
        asked=frozendict(saved.get("asked", both)),
        style=frozendict(saved.get("style", {})),
        colouring=Colouring(label, frozendict(options), tuple(needs)),
        pinned=frozendict(_places(saved.get("pinned", {}))),
        layouts=frozendict({v: Layout(p) for v, p in _places(saved.get("places", {})).items()}),
    )
