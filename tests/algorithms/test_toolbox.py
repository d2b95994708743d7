"""The AOC-poset, factors, the direct basis and null models, against their definitions."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

import naive
from strategies import contexts, named


@given(contexts(), st.sampled_from([1, 9]))
def test_the_aoc_poset_has_the_object_and_attribute_concepts(ctx, repeats):
    ctx = named(np.repeat(ctx.to_dataframe().to_numpy(bool), repeats, axis=0))
    lat, poset = ctx.lattice(), ctx.aoc_poset()
    chosen = {*map(lat.object_concept, ctx.objects), *map(lat.attribute_concept, ctx.attributes)}
    assert Counter(poset) == Counter(chosen)
    intents = [*map(frozenset, poset.intents)]
    covers = {
        (a, b) for a in intents for b in intents if a < b and not any(a < c < b for c in intents)
    }
    assert {(intents[a], intents[b]) for a, b in poset.edges} == covers
    assert all(upper < lower for upper, lower in poset.edges)


def grecond(ctx):
    """Each factor's intent, and the number of crosses that it adds."""
    left = {(g, m) for g in ctx.objects for m in ctx.intension([g])}

    def covered(attributes):
        return {(g, m) for g in ctx.extension(attributes) for m in ctx.closure(attributes)} & left

    while left:
        intent, gain = (), 0
        while True:
            best = max(([*intent, m] for m in ctx.attributes), key=lambda s: len(covered(s)))
            if len(covered(best)) <= gain:
                break
            intent, gain = ctx.closure(best), len(covered(best))
        left -= covered(intent)
        yield intent, gain


@given(contexts(7, 6))
def test_factors_are_those_of_grecond_and_give_back_the_table(ctx):
    factors, expected = ctx.factors(), list(grecond(ctx))
    table = factors.to_dataframe()
    assert (
        list(zip(table["intent"], (table["share"] * ctx.n_crosses).round(), strict=True))
        == expected
    )
    assert [c.extent for c in factors] == [
        factors.object_context.extension(f) for f in factors.names
    ]
    left, right = (
        c.to_dataframe().to_numpy(bool) for c in (factors.object_context, factors.attribute_context)
    )
    assert ((left @ right) == ctx.to_dataframe().to_numpy(bool)).all()
    before = np.cumsum([0, *(gain for _, gain in expected)])
    assert len(ctx.factors(0.5)) == np.searchsorted(2 * before, ctx.n_crosses)
    assert len(ctx.factors(k=2)) == min(2, len(expected))


@given(contexts(7, 6))
def test_the_direct_basis_has_the_proper_premises(ctx):
    basis, expected = ctx.direct_basis(), {}
    for premise in map(set, naive.subsets(ctx.attributes)):
        closure = set(ctx.closure(premise))
        rest = closure.difference(premise, *(ctx.closure(premise - {m}) for m in premise))
        expected |= {frozenset(premise): rest} if rest else {}
        assert premise.union(*(r.conclusion for r in basis if premise >= set(r.premise))) == closure
    assert {frozenset(rule.premise): set(rule.conclusion) for rule in basis} == expected
    assert basis == ctx.check(basis)


@given(contexts(), st.integers(0, 9))
def test_shuffling_keeps_every_sum(ctx, seed):
    old, new = (c.to_dataframe() for c in (ctx, ctx.shuffled(seed)))
    assert all(new.sum(axis=axis).equals(old.sum(axis=axis)) for axis in (0, 1))
    assert ctx.shuffled(seed) == ctx.shuffled(seed)


def test_shuffling_reaches_every_table_equally_often():
    ctx = named(np.eye(3))
    seen = Counter(ctx.shuffled(seed).to_dataframe().to_numpy().tobytes() for seed in range(300))
    assert len(seen) == 6
    assert all(30 <= times <= 70 for times in seen.values())


def test_a_random_context_has_independent_cells():
    ctx = fca.random_context(2000, "abc", 0.2, seed=1)
    assert (
        ctx == fca.random_context(2000, "abc", 0.2, seed=1) != fca.random_context(2000, "abc", 0.2)
    )
    assert [ctx.support(m) for m in "abc"] == pytest.approx([0.2] * 3, abs=0.03)
    assert ctx.support(["a", "c"]) == pytest.approx(0.04, abs=0.015)
    assert [fca.random_context(4, 5, density).n_crosses for density in (0, 1e-30, 1)] == [0, 0, 20]
    assert fca.random_context(0, 3, 0.5).shape == (0, 3)
    assert fca.random_context(10**6, 10**4, 1e-6).n_crosses == pytest.approx(10**4, rel=0.05)


def test_limits_and_bad_input(monkeypatch):
    zoo = fca.datasets.load("zoo")
    monkeypatch.setattr("fca_explore.algorithms.factors.MAX_FACTORS", 3)
    for call, cause in [
        (lambda: fca.random_context(10**6, 10**4, 0.5), "100,000,000 crosses"),
        (lambda: fca.random_context(-1, 3, 0.5), "whole number or a list"),
        (lambda: fca.random_context(5, 3, 30), "write density=0.3"),
        (lambda: zoo.shuffled(0.5), "seed is a whole number"),
        (lambda: fca.random_context(60_000, 40, 0.5).aoc_poset(), "50,000 distinct rows"),
        (lambda: fca.random_context(10**6, 10**4, 0).factors(), "cells"),
        (zoo.factors, r"They reach coverage=0\.\d"),
        (lambda: zoo.direct_basis(max_rules=5), "more than 5 conclusions"),
        (lambda: fca.random_context(3, 6000, 0.1).direct_basis(), "5,000 attributes"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
