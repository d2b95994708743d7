"""A table's column as its distinct values, their counts, and a code for each cell."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa

from fca_explore.core.threads import in_threads
from fca_explore.core.values import COLLECTIONS, are_marks, are_present, label
from fca_explore.kernels.tables import MAX_TEXTS, number_texts

LONG = 100_000  # rows from which a kernel repays its loading
_SAMPLE = 1024
_COMPARED = 32


def each[T, R](job: Callable[[T], R], things: Iterable[T], n_rows: int) -> list[R]:
    """``job`` on everything; on all cores if the table is long."""
    return [job(thing) for thing in things] if n_rows < LONG else in_threads(job, list(things))


class Coded(NamedTuple):
    """Cell ``i`` holds ``values[codes[i]]``, or nothing where the code is -1."""

    codes: ndarray
    values: pd.Index
    counts: ndarray


def _counted(codes: ndarray, values: pd.Index) -> Coded:
    if codes.itemsize == 1 and len(values) <= _COMPARED:  # far quicker than bincount
        counts = [np.count_nonzero(codes == code) for code in range(len(values))]
        return Coded(codes, values, np.array(counts, np.int64))
    with_missing = np.bincount(np.add(codes, 1, dtype=np.intp), minlength=len(values) + 1)
    return Coded(codes, values, with_missing[1:])


def _few(sample: ndarray) -> bool:
    ordered = np.sort(sample)
    return 2 * int(np.count_nonzero(ordered[1:] > ordered[:-1])) < len(sample)


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def joined(texts: pa.Array | pa.ChunkedArray) -> pa.LargeStringArray:
    """Texts in one piece of memory. A null counts as the empty text."""
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
    if not isinstance(texts, pa.LargeStringArray):
        texts = texts.cast(pa.large_string())
    return texts.fill_null("") if texts.null_count else texts


def text_buffers(texts: pa.LargeStringArray) -> tuple[ndarray, ndarray]:
    """Text ``i`` is the bytes from ``offsets[i]`` up to ``offsets[i + 1]``."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
    return starts, np.frombuffer(data or b"", np.uint8)


def with_nulls(texts: pa.LargeStringArray) -> pa.LargeStringArray:
    """The empty texts as nulls, without a copy of the others."""
    offsets, data = text_buffers(texts)
    if (filled := offsets[1:] > offsets[:-1]).all():
        return texts
    buffers = np.packbits(filled, bitorder="little"), offsets, data
    return pa.Array.from_buffers(texts.type, len(texts), [*map(pa.py_buffer, buffers)])


def encode_texts(texts: pa.Array | pa.ChunkedArray) -> Coded:
    """Encode an Arrow array of texts. A null counts as the empty text."""
    texts = joined(texts)
    if len(texts) >= LONG:
        offsets, data = text_buffers(texts)
        # The kernel reads eight bytes back from a text's end, which the first texts do not have.
        head = int(np.searchsorted(offsets[1:], 8))
        if head < _SAMPLE:
            words = np.ndarray(data.size - 7, np.uint64, data, strides=(1,))
            offsets.flags.writeable = words.flags.writeable = False
            codes, seen = np.empty(len(texts), np.int16), np.zeros((MAX_TEXTS, 2), np.int64)
            found = number_texts(offsets[head:], words, seen, codes[head:])
            if found >= 0:
                known = {t: i for i, t in enumerate(texts.take(head + seen[:found, 0]).to_pylist())}
                codes[:head] = [known.setdefault(t, len(known)) for t in texts[:head].to_pylist()]
                counts = np.bincount(codes[:head], minlength=len(known))
                counts[:found] += seen[:found, 1]
                return Coded(codes, pd.Index(list(known), dtype=object), counts)
    coded = texts.dictionary_encode()
    values = pd.Index(coded.dictionary.to_numpy(zero_copy_only=False), dtype=object, copy=False)
    return _counted(coded.indices.to_numpy(), values)


def _hashable(cell: object) -> object:
    if isinstance(cell, COLLECTIONS):
        parts = [label(part) for part in cell]
        return tuple(sorted(parts) if isinstance(cell, set | frozenset) else parts)
    return cell if isinstance(cell, Hashable) else str(cell)


def _encode_objects(cells: ndarray) -> Coded:
    if len(cells) >= LONG:
        # Equal texts are mostly one Python object, and addresses are far quicker to compare.
        addresses = np.frombuffer(cells.tobytes(), np.uintp)
        if _few(addresses[:_SAMPLE]):
            codes, different = pd.factorize(addresses)
            if len(different) < LONG // 2:
                # Codes go by first appearance, so the highest so far rises at each new one.
                head = codes[: np.argmax(codes == len(different) - 1) + 1]
                example = np.searchsorted(np.maximum.accumulate(head), np.arange(len(different)))
                short = _encode_objects(cells[example])
                narrow = np.int8 if len(short.values) < 128 else np.int32
                return _counted(short.codes.astype(narrow)[codes], short.values)
    try:
        codes, values = pd.factorize(cells)
    except TypeError:  # lists, sets and dicts
        codes, values = pd.factorize(np.fromiter(map(_hashable, cells), object, len(cells)))
    return _counted(codes, pd.Index(values, dtype=object, tupleize_cols=False))


def encode(cells: pd.Series) -> Coded:
    """Encode a column of any type. Only a categorical one has values that do not occur."""
    dtype = cells.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        values = pd.CategoricalIndex(dtype.categories, dtype=dtype)
        return _counted(cells.array.codes, values)  # type: ignore[attr-defined]
    if isinstance(cells.array, pd.arrays.ArrowExtensionArray):
        array = pa.array(cells.array)
        if is_text(array.type):
            return encode_texts(array)
        if pa.types.is_integer(array.type) and array.null_count:  # floats would merge large ones
            codes, whole = pd.factorize(cells)
            return _counted(codes, pd.Index(whole.to_numpy(array.type.to_pandas_dtype())))
        return encode(array.to_pandas(integer_object_nulls=True))
    if dtype.kind == "O" and not isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return _encode_objects(np.asarray(cells, dtype=object))
    if isinstance(dtype, np.dtype) and dtype.kind in "biu" and len(cells) >= LONG:
        numbers = cells.to_numpy()
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < 128:
            # Arithmetic on the low byte alone gives the right difference.
            codes = (numbers.astype(np.uint8) - np.uint8(low & 255)).view(np.int8)
            return _counted(codes, pd.Index(np.array(range(low, high + 1), dtype)))
    return _counted(*pd.factorize(cells))


class Column:
    """Cells that are encoded at most once, and only if their scale needs it."""

    def __init__(self, cells: pd.Series, coded: Coded | None = None) -> None:
        self.cells = cells
        self._coded = coded

    @property
    def coded(self) -> Coded:
        if self._coded is None:
            self._coded = encode(self.cells)
        return self._coded

    @cached_property
    def counts(self) -> pd.Series:
        """The number of cells with each value, as from ``value_counts``, in any order."""
        dtype = None if self.is_encoded else self.cells.dtype
        if isinstance(dtype, np.dtype) and dtype.kind in "iufMm":
            cells = self.cells.to_numpy()
            if len(cells) > _COMPARED and not _few(cells[:_SAMPLE]):
                # Sorting beats hashing here, and integers sort faster than dates.
                present = cells if dtype.kind in "iu" else cells[~np.isnan(cells)]
                keys = present.view(np.int64) if dtype.kind in "Mm" else present
                values, counts = np.unique(keys, return_counts=True)
                return pd.Series(counts, pd.Index(values.view(dtype), copy=False), copy=False)
        return pd.Series(self.coded.counts, self.coded.values, copy=False)

    @property
    def n_rows(self) -> int:
        return len(self.cells if self._coded is None else self._coded.codes)

    @property
    def holds_objects(self) -> bool:
        """Whether its cells are texts, categories or the like, and not numbers, marks or times."""
        return self.cells.dtype.kind == "O"

    @property
    def holds_marks(self) -> bool:
        """Whether every cell says yes or no, or nothing."""
        values, counts = self.counts.index, self.counts.to_numpy()
        return are_marks(label(value) for value, n in zip(values, counts, strict=True) if n)

    @property
    def is_encoded(self) -> bool:
        return self._coded is not None

    @cached_property
    def missing(self) -> ndarray:
        """Which cells are missing or blank."""
        if not self.is_encoded and self.cells.dtype.kind != "O":
            return self.cells.isna().to_numpy()
        return np.append(~are_present(self.coded.values), True)[self.coded.codes]


class CodedColumn(Column):
    """A column that arrives encoded. Its cells are spelled out only on demand."""

    def __init__(self, coded: Coded) -> None:
        self._coded = coded

    @cached_property
    def cells(self) -> pd.Series:  # type: ignore[override]
        codes, values, _ = self.coded
        return pd.Series(values.array.take(codes, allow_fill=True), copy=False)


class TextColumn(Column):
    """A file's cells before their type is known."""

    def __init__(self, texts: pa.ChunkedArray) -> None:
        self.texts = texts

    @cached_property
    def cells(self) -> pd.Series:  # type: ignore[override]
        return self.texts.to_pandas()

    @cached_property
    def coded(self) -> Coded:
        return encode_texts(self.texts)

    @property
    def n_rows(self) -> int:
        return len(self.texts)

    @property
    def holds_objects(self) -> bool:
        return True

    @property
    def is_encoded(self) -> bool:
        return True


def spread(values: pd.Series, codes: ndarray, counts: ndarray) -> Column:
    """The column whose cells are the ``values`` with these codes."""
    is_plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "if"
    if is_plain and codes.min(initial=0) >= 0:  # as below, at half the fixed cost
        numbers = values.to_numpy()
        series, index = pd.Series(numbers[codes], copy=False), pd.Index(numbers, copy=False)
    else:
        cells = values.array.take(codes, allow_fill=True)
        series = pd.Series(cells, dtype=object if values.dtype == object else None, copy=False)
        index = pd.Index(values, tupleize_cols=False)
    if index.hasnans or not index.is_unique or series.dtype != values.dtype:
        return Column(series)
    return Column(series, Coded(codes, index, counts))
