"""The saved lattice: a ZIP of JSON and plain arrays, described in ``docs/saving.md``."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from lzma import LZMAError
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.projection import collapse
from fca_explore.algorithms.weighing import weighed
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, Weighing
from fca_explore.core.files import atomic_path
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names
from fca_explore.core.threshold import Threshold
from fca_explore.formats import table_arrow
from fca_explore.scaling.context_data import ContextData, Whole
from fca_explore.scaling.scales import Scales

FORMAT = "fca-explore lattice"
VERSION = 2
_HEADER = "lattice.json"
_NAME_OFFSET = 30
# A damaged byte can name any of the methods that zipfile knows; bz2's error is an OSError.
_UNZIPPING = (zipfile.BadZipFile, zlib.error, LZMAError, ZstdError)
_MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RuntimeError,
    EOFError,
    OSError,
)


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


def _scales(context: ContextData | None) -> list[dict[str, Any]] | None:
    return None if context is None or context.scales is None else context.scales.to_json()


def write(path: str | os.PathLike[str], saved: LatticeData) -> None:
    concepts, data, share = saved.concepts, saved.context, saved.threshold.share
    alone = None if data else concepts.weighing  # objects bring their own weights
    header = {
        "format": FORMAT,
        "version": VERSION,
        "n_concepts": len(concepts),
        "n_objects": saved.n_objects,
        "minsupp": None if share is None else [share.numerator, share.denominator],
        "mincount": saved.mincount,
        "attributes": saved.attributes.all,
        "columns": saved.attributes.columns,
        "bits": concepts.bits.tolist(),
        "objects": data and data.objects.all,
        "scales": _scales(data),
        "whole_scales": _scales(data.whole.context) if data and data.whole else None,
        "weighted": saved.weighted,
        "totals": [alone.total, alone.total_squares] if alone else None,
        "notes": data.notes if data else [],
    }
    changes = concepts.intents.copy()
    changes[1:] ^= concepts.intents[:-1]
    members = {
        _HEADER: json.dumps(header).encode(),
        "intents": _planes(changes),
        "counts": _planes(concepts.counts),
    }
    if alone:
        members["concept_weights"] = _planes(alone.weights)
        members["concept_squares"] = _planes(alone.squares)
    if data:
        members["row_sizes"] = _planes(np.diff(data.incidence.indptr))
        members["row_attributes"] = _planes(data.incidence.indices)
        if data.weights is not None:
            members["weights"] = _planes(data.weights.astype(np.float64))
    with atomic_path(path) as temporary:
        try:
            if data and data.table is not None:
                members["table.arrow"] = table_arrow.to_bytes(data.table)
            _parse(json.loads(members[_HEADER]), members.__getitem__, members)
        except _MALFORMED as error:
            raise ValueError(
                f"{path} is not written, because it would not open again ({error}). Turn columns "
                "of unusual types into text, or save it with objects=False."
            ) from error
        with zipfile.ZipFile(temporary, "w") as archive:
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
                    return _parse(header, archive.read, archive.namelist())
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


def _parse(
    header: dict[str, Any], member: Callable[[str], bytes], names: Container[str]
) -> LatticeData:
    attributes = Attributes(header["attributes"], header["columns"])
    n_concepts, n_objects, n_attributes = header["n_concepts"], header["n_objects"], len(attributes)
    bits = np.array(header["bits"], np.int64)
    changes = _rows(member("intents"), np.uint64, n_concepts, bitsets.n_words(len(bits)))
    intents = np.bitwise_xor.accumulate(changes, axis=0)
    counts = _rows(member("counts"), np.int64, n_concepts).ravel()
    _check(((bits >= 0) & (bits < n_attributes)).all())
    _check(bitsets.within(intents, bitsets.pack(np.ones(len(bits), np.bool_))).all())
    _check(len(bitsets.group(intents)[1]) == n_concepts)
    data = None
    if header["objects"] is not None:
        sizes = _rows(member("row_sizes"), np.int64, n_objects).ravel()
        indptr = np.concatenate([[0], sizes.cumsum()])
        indices = _rows(member("row_attributes"), np.int32, indptr[-1]).ravel()
        _check((sizes >= 0).all() and ((indices >= 0) & (indices < n_attributes)).all())
        table = table_arrow.from_bytes(member("table.arrow")) if "table.arrow" in names else None
        _check(len(header["objects"]) == n_objects and (table is None or len(table) == n_objects))
        incidence = Incidence(indptr, indices, n_attributes)
        scales = None if header["scales"] is None else Scales.from_json(header["scales"], table)
        weights = None
        if header.get("weighted"):
            weights = _rows(member("weights"), np.float64, n_objects).ravel()
            _check((np.isfinite(weights) & (weights > 0)).all())
        objects, notes = Names(header["objects"]), tuple(header.get("notes", ()))
        data = ContextData(incidence, objects, attributes, table, scales, weights, notes)
        if table is not None and header.get("whole_scales"):
            scales = Scales.from_json(header["whole_scales"], table)
            whole = replace(
                data,
                incidence=scales.incidence(table),
                attributes=scales.attributes(),
                scales=scales,
            )
            data = replace(data, whole=Whole(whole, None))
    share = header["minsupp"]
    threshold = Threshold(Fraction(*share)) if share else Threshold(fixed=header["mincount"])
    concepts = Concepts(intents, counts, bits, n_attributes)
    if data:
        concepts = weighed(concepts, data.incidence, data.units)
    elif header.get("weighted"):
        units = _rows(member("concept_weights"), np.int64, n_concepts).ravel()
        squares = _rows(member("concept_squares"), np.float64, n_concepts).ravel()
        total, total_squares = header["totals"]
        _check(((counts <= units) & (units <= total)).all())
        concepts = replace(concepts, weighing=Weighing(units, squares, int(total), total_squares))
    return LatticeData(concepts, attributes, n_objects, threshold, data)
