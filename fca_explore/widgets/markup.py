"""Small pieces of HTML. Whatever is not ``Markup`` already is escaped, so names stay text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

from fca_explore.core.markup import html, join, table
from fca_explore.core.wording import listed, some

_LONGEST_CELL = 200


def tag(name: str, *content: object, **attributes: object) -> Markup:
    """An element. ``data_key`` gives ``data-key``, and ``class_`` gives ``class``."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{pairs}>" + ("" if name == "input" else f"{join(*content)}</{name}>"))


def button(label: object, action: str, value: object = None, **attributes: object) -> Markup:
    """A button that calls the panel's handler for ``action`` with ``value``."""
    return tag("button", label, type="button", data_action=action, data_value=value, **attributes)


def toggle(
    label: object, action: str, value: object, pressed: bool, **attributes: object
) -> Markup:
    return button(label, action, value, aria_pressed=str(pressed).lower(), **attributes)


def checkbox(label: object, action: str, value: object, checked: bool | None) -> Markup:
    """A tick box; ``checked=None`` shows it partly ticked."""
    state = {"checked": checked, "data_mixed": checked is None}
    box = tag("input", type="checkbox", data_action=action, data_value=value, **state)
    return tag("label", box, label, class_="fca-check")


def choice(label: str, action: str, key: object, options: Mapping[str, str], chosen: str) -> Markup:
    """A labelled drop-down; its handler gets ``key`` and the chosen option, both as text."""
    entries = (tag("option", text, value=v, selected=v == chosen) for v, text in options.items())
    menu = tag("select", entries, data_action=action, data_value=key)
    return tag("label", tag("span", label, title=label), menu, class_="fca-choice")


def div(classes: str, *content: object) -> Markup:
    return tag("div", *content, class_=classes)


def note(*content: object) -> Markup:
    return tag("p", *content, class_="fca-note")


def aside(text: object) -> Markup:
    """A note within a line."""
    return tag("span", text, class_="fca-note")


def error(text: str) -> Markup:
    return tag("p", text, class_="fca-error", role="alert")


def chips(names: Sequence[str], empty: str = "∅", most: int = 40) -> Markup:
    """A set of names, each in a chip."""
    return join(
        t'<span class="{"fca-chip" if names and place < most else "fca-note"}">{text}</span>'
        for place, text in enumerate(some(names, most) or [empty])
    )


def implication(premise: Sequence[str], conclusion: Sequence[str], n_attributes: int) -> Markup:
    """A long conclusion of all other attributes is cut short: it says that the premise is void."""
    void = len(conclusion) > 2 and len(premise) + len(conclusion) == n_attributes
    right = t"<i>all attributes</i>" if void else listed(conclusion)
    return html(t'{listed(premise) or "∅"} <span class="fca-then"><b>→ </b>{right}</span>')


def listing(head: object, rows: Iterable[object]) -> Markup:
    """A table whose heading cells and rows are HTML already, since they carry actions or looks."""
    return html(t"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>")


def _cell(value: Any) -> str:
    if isinstance(value, tuple | list):
        value = listed(value)
    elif isinstance(value, pd.Timestamp):
        value = str(value).removesuffix(" 00:00:00")
    elif isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    text = "" if pd.isna(value) is True else str(value)
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


def data_rows(frame: pd.DataFrame, columns: int = 40) -> Markup:
    """The rows of a small DataFrame, in a box that scrolls."""
    header = ["", *map(str, frame.columns[:columns])]
    if frame.shape[1] > columns:
        header.append("…")
    rows = ([*map(_cell, row)] for row in frame.iloc[:, :columns].itertuples(name=None))
    content = table(header, rows, n_left=len(header), named=True)
    return tag("div", content, class_="fca-scroll fca-rows", tabindex=0)
