"""The Python that rebuilds what is on the screen."""

from collections.abc import Mapping

from fca_explore.api.lattice import Lattice
from fca_explore.api.layouts import Places, places_of
from fca_explore.widgets.explorer.saved import as_saved
from fca_explore.widgets.explorer.settings import TRAITS, Explorable, Restriction, Settings
from fca_explore.widgets.explorer.views import Picture

_LISTED = 300
_WIDTH = 88


def _call(method: str, *values: object, **named: object) -> str:
    def literal(value: object) -> str:
        return repr(list(value) if isinstance(value, tuple) else value)

    given = [*map(literal, values), *(f"{k}={literal(v)}" for k, v in named.items())]
    return f".{method}({', '.join(given)})"


def _spread(value: object, indent: str = "") -> str:
    """A literal, in which a long dict goes over several lines."""
    if not isinstance(value, Mapping) or len(indent + repr(value)) < _WIDTH:
        return repr(value)
    inner, lines = indent + "    ", list[str]()
    for key, own in value.items():
        entry = f"{key!r}: {_spread(own, inner)},"
        if lines and "\n" not in entry and len(lines[-1] + entry) < _WIDTH:
            lines[-1] += f" {entry}"
        else:
            lines.append(inner + entry)
    return "\n".join(["{", *lines, indent + "}"])


def _selection(restriction: Restriction, **threshold: float) -> str:
    if not restriction.selects:
        return ""
    having = {"having": restriction.having} if restriction.having else {}
    return _call("select", *filter(None, [restriction.where]), **having, **threshold)


def _projection(restriction: Restriction, data: Explorable, recipe: str) -> str:
    """A column that is kept whole goes by its name."""
    if restriction.attributes is None:
        return ""
    kept, attributes = set(restriction.attributes), set(data.attributes)
    if len(kept) > _LISTED and len(dropped := attributes - kept) < _LISTED:
        return f".project(set({recipe}.attributes) - {{{', '.join(map(repr, sorted(dropped)))}}})"
    column_of = {
        name: column
        for column, names in data.columns.items()
        if kept.issuperset(names) and column not in attributes
        for name in names
    }
    return _call("project", [*dict.fromkeys(column_of.get(n, n) for n in restriction.attributes)])


def _chain(*steps: str) -> str:
    return "\n    ".join(filter(None, steps))


def _findings(settings: Settings) -> str:
    own, source = settings.restriction, settings.recipe
    target = () if settings.target is None else (settings.target,)
    least = {} if settings.least_finding is None else {"minsupp": settings.least_finding}
    search = _call("findings", *target, k=settings.k, **least)
    return _chain(source, _selection(own), _projection(own, settings.data, source), search)


def lattice_of_findings(settings: Settings, chosen: list[int] | None, has_rows: bool) -> str:
    """The recipe of the data that "Show as lattice" opens."""
    step = _call("lattice") if chosen is None else _call("lattice", chosen)
    return _chain(_findings(settings), step + (".context" if has_rows else ""))


def _script(name: str, chain: str, picture: Picture, pins: Places) -> str:
    script = f"import fca_explore as fca\n\n{name} = (\n    {chain}\n)\n"
    drawing = _call(picture.method, **picture.arguments)
    if pins:
        script += f"places = {_spread(pins)}\n"
        drawing = f"{drawing[:-1]}{', ' if picture.arguments else ''}pinned=places)"
    return f"{script}{name}{drawing}\n"


def as_call(settings: Settings) -> str:
    """The call that opens an explorer with these settings."""
    saved = as_saved(settings)
    traits = [f"{name}={saved[name]!r}" for name in TRAITS if name in saved]
    rest = {name: value for name, value in saved.items() if name not in TRAITS}
    given = ",\n    ".join([settings.source.recipe, *traits, f"picture={_spread(rest, '    ')}"])
    return f"import fca_explore as fca\n\nfca.explore(\n    {given},\n)\n"


def as_code(settings: Settings, picture: Picture, hurried: bool = False) -> str:
    """If ``hurried``, every node is pinned, since it takes a layout to tell that fewer would do."""
    pins = places_of(picture.diagram) if hurried else picture.pins
    if picture.findings is not None:
        return _script("found", _findings(settings), picture, pins)
    data, own, source = settings.data, settings.restriction, settings.recipe
    if picture.steps:
        calls = (_call(method, **arguments) for method, arguments in picture.steps)
        chain = _chain(source, _selection(own), _projection(own, data, source), *calls)
        return _script("poset", chain, picture, pins)
    first = picture.via or own
    origin = picture.drawn.origin if picture.via else picture.drawn
    threshold: dict[str, float] = {"minsupp": settings.minsupp}
    if picture.cut and origin is not None:
        threshold = (
            {"minsupp": origin.minsupp} if origin.weighted else {"mincount": origin.mincount}
        )
    if isinstance(data, Lattice):
        steps = [_selection(first, **threshold) or _call("iceberg", **threshold)]
        steps.append(_projection(first, data, source))
    else:
        steps = [_selection(first), _projection(first, data, source), _call("lattice", **threshold)]
    if picture.via:
        steps.append(_projection(own, data, source) or _selection(own))
    return _script("lat", _chain(source, *steps), picture, pins)
