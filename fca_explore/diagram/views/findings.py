"""The diagram of findings: a card for each, under one for all rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.found import Found
from fca_explore.algorithms.subsets import ordered_groups
from fca_explore.algorithms.targets import CLASSES, MEAN, Target
from fca_explore.core.wording import plural
from fca_explore.diagram import colors
from fca_explore.diagram.colors import Legend
from fca_explore.diagram.content import Content, Node
from fca_explore.diagram.drawing import Drawing, body_pins
from fca_explore.diagram.figures import share, shares_apart
from fca_explore.diagram.layout import shelves
from fca_explore.diagram.layout.arrangement import fixed
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.shelves import Shelving
from fca_explore.diagram.text import shortened
from fca_explore.diagram.views.cards import Card, Face, Trait, face
from fca_explore.diagram.views.measured import coloring, legend, measured_name, word_for, written
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.diagram.views.subject import key_of

_KIND = "findings"
_NARROWEST, _NARROWEST_OVERVIEW = 112.0, 160.0
_TRAITS = 3
_OVERVIEW_TINT = 0.12
_READING = "A card's rows are among those of each card that it hangs from."


def _conditions(found: Found, number: int) -> tuple[str, ...]:
    return tuple(part.words for part in found.groups[number].parts) or ("All rows",)


def _traits(found: Found, number: int, decimals: int | None) -> tuple[Trait, ...]:
    if not number:
        return ()
    table = found.traits(number, _TRAITS)
    rows = zip(table.index, table["inside"].tolist(), table["overall"].tolist(), strict=True)
    return tuple(Trait(name, share(a, decimals), share(b, decimals)) for name, a, b in rows)


def _title(found: Found, number: int, card: Card) -> str:
    group, target = found.groups[number], found.target
    lines = [" and ".join(card.conditions), f"{card.size}, {share(found.support(number))} of all"]
    lines += [f"{t.name}: {t.inside} ({t.overall} overall)" for t in card.traits]
    if number and (target or card.traits):
        measures = found.measures(number)
        spell = partial(written, target, decimals=1) if target else partial(share, decimals=1)
        low, high = map(spell, measures.interval)
        name = measured_name(target) if target and target.kind == MEAN else measures.outcome
        lines.append(f"{name}: {spell(measures.value)} (95% interval {low} to {high})")
        lines.append(f"In {found.words(group.parent)}: {spell(measures.parent_value)}")
    if target and (target.kind == CLASSES or not number):
        names = target.outcomes if target.kind == CLASSES else [measured_name(target)]
        lines += [f"{n}: {written(target, v, 1)}" for n, v in zip(names, group.values, strict=True)]
    if number:
        p = "< 1e-300" if group.p_value < 1e-300 else f"= {group.p_value:.2g}"
        lines.append(f"p {p}, corrected for the search")
    return "\n".join(shortened(line, 400) for line in lines)


def _with_target(
    cards: list[Card], target: Target, values: ndarray, edges: ndarray, decimals: int | None
) -> tuple[list[Card], list[tuple[str, float]], list[float], Legend]:
    """The cards with their figures; their tints; their ranks in a row; and the legend."""
    outcomes, hues, strengths, classes = coloring(target, values, values[0])
    shown = values[np.arange(len(values)), outcomes].tolist()
    figures = [written(target, value, decimals) for value in shown]
    if target.kind != MEAN and not classes and decimals is None and len(edges):
        figures = shares_apart(shown, edges[edges[:, 0] > 0], 1)
    told = []
    for node, card in enumerate(cards):
        word = word_for(target, outcomes[node])
        if not node and not classes:
            word = measured_name(target)
        bar = tuple(zip(values[node].tolist(), classes, strict=False))
        told.append(
            card._replace(figure=figures[node], word="" if word == "rate" else word, bar=bar)
        )
    ranks = [2 * outcome + value for outcome, value in zip(outcomes, shown, strict=True)]
    tints = list(zip(hues, strengths, strict=True))
    return told, tints, ranks, legend(target, values, values[0], classes, tinted=True)


def _note(found: Found, key: bool) -> str:
    target = found.target
    if len(found.groups) == 1:
        return f"{found.summary}."
    said = [_READING]
    if target is None:
        said.append("It lists what else is common in them: their share vs that of all rows.")
    elif target.kind == CLASSES:
        said.append("Its figure is the class that it has most in excess.")
    if missing := found.population.shape[0] - found.groups[0].n_rows:
        said.append(f"Left out: {plural(missing, 'row')} with no value of the target.")
    return " ".join(said) if key else ""


def _shelved(
    cards: list[Card],
    names: list[str],
    order: Order,
    ranks: list[float],
    earlier: Drawing | None,
) -> tuple[Shelving, Callable[[int, float], Face], int]:
    """The cards' places and faces, with as many traits on each as leave the picture its size."""
    overview = not cards[0].figure
    narrowest = _NARROWEST_OVERVIEW if overview else _NARROWEST
    slots = earlier.slots if earlier else {}
    kept = {node: slots[name] for node, name in enumerate(names) if name in slots}
    # Only more or fewer of the same findings continue a picture.
    continuing = earlier is not None and 0 in kept and len(kept) > 1
    continuing &= len(kept) >= min(len(names), len(earlier.content.nodes) if earlier else 0)
    choices = range(_TRAITS if overview else 1, 0, -1)
    for most in [earlier.detail] if earlier and continuing else choices:
        faces = cache(lambda node, width, most=most: face(cards[node], width, most))
        measure = partial(_size, faces)
        if continuing:
            shelving = shelves.following(order, kept, ranks, measure, narrowest)
        else:
            shelving = shelves.afresh(order, ranks, measure, narrowest)
        if shelving.fits:
            break
    return shelving, faces, most


def _size(faces: Callable[[int, float], Face], node: int, width: float) -> tuple[float, float]:
    return faces(node, width)[2:]


def findings_diagram(found: Found, options: DrawOptions) -> Shown:
    """Its ``concepts`` are the numbers of the groups."""
    numbers, edges = ordered_groups(found)
    order, groups = Order.of(len(numbers), edges), [found.groups[n] for n in numbers.tolist()]
    cards = [
        Card(_conditions(found, number), plural(group.n_rows, "row"))
        for number, group in zip(numbers.tolist(), groups, strict=True)
    ]
    if found.target is None:
        cards = [
            card._replace(traits=_traits(found, number, options.decimals))
            for card, number in zip(cards, numbers.tolist(), strict=True)
        ]
        tints = [(colors.LOW, _OVERVIEW_TINT if number else 0.0) for number in numbers.tolist()]
        ranks, key = numbers.tolist(), Legend()
    else:
        values = np.array([group.values for group in groups])
        cards, tints, ranks, key = _with_target(
            cards, found.target, values, edges, options.decimals
        )
    intents = [frozenset(part.attribute for part in group.parts) for group in groups]
    keys = [key_of(intent) for intent in intents]
    titles = [_title(found, n, card) for n, card in zip(numbers.tolist(), cards, strict=True)]

    # A title has all of a card's figures, so it names the card only while those are the same.
    earlier = options.previous if options.earlier(_KIND) else None
    shelving, faces, detail = _shelved(cards, titles, order, ranks, earlier)
    nodes = []
    for node, (slot, height) in enumerate(zip(*shelving, strict=True)):
        hue, strength = tints[node]
        shapes = faces(node, slot.offered).shapes(
            height, hue if strength else colors.OTHER, strength
        )
        nodes.append(Node(keys[node], titles[node], 0.0, card=shapes))
    about = plural(len(nodes) - 1, "finding") + (
        f" for {found.target.name}" if found.target else ""
    )
    note = _note(found, options.key)
    content = Content(
        nodes, order.edges, shortened(about, 200), note, key if len(edges) else Legend()
    )
    points = np.array([slot[:2] for slot in shelving.slots])
    bodies, offsets, pins = np.arange(len(nodes)), np.zeros_like(points), options.pins(_KIND)
    drop = np.array(shelving.heights)[order.edges].mean(axis=1).max(initial=0) + 8
    drop = np.diff(points[order.edges, 1]).min(initial=drop)
    arrangement = fixed(intents, edges, points, body_pins(pins, keys, bodies, offsets), drop)
    drawing = Drawing(_KIND, content, (arrangement,), bodies, offsets, pins, detail=detail)
    slots = dict(zip(titles, shelving.slots, strict=True))
    if earlier and slots.items() <= earlier.slots.items():
        slots = dict(earlier.slots)  # so that the cards now hidden come back to their places
    return Shown(replace(drawing, slots=slots), numbers)
