import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.rules import association

import naive
from strategies import contexts, named


@pytest.fixture(scope="module")
def rules(mushroom):
    return mushroom.lattice(0.55).rules(0.6)


def all_rules(ctx, mincount, minconf):
    counts = naive.itemsets(ctx, mincount)
    return {
        (premise, tuple(m for m in items if m not in premise)): count
        for items, count in counts.items()
        for premise in naive.subsets(items)
        if premise != items and count >= minconf * counts[premise]
    }


def counted(rules):
    found = {(rule.premise, rule.conclusion): rule.count for rule in rules}
    assert len(found) == len(rules)
    return found


@given(contexts(max_attributes=6), st.integers(0, 3), st.fractions(0, 1, max_denominator=7))
def test_association_rules_are_those_of_the_definition(ctx, mincount, minconf):
    lat, expected = ctx.lattice(mincount=mincount), all_rules(ctx, mincount, minconf)
    assert counted(lat.rules(float(minconf), empty_premises=True)) == expected
    assert counted(lat.rules(minconf)).keys() == {rule for rule in expected if rule[0]}
    short = {(p, c) for p, c in expected if p and len(c) <= 2 and len(p + c) <= 4}
    assert counted(lat.rules(minconf, max_size=4, max_conclusion=2)).keys() == short


def test_rules_in_many_slices(monkeypatch, mushroom):
    monkeypatch.setattr(association, "_SLICE_RULES", 1)
    lat = mushroom.lattice(0.85)
    ctx = mushroom.project(lat.bottom.intent)
    assert counted(lat.rules(0.95, empty_premises=True)) == all_rules(ctx, 1, Fraction(95, 100))
    with pytest.raises(fca.LimitError, match="more than 30 rules"):
        lat.rules(0.95, max_rules=30)


def test_measures():
    ctx = fca.Context([[1, 1], [1, 1], [1, 0], [0, 0], [0, 0]], "vwxyz", "ab")
    rule = ctx.check([("a", ["a", "b"])])[0]
    assert (rule.premise, rule.conclusion, rule.count) == (("a",), ("b",), 2)
    assert (rule.support, rule.confidence, rule.lift) == pytest.approx((0.4, 2 / 3, 5 / 3))
    row = ctx.check([rule]).to_mlxtend().iloc[0]
    assert (row["antecedents"], row["consequents"]) == (frozenset("a"), frozenset("b"))
    assert row.iloc[2:].to_dict() == pytest.approx({
        "antecedent support": 0.6, "consequent support": 0.4, "support": 0.4, "confidence": 2 / 3,
        "lift": 5 / 3, "representativity": 1, "leverage": 0.16, "conviction": 1.8,
        "zhangs_metric": 1, "jaccard": 2 / 3, "certainty": 4 / 9, "kulczynski": 5 / 6,
    })  # fmt: skip


def test_an_empty_table_has_the_usual_columns():
    lat = named(np.eye(3)).lattice(0.6)
    for empty in lat.rules(), lat.luxenburger_basis(), lat.canonical_basis(), lat.context.check([]):
        table = empty.filter(having="m0").sort().to_dataframe()
        assert " ".join(table.columns[:6]) == "premise conclusion count support confidence lift"
        assert list(table)[6:] == ["answered_lift", "p_value"]
        assert (len(empty.prune()), len(empty.exceptions())) == (0, 0)
        assert (len(table), len(empty.to_mlxtend()), repr(empty)) == (0, 0, "<Rules: 0 rules>")


def test_filters(rules):
    ring, every = "ring number: one", list(rules)
    for test, keep in [
        ({"minsupp": 0.8}, lambda r: r.support >= 0.8),
        ({"mincount": 8192}, lambda r: r.count >= 8192),
        ({"minconf": 1}, lambda r: r.confidence == 1),
        ({"maxconf": 0.7}, lambda r: r.confidence <= 0.7),
        ({"maxp": 0.05}, lambda r: r.p_value <= 0.05),
        ({"text": " RING broad"}, lambda r: "ring" in str(r) and "broad" in str(r)),
        ({"text": "numb", "side": "premise"}, lambda r: ring in r.premise),
        ({"minlift": 1.02}, lambda r: r.lift >= 1.02),
        ({"premise": ring}, lambda r: ring in r.premise),
        ({"conclusion": "ring number"}, lambda r: ring in r.conclusion),
        ({"having": [ring, "gill size"]},
         lambda r: {ring, "gill size: broad"} <= {*r.premise, *r.conclusion}),
    ]:  # fmt: skip
        assert list(rules.filter(**test)) == list(filter(keep, every))
        assert 0 < len(rules.filter(**test)) < len(rules)
    with pytest.raises(ValueError, match="Did you mean 'ring number"):
        rules.filter(premise="ring numbr")


def test_sorting(rules):
    assert list(rules.sort()) == sorted(rules, key=lambda r: (-r.confidence, -r.count))
    expected = sorted(rules, key=lambda r: (len(r.premise), r.lift))
    assert list(rules.sort(["premise", "lift"], ascending=True)) == expected
    with pytest.raises(ValueError, match="Did you mean 'confidence'"):
        rules.sort("confidense")


def test_indexing(rules):
    every, table = list(rules), rules.to_dataframe()
    assert (rules[-1], list(rules[3:9:2])) == (every[-1], every[3:9:2])
    assert list(rules[[5, 2]]) == [every[5], every[2]]
    assert rules[table["lift"] >= 1.02] == rules.filter(minlift=1.02)
    assert pickle.loads(pickle.dumps(rules[:3])) == rules[:3]
    with pytest.raises(IndexError):
        rules[len(rules)]


def test_exceptions_are_rows_of_the_table(mushroom):
    premise = ["veil color: white", "gill spacing: close"]
    rule = mushroom.check([(premise, "gill attachment: free")])[0]
    assert list(rule.exceptions()["gill attachment"]) == ["attached"] * 24
    assert len(rule.exceptions(limit=5)) == 5


def test_joining_tables(rules, mushroom):
    other = mushroom.check([("odor: foul", "class: poisonous")])
    assert list(rules[:2] + other) == [rules[0], rules[1], other[0]]
    with pytest.raises(ValueError, match="same attributes"):
        rules + named(np.eye(2)).canonical_basis()


def test_implications_without_data():
    rules = fca.Rules.from_implications([("a", "b"), (["b", "c"], "d")], ["a", "b", "c", "d", "e"])
    assert rules.closure(["e", "a"]) == ("a", "b", "e")
    assert (rules.follows(["a", "c"], "d"), rules.follows("a", "d")) == (True, False)
    assert (rules[0].count, rules[0].confidence, len(rules.filter(minconf=1))) == (None, 1, 2)
    assert rules.to_dataframe()[["count", "support", "lift"]].isna().all(axis=None)
    with pytest.raises(fca.NotDerivableError):
        rules.derive([], [])
    with pytest.raises(ValueError, match=r"ctx\.check"):
        rules[0].exceptions()
    with pytest.raises(ValueError, match="pairs"):
        fca.Rules.from_implications(["a -> b"])


def test_showing_is_short_and_names_stay_text(rules):
    assert repr(rules).count("\n") == 15
    html = fca.Context([[1, 0]], attributes=["<b>$", "x"]).canonical_basis()._repr_html_()
    assert "&lt;b&gt;<span>$</span>" in html
    nearly = named([[1]] * 99_999 + [[0]]).lattice().luxenburger_basis()[0]
    assert "99.999%" in repr(nearly)


@pytest.mark.parametrize("by", ["count", "support"])
@pytest.mark.parametrize("ascending", [False, True])
def test_rules_without_a_figure_are_sorted_last(by, ascending):
    empty = fca.Context(np.zeros((0, 2), bool), attributes="ab")
    rules = fca.Rules.from_implications([("a", "b")]) + empty.check([("b", "a")])
    assert [rule.count for rule in rules.sort(by, ascending)] == [0, None]
