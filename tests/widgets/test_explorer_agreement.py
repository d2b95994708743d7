"""The tabs, the footer and the diagram speak of the same objects, whatever is drawn."""

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca

from explorers import rebuilt, tab


def test_in_classes_the_tabs_describe_the_selection(mushroom):
    ex = fca.explore(mushroom, 0.55, where="habitat == 'woods'", view="classes")
    woods = mushroom.select(ex.where).lattice(0.55)
    ex.choose("gill spacing: close")
    count = woods.concept("gill spacing: close").count
    assert ex.concept.count == len(ex.rows) == count
    assert f"{count:,} objects" in tab(ex, "Concept").content.html
    assert len(ex._canvas.chosen) == 1
    assert not ex.diagram.arrows
    for rule in tab(ex, "Rules")._listed:
        assert rule.support == woods.support(rule.premise + rule.conclusion)


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"minsupp": 0.55, "view": "neighbourhood"}, "not among these neighbours"),
        ({"minsupp": 0.2}, "below the drawn top"),
        ({"target": "class", "attributes": ["odor", "class"]}, "draws no rules"),
    ],
)
def test_a_rule_that_is_not_marked_says_why_and_leads_there(mushroom, given, why):
    ex = fca.explore(mushroom, **given)
    rules = tab(ex, "Rules")
    rules.content.act("page", "999")
    rules.content.act("rule", str(len(rules._listed) - 1))
    rule, before = ex.rule, ex.diagram.to_svg()
    assert why in rules.content.html
    rules.content.act("go")
    assert (ex.rule, ex.notice.html) == (rule, "")
    assert ex.diagram.concept(ex._canvas.chosen[-1]).support == rule.support
    assert "Not marked" not in rules.content.html
    ex.undo()
    assert ex.diagram.to_svg() == before


def test_a_yes_no_column_offers_no():
    ex = fca.explore("zoo", where="legs == 2 or legs == 4")
    zoo, pickers = fca.datasets.load("zoo"), tab(ex, "Select").pickers
    no = "\N{NOT SIGN}no"
    pickers.act("pick", "hair", no)
    pickers.act("pick", "aquatic", no)
    assert (
        ex.lattice.n_objects == zoo.select("legs in [2, 4] and not hair and not aquatic").shape[0]
    )
    assert pickers.html.count("selected>no<") + pickers.html.count('selected="">no<') == 2
    pickers.act("pick", "hair", "hair")
    pickers.act("pick", "aquatic", "")
    assert ex.lattice.n_objects == zoo.select("legs in [2, 4] and hair").shape[0]


def test_other_ways_to_choose_the_concepts():
    zoo = fca.datasets.load("zoo")
    ex = fca.explore(zoo, view="findings", k=6, where="legs > 0")
    legged = zoo.select("legs > 0")
    for way, poset in (
        ("aoc", legged.aoc_poset()),
        ("factors", legged.factors(k=6)),
        ("stable", legged.lattice().most_stable(6)),
    ):
        ex._footer.onward.act("concepts", way)
        assert ex.diagram.lattice == poset
        assert rebuilt(ex, zoo=zoo).to_svg() == ex.diagram.to_svg()
        ex._canvas.act("choose", ex.diagram.keys[3])
        assert len(ex.rows) == poset[3].count
        for name in "Concept", "Attributes", "Select", "Rules", "Export":
            tab(ex, name)
            assert ex.notice.html == ""
    ex._sliders.number.value = 4
    assert len(ex.diagram.keys) == 4
    count = ex.diagram.lattice[1].count
    ex._canvas.act("open", ex.diagram.keys[1])
    assert f"of {count} objects" in ex._footer.status.html
    tab(ex, "Export").content.act("report")
    ex._footer.views.act("view", "line")
    assert (ex.view, ex.notice.html) == ("line", "")


def test_too_many_concepts_are_refused_and_the_menu_goes_back():
    ex, sent = fca.explore("mushroom", target="class"), []
    menu = ex._footer.onward
    before = menu.html
    menu.observe(lambda change: sent.append(change.new), "html")
    menu.act("concepts", "aoc")
    assert "too many to read" in ex.notice.html
    assert sent == ["", before]


def test_weighted_data_show_weighted_figures():
    rows = np.arange(40)
    table = pd.DataFrame({"a": rows < 10, "b": rows % 2 == 0, "w": np.where(rows < 10, 9.0, 1.0)})
    ex = fca.explore(fca.Context.from_dataframe(table, weights="w"), 0.6)
    assert ex.lattice.intents == [(), ("a",)]
    assert "40 weighted objects" in ex._footer.status.html
    assert "75%" in tab(ex, "Attributes").list.html
    ex.choose("a")
    assert "10 objects, 75% by weight" in tab(ex, "Concept").content.html
    for ex.view in "findings", "nested", "classes", "neighbourhood":
        assert "weighted" in ex._footer.status.html
        for name in "Concept", "Rules", "Select", "Export":
            tab(ex, name)
            assert ex.notice.html == ""
