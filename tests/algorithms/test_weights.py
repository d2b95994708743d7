"""Weights that are multiples of one number give exactly the lattice of the repeated rows."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from weighting import SHARES, copies, repeated, supports, twins, weighted

import fca_explore as fca
from fca_explore.algorithms.catalogue import ALGORITHMS
from fca_explore.core.weights import in_units

from strategies import contexts, named, random_context, subsets


def assert_alike(lattice, expected, ctx):
    assert lattice.weighted
    assert supports(lattice) == supports(expected)
    assert lattice.counts.tolist() == [len(ctx.extension(intent)) for intent in lattice.intents]
    assert (lattice.counts >= lattice.mincount).all()
    assert (lattice.supports >= lattice.minsupp).all()


def bare(lattice, folder):
    lattice.save(folder / "bare.fca", objects=False)
    return fca.load_lattice(folder / "bare.fca")


@pytest.mark.parametrize(
    ("weights", "units"),
    [
        ([0.7516, 1.0267, 0.0001], [7516, 10267, 1]),
        ([0.1 * 3, 0.1 * 7, 0.2], [3, 7, 2]),
        ([0.333333333333333, 0.666666666666667, 1], [1, 2, 3]),
        ([6 * np.e, 10 * np.e, 15 * np.e], [6, 10, 15]),
        ([1_000_000_007, 999_999_937], [1_000_000_007, 999_999_937]),
        ([3e300, 2e300], [3, 2]),
    ],
)
def test_the_common_unit_is_found(weights, units):
    assert in_units(np.array(weights, float)).tolist() == units


@given(twins(), SHARES, st.sampled_from([*ALGORITHMS]))
def test_every_algorithm(pair, minsupp, algorithm):
    ctx, many = pair
    lattice, expected = (each.lattice(minsupp, algorithm=algorithm) for each in pair)
    assert_alike(lattice, expected, ctx)
    assert lattice.intents == expected.intents
    assert sorted(lattice.edges.tolist()) == sorted(expected.edges.tolist())
    assert_alike(ctx.lattice().iceberg(minsupp), many.lattice(minsupp), ctx)
    for listing in "itemsets", "keys", "maximal_itemsets":
        own, other = (getattr(each, listing)() for each in (lattice, expected))
        assert own.drop(columns="count").equals(other.drop(columns="count"))
        assert own["count"].tolist() == [len(ctx.extension(s)) for s in own.iloc[:, 0]]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("shape", "minsupp"), [((200, 12, 0.4), 0.05), ((150, 400, 0.02), 0.015)])
def test_many_words_of_rows_and_of_attributes(shape, minsupp, algorithm):
    plain, times = random_context(*shape), np.random.default_rng(1).integers(1, 20, shape[0])
    ctx = weighted(plain, times / 7)
    lattice = ctx.lattice(minsupp, algorithm=algorithm)
    assert_alike(lattice, repeated(plain, times).lattice(minsupp), ctx)


@given(contexts(), SHARES, st.sampled_from([*ALGORITHMS]), st.integers(0, 99))
def test_weights_without_a_common_unit(plain, minsupp, algorithm, seed):
    weights = np.random.default_rng(seed).lognormal(0, 2, plain.shape[0])
    of, total = dict(zip(plain.objects, map(Fraction, weights), strict=True)), weights.sum()
    shares = {
        concept.intent: sum(map(of.get, concept.extent)) / sum(of.values()) if total else 1
        for concept in plain.lattice()
    }
    expected = {intent: float(share) for intent, share in shares.items() if share >= minsupp}
    lattice = weighted(plain, weights).lattice(minsupp, algorithm=algorithm)
    assert supports(lattice) == pytest.approx(expected, rel=1e-9)


@given(twins(), st.integers(0, 10), st.sampled_from([*ALGORITHMS]))
def test_mincount_bounds_rows(pair, mincount, algorithm):
    ctx, many = pair
    lattice = ctx.lattice(mincount=mincount, algorithm=algorithm)
    intents = [c.intent for c in ctx.lattice() if len(c.extent) >= mincount]
    assert supports(lattice) == {intent: many.support(intent) for intent in intents}
    assert lattice == ctx.lattice().iceberg(mincount=mincount)


@given(twins(), SHARES, st.integers(0, 9))
def test_an_iceberg_by_the_other_measure_is_exact_or_refused(pair, minsupp, mincount):
    ctx, cuts = pair[0], [{"minsupp": minsupp}, {"mincount": mincount}]
    for first, second in cuts, cuts[::-1]:
        lattice, ((name, value),) = ctx.lattice(**first), second.items()
        if value >= getattr(lattice, name):
            assert lattice.iceberg(**second) == ctx.lattice(**second)
        else:
            with suppress(ValueError):
                assert lattice.iceberg(**second) == ctx.lattice(**second)


@given(twins(), st.integers(1, 12))
def test_largest_iceberg(pair, size):
    ctx, many = pair
    top = ctx.lattice().largest_iceberg(size)
    assert_alike(top, many.largest_iceberg(size), ctx)
    assert ctx.lattice(top.minsupp) == top == ctx.largest_iceberg(size)


def test_a_refusal_suggests_a_weighted_threshold():
    ctx = weighted(random_context(60, 12, 0.5), np.arange(1, 61) ** 2)
    for threshold in {}, {"mincount": 2}:
        with pytest.raises(fca.LimitError) as refusal:
            ctx.lattice(max_concepts=40, **threshold)
        minsupp, size = str(refusal.value).split("minsupp=")[1].split(", which gives ")
        assert len(ctx.lattice(float(minsupp))) == int(size.split(",")[0])


@given(twins(), SHARES, st.sampled_from(["auto", "dfs", "bfs", "lbs", "bus", "ctx"]), st.data())
def test_projection_and_apposition(pair, minsupp, method, data):
    ctx, many = pair
    kept, lattice = data.draw(subsets(ctx.attributes)), ctx.lattice(minsupp)
    projected = lattice.project(kept, method)
    assert_alike(projected, many.project(kept).lattice(minsupp), ctx)
    rest = ctx.project([name for name in ctx.attributes if name not in kept])
    assert projected.appose(rest.lattice()) == lattice


@given(twins(), SHARES, SHARES, st.sampled_from(["auto", "lattice", "ctx"]), st.data())
def test_selection(pair, mined_at, minsupp, method, data):
    ctx, many = pair
    chosen = data.draw(subsets(ctx.objects))
    expected = many.select(objects=copies(many, chosen)).lattice(minsupp)
    try:
        lattice = ctx.lattice(mined_at).select(objects=chosen, minsupp=minsupp, method=method)
    except ValueError:
        assert method == "lattice"
        return
    assert_alike(lattice, expected, ctx.select(objects=chosen))


@given(twins(), st.integers(0, 4), st.sampled_from(["auto", "lattice"]), st.data())
def test_a_selection_keeps_its_mincount(pair, mincount, method, data):
    ctx, chosen = pair[0], data.draw(subsets(pair[0].objects))
    lattice = ctx.lattice(mincount=mincount).select(objects=chosen, method=method)
    assert lattice == ctx.select(objects=chosen).lattice(mincount=mincount)


def test_selected_rows_find_their_own_unit():
    ctx = weighted(named([[1], [0], [0], [1]]), [np.pi, 2 * np.pi, np.e, 2**0.5])
    assert ctx.lattice().select(objects=["g0", "g1"], minsupp=1 / 3).supports.tolist() == [1, 1 / 3]


@given(twins(), SHARES, st.data())
def test_saved_lattices(tmp_path_factory, pair, minsupp, data):
    ctx, folder = pair[0], tmp_path_factory.getbasetemp()
    lattice = ctx.lattice(minsupp)
    lattice.save(folder / "whole.fca")
    for opened in fca.load_lattice(folder / "whole.fca"), bare(lattice, folder):
        assert opened.weighted
        assert opened == lattice
        assert (opened.minsupp, opened.mincount) == (lattice.minsupp, lattice.mincount)
    having = lattice.intents[data.draw(st.integers(0, len(lattice) - 1))]
    selected = bare(ctx.lattice(), folder).select(having=having, minsupp=minsupp)
    assert selected == ctx.select(having=having).lattice(minsupp)


def test_what_a_lattice_without_objects_cannot_know(tmp_path):
    ctx = weighted(named([[1, 0], [0, 1], [0, 1], [0, 0]]), [6, 1, 1, 2])
    with pytest.raises(ValueError, match=r"may lack .* ctx.lattice\(mincount=2\)"):
        bare(ctx.lattice(0.5), tmp_path).iceberg(mincount=2)
    with pytest.raises(ValueError, match=r"mincount=2\) would be exact"):
        bare(ctx.lattice(mincount=2), tmp_path).select(having="m1", minsupp=0.9)
    with pytest.raises(ValueError, match="unweighted lattice"):
        bare(ctx.lattice(), tmp_path).to_context()


def test_a_weighted_lattice_says_so():
    plain = named([[1, 0], [0, 1], [0, 1]])
    lattice = weighted(plain, [6, 1, 1]).lattice(0.5)
    assert repr(lattice) == "<Lattice: 2 concepts at minsupp=0.5, 3 weighted objects>"
    assert repr(lattice[1]) == "<Concept {m0}: 1 object, 75.00% by weight>"
    assert lattice.subset(["m0"]).supports.tolist() == [0.75]
    assert lattice.attribute_supports.to_dict() == {"m0": 0.75}
    assert weighted(plain, [6, 1, 1]).lattice() != plain.lattice()
    with pytest.raises(ValueError, match="no meaning for weighted rows"):
        lattice.stability()


@given(twins(), SHARES)
def test_what_the_context_answers_itself(pair, minsupp):
    ctx, many = pair
    assert ctx.attribute_supports.equals(many.attribute_supports)
    assert ctx.support(ctx.attributes[:2]) == many.support(ctx.attributes[:2])
    assert ctx.titanic(minsupp).closed_sets == many.titanic(minsupp).closed_sets
    own, other = ([step.closure for step in each.next_closure_trace(minsupp)] for each in pair)
    assert own == other
    own, other = ([(str(r), r.support) for r in each.canonical_basis()] for each in pair)
    assert own == other == [(str(r), r.support) for r in ctx.check(ctx.canonical_basis())]
    clarified = ctx.clarify(attributes=False)
    assert supports(clarified.lattice(minsupp)) == supports(many.lattice(minsupp))
    assert supports(ctx.aoc_poset()) == supports(many.aoc_poset())
    own, other = ({(str(r), r.support) for r in each.direct_basis()} for each in pair)
    assert own == other


def test_what_has_no_weighted_meaning_names_the_way_out(tmp_path):
    plain = named([[1, 0], [0, 1], [0, 1]])
    ctx = weighted(plain, [6, 1, 1])
    assert ctx.weights.to_dict() == {"g0": 6, "g1": 1, "g2": 1}
    assert ctx != plain == ctx.unweighted()
    assert ctx.reduce(objects=False).weighted
    refusing = [ctx.dual, ctx.reduce, ctx.factors, ctx.shuffled, ctx.lattice().most_stable]
    for refused in *refusing, lambda: ctx.write(tmp_path / "crosses.cxt"):
        with pytest.raises(ValueError, match=r"ctx.unweighted\(\)"):
            refused()


def test_contexts_are_joined_only_where_weights_agree():
    left, right = named([[1], [0]]), fca.Context([[1], [0]], ["g1", "g0"], ["n"])
    heavy = weighted(left, [3, 1])
    for both in heavy.appose(right), heavy.appose(weighted(right, [2, 6])), right.appose(heavy):
        assert both.lattice().support("n") == 0.25
    assert heavy.subpose(weighted(left, [1, 3])).lattice().support("m0") == 0.5
    with pytest.raises(ValueError, match="weight their objects differently"):
        heavy.appose(weighted(right, [3, 1]))
    with pytest.raises(ValueError, match="Only one side has weights"):
        heavy.subpose(left)
    with pytest.raises(ValueError, match="neither"):
        heavy.lattice(0.6).appose(heavy.lattice(mincount=2))
