import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.rules import canonical

import naive
from strategies import contexts, named, random_context


def pseudo_intents(ctx, mincount):
    found = {}
    for items, count in naive.itemsets(ctx, mincount).items():
        closure = set(ctx.closure(items))
        if closure != set(items) and all(
            c <= set(items) for p, (c, _) in found.items() if p < set(items)
        ):
            found[frozenset(items)] = closure, count
    return found


def assert_measured_truly(rules, ctx):
    assert rules.to_dataframe().equals(ctx.check(rules).to_dataframe())


@given(contexts(max_objects=12), st.integers(0, 3))
def test_the_canonical_basis_has_the_frequent_pseudo_intents(ctx, mincount):
    basis, expected = (
        ctx.lattice(mincount=mincount).canonical_basis(),
        pseudo_intents(ctx, mincount),
    )
    assert len(basis) == len(expected)
    for rule in basis:
        closure, count = expected[frozenset(rule.premise)]
        assert (set(rule.conclusion), rule.count) == (closure - set(rule.premise), count)
    assert_measured_truly(basis, ctx)


@given(contexts(max_attributes=6))
def test_the_canonical_basis_is_sound_complete_and_irredundant(ctx):
    basis = ctx.canonical_basis()
    assert all(
        basis.closure(items) == ctx.closure(items) for items in naive.subsets(ctx.attributes)
    )
    for i, rule in enumerate(basis):
        assert rule.exceptions().empty
        assert not basis[np.arange(len(basis)) != i].follows(rule.premise, rule.conclusion)


@pytest.mark.parametrize(("width", "density"), [(30, 0.3), (64, 0.1), (65, 0.1), (300, 0.02)])
def test_wide_contexts_and_growing_buffers(monkeypatch, width, density):
    monkeypatch.setattr(canonical, "_FIRST_NODES", 2)
    monkeypatch.setattr(canonical, "_SLICE_STEPS", 100)
    ctx = random_context(12, width, density)
    basis, rows = ctx.canonical_basis(), naive.rows(ctx)
    closures = {frozenset(r.premise): {*r.premise, *r.conclusion} for r in basis}
    for premise, closure in closures.items():
        assert closure == set(ctx.attributes).intersection(*(r for r in rows if r >= premise))
        assert all(c <= premise for p, c in closures.items() if p < premise)
    # Complete: one attribute more than an intent always closes as in the context.
    for intent in ctx.lattice().intents:
        for m in ctx.attributes[::7]:
            assert basis.closure([*intent, m]) == ctx.closure([*intent, m])
    assert ctx.lattice(mincount=1).canonical_basis() == basis.filter(mincount=1)


def test_known_sizes(mushroom):
    assert len(fca.datasets.load("living_beings").canonical_basis()) == 10
    assert len(fca.datasets.load("planets").canonical_basis()) == 10
    assert len(random_context(50, 50, 0.3).canonical_basis()) == 5704
    assert len(mushroom.canonical_basis()) == 2323


def test_one_object_with_one_of_two_attributes():
    assert list(map(str, fca.Context([[1, 0]], attributes="ab").canonical_basis())) == ["{} -> {a}"]


def test_an_implication_without_objects_has_no_lift():
    rule = named(np.eye(3)).canonical_basis()[0]
    assert (rule.count, rule.confidence, np.isnan(rule.lift)) == (0, 1, True)


def test_too_many_implications_are_refused():
    with pytest.raises(fca.LimitError, match="more than 100 implications"):
        random_context(50, 50, 0.3).canonical_basis(max_rules=100)


@given(contexts(), st.integers(0, 3), st.fractions(0, 1, max_denominator=9))
def test_the_luxenburger_basis_has_the_confident_edges(ctx, mincount, minconf):
    counts = naive.concepts(ctx, mincount)
    basis = ctx.lattice(mincount=mincount).luxenburger_basis(float(minconf))
    found = [(frozenset(r.premise), frozenset(r.premise + r.conclusion)) for r in basis]
    expected = {
        (a, b) for a, b in naive.covers(counts) if Fraction(counts[b], counts[a]) >= minconf
    }
    assert (len(found), set(found)) == (len(expected), expected)
    assert_measured_truly(basis, ctx)


def test_a_confidence_is_read_as_typed():
    lat = named([[1]] * 7 + [[0]] * 93).lattice()
    assert [len(lat.luxenburger_basis(c)) for c in (0.07, 0.0700001)] == [1, 0]
    with pytest.raises(ValueError, match=r"minconf=0\.95"):
        lat.luxenburger_basis(95)


@given(contexts(max_attributes=4), st.integers(0, 3), st.sampled_from([0, 0.6]))
def test_the_bases_give_every_frequent_rule_and_never_a_wrong_one(ctx, mincount, minconf):
    lat = ctx.lattice(mincount=mincount)
    bases = lat.canonical_basis() + lat.luxenburger_basis(minconf)
    sets = list(naive.subsets(ctx.attributes))
    for true in ctx.check((premise, conclusion) for premise in sets for conclusion in sets[::2]):
        try:
            assert bases.derive(true.premise, true.conclusion) == true
        except fca.NotDerivableError:
            assert minconf or true.count < mincount
        try:
            assert bases.follows(true.premise, true.conclusion) == (true.confidence == 1)
        except fca.NotDerivableError:
            assert naive.count(ctx, true.premise) < mincount


def test_at_95_per_cent_two_supports_are_in_neither_basis(mushroom):
    lat = mushroom.lattice(0.55)
    bases, lost = lat.canonical_basis() + lat.luxenburger_basis(0.95), []
    for concept in lat:
        try:
            assert bases.derive([], concept.intent).count == concept.count
        except fca.NotDerivableError as error:
            lost.append(str(error))
    assert len(lost) == 2
    assert "not derivable" in lost[0]


def test_the_no_bruises_implications_do_not_hold(mushroom):
    free, white = "gill attachment: free", "veil color: white"
    rules = mushroom.check([(["bruises: no", free], white), (["bruises: no", white], free)])
    assert [(rule.count, len(rule.exceptions())) for rule in rules] == [(4816, 8), (4816, 24)]


def test_bases_need_no_objects(mushroom, tmp_path):
    lat = mushroom.lattice(0.4)
    lat.save(tmp_path / "a.parquet", objects=False)
    bare = fca.load_lattice(tmp_path / "a.parquet")
    assert bare.canonical_basis() == lat.canonical_basis()
    assert bare.rules(0.99) == lat.rules(0.99)
    with pytest.raises(ValueError, match="no objects"):
        bare.luxenburger_basis()[0].exceptions()


@given(contexts(max_attributes=6))
def test_views_have_the_rules_of_their_own_contexts(ctx):
    kept = ctx.attributes[::2]
    views = [ctx.lattice().project(kept), ctx.lattice().select(objects=ctx.objects[::2])]
    for view in views:
        fresh = view.context.lattice()
        assert view.canonical_basis() == fresh.canonical_basis()
        assert view.luxenburger_basis() == fresh.luxenburger_basis()
        assert view.rules(0.5) == fresh.rules(0.5)


def test_the_search_for_a_wide_basis_asks_for_little_memory():
    lat = fca.Context.from_transactions([[f"p{k}"] for k in range(5000)]).lattice()
    tracemalloc.start()
    try:
        with pytest.raises(fca.LimitError, match="max_rules"):
            lat.canonical_basis(max_rules=100)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5000**2 * 4  # a step for each pair of attributes would take five times that
