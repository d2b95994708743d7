"""The frame of a live diagram, and what a click on one of its nodes tells."""

from collections.abc import Mapping

import pandas as pd
from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.core.markup import join
from fca_explore.widgets.markup import data_rows, div, tag

ROWS = 5
_HELP = "Arrow keys go from one group to the next, plus and minus zoom, 0 fits."
_ZOOMS = {"+": ("+", "Zoom in"), "-": ("−", "Zoom out"), "0": ("Fit", "Show the whole diagram")}


def first_rows(rows: pd.DataFrame, count: int, data: Context) -> Markup:
    """Without the columns that the data ignores, which may hold anything."""
    if data.table is not None:
        rows = rows[[column for column in rows.columns if data.columns.get(column)]]
    # The page's stylesheet aligns the cells, which would otherwise weigh three times as much.
    table = data_rows(rows).replace(Markup(' style="text-align:left"'), "")
    return join(tag("h4", f"The first {ROWS} rows" if count > ROWS else "Rows"), table)


def figure(name: str, svg: str, details: Mapping[str, Markup], *more: object) -> Markup:
    """``svg`` shows where scripts do not run, and in print. ``details`` go by the nodes' keys."""
    zooms = (
        tag("button", sign, type="button", value=key, aria_label=label)
        for key, (sign, label) in _ZOOMS.items()
    )
    close = tag("button", "×", type="button", class_="close", aria_label="Close")
    return tag(
        "figure",
        more,
        div("still", Markup(svg)),
        div(
            "frame live",
            tag("div", class_="stage", tabindex=0, role="group", aria_label=f"{name}. {_HELP}"),
            div("zoom", zooms),
            tag("aside", close, tag("div", aria_live="polite"), hidden=True),
        ),
        (tag("template", content, data_about=key) for key, content in details.items()),
    )
