import numpy as np
import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.explorer import rule_lists

from explorers import rebuilt, tab
from strategies import named


@pytest.fixture
def ex(mushroom):
    return fca.explore(mushroom, 0.55)


def test_errors_show_in_the_widget(ex):
    diagram, select = ex.diagram, tab(ex, "Select")
    select.condition.value = "habitta == 'woods'"
    assert "Did you mean &#39;habitat&#39;" in select.hint.html
    assert (ex.diagram, select.condition.value) == (diagram, "habitta == 'woods'")
    ex._sliders.typed.value = 150
    assert "from 0 to 100" in ex.notice.html
    assert ex._sliders.typed.value == 55
    select.condition.value = "habitat == 'woods'"
    assert (len(ex.lattice), ex.notice.html) == (42, "")
    assert "fca-error" not in select.hint.html


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (1, 1)])
def test_every_view_and_tab_on_degenerate_data(shape):
    ex = fca.explore(named(np.ones(shape)))
    for ex.view in "line", "nested", "classes", "neighbourhood":
        for name in "Concept", "Attributes", "Select", "Rules", "Data", "Style", "Export":
            tab(ex, name)
            assert ex.notice.html == ""


def test_the_attribute_picker(ex, mushroom):
    picker = tab(ex, "Attributes")
    picker.list.act("none")
    picker.list.act("tick_column", "bruises", True)
    picker.list.act("tick", "ring number: one", True)
    assert ex.attributes == (*mushroom.columns["bruises"], "ring number: one")
    picker.search.value = "VEIL COL"
    picker.list.act("all")
    assert set(ex.attributes) >= set(mushroom.columns["veil color"])
    picker.most.value = 3
    assert set(ex.attributes) == set(mushroom.attribute_counts.nlargest(3).index)


def test_value_pickers(ex):
    pickers = tab(ex, "Select").pickers
    pickers.act("pick", "habitat", "habitat: leaves")
    pickers.act("pick", "habitat", "habitat: woods")
    assert (ex.having, len(ex.lattice)) == (("habitat: woods",), 42)
    pickers.act("pick", "habitat", "")
    assert ex.having == ()


def test_search(ex):
    concept = tab(ex, "Concept")
    concept.content.act("attribute", "ring number: one")
    assert ex.concept.count == 7768
    concept.content.act("attribute", "odor: foul")
    assert "not frequent" in ex.notice.html
    ex = fca.explore(fca.datasets.load("planets"))
    name = ex.lattice.context.objects[2]
    tab(ex, "Concept").content.act("object", name)
    assert ex.concept == ex.lattice.object_concept(name)


@pytest.mark.parametrize("view", ["line", "nested", "classes", "neighbourhood"])
@pytest.mark.parametrize("minsupp", [0.6, 0.01])
def test_the_code_rebuilds_the_picture(mushroom, view, minsupp):
    ex = fca.explore(
        mushroom, minsupp, view=view, where="`cap color` != 'red'", having="bruises: no"
    )
    ex.attributes = ["odor", "gill size", "ring number: one", "habitat", "population"]
    if view != "classes":
        tab(ex, "Style").widget.act("colour", "share with class: poisonous")
    ex.tidy()
    assert ex.notice.html == ""
    assert rebuilt(ex, mushroom=mushroom).to_svg() == ex.diagram.to_svg()


def test_names_stay_text():
    name = '<img src=x onerror="a()">&'
    ex = fca.explore(pd.DataFrame({name: [name, "b", "b"], "c": [1, 0, 1]}))
    ex.having = [f"{name}: {name}"]
    ex.choose([])
    for title in "Concept", "Attributes", "Select", "Rules", "Data", "Style", "Export":
        part = tab(ex, title)
        shown = [v.html for v in vars(part).values() if hasattr(v, "html")]
        assert "<img" not in "".join([*shown, ex._breadcrumb.widget.html, ex._canvas.svg])


def test_the_words_match_the_picture(ex):
    ex.where = "habitat == 'wods'"
    assert "Did you mean &#39;woods&#39;?" in ex._canvas.svg
    ex.where, ex.view = "habitat == 'woods'", "classes"
    assert "the 32 concepts before, in 12 classes; 30 more are new" in ex._footer.status.html


def test_the_code_names_the_few_attributes_that_are_dropped():
    wide = named(np.eye(400))
    ex = fca.explore(wide, 0.5, attributes=wide.attributes[1:])
    assert len(ex.code) < 300
    assert rebuilt(ex, wide=wide).lattice.attributes == ex.attributes


def test_the_strongest_rules_of_a_few_huge_baskets_come_from_a_higher_support():
    baskets = [range(400), range(400), *[["tea", "milk"]] * 40, *[["jam"]] * 30]
    found = rule_lists.strongest(fca.explore(fca.Context.from_transactions(baskets))._state)
    assert {str(rule) for rule in found.rules} == {"{tea} -> {milk}", "{milk} -> {tea}"}
