"""The editor's drafts: keeping the table as it changes, and offering those of earlier runs."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.core.markup import join
from fca_explore.core.wording import plural
from fca_explore.widgets.drafts import Drafts
from fca_explore.widgets.editor import edits
from fca_explore.widgets.markup import aside, button

_OFFERED = 3


def _as_json(context: Context) -> dict[str, object]:
    return {
        "objects": context.objects,
        "attributes": context.attributes,
        "rows": edits.rows(context),
    }


def _from_json(value: object) -> Context:
    if not isinstance(value, Mapping):
        raise TypeError(value)
    objects, attributes = value["objects"], value["attributes"]
    marks = np.array([mark == "1" for row in value["rows"] for mark in row], np.bool_)
    return Context(marks.reshape(len(objects), len(attributes)), objects, attributes)


class EditorDrafts:
    def __init__(self, start: Context) -> None:
        self._start = self._kept = start
        self._drafts = Drafts("editor", _as_json(start))
        self._offers: list[tuple[str, Context]] = []
        self._trouble = ""
        for value, time in self._drafts.earlier(_OFFERED):
            with suppress(LookupError, TypeError, ValueError):
                self._offers.append((f"{time.day} {time:%b, %H:%M}", _from_json(value)))

    def keep(self, context: Context) -> None:
        if context is not self._kept:
            self._kept, self._trouble = context, ""
            try:
                self._drafts.keep(None if context == self._start else _as_json(context))
            except OSError as problem:
                self._trouble = f"No draft is kept, so save your work: {problem}"

    def offered(self, place: int) -> Context:
        return self._offers[place][1]

    def forget(self) -> None:
        self._drafts.forget_earlier()
        self._offers = []

    def bar(self, shown: Context) -> Markup:
        """The earlier drafts, unless one of them has been taken up."""
        if any(shown == context for _, context in self._offers):
            self._offers = []
        buttons = [
            button(
                f"Restore {context.shape[0]} × {context.shape[1]} with "
                f"{plural(context.n_crosses, 'cross')} ({time})",
                "restore",
                place,
            )
            for place, (time, context) in enumerate(self._offers)
        ]
        forget = button("Forget", "forget", title="Delete the earlier edits", class_="fca-link")
        offer = bool(buttons) and join(aside("You edited this table before."), buttons, forget)
        return join(offer, self._trouble and aside(self._trouble))
