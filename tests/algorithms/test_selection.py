import math
import re
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from naive import assert_lattice_of
from strategies import contexts, random_context, subsets

shares = st.sampled_from(["0", "0.1", "0.3", "0.5", "1"]).map(Fraction)


def part(ctx, objects, attributes=None):
    table = ctx.to_dataframe().loc[list(objects)]
    return fca.Context((table if attributes is None else table[list(attributes)]).astype(bool))


@pytest.mark.parametrize("method", ["auto", "ctx"])
@given(contexts(), shares, st.data())
def test_equals_mining_those_rows_afresh(method, ctx, share, data):
    chosen = data.draw(subsets(ctx.objects))
    lat = ctx.lattice(share)
    view, rows = lat.select(objects=chosen, method=method), part(ctx, chosen)
    assert_lattice_of(view, rows, math.ceil(share * len(chosen)))
    assert view.context == rows
    for concept, image in zip(lat, view.classes, strict=True):
        extent = rows.extension(concept.intent)
        if len(extent) < view.mincount:
            assert image == -1
        else:
            assert view[image].extent == extent
    for concept, least in zip(view, view.representatives, strict=True):
        members = lat.counts[view.classes == concept.index]
        if concept.intent in lat.intents:
            assert lat[least].intent == concept.intent
        elif len(members):
            assert (view.classes[least], lat.counts[least]) == (concept.index, members.min())
        else:
            assert least == -1


@given(contexts(), st.integers(0, 3), st.data())
def test_a_mincount_is_kept_and_the_lattice_alone_suffices(ctx, mincount, data):
    chosen = data.draw(subsets(ctx.objects))
    view = ctx.lattice(mincount=mincount).select(objects=chosen, method="lattice")
    assert_lattice_of(view, part(ctx, chosen), mincount)


def test_many_objects_and_attributes():
    for ctx in random_context(150, 7, 0.5), random_context(8, 150, 0.5):
        view = ctx.lattice().select(objects=ctx.objects[1::2], method="lattice")
        assert_lattice_of(view, part(ctx, ctx.objects[1::2]))


@given(contexts(), shares, st.data())
def test_chains_in_any_order(ctx, share, data):
    lat, objects, attributes = ctx.lattice(share), ctx.objects, ctx.attributes
    for step in data.draw(st.lists(st.sampled_from(["project", "objects", "having"]), max_size=4)):
        if step == "project":
            attributes = data.draw(subsets(attributes))
            lat = lat.project(attributes, data.draw(st.sampled_from(["dfs", "bfs", "lbs", "bus"])))
        elif step == "objects":
            objects = data.draw(subsets(objects))
            lat = lat.select(objects=objects)
        else:
            held = data.draw(subsets(attributes))[:1]
            objects = [name for name in objects if name in ctx.extension(held)]
            lat = lat.select(having=held)
    assert_lattice_of(lat, part(ctx, objects, attributes), math.ceil(share * len(objects)))


def test_selection_does_not_commute_with_the_iceberg_cut(mushroom):
    lat = mushroom.lattice(0.55)
    woods = lat.select("habitat == 'woods'")
    assert (len(woods), sum(woods.representatives < 0), sum(woods.classes < 0)) == (42, 30, 7)
    assert woods == lat.select(having="habitat: woods")
    with pytest.raises(ValueError, match="No minsupp makes this selection exact"):
        lat.select(having="habitat: woods", method="lattice")


def test_the_refusal_names_a_threshold_that_is_exact(mushroom):
    lat = mushroom.lattice(0.55)
    with pytest.raises(ValueError, match="would be exact") as caught:
        lat.select(having="gill spacing: close", method="lattice")
    minsupp = float(re.search(r"select\(\.\.\., minsupp=([\d.]+)\)", str(caught.value))[1])
    view = lat.select(having="gill spacing: close", minsupp=minsupp, method="lattice")
    assert view == mushroom.select(having="gill spacing: close").lattice(minsupp)


@pytest.fixture
def people():
    table = pd.DataFrame(
        {
            "age": [25, 35, 45, None],
            "eye color": ["red", "a & b", "it's `x`", "red"],
            "class": ["a", "b", "a", "b"],
            "1/0 `odd` #": ["u", "v", "u", "u"],
        },
        index=["ann", "bob", "cy", "di"],
    )
    return fca.Context.from_dataframe(table).lattice()


@pytest.mark.parametrize(
    ("condition", "names"),
    [
        ("age > 30", "bob cy"),
        ("30 < age < 40 or age.isna()", "bob di"),
        ("`eye color` == 'red' and age < 30", "ann"),
        ("`eye color` == 'a & b'", "bob"),
        ('`eye color` in ["it\'s `x`"]', "cy"),
        ("`eye color`.str.startswith('r')", "ann di"),
        ("not `class: a`\n and age > 0", "bob"),
        ("`1/0 ``odd`` #` == 'v'", "bob"),
        ("index == 'di'", "di"),
        ("age > 99", ""),
        ("  ", "ann bob cy di"),
    ],
)
def test_conditions(people, condition, names):
    assert people.select(condition).context.objects == tuple(names.split())


def test_variables_and_combined_criteria(people):
    oldest = 40  # noqa: F841
    view = people.select("age < @oldest", having="class: a", objects=["ann", "cy"])
    assert view.context.objects == ("ann",)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("agee > 3", "Did you mean 'age'"),
        ("`eye colour` == 'red'", "Did you mean 'eye color'"),
        ("`eye color` == red", "needs quotes"),
        ("eye color == 'red'", "backticks: `eye color`"),
        ("class == 'a'", "backticks: `class`"),
        ("age = 3", "Compare with =="),
        ("age >", "Cannot read"),
        ("age == 'a", "Cannot read"),
        ("age + 1", "yes or no"),
        ("age > 'x'", "cannot be applied"),
        ("age > @nowhere", "no variable 'nowhere'"),
        (["ann"], "objects="),
    ],
)
def test_a_mistyped_condition_names_its_cause(people, condition, cause):
    with pytest.raises(ValueError, match=cause):
        people.select(condition)


def test_text_from_the_data_is_never_evaluated():
    code = "x` or 1/0 or `x"
    table = pd.DataFrame({"x": ["a", "b"], code: ["1/0", "@y"]})
    lat = fca.Context.from_dataframe(table).lattice()
    assert lat.select("`x`` or 1/0 or ``x` == '@y'").n_objects == 1
    assert lat.select(having=f"{code}: 1/0").n_objects == 1


def test_conditions_on_a_cross_table():
    ctx = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "can swim"])
    assert ctx.select("bird and not `can swim`").objects == ("hen",)


def test_a_condition_can_name_the_column_of_names():
    table = pd.DataFrame({"name": ["duck", "cat", "hen"], "legs": [2, 4, 2]})
    ctx = fca.Context.from_dataframe(table)
    assert ctx.select("name != 'duck' and legs == 2").objects == ("hen",)


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("X", None), ("yes", "no"), (True, False)])
def test_a_yes_no_column_is_a_truth_value(yes, no, tmp_path):
    table = pd.DataFrame({"a": [yes, no, yes, no], "b c": [yes, yes, no, no], "n": [5, 6, 7, 8]})
    table.to_parquet(tmp_path / "a.parquet")
    ctx, scan = fca.Context.from_dataframe(table), fca.scan(tmp_path / "a.parquet")
    for condition, rows in {
        "a": "02",
        "not a": "13",
        "a and not `b c`": "2",
        "~(a | `b c`)": "3",
        "(a) & n > 5": "2",
        f"a == {yes!r} or `b c`": "012",
    }.items():
        assert ctx.select(condition).objects == tuple(rows)
        assert scan.select(condition).lattice() == ctx.select(condition).lattice()
