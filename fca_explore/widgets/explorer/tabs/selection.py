"""The condition box and the value pickers, which select objects."""

import re
from itertools import islice

import ipywidgets as widgets

from fca_explore.api.lattice import Lattice
from fca_explore.core.conditions import quoted
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import choice, div, error, note

_COLUMNS = 80
_VALUES = 300
_NO = "\N{NOT SIGN}no"  # a yes/no column's "no" is no attribute


def _is_conjunction(condition: str) -> bool:
    outside, found = re.sub(r"""`[^`]*`|'[^']*'|"[^"]*\"""", "", condition), 1
    while found:
        outside, found = re.subn(r"\([^()]*\)", "", outside)
    return not re.search(r"\bor\b|\|", outside)


def _denied(where: str, columns: list[str]) -> tuple[str, list[str]]:
    """A condition without the ``and not column`` at its end, and those columns."""
    if _is_conjunction(where):
        for column in columns:
            if f" and {where}".endswith(clause := f" and not {quoted(column)}"):
                rest, denied = _denied(where[: -len(clause)], columns)
                return rest, [*denied, column]
    return where, []


def _denying(where: str, columns: list[str]) -> str:
    rest = where if not columns or _is_conjunction(where) else f"({where})"
    return " and ".join(filter(None, [rest, *(f"not {quoted(column)}" for column in columns)]))


class SelectionTab(Part):
    def build(self) -> None:
        self.condition = widgets.Text(continuous_update=False, _dom_classes=["fca-where"])
        self.hint = self.app.panel("fca-hint")
        self.pickers = self.app.panel("fca-fill", pick=self._pick)
        self.widget = box(self.condition, self.hint, self.pickers, classes="fca-fill")
        self._problem, self._shown = "", ""
        self.app.watch(self.condition, self.setter("where"), report=self._report)

    def _report(self, problem: str) -> None:
        self._problem = problem

    def _groups(self) -> dict[str, tuple[str, ...]]:
        data = self.state.settings.data
        groups = dict(islice(data.columns.items(), _COLUMNS))
        scaled = {name for names in data.columns.values() for name in names}
        if loose := [name for name in data.attributes if name not in scaled]:
            counts = data.attribute_counts.reindex(loose).sort_values(
                ascending=False, kind="stable"
            )
            groups[""] = tuple(loose if len(loose) <= _VALUES else counts.index)
        return groups

    def _yes_or_no(self) -> list[str]:
        """The columns that offer "no". That is a condition, and so needs the objects."""
        if isinstance(self.state.settings.data, Lattice):
            return []
        return [column for column, names in self._groups().items() if tuple(names) == (column,)]

    def _pick(self, column: str, name: str) -> None:
        """A column has one picked value; plain attributes add up."""
        others = self._groups().get(column, ()) if column else ()
        having = [held for held in self.state.settings.having if held not in others]
        where, denied = _denied(self.state.settings.where, self._yes_or_no())
        if name == _NO or column in denied:
            denied = [other for other in denied if other != column]
            if name == _NO:
                denied.append(column)
            elif name:
                having.append(name)
            self.state.change(where=_denying(where, denied), having=having)
        else:
            self.state.hold([*having, name] if name else having)

    def show(self) -> None:
        settings, groups = self.state.settings, self._groups()
        # A mistyped condition stays in the box, to be corrected.
        if settings.where != self._shown:
            self.condition.value = self._shown = settings.where
            self._problem = ""
        column, names = next(iter(groups.items()), ("", ("",)))
        example = f"`{names[0]}`"
        if column and names[0] != column and names[0].removeprefix(f"{column}: ").isalpha():
            example = f"`{column}` == {names[0].removeprefix(f'{column}: ')!r}"
        self.condition.disabled = isinstance(settings.data, Lattice)
        self.condition.placeholder = (
            "A condition needs the objects" if self.condition.disabled else example
        )
        self.hint.html = (
            error(self._problem)
            if self._problem
            else note("Type a condition and press Enter, or pick values. @name is your variable.")
        )
        pickers, yes_or_no = [], self._yes_or_no()
        denied = _denied(settings.where, yes_or_no)[1]
        for column, names in groups.items():
            picked = next((name for name in settings.having if column and name in names), "")
            options = {"": "any" if column else "…"}
            for name in filter(None, (*names[:_VALUES], picked)):
                options[name] = "yes" if name == column else name.removeprefix(f"{column}: ")
            if column in yes_or_no:
                options[_NO], picked = "no", _NO if column in denied else picked
            pickers.append(choice(column or "objects with", "pick", column, options, picked))
        self.pickers.html = div("fca-scroll", pickers)
