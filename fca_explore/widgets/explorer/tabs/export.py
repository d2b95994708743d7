"""A report to send, downloads of the picture and of tables, and the code that rebuilds it all."""

from pathlib import Path
from tempfile import TemporaryDirectory

import ipywidgets as widgets
from markupsafe import Markup

from fca_explore.api.diagram import Diagram
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer import rule_lists
from fca_explore.widgets.explorer.code import as_call, as_code
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.report import report
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.markup import aside, button, checkbox, div, note, tag

_TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel"}


def _code(label: str, code: str, why: str) -> Markup:
    copy = tag("button", label, type="button", data_copy=code)
    return div("fca-code", div("fca-row", copy, aside(why)), tag("pre", code))


class ExportTab(Part):
    def build(self) -> None:
        self.heading = self.app.panel()
        self.heading.html = tag("h4", "Send a report")
        self.title = widgets.Text(placeholder="Title", tooltip="The report's title")
        self.content = self.app.panel(
            "fca-column",
            report=self._report,
            objects=self._include_objects,
            download=self._download,
            table=self._table,
        )
        self.widget = box(self.heading, self.title, self.content, classes="fca-column")
        self._objects = False

    def _include_objects(self, on: bool) -> None:
        self._objects = on

    def _report(self) -> None:
        page = report(self.state, self.title.value.strip() or None, self._objects)
        self.content.download("report.html", page.encode())

    def _download(self, format: str) -> None:
        name = "findings" if self.state.view.finds else "lattice"
        self.content.download(f"{name}.{format}", self.state.picture.diagram.to_bytes(format))

    def _table(self, name: str) -> None:
        state = self.state
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            if path.stem == "findings":
                state.findings.save(path)
            elif path.stem == "concepts":
                state.lattice.write(path)
            else:
                rule_lists.passing(state, pruned=path.stem != "rules").save(path)
            self.content.download(name, path.read_bytes())

    def _tables(self) -> Markup:
        names = {
            "findings": "Findings",
            "strongest-rules": "Strongest rules",
            "rules": "The diagram's rules",
            "concepts": "Concepts",
        }
        if isinstance(self.state.settings.source.data, Lattice):
            del names["findings"]
        if self.state.settings.view == FINDINGS:
            del names["rules"], names["concepts"]
        return join(
            div(
                "fca-entry",
                tag("span", label, class_="fca-grow"),
                (
                    button(kind, "table", f"{name}.{suffix}", aria_label=f"{label} as {kind}")
                    for suffix, kind in _TABLE_FORMATS.items()
                ),
            )
            for name, label in names.items()
        )

    def show(self) -> None:
        settings, picture = self.state.settings, self.state.picture
        if not picture.drawn.n_objects:
            self.content.html = note("There is no object, and so nothing to export.")
            return
        names = {
            format: "TikZ" if format == "tex" else format.upper() for format in Diagram.FORMATS
        }
        code = as_code(settings, picture, hurried=self.state.history.in_gesture)
        self.content.html = join(
            checkbox("With names and some rows", "objects", None, self._objects),
            tag("div", button("Download the report", "report", class_="fca-primary")),
            tag("h4", "Download the picture"),
            div("fca-row", (button(name, "download", format) for format, name in names.items())),
            tag("h4", "Download a table"),
            self._tables(),
            tag("h4", "Rebuild it in Python"),
            _code("Copy as code", code, "Draws this picture"),
            _code("Copy the explorer", as_call(settings), "Opens the explorer as it is"),
        )
