"""The controls of the Data tab's pages."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from fca_explore.widgets.markup import button, div, tag


class Message(NamedTuple):
    text: str
    is_error: bool = True


type Messages = Mapping[str, Message]


def message(messages: Messages, place: str) -> Markup:
    """An empty place has its element too, so that what follows is not rebuilt."""
    if place not in messages:
        return div("fca-hidden")
    text, is_error = messages[place]
    dismiss = button("×", "dismiss", place, class_="fca-plain", aria_label="Dismiss")
    kind = "fca-refusal" if is_error else "fca-doubt"
    return tag("div", tag("p", text), dismiss, class_=f"fca-message {kind}", role="alert")


def field(label: str, control: Markup, wanted: bool = False) -> Markup:
    return tag("label", tag("span", label), control, class_="fca-field", data_wanted=wanted)


def text_box(action: str, key: str | None, value: object, hint: str = "", **more: object) -> Markup:
    names = {"data_action": action, "data_value": key}
    return tag("input", type="text", value=str(value), placeholder=hint, **names, **more)


def menu(action: str, key: str | None, entries: Mapping[str, str], chosen: str) -> Markup:
    options = (tag("option", text, value=v, selected=v == chosen) for v, text in entries.items())
    return tag("select", options, data_action=action, data_value=key)
