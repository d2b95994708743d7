"""Contexts and saved lattices from files."""

import os
from typing import Any

from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.api.scales import checked_scales
from fca_explore.formats import lattice_file, reading
from fca_explore.formats.reading import Preview
from fca_explore.formats.source import ReadOptions
from fca_explore.scaling.tables import is_table


def read_context(
    source: Any,
    format: str | None = None,
    *,
    kind: str | None = None,
    scales: Any = None,
    objects: str | bool | None = None,
    items: str | None = None,
    weights: str | None = None,
    missing: Any = None,
    header: bool | None = None,
    skip: int | None = None,
    footer: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Context:
    """Read a context from a path or a binary file object.

    Each option is worked out from the file unless it is given. Where the file is ambiguous, the
    error names the option that settles it, also as its ``option``. ``ctx.notes`` says what was
    decided.

    Args:
        source: The file.
        format: One of the formats in the manual, such as ``cxt``, ``fimi`` or ``csv``.
        kind: What the rows are: a ``cross`` table, a many-valued ``table``, object-attribute
            ``pairs``, or ``baskets``.
        scales: As in ``Context.from_dataframe``.
        objects: The column that names the objects; True for the first, False for none.
        items: For order lines, the column of the items that each object has.
        weights: The column that says how much each row counts.
        missing: Values that mean no answer, as ``[-1, "Don't know"]``, or a dict of them by column.
        header: Whether the first row names the columns.
        skip: The number of lines above the header.
        footer: The number of rows to leave out at the end; 0 keeps a row of totals.
        separator: The sign between cells.
        decimal: ``"."`` or ``","``.
        dayfirst: Whether 01/02/2024 is the first of February.
        sheet: A worksheet's name, or its number from 0.
        encoding: The code page, such as ``cp1252``.

    >>> import io
    >>> fca.read_context(io.BytesIO(b";bird;swims\\nduck;X;x\\nhen;X;\\n"))
    <Context: 2 objects, 2 attributes, 3 crosses>
    """
    options = ReadOptions(
        scales=checked_scales(scales),
        kind=kind,
        objects=objects,
        items=items,
        weights=weights,
        missing=missing,
        header=header,
        skip=skip,
        footer=footer,
        separator=separator,
        decimal=decimal,
        dayfirst=dayfirst,
        sheet=sheet,
        encoding=encoding,
    )
    return Context._of(reading.read(source, format, options))


def preview(source: Any, format: str | None = None, **options: Any) -> Preview:
    """The first rows of a file or table, and what ``read_context`` decides with these options.

    It neither warns nor raises for the content: what stops the reading is its ``error``.

    >>> import io
    >>> seen = preview(io.BytesIO(b"order;item\\n1;tea\\n1;jam\\n"))
    >>> seen.kind, seen.separator, seen.objects, seen.items
    ('pairs', ';', 'order', 'item')
    """
    options["scales"] = checked_scales(options.get("scales"))
    return reading.preview(source, format, ReadOptions(**options))


def as_context(data: Any) -> Context:
    """A context from a context, a pandas, polars or Arrow table, a path or a file object.

    >>> import pandas as pd
    >>> fca.as_context(pd.DataFrame({"size": ["small", "large"]})).attributes
    ('size: large', 'size: small')
    """
    if isinstance(data, Context):
        return data
    if is_table(data) or hasattr(data, "__dask_graph__"):
        return Context.from_dataframe(data)
    if isinstance(data, str | os.PathLike) or hasattr(data, "read"):
        return read_context(data)
    raise ValueError(
        f"Expected a Context, a table or a path, not {type(data).__name__}. For a matrix use "
        "fca.Context, and for lists of items fca.Context.from_transactions."
    )


def load_lattice(path: str | os.PathLike[str] | Any) -> Lattice:
    """The lattice that ``Lattice.save`` wrote, from a path or a binary file."""
    return Lattice(lattice_file.read(path), Context._of)


def read(source: Any, **options: Any) -> Context | Lattice:
    """A saved lattice if the file is one, and otherwise what ``read_context`` makes of it."""
    if not lattice_file.recognises(source):
        return read_context(source, **options)
    if options:
        raise ValueError(f"This file is a saved lattice, which takes no {', '.join(options)}.")
    return load_lattice(source)
