"""The cross table that is clicked and typed in."""

import traitlets

from fca_explore.widgets.assets import asset
from fca_explore.widgets.editor.edits import crosses
from fca_explore.widgets.editor.state import EditorState
from fca_explore.widgets.panel import Messenger


class CrossGrid(Messenger):
    """Changes its cells in place, so that quick clicks and the keyboard's focus are never lost.

    Its actions are ``toggle(object, attribute)``, ``pick(axis, name)``, ``rename(axis, old, new)``,
    ``remove(axis, name)``, ``add(axis)``, ``paste(text, row, column)`` and ``clear()``.
    """

    _esm = asset("messenger.js") + asset("grid.js")
    _css = asset("editor.css")
    table = traitlets.Dict().tag(sync=True)
    """By axis, the ``names``, the ``chosen`` and the ``lit`` ones; and ``rows`` of 0 and 1."""

    def show(self, state: EditorState) -> None:
        context, choice = state.context, state.choice
        chosen: list[tuple[str, ...]] = [(), ()]
        if choice and not choice.is_concept:
            chosen[choice.axis] = choice.names
        self.table = {
            "names": [context.objects, context.attributes],
            "rows": [(row.view("u1") + ord("0")).tobytes().decode() for row in crosses(context)],
            "chosen": chosen,
            "lit": state.rectangle,
        }

    def start_renaming(self, axis: int, name: str) -> None:
        self.send({"rename": [axis, name]})
