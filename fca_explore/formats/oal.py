"""Object-attribute lists, ``name:a;b``. A line without a name only declares attributes."""

import numpy as np

from fca_explore.core.baskets import collect
from fca_explore.core.values import tidy
from fca_explore.formats.source import Parts, Source


def read(source: Source) -> Parts:
    names, rows = [], []
    for number, line in enumerate(source.lines, 1):
        name, colon, attributes = line.partition(":")
        if line and not colon:
            raise source.expected("'object:attribute;attribute'", number)
        names.append(tidy(name))
        rows.append(attributes.split(";"))
    incidence, items = collect(rows, tidy)
    named = np.flatnonzero([bool(name) for name in names])
    return Parts(incidence.take_objects(named), [name for name in names if name], items)
