from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import fca_explore as fca
from fca_explore.core import significance

TARGETS = ["advise", "left", "spend", "plan", "plan: gold", "spend > 12 and plan != 'free'", None]


def customers(n=1500, seed=0):
    """Young northerners leave, southerners spend, and those with children choose gold."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "customer_id": [f"c{i}" for i in range(n)],
            "age": rng.uniform(18, 80, n).round(1),
            "home region": rng.choice(["north", "south", "east", "west"], n),
            "kids": rng.choice(["Yes", "No"], n),
            "visits": rng.integers(0, 6, n),
            "mood": pd.Categorical(rng.choice(["bad", "fair", "good"], n), ordered=True),
            "advise": rng.choice(["Disagree", "Neutral", "Agree", "Strongly agree", "Not sure"], n),
            "tags": rng.choice(["a;b", "b", "a;c", "c;b"], n),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 999, n), "D"),
        }
    )
    planted = (table["age"] < 30) & (table["home region"] == "north")
    chance = 0.1 + 0.7 * planted + 0.15 * (table["mood"] == "bad")
    table["left"] = np.where(rng.random(n) < chance, "yes", "no")
    table["spend"] = rng.normal(10, 2, n) + 4 * (table["home region"] == "south")
    table["spend"] += 2 * (table["visits"] >= 4) + table["tags"].str.contains("a")
    table["spend"] += 2 * (table["joined"] >= "2022-01-01")
    table["spend"] += 2 * table["advise"].isin(["Disagree", "Neutral"])
    gold = (table["kids"] == "Yes") & (rng.random(n) < 0.6)
    table["plan"] = np.where(gold, "gold", rng.choice(["free", "basic", "gold"], n))
    for column in table.columns[1:]:
        table[column] = table[column].mask(rng.random(n) < 0.03)
    return table


def outcome_values(ctx, outcome):
    if outcome == "spend":
        return ctx.table["spend"]
    condition = outcome if " and " in outcome else f"`{outcome}`"
    if outcome.startswith("advise: "):
        condition = f"advise == {outcome.removeprefix('advise: ')!r}"
    sides = {1.0: ctx.select(condition), 0.0: ctx.select(f"not ({condition})")}
    return pd.concat([pd.Series(value, side.objects) for value, side in sides.items()])


@given(st.integers(0, 99), st.sampled_from(TARGETS[:-1]))
@settings(max_examples=12)
def test_each_finding_is_what_select_gives(seed, target):
    ctx = fca.Context.from_dataframe(customers(seed=seed))
    found = ctx.findings(target)
    assert len(found) > 0
    member = found.membership(ctx.table)
    for finding in found:
        y = outcome_values(ctx, finding.outcome).dropna()
        rows = ctx.select(finding.condition).objects
        inside = y[y.index.isin(rows)]
        assert tuple(member.index[member[finding.condition]]) == rows
        assert (finding.count, found.count) == (len(inside), len(y))
        assert (finding.value, finding.support) == pytest.approx(
            (inside.mean(), len(inside) / len(y))
        )
        assert finding.interval[0] <= finding.value <= finding.interval[1]
        assert finding.p_value < 0.05
        above = ctx.select(finding.parent.condition).objects if finding.parent else y.index
        assert set(inside.index) < set(above)
        assert finding.parent_value == pytest.approx(y[y.index.isin(above)].mean())
        parts = finding.condition.split(" and ")
        assert len(parts) <= 3
        for fewer in combinations(parts, len(parts) - 1):
            assert y.index.isin(ctx.select(" and ".join(fewer)).objects).sum() > finding.count
        assert not any(name in finding.condition for name in (target.split(":")[0], "customer"))
        group = ctx.select(objects=inside.index)
        assert all(group.support(name) == 1 for name in finding.closure)


@given(st.integers(0, 999))
@settings(max_examples=15)
def test_a_step_reduces_the_squared_error_most(seed):
    rng = np.random.default_rng(seed)
    crosses = rng.random((4000, 6)) < 0.08  # too rare to be negated, and hardly overlapping
    y = crosses @ rng.uniform(-5, 5, 6) + rng.normal(size=4000)
    table = pd.DataFrame(crosses, columns=[*"abcdef"]).assign(y=y)
    shown = []

    def error(names):
        design = np.column_stack([np.ones(4000), *(table[name] for name in names)])
        return np.linalg.lstsq(design, y)[1][0]

    for finding in fca.Context.from_dataframe(table).findings("y", depth=1):
        gains = {m: error(shown) - error([*shown, m]) for m in "abcdef" if m not in shown}
        assert gains[finding.condition] >= 0.99 * max(gains.values())
        shown.append(finding.condition)
    assert shown


def test_a_planted_group_is_recovered_with_its_cut():
    table = customers(4000)
    found = fca.Context.from_dataframe(table).findings("left")
    assert {"age < 30", "`home region` == 'north'"} in [
        set(f.condition.split(" and ")) for f in found
    ]
    assert "mood == 'bad'" in [finding.condition for finding in found]


@pytest.mark.parametrize("kind", ["even", "rare", "skewed", "classes"])
def test_a_shuffled_target_seldom_gives_a_finding(kind):
    table, rng = customers(400).drop(columns=["left", "spend", "plan"]), np.random.default_rng(1)
    draw = {
        "even": lambda: rng.random(400) < 0.5,
        "rare": lambda: rng.random(400) < 0.02,
        "skewed": lambda: rng.lognormal(0, 2, 400),
        "classes": lambda: rng.choice([*"pqrs"], 400),
    }[kind]
    runs = [fca.Context.from_dataframe(table.assign(y=draw())).findings("y") for _ in range(40)]
    assert sum(map(bool, runs)) <= 2
    nothing = next(found for found in runs if not found)
    assert "Nothing stands out from chance" in repr(nothing)
    assert nothing.to_dataframe().empty
    assert nothing.membership(table).shape == (400, 0)


@pytest.mark.parametrize("target", TARGETS)
def test_earlier_findings_stay(target):
    ctx = fca.Context.from_dataframe(customers())
    assert list(ctx.findings(target, k=2)) == ctx.findings(target)[:2]
    assert list(ctx.findings(target).head(2)) == ctx.findings(target)[:2]
    assert all(finding.support >= 0.3 for finding in ctx.findings(target, minsupp=0.3))


@pytest.mark.parametrize("memory", [0, 1 << 24])
@pytest.mark.parametrize("target", ["left", "spend", "plan", None])
def test_a_scan_finds_the_same(target, memory, tmp_path, monkeypatch):
    monkeypatch.setattr("fca_explore.streaming.stream.BATCH_ROWS", 700)
    customers().to_parquet(tmp_path / "a.parquet", row_group_size=700)
    pair = fca.scan(tmp_path / "a.parquet", memory=memory), fca.read_context(tmp_path / "a.parquet")
    kept = ["age", "home region", "kids", "mood", "spend"]
    scan, ctx = (subject.select("visits > 0").project(kept) for subject in pair)
    streamed, held = scan.findings(target, k=3), ctx.findings(target, k=3)
    assert len(held) > 0
    pd.testing.assert_frame_equal(streamed.to_dataframe(), held.to_dataframe())
    assert streamed.lattice() == held.lattice()
    pd.testing.assert_frame_equal(scan.compare("left"), ctx.compare("left"))


def test_a_scale_that_was_set_and_a_projection_are_respected():
    table = customers(4000)
    ctx = fca.Context.from_dataframe(table, {"age": fca.scales.bins([35, 60])})
    assert any("`age: < 35`" in finding.condition for finding in ctx.findings("left"))
    part = fca.Context.from_dataframe(table).project(["mood", "home region: north"])
    conditions = {
        word for finding in part.findings("left") for word in finding.condition.split(" and ")
    }
    assert conditions == {"mood == 'bad'", "`home region: north`"}


def test_baskets():
    groceries = fca.datasets.load("groceries")
    first = groceries.findings("whole milk")[0]
    assert (first.condition, first.count, round(first.value, 2)) == (
        "`root vegetables`",
        1072,
        0.45,
    )
    assert groceries.findings()[0].outcome == "root vegetables"
    member = groceries.findings("whole milk", k=1).membership(groceries.to_dataframe()[:500])
    assert member.sum().item() == groceries.to_dataframe()["root vegetables"][:500].sum()


def test_an_overview_names_a_group_by_its_plainest_attribute():
    rng = np.random.default_rng(0)
    net = rng.choice(["DSL", "Fibre", "No"], 900)
    extras = {
        name: np.where(net == "No", "No internet service", rng.choice(["on", "off"], 900))
        for name in ("Backup", "Films")
    }
    first = fca.Context.from_dataframe(pd.DataFrame(extras | {"Internet": net})).findings()[0]
    assert first.condition == "Internet == 'No'"
    assert first.closure == ("Backup: No internet service", "Films: No internet service")


def test_the_lattice_of_findings_keeps_the_target():
    found = fca.datasets.load("titanic").findings("Survived", k=3)
    lattice = found.lattice()
    assert lattice.attributes == ("Sex: female", "Pclass: 3")
    assert sorted(lattice.measure("Survived")[1:]) == pytest.approx(sorted(f.value for f in found))
    assert found.lattice([found[1]]).attributes == found.lattice([1]).attributes == ("Pclass: 3",)


def weighted(ctx, weights):
    return fca.Context._of(replace(ctx._data, weights=np.asarray(weights, float)))


def test_weights_decide_the_rates_and_not_the_certainty():
    table = customers(3000)
    ctx, weights = fca.Context.from_dataframe(table), np.random.default_rng(0).uniform(1, 3, 3000)
    scaled = weighted(ctx, np.full(3000, 1000.0)).findings("spend").to_dataframe()
    pd.testing.assert_frame_equal(scaled, ctx.findings("spend").to_dataframe())
    found = weighted(ctx, weights).findings("spend")
    rows = found.membership(table).iloc[:, 0].to_numpy() & table["spend"].notna()
    assert found[0].value == pytest.approx(np.average(table["spend"][rows], weights=weights[rows]))
    assert found[0].count == rows.sum()
    assert "weighted rows" in found.summary


def test_compare_is_among_those_who_answered():
    table = customers()
    ctx = fca.Context.from_dataframe(table)
    for against, others in (
        (None, table["plan"].isin(["free", "basic"])),
        ("plan: free", table["plan"] == "free"),
    ):
        found = ctx.compare("plan == 'gold'", against)
        sides = [
            (table["kids"][rows].dropna() == "Yes") for rows in (table["plan"] == "gold", others)
        ]
        assert found.index[0] == "kids"
        assert found.loc["kids", ["inside", "outside"]].tolist() == [side.mean() for side in sides]
        assert found["difference"].is_monotonic_decreasing
        assert found.loc["kids", "p_value"] < 1e-9
        assert found.loc["home region: east", "p_value"] == 1
        assert not found.index.str.startswith("plan").any()


@pytest.mark.parametrize("group", ["visits == 0", "visits > 0"])
def test_a_very_heavy_row_does_not_blur_the_other_side(group):
    table, weights = customers(), np.random.default_rng(0).uniform(1, 3, 1500)
    weights[(table["visits"] == 0).argmax()] = 1e13
    found = weighted(fca.Context.from_dataframe(table), weights).compare(group)
    light = (table["visits"] > 0) & table["kids"].notna()
    expected = np.average(table["kids"][light] == "Yes", weights=weights[light])
    side = "inside" if ">" in group else "outside"
    assert found.loc["kids", side] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_finding_contains_those_whose_rows_it_has(is_weighted):
    table = customers(4000)
    ctx = fca.Context.from_dataframe(table)
    if is_weighted:
        ctx = weighted(ctx, np.random.default_rng(0).uniform(1, 3, 4000))
    found = ctx.findings("left")
    member = found.membership(table)[table["left"].notna()].to_numpy().T
    expected = [[bool((upper >= lower).all()) for lower in member] for upper in member]
    assert found._found.contains[1:, 1:].tolist() == expected
    assert np.sum(expected) > len(found)


@given(st.integers(0, 99), st.sampled_from(["left", "spend", "plan: gold"]))
@settings(max_examples=8)
def test_measure_is_the_mean_over_each_extent(seed, target):
    ctx = fca.Context.from_dataframe(customers(70, seed))
    lattice, y = ctx.project(["kids", "mood", "visits"]).lattice(), outcome_values(ctx, target)
    expected = [y[y.index.isin(concept.extent)].mean() for concept in lattice]
    assert lattice.measure(target) == pytest.approx(expected, nan_ok=True)


@given(*[st.integers(0, 60)] * 4)
def test_the_test_of_shares_is_no_bolder_than_fishers(a, b, c, d):
    sizes = np.array(a + b + 1.0), np.array(c + d + 1.0)
    z = significance.shares_z(a / sizes[0], sizes[0], c / sizes[1], sizes[1])
    side = "greater" if z > 0 else "less"
    exact = stats.fisher_exact([[a, b + 1], [c, d + 1]], side).pvalue
    assert min(exact, 0.5) / 2 <= significance.p_of_z(z) / 2 <= 20 * exact


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"target": "lefft"}, "Did you mean 'left'"),
        ({"target": "joined"}, "no rate or mean"),
        ({"target": "customer_id"}, "1,500 different values"),
        ({"target": "tags"}, "Choose one of tags: a"),
        ({"target": 3}, "A target is"),
        ({"k": 0}, "k is a whole number"),
        ({"depth": 2.5}, "depth is a whole number"),
        ({"minsupp": 5}, "write minsupp=0.05"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        fca.Context.from_dataframe(customers()).findings(**arguments)


@pytest.mark.parametrize("target", ["left", "spend", None])
def test_too_little_data_gives_none(target):
    ctx = fca.Context.from_dataframe(customers())
    for little in ctx.select("age > 999"), ctx.project([]), ctx.select(objects=ctx.objects[:3]):
        assert len(little.findings(target)) == 0
    assert len(ctx.select("left").findings("left")) == 0
