"""Where the figures come from: the source, the selection, the scales and the notes."""

from collections.abc import Iterator
from itertools import islice

from markupsafe import Markup

from fca_explore import datasets
from fca_explore.api.scan import Scan
from fca_explore.core.markup import join
from fca_explore.core.wording import listed, plural, some
from fca_explore.widgets.explorer.lattices import n_objects
from fca_explore.widgets.explorer.report import discretion
from fca_explore.widgets.explorer.settings import Settings
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import listing, note, tag

_COLUMNS, _VALUES, _NAMES, _NOTES = 200, 12, 40, 50
_WEIGHTED = "Rows are weighted: shares and means use the weights, and counts are numbers of rows."


def title(state: ExplorerState) -> str:
    source = state.settings.source
    if source.target is not None:
        return f"What goes with {source.target}"
    return f"Patterns in {discretion.file_name(source.recipe) or 'the data'}"


def _selection(settings: Settings, objects: bool) -> str:
    where = settings.where and discretion.condition(settings.where, settings.data, objects)
    if where and settings.having:
        where = f"({where})"
    return " and ".join(filter(None, [where, *settings.having]))


def _steps(state: ExplorerState, settings: Settings, objects: bool) -> Iterator[tuple[str, str]]:
    if settings.restriction.selects:
        kept = n_objects(state.lattices_of(settings.data).data(settings.restriction.selection))
        yield "Selection", f"{plural(kept, 'row')} with {_selection(settings, objects)}"
    if (names := settings.attributes) is not None:
        share = f"{len(names):,} of {len(settings.data.attributes):,}"
        yield "Attributes kept", f"{share}: {listed(names, _NAMES)}"


def lead(state: ExplorerState, objects: bool) -> Markup:
    """What a reader must know before the first figure."""
    source = state.settings.source
    name = discretion.file_name(source.recipe)
    said = plural(n_objects(source.data), "row") + (f" from {name}" if name else "")
    if source.restriction.selects:
        kept = n_objects(state.lattices_of(source.data).data(source.restriction.selection))
        said = f"{kept:,} of {said}: those with {_selection(source, objects)}"
    return join(f"{said}.", source.data.weighted and f" {_WEIGHTED}")


def _facts(state: ExplorerState, objects: bool) -> Iterator[tuple[str, str]]:
    source = state.settings.source
    if name := discretion.file_name(source.recipe):
        is_example = source.recipe.startswith("fca.datasets")
        yield "Source", f"{name}: {datasets.describe(name)}" if is_example else name
    size = (
        plural(n_objects(source.data), "row"),
        plural(len(source.data.attributes), "attribute"),
    )
    yield "Size", listed(size)
    if source.data.weighted:
        yield "Weights", _WEIGHTED
    if source.target is not None:
        yield "Target", source.target
    yield from _steps(state, source, objects)
    if state.settings.back:
        yield "Concepts", "Their attributes are the conditions of the findings."
        for step, text in _steps(state, state.settings, objects):
            yield f"{step}, for the concepts", text
    has_rows = objects and state.picture.drawn.context is not None
    yield (
        "Rows",
        "This page holds some of each group."
        if has_rows
        else "This page holds none, and none of their names.",
    )


def _scales(settings: Settings) -> Markup:
    if not (scales := getattr(settings.data, "scales", None)):
        return Markup()
    table, rows = scales.to_dataframe(), []
    for column, scale, names, missing in islice(table.itertuples(name=None), _COLUMNS):
        values = some((name.removeprefix(f"{column}: ") for name in names), _VALUES)
        cells = (
            column,
            scale if names else "not used",
            " · ".join(values),
            f"{missing:,}" if missing else "",
        )
        rows.append(tag("tr", (tag("td", cell) for cell in cells)))
    heads = "Column", "Scale", "Attributes", "" if isinstance(settings.data, Scan) else "Missing"
    return tag(
        "details",
        tag("summary", f"How the {plural(len(table), 'column')} became attributes"),
        listing((tag("th", head) for head in heads), rows),
        len(table) > _COLUMNS and note(f"These are the first {_COLUMNS}."),
        class_="scales",
    )


def section(state: ExplorerState, objects: bool) -> Markup:
    source = state.settings.source
    selected = state.lattices_of(source.data).data(source.restriction.selection)
    notes = some(discretion.notes(selected, objects), _NOTES)
    return join(
        tag("dl", (t"<dt>{term}</dt><dd>{text}</dd>" for term, text in _facts(state, objects))),
        bool(notes) and join(tag("h3", "Notes"), tag("ul", (tag("li", text) for text in notes))),
        _scales(source),
    )
