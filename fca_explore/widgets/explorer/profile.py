"""What is more and less common in a group than outside it, as a small table with bars."""

import pandas as pd
from markupsafe import Markup

from fca_explore.core.markup import join
from fca_explore.core.significance import LEVEL
from fca_explore.core.wording import percent
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.markup import listing, note, tag

_MORE, _LESS = 6, 3


def _row(name: str, inside: float, outside: float) -> Markup:
    bar = tag(
        "span",
        tag("i", style=f"width:{100 * inside:.0f}%"),
        tag("b", style=f"left:{100 * outside:.0f}%"),
        class_="fca-shares",
        aria_hidden="true",
    )
    return tag(
        "tr",
        tag("td", name),
        tag("td", bar),
        tag("td", tag("b", percent(inside)), class_="fca-number"),
        tag("td", percent(outside), class_="fca-number fca-note"),
    )


def profile(compared: pd.DataFrame, data: Explorable) -> Markup:
    """From a table as ``compare`` gives it. Each column speaks once, so that more of them can."""
    sure = compared[compared["p_value"] < LEVEL]
    if sure.empty:
        return note("Nothing else sets this group apart beyond chance.")
    # Attributes that always go together say the same.
    sure = sure.drop_duplicates(["count", "inside", "outside"])
    column_of = {name: column for column, names in data.columns.items() for name in names}
    columns = pd.Series([column_of.get(name) or (name,) for name in sure.index], sure.index, object)
    more = columns[sure["difference"] > 0].drop_duplicates().head(_MORE)
    less = columns[(sure["difference"] < 0) & ~columns.isin(more)][::-1].drop_duplicates()
    shown = sure.loc[[*more.index, *less.index[:_LESS]], ["inside", "outside"]]
    head = join(
        tag("th", "What sets it apart", colspan=2),
        (tag("th", side, class_="fca-number") for side in ("here", "others")),
    )
    rows = (_row(*row) for row in shown.itertuples(name=None))
    return tag("div", listing(head, rows), class_="fca-profile")
