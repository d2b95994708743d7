"""The cross table as a notebook shows it."""

import numpy as np
from markupsafe import Markup

from fca_explore.core.markup import html, join, table, without_math
from fca_explore.core.wording import plural
from fca_explore.scaling.context_data import ContextData

_WHOLE = (40, 32)
_PREVIEW = (10, 24)
_CELL = (
    "text-align:center;vertical-align:bottom;padding:2px 7px;"
    "border:1px solid var(--jp-border-color2,#ddd)"
)
_BRIEF = 600
_SMALL = "font-size:0.9em;color:var(--jp-ui-font-color2,#666)"
_UPRIGHT = "writing-mode:vertical-rl;transform:rotate(180deg);margin:auto"


def _notes(context: ContextData) -> Markup | str:
    """How the data was read, in a line that opens to the other notes."""
    if not context.notes:
        return ""
    first, *others = map(without_math, context.notes)
    if not others:
        return html(t'<p style="{_SMALL}">{first}</p>')
    listing = join(html(t"<li>{note}</li>") for note in others)
    summary = t'<summary style="cursor:pointer">{first} {plural(len(others), "note")}:</summary>'
    state = "open" if sum(map(len, context.notes)) <= _BRIEF else ""
    return html(t'<details {state} style="{_SMALL}">{summary}<ul>{listing}</ul></details>')


def cross_table(context: ContextData) -> str:
    """The cross table, or its upper left corner when it is large."""
    rows, columns = (
        np.arange(size if size <= whole else preview)
        for size, whole, preview in zip(context.shape, _WHOLE, _PREVIEW, strict=True)
    )
    corner = context.incidence.take_objects(rows).take_attributes(columns).to_dense()
    names = list(context.attributes.at(columns))
    lines = [
        [name, *marks]
        for name, marks in zip(context.objects.at(rows), np.where(corner, "×", ""), strict=True)
    ]
    if len(columns) < context.shape[1]:
        for line in (names, *lines):
            line.append("…")
    if len(rows) < context.shape[0]:
        lines.append(["⋮"] * (len(names) + 1))
    style = _UPRIGHT if any(len(name) > 4 for name in names) else ""
    header = ["", *(t'<div style="{style}">{without_math(name)}</div>' for name in names)]
    cut = f" (showing {len(rows)} × {len(columns)})" if corner.shape != context.shape else ""
    return str(
        html(t"{table(header, lines, 1, True, _CELL)}<p>{context}{cut}</p>{_notes(context)}")
    )
