"""Attribute exploration: the implications of a domain, from questions to an expert."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from fca_explore.api.context import Context
from fca_explore.api.reading import as_context
from fca_explore.api.rules import Rules
from fca_explore.core.names import OneOrMore, as_names
from fca_explore.core.wording import plural
from fca_explore.formats import exploration_file
from fca_explore.formats.exploration_file import Autosave
from fca_explore.rules.dialogue import Answer, Dialogue, Question, context_of
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.tables import is_table

type Expert = Context | Callable[[Question], Any]


def _first_examples(start: Any) -> ContextData:
    if isinstance(start, Context | os.PathLike) or is_table(start):
        return as_context(start)._data
    if isinstance(start, str) or not isinstance(start, Iterable):
        raise ValueError(
            f"Start from a list of attributes or a Context, not {start!r:.60}. For a file use "
            "fca.read_context, or fca.Exploration.load if it is a saved exploration."
        )
    names = sorted(as_names(start)) if isinstance(start, set | frozenset) else as_names(start)
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"The attribute {name!r} occurs {count} times. Give each once.")
    return context_of([], names)


class Exploration:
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
        self._dialogue = Dialogue(_first_examples(start), background)
        self._file: Autosave | None = None
        self._listeners: list[Callable[[], object]] = []
        if path is not None:
            file = Autosave(path)
            if file.content is None:
                file.write(exploration_file.encode(self._dialogue))
            else:
                exploration_file.resume(
                    self._dialogue, exploration_file.decode(file.content, file.path), file.path
                )
            self._file = file

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes explored."""
        return self._dialogue.attributes

    @property
    def question(self) -> Question | None:
        """The open question; None when the exploration is finished."""
        return self._dialogue.question

    @property
    def done(self) -> bool:
        """Whether every implication now either follows from the known ones or is refuted."""
        return self.question is None

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The answers so far, each with its ``question`` and ``counterexample``."""
        return tuple(self._dialogue.answers[: self._dialogue.place])

    @property
    def undone(self) -> tuple[Answer, ...]:
        """The answers that ``redo`` would give again, in order."""
        return tuple(self._dialogue.answers[self._dialogue.place :])

    @property
    def implications(self) -> Rules:
        """The accepted implications. They speak of the whole domain, so they have no counts."""
        return Rules.from_implications(self._dialogue.accepted(), self.attributes)

    @property
    def background(self) -> Rules:
        """The implications that were known beforehand."""
        return Rules.from_implications(self._dialogue.background, self.attributes)

    @property
    def context(self) -> Context:
        """The first examples and the counterexamples."""
        return Context._of(context_of([*self._dialogue.examples().items()], self.attributes))

    def accept(self) -> None:
        """Answer that the implication always holds."""
        self._dialogue.give(None)
        self._changed()

    def refute(self, name: str, attributes: OneOrMore) -> None:
        """Answer with a counterexample: an object's name, and all the attributes that it has.

        One that does not refute the question, or breaks a known implication, is a ValueError.
        """
        self._dialogue.give(self._dialogue.checked(name, attributes))
        self._changed()

    def check(self, attributes: OneOrMore, name: str = "The counterexample") -> None:
        """Raise a ValueError that says why, if an object with ``attributes`` is not acceptable."""
        self._dialogue.check(attributes, name)

    def undo(self) -> None:
        """Take back the last answer, if there is one."""
        self._dialogue.place = max(self._dialogue.place - 1, 0)
        self._changed()

    def redo(self) -> None:
        """Give the last undone answer again, if there is one."""
        self._dialogue.place = min(self._dialogue.place + 1, len(self._dialogue.answers))
        self._changed()

    def run(self, expert: Expert) -> Exploration:
        """Put all remaining questions to an expert, as ``explore_attributes`` does."""
        if isinstance(expert, Context):
            try:
                self._dialogue.ask(expert._data)
            finally:
                self._changed()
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

    @property
    def path(self) -> Path | None:
        """The file that is saved after every answer, if there is one."""
        return self._file.path if self._file else None

    @property
    def saved(self) -> bool:
        """Whether the file at ``path`` now holds exactly these answers."""
        return self._file is not None and self._file.is_current

    def save(self, path: str | os.PathLike[str], *, autosave: bool = False) -> None:
        """Write all answers to a JSON file; with ``autosave``, after every later answer too."""
        exploration_file.write(exploration_file.encode(self._dialogue), path)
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
            examples = Context._of(context_of(record.examples, record.attributes))
            loaded = cls(examples, record.background)
        except ValueError as error:
            raise ValueError(f"{path} is damaged. {error}") from None
        exploration_file.resume(loaded._dialogue, record, file.path)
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
                self._file.write(exploration_file.encode(self._dialogue))
        finally:
            self._tell()

    def __repr__(self) -> str:
        dialogue = self._dialogue
        state = "finished" if self.done else f"at question {dialogue.place + 1:,}"
        found = plural(len(dialogue.accepted()), "implication")
        return f"<Exploration: {state}; {found}, {plural(len(dialogue.examples()), 'example')}>"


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
