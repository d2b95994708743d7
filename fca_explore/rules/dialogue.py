"""The questions and answers of an attribute exploration, with every counterexample checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names, OneOrMore, distinct
from fca_explore.core.progress import Progress
from fca_explore.core.wording import braces, implication
from fca_explore.rules.exploration import Knowledge, flags
from fca_explore.rules.implications import name_pairs
from fca_explore.scaling.context_data import ContextData


class Question(NamedTuple):
    """Does every object that has the ``premise`` also have the whole ``conclusion``?"""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]

    def __str__(self) -> str:
        return implication(*self)

    def __repr__(self) -> str:
        return f"<Question {self}>"


class Example(NamedTuple):
    """An object, with all the attributes that it has."""

    name: str
    attributes: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Answer:
    """A question that was accepted, or refuted by a ``counterexample``."""

    question: Question
    counterexample: Example | None = None

    def __repr__(self) -> str:
        against = self.counterexample
        return f"<Answer {self.question}: {f'no, {against.name}' if against else 'yes'}>"


class _Stage(NamedTuple):
    knowledge: Knowledge
    premise: int = 0
    closure: int = 0
    question: Question | None = None


def context_of(
    examples: Sequence[tuple[str, Sequence[str]]], attributes: Sequence[str]
) -> ContextData:
    names = Attributes(attributes)
    marks = np.zeros((len(examples), len(names)), np.bool_)
    for row, (_, held) in zip(marks, examples, strict=True):
        row[names.locate(held)] = True
    return ContextData(Incidence.from_dense(marks), Names([name for name, _ in examples]), names)


def _counterexample(hidden: ContextData, question: Question) -> Example | None:
    """The first object that breaks the implication."""
    crosses, locate = hidden.incidence, hidden.attributes.locate
    breaking = crosses.exceptions(locate(question.premise), locate(question.conclusion))[:1]
    if not len(breaking):
        return None
    row = hidden.attributes.at(crosses.row(int(breaking[0])))
    return Example(hidden.objects.at(breaking)[0], row)


class Dialogue:
    """Of the ``answers``, those before ``place`` are given, and the rest were taken back."""

    def __init__(self, start: ContextData, background: Iterable[Any]) -> None:
        self._names, held = start.attributes, start.attributes.tuples(start.incidence)
        self.attributes = start.attributes.all
        self.first = [*map(Example, start.objects.all, held, strict=True)]
        self.background: list[Question] = []
        self.answers: list[Answer] = []
        self.place = 0
        rows = {self._bits(held): name for name, held in self.first}
        knowledge = Knowledge.of([*rows], len(self._names))
        for left, right in name_pairs(background):
            premise, conclusion = self._bits(left), self._bits(right)
            self.background.append(self._implication(premise, conclusion))
            knowledge = knowledge.with_implication(premise, conclusion)
        for row, name in rows.items():
            self._need_consistent(knowledge, name, row)
        self._stages = [self._stage(knowledge, 0)]

    def _stage(self, knowledge: Knowledge, start: int) -> _Stage:
        if (sides := knowledge.next_question(start)) is None:
            return _Stage(knowledge)
        return _Stage(knowledge, *sides, self._implication(*sides))

    def _bits(self, attributes: OneOrMore) -> int:
        return sum(1 << len(self._names) - 1 - m for m in self._names.locate(attributes).tolist())

    def _set(self, bits: int) -> tuple[str, ...]:
        return tuple(compress(self.attributes, flags(bits, len(self.attributes))))

    def _implication(self, premise: int, conclusion: int) -> Question:
        return Question(self._set(premise), self._set(conclusion & ~premise))

    @property
    def question(self) -> Question | None:
        return self._stages[self.place].question

    def accepted(self) -> list[Question]:
        return [a.question for a in self.answers[: self.place] if not a.counterexample]

    def examples(self) -> dict[str, tuple[str, ...]]:
        given = self.answers[: self.place]
        return dict(self.first + [a.counterexample for a in given if a.counterexample])

    def check(self, attributes: OneOrMore, name: str) -> None:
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
        self._need_consistent(self._stages[self.place].knowledge, name, row)

    def _need_question(self) -> Question:
        if (question := self.question) is None:
            raise ValueError("The exploration is finished. To change an answer, use undo().")
        return question

    def _need_consistent(self, knowledge: Knowledge, name: str, row: int) -> None:
        if (number := knowledge.broken_by(row)) is None:
            return
        broken = (self.background + self.accepted())[number]
        lacking = braces(self._set(self._bits(broken.conclusion) & ~row))
        if number < len(self.background):
            why, way = "a background implication", "start without that implication"
        else:
            answer = self.answers.index(Answer(broken)) + 1
            why, way = f"accepted in answer {answer}", "undo back to that answer"
        raise ValueError(
            f"{name} breaks {broken}, {why}: it lacks {lacking}. Correct the object, or {way}."
        )

    def checked(self, name: str, attributes: OneOrMore) -> Example:
        if not isinstance(name, str | int) or not str(name).strip():
            raise ValueError(f"A counterexample needs a name, not {name!r:.60}.")
        example = Example(str(name), self._set(self._bits(attributes)))
        self.check(example.attributes, example.name)
        if example.name in self.examples():
            raise ValueError(f"There is an example {example.name!r} already. Choose another name.")
        return example

    def give(self, against: Example | None) -> None:
        """The search comes first, so that an interrupt leaves all as it was."""
        knowledge, premise, closure, _ = self._stages[self.place]
        answer = Answer(self._need_question(), against)
        if self.answers[self.place : self.place + 1] != [answer]:
            if against:
                knowledge = knowledge.with_example(self._bits(against.attributes))
            else:
                knowledge = knowledge.with_implication(premise, closure)
            self._stages[self.place + 1 :] = [self._stage(knowledge, premise)]
            self.answers[self.place :] = [answer]
        self.place += 1

    def ask(self, hidden: ContextData) -> None:
        """Put all remaining questions to a context that knows every object."""
        hidden.attributes.locate(self.attributes)
        for known in self.background + self.accepted():
            if against := _counterexample(hidden, known):
                raise ValueError(
                    f"The expert's object {against.name!r} breaks {known}, which is taken as true. "
                    "Correct the object, or start without that implication."
                )
        explored = set(self.attributes)
        with Progress("Exploring", "questions") as progress:
            while (question := self.question) is not None:
                if against := _counterexample(hidden, question):
                    name = distinct([*self.examples(), against.name])[-1]
                    against = self.checked(name, explored.intersection(against.attributes))
                self.give(against)
                progress.update(self.place)
