"""Undo, redo, and the steps that lead from all the data to what is shown."""

from collections.abc import Iterator

from fca_explore.widgets.app import App
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import Markup, button, join, tag
from fca_explore.widgets.panel import Panel


class Breadcrumb(Part):
    widget: Panel

    def __init__(self, app: App, state: ExplorerState) -> None:
        super().__init__(app, state)
        self.widget = self.panel(
            "fca-row fca-grow fca-crumbs",
            undo=lambda: state.travel(-1),
            redo=lambda: state.travel(1),
            all_data=lambda: state.change(where="", having=(), attributes=None),
            drop_where=lambda: state.change(where=""),
            drop_having=lambda i: self._drop(state.settings.having[int(i) :][:1]),
            drop_projection=lambda: state.change(attributes=None),
        )

    def _drop(self, names: tuple[str, ...]) -> None:
        self.state.change(having=[n for n in self.state.settings.having if n not in names])

    def _steps(self) -> Iterator[tuple[str, str, int | None]]:
        settings = self.state.settings
        if settings.where:
            yield settings.where, "drop_where", None
        for i, name in enumerate(settings.having):
            yield name, "drop_having", i
        if settings.attributes is not None:
            kept = f"{len(settings.attributes):,} of {len(settings.data.attributes):,} attributes"
            yield kept, "drop_projection", None

    def show(self) -> None:
        history, steps = self.state.history, list(self._steps())
        crumbs: list[Markup] = []
        for text, action, value in steps:
            crumb = button(f"× {text}", action, value, title=f"Remove: {text}", aria_pressed="true")
            crumbs += [tag("span", "›", class_="fca-note"), crumb]
        self.widget.html = join(
            button("↶", "undo", title="Undo", aria_label="Undo", disabled=not history.peek(-1)),
            button("↷", "redo", title="Redo", aria_label="Redo", disabled=not history.peek(1)),
            button("All data", "all_data", class_="fca-link" if steps else "fca-plain"),
            crumbs,
        )
