"""Parquet files, a few row groups at a time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
from pyarrow.parquet import ParquetFile

from fca_explore.scaling.column import CodedColumn, Column, is_text
from fca_explore.scaling.tables import as_frame, has_names
from fca_explore.streaming.stream import (
    Batch,
    FileStream,
    Loaders,
    batch_rows,
    counted,
)

_BATCH_BYTES = 1 << 27
_PROGRESS_STEPS, _LEAST_BATCH = 16, 1 << 17  # so that a small scan's bar moves too
_BUFFER_BYTES = 1 << 20
_CACHED_CATEGORIES = 1000


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{file}: expected an intact Parquet file, but: {error}") from error


def is_parquet(file: Path) -> bool:
    with file.open("rb") as data:
        return data.read(4) == b"PAR1" or file.suffix.lower() in (".parquet", ".pq")


@lru_cache(256)
def _categories(texts: tuple[object, ...], ordered: bool) -> pd.Index:
    """Batch after batch has the same ones, and pandas takes long to make them."""
    values = pd.Index(texts, dtype=object)
    return pd.CategoricalIndex(values, values, ordered)


@lru_cache(16)
def _fields(serialized: bytes) -> tuple[dict[str, pa.Field], pd.DataFrame]:
    """Each header's field in a schema, and the table without rows as pandas would read it."""
    schema = pa.ipc.read_schema(pa.py_buffer(serialized))
    frame = as_frame(schema.empty_table())
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    fields = [field for field in schema if field.name not in index]
    return dict(zip(frame.columns, fields, strict=True)), frame


def _kind(kind: pa.DataType) -> str:
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "numbers"
    return "times" if pa.types.is_temporal(kind) else "texts"


def _column(table: pa.Table, field: str, is_categorical: bool) -> Column:
    cells = table[field]
    if pa.types.is_primitive(cells.type) and not cells.null_count:
        return Column(cells.to_pandas(date_as_object=False))
    if pa.types.is_integer(cells.type):  # floats would merge large ones
        return Column(cells.to_pandas(types_mapper=pd.ArrowDtype))
    if not pa.types.is_dictionary(cells.type):
        return Column(table.select([field]).to_pandas(date_as_object=False).iloc[:, 0])
    cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    codes = cells.indices.cast(pa.int32()).fill_null(-1) if cells.null_count else cells.indices
    texts = cells.dictionary.to_numpy(zero_copy_only=False)
    if not is_categorical:
        values = pd.Index(texts, dtype=object, copy=False)
    else:
        make = _categories if len(texts) <= _CACHED_CATEGORIES else _categories.__wrapped__
        values = make(tuple(texts), cells.type.ordered)
    return CodedColumn(counted(codes.to_numpy(), values))


class _ParquetPart:
    """One file's columns. ``keys`` are those that its folders' names give, as in ``year=2024``."""

    def __init__(self, path: Path, keys: dict[str, object]) -> None:
        with _reading(path), ParquetFile(path) as file:
            schema, self.n_rows = file.schema_arrow, file.metadata.num_rows
        if len(set(schema.names)) < len(schema.names):
            raise ValueError(f"{path} has two columns of one name. Rename one of them.")
        self.path, (self.fields, self.empty) = path, _fields(schema.serialize().to_pybytes())
        self.keys = {key: value for key, value in keys.items() if key not in self.fields}
        self.headers = (*self.fields, *self.keys)

    def _batch(self, table: pa.Table, n_rows: int) -> Batch:
        def column(header: str) -> Column:
            if header in self.keys:
                values = pd.Index([self.keys[header]]).dropna()
                return CodedColumn(counted(np.full(n_rows, len(values) - 1, np.int8), values))
            field = self.fields[header]
            return _column(table, field.name, pa.types.is_dictionary(field.type))

        return Batch(n_rows, column)

    def loaders(self, headers: Sequence[str], most_rows: int) -> Loaders:
        fields = [self.fields[header] for header in headers if header in self.fields]
        names, most = [field.name for field in fields], min(batch_rows(len(fields)), most_rows)
        with _reading(self.path), ParquetFile(self.path) as file:
            metadata = file.metadata
        # Texts come as the file mostly has them: a few distinct ones, and a number for each cell.
        opened = partial(
            ParquetFile,
            self.path,
            metadata=metadata,
            read_dictionary=[field.name for field in fields if is_text(field.type)],
            pre_buffer=False,
            buffer_size=_BUFFER_BYTES,
        )

        def load(groups: list[int], n_rows: int) -> Batch:
            with _reading(self.path), opened() as file:
                return self._batch(file.read_row_groups(groups, names, use_threads=False), n_rows)

        groups: list[int] = []
        n_rows = n_bytes = 0
        for number in range(metadata.num_row_groups):
            group = metadata.row_group(number)
            size, weight = group.num_rows, group.total_byte_size
            if groups and (n_rows + size > most or n_bytes + weight > _BATCH_BYTES):
                yield partial(load, groups, n_rows)
                groups, n_rows, n_bytes = [], 0, 0
            if size > most or weight > _BATCH_BYTES:
                step = max(1, min(most, size * _BATCH_BYTES // max(weight, 1)))
                with _reading(self.path), opened() as file:
                    for part in file.iter_batches(step, [number], names):
                        yield partial(self._batch, pa.Table.from_batches([part]), part.num_rows)
            elif size:
                groups, n_rows, n_bytes = [*groups, number], n_rows + size, n_bytes + weight
        if groups:
            yield partial(load, groups, n_rows)


def _partition_keys(files: list[Path], folder: Path | None) -> list[dict[str, object]]:
    if folder is None:
        return [{}] * len(files)
    with _reading(folder):
        dataset = ds.dataset(
            list(map(str, files)), partitioning="hive", partition_base_dir=str(folder)
        )
    return [ds.get_partition_keys(part.partition_expression) for part in dataset.get_fragments()]


class ParquetStream(FileStream):
    def __init__(self, files: list[Path], folder: Path | None) -> None:
        super().__init__(files)
        self._files = list(map(_ParquetPart, files, _partition_keys(files, folder), strict=True))
        self.empty = self._files[0].empty
        self.columns, self.named_by_index = self._files[0].headers, has_names(self.empty.index)
        self.n_rows = sum(file.n_rows for file in self._files)
        for file in self._files:
            self.check_columns(file.path, file.headers)

    def settle_types(
        self, counts: dict[str, pd.Series], crowded: Mapping[str, pd.Series | None]
    ) -> dict[str, pd.Series]:
        """A sample cannot speak for files that store the column as something else."""
        for header in crowded:
            types = {p.path: p.fields[header].type for p in self._files if header in p.fields}
            kinds = {_kind(kind): path for path, kind in types.items() if kind != pa.null()}
            if len(kinds) > 1:
                found = " and ".join(f"{kind} in {path}" for kind, path in kinds.items())
                raise ValueError(f"The column {header!r} holds {found}. Store it as one type.")
        return counts

    def _loaders(self, columns: Sequence[str]) -> Loaders:
        self.check_unchanged()
        most_rows = max((self.n_rows or 0) // _PROGRESS_STEPS, _LEAST_BATCH)
        for file in self._files:
            yield from file.loaders(columns, most_rows)
