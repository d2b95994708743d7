"""What is asked and answered in an attribute exploration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fca_explore.api.context import Context
from fca_explore.api.display import braces
from fca_explore.core.names import Attributes


class Question(NamedTuple):
    """Does every object that has the ``premise`` also have the whole ``conclusion``?"""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]

    def __str__(self) -> str:
        return f"{braces(self.premise)} -> {braces(self.conclusion)}"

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


def examples_of(context: Context) -> list[Example]:
    rows = context._attributes.tuples(context._incidence)
    return [*map(Example, context.objects, rows, strict=True)]


def expert_from(hidden: Context) -> Callable[[Question], bool | Example]:
    """Answers by the first object of ``hidden`` that breaks the implication."""
    crosses, locate = hidden._incidence, hidden._attributes.locate

    def answer(question: Question) -> bool | Example:
        breaking = crosses.exceptions(locate(question.premise), locate(question.conclusion))[:1]
        if not len(breaking):
            return True
        row = hidden._attributes.at(crosses.row(int(breaking[0])))
        return Example(hidden._objects.at(breaking)[0], row)

    return answer


def context_of(examples: Sequence[tuple[str, Sequence[str]]], attributes: Sequence[str]) -> Context:
    names = Attributes(attributes)
    marks = np.zeros((len(examples), len(names)), np.bool_)
    for row, (_, held) in zip(marks, examples, strict=True):
        row[names.locate(held)] = True
    return Context(marks, [name for name, _ in examples], attributes)
