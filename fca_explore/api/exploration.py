"""Attribute exploration: the implications of a domain, from questions to an expert."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from fca_explore.api.context import Context
from fca_explore.api.display import plural
from fca_explore.api.exploration_dialogue import Dialogue
from fca_explore.api.exploration_questions import Example, Question, context_of, expert_from
from fca_explore.core.names import distinct
from fca_explore.core.progress import Progress
from fca_explore.formats import exploration_file
from fca_explore.formats.exploration_file import Autosave, Record

Expert = Context | Callable[[Question], Any]


class Exploration(Dialogue):
    """An attribute exploration, one question at a time.

    Args:
        start: The names of the attributes, or a Context or table of first examples.
        background: Implications known beforehand, as ``Rules`` or pairs (premise, conclusion).
            Nothing that follows from them is asked.
        path: A JSON file that is saved after every answer. If it exists, the exploration resumes.

    >>> ex = fca.Exploration(["square", "rectangle"])
    >>> ex.question
    <Question {} -> {square, rectangle}>
    >>> ex.refute("circle", [])
    >>> ex.refute("door", ["rectangle"])
    >>> ex.question
    <Question {square} -> {rectangle}>
    >>> ex.accept()
    >>> ex
    <Exploration: finished; 1 implication, 2 examples>
    """

    def __init__(
        self, start: Any, background: Iterable[Any] = (), path: str | os.PathLike[str] | None = None
    ) -> None:
        super().__init__(start, background)
        self._file: Autosave | None = None
        self._listeners: list[Callable[[], object]] = []
        if path is not None:
            file = Autosave(path)
            if file.content is None:
                file.write(self._encoded())
            else:
                self._resume(exploration_file.decode(file.content, file.path), file.path)
            self._file = file

    def run(self, expert: Expert) -> Exploration:
        """Put all remaining questions to an expert, as ``explore_attributes`` does."""
        if isinstance(expert, Context):
            self._run_hidden(expert)
            return self
        if not callable(expert):
            raise ValueError(f"The expert is a function or a Context, not {expert!r:.60}.")
        while (question := self.question) is not None:
            reply = expert(question)
            if isinstance(reply, bool | np.bool_) and reply:
                self.accept()
            elif isinstance(reply, tuple | list) and len(reply) == 2:
                self.refute(*reply)
            else:
                raise ValueError(
                    f"Asked about {question}, the expert returned {reply!r:.60}. Return True if "
                    "it always holds, or a counterexample (name, attributes)."
                )
        return self

    def _run_hidden(self, hidden: Context) -> None:
        hidden._attributes.locate(self.attributes)
        expert, explored = expert_from(hidden), set(self.attributes)
        for known in self._known():
            if isinstance(against := expert(known), Example):
                raise ValueError(
                    f"The expert's object {against.name!r} breaks {known}, which is taken as true. "
                    "Correct the object, or start without that implication."
                )
        try:
            with Progress("Exploring", "questions") as progress:
                while (question := self.question) is not None:
                    against = expert(question)
                    if isinstance(against, Example):
                        name = distinct([*self._examples(), against.name])[-1]
                        held = explored.intersection(against.attributes)
                        self._give(self._checked(name, held))
                    else:
                        self._give(None)
                    progress.update(self._place)
        finally:
            self._changed()

    @property
    def path(self) -> Path | None:
        """The file that is saved after every answer, if there is one."""
        return self._file.path if self._file else None

    def save(self, path: str | os.PathLike[str], *, autosave: bool = False) -> None:
        """Write all answers to a JSON file; with ``autosave``, after every later answer too."""
        exploration_file.write(self._encoded(), path)
        if autosave or Path(path).expanduser().resolve() == self.path:
            self._file = Autosave(path)
            self._tell()

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, autosave: bool = True) -> Exploration:
        """Resume a saved exploration. With ``autosave``, later answers go to the same file."""
        file = Autosave(path)
        if file.content is None:
            raise FileNotFoundError(f"There is no file {path}.")
        record = exploration_file.decode(file.content, file.path)
        try:
            loaded = cls(context_of(record.examples, record.attributes), record.background)
        except ValueError as error:
            raise ValueError(f"{path} is damaged. {error}") from None
        loaded._resume(record, file.path)
        loaded._file = file if autosave else None
        return loaded

    def on_change(self, listener: Callable[[], object]) -> None:
        """Call ``listener`` after every answer, undo and redo."""
        self._listeners.append(listener)

    def _tell(self) -> None:
        for listener in self._listeners:
            listener()

    def _changed(self) -> None:
        try:
            if self._file:
                self._file.write(self._encoded())
        finally:
            self._tell()

    def _record(self) -> Record:
        replies: list[Any] = [(given.question, given.counterexample) for given in self._answers]
        given, undone = replies[: self._place], replies[self._place :]
        return Record(self.attributes, [*self._first], [*self._background], given, undone)

    def _encoded(self) -> bytes:
        return exploration_file.encode(self._record())

    def _resume(self, record: Record, path: Path) -> None:
        """Give the saved answers again, so that each is checked as it was the first time."""
        parts = zip(("attributes", "first examples", "background"), self._record(), record)  # noqa: B905
        for part, own, saved in parts:
            if own != saved:
                raise ValueError(
                    f"{path} holds an exploration that differs in its {part}, and is left as it "
                    "is. Resume it with fca.Exploration.load, or give another path."
                )
        for number, (question, against) in enumerate(record.answers + record.undone, 1):
            try:
                if question != self.question:
                    raise ValueError(f"It is about {Question(*question)}, which is not asked then.")
                self._give(against and self._checked(*against))
            except ValueError as error:
                raise ValueError(f"{path} is damaged at answer {number}. {error}") from None
        self._place = len(record.answers)

    def __repr__(self) -> str:
        state = "finished" if self.done else f"at question {self._place + 1:,}"
        found = plural(len(self._known()) - len(self._background), "implication")
        return f"<Exploration: {state}; {found}, {plural(len(self._examples()), 'example')}>"


def explore_attributes(
    start: Any,
    expert: Expert,
    background: Iterable[Any] = (),
    path: str | os.PathLike[str] | None = None,
) -> Exploration:
    """Find all implications of a domain by asking an expert, who accepts as few as possible.

    Args:
        start: The names of the attributes, or a Context or table of first examples.
        expert: A function of a ``Question``, which returns True if the implication always holds,
            and otherwise a counterexample ``(name, attributes)``. Or a Context that knows all.
        background: Implications known beforehand, as ``Rules`` or pairs (premise, conclusion).
        path: A JSON file that is saved after every answer. If it exists, the exploration resumes.

    Returns:
        The finished exploration. Without background, its ``implications`` are the domain's
        canonical basis. An error or interrupt carries the answers so far as ``.exploration``.

    >>> hidden = fca.datasets.load("living_beings")
    >>> ex = fca.explore_attributes(hidden.attributes, hidden)
    >>> hidden.check(ex.implications) == hidden.canonical_basis()
    True
    """
    exploration = Exploration(start, background, path)
    try:
        return exploration.run(expert)
    except BaseException as error:
        error.exploration = exploration  # type: ignore[attr-defined]
        if exploration.answers:
            error.add_note("The answers so far are kept, in sys.last_value.exploration.")
        raise
