"""Lattices of data that is larger than memory."""

import os
from collections.abc import Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.batch_selection import Condition
from fca_explore.algorithms.limits import concept_limit, search_iceberg
from fca_explore.algorithms.scanning import Rows
from fca_explore.algorithms.stream import Stream
from fca_explore.algorithms.survey import Choices, survey
from fca_explore.api.attributed import Attributed
from fca_explore.api.context_algebra import callers_variables
from fca_explore.api.display import plural
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import check_options
from fca_explore.api.scales import by_column
from fca_explore.core.column_scale import ColumnScale
from fca_explore.core.concepts import Concepts
from fca_explore.core.errors import LimitError
from fca_explore.core.names import unknown
from fca_explore.core.scales import Scales
from fca_explore.core.threshold import Threshold
from fca_explore.formats.source import Options
from fca_explore.formats.stream_files import find_files

MEMORY = 1 << 28
_CSV_OPTIONS = ("kind", "header", "skip", "separator", "decimal", "dayfirst", "encoding")


class Scan(Attributed):
    """A scaled table that stays in its files or on its cluster. Get one from ``fca.scan``.

    It is mined, selected and projected like a ``Context``, and reads the data when it must.
    """

    def __init__(self, rows: Rows, kept: ndarray) -> None:
        self._rows, self._kept = rows, kept
        self._attributes = rows.scales.attributes().take(kept)

    @property
    def scales(self) -> Scales:
        """How each column was scaled. As ``scales=`` it gives other rows the same attributes."""
        return self._rows.scales.restrict(self.attributes, None)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of attributes."""
        return self._rows.totals[0], len(self._kept)

    @property
    def attribute_counts(self) -> pd.Series:
        """For each attribute, the number of rows that have it."""
        return pd.Series(self._rows.totals[1][self._kept], self.attributes, name="count")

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
        count = threshold.count(self.shape[0])
        limit = concept_limit(int((self.attribute_counts >= count).sum()), max_concepts)
        concepts = self._rows.mine(self._kept, count, limit)
        if concepts is None:
            raise LimitError(
                f"This lattice has more than {limit:,} concepts, the limit. Raise minsupp, let "
                "scan.largest_iceberg(n) find a threshold, or raise the limit with max_concepts=."
            )
        return self._lattice(concepts, threshold)

    def largest_iceberg(self, max_concepts: int) -> Lattice:
        """The iceberg with the lowest threshold that has at most ``max_concepts`` concepts."""
        size, mine = concept_limit(0, max_concepts), partial(self._rows.mine, self._kept)
        counts = self.attribute_counts.to_numpy()
        count, concepts = search_iceberg(mine, counts, self.shape[0], size)
        return self._lattice(concepts, Threshold(fixed=count))

    def _lattice(self, concepts: Concepts, threshold: Threshold) -> Lattice:
        return Lattice(concepts, self._attributes, self.shape[0], threshold, None)

    def project(self, attributes: Any) -> Scan:
        """The scan of these attributes or columns. A condition can still name any column."""
        return Scan(self._rows, self._kept[self._attributes.locate_with_columns(attributes)])

    def select(self, where: str | None = None, *, having: Any = None) -> Scan:
        """The scan of the rows that meet both criteria, with the same attributes.

        Args:
            where: A condition in pandas' query syntax that decides on each row by itself.
            having: Attributes that the rows must all have.
        """
        held = self._kept[self._attributes.locate(() if having is None else having)]
        rows, text = self._rows, "" if where is None else where
        if isinstance(text, str) and not text.strip() and not len(held):
            return self
        condition = Condition.of(text, callers_variables(), held, rows.stream.columns, rows.scales)
        return Scan(rows.select(condition), self._kept)

    def __repr__(self) -> str:
        sizes = map(plural, self.shape, ("row", "attribute"), strict=True)
        return f"<Scan of {self._rows.stream.name}: {', '.join(sizes)}>"


def _stream(source: Any, options: Options) -> Stream:
    if hasattr(source, "__dask_graph__") and hasattr(source, "columns"):
        from fca_explore.formats.dask_stream import DaskStream

        stream: Stream = DaskStream(source)
    else:
        from fca_explore.formats.csv_stream import CsvStream
        from fca_explore.formats.parquet_stream import ParquetStream, is_parquet

        files = find_files(source)
        if not is_parquet(files[0]):
            return CsvStream(files, options)
        folder = (
            Path(source).expanduser().absolute() if isinstance(source, str | os.PathLike) else None
        )
        stream = ParquetStream(files, folder if folder and folder.is_dir() else None)
    for name in _CSV_OPTIONS:
        if getattr(options, name) is not None:
            raise ValueError(f"{name}= is for CSV files. Leave it out for {stream.name}.")
    return stream


def scan(
    source: Any,
    scales: Any = None,
    *,
    objects: str | bool | None = None,
    memory: int = MEMORY,
    **csv_options: Any,
) -> Scan:
    """Read a table in batches, and fix its scales over all rows. The rows are not kept.

    Args:
        source: Parquet or CSV files, as a path, a pattern, a folder or a list of those; or a
            Dask DataFrame, which is read where its partitions are.
        scales: As in ``Context.from_dataframe``.
        objects: A column of names, to be left out; False to scale every column.
        memory: The bytes for distinct rows. Past that, mining takes one pass for each level.
        csv_options: ``header``, ``skip``, ``separator``, ``decimal``, ``dayfirst``, ``encoding``
            and ``kind``, as in ``read_context``. The default encoding is UTF-8.

    >>> mushrooms = fca.scan(fca.datasets.path("mushroom"))
    >>> mushrooms.lattice(minsupp=0.55)
    <Lattice: 32 concepts at minsupp=0.55, 8,416 objects>
    >>> mushrooms.select("habitat == 'woods'").project(["class", "odor"])
    <Scan of mushroom.csv: 3,160 rows, 11 attributes>
    """
    for name in csv_options.keys() - _CSV_OPTIONS:
        raise unknown("option", name, ("scales", "objects", "memory", *_CSV_OPTIONS))
    if isinstance(memory, bool) or not isinstance(memory, Real) or not 0 <= memory < 2**63:
        raise ValueError(f"memory is a number of bytes, such as 2e9, not {memory!r}.")
    options = Options(objects=objects, scales=scales, **csv_options)
    check_options(options)
    stream = _stream(source, options)
    if isinstance(scales, Scales):
        chosen = {c: scales.get(c, ColumnScale.ignoring(c)) for c in stream.columns}
        for column, scale in scales.items():
            if scale.attributes and column not in chosen:
                raise unknown("column", column, stream.columns)
    else:
        chosen = by_column(scales, stream.columns)  # type: ignore[assignment]
    named = scales if isinstance(scales, Mapping) else None
    found = survey(stream, Choices(chosen, named, objects), int(memory))
    rows = Rows.surveyed(stream, found, int(memory))
    stream.warn(stacklevel=2)
    return Scan(rows, np.arange(len(found.scales.attributes())))
