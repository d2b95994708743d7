"""The context editor: ``fca.edit(ctx)``."""

import os
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import traitlets
from traitlets.utils.bunch import Bunch

from fca_explore.api.context import Context
from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context
from fca_explore.api.rules import Rules
from fca_explore.widgets.app import FileBar, UndoableApp, box, show_if
from fca_explore.widgets.editor import edits, panels
from fca_explore.widgets.editor.draft import EditorDrafts
from fca_explore.widgets.editor.state import EditorState
from fca_explore.widgets.markup import note
from fca_explore.widgets.panel import Messenger, asset

_PAGE = 40
_BLANK = (4, 4)
_PASTE_HINT = (
    "Paste cells from a spreadsheet here. They go where the table's cursor is; a whole table, with "
    "names in its first row and column, replaces this one."
)
_SAVE_HINT = (
    ".cxt is the format for other FCA tools. The ending sets the format; there are also .cex, "
    ".csv, .tsv, .json, .xlsx and .tex."
)


class CrossGrid(Messenger):
    """Changes its cells in place, so that quick clicks and the keyboard's focus are never lost.

    Its actions are ``toggle(object, attribute)``, ``pick(axis, name)``, ``rename(axis, old, new)``,
    ``remove(axis, name)``, ``add(axis)``, ``paste(text, row, column)``, ``clear()``, and
    ``cursor(row, column)`` when the focus leaves.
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
            "rows": edits.rows(context),
            "chosen": chosen,
            "lit": state.rectangle,
        }

    def start_renaming(self, axis: int, name: str) -> None:
        self.send({"rename": [axis, name]})


class ContextEditor(UndoableApp[EditorState]):
    """A cross table with its lattice and implications; see ``edit``.

    Attributes:
        context: The context as it is now. It is a trait, so it can be assigned and observed.
    """

    context = traitlets.Any()

    def __init__(self, context: Context, file: str = "context.cxt", listing: bool = True) -> None:
        super().__init__()
        self.add_class("fca-editor")
        self._state = state = EditorState(context)
        self._most, self._pasting, self._listing = _PAGE, False, listing
        self._saved: tuple[Context, str] | None = None
        self._start, self._cursor = context, (0, 0)
        self._drafts: EditorDrafts | None = None
        self._offer = self.panel("fca-bar fca-offer", restore=self._restore, forget=self._forget)
        self._grid = CrossGrid(
            self.handlers(
                add=self._add,
                toggle=lambda *cell: state.change(edits.toggled(state.context, *cell)),
                pick=state.pick,
                rename=lambda axis, old, new: state.rename(axis, old, new, f"add {axis} {old}"),
                remove=lambda axis, name: state.change(edits.removed(state.context, axis, [name])),
                paste=self._paste,
                clear=lambda: self._choose(None),
            )
            | {"cursor": self._note_cursor}
        )
        self._canvas = self.canvas(choose=self._choose, move=state.move)
        self._tools = self.panel(
            "fca-row",
            undo=lambda: state.travel(-1),
            redo=lambda: state.travel(1),
            add=self._add,
            rename=self._rename,
            remove=self._remove,
            pasting=self._toggle_pasting,
        )
        self._rules = self.panel("fca-basis", rule=self._choose_rule, more=self._more)
        self._status = self.panel(
            "fca-row fca-size", tidy=state.tidy, draw_all=state.toggle_draw_all, listing=self._list
        )
        self._derivation = self.panel("fca-derivation")
        self._files = FileBar(self, file, _SAVE_HINT, self._save, self._open)
        self._saved_note = self.panel("fca-grow")
        self._pasted = widgets.Textarea(placeholder=_PASTE_HINT, _dom_classes=["fca-pasted"])
        self.watch(self._pasted, self._paste_box)
        self.children = [
            box(self._tools, self._files.widget, self._saved_note, self._status, classes="fca-bar"),
            self._offer,
            self._pasted,
            box(self._grid, self._canvas, self._rules, classes="fca-body"),
            self._derivation,
            self.notice,
        ]
        self.redraw()

    @property
    def lattice(self) -> Lattice:
        """The whole lattice, even when only its top is drawn."""
        return self._state.lattice or self._state.context.lattice()

    @property
    def implications(self) -> Rules:
        """The canonical basis."""
        basis = self._state.basis
        return self._state.context.canonical_basis() if basis is None else basis

    @property
    def diagram(self) -> Diagram:
        """The picture on the screen, with dragged nodes where they were put."""
        return self._state.diagram

    def toggle(self, object: str, attribute: str) -> None:
        """Set or clear a cross, as a click does."""
        self._state.change(edits.toggled(self._state.context, object, attribute))
        self.redraw()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the context, in the format that the suffix names; see ``Context.write``."""
        self._save(Path(path))
        self.redraw()

    @traitlets.validate("context")
    def _assign(self, proposal: Bunch) -> Context:
        if proposal["value"] is not self._state.context:
            self._state.change(as_context(proposal["value"]))
            self._show()
        return self._state.context

    def appeared(self) -> None:
        self._drafts = EditorDrafts(self._start)
        self._show_drafts()

    def _restore(self, place: str) -> None:
        if self._drafts and self._drafts.offers:
            self._state.change(self._drafts.offered(int(place)))

    def _forget(self) -> None:
        if self._drafts:
            self._drafts.forget_earlier()

    def _show_drafts(self) -> None:
        if self._drafts:
            self._drafts.follow(self._state.context)
            self._offer.html = self._drafts.bar("You edited this table before.")

    def _save(self, path: Path) -> None:
        self._state.context.write(path)
        self._saved = self._state.context, path.name

    def _open(self, path: Path) -> None:
        self._state.change(as_context(path))

    def _add(self, axis: int | str) -> None:
        axis, shape = int(axis), self._state.context.shape
        context = edits.grown(self._state.context, shape[0] + 1 - axis, shape[1] + axis)
        name = edits.names(context, axis)[-1]
        # Adding and naming undo as one.
        self._state.change(context, f"add {axis} {name}")
        self._grid.show(self._state)
        self._grid.start_renaming(axis, name)

    def _rename(self) -> None:
        if (choice := self._state.choice) and choice.names:
            self._grid.start_renaming(choice.axis, choice.names[0])

    def _remove(self) -> None:
        if (choice := self._state.choice) and not choice.is_concept:
            self._state.change(edits.removed(self._state.context, choice.axis, choice.names))

    def _toggle_pasting(self) -> None:
        self._pasting = not self._pasting
        show_if(self._pasted, self._pasting)
        if self._pasting:
            self._pasted.focus()

    def _note_cursor(self, row: int, column: int) -> None:
        self._cursor = row, column

    def _paste(self, text: str, row: int, column: int) -> None:
        self._state.change(edits.pasted(self._state.context, text, row, column))

    def _paste_box(self, text: str) -> None:
        if text:
            self._paste(text, *self._cursor)
            self._pasting = False
            with self.quietly():
                self._pasted.value = ""

    def _choose(self, key: str | None) -> None:
        self._state.choice = None
        if key and key in self.diagram:
            self._state.choose(1, self.diagram.concept(key).intent, is_concept=True)

    def _choose_rule(self, number: str) -> None:
        if int(number) < len(self.implications):
            self._state.choose(1, self.implications[int(number)].premise)

    def _list(self) -> None:
        self._listing = not self._listing

    def _more(self) -> None:
        self._most *= 4

    def _show(self) -> None:
        """The table goes first, and is painted while the diagram is laid out."""
        state = self._state
        self._grid.show(state)
        self._rules.html = panels.implications(state, self._most)
        self._derivation.html = panels.derivation(state)
        self._tools.html = panels.tools(state, self._pasting)
        saved = self._saved and self._saved[0] == state.context and self._saved[1]
        purpose = ", the format for other FCA tools" if str(saved).endswith(".cxt") else ""
        self._saved_note.html = note(f"Saved as {saved}{purpose}.") if saved else ""
        self._show_drafts()
        show_if(self._pasted, self._pasting)
        show_if(self._rules, self._listing)
        with self._canvas.hold_sync():
            self._canvas.show(state.diagram)
            self._canvas.chosen = state.chosen_keys()
        self._status.html = panels.status(state, self._listing)

    def redraw(self) -> None:
        self._show()
        self.context = self._state.context

    def __repr__(self) -> str:
        return repr(self._state.context).replace("Context", "ContextEditor", 1)


def edit(data: object = None, *, implications: bool = True) -> ContextEditor:
    """A cross table to edit, whose lattice and implications change with each click.

    Args:
        data: A Context, table or path; by default a small blank table. It is never changed: the
            result is the editor's ``context``.
        implications: Whether their list starts open.

    >>> ed = fca.edit(fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"]))
    >>> ed.toggle("hen", "swims")
    >>> len(ed.lattice), ed.context.extension("swims")
    (1, ('duck', 'hen'))
    """
    if data is None:
        data = edits.grown(Context(np.zeros((0, 0), np.bool_)), *_BLANK)
    if isinstance(data, Context) and data.weighted:
        raise ValueError("The editor keeps no weights. Edit ctx.unweighted().")
    if isinstance(data, str | os.PathLike):
        return ContextEditor(as_context(data), os.fspath(data), implications)
    return ContextEditor(as_context(data), listing=implications)
