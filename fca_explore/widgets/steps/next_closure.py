"""Next-Closure, one attempt at a time."""

from collections.abc import Sequence
from typing import ClassVar

from fca_explore.api.context import Context
from fca_explore.core.traces import Attempt
from fca_explore.core.wording import listed, plural
from fca_explore.widgets.markup import tag
from fca_explore.widgets.steps.story import Hue, Row, StepTable, Story, StoryFrame, followable

_OPEN, _FOUND, _CURRENT, _NEXT, _EARLY = "not found yet", "found", "A", "accepted", "rejected"


def _offenders(attempt: Attempt, order: Sequence[str]) -> list[str]:
    """What the closure adds before the attribute tried."""
    earlier = order[: order.index(attempt.attribute)] if attempt.attribute is not None else ()
    return [m for m in earlier if m in (attempt.closure or ()) and m not in attempt.candidate]


class NextClosureStory(Story):
    name = "Next-Closure"
    palette: ClassVar = {
        _OPEN: Hue.UNSEEN,
        _FOUND: Hue.BLUE,
        _CURRENT: Hue.ORANGE,
        _NEXT: Hue.GREEN,
        _EARLY: Hue.RED,
    }

    def __init__(self, context: Context, minsupp: float | None, letters: bool = True) -> None:
        lattice = followable(context, minsupp)
        super().__init__(lattice, letters)
        self._attempts = list(context.project(self.frequent).next_closure_trace(minsupp))
        self._index = {intent: i for i, intent in enumerate(lattice.intents)}

    def __len__(self) -> int:
        return len(self._attempts) + 1

    def frame(self, step: int) -> StoryFrame:
        found = [a.closure or () for a in self._attempts[: step + 1] if a.accepted]
        labels = {self._index[intent]: str(n) for n, intent in enumerate(found, 1)}
        colors = [_FOUND if i in labels else _OPEN for i in range(len(self.lattice))]
        rows = [
            Row([n, self.written(intent)], self._index[intent], current=n == len(found))
            for n, intent in enumerate(found, 1)
        ]
        intents = StepTable("Intents in lectic order", ["no.", "intent"], rows)
        if step == len(self._attempts):
            caption = (
                f"No attribute is left to try. All {plural(len(found), 'intent')} were found, each "
                f"once and in lectic order, in {plural(step, 'attempt')}."
            )
            return StoryFrame("Finished", caption, colors, [intents], labels)
        attempt, ringed = self._attempts[step], []
        if attempt.current is not None:
            colors[self._index[attempt.current]] = _CURRENT
        if attempt.closure is not None:
            ringed = [self._index[attempt.closure]]
            colors[ringed[0]] = _NEXT if attempt.accepted else _EARLY
        title = "The first intent"
        if attempt.attribute is not None:
            verdict = "accepted" if attempt.accepted else "rejected"
            title = f"Try {self.written.one(attempt.attribute)}: {verdict}"
        tables = [self._working(attempt), intents]
        return StoryFrame(title, self._caption(attempt), colors, tables, labels, ringed)

    def _working(self, attempt: Attempt) -> StepTable:
        """The three sets of an attempt, as rows of a cross table."""
        offenders = _offenders(attempt, self.frequent)

        def cells(name: str, held: Sequence[str]) -> list[object]:
            looks = {attempt.attribute: "fca-tried"} | dict.fromkeys(offenders, "fca-offender")
            return [
                name,
                *(m in held and tag("b", "×", class_=looks.get(m)) for m in self.frequent),
            ]

        sets = {"A": attempt.current, "candidate": attempt.candidate, "closure": attempt.closure}
        rows = [Row(cells(name, held or ())) for name, held in sets.items()]
        header = [tag("span", self.written.one(m), title=m) for m in self.frequent]
        return StepTable("", ["", *header], rows, "crosses")

    def _caption(self, attempt: Attempt) -> str:
        written = self.written
        if attempt.attribute is None:
            dropped = len(self.lattice.attributes) - len(self.frequent)
            left_out = f" {plural(dropped, 'infrequent attribute')} can be left out."
            return (
                f"The closure of the empty set, {written(attempt.closure or ())}, comes first. "
                "From each intent A, the attributes that it lacks are tried from the last one back."
                f"{left_out if dropped else ''}"
            )
        tried = written.one(attempt.attribute)
        start = f"Keep the part of A before {tried} and add {tried}: {written(attempt.candidate)}."
        if attempt.closure is None:
            return f"{start} It is {attempt.reason}."
        start += f" Its closure {written(attempt.closure)} adds"
        if attempt.accepted:
            return f"{start} nothing before {tried}, so it is the next intent."
        early = listed(map(written.one, _offenders(attempt, self.frequent)))
        return f"{start} {early} before {tried}, so its turn comes later."
