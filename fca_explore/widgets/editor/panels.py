"""The editor's texts: its buttons, the derivations of the choice, and the implications."""

from markupsafe import Markup

from fca_explore.api.diagram import Diagram
from fca_explore.core.markup import join
from fca_explore.core.wording import plural
from fca_explore.widgets.editor.edits import KINDS
from fca_explore.widgets.editor.state import DRAWN_WHOLE, MAX_CONCEPTS, EditorState
from fca_explore.widgets.markup import (
    aside,
    button,
    chips,
    div,
    implication,
    listing,
    note,
    tag,
    toggle,
)

_HELP = (
    "Click a cell to set or clear its cross. Click names, a concept or an implication to see what "
    "they derive. Double-click a name to change it."
)


def tools(state: EditorState, pasting: bool) -> Markup:
    choice = state.choice
    picked = choice.names if choice and not choice.is_concept else ()
    return join(
        button("Undo", "undo", disabled=state.history.peek(-1) is None, title="Ctrl+Z"),
        button("Redo", "redo", disabled=state.history.peek(1) is None, title="Ctrl+Y"),
        (button(f"+ {kind.title()}", "add", axis) for axis, kind in enumerate(KINDS)),
        button("Rename", "rename", disabled=len(picked) != 1, title="The chosen name (F2)"),
        button("Remove", "remove", disabled=not picked, title="The chosen names (Delete)"),
        toggle("Paste…", "pasting", None, pasting, title="A table from a spreadsheet (Ctrl+V)"),
    )


def derivation(state: EditorState) -> Markup:
    choice, (extent, intent) = state.choice, state.rectangle
    if choice is None:
        return note(_HELP)
    if choice.is_concept:
        lines = [("Extent", "its objects", extent), ("Intent", "its attributes", intent)]
    elif choice.axis:
        lines = [
            ("B", "chosen attributes", choice.names),
            ("B′", "objects with all of them", extent),
            ("B″", "all that those share", intent),
        ]
    else:
        lines = [
            ("A", "chosen objects", choice.names),
            ("A′", "attributes they share", intent),
            ("A″", "all objects with those", extent),
        ]
    return join(
        t"<p><b>{sign}</b> {aside(meaning)} {chips(names)}</p>" for sign, meaning, names in lines
    )


def status(state: EditorState, listed: bool) -> Markup:
    if state.lattice is None:
        size, drawable = f"More than {MAX_CONCEPTS:,} concepts or implications", False
    else:
        size = plural(len(state.lattice), "concept")
        drawable = DRAWN_WHOLE < len(state.lattice) <= Diagram.MAX_CONCEPTS
    drawn = state.diagram.lattice
    cut = "" if drawn is state.lattice else f"; the top {len(drawn):,} are drawn"
    return join(
        tag("span", tag("b", size), cut, role="status"),
        drawable and toggle("Draw all", "draw_all", None, state.draw_all),
        button("Tidy", "tidy", title="Lay the diagram out afresh"),
        toggle("Implications", "listing", None, listed, title="Show or hide them"),
    )


def implications(state: EditorState, most: int) -> Markup:
    basis, width = state.basis, state.context.shape[1]
    if basis is None:
        return note("Too many to follow each click. In Python, the editor has .implications.")
    choice, shown = state.choice, list(basis[:most])
    chosen = choice.names if choice and choice.axis and not choice.is_concept else None
    rows = (
        tag(
            "tr",
            tag("td", implication(rule.premise, rule.conclusion, width)),
            tag("td", rule.count, class_="fca-number"),
            class_=("" if rule.count else "fca-void ") + ("fca-new" if state.is_new(rule) else ""),
            aria_selected=str(rule.premise == chosen).lower(),
            data_action="rule",
            data_value=i,
            tabindex=0,
        )
        for i, rule in enumerate(shown)
    )
    title = tag("th", plural(len(basis), "implication"), title="The canonical basis")
    head = title, tag("th", "objects", class_="fca-number")
    more = len(basis) > most and button(f"Show more of the {len(basis):,}", "more")
    return div("fca-scroll", listing(head, rows), more)
