"""From what a user hands to ``fca.scan`` to its surveyed rows."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fca_explore.core.names import unknown
from fca_explore.formats.source import ReadOptions
from fca_explore.scaling import contexts
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.files import find_files
from fca_explore.streaming.rows import ScannedRows
from fca_explore.streaming.stream import Stream
from fca_explore.streaming.survey import Choices, survey
lazy from fca_explore.streaming.csv_stream import CsvStream
lazy from fca_explore.streaming.dask_stream import DaskStream
lazy from fca_explore.streaming.parquet_stream import ParquetStream, is_parquet

CSV_OPTIONS = ("kind", "header", "skip", "separator", "decimal", "dayfirst", "encoding")


def _stream(source: Any, options: ReadOptions) -> Stream:
    if hasattr(source, "__dask_graph__") and hasattr(source, "columns"):
        stream: Stream = DaskStream(source)
    else:
        files = find_files(source)
        if not is_parquet(files[0]):
            return CsvStream(files, options)
        folder = (
            Path(source).expanduser().absolute() if isinstance(source, str | os.PathLike) else None
        )
        stream = ParquetStream(files, folder if folder and folder.is_dir() else None)
    for name in CSV_OPTIONS:
        if getattr(options, name) is not None:
            raise ValueError(f"{name}= is for CSV files. Leave it out for {stream.name}.")
    return stream


def scanned(source: Any, options: ReadOptions, memory: int) -> ScannedRows:
    stream, scales = _stream(source, options), options.scales
    if isinstance(scales, Scales):
        chosen: Mapping[str, contexts.Choice] = {
            c: scales.get(c, ColumnScale.ignoring(c)) for c in stream.columns
        }
        for column, scale in scales.items():
            if scale.attributes and column not in chosen:
                raise unknown("column", column, stream.columns)
    else:
        chosen = contexts.by_column(scales, stream.columns)
    named = scales if isinstance(scales, Mapping) else None
    found = survey(stream, Choices(chosen, named, options.objects), memory)
    rows = ScannedRows.surveyed(stream, found, memory)
    stream.warn(stacklevel=3)
    return rows
