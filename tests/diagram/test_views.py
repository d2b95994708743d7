"""Nested diagrams, shaded classes and neighbourhoods."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca

import naive
from pictures import elements, labelled, pairs, runs_downwards, texts, title
from strategies import contexts, subsets


def assert_boxes_apart(d):
    boxes = [
        (frame.get("data-level"), *(float(frame[1].get(n)) for n in ("x", "y", "width", "height")))
        for frame in elements(d, "frame")
    ]
    for (level, x, y, w, h), (other, u, v, p, q) in combinations(boxes, 2):
        assert level != other or x + w <= u or u + p <= x or y + h <= v or v + q <= y


def test_figure_6(mushroom):
    lat = mushroom.lattice(0.55)
    d = lat.draw_nested(inner=0.85, minconf=0.95)
    found = [len(elements(d, name)) for name in ("concept", "unrealised", "frame", "confidence")]
    assert found == [32, 21, 9, 19]
    assert pairs(d, "arrow") == pairs(lat.draw(0.95), "arrow")
    assert d.arrows == lat.luxenburger_basis(0.95)
    assert [len(layer) for layer in d.layers] == [8, 4]
    assert lat.draw_nested().layers == d.layers
    assert len(d.implications) == 21
    for rule in d.implications:
        assert mushroom.extension(rule.premise) == mushroom.extension(
            rule.premise + rule.conclusion
        )
        assert rule.count == len(mushroom.extension(rule.premise))
    assert any(
        "gill spacing: close, veil type: partial} → {veil color: white}" in title(cell)
        for cell in elements(d, "unrealised")
    )
    assert_boxes_apart(d)


@settings(max_examples=30)
@given(contexts(7, 6), st.integers(0, 2), st.booleans(), st.data())
def test_cells_are_the_frequent_part_of_the_product(ctx, mincount, three, data):
    lat = ctx.lattice(mincount=min(mincount, len(ctx.objects)))
    inner, middle = (data.draw(subsets(ctx.attributes)) for _ in range(2))
    d = lat.draw_nested(inner, 0.5, middle=middle if three else None, layout="layered")
    intents = set(naive.concepts(ctx, lat.mincount))
    factors = [{intent & set(layer) for intent in intents} for layer in d.layers]
    cells = {frozenset().union(*parts) for parts in product(*factors)}
    frequent = {cell for cell in cells if len(ctx.extension(cell)) >= lat.mincount}
    assert len(d.layers) == 2 + three
    assert len(elements(d, "concept")) == len(lat)
    assert {frozenset(rule.premise) for rule in d.implications} == frequent - intents
    assert len(elements(d, "unrealised")) == len(frequent - intents)
    for rule in d.implications:
        assert set(rule.premise + rule.conclusion) == set(ctx.closure(rule.premise))
    assert d.arrows == lat.luxenburger_basis(0.5)
    assert runs_downwards(d)
    assert_boxes_apart(d)


@pytest.mark.parametrize("layout", ["auto", "dot"])
def test_boxes_stay_apart_under_both_sliders(mushroom, layout):
    d = None
    for minsupp, inner in [
        (0.7, 0.85),
        (0.6, 0.85),
        (0.5, 0.85),
        (0.5, 0.8),
        (0.5, 0.95),
        (0.6, 0.95),
    ]:
        d = mushroom.lattice(minsupp).draw_nested(inner, previous=d, layout=layout)
        assert_boxes_apart(d)
        assert runs_downwards(d)


def test_a_dragged_cell_takes_its_box_along(mushroom):
    lat = mushroom.lattice(0.55)
    d, broad = lat.draw_nested(0.85), lat.concept("gill size: broad")
    moved = d.move(broad, 900, 400)
    shifted = (moved.positions != d.positions).any(axis=1)
    assert shifted.tolist() == [concept <= broad for concept in lat]
    later = mushroom.lattice(0.52).draw_nested(0.85, previous=moved)
    assert later.positions[later.lattice.index(broad)].tolist() == [900, 400]
    assert runs_downwards(d.move(broad, 0, -999))


def test_nesting_by_columns_and_its_errors(mushroom):
    lat = mushroom.lattice(0.55)
    assert lat.draw_nested(["veil color", "ring number"]).layers[1] == (
        "veil color: white",
        "ring number: one",
    )
    with pytest.raises(ValueError, match="must be below"):
        lat.draw_nested(0.6, middle=0.9)
    with pytest.raises(ValueError, match=r"inner=0\.85"):
        lat.draw_nested(85)
    with pytest.raises(ValueError, match="Did you mean 'color'"):
        lat.draw_nested(colour="support")
    with pytest.raises(ValueError, match="draw_nested"):
        _ = lat.draw().implications
    with pytest.raises(fca.LimitError, match="cells"):
        fca.Context(np.eye(100, dtype=bool)).lattice().draw_nested()


@settings(max_examples=25)
@given(contexts(7, 6), st.integers(0, 2), st.booleans(), st.data())
def test_classes_are_shaded_on_the_origin(ctx, mincount, projecting, data):
    lat = ctx.lattice(mincount=mincount)
    chosen = data.draw(subsets(ctx.attributes if projecting else ctx.objects))
    view = lat.project(chosen) if projecting else lat.select(objects=chosen)
    d = view.draw_classes(layout="layered")
    collapsed = view.draw(layout="layered", previous=d)
    assert d.lattice is lat
    assert len(elements(d, "class")) == len(elements(d, "ring")) == len(set(view.classes) - {-1})
    for node in elements(d, "concept"):
        own = view.classes[d.concept(node.get("data-key")).index]
        assert node.get("data-class") == (collapsed.keys[own] if own >= 0 else None)
        assert node.get("data-representative") == (
            d.keys[view.representatives[own]] if own >= 0 else None
        )


def test_the_key_tells_what_a_selection_drops_and_brings(mushroom):
    lat = mushroom.lattice(0.55)
    d = lat.select("habitat == 'woods'").draw_classes()
    assert len(elements(d, "faint")) == 7
    assert "30 new concepts" in " ".join(texts(elements(d, "key")[0]))
    with pytest.raises(ValueError, match="Only a projection or selection"):
        lat.draw_classes()


@settings(max_examples=30)
@given(contexts(), st.data())
def test_a_neighbourhood_is_the_parents_and_children(ctx, data):
    lat = ctx.lattice()
    concept = lat[data.draw(st.integers(0, len(lat) - 1))]
    d = lat.draw_neighbourhood(concept, 0, objects=data.draw(st.booleans()), supports=False)
    assert set(map(d.concept, d.keys)) == {concept, *concept.parents, *concept.children}
    around = sorted(edge for edge in lat.edges.tolist() if concept.index in edge)
    assert pairs(d, "edge") == pairs(d, "arrow") == around


def test_a_neighbourhood_needs_no_other_edges(mushroom):
    lat = mushroom.lattice()
    d = lat.draw_neighbourhood(limit=3)
    assert "edges" not in vars(lat._data)
    assert sorted(lat.counts[d.indices]) == [7768, 8200, 8216, 8416]
    assert labelled(d, "attribute")[lat.concept("veil color: white")] == ["+ veil color: white"]
    assert "Only the 3 nearest children" in " ".join(texts(elements(d, "key")[0]))
    assert len(lat.draw_neighbourhood(-1).keys) == 25
    with pytest.raises(ValueError, match="limit is a whole number"):
        lat.draw_neighbourhood(limit=0)
