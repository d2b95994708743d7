"""One offline page of what the explorer shows, for a reader without Python. It loads no widget."""

from importlib.metadata import version
from importlib.resources import files
from string import Template

from markupsafe import escape

from fca_explore.api.diagram import Diagram
from fca_explore.core.markup import join
from fca_explore.widgets.explorer.report import about, findings, iceberg, rules, stops
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import tag


def _source(name: str) -> str:
    return files("fca_explore.widgets").joinpath(name).read_text("utf-8")


def report(state: ExplorerState, title: str | None = None, objects: bool = False) -> str:
    """The page's HTML. Only with ``objects`` does it name objects, or hold some of their rows."""
    drawn = stops.drawn(state, objects)
    sections = {
        "Findings": findings.section(state, objects),
        "Concepts": iceberg.section(state, drawn, objects),
        "Rules": rules.section(state, drawn.own),
        "About the data": about.section(state, objects),
    }
    anchors = {name: name.split()[0].lower() for name, content in sections.items() if content}
    own = (_source(f"explorer/report/{name}.js") for name in ("rules", "figure"))
    return Template(_source("explorer/report/page.html")).substitute(
        title=escape(title or about.title(state)),
        lead=about.lead(state, objects),
        links=join(tag("a", name, href=f"#{anchor}") for name, anchor in anchors.items()),
        sections=join(
            tag("section", tag("h2", name), sections[name], id=anchor)
            for name, anchor in anchors.items()
        ),
        version=version("fca-explore"),
        style=_source("explorer/report/page.css"),
        script="\n".join([Diagram.script(), *own]),
    )
