"""Downloads of the picture, and the code that rebuilds it."""

from fca_explore.api.diagram import Diagram
from fca_explore.widgets.app import App
from fca_explore.widgets.explorer.code import as_code
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import button, join, tag
from fca_explore.widgets.panel import Panel


class ExportTab(Part):
    widget: Panel

    def __init__(self, app: App, state: ExplorerState) -> None:
        super().__init__(app, state)
        self.widget = self.panel("fca-column", download=self._download)

    def _download(self, format: str) -> None:
        self.widget.download(f"lattice.{format}", self.state.picture.diagram.to_bytes(format))

    def show(self) -> None:
        code = as_code(self.state.settings, self.state.picture)
        names = {
            format: "TikZ" if format == "tex" else format.upper() for format in Diagram.FORMATS
        }
        downloads = (button(name, "download", format) for format, name in names.items())
        self.widget.html = join(
            tag("h4", "Download the picture"),
            tag("div", downloads, class_="fca-row"),
            tag("h4", "Rebuild it in Python"),
            tag("pre", code),
            tag("div", tag("button", "Copy as code", type="button", data_copy=code)),
        )
