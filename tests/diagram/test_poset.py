"""Any concepts in their order."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.algorithms.subsets import PosetData

from pictures import elements, labelled, pairs, runs_downwards, texts
from strategies import contexts, subsets


@settings(max_examples=40)
@given(contexts(7, 6), st.booleans(), st.data())
def test_a_subset_has_its_covers_and_can_be_read_from_its_labels(ctx, alone, data):
    lat = ctx.lattice()
    chosen = sorted(data.draw(subsets(range(len(lat)))))
    poset = lat.subset(chosen[::-1] + chosen)
    if alone:
        poset = fca.Poset(PosetData.of(ctx._data, poset._data.concepts))
    assert list(poset) == [lat[i] for i in chosen]
    rows = [set(concept.extent) for concept in poset]
    covers = sorted(
        [a, b]
        for a, b in permutations(range(len(rows)), 2)
        if rows[b] < rows[a] and not any(rows[b] < between < rows[a] for between in rows)
    )
    d = poset.draw(0, objects=True, max_names=9)
    assert sorted(poset.edges.tolist()) == pairs(d, "edge") == pairs(d, "arrow") == covers
    assert runs_downwards(d)
    for rule in d.arrows:
        assert rule.count == len(ctx.extension(rule.premise + rule.conclusion))
    attributes, objects = labelled(d, "attribute"), labelled(d, "object")
    for concept in poset if ctx.objects else ():
        above = {name for other, names in attributes.items() if concept <= other for name in names}
        below = {name for other, names in objects.items() if other <= concept for name in names}
        assert (above, below) == (set(concept.intent), set(concept.extent))
        inherited = {name for parent in concept.parents for name in parent.intent}
        assert not inherited & set(attributes.get(concept, ()))


def test_concepts_are_named_in_any_way(mushroom):
    lat = mushroom.lattice(0.7)
    white = lat.concept("veil color: white")
    poset = lat.subset([white, "ring number: one", 0])
    assert poset == lat.subset(list(poset)) != lat.subset([0])
    assert poset.to_dataframe()["count"].tolist() == [8416, 8216, 7768]
    assert poset[poset.index(white)] == white == lat[lat.index(poset[1])]
    assert poset[1] | poset[2] == lat.top
    assert lat.subset(lat.to_dataframe()["count"].sort_values() > 8000) == lat.subset(
        concept for concept in lat if concept.count > 8000
    )
    with pytest.raises(ValueError, match="not among the chosen"):
        poset[1] & poset[2]
    with pytest.raises(ValueError, match="each of the 12 concepts"):
        lat.subset([True, False])
    with pytest.raises(ValueError, match="Give a list"):
        lat.subset("veil color: white")
    with pytest.raises(IndexError):
        poset[3]


def test_arrows_join_any_two_concepts():
    lat = fca.datasets.load("titanic").project(["Sex", "Pclass"]).lattice(mincount=1)
    poset = lat.subset(["Sex: male", "Pclass: 3", "Pclass: 1", ["Sex: male", "Pclass: 3"]])
    (rule,) = (r for r in lat.rules(0.7) if r.premise == ("Pclass: 3",))
    d = poset.draw(arrows=[rule, ("Sex: male", "Pclass: 1"), ("Pclass: 1", "Pclass: 3", "<no>")])
    assert [text.text for text in elements(d, "confidence")] == ["71%", "21%", "<no>"]
    assert [r.count for r in d.arrows] == [347, 122, 0]
    assert d.arrows[0] == rule
    with pytest.raises(ValueError, match="both its ends"):
        poset.draw(arrows=[(0, 0)])


def test_an_implication_points_up_to_its_conclusion():
    lat = fca.Context(np.tril(np.ones((3, 3), bool)), attributes="abc").lattice()
    rules = fca.Rules.from_implications([("c", "b")])
    d = lat.subset(["b", "c"]).draw(arrows=rules)
    assert pairs(d, "arrow") == [[1, 0]]
    assert [(r.premise, r.conclusion, r.confidence) for r in d.arrows] == [(("c",), ("b",), 1)]
    assert texts(elements(lat.subset([]).draw(), "key")[0]) == ["No concept is chosen."]
