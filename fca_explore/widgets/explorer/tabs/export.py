"""Downloads of the picture, and the code that rebuilds it."""

from fca_explore.api.diagram import Diagram
from fca_explore.core.markup import join
from fca_explore.widgets.explorer.code import as_code
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import button, div, tag
from fca_explore.widgets.panel import Panel


class ExportTab(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel("fca-column", download=self._download)

    def _download(self, format: str) -> None:
        name = "findings" if self.state.view.finds else "lattice"
        self.widget.download(f"{name}.{format}", self.state.picture.diagram.to_bytes(format))

    def show(self) -> None:
        code = as_code(self.state.settings, self.state.picture)
        names = {
            format: "TikZ" if format == "tex" else format.upper() for format in Diagram.FORMATS
        }
        downloads = (button(name, "download", format) for format, name in names.items())
        self.widget.html = join(
            tag("h4", "Download the picture"),
            div("fca-row", downloads),
            tag("h4", "Rebuild it in Python"),
            tag("pre", code),
            tag("div", tag("button", "Copy as code", type="button", data_copy=code)),
        )
