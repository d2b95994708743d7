import pandas as pd
import pytest

import fca_explore as fca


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
