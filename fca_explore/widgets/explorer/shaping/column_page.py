"""The page that lists the columns. The one that is open shows its values, and what can change."""

from markupsafe import Markup

from fca_explore.api.scaled_column import Histogram, ScaledColumn
from fca_explore.core.markup import join
from fca_explore.core.wording import plural
from fca_explore.widgets.explorer.shaping import typed
from fca_explore.widgets.explorer.shaping.fields import Messages, field, menu, message, text_box
from fca_explore.widgets.explorer.shaping.plan import Plan
from fca_explore.widgets.markup import aside, button, chips, div, note, tag

_LISTED, _SEARCHED, _HEIGHT = 200, 12, 10


def _bars(histogram: Histogram) -> Markup:
    counts, cuts, ends = histogram
    heights = [count and max(_HEIGHT * count / counts.max(), 0.3) for count in counts]
    bars = (
        tag("rect", x=x, y=f"{_HEIGHT - height:.2f}", width=0.9, height=f"{height:.2f}")
        for x, height in enumerate(heights)
    )
    lines = (tag("line", x1=f"{x:.2f}", x2=f"{x:.2f}", y1=0, y2=_HEIGHT) for x in cuts)
    frame = {"viewBox": f"0 0 {len(counts)} {_HEIGHT}", "preserveAspectRatio": "none"}
    picture = tag("svg", bars, lines, role="img", aria_label="Histogram", **frame)
    return div("fca-histogram", picture, map(aside, ends))


def _words(words: dict[str, int], ordered: bool) -> Markup:
    def row(place: int, word: str) -> Markup:
        moves = ordered and [
            button(sign, action, word, aria_label=f"{word} {action}", disabled=place == end)
            for sign, action, end in (("↑", "earlier", 0), ("↓", "later", len(words) - 1))
        ]
        return tag("li", tag("span", word), aside(f"{words[word]:,}"), moves)

    order = button("Put them in order", "scale", "ordinal", class_="fca-link")
    heading = note("From low to high:") if ordered else note("Values:", order)
    rows = (row(place, word) for place, word in enumerate(words))
    return join(heading, tag("ol", rows, class_="fca-words"))


def _values(column: ScaledColumn) -> Markup:
    if column.axis:
        box = text_box("cuts", None, typed.spelled(column.cuts), "parted by commas")
        histogram = column.histogram()
        return join(histogram and _bars(histogram), field("Cuts", box))
    return _words(column.words, bool(column.order)) if column.words else Markup()


def _details(key: str, column: ScaledColumn, plan: Plan, messages: Messages) -> Markup:
    scale = column.scale
    names = chips([a.removeprefix(f"{scale.column}: ") for a in scale.attributes], "none", 12)
    gives = tag("p", aside("Attributes: "), names)
    if not column.has_cells:
        return div("fca-details", gives)
    codes = text_box("missing", None, typed.spelled(plan.missing(key)), "such as -1, n/a")
    controls = {
        "rename": field("Name", text_box("rename", None, scale.column)),
        "scale": field("Scale", menu("scale", None, {n: n for n in column.choices}, scale.name)),
        "steps": tag("div", _values(column)),
        "missing": "missing" in plan.origin.options and field("Missing", codes),
    }
    parts = (join(part, message(messages, f"{name} {key}")) for name, part in controls.items())
    return div("fca-details", parts, gives)


def page(
    columns: dict[str, ScaledColumn], plan: Plan, opened: str | None, sought: str, said: Messages
) -> Markup:
    """The ``columns`` go by their names as read."""

    def entry(key: str) -> Markup:
        column, is_open = columns[key], key == opened
        kind = column.scale.name if column.scale.attributes else "no attributes"
        facts = f"{kind} ({column.n_missing:,} missing)" if column.n_missing else kind
        title = join(tag("span", column.scale.column or "(untitled)"), aside(facts))
        head = button(title, "column", key, aria_expanded=str(is_open).lower())
        return tag("li", head, is_open and _details(key, column, plan, said))

    word = sought.strip().casefold()
    found = [key for key, c in columns.items() if word in f"{key}\n{c.scale.column}".casefold()]
    search = text_box("search", None, sought, "Find a column", data_live=True)
    rest = len(found) > _LISTED and note(f"Search for the other {len(found) - _LISTED:,}.")
    fixed = not any(column.has_cells for column in columns.values())
    return join(
        len(columns) > _SEARCHED and search,
        fixed and note("These scales are fixed. For others, call fca.scan again with scales=."),
        tag("ul", map(entry, found[:_LISTED]), class_="fca-columns"),
        rest or (not found and note(f"None of the {plural(len(columns), 'column')} matches.")),
    )
