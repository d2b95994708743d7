"""The explorer without a screen: its settings, their history, and the picture that they give."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.findings import Finding, Findings, conditions_of
from fca_explore.api.lattice import Lattice
from fca_explore.api.layouts import Layout
from fca_explore.api.rule import Rule
from fca_explore.api.scan import Scan
from fca_explore.core.conditions import Variables, quoted
from fca_explore.widgets.explorer.checks import checked
from fca_explore.widgets.explorer.code import lattice_of_findings
from fca_explore.widgets.explorer.lattices import Lattices
from fca_explore.widgets.explorer.saved import Saved, from_saved
from fca_explore.widgets.explorer.searches import with_rows
from fca_explore.widgets.explorer.settings import (
    FINDINGS,
    ICEBERGS,
    Colouring,
    Explorable,
    Restriction,
    Settings,
)
from fca_explore.widgets.explorer.stops import STEPS, readable_minsupp
from fca_explore.widgets.explorer.views import (
    DRAWN_WHOLE,
    SHOWN,
    View,
    closure_in,
    heirs,
    is_before_selection,
)
from fca_explore.widgets.history import History


def _opening(data: Explorable, recipe: str) -> tuple[Settings, Lattices]:
    lattice = data if isinstance(data, Lattice) else None
    if lattice is not None and lattice.context is not None:
        data, recipe = lattice.context, f"{recipe}.context"
    return Settings(data, recipe, 1.0), Lattices(data, lattice)


def _first_view(settings: Settings, lattices: Lattices, raw: bool) -> str:
    """Findings where there is a question, or a raw table whose lattice is too large to draw."""
    if settings.target is not None:
        return FINDINGS
    if raw and not settings.asked and isinstance(settings.data, Context):
        return "line" if lattices.top(Restriction(), DRAWN_WHOLE).complete else FINDINGS
    return "line"


def _asking(settings: Settings, minsupp: float | None, kinds: Iterable[str]) -> Settings:
    """With the user's threshold for these kinds of picture; None leaves it to the explorer."""
    asked = {**settings.asked, **dict.fromkeys(kinds, minsupp)}
    return replace(settings, asked=frozendict({k: v for k, v in asked.items() if v is not None}))


def _with_threshold(settings: Settings, lattices: Lattices) -> Settings:
    minsupp = settings.asked.get(settings.kind)
    if minsupp is None:
        minsupp = SHOWN[settings.shown].threshold(settings, lattices)
    return replace(settings, minsupp=minsupp)


def _laid_out(settings: Settings, diagram: Diagram) -> Settings:
    layout = Layout.of(diagram)
    return replace(settings, layouts=settings.layouts | {settings.shown: layout})


def _frame(settings: Settings) -> object:
    """What no layout outlives a change of."""
    return settings.recipe, settings.style.get("layout"), settings.style.get("height")


def _of_findings(
    old: Settings, found: Findings, numbers: Iterable[int] | None
) -> tuple[Settings, Lattices]:
    chosen = None if numbers is None else list(numbers)
    lattice = found.lattice(chosen)
    recipe = lattice_of_findings(old, chosen, lattice.context is not None)
    data = lattice if lattice.context is None else lattice.context
    settings = Settings(data, recipe, 1.0, back=replace(old, view=FINDINGS, concepts=FINDINGS))
    readable = lattice.iceberg(readable_minsupp(lattice, lattice.minsupp))
    numbers = None if chosen is None else tuple(chosen)
    return replace(settings, chosen=numbers), Lattices(data, readable)


def _is_target(target: str, lattices: Lattices) -> bool:
    try:
        lattices.searches.outcomes(target)
    except ValueError:
        return False
    return True


class ExplorerState:
    """Every change is all or nothing: after an error or an Interrupt, all is as it was."""

    def __init__(
        self,
        data: Explorable,
        recipe: str,
        minsupp: float | None = None,
        *,
        raw: bool = False,
        variables: Variables = frozendict(),
        **settings: Any,
    ) -> None:
        """``data`` is a Context, Lattice or Scan, and ``recipe`` the code that gives it.

        It is ``raw`` if the user gave a table. ``variables`` are what ``@name`` can refer to.
        """
        first, lattices = _opening(data, recipe)
        self.variables, self._at_hand = variables, [lattices]
        given = self._checked(settings | {"minsupp": minsupp}, first.data)
        first = _asking(first, given.pop("minsupp"), (FINDINGS, ICEBERGS))
        first = replace(first, **given)
        if first.target is not None:
            lattices.searches.outcomes(first.target)
        if "view" not in given:
            first = replace(first, view=_first_view(first, lattices, raw))
        first = _with_threshold(first, lattices)
        self.picture = SHOWN[first.shown].draw(first, lattices, None)
        self.settings = _laid_out(first, self.picture.diagram)
        self.history = History(self.settings)
        self.heirs: dict[str, str] = {}
        self.rule: Rule | None = None
        self._chosen: tuple[str, ...] | None = None
        self._card: str | None = None
        self._picked: frozenset[str] = frozenset()

    @property
    def view(self) -> View:
        return SHOWN[self.settings.shown]

    @property
    def lattices(self) -> Lattices:
        return self._at_hand[0]

    def lattices_of(self, data: Explorable) -> Lattices:
        return next((held for held in self._at_hand if held.is_of(data)), None) or Lattices(data)

    def _checked(self, given: Mapping[str, Any], data: Explorable) -> dict[str, Any]:
        return {name: checked(name, value, data, self.variables) for name, value in given.items()}

    def change(self, gesture: str | None = None, **changes: Any) -> None:
        """Set some settings. Changes in a row with the same ``gesture`` undo as one."""
        self._change(gesture, changes, (FINDINGS, ICEBERGS))

    def slide(self, minsupp: float | None, gesture: str | None = None) -> None:
        """Set the support of the kind of picture that is shown; None has the explorer choose."""
        self._change(gesture, {"minsupp": minsupp}, [self.settings.kind])

    def _change(self, gesture: str | None, changes: dict[str, Any], kinds: Iterable[str]) -> None:
        old = new = self.settings
        if "data" in changes:
            changes = {"back": None} | changes
        elif changes.get("view") == FINDINGS:
            new = old.source
        data = changes.get("data", new.data)
        changes, lattices = self._checked(changes, data), self.lattices_of(data)
        changed = [name for name, value in changes.items() if old.differs(name, value)]
        if "minsupp" in changes:
            new = _asking(new, changes.pop("minsupp"), kinds)
        if not changed and new.asked == old.asked:
            return
        if "target" in changed:
            changes.setdefault("colouring", Colouring())
        new = replace(new, **changes)
        if new.target is not None and "target" in changed:
            self.lattices_of(new.source.data).searches.outcomes(new.target)
        elif new.target is not None and "data" in changed and not _is_target(new.target, lattices):
            new = replace(new, target=None, colouring=Colouring())
        new = _with_threshold(new, lattices)
        if new.minsupp != old.minsupp and "draw_all" not in changes:
            new = replace(new, draw_all=False)
        if _frame(new) != _frame(old.source if new.back is None else old):
            new = replace(new, layouts=frozendict())
        elif new.view not in new.layouts and FINDINGS not in (old.view, new.view):
            new = replace(new, layouts=new.layouts | {new.view: old.layouts[old.view]})
        self._show(new, lattices)
        self.history.push(self.settings, gesture)

    def _show(self, new: Settings, lattices: Lattices | None = None) -> None:
        """Draw the settings, starting from their layout for the view."""
        old, before = self.settings, self.picture
        lattices = lattices or self.lattices_of(new.data)
        drawn = SHOWN[new.shown].draw(new, lattices, new.layouts.get(new.shown))
        restricted = (old.restriction, old.view) != (new.restriction, new.view)
        related = new.data is old.data if new.kind == old.kind else bool(new.back or old.back)
        found = heirs(before, drawn) if restricted and related else {}
        self.settings, self.picture, self.heirs, self.rule = (
            _laid_out(new, drawn.diagram),
            drawn,
            found,
            None,
        )
        # The findings' data and their lattice stay at hand together, so that going back is quick.
        others = [held for held in self._at_hand if held is not lattices and (new.back or old.back)]
        self._at_hand = [lattices, *others[:1]]

    def open(self, data: Explorable, recipe: str, raw: bool = True) -> None:
        """Start over with other data. Undo goes back to the old."""
        settings, lattices = _opening(data, recipe)
        view = _first_view(settings, lattices, raw and not isinstance(data, Lattice))
        settings = replace(settings, minconf=self.settings.minconf, view=view)
        self._start(settings, lattices)

    def _start(self, settings: Settings, lattices: Lattices) -> None:
        self._show(_with_threshold(settings, lattices), lattices)
        self.history.push(self.settings)
        self.choose(None)

    @property
    def findings(self) -> Findings:
        source = self.settings.source
        return self.lattices_of(source.data).searches.findings(source)

    @property
    def lattice(self) -> Lattice:
        """The whole iceberg: the one on the screen, or the one that the line view would show."""
        if self.picture.lattice is not None:
            return self.picture.lattice
        settings = _with_threshold(replace(self.settings, view="line"), self.lattices)
        return self.lattices.mine(settings.restriction, settings.minsupp)

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The classes of the target, each of which can have the colour to itself."""
        target = self.settings.target
        return () if target is None else self.lattices.searches.outcomes(target)

    def show_as_lattice(self, chosen: Iterable[Finding | int] | None = None) -> None:
        """Open the iceberg over the conditions of all findings, or of the chosen ones."""
        old, found = self.settings.source, self.findings
        every = list(found)
        if chosen is not None:
            chosen = [found[one] if not isinstance(one, Finding) else one for one in chosen]
        if not (every if chosen is None else chosen):
            raise ValueError("There is no finding to show as a lattice.")
        numbers = None if chosen is None else [i for i, one in enumerate(every) if one in chosen]
        settings, lattices = _of_findings(old, found, numbers)
        kept = {name: getattr(old, name) for name in ("minconf", "minlift", "target", "k")}
        self._start(replace(settings, **kept), lattices)

    def restore(self, saved: Saved) -> None:
        """Show the picture of a draft or of copied code, as one step."""
        source = self.settings.source
        lattices = self.lattices_of(source.data)
        try:
            settings = from_saved(saved, Settings(source.data, source.recipe, 1.0), self.variables)
            if "lattice" in saved:
                saved, found = saved["lattice"], lattices.searches.findings(settings)
                start, lattices = _of_findings(settings, found, saved.get("chosen"))
                settings = from_saved(saved, start, self.variables)
        except (AttributeError, LookupError, TypeError) as fault:
            raise ValueError("This is no saved picture. Copy it from the Export tab.") from fault
        if saved.get("minsupp") is None:
            settings = _with_threshold(settings, lattices)
        self._show(settings, lattices)
        self.history.push(self.settings)

    def travel(self, offset: int) -> None:
        """Undo (-1) or redo (1), if there is anything to."""
        if settings := self.history.peek(offset):
            self._show(settings)
            self.settings = settings
            self.history.move(offset)

    def move(self, key: str, x: float, y: float) -> None:
        """Pin a node, as near to (x, y) as its parents and children allow."""
        moved, group = self.picture.diagram.move(key, x, y), self.view.geometry(self.settings)
        pinned, rule = self.settings.pinned | {group: moved.pinned}, self.rule
        # Drawn anew, since the shades of classes depend on where their nodes are.
        self._show(_laid_out(replace(self.settings, pinned=pinned), moved))
        self.rule = rule
        self.history.push(self.settings, f"move {key}")

    def tidy(self) -> None:
        """Let go of this view's pinned nodes, and lay it out afresh."""
        old, group = self.settings, self.view.geometry(self.settings)
        pinned = {name: pins for name, pins in old.pinned.items() if name != group}
        layouts = {v: own for v, own in old.layouts.items() if SHOWN[v].geometry(old) != group}
        self._show(replace(old, pinned=frozendict(pinned), layouts=frozendict(layouts)))
        self.history.push(self.settings, "tidy")

    def choose(self, concept: Concept | None) -> None:
        self._chosen, self._card, self.rule = concept.intent if concept else None, None, None
        self._picked = frozenset()

    def choose_card(self, finding: Finding | None) -> None:
        self._card, self.rule = None if finding is None else finding.condition, None

    def pick(self, finding: Finding) -> None:
        """Add a finding to those for the lattice, or take it out."""
        self._picked ^= {finding.condition}

    @property
    def finding(self) -> Finding | None:
        """The chosen card, if it is still shown."""
        return next((f for f in self.picture.findings or () if f.condition == self._card), None)

    @property
    def picked(self) -> list[Finding]:
        return [f for f in self.picture.findings or () if f.condition in self._picked]

    @property
    def node(self) -> Concept | None:
        """The chosen concept of the diagram or, in a later picture, the one that stands for it."""
        if self._chosen is None or self.view.finds:
            return None
        return closure_in(self.picture.diagram.lattice, self._chosen)

    @property
    def concept(self) -> Concept | None:
        """The chosen node's concept among the selected objects, if it is frequent there."""
        if (node := self.node) and is_before_selection(self.settings, self.picture.via):
            return closure_in(self.picture.drawn, node.intent)
        return node

    def ends(self, rule: Rule) -> list[str | None]:
        """The nodes of a rule's premise and of both its sides; None for one that is not drawn."""
        diagram, both = self.picture.diagram, rule.premise + rule.conclusion
        if self.settings.view == FINDINGS or not set(diagram.lattice.attributes).issuperset(both):
            return [None, None]
        concepts = (closure_in(diagram.lattice, side) for side in (rule.premise, both))
        return [diagram.key(concept) if concept else None for concept in concepts]

    def go_to(self, rule: Rule) -> None:
        """Show a rule's concept among its neighbours, with the attributes and support it needs."""
        both = rule.premise + rule.conclusion
        with self.history.as_one():
            if not set(self.settings.data.attributes).issuperset(both):
                self.change(view=FINDINGS)
            old, changes = self.settings, dict[str, object](view="neighbourhood", centre=both)
            if old.attributes is not None:
                changes["attributes"] = {*old.attributes, *both}
            suffices = old.view != FINDINGS and old.minsupp <= rule.support
            minsupp = old.minsupp if suffices else max(s for s in STEPS if s <= rule.support)
            self._change(None, changes | {"minsupp": minsupp}, [ICEBERGS])
        self.rule = rule

    def population(self) -> Context | Scan:
        """The selected objects, with all attributes of the data, projected away or not."""
        settings, own = self.settings, self.settings.restriction
        if settings.back is None:
            return with_rows(self.lattices.data(own.selection))
        back = settings.back
        data = with_rows(self.lattices_of(back.data).data(back.restriction.selection))
        if isinstance(data, Context) and own.selects:
            return data.select(objects=self.picture.drawn.top.extent)
        return data.select(self.condition(own.having)) if own.having else data

    def condition(self, attributes: Iterable[str]) -> str:
        """What selects the objects with these attributes in the data of ``settings.source``."""
        settings, own = self.settings, dict[str, str]()
        if settings.back:
            for finding in self.lattices_of(settings.back.data).searches.findings(settings.back):
                own |= conditions_of(finding)
        return " and ".join(own.get(name) or quoted(name) for name in attributes)

    def rows(self, limit: int | None = None) -> pd.DataFrame | None:
        """The rows of the chosen concept or card, where they are at hand."""
        if (context := self.picture.drawn.context) is None:
            return None
        if finding := self.finding:
            return context.select(finding.condition).lattice(1).top.rows(limit)
        return self.concept.rows(limit) if self.concept else None

    def zoom_card(self, finding: Finding) -> None:
        """Select a finding's rows, and so look for findings within it."""
        where = self.settings.where
        self.change(where=f"({where}) and {finding.condition}" if where else finding.condition)

    def arrow(self, upper: Concept, lower: Concept) -> Rule | None:
        """The rule of the arrow between two drawn concepts, if there is one."""
        sides = upper.intent, tuple(name for name in lower.intent if name not in upper.intent)
        arrows = self.picture.diagram.arrows
        return next((rule for rule in arrows if (rule.premise, rule.conclusion) == sides), None)

    def zoom(self, concept: Concept) -> None:
        """Select a concept's objects."""
        lattice = self.picture.diagram.lattice
        if self.picture.steps:
            self.hold([*self.settings.having, *concept.intent])
            return
        common, having = set(lattice.top.intent), list(self.settings.having)
        # The rarest attributes that say it all make a shorter breadcrumb than the whole intent.
        chosen: list[str] = []
        counts = lattice.attribute_counts
        for name in sorted(concept.intent, key=counts.__getitem__):
            if name not in common:
                chosen.append(name)
                common = set(lattice.concept(chosen).intent)
        self.hold([*having, *chosen])

    def hold(self, having: list[str]) -> None:
        """Select by attributes. Without objects that is exact only from a higher support."""
        floor = self.lattices.floor(Restriction(having=tuple(having)))
        too_low = self.settings.asked.get(ICEBERGS, 1.0) < floor
        self.change(None, having=having, **({"minsupp": floor} if too_low else {}))
