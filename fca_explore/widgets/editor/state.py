"""What the editor holds: a context with its past, what it gives, and what is chosen in it."""

from collections.abc import Sequence
from typing import NamedTuple

from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.api.rule import Rule
from fca_explore.api.rules import Rules
from fca_explore.core.errors import LimitError
from fca_explore.widgets.editor import edits
from fca_explore.widgets.history import History

MAX_CONCEPTS = 50_000
"""Past this, a click computes neither the whole lattice nor the implications."""
DRAWN_WHOLE = 100
_TOP = 50


class Choice(NamedTuple):
    """Rows (axis 0) or columns (axis 1). A concept is chosen by the columns of its intent."""

    axis: int
    names: tuple[str, ...]
    is_concept: bool = False


def _sides(rules: Rules) -> set[tuple[tuple[str, ...], ...]]:
    return {(rule.premise, rule.conclusion) for rule in rules}


class EditorState:
    context: Context

    def __init__(self, context: Context) -> None:
        self.choice: Choice | None = None
        self.draw_all = False
        self._diagram: Diagram | None = None
        self.basis: Rules | None = None
        self._take(context)
        self.history = History(context)

    def _take(self, context: Context) -> None:
        edits.check_size(*context.shape)
        lattice: Lattice | None
        basis: Rules | None
        try:
            lattice = context.lattice(max_concepts=MAX_CONCEPTS)
            basis = lattice.canonical_basis(max_rules=MAX_CONCEPTS)
        except LimitError:
            lattice = basis = None
        self._earlier = None
        if self.basis is not None and context.attributes == self.context.attributes:
            self._earlier = _sides(self.basis)
        self.context, self.lattice, self.basis, self._stale = context, lattice, basis, True
        if self.choice:
            axis, names, is_concept = self.choice
            self.choose(axis, names, is_concept)

    def is_new(self, rule: Rule) -> bool:
        """Whether the last change of crosses or objects brought this implication."""
        return self._earlier is not None and (rule.premise, rule.conclusion) not in self._earlier

    def change(self, context: Context, gesture: str | None = None) -> None:
        if context != self.context:
            self._take(context)
            self.history.push(context, gesture)

    def travel(self, offset: int) -> None:
        if (context := self.history.peek(offset)) is not None:
            self._take(context)
            self.history.move(offset)

    def rename(self, axis: int, old: str, new: str, gesture: str | None = None) -> None:
        before, at = self.choice, edits.place(self.context, axis, old)
        self.change(edits.renamed(self.context, axis, at, [new]), gesture)
        if before and before.axis == axis:
            names = [new.strip() if name == old else name for name in before.names]
            self.choose(axis, names, before.is_concept)

    def choose(self, axis: int, names: Sequence[str], is_concept: bool = False) -> None:
        """Names that the context no longer has are dropped."""
        kept = tuple(name for name in edits.names(self.context, axis) if name in names)
        self.choice = Choice(axis, kept, is_concept) if kept or not names else None

    def pick(self, axis: int, name: str) -> None:
        """Add a row or column to the chosen ones, or take it out."""
        choice = self.choice
        same = choice.names if choice and choice.axis == axis and not choice.is_concept else ()
        self.choose(axis, [*{name}.symmetric_difference(same)])
        if self.choice and not self.choice.names:
            self.choice = None

    @property
    def rectangle(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The extent and the intent that the choice generates."""
        if self.choice is None:
            return (), ()
        derive = self.context.closure if self.choice.axis else self.context.intension
        intent = derive(self.choice.names)
        return self.context.extension(intent), intent

    @property
    def diagram(self) -> Diagram:
        """Drawn on first use after a change, so that the table need not wait for it."""
        if self._stale or self._diagram is None:
            drawn, most = self.lattice, Diagram.MAX_CONCEPTS if self.draw_all else DRAWN_WHOLE
            if drawn is None or len(drawn) > most:
                drawn = (drawn or self.context).largest_iceberg(_TOP)
            self._diagram, self._stale = drawn.draw(previous=self._diagram, key=False), False
        return self._diagram

    def move(self, key: str, x: float, y: float) -> None:
        if key in self.diagram:
            self._diagram = self.diagram.move(key, x, y)

    def tidy(self) -> None:
        self._diagram = None

    def toggle_draw_all(self) -> None:
        self.draw_all, self._diagram = not self.draw_all, None

    def chosen_keys(self) -> list[str]:
        """The chosen concept's node, if it is drawn."""
        diagram, (extent, intent) = self.diagram, self.rectangle
        if self.choice is None or len(extent) < diagram.lattice.mincount:
            return []
        return [diagram.keys[diagram.lattice.concept(intent).index]]
