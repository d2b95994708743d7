"""The explorer's lists of rules, as tables that the page can search and sort."""

import math
from contextlib import suppress
from copy import copy

from markupsafe import Markup

from fca_explore.api.rule import Rule
from fca_explore.api.rules import Rules
from fca_explore.core.errors import LimitError
from fca_explore.core.markup import join
from fca_explore.core.wording import percent, plural, some
from fca_explore.widgets.explorer import rule_lists
from fca_explore.widgets.explorer.report.stops import Stop
from fca_explore.widgets.explorer.rule_lists import RuleList
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import div, listing, note, tag

MOST_RULES = 600
_NAMES = 12
_HEADS = ("If", "then", "Rows", "Support", "Confidence", "Lift")


def _row(rule: Rule, common: set[str]) -> Markup:
    # What every object has says nothing in a premise.
    premise = [name for name in rule.premise if name not in common]
    lift = rule.lift if math.isnan(rule.answered_lift) else rule.answered_lift
    figures = (
        (rule.count, f"{rule.count:,}"),
        (rule.support, percent(rule.support, 1)),
        (rule.confidence, percent(rule.confidence)),
        (lift, f"{lift:.2f}"),
    )
    return tag(
        "tr",
        tag("td", " and ".join(some(premise, _NAMES)) or "any row"),
        tag("td", " and ".join(some(rule.conclusion, _NAMES))),
        (tag("td", text, data_value=f"{value:.9g}") for value, text in figures),
    )


def _kept(rules: Rules) -> Rules:
    """The highest lifts are those of rare rules, so half the room goes to common ones."""
    half = MOST_RULES // 2
    counts = rules[half:].to_dataframe()["count"]
    return rules[:half] + rules[half:][sorted(counts.nlargest(half).index)]


def _table(title: str, why: str, found: RuleList, rules: Rules, by: str) -> Markup:
    """``rules`` are sorted, as the column ``by`` says."""
    common = set(found.lattice.top.intent)
    head = (
        tag(
            "th",
            tag("span", name),
            tag("button", name, type="button", class_="live"),
            aria_sort=name == by and "descending",
        )
        for name in _HEADS
    )
    cut = (
        f" This page has {MOST_RULES}: the first, and the most common."
        if len(rules) > MOST_RULES
        else ""
    )
    return div(
        "rules",
        tag("h3", title),
        note(f"{plural(len(rules), 'rule')}{found.scope}. {why}{cut}"),
        tag(
            "input",
            type="search",
            class_="live",
            placeholder="Search",
            aria_label=f"Search: {title}",
            autocomplete="off",
        ),
        listing(head, (_row(rule, common) for rule in _kept(rules))),
        tag(
            "p",
            tag("output", class_="fca-note"),
            " ",
            tag("button", "Show all", type="button", class_="more live"),
        ),
    )


def _strongest(state: ExplorerState) -> Markup:
    found, aim = rule_lists.strongest(state), rule_lists.conclusion(state.settings)
    if not (rules := found.rules.filter(minlift=state.settings.minlift)):
        return Markup()
    title = f"The strongest for {aim}" if aim else "The strongest"
    why = "Each is short, beats every shorter one by five points, and stands out from chance."
    return _table(title, why, found, rules.sort(("answered_lift", "count")), "Lift")


def _of_diagram(state: ExplorerState, own: Stop) -> Markup:
    shown = copy(state)  # the explorer itself may be on the findings
    shown.settings, shown.picture = own.settings, own.picture
    settings, found = own.settings, rule_lists.bases(shown)
    rules, minconf = found.rules, rule_lists.least_confidence(settings, False)
    with suppress(LimitError):
        rules += found.lattice.canonical_basis()
    if not (rules := rules.filter(mincount=1, minconf=minconf, minlift=settings.minlift)):
        return Markup()
    support, sure = (percent(least, 2, trim=True) for least in (found.lattice.minsupp, minconf))
    why = f"They have a support from {support} and a confidence from {sure}."
    return _table("Those of the diagram", why, found, rules.sort("support"), "Support")


def section(state: ExplorerState, own: Stop) -> Markup:
    try:
        tables = _strongest(state)
        is_enough = bool(tables) and state.view.finds
    except LimitError:
        tables, is_enough = note("This data has too many rules to pick the strongest."), False
    if not is_enough:
        tables += _of_diagram(state, own)
    minlift = state.settings.minlift
    return tables and join(
        note(
            "Support is the share of rows that have both sides of a rule. Confidence is how "
            "often the rule holds. Lift is how many times as often that is as among all rows "
            "with a value in the rule's columns.",
            minlift is not None and f" Rules with a lift below {minlift:g} are left out.",
        ),
        tables,
    )
