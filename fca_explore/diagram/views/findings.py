"""The diagram of findings: a card for each, under one for all rows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.found import TRAITS, Found, Measures
from fca_explore.algorithms.targets import CLASSES, MEAN, RATE, Target
from fca_explore.core.wording import plural
from fca_explore.diagram import colors
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import Content, Node
from fca_explore.diagram.drawing import Drawing, fixed
from fca_explore.diagram.figures import share, shares_apart
from fca_explore.diagram.layout import shelves
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.shelves import Case, Shelving, Slot
from fca_explore.diagram.scene import Point
from fca_explore.diagram.text import abridged, shortened
from fca_explore.diagram.views.cards import Card, Face, Trait, face
from fca_explore.diagram.views.measured import Speller, coloring, legend, measured_names, word_for
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.subject import key_of

_KIND = "findings"
_NARROWEST, _NARROWEST_OVERVIEW = 112.0, (160.0, 130.0)
_SLIDE = Case()
_NO_LEGEND = 30.0  # the height that an overview has to spare
_OVERVIEW_TINT = 0.12
_READING = "Each card is a group of rows, and part of every card that it hangs from."


def _conditions(found: Found, number: int) -> tuple[str, ...]:
    return tuple(part.words for part in found.groups[number].parts) or ("All rows",)


def _trait(mark: Measures, spell: Speller) -> Trait:
    figures = spell(mark.value), spell(mark.overall)
    return Trait(str(mark.outcome), mark.value, mark.overall, figures)


def _title(found: Found, number: int, card: Card, spell: Speller) -> str:
    group, target = found.groups[number], found.target
    lines = [" and ".join(card.conditions), f"{card.size}, {share(found.support(number))} of all"]
    told = found.traits(number) if target is None else [found.measures(number)] if number else []
    for outcome, value, (low, high), parent_value, _ in told:
        name = measured_names(target)[0] if target and target.kind == MEAN else outcome
        lines.append(f"{name}: {spell(value)} (95% interval {spell(low)} to {spell(high)})")
        above = found.words(group.parent)
        lines.append(f"  against {spell(parent_value)} in {above}")
    if target:
        others = zip(measured_names(target), group.values, strict=True)
        if target.kind == CLASSES or not number:
            shown = [measures.outcome for measures in told]
            lines += [f"{name}: {spell(value)}" for name, value in others if name not in shown]
    if number:
        p_value = "< 1e-300" if group.p_value < 1e-300 else f"= {group.p_value:.2g}"
        lines.append(f"p {p_value}, corrected for the search")
    return "\n".join(shortened(line, 400) for line in lines)


def _with_target(
    cards: list[Card],
    target: Target,
    values: ndarray,
    parents: ndarray,
    edges: ndarray,
    spell: Speller,
) -> tuple[list[Card], list[tuple[str, float]], list[float], Legend]:
    """The cards with their figures; their tints; their ranks in a row; and the legend."""
    outcomes, hues, strengths, classes = coloring(target, values, values[0], parents)
    shown = values[np.arange(len(values)), outcomes].tolist()
    figures = list(map(spell, shown))
    if target.kind == RATE and spell.decimals is None:
        figures = shares_apart(shown, edges[edges[:, 0] > 0], 1)
    words = ["on average" if target.kind == MEAN else word_for(target, one) for one in outcomes]
    if not classes:
        words[0] = abridged(target.name, 48) + (" on average" if target.kind == MEAN else "")
    told = [
        card._replace(figure=figure, word=word, bar=tuple(zip(shares, classes, strict=False)))
        for card, figure, word, shares in zip(cards, figures, words, values.tolist(), strict=True)
    ]
    longest = max((card.line_width for card in told[1:]), default=0.0)
    told[1:] = [card._replace(longest=longest) for card in told[1:]]
    ranks = [2 * outcome + value for outcome, value in zip(outcomes, shown, strict=True)]
    key = legend(target, values, values[0], classes, spell)._replace(tinted=True)
    return told, list(zip(hues, strengths, strict=True)), ranks, key


def _note(found: Found, key: bool) -> str:
    target = found.target
    if len(found.groups) == 1:
        return f"{found.summary}."
    said = [_READING]
    if target is None:
        said.append("It tells what else marks the group: the share in it vs in all rows.")
    elif target.kind == CLASSES:
        said.append("Its figure is the class that gains most on its parent.")
    if missing := found.population.shape[0] - found.groups[0].n_rows:
        said.append(f"Left out: {plural(missing, 'row')} with no value of the target.")
    return " ".join(said) if key else ""


def _n_traits(order: Order, detail: int) -> list[int]:
    """Each step of detail adds a trait: to the first row of findings, and then to the others."""
    return ((detail + (order.depth <= 1)) // 2).tolist()


def _size(cards: list[Card], n_traits: list[int], node: int, width: float) -> tuple[float, float]:
    return face(cards[node], width, n_traits[node])[2:]


def _shelved(
    cards: list[Card],
    names: list[str],
    order: Order,
    ranks: list[float],
    earlier: Drawing | None,
    case: Case,
) -> tuple[Shelving, int]:
    """The cards' places, and the most detail that leaves the picture its size."""
    overview = not cards[0].figure
    by_rate = not overview and not cards[0].bar
    slots = earlier.slots if earlier else {}
    kept = {node: slots[name] for node, name in enumerate(names) if name in slots}
    # Only more or fewer of the same findings continue a picture.
    continuing = earlier is not None and 0 in kept and len(kept) > 1
    continuing &= len(kept) >= min(len(names), len(earlier.content.nodes) if earlier else 0)
    details = (
        [earlier.detail]
        if earlier and continuing
        else range(2 * TRAITS, 1 if case == _SLIDE else -1, -1)
    )
    tried = []
    for detail, narrowest in (
        product(details, _NARROWEST_OVERVIEW) if overview else [(0, _NARROWEST)]
    ):
        measure = partial(_size, cards, _n_traits(order, detail))
        if continuing:
            shelving = shelves.following(order, kept, ranks, measure, narrowest, case)
        else:
            shelving = shelves.afresh(order, ranks, by_rate, measure, narrowest, case)
        tried.append((shelving, detail))
        if shelving.overflow(case) <= _NO_LEGEND:
            break
    return min(tried, key=lambda one: one[0].overflow(case))


def _fullest(card: Card, width: float, height: float, least: int) -> Face:
    """With more traits than the ``least``, where its shelf is high enough."""
    plain = face(card, width, least)
    fuller = (face(card, width, most) for most in range(len(card.traits), least, -1))
    return next((one for one in fuller if one.height <= height and one.width == plain.width), plain)


def _remembered(earlier: Drawing | None, slots: dict[str, Slot]) -> dict[str, Slot]:
    """With those of cards that are hidden for now, so that they come back to their places."""
    return dict(earlier.slots) if earlier and slots.items() <= earlier.slots.items() else slots


def _reshelved(
    found: Found,
    options: DrawOptions,
    case: Case,
    previous: Drawing | None,
    pins: Mapping[str, Point],
) -> Drawing:
    return findings_diagram(found, replace(options, previous=previous, pinned=pins), case).drawing


def findings_diagram(found: Found, options: DrawOptions, case: Case = _SLIDE) -> Shown:
    """Its ``concepts`` are the numbers of the groups."""
    ordered, edges = found.ordered()
    numbers, target, order = ordered.tolist(), found.target, Order.of(len(ordered), edges)
    groups = [found.groups[number] for number in numbers]
    cards = [Card(_conditions(found, n), plural(found.groups[n].n_rows, "row")) for n in numbers]
    if target is None:
        spell, ranks, key = Speller(False, options.decimals), numbers, Legend()
        traits = (tuple(_trait(mark, spell) for mark in found.traits(n)) for n in numbers)
        cards = [card._replace(traits=own) for card, own in zip(cards, traits, strict=True)]
        tints = [(colors.LOW, _OVERVIEW_TINT if number else 0.0) for number in numbers]
    else:
        values = np.array([group.values for group in groups])
        spell = Speller.of(target, values, options.decimals)
        parents = np.array([found.groups[max(group.parent, 0)].values for group in groups])
        cards, tints, ranks, key = _with_target(cards, target, values, parents, edges, spell)
    intents = [frozenset(part.attribute for part in group.parts) for group in groups]
    keys = [key_of(intent) for intent in intents]

    # A card keeps its place only while it has the same rows and target.
    about = f" for {target.name}" if target else ""
    names = [f"{own} {group.n_rows}{about}" for own, group in zip(keys, groups, strict=True)]
    earlier = options.previous if options.earlier(_KIND) else None
    shelving, detail = _shelved(cards, names, order, ranks, earlier, case)
    nodes, n_traits = [], _n_traits(order, detail)
    for node, (slot, height) in enumerate(zip(*shelving, strict=True)):
        title = _title(found, numbers[node], cards[node], spell.finer)
        shapes = _fullest(cards[node], slot.offered, height, n_traits[node]).shapes(
            height, *tints[node]
        )
        nodes.append(Node(keys[node], title, 0.0, card=shapes))
    summary = shortened(plural(len(nodes) - 1, "finding") + about, 200)
    note = _note(found, options.key)
    content = Content(nodes, order.edges, summary, note, key if len(edges) else Legend())

    points = np.array([slot[:2] for slot in shelving.slots])
    drop = np.array(shelving.heights)[order.edges].mean(axis=1).max(initial=0) + 8
    drop = np.diff(points[order.edges, 1]).min(initial=drop)
    drawing = fixed(_KIND, content, intents, edges, points, options.pins(_KIND), drop)
    slots = _remembered(earlier, dict(zip(names, shelving.slots, strict=True)))
    again = partial(_reshelved, found, replace(options, previous=None))
    return Shown(replace(drawing, slots=slots, detail=detail, reshelved=again), ordered)
