"""A condition means what the user sees, whatever the dtype, the file format and the projection."""

import datetime
import operator
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.core.conditions import parse, with_values

ORDER = ["low", "medium", "high"]


def rows(table, condition, scales=None):
    ctx = fca.Context.from_dataframe(pd.DataFrame(table), scales, objects=False)
    return "".join(ctx.select(condition).objects)


def test_a_projection_changes_no_condition():
    titanic = fca.datasets.load("titanic")
    for subject in titanic, titanic.project(["Sex", "Age"]), titanic.project("Sex").project([]):
        assert subject.select("not Survived or Age > 30").shape[0] == 673
        assert subject.select("not Survived").shape[0] == 549
        assert subject.select("Pclass < 3").select("`Embarked: C`").shape[0] == 102
    lattice = titanic.lattice(0.3).project("Sex")
    assert lattice.select("not Survived or Age > 30").n_objects == 673


DAYS = ["2024-01-31 00:00", "2024-01-31 14:30", "2024-02-01 00:00", None]


@pytest.mark.parametrize(
    "cells",
    [
        pd.to_datetime(DAYS),
        pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"),
        pd.to_datetime(DAYS).as_unit("s").astype("timestamp[s][pyarrow]"),
        pd.Series([day and datetime.datetime.fromisoformat(day) for day in DAYS], dtype=object),
        pd.Categorical(pd.to_datetime(DAYS)),
        DAYS,
    ],
)
def test_dates(cells):
    for condition, expected in {
        "joined == '2024-01-31'": "01",
        "joined == '31.01.2024'": "01",
        "joined == '01/31/2024'": "01",
        "joined == '2024-01-31 14:30'": "1",
        "joined in ['2024-02-01', '2020-01-01']": "2",
        "joined != '2024-01-31'": "2",
        "joined >= '2024-02'": "2",
        "joined.dt.month == 1 and joined.dt.hour > 0": "1",
        "joined.dt.day_name() == 'Thursday'": "2",
        "joined - '2024-01-31' > '20 hours'": "2",
        "joined + '1 day' >= '2024-02-02'": "2",
    }.items():
        assert rows({"joined": cells}, condition) == expected, condition
    with pytest.raises(ValueError, match="two dates"):
        rows({"joined": cells}, "joined == '01/02/2024'")


def test_an_order_of_words_is_the_scales():
    table, scales = {"x": ["low", "medium", "high", "high"]}, {"x": fca.scales.ordinal(ORDER)}
    assert rows(table, "x >= 'medium'", scales) == "123"
    assert rows({"x": pd.Categorical(table["x"], ORDER, True)}, "'medium' > x") == "0"
    ctx = fca.Context.from_dataframe(pd.DataFrame(table), scales)
    assert ctx.project([]).select("x >= 'medium'").shape[0] == 3
    with pytest.raises(ValueError, match="no place in the order low < medium < high"):
        rows(table, "x > 'huge'", scales)
    with pytest.raises(ValueError, match="have no order"):
        rows({"x": ["oak", "elm", "ash"]}, "x >= 'elm'")
    assert rows({"x": ["oak", "elm", "ash"]}, "x >= 'e'") == "01"


def test_a_blank_is_unknown_unless_nothing_says_no():
    ctx = fca.Context.from_dataframe(pd.DataFrame({"kids": ["Yes", "No", None], "a": [1, 2, 3]}))
    assert ctx.select("not kids").objects == ("1",)
    assert ctx.select("a != 2").select("not kids").objects == ()
    assert "1 unknown left out" in repr(ctx.select("kids"))
    assert "1 unknown left out" in repr(ctx.lattice().select("kids").project("a"))
    assert ctx.select("kids").notes[-1] == "Left out: 1 row for which the condition is unknown."
    assert "unknown" not in repr(ctx.select("kids or a == 3"))
    assert rows({"kids": ["X", None, "X"]}, "not kids") == "1"
    assert rows({"town": ["Ulm", "Hof", " "]}, "not `town: Ulm`") == "1"


def test_a_saved_selection_keeps_its_blanks_unknown(tmp_path):
    table = pd.DataFrame({"kids": ["Yes", "No", None], "a": [1, 2, 3]})
    fca.Context.from_dataframe(table).select("a != 2").lattice().save(tmp_path / "a.fca")
    assert fca.load_lattice(tmp_path / "a.fca").select("not kids").n_objects == 0


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        (["yes", "no"], "x == True", "0"),
        ([True, False], "x == 'true'", "0"),
        ([1, 0], "x != 'No'", "0"),
        ([1, 0], "x + 1 == 2 and x > 0.5", "0"),
        (["10115", "01067", "SW1"], "x == 10115", "0"),
        (["10115", "01067", "SW1"], "x in [1067, 'SW1']", "12"),
        (["9", "10", "007"], "x > 8", "01"),
        ([5, 30], "x == '30'", "1"),
        ([1500.0, 2.5], "x > '1,000'", "0"),
        (np.float32([0.1, 0.2]), "x == 0.1 or x in [0.3]", "0"),
        ([Decimal("0.1"), Decimal("0.2")], "x == 0.1", "0"),
        (pd.array([2**60 + 1, 2**60, None], "Int64"), f"x == {2**60 + 1}", "0"),
        (pd.array([2**60 + 1, 2**60, None], "Int64"), "x % 2 == 0", "1"),
        (np.int8([100, 3]), "x + x > 150 and x * x > 9999", "0"),
        ([4, 0, 2], "not 8 / x > 3", "0"),
        (["a1", "b", None], r"x.str.contains(r'\d')", "0"),
        (["a1", "b", None], r"~x.str.contains('\d')", "1"),
        (["a.", "Ab", None], "x.str.contains('.', regex=False) or x.str.lower() == 'ab'", "01"),
        (["a1", "b", None], "not x.str.startswith(('a', 'c'), na=False)", "12"),
        (["Berlin", "Ulm"], "x == 'berlin'", "0"),
        (["tea;jam", "jam", "teabag;jam"], "'tea' in x", "0"),
        ([1, 5, 9, None], "x > x.mean() or x.isna()", "23"),
        ([1, 5, 9, None], "x.between(1, 9, inclusive='right') & (x.fillna(0) != 5)", "2"),
        ([2, 3, 2], "x.duplicated() | (-x == -3)", "12"),
        ([2, 3, 4], "x == [2, 4] and sqrt(x) != 2", "0"),
        (pd.to_timedelta([1, 5], "D"), "x > '2 days' and x.dt.days == 5", "1"),
    ],
)
def test_a_literal_is_read_as_the_cells_were(cells, condition, expected):
    assert rows({"x": cells}, condition) == expected


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("town == 5", "never the number 5"),
        ("town == True", "do not say yes or no"),
        ("town > 5", "'Ulm', which is not a number"),
        ("km == 'far'", "holds numbers"),
        ("ok == 'maybe'", "holds yes and no"),
        ("km == None", r"\.isna\(\)"),
        ("km is None", r"\.isna\(\)"),
        ("km.to_csv('out.csv')", "no method 'to_csv'"),
        ("km.__class__", "no method '__class__'"),
        ("town.str.cat()", "no text method 'cat'"),
        ("open('out.csv', 'w')", "no function 'open'"),
        ("@print('a')", "calls no function of yours"),
        ("[a for a in km]", "ListComp"),
        ("km[0] == 1", "Subscript"),
        ("f'{km}' == ''", "JoinedStr"),
        ("(a := 1)", "NamedExpr"),
        ("km > 1 # and ok", "Cannot read"),
        ("'a' * 10**10 == town", "not a number"),
        ("town.str.contains('(')", "cannot be applied"),
        ("km.between(1)", "other arguments"),
        ("not " * 5000 + "ok", "Cannot read|cannot be applied"),
    ],
    ids=lambda value: value[:30],
)
def test_anything_else_is_refused_by_name(condition, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"km": [3, 4], "town": ["Ulm", "Hof"], "ok": ["yes", "no"]})
    print = len  # noqa: F841
    with pytest.raises(ValueError, match=cause):
        fca.Context.from_dataframe(table).select(condition)
    assert not list(tmp_path.iterdir())


def test_a_value_that_never_occurs_gets_a_suggestion(mushroom):
    for subject in mushroom, fca.scan(fca.datasets.path("mushroom")):
        notes = subject.select("habitat == 'wood'").notes
        assert notes[-1] == "habitat is never 'wood'. Did you mean 'woods'?"


def test_variables():
    table = pd.DataFrame({"µ": [1, 2, 3], "day": pd.date_range("2024-01-01", periods=3)})
    ctx = fca.Context.from_dataframe(table)
    variables = {"n": np.int8(-2), "some": {1, 3}, "day": pd.Timestamp("2024-01-02")}
    n, some, day, mask = *variables.values(), table["µ"] > 1  # noqa: F841
    for condition, expected in {
        "µ + @n == 0": "1",
        "@n ** 2 == µ + 1": "2",
        "µ in @some": "02",
        "day <= @day": "01",
    }.items():
        assert "".join(ctx.select(condition).objects) == expected
        assert "".join(ctx.select(with_values(condition, variables)).objects) == expected
        assert pickle.loads(pickle.dumps(parse(condition, variables))).text == condition
    assert ctx.select("µ != 2").select("@mask").objects == ("2",)


# The definition: SQL's logic, with None for unknown.

SIGNS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
DATES = [datetime.datetime(2024, 1, day) for day in (1, 15, 31)]
VALUES = {"n": [2, 5, 30], "t": ["oak", "elm"], "o": ORDER, "m": [True, False], "d": DATES}


@st.composite
def atoms(draw):
    name = draw(st.sampled_from(sorted(VALUES)))
    value = draw(st.sampled_from(VALUES[name]))
    text = repr(str(value.date())) if name == "d" else repr(value)
    rank = ORDER.index if name == "o" else lambda cell: cell
    signs = ["==", "!=", "in", "isna", *(["<", ">="] if name in "nod" else [])]
    sign = draw(st.sampled_from(signs + {"m": ["alone"], "t": ["attribute"]}.get(name, [])))
    if sign == "isna":
        return f"{name}.isna()", lambda row: row[name] is None
    spelled = {"in": f"{name} in [{text}]", "alone": name, "attribute": f"`{name}: {value}`"}
    compare, value = SIGNS.get(sign, operator.eq), True if sign == "alone" else value
    return (
        spelled.get(sign, f"{name} {sign} {text}"),
        lambda row: None if row[name] is None else compare(rank(row[name]), rank(value)),
    )


def negated(inner):
    return f"not ({inner[0]})", lambda row: {True: False, False: True}.get(inner[1](row))


def joined(word, left, right):
    def truth(row):
        found, decisive = {left[1](row), right[1](row)}, word == "or"
        return decisive if decisive in found else None if None in found else not decisive

    return f"({left[0]}) {word} ({right[0]})", truth


CONDITIONS = st.recursive(
    atoms(),
    lambda inner: (
        st.builds(negated, inner) | st.builds(joined, st.sampled_from(["and", "or"]), inner, inner)
    ),
    max_leaves=4,
)
TYPINGS = [
    {"n": "float64", "t": object, "o": object, "m": object, "d": "datetime64[ns]"},
    {"n": "Int64", "t": "str", "o": "category", "m": "boolean", "d": "datetime64[s]"},
    {"n": "float32", "t": "category", "o": "string", "m": "float64", "d": object},
    {"n": "int8[pyarrow]", "t": "string[pyarrow]", "o": "str", "m": "bool[pyarrow]", "d": object},
    {"n": object, "t": object, "o": object, "m": "category", "d": "category"},
]


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("conditions")
    records = [
        {name: [*values, None][rng.integers(len(values) + 1)] for name, values in VALUES.items()}
        | {"row": f"r{i}"}
        for i in range(40)
    ]
    table, scales = pd.DataFrame(records, dtype=object), {"o": fca.scales.ordinal(ORDER)}
    scales |= {"row": "nominal"}
    found = [fca.Context.from_dataframe(table.astype(typing), scales) for typing in TYPINGS]
    typed = table.astype(TYPINGS[1])
    typed.to_parquet(folder / "a.parquet", row_group_size=7)
    typed.to_excel(folder / "a.xlsx", index=False)
    spoken = typed.assign(m=table["m"].map({True: "Yes", False: "No"}))
    spoken.to_csv(folder / "a.csv", index=False, sep=";", date_format="%d.%m.%Y")
    found += [
        fca.read_context(folder / f"a.{x}", scales=scales) for x in ("parquet", "xlsx", "csv")
    ]
    found += [fca.scan(folder / f"a.{suffix}", scales) for suffix in ("parquet", "csv")]
    return records, found + [subject.project("row") for subject in found]


@given(CONDITIONS)
@settings(max_examples=25)
def test_the_same_rows_for_every_dtype_format_and_projection(subjects, condition):
    (records, every), (text, truth) = subjects, condition
    expected = {f"row: {row['row']}" for row in records if truth(row)}
    n_unknown = sum(truth(row) is None for row in records)
    for subject in every:
        chosen = subject.select(text)
        counts = chosen.attribute_counts[list(chosen.columns["row"])]
        assert set(counts.index[counts > 0]) == expected
        assert (f"({n_unknown} unknown" in repr(chosen)) == (n_unknown > 0)


def test_a_surveys_answers_have_their_order():
    table = {"x": ["Disagree", "Agree", "strongly agree", "Don't know", None, "Strongly agree"]}
    assert rows(table, "x >= 'agree'") == rows(table, "`x: >= Agree`") == "125"
    assert rows(table, "x < 'Agree'") == "0"
    assert rows(table, "x == 'Strongly agree'") == "25"
    assert rows(table, "x > 'Strongly disagree' or x == \"Don't know\"") == "01235"
    with pytest.raises(ValueError, match="no place in the order"):
        rows(table, "x > 'blue'")
