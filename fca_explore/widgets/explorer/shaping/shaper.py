"""The Data tab without a screen: it carries out plans, and knows the plan of what is shown."""

from collections.abc import Iterable
from dataclasses import replace

from fca_explore.api.context import Context
from fca_explore.api.reading import Preview
from fca_explore.api.scaled_column import scaled_columns
from fca_explore.widgets.explorer.settings import FINDINGS, Colouring, Explorable, Settings
from fca_explore.widgets.explorer.shaping.origins import LAYOUT_OPTIONS, File, origin_of
from fca_explore.widgets.explorer.shaping.plan import Plan
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.upload import Upload

_STARTING_OVER = (*LAYOUT_OPTIONS, "kind", "items")


def _carried(old: Settings, data: Explorable, names: dict[str, str]) -> dict[str, object]:
    """The settings that name attributes, for other data. ``names`` has what was renamed."""
    known, before = set(data.attributes), set(old.data.attributes)

    def kept(attributes: Iterable[str]) -> list[str]:
        return [new for name in attributes if (new := names.get(name, name)) in known]

    projected = None
    if old.attributes is not None:
        chosen = set(old.attributes)
        away = {names.get(c, c) for c, own in old.data.columns.items() if chosen.isdisjoint(own)}
        before = set(kept(before))
        new = [a for c, own in data.columns.items() if c not in away for a in own]
        projected = [*kept(old.attributes), *(name for name in new if name not in before)]
    changes = {
        "attributes": projected,
        "having": kept(old.having),
        "centre": tuple(kept(old.centre)),
        "inner": kept(old.inner) if isinstance(old.inner, tuple) else old.inner,
        "colouring": old.colouring if known.issuperset(old.colouring.needs) else Colouring(),
    }
    return changes | ({"target": names[old.target]} if old.target in names else {})


class Shaper:
    """A recipe stands for its plan, so the explorer's history undoes plans too.

    A plan whose reading still needs an option is ``pending``, and leaves the explorer as it is.
    """

    def __init__(self, state: ExplorerState) -> None:
        self._state = state
        self._plans: dict[str, Plan] = {}
        self._read: tuple[Plan, Explorable] | None = None
        self._previewed: tuple[Plan, Preview] | None = None
        self.pending: Plan | None = None
        self.wanted: str | None = None
        """The option that the last failed reading asked for."""

    @property
    def data(self) -> Explorable:
        return self._state.settings.source.data

    @property
    def plan(self) -> Plan:
        recipe = self._state.settings.source.recipe
        if recipe not in self._plans:
            plan = self._plans[recipe] = Plan(origin_of(self.data, recipe, self._state.variables))
            self._read = plan, self.data
        return self._plans[recipe]

    def as_read(self, plan: Plan) -> Explorable:
        """The data before any scale or name is changed."""
        if self._read is None or not self._read[0].reads_as(plan):
            self._read = plan, plan.origin.read(plan.options)
        return self._read[1]

    def preview(self) -> Preview:
        plan = self.pending or self.plan
        if self._previewed is None or not self._previewed[0].reads_as(plan):
            try:
                self._previewed = plan, plan.origin.preview(plan.options)
            except OSError as problem:
                return Preview(error=ValueError(problem))
        return self._previewed[1]

    def open_upload(self, upload: Upload) -> None:
        self.give_up()
        self._try(Plan(File(upload.name, upload)), None)

    def give_up(self) -> None:
        self.pending = self.wanted = self._previewed = None

    def set_option(self, name: str, value: object) -> None:
        self._try((self.pending or self.plan).with_option(name, value), name)

    def _try(self, plan: Plan, option: str | None) -> None:
        try:
            self.as_read(plan)
        except ValueError as error:
            wanted = getattr(error, "option", None)
            if wanted not in (None, option) and wanted in plan.origin.options:
                self.pending, self.wanted = plan, wanted
            elif option is None and plan.origin.preview(plan.options).rows:
                self.pending = plan  # it has cells, so some option may yet read it
            raise
        self.carry_out(plan)

    def carry_out(self, plan: Plan) -> None:
        old, read = self.plan, self.as_read(plan)
        if isinstance(plan.origin, File) and plan.origin.upload:
            plan = replace(plan, origin=File(plan.origin.upload.store()))
            self._read = plan, read
        plan = plan.within(scaled_columns(read))
        alike = all(plan.options.get(name) == old.options.get(name) for name in _STARTING_OVER)
        if plan.origin is not old.origin or not alike:
            self._state.open(plan.applied(read), plan.code)
        elif plan.code != old.code:
            self._change(old, plan, plan.applied(read))
        self._plans[plan.code] = plan
        self.pending = self.wanted = None

    def _change(self, old: Plan, plan: Plan, data: Explorable) -> None:
        state, source = self._state, self._state.settings.source
        names = {}
        if plan.names != old.names and plan.reads_as(old) and plan.scales == old.scales:
            sides = [[*side.attributes, *scaled_columns(side)] for side in (self.data, data)]
            names = {a: b for a, b in zip(*sides, strict=True) if a != b}
        if source.where and isinstance(data, Context):
            try:
                data.select(source.where)
            except ValueError:
                raise ValueError(
                    f"The selection {source.where!r} would no longer fit. Clear it first."
                ) from None
        with state.history.as_one():
            if state.settings.back:
                state.change(view=FINDINGS)
            state.change(None, data=data, recipe=plan.code, **_carried(source, data, names))
