"""The questions of attribute exploration (Ganter), with background implications (Stumme).

The next question is about the first set, in lectic order, that respects all known implications
and is no intent of the examples. Answers never disturb the sets before it, so the search resumes
where it stopped. A set of attributes is a Python integer whose highest bit is the first attribute,
which makes lectic order numeric order.
"""

from functools import reduce
from itertools import compress
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.progress import Progress

MAX_INTENTS = 5_000_000
"""The most intents passed between one question and the next."""
_DIGITS = bytes.maketrans(b"01", b"\0\1")


def flags(bits: int, n_attributes: int) -> bytes:
    """For each attribute, whether the set holds it."""
    return bin(bits | 1 << n_attributes)[3:].encode().translate(_DIGITS)


class Family(NamedTuple):
    """Numbered sets, kept by attribute: ``holders[m]`` has a bit for each set that holds ``m``."""

    holders: list[int]
    size: int = 0

    @classmethod
    def of(cls, sets: list[int], n_attributes: int) -> Family:
        marks = b"".join(flags(bits, n_attributes) for bits in sets)
        columns = bitsets.pack(np.frombuffer(marks, np.bool_).reshape(len(sets), n_attributes).T)
        return cls([int.from_bytes(column.tobytes(), "little") for column in columns], len(sets))

    def plus(self, added: int) -> Family:
        own, marks = 1 << self.size, flags(added, len(self.holders))
        pairs = zip(self.holders, marks, strict=True)
        return Family([old | own if held else old for old, held in pairs], self.size + 1)

    def containing(self, subset: int) -> int:
        chosen = compress(self.holders, flags(subset, len(self.holders)))
        return reduce(and_, chosen, (1 << self.size) - 1)

    def meeting(self, attributes: int) -> int:
        return reduce(or_, compress(self.holders, flags(attributes, len(self.holders))), 0)


class Knowledge(NamedTuple):
    """Examples, and implications that they all respect. ``bits`` has each attribute's bit."""

    examples: Family
    premises: Family
    conclusions: Family
    bits: list[int]

    @classmethod
    def of(cls, rows: list[int], n_attributes: int) -> Knowledge:
        """These examples, and no implication."""
        empty, bits = Family([0] * n_attributes), [1 << m for m in reversed(range(n_attributes))]
        return cls(Family.of(rows, n_attributes), empty, empty, bits)

    def with_example(self, row: int) -> Knowledge:
        return self._replace(examples=self.examples.plus(row))

    def with_implication(self, premise: int, conclusion: int) -> Knowledge:
        sides = self.premises.plus(premise), self.conclusions.plus(conclusion)
        return Knowledge(self.examples, *sides, self.bits)

    def _without(self, attributes: int) -> int:
        return attributes ^ (1 << len(self.bits)) - 1

    def possible(self, attributes: int) -> int:
        """The closure in the examples: all that ``attributes`` may yet imply."""
        having = self.examples.containing(attributes)
        return sum(compress(self.bits, [held & having == having for held in self.examples.holders]))

    def broken_by(self, row: int) -> int | None:
        """The number of the first implication that an object with ``row`` would break."""
        lacking = self._without(row)
        broken = self.conclusions.meeting(lacking) & ~self.premises.meeting(lacking)
        return (broken & -broken).bit_length() - 1 if broken else None

    def _closed_after(self, current: int) -> int | None:
        """Next-Closure's step, for the closure under the implications.

        An implication is blocked if its premise has an attribute that the set lacks, and offends
        if its conclusion has one that comes before the attribute tried. Both are summed once over
        the earlier attributes, for all the tries.
        """
        premises, conclusions, bits = self.premises.holders, self.conclusions.holders, self.bits
        tries, blocked, offending = [], 0, 0
        for m in compress(range(len(bits)), flags(self._without(current), len(bits))):
            tries.append((m, blocked, offending))
            blocked |= premises[m]
            offending |= conclusions[m]
        later, summed = 0, len(bits)
        for m, blocked, offending in reversed(tries):
            later, summed = reduce(or_, premises[m + 1 : summed], later), m + 1
            lacking, waiting = [*range(m + 1, len(bits))], blocked | later
            while not offending & ~waiting:
                applying = ~waiting
                left = [other for other in lacking if not conclusions[other] & applying]
                if len(left) == len(lacking):
                    return (current | 2 * bits[m] - 1) - sum([bits[other] for other in left])
                lacking, waiting = left, reduce(or_, [premises[other] for other in left], blocked)
        return None

    def next_question(self, start: int) -> tuple[int, int] | None:
        """The first premise from ``start`` on that has a question, with its ``possible``."""
        current = start if self.broken_by(start) is None else self._closed_after(start)
        with Progress("Looking for the next question", "intents") as progress:
            for passed in range(MAX_INTENTS):
                if current is None:
                    return None
                if (closure := self.possible(current)) != current:
                    return current, closure
                current = self._closed_after(current)
                progress.update(passed)
        raise LimitError(
            f"The examples have more than {MAX_INTENTS:,} intents before the next question, which "
            "is the limit. Explore fewer attributes at a time."
        )
