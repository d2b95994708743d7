"""Contexts to files. What is written is first read back, and must come out the same."""

import os
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fca_explore.core.errors import LimitError
from fca_explore.core.files import atomic_path
from fca_explore.formats import catalogue
from fca_explore.formats.source import Parts, ReadOptions, Source, quoted
from fca_explore.formats.tabular.table import Table
from fca_explore.scaling.scales import Scales, fit

MAX_CELLS = 500_000_000  # for the formats that spell out every cell
_SPARSE = ("cex", "fimi", "json")


def _read_back(content: bytes, format: str) -> Parts:
    found = catalogue.READERS[format](Source(f"copy.{format}", content, ReadOptions()))
    if isinstance(found, Table):
        scales = Scales(fit(header, column.counts) for header, column in found.columns.items())
        incidence = scales.incidence(found.frame, found.columns)
        return Parts(incidence, found.frame.index.tolist(), scales.attributes().all)
    assert isinstance(found, Parts)
    return found


def _loss(parts: Parts, back: Parts) -> str | None:
    for kind, own, other in (
        ("object", parts.objects, back.objects),
        ("attribute", parts.attributes, back.attributes),
    ):
        for name, copy in zip_longest(map(str, own), map(str, other)):
            if copy is None:
                return f"the {kind} {quoted(name)} would be lost"
            if name != copy:
                return f"the {kind} {quoted(name)} would come back as {quoted(copy)}"
    return None if parts.incidence == back.incidence else "the crosses would not come back the same"


def _content(parts: Parts, format: str, names: bool) -> bytes:
    content = catalogue.WRITERS[format](parts)
    if format == "tex":
        return content
    if format == "fimi" and not names:  # the order of items, and unused ones, are given up too
        if len(parts.objects) and not np.diff(parts.incidence.indptr)[-1]:
            raise ValueError("its last object has no attribute, and would be lost")
        return content
    try:
        back = _read_back(content, format)
    except ValueError as error:
        raise ValueError(f"it would not read back ({error})") from None
    if loss := _loss(parts, back):
        raise ValueError(loss)
    return content


def _numbered(parts: Parts, format: str) -> Parts:
    g, m = parts.incidence.shape
    if format == "cxt":  # some of its readers refuse an object and an attribute of one name
        return Parts(parts.incidence, [f"g{i}" for i in range(g)], [f"m{i}" for i in range(m)])
    return Parts(parts.incidence, range(g), [str(index) for index in range(m)])


def write(parts: Parts, path: str | os.PathLike[str], format: str | None, names: bool) -> None:
    format = catalogue.named(format or Path(path).suffix, catalogue.WRITERS)
    g, m = parts.incidence.shape
    if format not in _SPARSE and g * m > MAX_CELLS:
        raise LimitError(
            f"As {format}, this context has {g * m:,} cells, and the limit is {MAX_CELLS:,}. "
            "Write .json, .cex or .dat, which hold the crosses only."
        )
    if not names:
        parts = _numbered(parts, format)
    try:
        content = _content(parts, format, names)
    except ValueError as error:
        numbers = ", or pass names=False to write numbers for names" if names else ""
        raise ValueError(
            f"{path} is not written, because {format} cannot hold this context: {error}. "
            f"Write .json, which holds any context{numbers}."
        ) from None
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)
