"""A table of rules to search, sort and page through. It is linked with the arrows."""

import math

import ipywidgets as widgets
from markupsafe import Markup

from fca_explore.api.rule import Rule
from fca_explore.api.rules import Rules
from fca_explore.core.markup import join
from fca_explore.core.wording import listed, percent, plural, population
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer import rule_lists
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.rule_lists import RuleList
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.markup import (
    aside,
    button,
    checkbox,
    choice,
    data_rows,
    div,
    listing,
    note,
    tag,
    toggle,
)

_PAGE = 50
_ROWS = 30
_NAMES, _CHOSEN_NAMES = 3, 40
_COLUMNS = {"premise": "Rule", "support": "Supp.", "confidence": "Conf.", "answered_lift": "Lift"}
_LIFTS = (1.05, 1.1, 1.2, 1.5, 2.0, 3.0, 5.0)


def _has_gaps(rule: Rule) -> bool:
    return not math.isnan(rule.answered_lift) and not math.isclose(rule.answered_lift, rule.lift)


class RulesTab(Part):
    def build(self) -> None:
        self.premise = widgets.Text(placeholder="If … (search)", tooltip="Search the premises")
        self.conclusion = widgets.Text(placeholder="then …", tooltip="Search the conclusions")
        self.kinds = self.app.panel("fca-row", kind=self._set_kind)
        self.content = self.app.panel(
            "fca-fill",
            sort=self._sort,
            rule=self._choose,
            include=self._include,
            page=self._turn,
            go=lambda: self.state.go_to(self.state.rule) if self.state.rule else None,
            minlift=self.setter("minlift", lambda text: float(text) if text else None),
        )
        sides = box(self.premise, self.conclusion, classes="fca-tight fca-sides")
        self.widget = box(self.kinds, sides, self.content, classes="fca-fill")
        self._wants_pruned = False
        self._order = {False: ("support", True), True: ("answered_lift", True)}
        self._included = {"implications": True, "empty": False}
        self._page = 0
        self._listed: list[Rule] = []
        self._held: tuple[object, RuleList] | None = None
        for side in self.premise, self.conclusion:
            self.app.watch(side, lambda _: self._turn("0"))

    @property
    def _pruned(self) -> bool:
        return self._wants_pruned or self.state.settings.view == FINDINGS

    def _set_kind(self, kind: str) -> None:
        self._wants_pruned, self._page, self.state.rule = kind == "pruned", 0, None

    def _turn(self, page: str) -> None:
        self._page = int(page)

    def _sort(self, by: str) -> None:
        before, descending = self._order[self._pruned]
        self._order[self._pruned] = by, not descending if by == before else by != "premise"
        self._page = 0

    def _include(self, kind: str, on: bool) -> None:
        self._included[kind], self._page = on, 0

    def _choose(self, place: str) -> None:
        rule = next(iter(self._listed[int(place) :]), None)
        self.state.rule = None if rule == self.state.rule else rule

    def _list(self) -> RuleList:
        settings, exact = self.state.settings, self._included["implications"]
        about: tuple[object, ...] = (settings.restriction, settings.minsupp)
        about += (settings.target, settings.asked) if self._pruned else (settings.view, exact)
        if self._held is None or self._held[0] != (about, self.state.lattices):
            if self._pruned:
                found = rule_lists.strongest(self.state)
            else:
                found = rule_lists.bases(self.state)
                if exact:
                    found = found._replace(rules=found.rules + found.lattice.canonical_basis())
            self._held, self._page = ((about, self.state.lattices), found), 0
        return self._held[1]

    def _searched(self, rules: Rules) -> Rules:
        rules = rules if self._included["empty"] else rules.filter(mincount=1)
        rules = rules.filter(text=self.premise.value, side="premise")
        return rules.filter(text=self.conclusion.value, side="conclusion")

    def _passing(self, rules: Rules) -> Rules:
        settings, (by, descending) = self.state.settings, self._order[self._pruned]
        minconf = rule_lists.least_confidence(settings, self._pruned)
        rules = rules.filter(minconf=minconf, minlift=settings.minlift)
        return rules.sort(by, ascending=not descending)

    def _row(self, place: int, rule: Rule, common: set[str]) -> Markup:
        # What every object has says nothing in a premise.
        premise = [name for name in rule.premise if name not in common]
        chosen = rule == self.state.rule
        most = _CHOSEN_NAMES if chosen else _NAMES
        left, right = listed(premise, most) or "every object", listed(rule.conclusion, most)
        if self._pruned:  # the heading names the target's column
            right = right.removeprefix(f"{self.state.settings.target}: ")
        lift = tag("td", "" if math.isnan(rule.lift) else f"{rule.lift:.2f}", class_="fca-number")
        if _has_gaps(rule):
            of_all = f"Among those who answered. Over all rows it is {rule.lift:.2f}."
            lift = tag("td", f"{rule.answered_lift:.2f}*", class_="fca-number", title=of_all)
        return tag(
            "tr",
            tag("td", t"{left} → <b>{right}</b>", title=str(rule)[:1000]),
            (tag("td", percent(v), class_="fca-number") for v in (rule.support, rule.confidence)),
            lift,
            data_action="rule",
            data_value=place,
            data_reveal=chosen,
            aria_selected=str(chosen).lower(),
            tabindex=0,
        )

    def _table(self, found: RuleList) -> Markup:
        common = set(found.lattice.top.intent) if len(found.lattice) else set()
        sorted_by, descending = self._order[self._pruned]
        mark = {sorted_by: " ▾" if descending else " ▴"}
        head = (
            tag(
                "th",
                button(title + mark.get(by, ""), "sort", by, class_="fca-link"),
                class_="fca-number" if by != "premise" else None,
            )
            for by, title in _COLUMNS.items()
        )
        rows = (self._row(place, rule, common) for place, rule in enumerate(self._listed))
        return join(
            div("fca-scroll fca-rules", listing(head, rows)),
            any(map(_has_gaps, self._listed)) and note("* Lift among those who answered."),
        )

    def _pager(self, size: int, scope: str) -> Markup:
        page, start = self._page, self._page * _PAGE
        said = f"{population(size, self.state.picture.drawn.weighted, 'rule')}{scope}"
        if size <= _PAGE:
            return note(f"{said}.")
        last = start + _PAGE >= size
        return div(
            "fca-tight fca-pager",
            button("‹", "page", page - 1, aria_label="Earlier rules", disabled=not page),
            button("›", "page", page + 1, aria_label="More rules", disabled=last),
            aside(f"{start + 1:,}–{min(start + _PAGE, size):,} of {said}."),
        )

    def _exceptions(self, rule: Rule, found: RuleList) -> Markup:
        if rule.confidence == 1:
            return note("An implication: it has no exceptions.")
        if found.lattice.context is None:
            return note("This lattice has no objects, so there are no exceptions to show.")
        rows, total = rule.exceptions(_ROWS), rule.n_exceptions
        left = total > _ROWS and aside(f" ({total - _ROWS:,} are not listed)")
        return join(tag("h4", plural(total, "exception"), left), total > 0 and data_rows(rows))

    def _unmarked(self, rule: Rule) -> Markup:
        """Why the diagram does not show a rule, and the way to one that does."""
        state, both = self.state, {*rule.premise, *rule.conclusion}
        settings, ends = state.settings, state.ends(rule)
        if all(ends):
            return Markup()
        if state.view.walks and both == set(settings.centre):
            beyond = "It lies below all that is counted. Drop some attributes to reach it."
            return note("Its concept is marked; its premise is further up." if ends[1] else beyond)
        if settings.view == FINDINGS:
            why = "this view draws no rules"
        elif not both.issubset(state.picture.drawn.attributes):
            why = "the diagram lacks some of its attributes"
        elif rule.support < settings.minsupp:
            why = "its support is below the diagram's"
        else:
            why = "it is not among these neighbours" if state.view.walks else "it is not drawn"
            why = (
                "it lies below the drawn top" if state.picture.cut and not state.view.walks else why
            )
        return note(f"Not marked: {why}. ", button("Go there", "go", class_="fca-link"))

    def _options(self) -> Markup:
        own = self.state.settings.minlift
        lifts = {"": "any"} | {repr(v): f"{v:g}" for v in sorted({*_LIFTS, own or _LIFTS[0]})}
        ticks = {"implications": "Implications", "empty": "with support 0"}
        return div(
            "fca-row fca-rule-options",
            choice("Lift ≥", "minlift", None, lifts, repr(own) if own else ""),
            not self._pruned
            and (checkbox(text, "include", k, self._included[k]) for k, text in ticks.items()),
        )

    def show(self) -> None:
        state, chosen, found = self.state, self.state.rule, self._list()
        aim = rule_lists.conclusion(state.settings)
        title = f"Strongest for {aim}" if aim else "Strongest"
        why = "Short rules that beat every shorter one by five points, and are not chance"
        self.kinds.html = (
            tag("h4", title, title=why)
            if state.settings.view == FINDINGS
            else join(
                toggle("Of the diagram", "kind", "bases", not self._pruned),
                toggle(title, "kind", "pruned", self._pruned, title=why),
            )
        )
        searched = self._searched(found.rules)
        rules = self._passing(searched)
        self._page = max(0, min(self._page, (len(rules) - 1) // _PAGE))
        self._listed = list(rules[self._page * _PAGE :][:_PAGE])
        if chosen and chosen not in self._listed:
            self._listed.append(chosen)
        if rules:
            said = self._pager(len(rules), found.scope)
        else:
            said = note("No rule. ", self._why_none(searched, found))
        self.content.html = join(
            self._options(),
            said,
            bool(self._listed) and self._table(found),
            chosen and self._unmarked(chosen),
            chosen and self._exceptions(chosen, found),
        )

    def _why_none(self, searched: Rules, found: RuleList) -> str:
        names = [name.casefold() for name in found.lattice.attributes]
        for word in f"{self.premise.value} {self.conclusion.value}".split():
            if not any(word.casefold() in name for name in names):
                return f"No attribute has {word!r} in its name."
        return rule_lists.advice(searched, found, self.state.settings, self._pruned)
