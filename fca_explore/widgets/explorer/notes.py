"""One line under the footer for what reading and scaling decided. It opens to the whole list."""

from fca_explore.core.markup import join
from fca_explore.core.wording import plural
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import aside, button, div, tag
from fca_explore.widgets.panel import Panel


class Notes(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel("fca-notes", fold=self._fold)
        self._open = False

    def _fold(self) -> None:
        self._open = not self._open

    def show(self) -> None:
        notes = getattr(self.state.settings.source.data, "notes", ())
        if not notes:
            self.widget.html = ""
            return
        title = f"{'▾' if self._open else '▸'} {plural(len(notes), 'note')} on the data"
        fold = button(title, "fold", class_="fca-link", aria_expanded=str(self._open).lower())
        self.widget.html = join(
            div("fca-tight", fold, not self._open and aside(" ".join(notes[:3]))),
            self._open and tag("ul", (tag("li", text) for text in notes), tabindex=0),
        )
