"""The saved lattice: a ZIP of JSON and plain arrays, described in ``docs/saving.md``."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from fractions import Fraction
from lzma import LZMAError
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import pyarrow as pa

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.projection import collapse
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts
from fca_explore.core.files import atomic_path
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names
from fca_explore.core.threshold import Threshold
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.scales import Scales

_JSON_COLUMNS = b"fca_explore.json_columns"
_ARROW_KEEPS = {"string", "boolean", "date", "time", "decimal", "bytes", "empty"}
FORMAT = "fca-explore lattice"
VERSION = 1
_HEADER = "lattice.json"
_NAME_OFFSET = 30
# A damaged byte can name any of the methods that zipfile knows; bz2's error is an OSError.
_UNZIPPING = (zipfile.BadZipFile, zlib.error, LZMAError, ZstdError)
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError, OSError)


def _planes(array: ndarray) -> bytes:
    """Byte 0 of every row, then byte 1, and so on, which deflates far better than rows do."""
    rows = np.ascontiguousarray(array[:, None] if array.ndim == 1 else array)
    return rows.view(np.uint8).T.tobytes()


def _rows(planes: bytes, dtype: type, n_rows: int, width: int = 1) -> ndarray:
    columns = np.frombuffer(planes, np.uint8).reshape(width * np.dtype(dtype).itemsize, n_rows)
    return columns.T.copy().view(dtype)


def without_objects(lattice: LatticeData) -> LatticeData:
    """Only the intents, the counts and the frequent attributes' names."""
    frequent = np.flatnonzero(lattice.concepts.attribute_concepts >= 0)
    concepts = collapse(lattice.concepts, frequent, np.arange(len(lattice)))
    names = lattice.attributes.take(frequent)
    return LatticeData(concepts, names, lattice.n_objects, lattice.threshold, None)


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return None if value is pd.NA or value is pd.NaT else str(value)


def _is_mixed(values: pd.Series | pd.Index) -> bool:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.dtype.categories
    return bool(values.dtype == object) and pd.api.types.infer_dtype(values) not in _ARROW_KEEPS


def _to_arrow(table: pd.DataFrame) -> bytes:
    """A many-valued table as Arrow IPC bytes, including columns that mix types."""
    mixed = [name for name in table.columns if _is_mixed(table[name])]
    table = table.copy(deep=False)
    for name in mixed:
        table[name] = [json.dumps(value, default=_plain) for value in table[name]]
    if _is_mixed(table.index):
        table.index = pd.Index([str(name) for name in table.index])
    arrow = pa.Table.from_pandas(table)
    schema = arrow.schema.with_metadata({**arrow.schema.metadata, _JSON_COLUMNS: json.dumps(mixed)})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, schema) as writer:
        writer.write_table(arrow)
    return bytes(sink.getvalue())


def _from_arrow(content: bytes) -> pd.DataFrame:
    arrow = pa.ipc.open_file(content).read_all()
    table = arrow.to_pandas()
    for name in json.loads(arrow.schema.metadata[_JSON_COLUMNS]):
        table[name] = pd.Series([json.loads(text) for text in table[name]], table.index, object)
    return table


def write(path: str | os.PathLike[str], saved: LatticeData) -> None:
    concepts, data, share = saved.concepts, saved.context, saved.threshold.share
    header = {
        "format": FORMAT,
        "version": VERSION,
        "n_concepts": len(concepts),
        "n_objects": saved.n_objects,
        "minsupp": None if share is None else [share.numerator, share.denominator],
        "mincount": saved.threshold.count(saved.n_objects),
        "attributes": saved.attributes.all,
        "columns": saved.attributes.columns,
        "bits": concepts.bits.tolist(),
        "objects": data and data.objects.all,
        "scales": None if data is None or data.scales is None else data.scales.to_json(),
    }
    changes = concepts.intents.copy()
    changes[1:] ^= concepts.intents[:-1]
    members = {
        _HEADER: json.dumps(header).encode(),
        "intents": _planes(changes),
        "counts": _planes(concepts.counts),
    }
    if data:
        members["row_sizes"] = _planes(np.diff(data.incidence.indptr))
        members["row_attributes"] = _planes(data.incidence.indices)
        if data.table is not None:
            members["table.arrow"] = _to_arrow(data.table)
    with atomic_path(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so equal lattices give equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 3)


@contextmanager
def _opened(source: Any) -> Iterator[BinaryIO]:
    """A path, opened; or a binary file, which is left as it was found."""
    if not hasattr(source, "read"):
        with Path(source).expanduser().open("rb") as file:
            yield file
        return
    start = source.tell()
    try:
        yield source
    finally:
        source.seek(start)


def recognises(source: Any) -> bool:
    """Whether a file starts like a saved lattice, whose first member is the header."""
    try:
        with _opened(source) as file:
            return file.read(_NAME_OFFSET + len(_HEADER))[_NAME_OFFSET:] == _HEADER.encode()
    except OSError, TypeError:
        return False


def read(source: Any) -> LatticeData:
    path = getattr(source, "name", "The file") if hasattr(source, "read") else source
    with _opened(source) as file:
        is_zip = file.read(2) == b"PK"
        try:
            with zipfile.ZipFile(file) as archive:
                header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else {}
                ours = header.get("format") == FORMAT
                if ours and header["version"] <= VERSION:
                    return _parse(header, archive)
        except (*_UNZIPPING, *_MALFORMED) as error:
            if is_zip:
                raise ValueError(f"{path} is truncated or damaged. Save it again.") from error
            ours = False
    if ours:
        raise ValueError(
            f"{path} has format version {header['version']}, and this fca-explore reads up to "
            f"{VERSION}. Upgrade fca-explore."
        )
    raise ValueError(f"{path} is not a saved lattice. For a table or a context use read_context.")


def _check(condition: object) -> None:
    """Kernels trust their input, so nothing out of range may pass."""
    if not condition:
        raise ValueError("inconsistent content")


def _parse(header: dict[str, Any], archive: zipfile.ZipFile) -> LatticeData:
    attributes = Attributes(header["attributes"], header["columns"])
    n_concepts, n_objects, n_attributes = header["n_concepts"], header["n_objects"], len(attributes)
    bits = np.array(header["bits"], np.int64)
    changes = _rows(archive.read("intents"), np.uint64, n_concepts, bitsets.n_words(len(bits)))
    intents = np.bitwise_xor.accumulate(changes, axis=0)
    counts = _rows(archive.read("counts"), np.int64, n_concepts).ravel()
    _check(((bits >= 0) & (bits < n_attributes)).all())
    _check(bitsets.within(intents, bitsets.pack(np.ones(len(bits), np.bool_))).all())
    _check(len(bitsets.group(intents)[1]) == n_concepts)
    data = None
    if header["objects"] is not None:
        sizes = _rows(archive.read("row_sizes"), np.int64, n_objects).ravel()
        indptr = np.concatenate([[0], sizes.cumsum()])
        indices = _rows(archive.read("row_attributes"), np.int32, indptr[-1]).ravel()
        _check((sizes >= 0).all() and ((indices >= 0) & (indices < n_attributes)).all())
        has_table = "table.arrow" in archive.namelist()
        table = _from_arrow(archive.read("table.arrow")) if has_table else None
        incidence = Incidence(indptr, indices, n_attributes)
        scales = None if header["scales"] is None else Scales.from_json(header["scales"], table)
        data = ContextData(incidence, Names(header["objects"]), attributes, table, scales)
    share = header["minsupp"]
    threshold = Threshold(Fraction(*share)) if share else Threshold(fixed=header["mincount"])
    concepts = Concepts(intents, counts, bits, n_attributes)
    return LatticeData(concepts, attributes, n_objects, threshold, data)
