"""The page that lists the columns. The one that is open shows its values, and what can change."""

from functools import cached_property

import numpy as np
from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.core.markup import join
from fca_explore.core.values import labels
from fca_explore.core.wording import plural
from fca_explore.scaling import cuts
from fca_explore.scaling.column import Column
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.profile import MANY, Profile
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.explorer.shaping import typed
from fca_explore.widgets.explorer.shaping.fields import Messages, field, menu, message, text_box
from fca_explore.widgets.explorer.shaping.origins import scales_of
from fca_explore.widgets.explorer.shaping.plan import ORDINALS, Plan, steps_of
from fca_explore.widgets.markup import aside, button, chips, div, note, tag

_LISTED, _SEARCHED, _BARS, _HEIGHT = 200, 12, 24, 10


class ColumnView:
    """One column of the data shown. ``key`` is its name as read."""

    def __init__(self, data: Explorable, key: str, scale: ColumnScale) -> None:
        self.data, self.key, self.scale = data, key, scale

    @cached_property
    def cells(self) -> Column | None:
        return self.data._data.column(self.scale.column) if isinstance(self.data, Context) else None

    @cached_property
    def n_missing(self) -> int:
        if self.cells is None or self.scale.blank_means_no:
            return 0
        return int(self.cells.missing.sum())

    @cached_property
    def profile(self) -> Profile:
        assert self.cells
        return Profile(self.scale.column, self.cells.counts)

    @property
    def axis(self) -> str | None:
        """What its cuts are, if it can have some."""
        profile = self.profile
        return None if profile.order or profile.is_yes_no else profile.axis

    @property
    def has_words(self) -> bool:
        few = 1 < len(self.profile.counts) <= MANY
        return few and not (self.axis or self.profile.is_yes_no or self.scale.by == "items")

    @property
    def words(self) -> tuple[str, ...]:
        return self.scale.levels if self.scale.is_ordered else self.profile.labels

    @property
    def choices(self) -> list[str]:
        names = [*self.profile.suitable(), *(ORDINALS if self.has_words else ()), self.scale.name]
        return sorted(dict.fromkeys(names), key=lambda name: name == "ignore")


def column_views(data: Explorable, plan: Plan) -> dict[str, ColumnView]:
    keys = {new: old for old, new in plan.names.items()}
    views = (ColumnView(data, keys.get(c, c), scale) for c, scale in scales_of(data).items())
    return {view.key: view for view in views}


def _histogram(view: ColumnView, axis: str) -> Markup:
    positions, counts = view.profile.along(axis)
    finite = np.isfinite(positions)
    positions, counts = positions[finite].astype(np.float64), counts[finite]
    if len(positions) < 2:
        return Markup()
    low, high = positions[0], positions[-1]
    # A bar for each whole number, where they are few; uneven bars would show false peaks.
    whole = axis == cuts.NUMBER and not (positions % 1).any() and high - low < 5 * _BARS
    n_bars, end = (int(high - low) + 1, high + 1) if whole else (_BARS, high)
    places = np.minimum(((positions - low) / (end - low) * n_bars).astype(np.int64), n_bars - 1)
    heights = np.bincount(places, counts, n_bars)
    heights = np.where(heights, np.maximum(heights * _HEIGHT / heights.max(), 0.3), 0)
    bars = (
        tag("rect", x=x, y=f"{_HEIGHT - height:.2f}", width=0.9, height=f"{height:.2f}")
        for x, height in enumerate(heights)
    )
    at = view.scale.levels if view.scale.by == axis else ()
    xs = [f"{(cut - low) / (end - low) * n_bars:.2f}" for cut in at if low <= cut <= high]
    lines = (tag("line", x1=x, x2=x, y1=0, y2=_HEIGHT) for x in xs)
    frame = {"viewBox": f"0 0 {n_bars} {_HEIGHT}", "preserveAspectRatio": "none"}
    picture = tag("svg", bars, lines, role="img", aria_label="Histogram", **frame)
    return div("fca-histogram", picture, [aside(cuts.spell(x, axis)) for x in (low, high)])


def _words(view: ColumnView) -> Markup:
    counts = dict(zip(labels(view.profile.counts.index), view.profile.counts, strict=True))
    ordered, words = view.scale.is_ordered, view.words

    def row(place: int, word: str) -> Markup:
        moves = ordered and [
            button(sign, action, word, aria_label=f"{word} {action}", disabled=place == end)
            for sign, action, end in (("↑", "earlier", 0), ("↓", "later", len(words) - 1))
        ]
        return tag("li", tag("span", word), aside(f"{counts.get(word, 0):,}"), moves)

    order = button("Put them in order", "scale", "ordinal", class_="fca-link")
    heading = note("From low to high:") if ordered else note("Values:", order)
    rows = (row(place, word) for place, word in enumerate(words))
    return join(heading, tag("ol", rows, class_="fca-words"))


def _details(view: ColumnView, plan: Plan, messages: Messages) -> Markup:
    scale = view.scale
    names = chips([a.removeprefix(f"{scale.column}: ") for a in scale.attributes], "none", 12)
    gives = tag("p", aside("Attributes: "), names)
    if view.cells is None:
        return div("fca-details", gives)
    values: object = view.has_words and _words(view)
    if axis := view.axis:
        box = text_box("cuts", None, ", ".join(map(str, steps_of(scale))), "parted by commas")
        values = join(_histogram(view, axis), field("Cuts", box))
    codes = text_box("missing", None, typed.spelled(plan.missing(view.key)), "such as -1, n/a")
    controls = {
        "rename": field("Name", text_box("rename", None, scale.column)),
        "scale": field("Scale", menu("scale", None, {n: n for n in view.choices}, scale.name)),
        "steps": tag("div", values),
        "missing": "missing" in plan.origin.options and field("Missing", codes),
    }
    parts = (join(part, message(messages, f"{name} {view.key}")) for name, part in controls.items())
    return div("fca-details", parts, gives)


def page(
    views: dict[str, ColumnView], plan: Plan, opened: str | None, sought: str, messages: Messages
) -> Markup:
    def entry(view: ColumnView) -> Markup:
        scale, is_open = view.scale, view.key == opened
        kind = scale.name if scale.attributes else "no attributes"
        facts = f"{kind} ({view.n_missing:,} missing)" if view.n_missing else kind
        title = join(tag("span", scale.column or "(untitled)"), aside(facts))
        head = button(title, "column", view.key, aria_expanded=str(is_open).lower())
        return tag("li", head, is_open and _details(view, plan, messages))

    word = sought.strip().casefold()
    found = [v for v in views.values() if word in f"{v.key}\n{v.scale.column}".casefold()]
    search = text_box("search", None, sought, "Find a column", data_live=True)
    rest = len(found) > _LISTED and note(f"Search for the other {len(found) - _LISTED:,}.")
    fixed = not any(view.cells for view in found[:1]) and bool(found)
    return join(
        len(views) > _SEARCHED and search,
        fixed and note("These scales are fixed. For others, call fca.scan again with scales=."),
        tag("ul", map(entry, found[:_LISTED]), class_="fca-columns"),
        rest or (not found and note(f"None of the {plural(len(views), 'column')} matches.")),
    )
