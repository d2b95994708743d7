"""What all exercises share.

A marker takes an answer. It raises ``MistakeError`` with the reason, or returns a remark on the
right answer. It works the answer out from the data, which it loads afresh.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any, Literal

import pandas as pd

from fca_explore.api.context import Context
from fca_explore.core.names import unknown
from fca_explore.core.wording import plural
from fca_explore.datasets import load

_LOOKS = {
    "open": ("Not answered yet.", "#888888"),
    "wrong": ("Not yet.", "#d55e00"),
    "correct": ("Correct.", "#009e73"),
}
_TOLERANCE = 0.00055  # a tenth of a percent, rounded either way, is near enough


class MistakeError(Exception):
    """Why an answer is wrong."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """What ``check`` says about an answer."""

    state: Literal["open", "wrong", "correct"]
    reason: str

    @property
    def correct(self) -> bool:
        return self.state == "correct"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.state][0]} {self.reason}"

    def _repr_html_(self) -> str:
        word, color = _LOOKS[self.state]
        return (
            f'<div class="fca-verdict" style="border-left:4px solid {color};padding:4px 10px">'
            f"<b>{word}</b> {escape(self.reason, quote=False)}</div>"
        )


def table(name: str) -> pd.DataFrame:
    frame = load(name).table
    assert frame is not None
    return frame


def need(condition: object, reason: str) -> None:
    if not condition:
        raise MistakeError(reason)


def listed(answer: object, form: str) -> list[Any]:
    if not isinstance(answer, Iterable) or isinstance(answer, str):
        raise MistakeError(f"Give {form}.")
    return list(answer)


def pair(answer: object, form: str) -> Sequence[object]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise MistakeError(f"Give a pair: {form}.")
    return answer


def names(answer: object, kind: str, known: Sequence[str], others: Sequence[str] = ()) -> list[str]:
    """One name or several, in the order of ``known``. ``others`` are those of the wrong kind."""
    given = [answer] if isinstance(answer, str) else listed(answer, f"a set of {kind}s")
    need(all(isinstance(name, str) for name in given), f"Give the {kind}s by name, in quotes.")
    if (name := min(set(given) - set(known), default=None)) is not None:
        need(name not in others, f"{name!r} is no {kind}. This part of the answer takes {kind}s.")
        raise MistakeError(str(unknown(kind, name, known)))
    return [name for name in known if name in given]


def attributes(answer: object, context: Context) -> list[str]:
    return names(answer, "attribute", context.attributes, context.objects)


def objects(answer: object, context: Context) -> list[str]:
    return names(answer, "object", context.objects, context.attributes)


def outside(some: Iterable[str], others: Iterable[str]) -> list[str]:
    """The difference, in a fixed order."""
    excluded = set(others)
    return [name for name in some if name not in excluded]


def need_all(given: Iterable[str], right: Iterable[str], kind: str, hint: str) -> None:
    """Say how many are missing, but not which."""
    n = len(outside(right, given))
    need(not n, f"Nothing there is wrong, but you are {plural(n, kind)} short. {hint}")


def need_crosses(context: Context, rows: Iterable[str], columns: Sequence[str]) -> None:
    for row in rows:
        if found := outside(columns, context.intension([row])):
            raise MistakeError(f"Look at the row of {row!r}: it has no cross at {found[0]!r}.")


def number(answer: object) -> float:
    if isinstance(answer, Real) and not isinstance(answer, bool):
        with suppress(OverflowError):
            if abs(value := float(answer)) < 1e18:
                return value
    raise MistakeError("Give a number, without quotes.")


def fraction(answer: object) -> float:
    value = number(answer)
    need(0 <= value <= 1, "Give a fraction between 0 and 1: 12.5 % is 0.125.")
    return value


def whole_percent(answer: object) -> float:
    value = fraction(answer)
    need(abs(value - round(value, 2)) < 1e-9, "Give a whole percent, such as 0.12.")
    return round(value, 2)


def need_count(answer: object, right: int, slips: dict[int, str], hint: str) -> None:
    """``slips`` explains the numbers that known mistakes lead to."""
    value = number(answer)
    need(value.is_integer(), "This is a count, so give a whole number.")
    need(value == right, slips.get(int(value), hint))


def need_share(answer: object, right: float, slips: dict[float, str], hint: str) -> None:
    value = fraction(answer)
    if abs(value - right) > _TOLERANCE:
        for slip, reason in slips.items():
            need(abs(value - slip) > _TOLERANCE, reason)
        need(abs(value - right) > 0.005, f"That is near, but three decimals must be right. {hint}")
        raise MistakeError(hint)
