"""Lists of items as an incidence, in memory that follows the number of items bought."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.values import is_missing, label

_REPORT_EVERY = 4096


def _name(item: object) -> str:
    if type(item) is str:
        return item
    if isinstance(item, float | np.floating) or is_missing(item):
        return label(item)
    return str(item)


def _listed(basket: object) -> list[object]:
    if isinstance(basket, set | frozenset):
        return sorted(basket, key=str)  # a set's own order changes from run to run
    if isinstance(basket, Iterable) and not isinstance(basket, str | bytes):
        return basket.tolist() if isinstance(basket, np.ndarray) else list(basket)
    if is_missing(basket):
        return []
    raise ValueError(
        f"A basket is a list of items, not {basket!r}. "
        "Split a text first, as in line.split(','), or put a single item in a list."
    )


class _Items(dict[object, int]):
    """Each item's number, or -1. Different items with one name share it."""

    def __init__(self, name: Callable[[Any], str]) -> None:
        self._name, self.numbers = name, {"": -1}

    def __missing__(self, item: object) -> int:
        self[item] = self.numbers.setdefault(self._name(item), len(self.numbers) - 1)
        return self[item]


def collect(
    baskets: Iterable[object], name: Callable[[Any], str] = _name
) -> tuple[Incidence, tuple[str, ...]]:
    """The crosses, and the items' names as they first appear. An empty name is no item."""
    if isinstance(baskets, str | bytes) or not isinstance(baskets, Iterable):
        raise ValueError(
            f"Expected baskets of items, not {baskets!r}. For a file use read_context."
        )
    items = _Items(name)
    sizes, held = array("i"), array("i")
    with Progress("Reading", "baskets") as progress:
        for basket in baskets:
            before = len(held)
            try:
                held.extend(
                    map(items.__getitem__, basket if type(basket) is list else _listed(basket))
                )
            except TypeError as error:
                raise ValueError(
                    f"An item of basket {len(sizes)} is no text, number or tuple: {error}."
                ) from None
            sizes.append(len(held) - before)
            if not len(sizes) % _REPORT_EVERY:
                progress.update(len(sizes))
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), np.asarray(sizes))
    columns, names = np.asarray(held), tuple(items.numbers)[1:]
    named = columns >= 0
    return Incidence.from_pairs(rows[named], columns[named], (len(sizes), len(names))), names
