"""Cards on shelves: a shelf for each depth, or several like bricks where one would be too long."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.diagram.layout.order import Order

_CHANNEL = 14.0
_WIDEST = 196.0
_SHRUNK, _RIM, _LEGEND = 0.96, 12.0, 30.0
_LEAST_GAP, _GAP, _WIDEST_GAP = 14.0, 18.0, 84.0

type Measure = Callable[[int, float], tuple[float, float]]
"""The width and height of a card that is offered some width."""


class Case(NamedTuple):
    """The room for the shelves; by default that of a slide."""

    width: float = 872.0
    height: float = 398.0


def case_for(width: float, height: float) -> Case | None:
    """The case on a canvas, whose cards shrink until they can just be read; None for a slide's."""
    across, down = (width - _RIM) // _SHRUNK, (height - _RIM - _LEGEND) // _SHRUNK
    return Case(max(across, _WIDEST), down) if across < Case().width else None


class Slot(NamedTuple):
    """A card's centre, its shelf, and the width that it is offered."""

    x: float
    y: float
    shelf: int
    offered: float


class Shelving(NamedTuple):
    """``heights`` has that of each card's shelf."""

    slots: list[Slot]
    heights: list[float]

    def overflow(self, case: Case) -> float:
        """How much higher it is than it should be."""
        bottoms = (slot.y + h / 2 for slot, h in zip(self.slots, self.heights, strict=True))
        return max(max(bottoms) - case.height, 0)


def _offer(places: float, case: Case) -> float:
    return min((case.width + _CHANNEL) / places - _CHANNEL, _WIDEST) // 2 * 2


def afresh(
    order: Order,
    ranks: Sequence[float],
    strict: bool,
    measure: Measure,
    narrowest: float,
    case: Case,
) -> Shelving:
    """Each depth from left to right by ``ranks``, and as near to its parents as that allows.

    Unless the ranks are ``strict``, they only order cards whose parents are in the same place.
    """
    most = max(int((case.width + _CHANNEL) // (narrowest + _CHANNEL)), 1)
    x, shelves, offers = np.zeros(order.size), np.zeros(order.size, np.int64), np.zeros(order.size)
    upper, lower = order.edges.T
    for depth in range(order.depth.max() + 1):
        sums, parents = (np.bincount(lower, w, order.size) for w in (x[upper], None))
        above, row = sums / np.maximum(parents, 1), np.flatnonzero(order.depth == depth)
        row = row[np.lexsort([np.take(ranks, row), *([] if strict else [above[row]])])]
        n_shelves, turns = -(-len(row) // most), np.arange(len(row))
        shelves[row] = (shelves.max() + 1 if depth else 0) + turns % n_shelves
        # Bricks overhang by half a card.
        places = len(row) if n_shelves == 1 else (len(row) + 1) / 2
        places = -(-len(row) // n_shelves) + 0.5 if n_shelves > 2 else places
        offers[row] = offer = _offer(places, case)
        if n_shelves > 1:
            column = turns // n_shelves + turns % n_shelves % 2 / 2
            wanted = (column - column.max() / 2) * (offer + _CHANNEL)
        else:
            wanted = above[row]
        rooms = np.array([measure(card, offer)[0] + _CHANNEL for card in row.tolist()])
        for shelf in range(n_shelves):
            own = slice(shelf, None, n_shelves)
            x[row[own]] = _in_order(wanted[own], rooms[own], case)
    return _stacked(order, x, shelves, offers, measure, {}, case)


def _in_order(wanted: ndarray, rooms: ndarray, case: Case) -> ndarray:
    """Places in the given order, each with its room, near those ``wanted``."""
    packed = np.cumsum(rooms) - rooms / 2
    slack = wanted - packed
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    spare = max(case.width + _CHANNEL - rooms.sum(), 0) / 2
    return np.round(packed + np.clip(slack + rooms.sum() / 2, -spare, spare) - rooms.sum() / 2)


def following(
    order: Order,
    earlier: Mapping[int, Slot],
    ranks: Sequence[float],
    measure: Measure,
    narrowest: float,
    case: Case,
) -> Shelving:
    """The ``earlier`` cards stay, unless a new one lies above them; the others take free places."""
    x, shelves, offers = np.zeros(order.size), np.full(order.size, -1), np.zeros(order.size)
    widths, (upper, lower) = np.zeros(order.size), order.edges.T
    for card, slot in earlier.items():
        x[card], shelves[card], offers[card] = slot.x, slot.shelf, slot.offered
        widths[card] = measure(card, slot.offered)[0]
    for card in range(order.size):
        parents = upper[lower == card]
        shelf = int(shelves[parents].max(initial=-1)) + 1
        if shelves[card] >= shelf:
            continue
        shelves[card], wanted = -1, x[parents].mean()
        while True:
            peers = np.flatnonzero(shelves == shelf)
            offer = offers[peers].min(initial=narrowest + 24)
            offers[card], widths[card] = offer, measure(card, offer)[0]
            rising = np.array([ranks[peer] < ranks[card] for peer in peers.tolist()], np.bool_)
            place = _free_place(wanted, widths[card], x[peers], widths[peers], rising, case)
            if place is not None:
                x[card], shelves[card] = place, shelf
                break
            shelf += 1
    return _stacked(
        order, x, shelves, offers, measure, {s.shelf: s.y for s in earlier.values()}, case
    )


def _free_place(
    wanted: float, width: float, x: ndarray, widths: ndarray, before: ndarray, case: Case
) -> float | None:
    """The place on a shelf that best keeps the order, and then is nearest; None if it is full."""
    reach = (widths + width) / 2 + _CHANNEL
    places = np.round(np.concatenate([[wanted], x - reach, x + reach]))
    free = (np.abs(places[:, None] - x) >= reach - 1).all(axis=1)
    places = places[
        free & ((np.abs(places) + width / 2 <= case.width / 2 + _CHANNEL) | (not len(x)))
    ]
    disorder = ((x < places[:, None]) != before).sum(axis=1)
    return places[np.lexsort((np.abs(places - wanted), disorder))[0]] if len(places) else None


def _stacked(
    order: Order,
    x: ndarray,
    shelves: ndarray,
    offers: ndarray,
    measure: Measure,
    levels: Mapping[int, float],
    case: Case,
) -> Shelving:
    """The shelves from the top down, at their earlier ``levels`` while there is room."""
    heights = np.zeros(shelves.max() + 1)
    np.maximum.at(heights, shelves, [measure(i, w)[1] for i, w in enumerate(offers.tolist())])
    # The spare height goes to the gaps in which edges run far sideways.
    (upper, lower), spans = order.edges.T, np.zeros(len(heights))
    np.maximum.at(spans, shelves[upper] + 1, np.abs(x[upper] - x[lower]))
    growing = slice(1, None if levels else 2)  # where the edges of later findings will need room
    spans[growing] = spans[growing].clip(min=case.width / 4)
    spare = max(case.height - heights.sum() - (_GAP + 1) * (len(heights) - 1), 0)
    gaps = np.minimum(_GAP + np.floor(spans * min(spare / max(spans.sum(), 1), 0.2)), _WIDEST_GAP)
    gaps = np.maximum(gaps, _GAP + spans // 40)
    ys, bottom = [], 0.0
    for shelf, height in enumerate(heights.tolist()):
        usual = bottom + height / 2 + (gaps[shelf] if shelf else 0)
        least = bottom + height / 2 + _LEAST_GAP if shelf else -np.inf
        ys.append(float(np.ceil(max(levels.get(shelf, usual), least))))
        bottom = ys[-1] + height / 2
    places = zip(x.tolist(), shelves.tolist(), offers.tolist(), strict=True)
    slots = [Slot(across, ys[shelf], shelf, offer) for across, shelf, offer in places]
    return Shelving(slots, heights[shelves].tolist())
