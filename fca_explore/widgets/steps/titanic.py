"""TITANIC, level by level, in the order and the tables of the paper."""

from collections.abc import Iterable
from typing import ClassVar

from fca_explore.api.context import Context
from fca_explore.core.traces import Candidate, ItemSet
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.steps.story import Hue, Row, StepTable, Story, StoryFrame, followable

GENERATE, WEIGH, CLOSE, KEYS, DONE = range(5)
_TITLES = ("candidates", "weights", "closures", "keys")
_OPEN, _KEYED, _NEW, _CLOSED = "not found yet", "key found", "closed now", "closed earlier"
_LABEL_LINES = 2
_FRACTIONS_UP_TO = 100


class TitanicStory(Story):
    name = "TITANIC"
    palette: ClassVar = {_OPEN: Hue.UNSEEN, _KEYED: Hue.ORANGE, _NEW: Hue.GREEN, _CLOSED: Hue.BLUE}

    def __init__(self, context: Context, minsupp: float | None, letters: bool = True) -> None:
        lattice = followable(context, minsupp)
        super().__init__(lattice, letters)
        self._result = context.titanic(minsupp)
        index = {intent: i for i, intent in enumerate(lattice.intents)}
        self._keys = {key: index[found.closure] for key, found in self._result.keys.items()}
        self._steps = [(0, KEYS)]
        for step in self._result.trace[1:]:
            phases = (GENERATE, WEIGH, CLOSE, KEYS) if step.candidates else (GENERATE, CLOSE)
            self._steps += [(step.k, phase) for phase in phases]
        self._steps.append((len(self._result.trace), DONE))

    def __len__(self) -> int:
        return len(self._steps)

    def _concept(self, items: ItemSet) -> int | None:
        """The concept that a set generates, unless it is infrequent."""
        try:
            return self.lattice.concept(items).index
        except ValueError:
            return None

    def _weight(self, count: int) -> str:
        if self.lattice.weighted:
            return percent(count / self._result.keys[()].weight, 1)
        total = self.lattice.n_objects
        return f"{count}/{total}" if total <= _FRACTIONS_UP_TO else f"{count:,}"

    def frame(self, step: int) -> StoryFrame:
        k, phase = self._steps[step]
        closed_below, known_below = k - (phase < CLOSE), k + (phase >= KEYS)
        colors = [_OPEN] * len(self.lattice)
        lines: dict[int, list[str]] = {}
        for key, concept in self._keys.items():
            if len(key) < known_below:
                lines.setdefault(concept, []).append(self.written(key))
                if colors[concept] == _OPEN:
                    now = phase == CLOSE and len(key) == k - 1
                    colors[concept] = (
                        _NEW if now else _CLOSED if len(key) < closed_below else _KEYED
                    )
        notes = self._notes(k, phase)
        for concept, text in notes[::-1]:
            lines.setdefault(concept, []).insert(0, text)
        labels = {concept: _label(texts) for concept, texts in lines.items()}
        if phase == DONE:
            return StoryFrame("Finished", self._summary(), colors, [self._all_keys()], labels)
        tables = self._tables(k, phase)
        ringed = [concept for concept, _ in notes]
        title = f"k = {k}: {_TITLES[phase]}"
        return StoryFrame(title, self._caption(k, phase), colors, tables, labels, ringed)

    def _notes(self, k: int, phase: int) -> list[tuple[int, str]]:
        """What is said of the sets in hand, at the concepts that they generate."""
        if phase in (CLOSE, DONE):
            return []
        step, written = self._result.trace[k], self.written
        frequent = [candidate for candidate in step.candidates if candidate.is_frequent]
        if phase == GENERATE:
            said = [(c.items, f"{written(c.items)} ?") for c in frequent]
            said += [(join, f"{written(join)} pruned") for join in step.pruned]
        elif phase == WEIGH:
            said = [(c.items, f"{written(c.items)}: {self._weight(c.weight)}") for c in frequent]
        else:
            said = [(c.items, f"{written(c.items)} no key") for c in frequent if not c.is_key]
        placed = ((self._concept(items), text) for items, text in said)
        return [(concept, text) for concept, text in placed if concept is not None]

    def _candidate_row(self, candidate: Candidate, phase: int) -> Row:
        items, weighed, judged = candidate.items, phase >= WEIGH, phase == KEYS
        weight = self._weight(candidate.weight) if candidate.is_frequent else "−1"
        verdict = "no" if not candidate.is_key else "yes" if candidate.is_frequent else "infrequent"
        cells = [
            self.written(items),
            self._weight(candidate.p_s) if items else "",
            weight if weighed else "",
            verdict if judged else "",
        ]
        look = "faint" if weighed and not candidate.is_frequent else ""
        if judged and candidate.is_frequent:
            look = "good" if candidate.is_key else "bad"
        return Row(cells, self._concept(items) if candidate.is_frequent else None, look)

    def _tables(self, k: int, phase: int) -> list[StepTable]:
        step, written = self._result.trace[k], self.written
        # Among many attributes, the few frequent ones would be lost.
        candidates = step.candidates
        if len(candidates) > 20:
            candidates.sort(key=lambda candidate: not candidate.is_frequent)
        rows = [self._candidate_row(candidate, phase) for candidate in candidates]
        tables = [StepTable(f"Candidates of size {k}", ["X", "X.p_s", "X.s", "key?"], rows)]
        if phase == GENERATE:
            rows = [
                Row([written(join), written(subset)], self._concept(join), "bad")
                for join, subset in step.pruned.items()
            ]
            tables.append(StepTable("Pruned unweighed", ["X", "for its subset"], rows))
        if phase == CLOSE:
            rows = [
                Row([written(key), written(closure)], self._keys[key])
                for key, closure in step.closures.items()
                if key in self._keys
            ]
            tables.append(StepTable(f"Keys of size {k - 1}", ["X", "X.closure"], rows))
        return [table for table in tables if table.rows]

    def _all_keys(self) -> StepTable:
        rows = [
            Row([self.written(key), self._weight(weight), self.written(closure)], self._keys[key])
            for key, (weight, closure) in self._result.keys.items()
        ]
        return StepTable("All keys", ["X", "X.s", "X.closure"], rows)

    def _caption(self, k: int, phase: int) -> str:
        step = self._result.trace[k]
        candidates, counted = step.candidates, plural(len(step.candidates), "candidate")
        if k == 0:
            return (
                "The empty set is always a key, and all objects have it. A key is a set with fewer "
                "objects than each of its subsets; it is written under the concept it generates."
            )
        if phase == GENERATE:
            joining = "Joining keys that differ only in their last attribute leaves "
            made = "Each attribute is a candidate" if k == 1 else joining + counted
            pruned = f", and prunes {len(step.pruned):,} with a subset that is no frequent key"
            more = "X.p_s is the least support among the subsets of X."
            made += pruned if step.pruned else ""
            return f"{made}. {more if candidates else 'No further pass is needed.'}"
        if phase == WEIGH:
            said = f"Pass {k} over the data counts the support X.s of {counted}."
            if all(candidate.is_frequent for candidate in candidates):
                return said
            least = plural(self.lattice.mincount, "object")
            if self.lattice.weighted:
                return f"{said} Below {percent(self.lattice.minsupp)} by weight, it is written −1."
            return f"{said} With fewer than {least}, X.s is written −1."
        if phase == CLOSE:
            new = sum(len(key) == k - 1 for key in _first_keys(self._keys.items()))
            return (
                f"The keys of size {k - 1} are closed from the supports alone: a key gains each "
                "attribute that leaves its support as it is. "
                f"That gives {plural(new, 'new intent')}."
            )
        kept = sum(candidate.is_key and candidate.is_frequent for candidate in candidates)
        return (
            "A candidate is a key if X.s differs from X.p_s. "
            f"That leaves {plural(kept, 'frequent key')} of {counted}."
        )

    def _summary(self) -> str:
        result = self._result
        return (
            f"{plural(len(self.lattice), 'intent')} from {plural(len(self._keys), 'key')}, with "
            f"{plural(result.n_weighed, 'set')} weighed in {plural(result.passes, 'pass')}."
        )


def _first_keys(keys: Iterable[tuple[ItemSet, int]]) -> Iterable[ItemSet]:
    """For each concept, the key by which it was first found."""
    return {concept: key for key, concept in reversed(list(keys))}.values()


def _label(lines: list[str]) -> str:
    more = len(lines) - _LABEL_LINES
    return "\n".join(lines[:_LABEL_LINES]) + (f" +{more:,}" if more > 0 else "")
