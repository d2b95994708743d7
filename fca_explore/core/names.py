"""The names of objects and attributes, and how what a user types is matched to them."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import compress, islice, pairwise, repeat
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.core.incidence import Incidence
from fca_explore.core.wording import listed

_SUGGEST_AMONG = 20_000

type OneOrMore = str | int | Iterable[object]
"""One name or several. Names that are not text are read as text."""


def distinct(names: Iterable[object]) -> tuple[str, ...]:
    """The names as text; a repeat of ``a`` becomes ``a (2)``, and so on."""
    texts = tuple(map(str, names))
    taken = set(texts)
    if len(taken) == len(texts):
        return texts
    uses: dict[str, int] = {}
    result = []
    for text in texts:
        name = text
        uses[text] = uses.get(text, 0) + 1
        if uses[text] > 1:
            while (name := f"{text} ({uses[text]})") in taken:
                uses[text] += 1
            taken.add(name)
        result.append(name)
    return tuple(result)


def unknown(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """The error for a name that is not among ``known``, with the nearest ones."""
    folded = {other.casefold(): other for other in islice(known, _SUGGEST_AMONG)}
    typed = str(name).casefold()
    near = get_close_matches(typed, folded, n=3) or [other for other in folded if typed in other]
    if near:
        hint = f"Did you mean {' or '.join(repr(folded[other]) for other in near[:3])}?"
    else:
        hint = f"Known: {listed(map(repr, folded.values()), 6) or 'none'}."
    return ValueError(f"There is no {kind} {name!r}. {hint}")


def as_names(names: OneOrMore) -> list[str]:
    """One name or several, as a list of texts."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [str(names)]
    return [*map(str, names)]


class Names:
    """Distinct texts in a fixed order. They are made on first use: a million rows need none."""

    kind = "object"

    def __init__(self, source: Any) -> None:
        """``source`` is any sized collection that will not change, such as a range or an Index."""
        self._source, self._are_numbers = source, isinstance(source, range)

    def __len__(self) -> int:
        return len(self._source)

    @cached_property
    def all(self) -> tuple[str, ...]:
        return distinct(self._source)

    @cached_property
    def array(self) -> ndarray:
        """The names in an object array, for indexing with arrays."""
        return np.array(self.all, dtype=object)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.all)}

    def at(self, indices: ndarray) -> tuple[str, ...]:
        if self._are_numbers:
            return tuple(str(self._source[i]) for i in indices.tolist())
        return tuple(self.array[indices])

    def tuples(self, sets: Incidence) -> list[tuple[str, ...]]:
        """The names in each row of ``sets``."""
        flat = tuple(self.array[sets.indices].tolist())
        return [flat[start:end] for start, end in pairwise(sets.indptr.tolist())]

    def locate(self, names: OneOrMore) -> ndarray:
        """The ascending indices of one name or several."""
        try:
            return np.array(sorted({self.index[name] for name in as_names(names)}), np.int64)
        except KeyError as error:
            raise unknown(self.kind, error.args[0], self.all) from None

    def take(self, indices: ndarray) -> Names:
        """The names at distinct ``indices``."""
        source = self._source
        if not self._are_numbers:
            return Names(self.array[indices])
        is_range = isinstance(source, range)
        taken = Names(source.start + source.step * indices if is_range else source[indices])
        taken._are_numbers = True
        return taken


class Attributes(Names):
    """Attribute names, each with the table column that it was scaled from, or None."""

    kind = "attribute"

    def __init__(self, source: Any, columns: Sequence[str | None] | None = None) -> None:
        super().__init__(source)
        self.columns = (None,) * len(source) if columns is None else tuple(columns)

    @cached_property
    def by_column(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for i, column in enumerate(self.columns):
            if column is not None:
                groups.setdefault(column, []).append(i)
        return groups

    def names_by_column(self) -> dict[str, tuple[str, ...]]:
        return {column: self.at(np.array(found)) for column, found in self.by_column.items()}

    def locate_with_columns(self, names: OneOrMore) -> ndarray:
        """Like ``locate``, but a column's name stands for all its attributes."""
        listed_names = as_names(names)
        found = np.fromiter(map(self.index.get, listed_names, repeat(-1)), np.int64)
        marks = np.zeros(len(self), np.bool_)
        marks[found[found >= 0]] = True
        for name in compress(listed_names, (found < 0).tolist()):
            if name not in self.by_column:
                raise unknown("attribute or column", name, [*self.by_column, *self.all])
            marks[self.by_column[name]] = True
        return np.flatnonzero(marks)

    def take(self, indices: ndarray) -> Attributes:
        return Attributes(self.at(indices), [self.columns[i] for i in indices.tolist()])
