"""The scales of a whole table: choosing them, applying them, showing them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from fca_explore.core import markup
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, distinct, unknown
from fca_explore.scaling.column import Column, each
from fca_explore.scaling.column_scale import ColumnScale, misfit
from fca_explore.scaling.kinds import BUILDERS, MAX_ATTRIBUTES, Scale, scale_name
from fca_explore.scaling.profile import Profile
from fca_explore.scaling.side_by_side import side_by_side

_NAMES = ["auto", *(name for name in BUILDERS if name != "context")]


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
        return side_by_side(parts, len(table))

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
