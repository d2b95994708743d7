"""The attribute picker, which projects."""

from collections.abc import Iterable, Iterator
from itertools import islice

import ipywidgets as widgets
import pandas as pd
from markupsafe import Markup

from fca_explore.core.markup import join
from fca_explore.core.wording import percent
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import aside, button, checkbox, div, note, tag

_ENTRIES = 250
_OPEN_UP_TO = 30
_MOST_BY_SLIDER = 200


class AttributesTab(Part):
    def build(self) -> None:
        self.search = widgets.Text(placeholder="Search the attributes")
        self.most = widgets.IntSlider(
            description="Most frequent", style={"description_width": "initial"}
        ).add_class("fca-most")
        self.list = self.app.panel(
            "fca-fill",
            tick=lambda name, on: self._set([name], on),
            tick_column=lambda column, on: self._set(self._groups()[column], on),
            all=lambda: self._set(self._found(), True),
            none=lambda: self._set(self._found(), False),
            fold=self._fold,
        )
        self.widget = box(self.search, self.most, self.list, classes="fca-fill")
        self._flipped: set[str] = set()
        self._counted: tuple[object, pd.Series] | None = None
        self.app.watch(self.search, lambda _: None)
        self.app.watch(self.most, self._keep_most_frequent)

    def _fold(self, column: str) -> None:
        self._flipped ^= {column}

    def _kept(self) -> tuple[str, ...]:
        settings = self.state.settings
        return settings.data.attributes if settings.attributes is None else settings.attributes

    def _set(self, names: Iterable[str], on: bool) -> None:
        kept = set(self._kept())
        self.state.change(attributes=kept.union(names) if on else kept.difference(names))

    def _supports(self) -> pd.Series:
        """Among the selected objects, the most frequent first."""
        settings = self.state.settings
        selection = settings.restriction.selection
        if self._counted is None or self._counted[0] != (self.state.lattices, selection):
            supports = self.state.lattices.data(selection).attribute_supports
            supports = supports.reindex(settings.data.attributes, fill_value=0)
            ranked = supports.sort_values(ascending=False, kind="stable")
            self._counted = (self.state.lattices, selection), ranked
        return self._counted[1]

    def _keep_most_frequent(self, k: int) -> None:
        everything = k == self.most.max
        self.state.change("most", attributes=None if everything else self._supports().index[:k])

    def _found(self) -> list[str]:
        text = self.search.value.strip().casefold()
        return [name for name in self.state.settings.data.attributes if text in name.casefold()]

    def _groups(self) -> dict[str, list[str]]:
        """The attributes found, by column. Those of no column follow, the most frequent first."""
        found, groups = set(self._found()), {}
        for column, names in self.state.settings.data.columns.items():
            if shown := [name for name in names if name in found]:
                groups[column] = shown
            found.difference_update(names)
        order = self._supports().index if len(found) > _OPEN_UP_TO else self._found()
        return groups | {"": [name for name in order if name in found]}

    def _entries(self) -> Iterator[Markup]:
        kept, supports = set(self._kept()), self._supports().to_dict()
        groups = self._groups()
        few = sum(map(len, groups.values())) <= _OPEN_UP_TO

        def entry(name: str, label: str, classes: str) -> Markup:
            support = tag("span", percent(supports[name]), class_="fca-note fca-number")
            return div(classes, checkbox(label, "tick", name, name in kept), support)

        for column, names in groups.items():
            if not column or names == [column]:
                yield from (entry(name, name, "fca-entry fca-alone") for name in names)
                continue
            ticked, unfolded = sum(name in kept for name in names), few != (column in self._flipped)
            state = None if 0 < ticked < len(names) else bool(ticked)
            twist = {"aria_expanded": str(unfolded).lower(), "aria_label": f"Values of {column}"}
            yield div(
                "fca-entry",
                button(
                    "▾" if unfolded else "▸", "fold", column, class_="fca-plain fca-twist", **twist
                ),
                checkbox(column, "tick_column", column, state),
                aside(f"{ticked}/{len(names)}"),
            )
            for name in names if unfolded else ():
                yield entry(name, name.removeprefix(f"{column}: "), "fca-entry fca-indent")

    def show(self) -> None:
        n_attributes = len(self.state.settings.data.attributes)
        self.most.max = min(n_attributes, _MOST_BY_SLIDER)
        self.most.value = min(len(self._kept()), self.most.max)
        self.most.readout = set(self._supports().index[: self.most.value]) == set(self._kept())
        entries = list(islice(self._entries(), _ENTRIES + 1))
        if len(entries) > _ENTRIES:
            entries[-1] = note("Search to see the others.")
        found = " found" if self.search.value.strip() else ""
        ticked = aside(f"{len(self._kept()):,} of {n_attributes:,} ticked")
        self.list.html = join(
            div("fca-row", button(f"All{found}", "all"), button(f"None{found}", "none"), ticked),
            div("fca-scroll", entries or note("No attribute is found.")),
        )
