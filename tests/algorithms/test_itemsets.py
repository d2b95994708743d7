import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

import naive
from strategies import contexts, named, random_context


@given(contexts(), st.integers(0, 4))
def test_itemsets_are_those_of_the_definition(ctx, mincount):
    lat, expected = ctx.lattice(mincount=mincount), naive.itemsets(ctx, mincount)
    table = lat.itemsets()
    assert dict(zip(table["itemset"], table["count"], strict=True)) == expected
    assert len(table) == lat.count_itemsets() == len(expected)
    assert [lat[i].intent for i in table["concept"]] == list(map(ctx.closure, table["itemset"]))
    assert set(lat.itemsets(max_size=2)["itemset"]) == {s for s in expected if len(s) <= 2}
    maximal = [s for s in expected if not any(set(s) < set(other) for other in expected)]
    assert sorted(lat.maximal_itemsets()["itemset"]) == sorted(maximal)


@given(contexts(), st.integers(0, 4))
def test_keys_are_the_minimal_generators(ctx, mincount):
    table = ctx.lattice(mincount=mincount).keys()
    assert sorted(table["key"]) == sorted(naive.keys(ctx, mincount))
    assert list(table["closure"]) == list(map(ctx.closure, table["key"]))


def test_more_than_one_word_of_attributes():
    ctx = random_context(40, 140, 0.06)
    lat = ctx.lattice(mincount=2)
    assert set(lat.keys()["key"]) == set(ctx.titanic(mincount=2).keys)
    rows = [[m for m in ctx.attributes if m in intent] for intent in naive.concepts(ctx, 2)]
    assert set(lat.itemsets()["itemset"]) == {s for row in rows for s in naive.subsets(row)}


def test_table_1(mushroom):
    assert [len(mushroom.lattice(s).itemsets()) for s in (0.85, 0.7, 0.55)] == [16, 32, 116]
    assert mushroom.lattice().count_itemsets() == 2**119


def test_huge_numbers_of_itemsets_are_counted_and_not_listed():
    lat = named([[1] * 40, [1] * 40, [0] * 40]).lattice(mincount=1)
    assert (len(lat), lat.count_itemsets(), len(lat.keys())) == (2, 2**40, 41)
    assert len(lat.itemsets(max_size=2)) == 1 + 40 + 780
    for listing in lat.itemsets, lat.rules:
        with pytest.raises(fca.LimitError, match="20,000,000 frequent itemsets"):
            listing()
    blocks = named(np.repeat(~np.eye(10, dtype=bool), 40, axis=1)).lattice(mincount=1)
    assert blocks.count_itemsets() == 2**400 - (2**40 - 1) ** 10


def test_the_limit_is_exact(mushroom):
    lat = mushroom.lattice(0.55)
    assert len(lat.itemsets(max_itemsets=116)) == 116
    with pytest.raises(fca.LimitError):
        lat.itemsets(max_itemsets=115)
    with pytest.raises(fca.LimitError, match="key sets"):
        lat.keys(max_itemsets=10)
    with pytest.raises(ValueError, match="max_size"):
        lat.itemsets(max_size=-1)
