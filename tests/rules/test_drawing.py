import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from pictures import elements, track
from strategies import contexts, named


@given(contexts(max_attributes=5), st.integers(0, 1), st.integers(0, 99))
def test_each_rule_joins_the_concepts_of_its_sides(ctx, mincount, seed):
    lat = ctx.lattice(mincount=mincount)
    rules = lat.rules(0.3, empty_premises=True)
    rules = rules[np.random.default_rng(seed).permutation(len(rules))[:8]]
    diagram = rules.draw()
    ends = {(lat.concept(r.premise), lat.concept(r.conclusion)): r.confidence for r in rules}
    assert set(diagram.indices) == {concept.index for pair in ends for concept in pair}
    expected = {(start.intent, sure) for (start, end), sure in ends.items() if start != end}
    assert {(arrow.premise, arrow.confidence) for arrow in diagram.arrows} == expected
    assert ("always together" in diagram.to_svg()) == any(start == end for start, end in ends)


def test_a_wide_fan_lies_on_both_sides_of_its_hub():
    lat = named(np.column_stack([np.arange(20) < 10, np.tile(np.eye(10), (2, 1))])).lattice(0.01)
    diagram = lat.rules(0.5, conclusion="m0").draw()
    hub, *others = diagram.positions[:, 1]
    assert (sum(others < hub), sum(others > hub)) == (5, 5)
    moved = diagram.move(diagram.keys[0], 33, hub)
    assert lat.rules(0.5, conclusion="m0").draw(previous=moved).positions[0].tolist() == [33, hub]


@pytest.mark.parametrize(("name", "conclusion"), [("groceries", "whole milk"), ("zoo", None)])
def test_no_tag_covers_an_arrow(name, conclusion):
    lat = fca.datasets.load(name).lattice(0.01 if conclusion else 0.2)
    diagram = lat.rules(0.5, conclusion=conclusion).prune(improvement=0.03)[:8].draw()
    shafts = [track(shaft) for shaft in elements(diagram, "shaft")]
    u, v = np.concatenate([np.linspace(s[:-1], s[1:], 60).reshape(-1, 2) for s in shafts]).T
    assert len(shafts) == 8
    for tag in elements(diagram, "tag"):
        x, y, w, h = (float(tag.get(side)) for side in ("x", "y", "width", "height"))
        assert not ((x < u) & (u < x + w) & (y < v) & (v < y + h)).any()


def test_what_cannot_be_drawn(mushroom):
    lat = mushroom.lattice(0.55)
    with pytest.raises(fca.LimitError, match=r"prune\(\).*\[:10\]"):
        lat.rules().draw()
    with pytest.raises(ValueError, match="leave out layout"):
        lat.rules()[:2].draw(layout="additive")
    checked = mushroom.check([("gill spacing: close", "ring number: one")])
    with pytest.raises(ValueError, match="need a lattice"):
        checked.draw()
    assert repr(checked.draw(lat, target="class: edible")) == "<Diagram: 2 concepts, 1 arrow>"
