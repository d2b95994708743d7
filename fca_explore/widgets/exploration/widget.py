"""Attribute exploration with a person as the expert."""

import os
from collections.abc import Iterable
from pathlib import Path

import traitlets

from fca_explore.api.exploration import Exploration
from fca_explore.core.markup import join
from fca_explore.core.wording import plural
from fca_explore.widgets.app import App, FileBar, box
from fca_explore.widgets.exploration import panels
from fca_explore.widgets.markup import div, note, toggle
from fca_explore.widgets.panel import Messenger, asset

_DRAWN = 150
_SAVE_HINT = "Save now, and after every later answer"


class AnswerForm(Messenger):
    """The question, and the counterexample being drafted, which lives in the browser.

    Its actions are ``accept(number)`` and ``refute(number, name, attributes)``. The number is the
    question's, so that a double click cannot answer one that the expert has not seen.
    """

    _esm = asset("messenger.js") + asset("answer.js")
    _css = asset("exploration.css")
    asked = traitlets.Dict().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)


class ExplorationWidget(App):
    """Asks the questions of an ``Exploration``; see ``ask_expert``."""

    def __init__(self, exploration: Exploration) -> None:
        super().__init__()
        self.add_class("fca-exploration")
        self._tab = "Examples"
        self._form = AnswerForm(
            {
                "accept": self.guarded(self._accept, self._say),
                "refute": self.guarded(self._refute, self._say),
            }
        )
        self._tools = self.panel(
            "fca-row fca-grow",
            undo=lambda: self.exploration.undo(),
            redo=lambda: self.exploration.redo(),
        )
        self._known = self.panel("fca-known", tab=self._show_tab)
        self._canvas = self.canvas(move=self._move)
        name = str(exploration.path or "exploration.json")
        self._files = FileBar(
            self, _short(name), _SAVE_HINT, self._save, self._open, self._is_current
        )
        self._warned: tuple[Path, object] | None = None
        self.children = [
            box(self._tools, self._files.widget, classes="fca-bar"),
            box(
                box(self._form, self._known, classes="fca-dialogue"),
                self._canvas,
                classes="fca-body",
            ),
            self.notice,
        ]
        self._follow(exploration)

    @property
    def exploration(self) -> Exploration:
        """The exploration, with the answers given so far."""
        return self._exploration

    def _follow(self, exploration: Exploration) -> None:
        self._exploration = exploration
        exploration.on_change(self.redraw)
        self.redraw()

    def _say(self, problem: str) -> None:
        self._form.problem = problem

    def _is_open(self, number: int) -> bool:
        return number == len(self.exploration.answers)

    def _accept(self, number: int) -> None:
        if self._is_open(number):
            self._tab = "Implications"
            self.exploration.accept()

    def _refute(self, number: int, name: str, attributes: list[str]) -> None:
        if self._is_open(number):
            if not name.strip():
                raise ValueError("Give the counterexample a name.")
            self._tab = "Examples"
            self.exploration.refute(name.strip(), attributes)

    def _show_tab(self, tab: str) -> None:
        self._tab = tab

    def _move(self, key: str, x: float, y: float) -> None:
        if (diagram := self._canvas.diagram) and key in diagram:
            self._canvas.show(diagram.move(key, x, y))

    def _save(self, path: Path) -> None:
        self.exploration.save(path, autosave=True)

    def _is_current(self, path: Path) -> bool:
        return path == self.exploration.path and self.exploration.saved

    def _open(self, path: Path) -> None:
        loaded, own = Exploration.load(path), self.exploration
        warned, self._warned = self._warned, None
        if own.answers and not own.saved and warned != (path, own.answers):
            self._warned = path, own.answers
            raise ValueError(
                "The answers given here would be lost. Save them under another name, or press "
                "Open again to give them up."
            )
        self._follow(loaded)

    def redraw(self) -> None:
        exploration = self.exploration
        examples, question = exploration.context, exploration.question
        asked = {
            "number": len(exploration.answers),
            "html": panels.asking(exploration, examples),
            "attributes": exploration.attributes,
            "question": question and question._asdict(),
        }
        if asked != self._form.asked:
            self._form.asked, self._form.problem = asked, ""
        self._tools.html = panels.tools(exploration)
        sizes = {
            "Examples": plural(examples.shape[0], "example"),
            "Implications": plural(len(exploration.implications), "implication"),
        }
        tabs = (toggle(size, "tab", tab, tab == self._tab) for tab, size in sizes.items())
        listing = (
            panels.examples(examples) if self._tab == "Examples" else panels.known(exploration)
        )
        diagram = self._canvas.diagram
        if diagram is None or examples != diagram.lattice.context:
            lattice = examples.largest_iceberg(_DRAWN)
            diagram = lattice.draw(previous=diagram, key=False, supports=False)
            self._canvas.show(diagram)
        drawn = diagram.lattice
        cut = bool(drawn.mincount) and note(f"Only the top {len(drawn):,} concepts are drawn.")
        self._known.html = join(div("fca-row", tabs, cut), listing)

    def __repr__(self) -> str:
        return repr(self.exploration).replace("Exploration", "ExplorationWidget", 1)


def _short(path: str) -> str:
    """Relative to the working folder, if it lies there."""
    return str(Path(path).relative_to(Path.cwd())) if Path.cwd() in Path(path).parents else path


def ask_expert(
    start: object, background: Iterable[object] = (), path: str | os.PathLike[str] | None = None
) -> ExplorationWidget:
    """Attribute exploration with you as the expert: accept each implication, or refute it.

    Args:
        start: The names of the attributes, a Context of first examples, or an ``Exploration``.
        background: Implications known beforehand, as ``Rules`` or pairs (premise, conclusion).
        path: A JSON file that is saved after every answer. If it exists, the exploration resumes.

    >>> asking = fca.ask_expert(["even", "odd", "prime"])
    >>> asking.exploration.refute("2", ["even", "prime"])
    >>> asking
    <ExplorationWidget: at question 2; 0 implications, 1 example>
    """
    if not isinstance(start, Exploration):
        return ExplorationWidget(Exploration(start, background, path))
    if list(background) or path is not None:
        raise ValueError(
            "An Exploration has its own background and path. Give them to fca.Exploration(...)."
        )
    return ExplorationWidget(start)
