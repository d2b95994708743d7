"""The classic algorithms on a context, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fca_explore.algorithms.next_closure import context_attempts
from fca_explore.algorithms.titanic_lattice import count_rows, support_levels
from fca_explore.api.cross_table import CrossTable
from fca_explore.api.display import plural
from fca_explore.api.titanic_result import TitanicResult
from fca_explore.core.threshold import Threshold
from fca_explore.kernels.next_closure import ACCEPTED, INFREQUENT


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


class ContextTraces(CrossTable):
    """The classic algorithms on a context, step by step."""

    def titanic(
        self, minsupp: float | None = None, *, mincount: int | None = None
    ) -> TitanicResult:
        """TITANIC as the paper runs it, with its keys, passes and ``trace``. Weights are counts.

        >>> ctx = fca.datasets.load("ten_mushrooms")
        >>> ctx.project(ctx.attributes[:5]).titanic()
        <TITANIC: 12 closed sets, 14 keys, 19 sets weighed in 3 passes>
        """
        n_objects, n_attributes = self.shape
        least = Threshold.parse(minsupp, mincount).count(n_objects)
        rows = self._incidence.packed_rows(np.arange(n_attributes))
        levels = list(
            support_levels(n_attributes, n_objects, lambda sets: count_rows(sets, rows), least)
        )
        return TitanicResult(self._attributes.array, levels, len(levels) - 1, n_objects)

    def next_closure_trace(
        self, minsupp: float | None = None, *, mincount: int | None = None
    ) -> Iterator[Attempt]:
        """Next-Closure's attempts, lazily. The accepted closures are the intents in lectic order.

        >>> ctx = fca.Context([[1, 1], [1, 0], [0, 0]], attributes="ab")
        >>> [(step.attribute, step.closure, step.accepted) for step in ctx.next_closure_trace()]
        [(None, (), True), ('b', ('a', 'b'), False), ('a', ('a',), True), ('b', ('a', 'b'), True)]
        """
        return self._attempts(Threshold.parse(minsupp, mincount).count(self.shape[0]))

    def _attempts(self, least: int) -> Iterator[Attempt]:
        names, everything = self._attributes.array, np.arange(self.shape[1])
        held, current = np.zeros(len(names), np.bool_), None
        for closures, notes in context_attempts(self._incidence, everything, least, True):
            for closed, (m, count, verdict) in zip(closures, notes.tolist(), strict=True):
                attribute = None if current is None else names[m]
                candidate = tuple(names[held & (everything < m) | (everything == m)])
                closure = None if verdict == INFREQUENT else tuple(names[closed])
                if verdict == INFREQUENT:
                    reason = f"infrequent: {plural(count, 'object')}, fewer than {least:,}"
                elif verdict != ACCEPTED:
                    reason = f"adds {names[closed & ~held][0]}, which comes before {attribute}"
                else:
                    reason = "the first intent" if current is None else "adds nothing earlier"
                accepted = verdict == ACCEPTED
                yield Attempt(current, attribute, candidate, closure, count, accepted, reason)
                if accepted:
                    held, current = closed, closure
