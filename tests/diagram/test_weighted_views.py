"""Pictures of weighted rows show the figures of the repeated rows, and say so."""

import re

import numpy as np
import pytest
from weighting import repeated, weighted

import fca_explore as fca

from strategies import random_context

VIEWS = {
    "line": lambda lat: lat.draw(0.3, minlift=1, height="support", size="support"),
    "nested": lambda lat: lat.draw_nested(0.5, 0.3),
    "neighbourhood": lambda lat: lat.draw_neighbourhood(minconf=0.3, limit=2),
    "poset": lambda lat: lat.subset(range(6)).draw(0.1, arrows=[(1, 2)]),
    "rules": lambda lat: lat.rules(0.3)[:4].draw(),
}


@pytest.fixture(scope="module")
def pair():
    plain, times = random_context(150, 5, 0.5), np.random.default_rng(0).geometric(0.1, 150)
    return weighted(plain, times / 7), repeated(plain, times)


@pytest.mark.parametrize("view", VIEWS)
def test_figures_are_weighted(pair, view):
    own, other = (VIEWS[view](each.lattice(0.1)) for each in pair)
    assert re.findall(r"[\d.]+%", own.to_svg()) == re.findall(r"[\d.]+%", other.to_svg())
    assert "weighted" in own.to_svg()
    assert [(r.support, r.lift) for r in own.arrows] == [(r.support, r.lift) for r in other.arrows]
    assert [r.count for r in own.arrows] == [r.count for r in pair[0].check(own.arrows)]


def test_the_explorer_opens_as_on_the_repeated_rows(pair):
    own, other = (fca.explore(each, view="line") for each in pair)
    assert (own.minsupp, own.lattice.intents) == (other.minsupp, other.lattice.intents)
