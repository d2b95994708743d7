"""Lattices of data that is larger than memory."""

from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.comparison import comparisons
from fca_explore.algorithms.found import Found
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.limits import concept_limit, search_iceberg
from fca_explore.api.context import Context
from fca_explore.api.findings import Findings
from fca_explore.api.lattice import Lattice
from fca_explore.api.scales import checked_scales
from fca_explore.core.concepts import Concepts
from fca_explore.core.conditions import callers_variables, parse
from fca_explore.core.errors import LimitError
from fca_explore.core.names import OneOrMore, unknown
from fca_explore.core.threshold import Threshold, support
from fca_explore.core.wording import plural, population
from fca_explore.formats.reading import check_options
from fca_explore.formats.source import ReadOptions
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.population import ScannedPopulation
from fca_explore.streaming.rows import ScannedRows
from fca_explore.streaming.sources import CSV_OPTIONS, scanned

MEMORY = 1 << 28


class Scan:
    """A scaled table that stays in its files or on its cluster. Get one from ``fca.scan``.

    It is mined, selected and projected like a ``Context``, and reads the data when it must.
    """

    def __init__(self, rows: ScannedRows, kept: ndarray) -> None:
        self._rows, self._kept = rows, kept
        self._data = ScannedPopulation(rows, kept)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attribute names, in the input's order."""
        return self._data.attributes.all

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The attributes that each column of the many-valued table was scaled to."""
        return self._data.attributes.names_by_column()

    @property
    def scales(self) -> Scales:
        """How each column was scaled. As ``scales=`` it gives other rows the same attributes."""
        return self._rows.scales.restrict(self.attributes, None)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of attributes."""
        return self._data.shape

    @property
    def attribute_counts(self) -> pd.Series:
        """For each attribute, the number of rows that have it."""
        return pd.Series(self._rows.totals[1][self._kept], self.attributes, name="count")

    @property
    def attribute_supports(self) -> pd.Series:
        """For each attribute, its share of the rows, or of their weight."""
        total, weights = self._rows.weights
        return pd.Series(support(weights[self._kept], total), self.attributes, name="support")

    @property
    def weighted(self) -> bool:
        """Whether supports follow weights. Counts are always rows."""
        return self._rows.weighted

    @property
    def notes(self) -> tuple[str, ...]:
        """What reading, scaling and selecting decided, and what they left out."""
        return self._rows.stream.notes + self._rows.remarks.notes

    @property
    def passes(self) -> int:
        """How often the data has been read to its end, by this scan and those related to it."""
        return self._rows.stream.passes

    def lattice(
        self,
        minsupp: float | None = None,
        *,
        mincount: int | None = None,
        max_concepts: int | None = None,
    ) -> Lattice:
        """The lattice that ``Context.lattice`` gives for the same rows, but without objects."""
        threshold = Threshold.parse(minsupp, mincount)
        total, sizes = self._rows.totals if threshold.by_rows else self._rows.weights
        least = threshold.count(total)
        limit = concept_limit(int((sizes[self._kept] >= least).sum()), max_concepts)
        concepts = self._rows.mine(self._kept, least, limit, threshold.by_rows)
        if concepts is None:
            raise LimitError(
                f"This lattice has more than {limit:,} concepts, the limit. Raise minsupp, let "
                "scan.largest_iceberg(n) find a threshold, or raise the limit with max_concepts=."
            )
        return self._lattice(self._rows.weighed(self._kept, concepts), threshold)

    def largest_iceberg(self, max_concepts: int) -> Lattice:
        """The iceberg with the lowest threshold that has at most ``max_concepts`` concepts."""
        size, mine = concept_limit(0, max_concepts), partial(self._rows.mine, self._kept)
        total, weights = self._rows.weights
        least, concepts = search_iceberg(mine, weights[self._kept], total, size)
        concepts = self._rows.weighed(self._kept, concepts)
        return self._lattice(concepts, concepts.threshold_at(least))

    def _lattice(self, concepts: Concepts, threshold: Threshold) -> Lattice:
        data = LatticeData(concepts, self._data.attributes, self.shape[0], threshold, None)
        return Lattice(data, Context._of)

    def project(self, attributes: OneOrMore) -> Scan:
        """The scan of these attributes or columns. A condition can still name any column."""
        return Scan(self._rows, self._kept[self._data.attributes.locate_with_columns(attributes)])

    def select(self, where: str | None = None, *, having: OneOrMore | None = None) -> Scan:
        """The scan of the rows that meet both criteria, with the same attributes.

        Args:
            where: A condition that decides on each row by itself.
            having: Attributes that the rows must all have.
        """
        held = self._kept[self._data.attributes.locate(() if having is None else having)]
        condition = None
        if where is not None and str(where).strip():
            condition = parse(where, callers_variables(), self._rows.scales)
        elif not len(held):
            return self
        return Scan(self._rows.select(condition, held), self._kept)

    def findings(
        self, target: str | None = None, k: int = 10, depth: int = 3, minsupp: float | None = None
    ) -> Findings:
        """What ``Context.findings`` gives for the same rows.

        If the rows do not fit in the scan's ``memory``, each finding takes a pass.
        """
        found = Found.of(self._data, target, k, depth, minsupp, callers_variables())
        return Findings(found, Context._of)

    def compare(self, condition: str, against: str | None = None) -> pd.DataFrame:
        """What ``Context.compare`` gives for the same rows."""
        return comparisons(self._data, [condition], against, callers_variables())[0]

    def __repr__(self) -> str:
        rows = f"{population(self.shape[0], self.weighted, 'row')}{self._rows.remarks}"
        return f"<Scan of {self._rows.stream.name}: {rows}, {plural(self.shape[1], 'attribute')}>"


def scan(
    source: Any,
    scales: Any = None,
    *,
    objects: str | bool | None = None,
    weights: str | None = None,
    memory: int = MEMORY,
    **csv_options: Any,
) -> Scan:
    """Read a table in batches, and fix its scales over all rows. The rows are not kept.

    Args:
        source: Parquet or CSV files, as a path, a pattern, a folder or a list of those; or a
            Dask DataFrame, which is read where its partitions are.
        scales: As in ``Context.from_dataframe``.
        objects: A column of names, to be left out; False to scale every column.
        weights: The column that says how much each row counts.
        memory: The bytes for distinct rows. Past that, mining takes one pass for each level.
        csv_options: ``header``, ``skip``, ``separator``, ``decimal``, ``dayfirst``, ``encoding``,
            ``footer``, ``missing`` and ``kind``, as in ``read_context``. Other sources take
            ``missing`` too.

    >>> mushrooms = fca.scan(fca.datasets.path("mushroom"))
    >>> mushrooms.lattice(minsupp=0.55)
    <Lattice: 32 concepts at minsupp=0.55, 8,416 objects>
    >>> mushrooms.select("habitat == 'woods'").project(["class", "odor"])
    <Scan of mushroom.csv: 3,160 rows, 11 attributes>
    """
    if wrong := sorted(csv_options.keys() - CSV_OPTIONS):
        raise unknown("option", wrong[0], ("scales", "objects", "weights", "memory", *CSV_OPTIONS))
    if isinstance(memory, bool) or not isinstance(memory, Real) or not 0 <= memory < 2**63:
        raise ValueError(f"memory is a number of bytes, such as 2e9, not {memory!r}.")
    options = ReadOptions(
        objects=objects, scales=checked_scales(scales), weights=weights, **csv_options
    )
    check_options(options)
    rows = scanned(source, options, int(memory))
    return Scan(rows, np.arange(len(rows.scales.attributes())))
