"""The explorer without a screen: its settings, their history, and the picture that they give."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.api.rule import Rule
from fca_explore.core.conditions import with_values
from fca_explore.core.names import unknown
from fca_explore.core.threshold import fraction
from fca_explore.widgets.explorer.lattices import Lattices
from fca_explore.widgets.explorer.settings import Colouring, Explorable, Restriction, Settings
from fca_explore.widgets.explorer.stops import readable_minsupp
from fca_explore.widgets.explorer.views import VIEWS, View, closure_in, heirs
from fca_explore.widgets.history import History

_SHOWN_AS_GIVEN = 100
_DRAGGED = ("minsupp", "minconf", "inner")


def _opening(data: Explorable, recipe: str, minsupp: float | None) -> tuple[Settings, Lattices]:
    lattice = data if isinstance(data, Lattice) else None
    if lattice is not None and lattice.context is not None:
        data, recipe = lattice.context, f"{recipe}.context"
    lattices, whole = Lattices(data, lattice), Restriction()
    if minsupp is None and lattice is not None:
        minsupp = min(lattice.minsupp, 1.0)
        if len(lattice) > _SHOWN_AS_GIVEN:
            minsupp = readable_minsupp(lattice, minsupp)
    elif minsupp is None:
        minsupp = readable_minsupp(lattices.overview(whole), 0.0)
    return Settings(data, recipe, float(fraction(minsupp, "minsupp"))), lattices


def _checked(name: str, value: Any, data: Explorable) -> Any:
    """A setting in its one normal form, or an error."""
    if name == "view" and value not in tuple(VIEWS):
        raise unknown("view", value, VIEWS)
    if name == "where":
        if not isinstance(value, str | None):
            raise ValueError(f'A condition is text such as "age > 30", not {value!r}.')
        return with_values(value or "", vars(sys.modules["__main__"])).strip()
    if name == "minsupp" or (name == "minconf" and value is not None):
        return float(fraction(value, name))
    if name == "inner" and isinstance(value, Real):
        return float(fraction(value, name))
    if name == "having":
        return _named(data, () if value is None else value, {})
    if name in ("attributes", "inner") and value is not None:
        names = _named(data, value, data.columns)
        return None if name == "attributes" and len(names) == len(data.attributes) else names
    return value


def _named(data: Explorable, given: Any, columns: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Attributes in the context's order; a column stands for all of its own."""
    attributes, chosen = set(data.attributes), set[str]()
    for name in map(str, [given] if isinstance(given, str | Real) else given):
        if name not in attributes and name not in columns:
            if name in (getattr(data, "scales", None) or ()):
                raise ValueError(
                    f"The column {name!r} is no attribute itself. Name one of its attributes or, "
                    "if it has none, give it a scale in the Data tab."
                )
            raise unknown("attribute", name, [*columns, *data.attributes])
        chosen.update([name] if name in attributes else columns[name])
    return tuple(name for name in data.attributes if name in chosen)


class ExplorerState:
    """Every change is all or nothing: after an error or an Interrupt, all is as it was."""

    def __init__(
        self, data: Explorable, recipe: str, minsupp: float | None = None, **settings: Any
    ) -> None:
        """``data`` is a Context, Lattice or Scan, and ``recipe`` the code that gives it."""
        first, self.lattices = _opening(data, recipe, minsupp)
        checked = {name: _checked(name, value, first.data) for name, value in settings.items()}
        self.settings = replace(first, **checked)
        self.picture = self.view.draw(self.settings, self.lattices, None)
        self.history = History(self.settings)
        self.heirs: dict[str, str] = {}
        self.rule: Rule | None = None
        self._chosen: tuple[str, ...] | None = None

    @property
    def view(self) -> View:
        return VIEWS[self.settings.view]

    def change(self, gesture: str | None = None, **changes: Any) -> None:
        """Set some settings. Changes in a row with the same ``gesture`` undo as one."""
        data = changes.get("data", self.settings.data)
        changes = {name: _checked(name, value, data) for name, value in changes.items()}
        changed = [name for name, value in changes.items() if self.settings.differs(name, value)]
        if changed:
            changes.setdefault("draw_all", self.settings.draw_all and "minsupp" not in changed)
            self._show(replace(self.settings, **changes))
            dragged = changed[0] if len(changed) == 1 and changed[0] in _DRAGGED else None
            self.history.push(self.settings, gesture or dragged)

    def _show(self, new: Settings, lattices: Lattices | None = None, tidy: bool = False) -> None:
        old, before = self.settings, self.picture.diagram
        lattices = lattices or (self.lattices if new.data is old.data else Lattices(new.data))
        geometry = [(s.recipe, s.style.get("layout"), s.style.get("height")) for s in (old, new)]
        view = VIEWS[new.view]
        pins = new.pinned.get(group := view.geometry(new), {})
        unpinned = self.view.geometry(old) == group and before.pinned.keys() - pins
        afresh = tidy or unpinned or geometry[0] != geometry[1]
        drawn = view.draw(new, lattices, None if afresh else before)
        restricted = (old.restriction, old.view) != (new.restriction, new.view)
        found = heirs(before, drawn.diagram) if restricted and new.data is old.data else {}
        self.settings, self.lattices, self.picture, self.heirs = new, lattices, drawn, found
        self.rule = None

    def open(self, data: Explorable, recipe: str) -> None:
        """Start over with other data. Undo goes back to the old."""
        settings, lattices = _opening(data, recipe, None)
        self._show(replace(settings, minconf=self.settings.minconf), lattices, tidy=True)
        self.history.push(self.settings)
        self._chosen = None

    def rescale(self, column: str, scale: str) -> None:
        """Give a column another scale. Settings that name its old attributes let go of them."""
        old = self.settings
        assert isinstance(old.data, Context)
        data = old.data.rescale({column: scale})
        known, new = set(data.attributes), data.columns.get(column, ())

        def kept(names: Iterable[str]) -> list[str]:
            return [name for name in names if name in known]

        own = old.data.columns.get(column, ())
        if own and old.attributes is not None and set(own).isdisjoint(old.attributes):
            new = ()  # the column stays projected away
        self.change(
            data=data,
            rescaled=old.rescaled | {column: scale},
            attributes=None if old.attributes is None else [*kept(old.attributes), *new],
            having=kept(old.having),
            inner=kept(old.inner) if isinstance(old.inner, tuple) else old.inner,
            colouring=old.colouring if known.issuperset(old.colouring.needs) else Colouring(),
        )

    def travel(self, offset: int) -> None:
        """Undo (-1) or redo (1), if there is anything to."""
        if settings := self.history.peek(offset):
            self._show(settings)
            self.history.move(offset)

    def move(self, key: str, x: float, y: float) -> None:
        """Pin a node, as near to (x, y) as its parents and children allow."""
        moved, group = self.picture.diagram.move(key, x, y), self.view.geometry(self.settings)
        self.settings = replace(self.settings, pinned=self.settings.pinned | {group: moved.pinned})
        arguments = self.picture.arguments | {"pinned": moved.pinned}
        self.picture, self.heirs = replace(self.picture, diagram=moved, arguments=arguments), {}
        self.history.push(self.settings, f"move {key}")

    def tidy(self) -> None:
        """Let go of the pinned nodes, and lay the diagram out afresh."""
        self._show(replace(self.settings, pinned=frozendict()), tidy=True)
        self.history.push(self.settings, "tidy")

    def choose(self, concept: Concept | None) -> None:
        self._chosen, self.rule = concept.intent if concept else None, None

    @property
    def concept(self) -> Concept | None:
        """The chosen concept or, in a later picture, the one that stands for it."""
        lattice = self.picture.diagram.lattice
        return None if self._chosen is None else closure_in(lattice, self._chosen)

    def arrow(self, upper: Concept, lower: Concept) -> Rule | None:
        """The rule of the arrow between two drawn concepts, if there is one."""
        sides = upper.intent, tuple(name for name in lower.intent if name not in upper.intent)
        arrows = self.picture.diagram.arrows
        return next((rule for rule in arrows if (rule.premise, rule.conclusion) == sides), None)

    def zoom(self, concept: Concept) -> None:
        """Select a concept's objects."""
        lattice = self.picture.diagram.lattice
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
        self.change(having=having, minsupp=max(self.settings.minsupp, floor))
