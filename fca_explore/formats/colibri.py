"""Colibri's ``.con``: a line ``object: attribute attribute;`` for each object."""

import re

from fca_explore.core.baskets import collect
from fca_explore.formats.source import Parts, Source

_ROW = re.compile(r"([^;]+):([^:;]*);\s*(?:#.*)?")


def read(source: Source) -> Parts:
    rows: dict[str, list[str]] = {}
    for number, line in enumerate(source.lines, 1):
        if line and not line.startswith("#"):
            if not (row := _ROW.fullmatch(line)):
                raise source.expected("'object: attribute attribute;'", number)
            rows.setdefault(row[1].strip(), []).extend(row[2].split())
    incidence, attributes = collect(rows.values())
    return Parts(incidence, list(rows), attributes)
