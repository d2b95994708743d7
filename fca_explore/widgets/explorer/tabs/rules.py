"""The rules of the diagram, as a table that is linked with the arrows."""

import math

from markupsafe import Markup

from fca_explore.api.lattice import Lattice
from fca_explore.api.rule import Rule
from fca_explore.api.rules import Rules
from fca_explore.core.markup import join
from fca_explore.core.wording import listed, percent, plural
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.markup import button, checkbox, data_rows, div, listing, note, tag
from fca_explore.widgets.panel import Panel

_MOST_CONCEPTS = 10_000
_LISTED = 100
_ROWS = 30
_NAMES = 8
_COLUMNS = {"premise": "Rule", "support": "Supp.", "confidence": "Conf.", "lift": "Lift"}


class RulesTab(Part):
    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel(
            "fca-fill", sort=self._sort, rule=self._choose, include=self._include
        )
        self._by, self._descending = "support", True
        self._included = {"implications": True, "empty": False}
        self._listed: list[Rule] = []
        self._basis: tuple[object, Rules] | None = None

    def _sort(self, by: str) -> None:
        self._descending = not self._descending if by == self._by else by != "premise"
        self._by = by

    def _include(self, kind: str, on: bool) -> None:
        self._included[kind] = on

    def _choose(self, place: str) -> None:
        rule = next(iter(self._listed[int(place) :]), None)
        self.state.rule = None if rule == self.state.rule else rule

    def _subject(self) -> Lattice:
        """The lattice whose rules are listed: more than is drawn, where that is quick."""
        picture = self.state.picture
        if picture.lattice is None or picture.method == "draw_classes":
            return picture.diagram.lattice.largest_iceberg(_MOST_CONCEPTS)
        return picture.lattice.largest_iceberg(_MOST_CONCEPTS)

    def _rules(self, lattice: Lattice) -> Rules:
        minconf = self.state.settings.minconf
        rules = lattice.luxenburger_basis(1 if minconf is None else minconf)
        if self._included["implications"]:
            if self._basis is None or self._basis[0] is not self.state.picture:
                self._basis = self.state.picture, lattice.canonical_basis()
            rules += self._basis[1]
        rules = rules if self._included["empty"] else rules.filter(mincount=1)
        return rules.sort(self._by, ascending=not self._descending)

    def _row(self, place: int, rule: Rule, common: set[str]) -> Markup:
        # What every object has says nothing in a premise.
        premise = [name for name in rule.premise if name not in common]
        left, right = listed(premise, _NAMES) or "every object", listed(rule.conclusion, _NAMES)
        lift = "" if math.isnan(rule.lift) else f"{rule.lift:.2f}"
        shares = (percent(share, 2, trim=True) for share in (rule.support, rule.confidence))
        chosen = rule == self.state.rule
        return tag(
            "tr",
            tag("td", t"{left} → <b>{right}</b>", title=str(rule)[:1000]),
            (
                tag("td", number.removesuffix("%"), class_="fca-number")
                for number in (*shares, lift)
            ),
            data_action="rule",
            data_value=place,
            data_reveal=chosen,
            aria_selected=str(chosen).lower(),
            tabindex=0,
        )

    def _exceptions(self, rule: Rule) -> Markup:
        if rule.confidence == 1:
            return note("An implication: it has no exceptions.")
        count = rule.count or 0
        total = round(count / rule.confidence) - count if count else None
        title = tag("h4", "Exceptions" if total is None else plural(total, "exception"))
        if self.state.picture.diagram.lattice.context is None:
            return join(title, note("This lattice has no objects, so there are no rows to show."))
        return join(title, data_rows(rule.exceptions(_ROWS)))

    def show(self) -> None:
        chosen, lattice = self.state.rule, self._subject()
        rules = self._rules(lattice)
        self._listed = list(rules[:_LISTED])
        if chosen and chosen not in self._listed:
            self._listed.append(chosen)
        common = set(lattice.top.intent) if len(lattice) else set()
        mark = {self._by: " ▾" if self._descending else " ▴"}
        head = (
            tag(
                "th",
                button(title + mark.get(by, ""), "sort", by, class_="fca-link"),
                class_="fca-number" if by != "premise" else None,
            )
            for by, title in _COLUMNS.items()
        )
        rows = (self._row(place, rule, common) for place, rule in enumerate(self._listed))
        cut = f", the first {_LISTED} listed" if len(rules) > _LISTED else ""
        if lattice.minsupp > self.state.settings.minsupp:
            reach = percent(lattice.minsupp, 2, trim=True)
            cut = f" of the top {len(lattice):,} concepts, from {reach}{cut}"
        self.widget.html = join(
            div(
                "fca-row",
                checkbox("Implications", "include", "implications", self._included["implications"]),
                checkbox("with support 0 too", "include", "empty", self._included["empty"]),
            ),
            note(f"{plural(len(rules), 'rule')}{cut}. Support and confidence are in per cent."),
            div("fca-scroll fca-rules", listing(head, rows)),
            chosen and self._exceptions(chosen),
        )
