"""The page of a table's first rows, and of the options that say how to read them."""

import ast
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from fca_explore.api.reading import Preview
from fca_explore.core.markup import join
from fca_explore.widgets.explorer.shaping import typed
from fca_explore.widgets.explorer.shaping.fields import Messages, field, menu, message, text_box
from fca_explore.widgets.explorer.shaping.origins import LAYOUT_OPTIONS, File
from fca_explore.widgets.explorer.shaping.plan import Plan
from fca_explore.widgets.markup import button, div, note, tag

_ROWS, _COLUMNS, _LISTED = 6, 30, 1000
_LABELS = {
    "format": "Format",
    "sheet": "Sheet",
    "kind": "Kind",
    "objects": "Objects",
    "items": "Items",
    "weights": "Weights",
    "missing": "Missing",
    "header": "Header",
    "skip": "Skip lines",
    "footer": "Skip at the end",
    "separator": "Separator",
    "decimal": "Decimal",
    "dayfirst": "Dayfirst",
    "encoding": "Encoding",
}
_ENTRIES: dict[str, dict[object, str]] = {
    "format": {
        n: n for n in ("csv", "xlsx", "parquet", "cxt", "cex", "oal", "slf", "fimi", "json")
    },
    "kind": {
        "table": "a table of values",
        "cross": "a cross table",
        "pairs": "pairs or order lines",
        "baskets": "a basket in each row",
    },
    "header": {True: "first row", False: "none"},
    "decimal": {".": "point: 1.5", ",": "comma: 1,5"},
    "dayfirst": {True: "yes: 31/12", False: "no: 12/31"},
}
_SIGNS = {"\t": "tab", " ": "space"}
_TEXT_ONLY = ("separator", "encoding")


def option_value(name: str, text: str) -> object:
    """What a control's text means. A menu's entries are Python literals."""
    if name == "separator":
        signs = {word: sign for sign, word in _SIGNS.items()} | {"\\t": "\t"}
        return signs.get(text.strip().casefold(), text.strip() or text) or None
    if not (text := text.strip()):
        return None
    if name in ("skip", "footer"):
        return int(text) if text.isdecimal() else text
    return text if name == "encoding" else ast.literal_eval(text)


def _entries(name: str, plan: Plan, seen: Preview) -> Mapping[object, str]:
    if name == "sheet":
        return {sheet: sheet for sheet in seen.sheets}
    if name == "kind" and not isinstance(plan.origin, File):
        return {kind: _ENTRIES[name][kind] for kind in ("table", "pairs")}
    columns: dict[object, str] = {c: c or "(untitled)" for c in seen.columns[:_LISTED]}
    return _ENTRIES.get(name) or ({False: "numbered rows"} if name == "objects" else {}) | columns


def _control(name: str, plan: Plan, seen: Preview) -> Markup:
    given, decided = plan.options.get(name), getattr(seen, name, None)
    if name == "missing":
        codes = typed.spelled(plan.missing_everywhere(seen.columns))
        return text_box("missing_everywhere", None, codes, "such as -1, Don't know")
    if name in ("skip", "footer", *_TEXT_ONLY):
        text = "" if given is None else _SIGNS.get(str(given), given)
        return text_box("option", name, text, _SIGNS.get(decided or "", decided) or "auto")
    entries = _entries(name, plan, seen)
    automatic = "none" if name == "weights" else "auto"
    if given is None and decided is not None:
        automatic = f"{entries.get(decided, decided)} (auto)"
    texts = {"": automatic} | {repr(value): text for value, text in entries.items()}
    return menu("option", name, texts, "" if given is None else repr(given))


def _offered(plan: Plan, seen: Preview, wanted: str | None) -> Iterator[str]:
    is_tabular = bool(seen.rows or seen.sheets or seen.error)
    for name in _LABELS:
        if name == "format":
            suits = False  # only where a message asks for it
        elif name == "sheet":
            suits = bool(seen.sheets)
        elif name in LAYOUT_OPTIONS and seen.format == "parquet":
            suits = False
        elif name in _TEXT_ONLY:
            suits = not seen.sheets and (is_tabular or name == "encoding")
        else:
            suits = is_tabular
        if name in plan.origin.options and (suits or name == wanted or name in plan.options):
            yield name


def _first_rows(seen: Preview) -> Markup:
    def row(cells: tuple[str, ...]) -> Markup:
        shown = [tag("td", cell[:200], title=cell[:200]) for cell in cells[:_COLUMNS]]
        return tag("tr", shown, len(cells) > _COLUMNS and tag("td", "…"))

    table = tag("table", tag("tbody", map(row, seen.rows[:_ROWS])))
    return tag("div", table, class_="fca-preview", tabindex=0, aria_label="The first rows")


def page(plan: Plan, seen: Preview, wanted: str | None, messages: Messages) -> Markup:
    controls = (
        join(
            field(_LABELS[name], _control(name, plan, seen), name == wanted),
            message(messages, f"option {name}"),
        )
        for name in _offered(plan, seen, wanted)
    )
    likely = "weights" in plan.origin.options and seen.likely_weights
    offer = likely and note(
        f"{likely!r} looks like weights.",
        button("Weight the rows by it", "weigh", likely, class_="fca-link"),
    )
    rows = _first_rows(seen) if seen.rows else note("There are no rows of cells to show.")
    return join(rows, offer, div("fca-fields", controls))
