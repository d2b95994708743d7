"""Downloads of the picture, and the code that rebuilds it."""

from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import Explorable, Restriction, Settings
from fca_explore.widgets.explorer.views import Picture
from fca_explore.widgets.markup import button, div, tag
from fca_explore.widgets.panel import Panel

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


def as_code(settings: Settings, picture: Picture) -> str:
    data, own = settings.data, settings.restriction
    first = picture.via or own
    source = settings.recipe
    if settings.rescaled:
        source += _call("rescale", dict(settings.rescaled))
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
    arguments = {name: value for name, value in picture.arguments.items() if value != {}}
    chain = "\n    ".join(filter(None, ["(", source, *steps]))
    drawing = _call(picture.method, **arguments)
    return f"import fca_explore as fca\n\nlat = {chain}\n)\nlat{drawing}\n"


class ExportTab(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel("fca-column", download=self._download)

    def _download(self, format: str) -> None:
        self.widget.download(f"lattice.{format}", self.state.picture.diagram.to_bytes(format))

    def show(self) -> None:
        code = as_code(self.state.settings, self.state.picture)
        names = {
            format: "TikZ" if format == "tex" else format.upper() for format in Diagram.FORMATS
        }
        downloads = (button(name, "download", format) for format, name in names.items())
        self.widget.html = join(
            tag("h4", "Download the picture"),
            div("fca-row", downloads),
            tag("h4", "Rebuild it in Python"),
            tag("pre", code),
            tag("div", tag("button", "Copy as code", type="button", data_copy=code)),
        )
