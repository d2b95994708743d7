"""A run of an algorithm, told in frames. Concepts are named by their index in the lattice."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import ClassVar, NamedTuple

from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.core.errors import LimitError
from fca_explore.core.wording import braces

MAX_CONCEPTS = 300
_SHORT_NAME = 3


class Hue:
    UNSEEN, BLUE, ORANGE, GREEN, RED = "#d5d9e0", "#0072b2", "#e69f00", "#009e73", "#d55e00"


class Row(NamedTuple):
    """``look`` is "good", "bad" or "faint"; the ``current`` row is scrolled into view."""

    cells: Sequence[object]
    concept: int | None = None
    look: str = ""
    current: bool = False


class StepTable(NamedTuple):
    title: str
    header: Sequence[object]
    rows: Sequence[Row]
    kind: str = ""


@dataclass(frozen=True)
class StoryFrame:
    """One step. ``colors`` has a colour or a category of the story's palette for each concept."""

    title: str
    caption: str
    colors: Sequence[str]
    tables: Sequence[StepTable] = ()
    labels: dict[int, str] = field(default_factory=dict)
    ringed: Sequence[int] = ()
    edge: Sequence[int] = ()
    collapsed: Lattice | None = None
    """Drawn in place of the story's lattice; it is a projection of that."""


class Letters:
    """Writes sets with a letter for each long name, as papers and blackboards do."""

    def __init__(self, attributes: Sequence[str], wanted: Sequence[str] = ()) -> None:
        free = [letter for letter in ascii_lowercase if letter not in attributes]
        long = [name for name in wanted if len(name) > _SHORT_NAME]
        self.letters: dict[str, str] = {}
        for name in long if len(long) <= len(free) else ():
            value = name.rpartition(": ")[2].lower()
            initials = [word[0] for word in value.split()[::-1]]
            letter = next(sign for sign in (*initials, *value, *free) if sign in free)
            free.remove(letter)
            self.letters[name] = letter

    def one(self, name: str) -> str:
        return self.letters.get(name, name)

    def __call__(self, names: Iterable[str]) -> str:
        short = tuple(map(self.one, names))
        return braces(short) if short else "∅"


class Story(ABC):
    name: str
    palette: ClassVar[dict[str, str] | None] = None

    def __init__(self, lattice: Lattice, letters: bool) -> None:
        if len(lattice) > MAX_CONCEPTS:
            raise _too_many()
        if not len(lattice):
            raise ValueError("No concept is frequent, so there are no steps. Lower the threshold.")
        self.lattice, self.frequent = lattice, list(lattice.attribute_counts.index)
        self.written = Letters(lattice.attributes, self.frequent if letters else ())

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def frame(self, step: int) -> StoryFrame: ...

    def fullest_labels(self) -> dict[int, str]:
        """The labels that the layout leaves room for."""
        return self.frame(len(self) - 1).labels


def _too_many() -> LimitError:
    return LimitError(
        f"A step-through follows up to {MAX_CONCEPTS} concepts, and this lattice has more. "
        "Use a higher minsupp, or fewer attributes with project([...])."
    )


def followable(context: Context, minsupp: float | None) -> Lattice:
    try:
        return context.lattice(minsupp, max_concepts=MAX_CONCEPTS)
    except LimitError:
        raise _too_many() from None
