"""Significance, pruning and exceptions, each against its definition on tables with gaps."""

from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

import fca_explore as fca
from fca_explore.rules import pruning, suspects

import naive
from strategies import contexts, named, random_context


def survey(seed, n=24):
    rng = np.random.default_rng(seed)
    gaps = dict(zip("abcd", rng.choice([0, 0.3], 4), strict=True))
    cells = {
        c: np.where(rng.random(n) < gap, None, rng.choice([*"uv"], n)) for c, gap in gaps.items()
    }
    table = pd.DataFrame(cells)
    return table, fca.Context.from_dataframe(table)


def having(table, names):
    for name in names:
        column, value = name.split(": ")
        table = table[table[column] == value]
    return table


def answered(table, rule):
    return table.dropna(subset=[name[0] for name in rule.premise + rule.conclusion])


def breaking(table, rule):
    rows = having(table, rule.premise)
    wrong = [rows[name[0]].notna() & (rows[name[0]] != name[3:]) for name in rule.conclusion]
    return list(rows.index[np.any(wrong, axis=0)])


@pytest.mark.parametrize("seed", range(4))
def test_lift_and_pruning_among_those_who_answered(seed, monkeypatch):
    for module in "table", "pruning":
        monkeypatch.setattr(f"fca_explore.rules.{module}._BATCH", 7)
    table, ctx = survey(seed)
    rules = ctx.lattice(mincount=3).rules(0.4, empty_premises=True)
    gains = []
    for rule in rules:
        rows = answered(table, rule)
        sure = {
            part: Fraction(len(having(rows, part + rule.conclusion)), len(having(rows, part)))
            for part in naive.subsets(rule.premise)
        }
        assert rule.answered_lift == pytest.approx(float(sure[rule.premise] / sure[()]))
        gains.append(sure.pop(rule.premise) - max(sure.values(), default=-1))
    for margin in Fraction(0), Fraction(1, 20), Fraction(1, 6):
        expected = [r for r, gain in zip(rules, gains, strict=True) if gain > 0 and gain >= margin]
        assert list(rules.prune(float(margin))) == expected
        assert list(ctx.check(rules).prune(float(margin))) == expected


@given(contexts(max_objects=30, max_attributes=5), st.integers(0, 2))
def test_pruning_without_gaps_needs_no_objects(tmp_path_factory, ctx, mincount):
    lat, counts = ctx.lattice(mincount=mincount), naive.itemsets(ctx, 0)

    def sure(premise, conclusion):
        return Fraction(counts[tuple(sorted(premise + conclusion))], counts[premise])

    rules = lat.rules(0.3)
    expected = [
        r
        for r in rules.filter(mincount=1)
        if all(
            sure(r.premise, r.conclusion) - sure(part, r.conclusion) >= Fraction(1, 10)
            for part in naive.subsets(r.premise)
            if part != r.premise
        )
    ]
    assert list(rules.prune(0.1)) == expected
    lat.save(path := tmp_path_factory.getbasetemp() / "bare.fca", objects=False)
    assert set(fca.load_lattice(path).rules(0.3).prune(0.1)) == set(expected)
    table = rules.to_dataframe()
    assert table["answered_lift"].equals(table["lift"])


def test_an_improvement_is_read_as_typed():
    rules = named([[1, 1]] * 3 + [[1, 0]] * 2 + [[0, 1]] * 2 + [[0, 0]] * 3).check([("m0", "m1")])
    assert 0.6 - 0.5 < 0.1
    assert (len(rules.prune(0.1)), len(rules.prune(0.1000001))) == (1, 0)


def test_what_cannot_be_pruned(monkeypatch):
    with pytest.raises(ValueError, match=r"ctx\.check"):
        fca.Rules.from_implications([("a", "b")]).prune()
    rules = named(np.vstack([np.ones(6), (1 - np.eye(6)[:5]) * (np.arange(6) < 5)])).check(
        [([f"m{i}" for i in range(5)], "m5")]
    )
    with pytest.raises(ValueError, match=r"improvement=0\.05"):
        rules.prune(5)
    assert len(rules.prune()) == 1
    monkeypatch.setattr(pruning, "MAX_SHORTER", 16)
    with pytest.raises(fca.LimitError, match="max_size"):
        rules.prune()


def test_non_response_is_no_evidence():
    cells = [(a, b) for a in "uv" for b in "uv"] * 100 + [(None, None)] * 400
    ctx = fca.Context.from_dataframe(pd.DataFrame(cells, columns=["a", "b"]))
    rules = ctx.lattice(0.1).rules(0.5)
    assert {(r.lift, r.answered_lift, r.p_value) for r in rules} == {(2, 1, 1)}
    assert not rules.prune()
    assert "lift among those who answered" in rules._repr_html_()


def test_p_values_are_fishers_times_the_possible_rules():
    rows = [[1, 1, 1, 0]] * 40 + [[1, 1, 0, 0]] * 15 + [[0, 1, 1, 0]] * 20 + [[0, 0, 0, 1]] * 45
    ctx, fisher = named(rows), fisher_exact([[40, 15], [20, 45]]).pvalue
    short, long = ctx.check([("m0", "m2"), (["m0", "m1"], "m2")])
    assert short.p_value == pytest.approx(fisher * comb(4, 2) * 2, rel=0.25)
    assert long.p_value == pytest.approx(short.p_value * comb(4, 3) * 3 * 6 / 12)
    lat = ctx.lattice(0.1)
    for rules in lat.rules(0.5), lat.rules(0.7, conclusion="m2"):
        assert [rule.p_value for rule in rules if rule == short] == [short.p_value]
        column = rules.sort("p_value", ascending=True).to_dataframe()["p_value"]
        assert column.tolist() == sorted(rule.p_value for rule in rules)
    assert np.isnan(fca.Rules.from_implications([("a", "b")])[0].p_value)


def test_chance_seldom_gives_a_significant_rule():
    lattices = (random_context(200, 8, 0.4, seed).lattice(mincount=3) for seed in range(100))
    assert sum(bool(lat.rules(0).filter(maxp=0.05)) for lat in lattices) <= 5


@pytest.mark.parametrize("seed", range(3))
def test_exceptions_are_known_to_lack_the_conclusion(seed, monkeypatch):
    monkeypatch.setattr(suspects, "_BATCH_CELLS", 512 * 7)
    table, ctx = survey(seed)
    rules, broken = ctx.lattice(mincount=3).rules(0.6), {}
    for rule in rules:
        rows, shown = breaking(table, rule), rule.exceptions()
        assert (list(shown.index), rule.n_exceptions) == (rows, len(rows))
        own = [name[0] for name in rule.premise + rule.conclusion]
        assert list(shown) == [*dict.fromkeys([*own, *table])]
        for row in rows:
            broken.setdefault(row, {})[str(rule)] = rule.count / (rule.count + len(rows))
    verdicts = {r: (max(b, key=b.get), max(b.values()), len(b)) for r, b in sorted(broken.items())}
    order = sorted(verdicts, key=lambda row: verdicts[row][1:], reverse=True)
    found = rules.exceptions()
    assert list(found) == ["rule", "confidence", "rules broken", *table]
    assert list(found.iloc[:, :3].itertuples(name=None)) == [(r, *verdicts[r]) for r in order]
    assert rules.exceptions(limit=2).equals(found[:2])


def test_a_slip_of_the_pen_comes_first():
    table = pd.DataFrame({"city": ["Bonn", "Lyon"] * 50, "rule": ["de", "fr"] * 50}, [0, 1] * 50)
    table.iloc[31, 1] = "de"
    nearly = fca.functional_dependencies(table, max_error=0.05)
    for rules in fca.Context.from_dataframe(table).lattice(0.1).rules(), nearly:
        found = rules.exceptions()
        assert list(found) == ["rule (2)", "confidence", "rules broken", "city", "rule"]
        assert found[["city", "rule"]].to_numpy().tolist() == [["Lyon", "de"]]
    with pytest.raises(ValueError, match=r"ctx\.check"):
        fca.Rules.from_implications([("a", "b")]).exceptions()
