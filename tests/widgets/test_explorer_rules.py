import numpy as np
import pandas as pd
import pytest

import fca_explore as fca

from explorers import rebuilt, tab
from strategies import named


@pytest.fixture
def ex(mushroom):
    return fca.explore(mushroom, 0.55)


def test_rules_are_linked_with_arrows(ex):
    rules, keys = tab(ex, "Rules"), ex.diagram.keys
    assert len(rules._listed) == 19 + len(ex.lattice.canonical_basis())
    arrow = [keys[0], keys[ex.lattice.concept("veil color: white").index]]
    ex._canvas.act("choose_arrow", *arrow)
    assert ex.rule.conclusion == ("veil color: white",)
    assert "200 exceptions" in rules.content.html
    assert "170 are not listed" in rules.content.html
    place = rules._listed.index(ex.rule)
    ex._canvas.act("choose", None)
    rules.content.act("rule", str(place))
    assert ex._canvas.chosen_arrow == arrow
    rules.content.act("sort", "answered_lift")
    assert [r.lift for r in rules._listed] == sorted((r.lift for r in rules._listed), reverse=True)


def test_implications_with_support_0_are_hidden_until_asked():
    ex = fca.explore(named(np.eye(3)))
    rules = tab(ex, "Rules")
    assert rules._listed == []
    rules.content.act("include", "empty", True)
    assert len(rules._listed) == 3


def test_the_rule_table_goes_below_the_drawn_top(ex):
    rules = tab(ex, "Rules")
    ex.minsupp = 0.2
    expected = len(ex.lattice.luxenburger_basis(0.95)) + len(ex.lattice.canonical_basis())
    assert f"{expected:,} rules." in rules.content.html
    ex.minsupp = 0
    assert "rules of the top" in rules.content.html


def test_pages_hold_every_rule_once(ex):
    ex.minsupp, rules, seen = 0.35, tab(ex, "Rules"), []
    expected = ex.lattice.luxenburger_basis(0.95) + ex.lattice.canonical_basis()
    for page in range(-(-len(expected) // 50)):
        rules.content.act("page", str(page))
        seen += rules._listed
    assert len(seen) == len(expected) > 100
    assert set(seen) == set(expected)


def test_asking_for_one_product():
    ex = fca.explore("groceries")
    rules = tab(ex, "Rules")
    assert "Lower the support" in rules.content.html
    ex.minsupp, rules.premise.value = 0.01, "yogurt"
    assert "Lower the confidence" in rules.content.html
    rules.kinds.act("kind", "pruned")
    rules.conclusion.value = "Curd"
    assert rules._listed
    assert all("yogurt" in r.premise and "curd" in r.conclusion[0] for r in rules._listed)
    ex.minlift = 50
    assert "Lower the least lift" in rules.content.html
    rules.conclusion.value = "caviar"
    assert "No attribute has &#39;caviar&#39;" in rules.content.html


def test_a_target_has_its_pruned_rules():
    titanic = fca.datasets.load("titanic")
    ex = fca.explore(titanic, 0.1, target="Survived", attributes=["Sex", "Pclass"])
    rules = tab(ex, "Rules")
    lattice = titanic.project(["Sex", "Pclass", "Survived"]).lattice(0.1)
    assert set(rules._listed) == set(lattice.rules(0, conclusion="Survived").prune()) != set()
    rules.content.act("rule", "0")
    assert (ex.notice.html, "exceptions" in rules.content.html) == ("", True)


def test_the_lift_among_those_who_answered_is_labelled():
    answers = {"a": ["x", "x", "y", "y", None, None], "b": ["u", "v", "u", "v", None, None]}
    ex = fca.explore(pd.DataFrame(answers), 0.1, minconf=0.5)
    html = tab(ex, "Rules").content.html
    assert all(text in html for text in ("1.00*", "it is 1.50", "among those who answered"))


def test_a_least_lift_thins_the_arrows(ex, mushroom):
    every = ex.diagram.arrows
    tab(ex, "Rules").content.act("minlift", "1.02")
    assert ex.diagram.arrows == every.filter(minlift=1.02) != every
    assert rebuilt(ex, mushroom=mushroom).arrows == ex.diagram.arrows
