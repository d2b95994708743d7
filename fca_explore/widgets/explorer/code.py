"""The Python that rebuilds what is on the screen."""

from fca_explore.api.lattice import Lattice
from fca_explore.widgets.explorer.settings import Explorable, Restriction, Settings
from fca_explore.widgets.explorer.views import Picture

_LISTED = 300


def _call(method: str, *values: object, **named: object) -> str:
    def literal(value: object) -> str:
        return repr(list(value) if isinstance(value, tuple) else value)

    given = [*map(literal, values), *(f"{k}={literal(v)}" for k, v in named.items())]
    return f".{method}({', '.join(given)})"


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


def _script(name: str, chain: str, picture: Picture) -> str:
    arguments = {option: value for option, value in picture.arguments.items() if value != {}}
    drawing = _call(picture.method, **arguments)
    return f"import fca_explore as fca\n\n{name} = (\n    {chain}\n)\n{name}{drawing}\n"


def as_code(settings: Settings, picture: Picture) -> str:
    if picture.findings is not None:
        return _script("found", _findings(settings), picture)
    data, own, source = settings.data, settings.restriction, settings.recipe
    first = picture.via or own
    origin = picture.drawn.origin if picture.via else picture.drawn
    threshold: dict[str, float] = {"minsupp": settings.minsupp}
    if picture.cut and origin is not None:
        threshold = {"mincount": origin.mincount}
    if isinstance(data, Lattice):
        steps = [_selection(first, **threshold) or _call("iceberg", **threshold)]
        steps.append(_projection(first, data, source))
    else:
        steps = [_selection(first), _projection(first, data, source), _call("lattice", **threshold)]
    if picture.via:
        steps.append(_projection(own, data, source) or _selection(own))
    return _script("lat", _chain(source, *steps), picture)
