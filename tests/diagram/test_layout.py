from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.diagram.layout.layered import Sifter
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.request import RowPlan
from fca_explore.kernels import sifting

from pictures import collisions, crossings, elements, on_slide, runs_downwards
from strategies import contexts, named, random_context


@settings(max_examples=40)
@given(
    contexts(7, 6),
    st.sampled_from(["auto", "layered", "additive", "dot"]),
    st.sampled_from(["rank", "support"]),
    st.integers(0, 8),
)
def test_every_layout_is_a_line_diagram(ctx, layout, height, mincount):
    lat = ctx.lattice(mincount=mincount)
    d = lat.draw(0.5, layout=layout, height=height)
    assert d.positions.shape == (len(lat), 2)
    assert runs_downwards(d)
    assert len(set(map(tuple, d.positions.tolist()))) == len(elements(d, "concept")) == len(lat)
    if height == "support":
        y = d.positions[:, 1]
        assert np.array_equal(np.sign(y - y[:, None]), np.sign(lat.counts[:, None] - lat.counts))


@pytest.mark.parametrize("seed", range(4))
def test_the_tangle_counter_agrees_with_the_definition(seed):
    lat = random_context(8, 7, 0.5, seed).lattice()
    order = Order.of(len(lat), lat.edges)
    x = np.random.default_rng(seed).integers(0, 40, len(lat)) * 7.0
    points = np.column_stack([x, 50.0 * order.depth])
    assert order.tangles(*points.T, 0).crossings == crossings(points, lat.edges)
    z = on_slide(points)
    assert order.tangles(z.real, z.imag, 5).collisions > 0 or collisions(points, lat.edges) == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_sifted_node_knows_the_crossings_of_its_edges(seed):
    lat, chance = random_context(9, 8, 0.5, seed).lattice(), np.random.default_rng(seed)
    order = Order.of(len(lat), lat.edges)
    plan = RowPlan(100.0 * order.depth, np.full(len(lat), 40.0), 600, 100, 1, np.ones(len(lat)))
    sifter = Sifter(order, plan, -400, 400, 30, 8, 6)
    sifter._x[:] = chance.uniform(-400, 400, len(lat))  # where no three points are in line
    sifter._y[:] += chance.uniform(-30, 30, len(lat))
    before = sifter._nodes.copy()
    for node in range(len(lat)):
        sifter._nodes[:] = before
        sifter._sift(np.array([node]), 8, lifting=True)
        points, others = sifter._nodes[:2].T, lat.edges[(lat.edges != node).all(axis=1)]
        own = crossings(points, lat.edges) - crossings(points, others)
        assert sifter._nodes[sifting.CROSSINGS, node] == own


def test_fewer_crossings_than_dot_and_no_collisions(mushroom):
    sources = [mushroom, *map(fca.datasets.load, ["zoo", "groceries"]), random_context(14, 11, 0.4)]
    ours = dots = 0
    for lat in (ctx.largest_iceberg(size) for ctx in sources for size in (30, 100)):
        points = lat.draw().positions
        assert collisions(points, lat.edges) == 0
        ours += crossings(points, lat.edges)
        dots += crossings(lat.draw(layout="dot").positions, lat.edges)
    assert ours <= 0.85 * dots


def test_a_sweep_moves_nodes_an_eighth_as_far_as_dot(mushroom):
    lattices = list(dict.fromkeys(mushroom.lattice(point / 100) for point in range(80, 41, -1)))
    ours = [lattices[0].draw()]
    for lat in lattices[1:]:
        ours.append(lat.draw(previous=ours[-1]))
    dots = [lat.draw(layout="dot") for lat in lattices]

    def movement(diagrams):
        places = [dict(zip(d.keys, on_slide(d.positions), strict=True)) for d in diagrams]
        return sum(abs(after[key] - old[key]) for old, after in pairwise(places) for key in old)

    def total(count, diagrams):
        return sum(count(d.positions, d.lattice.edges) for d in diagrams)

    assert movement(ours) <= movement(dots) / 8
    assert total(crossings, ours) <= 1.25 * total(crossings, dots)
    assert total(collisions, ours) == 0


@pytest.mark.parametrize("n", [2, 3, 4])
def test_boolean_lattices_are_cubes_by_default(n):
    lat = named(~np.eye(n, dtype=bool)).lattice()
    places = lat.draw().positions
    vector = {name: places[lat.concept(name).index] - places[0] for name in lat.attributes}
    for concept in lat:
        assert (places[concept.index] == places[0] + sum(map(vector.get, concept.intent))).all()


def test_the_picture_does_not_depend_on_the_order_of_the_concepts(mushroom):
    table = mushroom.to_dataframe()
    lattices = [
        fca.Context(t.to_numpy(), attributes=t.columns).lattice(0.55)
        for t in (table, table.iloc[::-1, ::-1])
    ]
    first, second = (
        dict(zip(d.keys, d.positions.tolist(), strict=True))
        for d in map(fca.Lattice.draw, lattices)
    )
    assert first == second
    assert lattices[0].draw().to_svg() == lattices[0].draw().to_svg()


@pytest.mark.parametrize("minsupp", [0.7, 0.5])
def test_a_change_of_style_moves_nothing(mushroom, minsupp):
    lat = mushroom.lattice(minsupp)
    first = lat.draw()
    first = first.move(first.keys[3], 33, 99)
    second = lat.draw(0.9, color="support", supports="count", labels={0: "x"}, previous=first)
    assert np.array_equal(first.positions, second.positions)


def test_a_projection_starts_from_its_representatives(mushroom):
    lat = mushroom.lattice(0.55)
    view = lat.project([name for name in lat.attributes if name != "gill size: broad"])
    before = lat.draw()
    old = on_slide(before.positions)[view.representatives]
    following, fresh = (on_slide(view.draw(previous=p).positions) for p in (before, None))
    assert np.median(abs(following.real - old.real)) < min(
        20, np.median(abs(fresh.real - old.real))
    )


@settings(max_examples=25)
@given(contexts(8, 6), st.data())
def test_dragged_nodes_stay_and_never_pass_their_neighbours(ctx, data):
    lat, place = ctx.lattice(), st.integers(-400, 900)
    d = lat.draw(layout="layered")
    for _ in range(3):
        index, x = data.draw(st.integers(0, len(lat) - 1)), data.draw(place)
        d = d.move(d.keys[index], x, data.draw(place))
        assert d.positions[index].tolist() == [x, d.pinned[d.keys[index]][1]]
        assert runs_downwards(d)
    for mincount in (2, 1, 0):
        d = lat.iceberg(mincount=mincount).draw(layout="layered", previous=d)
        assert runs_downwards(d)
        for key, point in zip(d.keys, d.positions.tolist(), strict=True):
            assert tuple(point) == d.pinned.get(key, tuple(point))


def test_pins_can_be_pasted_as_code_and_dropped(mushroom):
    lat = mushroom.lattice(0.6)
    moved = lat.draw().move(lat.concept("ring number: one"), -321.04, 70)
    assert list(moved.pinned.values()) == [(-321.0, 70.0)]
    assert lat.draw(pinned=eval(repr(moved.pinned))).to_svg() == moved.to_svg()
    freed = lat.draw(previous=moved, pinned={})
    assert freed.pinned == {}
    assert 70 not in freed.positions[:, 1]
    with pytest.raises(ValueError, match="two numbers of pixels"):
        moved.move(moved.keys[0], float("nan"), 0)
    with pytest.raises(ValueError, match="no node 'x'"):
        moved.move("x", 0, 0)


def test_a_thousand_concepts_are_drawn_and_many_more_refused(mushroom):
    lat = mushroom.lattice(0.1)
    top = lat.largest_iceberg(1000)
    assert runs_downwards(top.draw(previous=top.largest_iceberg(900).draw()))
    with pytest.raises(fca.LimitError, match=r"4,850 concepts.*2,000.*iceberg\(minsupp=0\.4"):
        lat.draw()
    with pytest.raises(fca.LimitError, match="default layout"):
        top.draw(layout="dot")


def test_nodes_without_edges_fill_rows_in_their_order():
    assert Order.of(12, np.array([[0, 11]])).depth.tolist() == [0] * 5 + [1] * 4 + [2, 2, 1]
