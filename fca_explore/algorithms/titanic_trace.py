"""TITANIC's run as the tables of the paper."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.closure_systems import tuples
from fca_explore.algorithms.titanic import TitanicLevel
from fca_explore.core import bitsets
from fca_explore.core.markup import html, table
from fca_explore.core.traces import Candidate, ItemSet
from fca_explore.core.wording import braces, plural

_SHOWN_ROWS = 30


class TitanicStep:
    """Iteration ``k`` of the algorithm. Its parts are put into words on first use."""

    def __init__(self, trace: TitanicTrace, k: int) -> None:
        self._trace, self._items, self.k = trace, trace._items, k
        self._level = trace._levels[k] if k < len(trace._levels) else None
        self._previous = trace._levels[k - 1] if k else None

    @property
    def candidates(self) -> list[Candidate]:
        """The sets of ``k`` items that were weighed (steps 12, 7 and 9)."""
        return self._candidates(slice(None))

    def _candidates(self, some: slice) -> list[Candidate]:
        if (level := self._level) is None:
            return []
        columns = (level.p_s, level.weights, level.is_key, level.is_frequent)
        rows = zip(
            tuples(self._items, level.candidates[some]),
            *(column[some].tolist() for column in columns),
            strict=True,
        )
        return [
            Candidate(items, p_s if items else None, weight, is_key, is_frequent)
            for items, p_s, weight, is_key, is_frequent in rows
        ]

    @property
    def pruned(self) -> dict[ItemSet, ItemSet]:
        """The unweighed joins of two keys, each with a subset that is no frequent key."""
        if self._previous is None:
            return {}
        keys = tuples(self._items, self._previous.candidates[self._previous.kept])
        known = set(keys)
        pruned: dict[ItemSet, ItemSet] = {}
        for _, siblings in groupby(keys, lambda key: key[:-1]):
            for left, right in combinations(siblings, 2):
                join = (*left, right[-1])
                for subset in combinations(join, self.k - 1):
                    if subset not in known:
                        pruned.setdefault(join, subset)
        return pruned

    @property
    def closures(self) -> dict[ItemSet, ItemSet]:
        """The closures of the keys of ``k - 1`` items (step 8); all items if infrequent."""
        return self._closures(slice(None))

    def _closures(self, some: slice) -> dict[ItemSet, ItemSet]:
        if (level := self._previous) is None:
            return {}
        keys, rows = np.flatnonzero(level.is_key)[some], np.cumsum(level.kept) - 1
        everything = tuple(self._items)
        return {
            key: tuple(self._items[bitsets.positions(level.closures[rows[i]])])
            if level.is_frequent[i]
            else everything
            for key, i in zip(tuples(self._items, level.candidates[keys]), keys, strict=True)
        }

    def _tables(self) -> Iterator[tuple[list[str], list[list[str]], int]]:
        """Each table's header, first rows and number of rows left out."""
        first, weight = slice(_SHOWN_ROWS), self._trace._written
        if self._level is not None:
            rows = [
                [
                    braces(c.items),
                    weight(c.p_s, True) if c.items else "",
                    weight(c.weight, c.is_frequent),
                    "yes" if c.is_key else "no",
                ]
                for c in self._candidates(first)
            ]
            yield ["X", "X.p_s", "X.s", "key?"], rows, len(self._level.candidates) - len(rows)
        if self._previous is not None:
            rows = [
                [braces(key), braces(closure)] for key, closure in self._closures(first).items()
            ]
            yield ["X", "X.closure"], rows, int(self._previous.is_key.sum()) - len(rows)

    def __repr__(self) -> str:
        lines = [f"k = {self.k}"]
        for header, rows, more in self._tables():
            widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
            for row in [header, *rows]:
                lines.append("  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
            if more:
                lines.append(f"  and {more:,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        tables = []
        for header, rows, more in self._tables():
            rest = t"<p>and {plural(more, 'more set')}</p>" if more else None
            tables.append(t"<div>{table(header, rows, 1 if len(header) > 2 else 2)}{rest}</div>")
        return html(t'<p><b>k = {self.k}</b></p><div style="display:flex;gap:3em">{tables}</div>')


class TitanicTrace(Sequence[TitanicStep]):
    """The iterations: ``trace[k]`` weighs sets of ``k`` items and closes the keys of ``k - 1``."""

    def __init__(self, items: ndarray, levels: list[TitanicLevel], n_objects: int | None) -> None:
        self._items, self._levels, self._n_objects = items, levels, n_objects

    def _written(self, weight: object, is_frequent: bool) -> str:
        """As in the paper: a support is a fraction, and -1 if it is infrequent."""
        if self._n_objects is None:
            return str(weight) if is_frequent else f"{weight} (infrequent)"
        return f"{weight}/{self._n_objects}" if is_frequent else "-1"

    def __len__(self) -> int:
        return len(self._levels) + bool(self._levels[-1].kept.any())

    def __getitem__(self, k: Any) -> Any:
        return [TitanicStep(self, i) for i in range(len(self))][k]

    def to_dataframe(self) -> pd.DataFrame:
        """One row per weighed set: k, set, p_s, weight, key, frequent and, for a key, closure."""
        closures = {key: closure for step in self for key, closure in step.closures.items()}
        rows = [
            (step.k, c.items, c.p_s, c.weight, c.is_key, c.is_frequent, closures.get(c.items))
            for step in self
            for c in step.candidates
        ]
        columns = ["k", "set", "p_s", "weight", "key", "frequent", "closure"]
        frame = pd.DataFrame(rows, columns=columns, dtype=object)
        return frame.infer_objects().assign(p_s=frame["p_s"])

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(step._repr_html_() for step in self)
