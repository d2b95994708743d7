"""From what a user hands to ``fca.scan`` to its surveyed rows."""

import glob
import os
from collections.abc import Mapping
from pathlib import Path

from fca_explore.core.names import unknown
from fca_explore.formats.source import ReadOptions, Source
from fca_explore.formats.tabular import order_lines, vocabulary
from fca_explore.scaling import contexts
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.frame_stream import FrameStream
from fca_explore.streaming.rows import ScannedRows
from fca_explore.streaming.stream import Batch, Stream
from fca_explore.streaming.survey import Choices, survey
from fca_explore.streaming.weighted_rows import WeightedRows
lazy from fca_explore.streaming.csv_stream import CsvStream
lazy from fca_explore.streaming.dask_stream import DaskStream
lazy from fca_explore.streaming.parquet_stream import ParquetStream, is_parquet

_PATH = str | os.PathLike
CSV_OPTIONS = (
    "kind",
    "header",
    "skip",
    "footer",
    "separator",
    "decimal",
    "dayfirst",
    "encoding",
    "missing",
)


def _matches(source: object) -> list[Path]:
    if not isinstance(source, _PATH):
        raise ValueError(
            "fca.scan takes a path, a pattern, a folder, a list of those, or a Dask DataFrame, "
            f"not a {type(source).__name__}. For a table in memory use Context.from_dataframe."
        )
    path = Path(source).expanduser()
    if path.is_dir():
        # Writers keep their own notes beside the data, as in _SUCCESS and .part-0.crc.
        inside = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        found = [path / file for file in inside if not any(p[0] in "._" for p in file.parts)]
    elif path.exists():
        found = [path]
    else:
        named = glob.glob(str(path), recursive=True)  # noqa: PTH207, as the pattern may be absolute
        found = [file for file in map(Path, named) if file.is_file()]
    if not found:
        raise ValueError(f"There is no file at {str(source)!r}. Check the path or the pattern.")
    return sorted(file.absolute() for file in found)


def _files(sources: object) -> list[Path]:
    """The files for a path, a pattern or a folder, or for a list of those; each one once."""
    sources = sources if isinstance(sources, list | tuple) else [sources]
    if not sources:
        raise ValueError("The list of files to scan is empty.")
    return list(dict.fromkeys(file for source in sources for file in _matches(source)))


def _stream(source: object, options: ReadOptions) -> CsvStream | FrameStream:
    if hasattr(source, "__dask_graph__") and hasattr(source, "columns"):
        stream: DaskStream | ParquetStream = DaskStream(source)
    else:
        files = _files(source)
        if not is_parquet(files[0]):
            return CsvStream(files, options)
        folder = Path(source).expanduser().absolute() if isinstance(source, _PATH) else None
        stream = ParquetStream(files, folder if folder and folder.is_dir() else None)
    for name in CSV_OPTIONS:
        is_for_all = name == "missing" or (name, options.kind) == ("kind", "table")
        if getattr(options, name) is not None and not is_for_all:
            raise ValueError(f"{name}= is for CSV files. Leave it out for {stream.name}.")
    return FrameStream(stream, stream.empty, options)


def _refuse_order_lines(stream: Stream, options: ReadOptions) -> None:
    """In memory they are gathered by order, which batches cannot do."""
    if options.kind or not any(map(vocabulary.item_rank, stream.columns)):
        return
    source = Source(stream.name, b"", options)

    def find(batch: Batch) -> tuple[str, str] | None:
        return order_lines.find(source, {header: batch[header] for header in stream.columns}, None)

    found: list[tuple[str, str] | None] = []
    stream.run("Looking", stream.columns, find, found.append, first=True)
    if found and found[0]:
        raise source.error(
            f"its rows are order lines of {found[0][0]!r} and {found[0][1]!r}. Open it with "
            "fca.read_context, or pass kind='table' to make each line an object.",
            option="kind",
        )


def scanned(source: object, options: ReadOptions, memory: int) -> ScannedRows:
    stream, scales = _stream(source, options), options.scales
    _refuse_order_lines(stream, options)
    if isinstance(scales, Scales):
        chosen: Mapping[str, contexts.Choice] = {
            c: scales.get(c, ColumnScale.ignoring(c)) for c in stream.columns
        }
        for column, scale in scales.items():
            if scale.attributes and column not in chosen:
                raise unknown("column", column, stream.columns)
    else:
        chosen = contexts.by_column(scales, stream.columns)
    chosen = contexts.with_ignored(chosen, stream.unscaled)
    named = scales if isinstance(scales, Mapping) else None
    choices = Choices(chosen, named, options.objects)
    if options.weights is None:
        rows = ScannedRows.surveyed(stream, survey(stream, choices, memory), memory)
    else:
        rows = WeightedRows.by(options.weights, stream, choices, memory)
    stream.conclude(rows.scales)
    stream.warn(stacklevel=3)
    return rows
