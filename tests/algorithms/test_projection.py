from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from naive import assert_lattice_of
from strategies import contexts, named, random_context, subsets

METHODS = ["dfs", "bfs", "lbs", "bus", "hash", "ctx", "auto"]


def restricted(ctx, attributes):
    return fca.Context(ctx.to_dataframe()[list(attributes)].astype(bool))


@pytest.mark.parametrize("method", METHODS)
@given(contexts(), st.integers(0, 4), st.data())
def test_equals_mining_the_restricted_context(method, ctx, mincount, data):
    kept = data.draw(subsets(ctx.attributes))
    lat = ctx.lattice(mincount=mincount)
    view = lat.project(kept, method)
    assert_lattice_of(view, restricted(ctx, kept), mincount)
    assert view.context == restricted(ctx, kept)
    assert view.origin is lat
    for concept, image in zip(lat, view.classes, strict=True):
        assert set(view[image].intent) == set(concept.intent) & set(kept)
        assert concept <= lat[view.representatives[image]]
    assert view.classes[view.representatives].tolist() == list(range(len(view)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.95])
def test_wide_intents(method, share):
    ctx = random_context(7, 200, 0.6)
    kept = list(compress(ctx.attributes, np.random.default_rng(0).random(200) < share))
    assert_lattice_of(ctx.lattice().project(kept, method), restricted(ctx, kept))


@pytest.mark.parametrize("method", METHODS)
def test_links_between_classes_that_are_not_covers_are_left_out(method):
    ctx = fca.Context([[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 1, 1]], attributes="abx")
    view = ctx.lattice().project(["a", "b"], method)
    edges = {(view[upper].intent, view[lower].intent) for upper, lower in view.edges}
    assert edges == {((), ("a",)), (("a",), ("a", "b"))}


def test_each_traversal_takes_its_own_path():
    lat = named(~np.eye(3, dtype=bool)).lattice()
    visited = {m: lat.project(["m0", "m1"], m).visited for m in METHODS}
    sizes = {m: [len(lat[i].intent) for i in visited[m]] for m in ("dfs", "bfs", "bus")}
    assert sizes["dfs"][:4] == [0, 1, 2, 3]
    assert sizes["bfs"] == [0, 1, 1, 1, 2, 2, 2, 3]
    assert sizes["bus"] == [2, 1, 1, 0]  # the filter of {m0, m1} alone
    runs = lat.project(["m0", "m1"]).classes[visited["lbs"]]
    assert np.count_nonzero(np.diff(runs)) == 3


def test_whole_columns_and_unknown_names(mushroom):
    lat = mushroom.lattice(0.2)
    view = lat.project(["class", "odor: none"])
    assert set(view.attributes) == {"class: edible", "class: poisonous", "odor: none"}
    with pytest.raises(ValueError, match="Did you mean 'odor'"):
        lat.project(["odour"])
    with pytest.raises(ValueError, match="Did you mean 'dfs'"):
        lat.project(["odor"], method="DFS")


@pytest.mark.parametrize("n_columns", [2, 21])
def test_all_methods_agree_on_whole_mushroom(mushroom, n_columns):
    lat, columns = mushroom.lattice(), list(mushroom.columns)[:n_columns]
    expected = mushroom.project(columns).lattice()
    for method in METHODS:
        view = lat.project(columns, method)
        assert view == expected
        assert len(view.edges) == len(expected.edges)
