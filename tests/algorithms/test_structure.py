import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.algorithms import stability

import naive
from strategies import contexts, named, random_context


def down_arrows(ctx):
    rows = dict(zip(ctx.objects, naive.rows(ctx), strict=True))
    return {
        (g, m)
        for g, row in rows.items()
        for m in set(ctx.attributes) - row
        if all(m in other for other in rows.values() if row < other)
    }


def stabilities(ctx, lat):
    def share(concept):
        rows = [row for row in naive.rows(ctx) if row >= set(concept.intent)]
        subsets = [chosen for k in range(len(rows) + 1) for chosen in combinations(rows, k)]
        closing = [set(ctx.attributes).intersection(*chosen) for chosen in subsets]
        return closing.count(set(concept.intent)) / len(subsets)

    return np.array([share(concept) for concept in lat])


def assert_arrows(ctx):
    table = ctx.arrow_relations()
    assert (table == "×").equals(ctx.to_dataframe()) or not table.size
    cells = {(g, m): table.loc[g, m] for g in ctx.objects for m in ctx.attributes}
    assert {cell for cell, sign in cells.items() if sign in ("↙", "↕")} == down_arrows(ctx)
    up = {cell[::-1] for cell, sign in cells.items() if sign in ("↗", "↕")}
    assert up == down_arrows(ctx.dual())


@given(contexts())
def test_arrows_follow_the_definition(ctx):
    assert_arrows(ctx)


def test_arrows_of_rows_longer_than_a_word():
    assert_arrows(random_context(14, 140, 0.015))
    assert_arrows(random_context(4, 140, 0.6))


@given(contexts())
def test_clarify_keeps_the_first_of_each_kind(ctx):
    frame = ctx.to_dataframe()
    rows, columns = naive.rows(ctx), naive.rows(ctx.dual())
    objects = tuple(g for k, g in enumerate(ctx.objects) if rows[k] not in rows[:k])
    attributes = tuple(m for k, m in enumerate(frame) if columns[k] not in columns[:k])
    assert ctx.clarify() == ctx.subcontext(objects, attributes)
    assert ctx.clarify(objects=False) == ctx.subcontext(None, attributes)
    assert ctx.clarify(attributes=False) == ctx.subcontext(objects, None)


@given(contexts())
def test_reduce_keeps_the_lattice_and_nothing_more(ctx):
    reduced, lat = ctx.reduce(), ctx.lattice()
    assert len(reduced.lattice()) == len(lat)
    assert reduced.shape == (len(lat.join_irreducibles), len(lat.meet_irreducibles))
    assert reduced.reduce() == reduced
    assert ctx.reduce(objects=False).objects == ctx.objects
    assert ctx.reduce(attributes=False).attributes == ctx.attributes


@given(contexts(), st.integers(0, 4))
def test_irreducibles_have_one_neighbour(ctx, mincount):
    lat, iceberg = ctx.lattice(), ctx.lattice(mincount=mincount)
    joins = [g for g in ctx.objects if len(lat.object_concept(g).children) == 1]
    meets = [m for m in ctx.attributes if len(lat.attribute_concept(m).parents) == 1]
    assert (ctx.irreducible_objects, ctx.irreducible_attributes) == (tuple(joins), tuple(meets))
    frequent = {concept for concept in lat if concept.count >= mincount}
    assert set(iceberg.join_irreducibles) == {c for c in frequent if len(c.children) == 1}
    assert set(iceberg.meet_irreducibles) == {c for c in frequent if len(c.parents) == 1}
    for g in ctx.objects:
        assert lat.object_concept(g).intent == ctx.intension(g)


def test_concepts_of_unknown_or_infrequent_names():
    lat = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"]).lattice(mincount=2)
    with pytest.raises(ValueError, match="Did you mean 'duck'"):
        lat.object_concept("duk")
    with pytest.raises(ValueError, match="not frequent"):
        lat.object_concept("duck")


@given(contexts(), st.integers(0, 4))
def test_stability_follows_the_definition(ctx, mincount):
    lat = ctx.lattice(mincount=mincount)
    expected = stabilities(ctx, lat)
    assert lat.stability()["stability"].tolist() == expected.tolist()
    logs = [-math.log2(1 - value) if value < 1 else math.inf for value in expected]
    assert lat.stability(log=True)["stability"].tolist() == pytest.approx(logs)


@given(contexts(), st.integers(0, 4), st.sampled_from([0, 40, 10**6]))
def test_bounds_hold_without_objects_or_time(ctx, mincount, steps):
    lat = ctx.lattice(mincount=mincount)
    lower, upper, exact = stability.stability(
        lat._data.concepts, lat.edges, mincount, None, log=False, steps=steps
    )
    expected = stabilities(ctx, lat)
    assert ((lower >= 0) & (lower <= expected) & (expected <= upper) & (upper <= 1)).all()
    assert (lower[exact] == expected[exact]).all()


def test_bounds_are_labelled(monkeypatch):
    monkeypatch.setattr(stability, "HELPING_CONCEPTS", 1)
    table = random_context(12, 10, 0.6).lattice(mincount=6).stability()
    assert not table["exact"].all()
    assert table["stability"].isna().equals(~table["exact"])


def test_stability_of_extents_too_large_for_floats():
    ctx = random_context(8, 6, 0.6, seed=3)
    weights = np.array([1500, 3, 1, 2000, 150, 90, 1, 1200])
    tall = named(ctx.to_dataframe().to_numpy().repeat(weights, axis=0))
    counts, generators = naive.concepts(tall), {}
    for intent in sorted(counts, key=len, reverse=True):
        below = sum(n for other, n in generators.items() if other > intent)
        generators[intent] = 2 ** counts[intent] - below
    for lat in tall.lattice(), tall.lattice(mincount=1300):
        for intent, value in zip(lat.intents, lat.stability(log=True)["stability"], strict=True):
            rest = 1 - Fraction(generators[frozenset(intent)], 2 ** counts[frozenset(intent)])
            bits = math.log2(rest.denominator) - math.log2(rest.numerator) if rest else math.inf
            assert value == pytest.approx(bits, abs=1e-9)
