"""The single steps of the classic algorithms, by name."""

from dataclasses import dataclass
from typing import Any

type ItemSet = tuple[Any, ...]


@dataclass(frozen=True)
class Attempt:
    """One try of Next-Closure to get from the intent ``current`` to the next.

    ``candidate`` is ``attribute`` with the part of ``current`` before it, and ``count`` its number
    of objects. An infrequent candidate gets no ``closure``. The first attempt closes the empty
    set, and has neither ``current`` nor ``attribute``.
    """

    current: tuple[str, ...] | None
    attribute: str | None
    candidate: tuple[str, ...]
    closure: tuple[str, ...] | None
    count: int
    accepted: bool
    reason: str


@dataclass(frozen=True)
class Candidate:
    """A weighed set. It is a key if its weight differs from ``p_s``, its subsets' least weight."""

    items: ItemSet
    p_s: Any
    weight: Any
    is_key: bool
    is_frequent: bool
