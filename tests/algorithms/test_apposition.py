import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from naive import assert_lattice_of
from strategies import contexts, subsets


@given(contexts(), st.integers(0, 3), st.integers(0, 3), st.data())
def test_apposition_undoes_projection(ctx, left_count, right_count, data):
    left, shared = data.draw(subsets(ctx.attributes)), data.draw(subsets(ctx.attributes))
    right = [name for name in ctx.attributes if name not in left or name in shared]
    upside_down = fca.Context(ctx.to_dataframe()[right].iloc[::-1].astype(bool))
    joined = ctx.project(left).lattice(mincount=left_count)
    joined = joined.appose(upside_down.lattice(mincount=right_count))
    assert_lattice_of(joined, ctx, max(left_count, right_count))


def test_apposition_keeps_both_tables(mushroom):
    left, right = (fca.Context.from_dataframe(mushroom.table[[c]]) for c in ("class", "odor"))
    view = left.lattice().appose(right.lattice()).select("odor == 'none' and `class` != 'edible'")
    assert view.n_objects == 120


def test_apposition_errors():
    lat = fca.Context([[1], [0]], ["a", "b"], ["x"]).lattice()
    with pytest.raises(ValueError, match=r"same objects.*only the first has 'b'"):
        lat.appose(fca.Context([[1], [0]], ["a", "c"], ["y"]).lattice())
    with pytest.raises(ValueError, match="attribute 'x', but different objects"):
        lat.appose(fca.Context([[0], [1]], ["a", "b"], ["x"]).lattice())


@given(contexts(), st.integers(0, 9))
def test_subposition_undoes_a_split(ctx, cut):
    upper, lower = ctx.subcontext(ctx.objects[:cut]), ctx.subcontext(ctx.objects[cut:])
    mirrored = fca.Context(lower.to_dataframe().iloc[:, ::-1].astype(bool))
    assert upper.subpose(mirrored) == ctx


@given(contexts())
def test_the_dual_exchanges_extents_and_intents(ctx):
    dual = {(concept.intent, concept.extent) for concept in ctx.dual().lattice()}
    assert dual == {(concept.extent, concept.intent) for concept in ctx.lattice()}


def test_scales_survive_apposition_and_subposition():
    zoo = fca.datasets.load("zoo").project(["hair", "legs", "type"])
    joined = zoo.project("hair").appose(zoo.project(["legs", "type"]))
    assert joined.scales.to_json() == zoo.scales.to_json()
    stacked = zoo.select("legs > 2").subpose(zoo.select("legs <= 2"))
    assert stacked.scales.to_json() == zoo.scales.to_json()
    assert zoo.project("legs: 2").appose(zoo.project("legs: 4")).scales is None
