"""Other data, from the examples or an upload, and the shaping of its table and columns."""

from collections.abc import Callable
from functools import partial

import traitlets
from markupsafe import Markup

from fca_explore import datasets
from fca_explore.api.context import Context
from fca_explore.api.scaled_column import ScaledColumn, scaled_columns
from fca_explore.core.markup import join
from fca_explore.core.wording import listed, plural
from fca_explore.widgets.app import box, panel_script
from fca_explore.widgets.explorer.lattices import n_objects
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.shaping import column_page, table_page, typed
from fca_explore.widgets.explorer.shaping.fields import Message, menu, message
from fca_explore.widgets.explorer.shaping.plan import WITH_STEPS, ScaleChoice
from fca_explore.widgets.markup import aside, button, div, note, tag, toggle
from fca_explore.widgets.panel import Handler, Panel, asset
from fca_explore.widgets.upload import Upload, Uploader, check_size

_FILE = "file"


def example_recipe(name: str) -> str:
    return f"fca.datasets.load({name!r})"


class Form(Panel):
    """A panel whose controls go back to what its HTML says, after a refusal too."""

    _esm = panel_script("form.js")
    _css = asset("data.css")
    serial = traitlets.Int().tag(sync=True)

    def show(self, html: Markup) -> None:
        with self.hold_sync():
            self.html, self.serial = html, self.serial + 1


class DataTab(Part):
    def build(self) -> None:
        self._messages: dict[str, Message] = {}
        self._page, self._sought = "Columns", ""
        self._opened: str | None = None
        self._listed: tuple[object, dict[str, ScaledColumn]] = None, {}
        self.upload = Uploader(self._at(_FILE, self._open_upload), self._at(_FILE, check_size))
        self.examples = Form({"example": self._at(_FILE, self._open_example)})
        of_column = {
            "rename": self._at("rename {column}", self._rename),
            "scale": self._at("scale {column}", self._scale),
            "cuts": self._at("steps {column}", self._cut),
            "earlier": self._at("steps {column}", partial(self._move_word, -1)),
            "later": self._at("steps {column}", partial(self._move_word, 1)),
            "missing": self._at("missing {column}", self._set_missing),
        }
        self.content = Form(
            self.app.handlers(
                page=self._turn_to, column=self._toggle, search=self._search, dismiss=self._dismiss
            )
            | of_column
            | {
                "option": self._at("option {0}", self._set_option),
                "weigh": self._at("option weights", partial(self._shaper.set_option, "weights")),
                "missing_everywhere": self._at("option missing", self._set_missing_everywhere),
            },
            _dom_classes=["fca-fill"],
        )
        sources = box(self.upload, self.examples, classes="fca-row fca-sources")
        self.widget = box(sources, self.content, classes="fca-fill fca-data")

    def _at(self, where: str, job: Callable[..., object]) -> Handler:
        """A handler whose message stands at a place, until dismissed or answered there."""

        def handle(*values: object) -> None:
            place, done = where.format(*values, column=self._opened), False

            def run() -> None:
                nonlocal done
                job(*values)
                done = True

            def report(text: str) -> None:
                self._messages.pop(place, None)
                if text:
                    self._messages[place] = Message(text, not done)

            self.app.guarded(run, report)()

        return handle

    # Finding one's way

    def _turn_to(self, page: str) -> None:
        self._page = page

    def _toggle(self, column: str) -> None:
        self._opened = None if column == self._opened else column

    def _search(self, text: str) -> None:
        self._sought = text

    def _dismiss(self, place: str) -> None:
        self._messages.pop(place, None)
        if place == _FILE and self._shaper.pending:
            self._shaper.give_up()
            self._messages.clear()

    # The table

    def _start_over(self, page: str) -> None:
        self._messages.clear()
        self._page, self._sought, self._opened = page, "", None

    def _open_example(self, name: str) -> None:
        if name:
            self.state.open(datasets.load(name), example_recipe(name), raw=False)
            self._shaper.give_up()
            self._start_over("Columns")

    def _open_upload(self, upload: Upload) -> None:
        self._start_over("Table")
        self._shaper.open_upload(upload)

    def _set_option(self, name: str, text: str) -> None:
        was_pending = self._shaper.pending
        try:
            self._shaper.set_option(name, table_page.option_value(name, text))
        except ValueError as error:
            if self._shaper.pending is was_pending:
                raise
            # The choice stands, and the reading now asks for another.
            self._messages = {_FILE: Message(str(error))}
        else:
            if was_pending:
                self._messages.clear()

    def _set_missing_everywhere(self, text: str) -> None:
        plan, columns = self._shaper.pending or self._shaper.plan, self._shaper.preview().columns
        old, new = plan.missing_everywhere(columns), typed.codes(text)
        own = {c: [code for code in plan.missing(c) if code not in old + new] for c in columns}
        self._shaper.carry_out(plan.with_missing({c: new + own[c] for c in own} or {"": new}))

    # The open column

    def _columns(self) -> dict[str, ScaledColumn]:
        """By their names as read."""
        if self._listed[0] is not (data := self._shaper.data):
            keys = {new: old for old, new in self._shaper.plan.names.items()}
            self._listed = data, {keys.get(n, n): c for n, c in scaled_columns(data).items()}
        return self._listed[1]

    @property
    def _key(self) -> str:
        if self._opened is None or self._opened not in self._columns():
            raise ValueError("That column is no longer there.")
        return self._opened

    @property
    def _column(self) -> ScaledColumn:
        return self._columns()[self._key]

    def _as_read(self) -> ScaledColumn:
        return scaled_columns(self._shaper.as_read(self._shaper.plan))[self._key]

    def _choose(self, choice: ScaleChoice) -> None:
        """The scale that a column came with stays the very one, with all its options."""
        first = self._as_read()
        own = None if choice == (first.scale.name, first.cuts, first.order) else choice
        self._shaper.carry_out(self._shaper.plan.with_scale(self._key, own))

    def _scale(self, name: str) -> None:
        choice, now, first = ScaleChoice(name), self._column, self._as_read()
        if name in WITH_STEPS:
            cuts = next((c.cuts for c in (now, first) if c.scale.is_set and c.cuts), ())
            order = now.order or first.order or now.usual_order or tuple(now.words)
            choice = ScaleChoice(name, cuts, () if order == now.usual_order else order)
        self._choose(choice)

    def _cut(self, text: str) -> None:
        column = self._column
        name = column.scale.name if column.scale.name in WITH_STEPS else "bins"
        self._choose(ScaleChoice(name, typed.cut_points(text, column.axis)))

    def _move_word(self, offset: int, word: str) -> None:
        words = list(self._column.order)
        if others := [repr(other) for other in self._column.words if other not in words]:
            raise ValueError(f"The order has no place for {listed(others)}. Type it under Missing.")
        place = words.index(word)
        words.insert(max(place + offset, 0), words.pop(place))
        self._choose(ScaleChoice(self._column.scale.name, order=tuple(words)))

    def _rename(self, name: str) -> None:
        self._shaper.carry_out(self._shaper.plan.with_name(self._key, name.strip() or self._key))

    def _set_missing(self, text: str) -> None:
        plan = self._shaper.plan
        codes = {column: plan.missing(column) for column in self._columns()}
        self._shaper.carry_out(plan.with_missing(codes | {self._key: typed.codes(text)}))

    # The screen

    def _table_page(self) -> Markup:
        shaper = self._shaper
        plan = shaper.pending or shaper.plan
        return table_page.page(plan, shaper.preview(), shaper.wanted, self._messages)

    def _shown(self, example: str) -> tuple[Markup, Markup]:
        """The heading of the data in the explorer, and the open page."""
        data, plan, columns = self._shaper.data, self._shaper.plan, self._columns()
        has_table = isinstance(data, Context) and bool(plan.origin.options)
        pages = [name for name, has in (("Table", has_table), ("Columns", columns)) if has]
        page = self._page if self._page in pages else next(iter(pages), None)
        size = f"{plural(n_objects(data), 'object')}, {plural(len(data.attributes), 'attribute')}"
        title = tag("p", tag("b", plan.origin.title), " ", aside(size), class_="fca-grow")
        tabs = div("fca-tight fca-tabs", (toggle(p, "page", p, p == page) for p in pages))
        body = Markup()
        if page == "Table":
            body = self._table_page()
        elif page:
            body = column_page.page(columns, plan, self._opened, self._sought, self._messages)
        return join(title, tabs), join(body, example and note(datasets.describe(example)))

    def show(self) -> None:
        names, pending = datasets.names(), self._shaper.pending
        first = (pending or self._shaper.plan).origin.code({})
        example = next((name for name in names if example_recipe(name) == first), "")
        entries = {"": "Examples…"} | {name: name for name in names}
        self.examples.show(menu("example", None, entries, example))
        if pending:
            shown = self._shaper.plan.origin.title
            waits = f" needs a choice below. The diagram still shows {shown}."
            title = tag("p", tag("b", pending.origin.title), waits, class_="fca-grow")
            head, body = join(title, button("Cancel", "dismiss", _FILE)), self._table_page()
        else:
            head, body = self._shown(example)
        parts = message(self._messages, _FILE), div("fca-tight", head), div("fca-scroll", body)
        self.content.show(join(parts))
