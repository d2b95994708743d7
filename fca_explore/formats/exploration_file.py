"""A saved attribute exploration: one JSON object, described in ``docs/exploration.md``."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from fca_explore.core.files import atomic_path
from fca_explore.rules.dialogue import Dialogue, Question

FORMAT = "fca-explore exploration"
VERSION = 1

type Set = tuple[str, ...]
type Example = tuple[str, Set]
type Implication = tuple[Set, Set]
type Reply = tuple[Implication, Example | None]


class Record(NamedTuple):
    """What an exploration started from, the answers given, and those taken back."""

    attributes: Set
    examples: list[Example]
    background: list[Implication]
    answers: list[Reply]
    undone: list[Reply]


def _record(dialogue: Dialogue) -> Record:
    replies: list[Reply] = [(given.question, given.counterexample) for given in dialogue.answers]
    given, undone = replies[: dialogue.place], replies[dialogue.place :]
    return Record(dialogue.attributes, [*dialogue.first], [*dialogue.background], given, undone)


def resume(dialogue: Dialogue, record: Record, path: Path) -> None:
    """Give the saved answers again, so that each is checked as it was the first time."""
    parts = zip(
        ("attributes", "first examples", "background"), _record(dialogue), record, strict=False
    )
    for part, own, saved in parts:
        if own != saved:
            raise ValueError(
                f"{path} holds an exploration that differs in its {part}, and is left as it "
                "is. Resume it with fca.Exploration.load, or give another path."
            )
    for number, (question, against) in enumerate(record.answers + record.undone, 1):
        try:
            if question != dialogue.question:
                raise ValueError(f"It is about {Question(*question)}, which is not asked then.")
            dialogue.give(against and dialogue.checked(*against))
        except ValueError as error:
            raise ValueError(f"{path} is damaged at answer {number}. {error}") from None
    dialogue.place = len(record.answers)


def encode(dialogue: Dialogue) -> bytes:
    record = _record(dialogue)

    def example(named: Example) -> dict[str, Any]:
        return {"name": named[0], "attributes": named[1]}

    def implication(sides: Implication) -> dict[str, Any]:
        return {"premise": sides[0], "conclusion": sides[1]}

    def reply(given: Reply) -> dict[str, Any]:
        return implication(given[0]) | {"counterexample": given[1] and example(given[1])}

    data = {
        "format": FORMAT,
        "version": VERSION,
        "attributes": record.attributes,
        "examples": [*map(example, record.examples)],
        "background": [*map(implication, record.background)],
        "answers": [*map(reply, record.answers)],
        "undone": [*map(reply, record.undone)],
    }
    return (json.dumps(data, indent=1) + "\n").encode()


def _typed(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.60} is not a {'text' if kind is str else 'list'}")
    return value


def _set(value: Any) -> Set:
    return tuple(_typed(name, str) for name in _typed(value, list))


def _example(value: Any) -> Example:
    return _typed(value["name"], str), _set(value["attributes"])


def _implication(value: Any) -> Implication:
    return _set(value["premise"]), _set(value["conclusion"])


def _reply(value: Any) -> Reply:
    against = value["counterexample"]
    return _implication(value), None if against is None else _example(against)


def decode(content: bytes, path: Path) -> Record:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a saved exploration, or is damaged: {error}.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f"{path} is not a saved exploration. For a context use fca.read_context.")
    if data.get("version") != VERSION:
        raise ValueError(
            f"{path} has format version {data.get('version')!r:.20}, and this fca-explore reads "
            f"version {VERSION}. Upgrade fca-explore."
        )
    try:
        return Record(
            _set(data["attributes"]),
            [*map(_example, _typed(data["examples"], list))],
            [*map(_implication, _typed(data["background"], list))],
            [*map(_reply, _typed(data["answers"], list))],
            [*map(_reply, _typed(data["undone"], list))],
        )
    except KeyError as error:
        raise ValueError(f"{path} is damaged: an entry {error} is missing.") from None
    except TypeError as error:
        raise ValueError(f"{path} is damaged: {error}.") from None


def write(content: bytes, path: str | os.PathLike[str]) -> None:
    """The answers are on the disk before the file that held the earlier ones is given up."""
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


class Autosave:
    """A file that one exploration keeps up to date, unless something else has written to it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()
        self.content = self._read()
        self._behind = False

    def _read(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    @property
    def is_current(self) -> bool:
        """Whether the last write succeeded, and nothing else has changed the file since."""
        try:
            return not self._behind and self._read() == self.content
        except OSError:
            return False

    def write(self, content: bytes) -> None:
        self._behind = True
        if self._read() not in (None, self.content):
            raise FileExistsError(
                f"{self.path.name} was changed by another exploration or program, and is left as "
                "it is. The answers given here are not saved: save them under another name."
            )
        write(content, self.path)
        self.content, self._behind = content, False
