"""The side panel and its tabs. A tab is built when first opened, and updated only while open."""

from fca_explore.core.markup import join
from fca_explore.widgets.app import box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.explorer.tabs.attributes import AttributesTab
from fca_explore.widgets.explorer.tabs.concept import ConceptTab
from fca_explore.widgets.explorer.tabs.data import DataTab
from fca_explore.widgets.explorer.tabs.export import ExportTab
from fca_explore.widgets.explorer.tabs.rules import RulesTab
from fca_explore.widgets.explorer.tabs.selection import SelectionTab
from fca_explore.widgets.explorer.tabs.style import StyleTab
from fca_explore.widgets.markup import toggle

TABS: dict[str, type[Part]] = {
    "Concept": ConceptTab,
    "Attributes": AttributesTab,
    "Select": SelectionTab,
    "Rules": RulesTab,
    "Data": DataTab,
    "Style": StyleTab,
    "Export": ExportTab,
}


class Side(Part):
    def build(self) -> None:
        self.strip = self.app.panel("fca-tight fca-tabs", tab=self._toggle)
        self.widget = box(classes="fca-side fca-column")
        self.open: str | None = None
        self.tabs: dict[str, Part] = {}

    def _toggle(self, name: str) -> None:
        self.open = None if name == self.open else name

    def show(self) -> None:
        styled = self.state.settings.view != FINDINGS
        offered = [name for name in TABS if styled or name != "Style"]
        self.open = self.open if self.open in offered else None
        self.strip.html = join(toggle(name, "tab", name, name == self.open) for name in offered)
        show_if(self.widget, self.open)
        if self.open:
            if self.open not in self.tabs:
                self.tabs[self.open] = TABS[self.open](self.app, self.state, self._shaper)
            self.tabs[self.open].show()
            self.widget.children = [self.tabs[self.open].widget]
