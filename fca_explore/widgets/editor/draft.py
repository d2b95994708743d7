"""The editor's drafts: keeping the table as it changes, and offering those of earlier runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fca_explore.api.context import Context
from fca_explore.core.wording import plural
from fca_explore.widgets.drafts import Drafts
from fca_explore.widgets.editor import edits


def _as_json(context: Context) -> dict[str, object]:
    return {
        "objects": context.objects,
        "attributes": context.attributes,
        "rows": edits.rows(context),
    }


def _from_json(value: Mapping[str, Any]) -> Context:
    objects, attributes = value["objects"], value["attributes"]
    marks = np.array([mark == "1" for row in value["rows"] for mark in row], np.bool_)
    return Context(marks.reshape(len(objects), len(attributes)), objects, attributes)


def _title(value: Mapping[str, Any]) -> str:
    context = _from_json(value)
    return f"{context.shape[0]} × {context.shape[1]} with {plural(context.n_crosses, 'cross')}"


class EditorDrafts(Drafts):
    def __init__(self, start: Context) -> None:
        super().__init__("editor", _as_json(start), _title)
        self._start = self._kept = start

    def follow(self, context: Context) -> None:
        """Keep the table. Once it is an earlier draft's, those are no longer offered."""
        if context is not self._kept:
            self._kept = context
            self.keep(None if context == self._start else _as_json(context))
        if any(context == self.offered(place) for place in range(len(self.offers))):
            self.offers = []

    def offered(self, place: int) -> Context:
        return _from_json(self.offers[place].value)
