"""The last step: from a typed table to its context, with a note on every column left unscaled."""

from collections.abc import Mapping
from dataclasses import replace

from fca_explore.core.names import Attributes
from fca_explore.core.wording import listed
from fca_explore.formats.source import Source
from fca_explore.formats.tabular import order_lines, surveys, weights
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling import contexts
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.scales import Scales

_FREE_TEXT = "names or free text"


def _with_items(source: Source, table: Table) -> ContextData:
    """The items are the attributes. The columns get some only on request."""
    assert table.items
    incidence, _, items = table.items
    scales, names = source.options.scales, contexts.object_names(table.frame)
    context = ContextData(incidence, names, Attributes(items))
    if not table.columns and scales is None:
        return context
    unscaled = contexts.scaled(table.frame, table.columns, Scales([])).scales
    context = replace(context, table=table.frame, scales=unscaled)
    return context if scales is None else contexts.rescaled(context, scales)


def note_unscaled(
    source: Source, scales: Scales, reasons: Mapping[str, str], otherwise: str
) -> None:
    """Name the columns without attributes, by their reasons."""
    chosen = source.options.scales
    if isinstance(chosen, Mapping):
        chosen = {str(header): choice for header, choice in chosen.items()}
    groups: dict[str, list[str]] = {}
    for header, scale in scales.items():
        if not scale.attributes:
            reason = otherwise if scale.name == "ignore" else "without values"
            choice = chosen.get(header) if isinstance(chosen, Mapping) else chosen
            is_chosen = choice not in (None, "auto")
            groups.setdefault("as asked" if is_chosen else reasons.get(header, reason), []).append(
                header
            )
    for reason, headers in groups.items():
        source.record(
            f"no attributes for {listed(map(repr, headers))} ({reason}). Conditions can name "
            "them, and scales= gives them some."
        )


def told(source: Source, scales: Scales, reasons: Mapping[str, str]) -> tuple[str, ...]:
    """The notes of a scan, once its scales are fixed."""
    source = replace(source, records=[*source.records])
    note_unscaled(source, scales, reasons, _FREE_TEXT)
    return source.told()


def context(source: Source, table: Table) -> ContextData:
    source.decide(columns=source.decided.get("columns", tuple(table.columns)))
    table, found = weights.taken(source, table)
    table = order_lines.counted(source, table)
    reasons: dict[str, str]
    if table.items:
        data, reasons, otherwise = _with_items(source, table), {}, "one value for each object"
    else:
        if not table.plain:
            table = surveys.with_questions(source, table)
        reasons, otherwise = surveys.unscaled(source, table.columns), _FREE_TEXT
        data = contexts.scaled(table.frame, table.columns, source.options.scales, reasons)
    if data.scales:
        note_unscaled(source, data.scales, reasons, otherwise)
    if table.plain and not table.items:
        source.decide(kind="cross")
        data = ContextData(data.incidence, data.objects, Attributes(data.attributes.all))
    return replace(data, weights=found)
