"""Rules of weighted rows have the measures of the repeated rows, and the counts of their own."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from weighting import SHARES, twins, weighted

import fca_explore as fca
from fca_explore.core import significance
from fca_explore.rules.evidence import n_tests

from strategies import named, random_context

MEASURES = ["premise", "conclusion", "support", "confidence", "lift", "answered_lift"]


def assert_alike(rules, expected, ctx):
    own, other = rules.to_dataframe(), expected.to_dataframe()
    pd.testing.assert_frame_equal(own[MEASURES], other[MEASURES], rtol=1e-14)
    assert own["count"].tolist() == [len(ctx.extension(r.premise + r.conclusion)) for r in rules]


@given(twins(max_attributes=4), SHARES, SHARES)
def test_rules_and_bases(pair, minsupp, minconf):
    ctx, first = pair[0], pair[0].attributes[:1] or None
    for make in (
        lambda lat: lat.rules(minconf),
        lambda lat: lat.rules(minconf, conclusion=first),
        lambda lat: lat.rules(minconf, premise=first),
        lambda lat: lat.rules(0, empty_premises=True).prune(0.1),
        lambda lat: lat.rules(0).filter(minsupp=0.3, minconf=minconf).sort(),
        lambda lat: lat.luxenburger_basis(minconf),
        lambda lat: lat.canonical_basis(),
    ):
        assert_alike(*(make(each.lattice(minsupp)) for each in pair), ctx)


def test_counts_are_rows():
    lattice = weighted(named([[1, 1, 0], [0, 1, 1], [0, 1, 1]]), [6, 1, 1]).lattice(mincount=1)
    rules = lattice.rules(0, premise="m1", max_size=2)
    assert [rule.conclusion for rule in rules.filter(mincount=2)] == [("m2",)]
    assert [rule.conclusion for rule in rules.filter(minsupp=0.5)] == [("m0",)]
    assert (rules.sort("count")[0].count, rules.sort("support")[0].count) == (2, 1)
    derived = (lattice.canonical_basis() + lattice.luxenburger_basis()).derive("m1", "m2")
    assert (derived.count, derived.confidence) == (2, 0.25)
    assert rules.exceptions()["confidence"].to_dict() == {"g1": 0.75, "g2": 0.75, "g0": 0.25}
    assert repr(rules).startswith("<Rules: 2 rules, by weight>")


def test_p_values_use_the_effective_sample_size(tmp_path):
    rng = np.random.default_rng(0)
    a, weights = rng.random(400) < 0.4, rng.lognormal(0, 1, 400)
    b = rng.random(400) < np.where(a, 0.75, 0.35)
    groups = [
        np.array(figure)
        for w, hits in ((weights[side], b[side]) for side in (a, ~a))
        for figure in (np.average(hits, weights=w), w.sum() ** 2 / (w**2).sum())
    ]
    expected = significance.p_of_z(significance.shares_z(*groups)) * n_tests(np.array(2), 2)
    for scale in 1, 1000:
        lattice = weighted(named(np.column_stack([a, b])), weights * scale).lattice(0.01)
        lattice.save(tmp_path / "bare.fca", objects=False)
        for each in lattice, fca.load_lattice(tmp_path / "bare.fca"):
            rule = each.rules(0, conclusion="m1")[0]
            assert rule.p_value == pytest.approx(expected, rel=1e-6)
            assert rule.count == (a & b).sum()


def test_equal_weights_change_nothing():
    plain = random_context(300, 5, 0.5)
    own, other = (c.lattice(0.1).rules(0) for c in (weighted(plain, [0.7] * 300), plain))
    pd.testing.assert_frame_equal(own.to_dataframe(), other.to_dataframe())


def test_gaps_are_left_out_by_weight():
    table = pd.DataFrame(
        {"x": [*"aabbab"], "y": ["u", "v", None, "u", None, "v"], "w": [5, 1, 2, 1, 3, 4]}
    )
    ctx = fca.Context.from_dataframe(table, weights="w")
    many = fca.Context.from_dataframe(table.loc[table.index.repeat(table.w), ["x", "y"]])
    for make in lambda lat: lat.rules(0), lambda lat: lat.rules(0).prune():
        assert_alike(make(ctx.lattice(0.01)), make(many.lattice(0.01)), ctx)


def test_only_exact_dependencies_ignore_weights():
    table = pd.DataFrame({"zip": [10, 11, 20], "town": ["Ulm", "Ulm", "Hof"], "w": [1, 2, 3]})
    ctx = fca.Context.from_dataframe(table, weights="w")
    assert [str(rule) for rule in fca.functional_dependencies(ctx)] == ["{zip} -> {town}"]
    with pytest.raises(ValueError, match="no meaning for weighted rows"):
        fca.functional_dependencies(ctx, max_error=0.4)
