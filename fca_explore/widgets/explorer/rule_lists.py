"""The two lists of the Rules tab, and what to do when one is empty."""

from dataclasses import replace
from typing import NamedTuple

from fca_explore.api.lattice import Lattice
from fca_explore.api.rules import Rules
from fca_explore.core.errors import LimitError
from fca_explore.core.significance import LEVEL
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.explorer.settings import Restriction, Settings
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.views import is_before_selection

_MOST_CONCEPTS = 10_000
_MOST_ITEMSETS = 200_000
_LONGEST = 4
_IMPROVEMENT = 0.05


class RuleList(NamedTuple):
    rules: Rules
    lattice: Lattice
    scope: str
    """Where the rules come from, if that is not the whole lattice on the screen."""


def _support(lattice: Lattice) -> str:
    return percent(lattice.minsupp, 1 if lattice.minsupp < 0.1 else 0, trim=True)


def bases(state: ExplorerState) -> RuleList:
    """The Luxenburger basis at any confidence, of more than is drawn where that is quick."""
    picture = state.picture
    if picture.steps:
        whole = state.lattice
    elif picture.method == "draw_classes" and not is_before_selection(state.settings, picture.via):
        whole = picture.diagram.lattice
    else:
        whole = picture.drawn if picture.lattice is None else picture.lattice
    lattice = whole.largest_iceberg(_MOST_CONCEPTS)
    cut = lattice.minsupp > state.settings.minsupp
    scope = f" of the top {len(lattice):,} concepts, from {_support(lattice)}" if cut else ""
    return RuleList(lattice.luxenburger_basis(0), lattice, scope)


def conclusion(settings: Settings) -> str | None:
    """The target, if rules can conclude it: an attribute, or a column that has some."""
    data, target = settings.source.data, settings.target
    return target if target in data.attributes or target in data.columns else None


def _pruned(state: ExplorerState, restriction: Restriction, scope: str = "") -> RuleList:
    settings, aim = state.settings, conclusion(state.settings)
    data = settings.source.data
    if aim is not None and restriction.attributes is not None:
        kept = {*restriction.attributes, *data.columns.get(aim, (aim,))}
        restriction = replace(
            restriction, attributes=tuple(a for a in data.attributes if a in kept)
        )
    lattice = state.lattices_of(data).top(restriction, _MOST_CONCEPTS)
    if settings.asked.get(settings.kind, 0) > lattice.minsupp:
        lattice = lattice.iceberg(settings.minsupp)
    elif not lattice.mincount:
        lattice = lattice.iceberg(mincount=1)
    longest = _LONGEST if aim else _LONGEST - 1
    while True:
        try:
            rules = lattice.rules(
                0, conclusion=aim, max_size=longest, max_conclusion=1, max_itemsets=_MOST_ITEMSETS
            )
            break
        except LimitError:  # a few huge baskets have few concepts, but very many itemsets
            if len(lattice) <= 1:
                raise
            lattice = lattice.largest_iceberg(len(lattice) // 2)
    if not lattice.complete:
        scope += f" with support from {_support(lattice)}"
    if settings.back and settings.restriction.selects:
        scope += ", before the last selection"
    return RuleList(rules.prune(_IMPROVEMENT).filter(maxp=LEVEL), lattice, scope)


def strongest(state: ExplorerState) -> RuleList:
    """Short rules that beat every shorter one, from as low a support as is quick."""
    source = state.settings.source
    found = _pruned(state, source.restriction)
    if found.rules or conclusion(source) is None or not state.findings:
        return found
    # In a wide table, even the largest iceberg may lie above the target's own support.
    columns = [name for name in state.findings.lattice().columns if name in source.data.columns]
    kept = tuple(name for column in columns for name in source.data.columns[column])
    if not kept:
        return found
    scope = f" over the {plural(len(columns), 'column')} that the findings name"
    return _pruned(state, replace(source.restriction, attributes=kept), scope)


def least_confidence(settings: Settings, pruned: bool) -> float:
    """Pruning needs none. Without arrows, the diagram's rules are its implications."""
    if pruned:
        return 0.0
    return 1.0 if settings.minconf is None else settings.minconf


def advice(candidates: Rules, found: RuleList, settings: Settings, pruned: bool) -> str:
    """Which threshold keeps all rules out. ``candidates`` have met all but confidence and lift."""
    if sure := candidates.filter(minconf=least_confidence(settings, pruned)):
        best = sure.sort("lift")[0].lift
        return f"The best lift is {best:.2f}. Lower the least lift."
    # A rule from the top only repeats how common its conclusion is.
    if candidates and len(candidates.sort("premise")[0].premise) > len(found.lattice.top.intent):
        best = int(100 * candidates.sort("confidence")[0].confidence) / 100
        step = "Tick the arrows, and lower" if settings.minconf is None else "Lower"
        return f"The best confidence is {percent(best)}. {step} the confidence."
    if found.lattice.complete:
        return "None stands out from chance." if pruned else "No threshold would give one."
    if found.lattice.minsupp > settings.minsupp or (pruned and settings.kind not in settings.asked):
        return "To reach a lower support, drop some attributes or select some objects."
    return f"None reaches a support of {_support(found.lattice)}. Lower the support."


def passing(state: ExplorerState, pruned: bool) -> Rules:
    """All of a list that meets the thresholds, in the order in which the Rules tab opens."""
    found, settings = strongest(state) if pruned else bases(state), state.settings
    rules = found.rules if pruned else found.rules + found.lattice.canonical_basis()
    minconf = least_confidence(settings, pruned)
    rules = rules.filter(mincount=1, minconf=minconf, minlift=settings.minlift)
    return rules.sort("answered_lift" if pruned else "support", ascending=False)
