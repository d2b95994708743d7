"""Functional dependencies, candidate keys and closed column sets of a coded table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.progress import Progress
from fca_explore.core.threads import run_tasks
from fca_explore.kernels.dependencies import determine


@dataclass(frozen=True, eq=False)
class Relation:
    """A table as one row of uint32 ``codes`` for each column; each code is below the row count."""

    codes: ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, missing_equal: bool) -> Relation:
        codes = np.empty(table.shape[::-1], np.uint32)
        for k, (name, cells) in enumerate(table.items()):
            try:
                coded, values = pd.factorize(cells)
            except TypeError, NotImplementedError:
                raise ValueError(
                    f"The cells of column {name!r} cannot be compared, as lists cannot. "
                    "Turn them into tuples or text, or drop the column."
                ) from None
            missing = np.flatnonzero(coded < 0)
            coded[missing] = len(values) + (0 if missing_equal else np.arange(len(missing)))
            codes[k] = coded
        return cls(codes)

    @property
    def n_columns(self) -> int:
        return len(self.codes)

    @property
    def n_rows(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def distinct_rows(self) -> ndarray:
        """The first of each group of equal rows."""
        rows = np.zeros((self.n_rows, self.n_columns // 2 * 2 + 2), np.uint32)
        rows[:, : self.n_columns] = self.codes.T
        return bitsets.group(rows.view(np.uint64))[1]

    def numbered(self, rows: ndarray, columns: ndarray) -> ndarray:
        """These rows and columns, and a last column that numbers the rows.

        Codes go by first appearance, so those of the distinct rows stay below their number.
        """
        codes = np.empty((len(columns) + 1, len(rows)), np.uint32)
        for k, column in enumerate(columns):
            self.codes[column].take(rows, out=codes[k])
        codes[-1] = np.arange(len(rows))
        return codes

    def exceptions(self, premise: ndarray, conclusion: ndarray) -> ndarray:
        """The fewest rows without which the dependency holds; on a tie the earlier rows stay."""
        frame = pd.DataFrame(self.codes[[*premise, *conclusion]].T).assign(all=0)
        left = frame.groupby(["all", *range(len(premise))], sort=False).ngroup().to_numpy()
        both = frame.groupby(list(frame.columns), sort=False).ngroup().to_numpy()
        usual = pd.Series(np.bincount(both)[both]).groupby(left).idxmax().to_numpy(np.int64)
        return np.flatnonzero(both != both[usual[left]])


@dataclass(frozen=True)
class Dependencies:
    """Packed premises, the column that each determines, and how many rows must go for that."""

    premises: ndarray
    conclusions: ndarray
    errors: ndarray

    def sorted(self, n_columns: int) -> tuple[Incidence, ndarray, ndarray]:
        """The three fields, with premises as lists: the shortest first, then in column order."""
        order = _reading_order(self.premises, self.conclusions)
        return _lists(self.premises[order], n_columns), self.conclusions[order], self.errors[order]


def _lists(sets: ndarray, n_columns: int) -> Incidence:
    return Incidence(*bitsets.to_lists(sets, np.arange(n_columns)), n_columns)


def _reading_order(sets: ndarray, *ties: ndarray) -> ndarray:
    n_bits = 64 * sets.shape[1]
    mirrored = bitsets.move_bits(sets, n_bits - 1 - np.arange(n_bits), n_bits)
    return np.lexsort([*ties, *~mirrored.T, bitsets.sizes(sets)])


def _search(
    relation: Relation, tolerance: int, limit: int, keys: bool = False, witnesses: bool = False
) -> tuple[ndarray, ndarray, ndarray] | None:
    """The kernel's sets, their target columns and their two further words, in the table's terms."""
    n_columns, width = relation.n_columns, bitsets.n_words(relation.n_columns)
    rows = np.arange(relation.n_rows) if tolerance else relation.distinct_rows
    # Columns with few values come first: they give the smallest difference sets.
    order = np.argsort(relation.codes.max(axis=1, initial=0), kind="stable")
    aims = np.array([n_columns]) if keys else np.arange(n_columns)
    with Progress("Searching", "keys" if keys else "dependencies") as progress:
        parts = run_tasks(
            determine,
            (relation.numbered(rows, order), n_columns, aims, tolerance, witnesses),
            len(aims),
            np.dtype((np.uint64, (width + 2,))),
            limit,
            progress,
            brief=len(rows) << n_columns <= 1 << 16,
        )
    if parts is None:
        return None
    found = np.concatenate([np.empty((0, width + 2), np.uint64), *parts])
    targets = np.append(order, -1)[aims].repeat([len(part) for part in parts])
    sets = bitsets.move_bits(found[:, :width], order, n_columns)
    return sets, targets, found[:, width:].astype(np.int64)


def minimal_dependencies(relation: Relation, tolerance: int, limit: int) -> Dependencies | None:
    """Those that hold without at most ``tolerance`` rows, or None if they exceed ``limit``."""
    found = _search(relation, tolerance, limit)
    return found and Dependencies(found[0], found[1], found[2][:, 0])


def minimal_keys(relation: Relation, limit: int) -> Incidence | None:
    """The minimal sets of columns that determine all columns."""
    found = _search(relation, 0, limit, keys=True)
    return found and _lists(found[0][_reading_order(found[0])], relation.n_columns)


def irreducible_agree_sets(relation: Relation, limit: int) -> tuple[Incidence, ndarray] | None:
    """The closed sets that all others are intersections of, and two rows that agree on each.

    They are the maximal sets that fail to determine some column.
    """
    found = _search(relation, 0, limit, witnesses=True)
    if found is None:
        return None
    differences, targets, pairs = found
    agreeing = ~bitsets.unpack(differences, relation.n_columns)
    agreeing[np.arange(len(targets)), targets] = False
    sets = bitsets.pack(agreeing)
    first = bitsets.group(sets)[1]
    pairs = np.sort(relation.distinct_rows[pairs[first]], axis=1)
    order = np.lexsort(pairs.T[::-1])
    return _lists(sets[first[order]], relation.n_columns), pairs[order]
