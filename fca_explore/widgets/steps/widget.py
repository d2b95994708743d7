"""The step-through widget, and the functions that make one."""

from collections.abc import Iterable
from numbers import Integral

import traitlets
from markupsafe import Markup
from traitlets.utils.bunch import Bunch

from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context
from fca_explore.api.style import Style
from fca_explore.core.markup import html, join
from fca_explore.core.names import OneOrMore
from fca_explore.widgets.app import App, box
from fca_explore.widgets.markup import div, listing, note, tag
from fca_explore.widgets.panel import Messenger, asset
from fca_explore.widgets.steps.next_closure import NextClosureStory
from fca_explore.widgets.steps.projection import ProjectionStory
from fca_explore.widgets.steps.story import Row, StepTable, Story, StoryFrame, followable
from fca_explore.widgets.steps.titanic import TitanicStory

_MOST_ROWS = 300
# The layered layout is the flatter one, which keeps the text large on a wide screen.
_STYLE = Style(layout="layered", objects=False, supports=False, key=False)


class Player(Messenger):
    """Play, step, back and a slider. Its one action is ``go(step)``."""

    _esm = asset("messenger.js") + asset("player.js")
    _css = asset("steps.css")
    step = traitlets.Int().tag(sync=True)
    n_steps = traitlets.Int().tag(sync=True)


def _row(row: Row, chosen: int | None) -> Markup:
    linked = row.concept is not None
    return tag(
        "tr",
        (tag("td", cell) for cell in row.cells),
        class_=f"fca-{row.look or 'plain'}" + (" fca-current" if row.current else ""),
        data_reveal=row.current,
        aria_selected=linked and str(row.concept == chosen).lower(),
        data_action=linked and "concept",
        data_value=row.concept,
        tabindex=0 if linked else None,
    )


def _table(table: StepTable, chosen: int | None) -> Markup:
    head = (tag("th", name) for name in table.header)
    body = (_row(row, chosen) for row in table.rows[:_MOST_ROWS])
    more = len(table.rows) > _MOST_ROWS and note(f"and {len(table.rows) - _MOST_ROWS:,} more")
    content = div("fca-scroll", listing(head, body), more)
    title = bool(table.title) and tag("h4", table.title)
    return tag("section", title, content, class_=f"fca-{table.kind or 'sets'}")


class StepThrough(App):
    """An algorithm's real run, one step at a time, on the diagram and in tables.

    Attributes:
        step: The step shown, from 0. A negative one counts from the end.
    """

    step = traitlets.Any(0)

    def __init__(self, story: Story, step: int = 0) -> None:
        super().__init__()
        self.add_class("fca-steps")
        self._story = story
        self._chosen: int | None = None
        labels = story.fullest_labels()
        self._layout = story.lattice.draw(**_STYLE | Style(labels=labels))
        self._go(self._checked(step))
        self._player = Player(self.handlers(go=self._go), n_steps=len(story))
        self._canvas = self.canvas(choose=self._choose, move=self._move)
        self._caption = self.panel("fca-caption")
        self._tables = self.panel("fca-tables", concept=self._choose_row)
        self.children = [
            self._player,
            self._caption,
            box(self._canvas, self._tables, classes="fca-body"),
            self.notice,
        ]
        self.redraw()

    @property
    def n_steps(self) -> int:
        """The number of steps."""
        return len(self._story)

    @property
    def caption(self) -> str:
        """What happens in this step, in words."""
        return f"{self._frame.title}. {self._frame.caption}"

    @property
    def diagram(self) -> Diagram:
        """This step's picture, which can be saved for a slide."""
        return self._diagram

    def _checked(self, step: object) -> int:
        if not isinstance(step, Integral) or not -self.n_steps <= int(step) < self.n_steps:
            raise ValueError(f"step is a whole number from 0 to {self.n_steps - 1}, not {step!r}.")
        return int(step) % self.n_steps

    @traitlets.validate("step")
    def _assign(self, proposal: Bunch) -> int:
        if (step := self._checked(proposal["value"])) != self._step:
            self._go(step)
            self._show()
        return step

    def _go(self, step: int) -> None:
        frame = self._story.frame(self._checked(step))
        self._step, self._frame, self._diagram = step, frame, self._draw(frame)
        self._chosen = None

    def _draw(self, frame: StoryFrame) -> Diagram:
        story, layout = self._story, self._layout
        # Pins hold the nodes still while their labels change.
        places = dict(zip(layout.keys, map(tuple, layout.positions.tolist()), strict=True))
        style = _STYLE | Style(color=frame.colors, palette=story.palette, labels=frame.labels)
        style |= Style(previous=layout, pinned={} if frame.collapsed else places)
        return (frame.collapsed or story.lattice).draw(**style)

    def _move(self, key: str, x: float, y: float) -> None:
        if self._frame.collapsed:
            self._diagram = self._diagram.move(key, x, y)
        else:
            self._layout = self._layout.move(key, x, y)
            self._go(self._step)

    def _choose(self, key: str | None) -> None:
        self._chosen = None
        if key and key in self._diagram:
            index, view = self._diagram.concept(key).index, self._frame.collapsed
            self._chosen = int(view.representatives[index]) if view else index  # type: ignore[index]

    def _choose_row(self, concept: str) -> None:
        self._chosen = None if self._chosen == int(concept) else int(concept)

    def _keys(self, concepts: Iterable[int]) -> list[str]:
        """The nodes on the screen that stand for these concepts of the story's lattice."""
        view, keys = self._frame.collapsed, self._diagram.keys
        classes = view.classes if view else None
        return [keys[c if classes is None else classes[c]] for c in concepts]

    def _show(self) -> None:
        frame, story, chosen = self._frame, self._story, self._chosen
        with self._canvas.hold_sync():
            heirs = self._canvas.heirs
            if frame.collapsed:
                nodes = self._keys(range(len(story.lattice)))
                heirs = dict(zip(self._layout.keys, nodes, strict=True))
            self._canvas.show(self._diagram, heirs)
            self._canvas.chosen = self._keys(frame.ringed if chosen is None else [chosen])
            self._canvas.chosen_arrow = self._keys(frame.edge)
        title = f"{story.name} · {frame.title}."
        self._caption.html = html(t'<p role="status"><b>{title}</b> {frame.caption}</p>')
        letters = (t"<span><b>{a}</b> {name}</span>" for name, a in story.written.letters.items())
        self._tables.html = join(
            div("fca-sheets", (_table(table, chosen) for table in frame.tables)),
            tag("p", letters, class_="fca-letters"),
        )
        self._player.step = self._step

    def redraw(self) -> None:
        self._show()
        self.step = self._step

    def __repr__(self) -> str:
        return f"<StepThrough of {self._story.name}: {self.n_steps} steps, at step={self._step}>"


def step_titanic(
    data: object, minsupp: float | None = None, *, step: int = 0, letters: bool = True
) -> StepThrough:
    """TITANIC level by level: candidates, prunings, weights, closures and keys.

    Args:
        data: A Context, table or path.
        minsupp: The least support; by default the whole lattice is found.
        step: The step to start at.
        letters: Whether tables write a letter for each long attribute name.

    >>> ctx = fca.datasets.load("ten_mushrooms")
    >>> fca.step_titanic(ctx.project(ctx.attributes[:5]), step=-1).caption
    'Finished. 12 intents from 14 keys, with 19 sets weighed in 3 passes.'
    """
    return StepThrough(TitanicStory(as_context(data), minsupp, letters), step)


def step_next_closure(
    data: object, minsupp: float | None = None, *, step: int = 0, letters: bool = True
) -> StepThrough:
    """Next-Closure attempt by attempt. The arguments are those of ``step_titanic``.

    >>> ctx = fca.Context([[1, 1], [1, 0], [0, 0]], attributes="ab")
    >>> fca.step_next_closure(ctx, step=1).caption
    'Try b: rejected. ... Its closure {a, b} adds a before b, so its turn comes later.'
    """
    return StepThrough(NextClosureStory(as_context(data), minsupp, letters), step)


def step_projection(
    lattice: object,
    attributes: OneOrMore,
    method: str = "dfs",
    *,
    step: int = 0,
    letters: bool = True,
) -> StepThrough:
    """A traversal that finds the classes of a projection, one concept at a time.

    Args:
        lattice: A Lattice, or a Context for its whole lattice.
        attributes: The attributes or columns to keep.
        method: ``"dfs"``, ``"bfs"``, ``"lbs"`` or ``"bus"``, as in ``Lattice.project``.
        step: The step to start at.
        letters: Whether tables write a letter for each long attribute name.

    >>> lat = fca.datasets.load("living_beings").lattice()
    >>> fca.step_projection(lat, lat.attributes[:3], "bfs", step=-1).diagram
    <Diagram: 4 concepts>
    """
    if not isinstance(lattice, Lattice):
        lattice = followable(as_context(lattice), None)
    return StepThrough(ProjectionStory(lattice, attributes, method, letters), step)
