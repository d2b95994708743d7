import datetime
import operator
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from scaled import scaled

S = fca.scales
from_dataframe = fca.Context.from_dataframe


@pytest.mark.parametrize(
    "cells",
    [
        [1, np.nan, 0, 1],
        ["1", None, "0", "1"],
        ["yes", "", "no", "YES "],
        ["X", None, None, "x"],
        ["y", "n", "N", "Y"],
        ["True", "false", "FALSE", "true"],
        [True, None, False, True],
        pd.array([True, None, False, True], "boolean"),
        pd.array([1, None, 0, 1], "Int8"),
        pd.Categorical(["yes", "no", None, "yes"], ["no", "yes", "unused"]),
        pd.array([True, None, False, True], "bool[pyarrow]"),
    ],
)
def test_a_column_of_marks_is_one_attribute(cells):
    assert scaled(cells) == {"c": [0, 3]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["bruises", "no"], {"c: bruises": [0], "c: no": [1]}),
        (["y", "n", "?"], {"c: ?": [2], "c: n": [1], "c: y": [0]}),
        (["x", "y"], {"c: x": [0], "c: y": [1]}),
        (["f", "f"], {"c: f": [0, 1]}),
        (["None", "NA", None, " "], {"c: NA": [1], "c: None": [0]}),
        ([10, 0, 2, None], {"c: 0": [1], "c: 2": [2], "c: 10": [0]}),
        (["10", "9", "007"], {"c: 007": [2], "c: 9": [1], "c: 10": [0]}),
        ([3, "3", " 3", "a"], {"c: 3": [0, 1, 2], "c: a": [3]}),
        (pd.Categorical(["b", "z"], ["z", "y", "b"]), {"c: z": [1], "c: b": [0]}),
        (["a; b", "b", "a", None], {"c: a": [0, 2], "c: b": [0, 1]}),
        ([["a", "b", "a"], [], {"b"}, None], {"c: a": [0], "c: b": [0, 2]}),
        (["<5;ä", "b"], {"c: <5;ä": [0], "c: b": [1]}),
        ([Decimal("1.5"), Decimal("2.5")], {"c: < 2": [0], "c: >= 2": [1]}),
        (pd.cut([1, 7], [0, 5, 9]), {"c: (0, 5]": [0], "c: (5, 9]": [1]}),
        ([0.5, 0.5], {"c: 0.5": [0, 1]}),
        ([-np.inf, 0.5, 1.5, np.inf], {"c: < 1": [0, 1], "c: >= 1": [2, 3]}),
        (
            pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True),
            {"c: >= low": [0, 1], "c: >= mid": [1], "c: >= high": [1]},
        ),
    ],
)
def test_defaults(cells, expected):
    assert list(scaled(cells).items()) == list(expected.items())


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (np.arange(100), ["< 20", "[20, 50)", "[50, 70)", ">= 70"]),
        (np.arange(1000) / 1e6, ["< 0.0003", "[0.0003, 0.0005)", "[0.0005, 0.0007)", ">= 0.0007"]),
        ([0] * 900 + list(range(114, 214)), ["< 100", ">= 100"]),
        (
            pd.date_range("2020-01-01", "2023-12-31", tz="Asia/Tokyo"),
            [
                "< 2021-01-01",
                "[2021-01-01, 2022-01-01)",
                "[2022-01-01, 2023-01-01)",
                ">= 2023-01-01",
            ],
        ),
        (
            pd.to_timedelta(np.arange(96), "h"),
            ["< 1 days", "[1 days, 2 days)", "[2 days, 3 days)", ">= 3 days"],
        ),
    ],
)
def test_default_cuts_are_round(cells, names):
    assert list(scaled(cells)) == [f"c: {name}" for name in names]


numbers = st.lists(st.none() | st.integers(-20, 20).map(lambda n: n / 10), min_size=1, max_size=30)


def holds(attribute, value):
    """Reads an attribute's name as a person would."""
    condition = attribute.removeprefix("c: ")
    if condition.startswith("["):
        low, high = map(float, condition[1:-1].split(", "))
        return low <= value < high
    sign, _, bound = condition.rpartition(" ")
    signs = {"<": "lt", "<=": "le", ">=": "ge", "not": "ne", "": "eq"}
    return getattr(operator, signs[sign])(value, float(bound))


@given(numbers, st.sampled_from(["float64", "float32", "Float64", "object"]), st.data())
def test_every_attribute_means_what_its_name_says(cells, dtype, data):
    steps = data.draw(st.lists(st.integers(-20, 20).map(lambda n: n / 10), min_size=1, max_size=16))
    kinds = [S.bins, S.ordinal, S.interordinal, S.biordinal, S.nominal, S.contranominal]
    scales = [*(kind() for kind in kinds), *(kind(steps) for kind in [*kinds, S.dichotomic])]
    for scale in [*scales, S.bins(quantiles=3), S.ordinal(steps, reverse=True)]:
        for name, rows in scaled(pd.Series(cells, dtype=dtype), scale).items():
            assert rows == [i for i, v in enumerate(cells) if v is not None and holds(name, v)]


@pytest.mark.parametrize(
    ("scale", "n_concepts"),
    [("nominal", 8), ("ordinal", 6), ("interordinal", 22), ("biordinal", 8), ("contranominal", 64)],
)
def test_the_standard_scales_have_their_textbook_lattices(scale, n_concepts):
    assert len(from_dataframe(pd.DataFrame({"c": range(6)}), scale).lattice()) == n_concepts


def test_an_interordinal_iceberg_is_the_frequent_intervals():
    born = pd.DataFrame({"born": np.random.default_rng(0).integers(1920, 1980, 500)})
    steps = range(1930, 1980, 10)
    lat = from_dataframe(born, S.interordinal(steps)).lattice(minsupp=0.3)
    sizes = [born["born"].between(a, b).sum() for a in [0, *steps] for b in [*steps, 9999]]
    assert sorted(lat.counts) == sorted(size for size in sizes if size >= 150)


def test_quantiles_fill_their_bins_equally():
    found = scaled(np.random.default_rng(0).normal(size=1000), S.bins(quantiles=5))
    assert [len(rows) for rows in found.values()] == [200] * 5


def test_words_in_a_given_order():
    order = ["bad", "poor", "good", "great"]
    assert scaled(["great", "poor"], S.biordinal(order, split="poor")) == {
        "c: <= bad": [],
        "c: >= poor": [0, 1],
        "c: >= good": [0],
        "c: >= great": [0],
    }


def test_dichotomic():
    assert scaled(["yes", "no", None], "dichotomic") == {"c: yes": [0], "c: no": [1]}
    assert scaled(["X", None], "dichotomic") == {"c: yes": [0], "c: no": [1]}
    assert scaled(["m", "w"], "dichotomic") == {"c: m": [0], "c: w": [1]}
    assert list(scaled(range(100), "dichotomic")) == ["c: < 50", "c: >= 50"]


@pytest.mark.parametrize("spell", [pd.Timestamp, datetime.date.fromisoformat, str])
def test_dates(spell):
    days = [spell("2024-02-29"), spell("1969-12-31"), None]
    assert scaled(days, "year") == {"c: 1969": [1], "c: 2024": [0]}
    assert scaled(days, "quarter") == {"c: Q1": [0], "c: Q4": [1]}
    assert list(scaled(days, "month")) == ["c: February", "c: December"]
    assert scaled(days, "weekday") == {"c: Wednesday": [1], "c: Thursday": [0]}
    assert scaled(days, S.ordinal(["2024-02-29"])) == {"c: >= 2024-02-29": [0]}


def test_a_context_is_a_scale():
    colours = fca.Context([[1, 0], [1, 1], [0, 1]], ["red", "violet", "blue"], ["warm", "cold"])
    assert scaled(["violet", None, "red"], colours) == {"c: warm": [0, 2], "c: cold": [0]}
    with pytest.raises(ValueError, match="'green' is not among its values"):
        scaled(["green"], colours)


@pytest.mark.parametrize(
    ("scales", "message"),
    [
        ("nomnal", "Did you mean 'nominal'"),
        ({"colur": "nominal"}, "Did you mean 'colour'"),
        ("ordinal", "no order"),
        ("bins", "'blue' is not a number|'red' is not a number"),
        ("year", "is not a date"),
        ("yes/no", "'red' is not among its values"),
        (S.ordinal(["red"]), "'blue' is not among its values"),
        ({"colour": [1, 2]}, "is not a scale"),
    ],
)
def test_a_scale_that_does_not_fit_says_why(scales, message):
    with pytest.raises(ValueError, match=message):
        from_dataframe(pd.DataFrame({"colour": ["red", "blue"]}), scales)


@pytest.mark.parametrize(
    "options", [{"cuts": 4}, {"cuts": []}, {"quantiles": 1}, {"cuts": [1], "quantiles": 2}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=r"quantiles|empty"):
        S.bins(**options)


def test_limits_on_width():
    with pytest.raises(fca.LimitError, match="at most 5,000"):
        scaled(np.arange(6000), "contranominal")
    with pytest.raises(fca.LimitError, match="at most 1,000,000"):
        scaled(np.arange(1_000_001), "nominal")
    with pytest.raises(fca.LimitError, match="crosses"):
        scaled(np.arange(600_000) % 2000, "contranominal")


@pytest.mark.parametrize("name", ["nominal", "Nominal", " NOMINAL "])
def test_a_scales_spelling_does_not_change_how_a_file_is_read(name, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("v,w\n1.5,a\n2.5,b\n3.5,a\n4.5,b\nlots,a\n")
    for read in fca.read_context, fca.scan:
        assert read(path, scales={"v": name}).columns["v"][-1] == "v: lots"
