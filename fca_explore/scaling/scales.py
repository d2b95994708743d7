"""The scales of a whole table: choosing them, applying them, showing them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import markup
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, distinct, unknown
from fca_explore.core.threads import n_threads
from fca_explore.kernels.tables import gather_rows
from fca_explore.scaling.column import LONG, Column
from fca_explore.scaling.column_scale import ColumnScale, misfit
from fca_explore.scaling.kinds import BUILDERS, MAX_ATTRIBUTES, Scale, scale_name
from fca_explore.scaling.profile import Profile

MAX_CROSSES = 1_000_000_000
_NAMES = ["auto", *(name for name in BUILDERS if name != "context")]
_BLOCK_CELLS = 1 << 17


def each[T, R](job: Callable[[T], R], things: Iterable[T], n_rows: int) -> list[R]:
    """``job`` on everything; on all cores if the table is long."""
    if n_rows < LONG or n_threads() == 1:
        return [job(thing) for thing in things]
    pool = ThreadPoolExecutor(n_threads())
    try:
        return list(pool.map(job, things))
    finally:
        pool.shutdown(cancel_futures=True)


def fit(column: str, counts: pd.Series, scale: str | Scale | ColumnScale = "auto") -> ColumnScale:
    """Fix a column's scale from its distinct values and their ``counts``, as in value_counts."""
    if isinstance(scale, ColumnScale):
        return scale
    profile, is_set = Profile(column, counts), True
    if isinstance(scale, str):
        name = scale_name(scale)
        if name not in _NAMES:
            raise unknown("scale", scale, _NAMES)
        scale, is_set = Scale(profile.default() if name == "auto" else name), name != "auto"
    try:
        return replace(BUILDERS[scale.name](profile, scale), is_set=is_set).knowing(counts)
    except LimitError:
        raise
    except ValueError as error:
        raise misfit(column, scale.name, error) from None


def _beside(parts: list[tuple[ndarray, Incidence]], n_rows: int) -> Incidence:
    """Row ``i`` joins, part after part, the row ``codes[i]`` of each part's crosses."""
    offsets = np.cumsum([0, *(crosses.n_attributes for _, crosses in parts)]).tolist()
    room = 0
    for codes, crosses in parts:
        sizes = np.diff(crosses.indptr)
        room += n_rows if sizes.max() <= 1 else int(sizes[codes].sum())
    if room > MAX_CROSSES:
        raise LimitError(
            f"These scales give up to {room:,} crosses, and the limit is {MAX_CROSSES:,}. "
            "Use fewer cuts, ignore some columns, or mine the file with fca.scan."
        )
    # All lists in one array. Each part's last row comes first as well, for the code -1.
    tables = [c.take_objects(np.arange(-1, c.n_objects) % c.n_objects) for _, c in parts]
    zero = np.cumsum([1, *(table.n_objects for table in tables)], dtype=np.int64)[:-1]
    starts = np.concatenate([[0], *(np.diff(table.indptr) for table in tables)]).cumsum()
    shifted = [table.indices + offset for table, offset in zip(tables, offsets, strict=False)]
    lists = np.concatenate([*shifted, [0]]).astype(np.int32)
    if n_rows * len(parts) < 10 * LONG:
        levels = np.array([codes for codes, _ in parts], np.int64).reshape(len(parts), n_rows)
        cells = Incidence(starts, lists, offsets[-1]).take_objects((levels.T + zero).ravel())
        return Incidence(
            cells.indptr[len(parts) * np.arange(n_rows + 1)], cells.indices, offsets[-1]
        )
    indptr, indices = np.zeros(n_rows + 1, np.int64), np.empty(room + 1, np.int32)
    step = max(_BLOCK_CELLS // len(parts), 1024) | 16  # not a power of two, which caches dislike
    block = np.empty((len(parts), step), np.int32)
    for start in range(0, n_rows, step):
        for row, (codes, _) in zip(block, parts, strict=True):
            row[: n_rows - start] = codes[start : start + step]
        gather_rows(block, zero, starts, lists, indptr[start : start + step + 1], indices)
    return Incidence(indptr, indices[: indptr[-1]], offsets[-1])


class Scales(Mapping[str, ColumnScale]):
    """How each column of a table became attributes. ``scales[column].name`` is its scale.

    Pass it as ``scales=`` to give new rows the same attributes.

    >>> fca.datasets.load("zoo").scales.to_dataframe().loc["legs", "scale"]
    'nominal'
    """

    def __init__(self, scales: Iterable[ColumnScale], table: pd.DataFrame | None = None) -> None:
        scales = list(scales)
        names = distinct(name for scale in scales for name in scale.attributes)
        if len(names) > MAX_ATTRIBUTES:
            raise LimitError(
                f"These scales give {len(names):,} attributes, and the limit is "
                f"{MAX_ATTRIBUTES:,}. Scale the widest columns with 'bins' or 'ignore'."
            )
        rest = iter(names)
        self._scales = {}
        for scale in scales:
            own = tuple(islice(rest, len(scale.attributes)))
            renamed = scale if own == scale.attributes else replace(scale, attributes=own)
            self._scales[scale.column] = renamed
        self._table = table

    def __getitem__(self, column: str) -> ColumnScale:
        return self._scales[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scales)

    def __len__(self) -> int:
        return len(self._scales)

    def attributes(self) -> Attributes:
        """All attributes, each with its column."""
        names = [name for scale in self.values() for name in scale.attributes]
        return Attributes(
            names, [scale.column for scale in self.values() for _ in scale.attributes]
        )

    def incidence(
        self, table: pd.DataFrame, columns: Mapping[str, Column] | None = None
    ) -> Incidence:
        """The crosses of any rows that have these columns; ``columns`` may hold them encoded."""
        used = [scale for scale in self.values() if scale.attributes]
        for scale in used:
            if scale.column not in table.columns:
                raise unknown("column", scale.column, table.columns)
        columns = columns or {scale.column: Column(table[scale.column]) for scale in used}
        parts = each(lambda scale: scale.apply(columns[scale.column]), used, len(table))
        return _beside(parts, len(table))

    def restrict(self, attributes: Iterable[str], table: pd.DataFrame | None) -> Scales:
        """The scales of a subcontext. A column with no attribute left is ignored."""
        kept = set(attributes)
        return Scales((scale.keeping(kept) for scale in self.values()), table)

    def choices(self, column: str) -> list[str]:
        """The names of the scales that suit a column: its default first, its present one too.

        >>> fca.datasets.load("zoo").scales.choices("hair")
        ['yes/no', 'nominal', 'dichotomic', 'ignore']
        """
        if column not in self:
            raise unknown("column", column, self)
        suitable = []
        if self._table is not None and column in self._table.columns:
            suitable = Profile(column, Column(self._table[column]).counts).suitable()
        return list(dict.fromkeys([*suitable, self[column].name]))

    def to_dataframe(self) -> pd.DataFrame:
        """One row per column: its scale, its attributes, and how many of its cells are missing."""
        table = pd.DataFrame() if self._table is None else self._table
        rows = [
            (scale.name, scale.attributes, Column(table[c]).missing.sum() if c in table else None)
            for c, scale in self.items()
        ]
        index = pd.Index(list(self), name="column")
        return pd.DataFrame(rows, index, ["scale", "attributes", "missing"])

    def _shown(self) -> pd.DataFrame:
        def brief(column: str) -> str:
            names = self[column].attributes
            shown = " | ".join(name.removeprefix(f"{column}: ") for name in names[:6])
            return f"{shown} | ... ({len(names):,} in all)" if len(names) > 6 else shown

        return self.to_dataframe().assign(attributes=[brief(column) for column in self])

    def __repr__(self) -> str:
        return self._shown().to_string(max_rows=60)

    def _repr_html_(self) -> str:
        shown = self._shown().fillna({"missing": ""})
        return markup.table(["column", *shown.columns], shown.itertuples(), 3, named=True)

    def to_json(self) -> list[dict[str, Any]]:
        """Plain lists and dicts for ``json.dump``."""
        return [scale.to_json() for scale in self.values()]

    @classmethod
    def from_json(cls, data: list[dict[str, Any]], table: pd.DataFrame | None = None) -> Scales:
        """The inverse of ``to_json``."""
        try:
            scales = [*map(ColumnScale.from_json, data)]
            for i, (scale, stored) in enumerate(zip(scales, data, strict=True)):
                # The first version did not store this, so the table must tell.
                if "blank_means_no" not in stored and table is not None and scale.column in table:
                    scales[i] = scale.knowing(Column(table[scale.column]).counts)
            return cls(scales, table)
        except (LookupError, TypeError, OverflowError) as error:
            raise ValueError("These are not scales as to_json gives them.") from error
