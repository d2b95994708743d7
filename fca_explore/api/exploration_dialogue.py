"""The questions and answers of an exploration, with every counterexample checked."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any, NamedTuple

from fca_explore.api.context import Context
from fca_explore.api.display import braces
from fca_explore.api.exploration_questions import Answer, Example, Question, context_of, examples_of
from fca_explore.api.reading import as_context
from fca_explore.api.rule_logic import name_pairs
from fca_explore.api.rules import Rules
from fca_explore.core.names import as_names
from fca_explore.core.tables import is_table
from fca_explore.rules.exploration import Knowledge, flags


class _Stage(NamedTuple):
    knowledge: Knowledge
    premise: int = 0
    closure: int = 0
    question: Question | None = None


def _first_examples(start: Any) -> Context:
    if isinstance(start, Context | os.PathLike) or is_table(start):
        return as_context(start)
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


class Dialogue:
    """The base of ``Exploration``, which adds experts and files."""

    def __init__(self, start: Any, background: Iterable[Any]) -> None:
        context = _first_examples(start)
        self._names, self._first = context._attributes, examples_of(context)
        self._background: list[Question] = []
        self._answers: list[Answer] = []
        self._place = 0
        rows = {self._bits(held): name for name, held in self._first}
        knowledge = Knowledge.of([*rows], len(self._names))
        for left, right in name_pairs(background):
            premise, conclusion = self._bits(left), self._bits(right)
            self._background.append(self._implication(premise, conclusion))
            knowledge = knowledge.with_implication(premise, conclusion)
        for row, name in rows.items():
            self._need_consistent(knowledge, name, row)
        self._stages = [self._stage(knowledge, 0)]

    def _stage(self, knowledge: Knowledge, start: int) -> _Stage:
        if (sides := knowledge.next_question(start)) is None:
            return _Stage(knowledge)
        return _Stage(knowledge, *sides, self._implication(*sides))

    def _bits(self, attributes: Any) -> int:
        return sum(1 << len(self._names) - 1 - m for m in self._names.locate(attributes).tolist())

    def _set(self, bits: int) -> tuple[str, ...]:
        return tuple(compress(self.attributes, flags(bits, len(self.attributes))))

    def _implication(self, premise: int, conclusion: int) -> Question:
        return Question(self._set(premise), self._set(conclusion & ~premise))

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes explored."""
        return self._names.all

    @property
    def question(self) -> Question | None:
        """The open question; None when the exploration is finished."""
        return self._stages[self._place].question

    @property
    def done(self) -> bool:
        """Whether every implication now either follows from the known ones or is refuted."""
        return self.question is None

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The answers so far, each with its ``question`` and ``counterexample``."""
        return tuple(self._answers[: self._place])

    @property
    def undone(self) -> tuple[Answer, ...]:
        """The answers that ``redo`` would give again, in order."""
        return tuple(self._answers[self._place :])

    @property
    def implications(self) -> Rules:
        """The accepted implications. They speak of the whole domain, so they have no counts."""
        return Rules.from_implications(self._known()[len(self._background) :], self.attributes)

    @property
    def background(self) -> Rules:
        """The implications that were known beforehand."""
        return Rules.from_implications(self._background, self.attributes)

    @property
    def context(self) -> Context:
        """The first examples and the counterexamples."""
        return context_of([*self._examples().items()], self.attributes)

    def _known(self) -> list[Question]:
        return self._background + [a.question for a in self.answers if not a.counterexample]

    def _examples(self) -> dict[str, tuple[str, ...]]:
        return dict(self._first + [a.counterexample for a in self.answers if a.counterexample])

    def accept(self) -> None:
        """Answer that the implication always holds."""
        self._need_question()
        self._give(None)
        self._changed()

    def refute(self, name: str, attributes: Any) -> None:
        """Answer with a counterexample: an object's name, and all the attributes that it has.

        One that does not refute the question, or breaks a known implication, is a ValueError.
        """
        self._give(self._checked(name, attributes))
        self._changed()

    def check(self, attributes: Any, name: str = "The counterexample") -> None:
        """Raise a ValueError that says why, if an object with ``attributes`` is not acceptable."""
        question, row = self._need_question(), self._bits(attributes)
        if lacking := self._set(self._bits(question.premise) & ~row):
            raise ValueError(
                f"{name} lacks {braces(lacking)} of the premise, so it says nothing against "
                f"{question}. A counterexample has the whole premise."
            )
        if not self._bits(question.conclusion) & ~row:
            raise ValueError(
                f"{name} has the whole conclusion, so it agrees with the implication. "
                f"A counterexample lacks at least one of {braces(question.conclusion)}."
            )
        self._need_consistent(self._stages[self._place].knowledge, name, row)

    def undo(self) -> None:
        """Take back the last answer, if there is one."""
        self._place = max(self._place - 1, 0)
        self._changed()

    def redo(self) -> None:
        """Give the last undone answer again, if there is one."""
        self._place = min(self._place + 1, len(self._answers))
        self._changed()

    def _changed(self) -> None:
        """Follows every answer, undo and redo."""

    def _need_question(self) -> Question:
        if (question := self.question) is None:
            raise ValueError("The exploration is finished. To change an answer, use undo().")
        return question

    def _need_consistent(self, knowledge: Knowledge, name: str, row: int) -> None:
        if (number := knowledge.broken_by(row)) is None:
            return
        broken = self._known()[number]
        lacking = braces(self._set(self._bits(broken.conclusion) & ~row))
        if number < len(self._background):
            why, way = "a background implication", "start without that implication"
        else:
            answer = self._answers.index(Answer(broken)) + 1
            why, way = f"accepted in answer {answer}", "undo back to that answer"
        raise ValueError(
            f"{name} breaks {broken}, {why}: it lacks {lacking}. Correct the object, or {way}."
        )

    def _checked(self, name: Any, attributes: Any) -> Example:
        if not isinstance(name, str | int) or not str(name).strip():
            raise ValueError(f"A counterexample needs a name, not {name!r:.60}.")
        example = Example(str(name), self._set(self._bits(attributes)))
        self.check(example.attributes, example.name)
        if example.name in self._examples():
            raise ValueError(f"There is an example {example.name!r} already. Choose another name.")
        return example

    def _give(self, against: Example | None) -> None:
        """The search comes first, so that an interrupt leaves all as it was."""
        knowledge, premise, closure, _ = self._stages[self._place]
        answer = Answer(self._need_question(), against)
        if self.undone[:1] != (answer,):
            if against:
                knowledge = knowledge.with_example(self._bits(against.attributes))
            else:
                knowledge = knowledge.with_implication(premise, closure)
            self._stages[self._place + 1 :] = [self._stage(knowledge, premise)]
            self._answers[self._place :] = [answer]
        self._place += 1
