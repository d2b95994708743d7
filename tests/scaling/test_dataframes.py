import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fca_explore as fca
from fca_explore.scaling.column import LONG, Column, encode
from fca_explore.scaling.scales import Scales, fit

from scaled import crosses

from_dataframe = fca.Context.from_dataframe


@pytest.mark.parametrize("header", ["", "name", "ID", "Unnamed: 0", "PassengerId", "order_id"])
def test_a_column_of_names_names_the_objects(header):
    table = pd.DataFrame({header: ["zebra", "007", "mole"], "legs": [4, 2, 4]})
    assert from_dataframe(table).objects == ("zebra", "007", "mole")
    assert from_dataframe(table).attributes == ("legs: 2", "legs: 4")
    assert from_dataframe(table, objects=False).objects == ("0", "1", "2")
    assert from_dataframe(table, {header: "nominal"}).shape == (3, 5)


def test_names_and_free_text_never_become_attributes():
    texts = [f"text {i}" for i in range(8000)]
    table = pd.DataFrame({"who": texts, "valid": True, "remark": texts, "user_id": range(8000)})
    ctx = from_dataframe(table)
    assert (ctx.objects[0], ctx.attributes) == ("text 0", ("valid",))
    assert ctx.scales["remark"].name == ctx.scales["user_id"].name == "ignore"


def test_repeated_names_stay_apart():
    table = pd.DataFrame([["a", "b", True], ["a", "c", False]], ["x", "x"], ["c", "c", "c: a"])
    ctx = from_dataframe(table)
    assert ctx.objects == ("x", "x (2)")
    assert ctx.attributes == ("c: a", "c (2): b", "c (2): c", "c: a (2)")


@pytest.mark.parametrize("dtype", [bool, "int8", float])
def test_a_matrix_of_zeros_and_ones(dtype):
    table = pd.DataFrame(np.random.default_rng(0).random((9, 70)) < 0.3).astype(dtype)
    ctx, slow = from_dataframe(table), from_dataframe(table, "auto")
    assert ctx == slow == fca.Context(table)
    assert ctx.scales == slow.scales


def test_empty_tables():
    assert from_dataframe(pd.DataFrame()).shape == (0, 0)
    assert from_dataframe(pd.DataFrame(index=["a", "b"])).shape == (2, 0)
    assert from_dataframe(pd.DataFrame({"a": []})).shape == (0, 1)


@pytest.fixture(scope="module")
def mixed():
    table = fca.datasets.load("titanic").table.head(60)
    return table.assign(
        day=pd.date_range("2020-01-01", periods=60, freq="20D"),
        tags=["a; b", "b", None] * 20,
        lists=[["u", "v"], [], ["v"]] * 20,
    )


def test_polars_and_arrow_give_the_same(mixed):
    table = mixed.reset_index().astype({"Sex": "category"})
    for other in pa.Table.from_pandas(table), pl.from_pandas(table), pl.from_pandas(table).lazy():
        assert fca.as_context(other) == from_dataframe(table)
    assert from_dataframe(table.convert_dtypes(dtype_backend="pyarrow")) == from_dataframe(table)


def test_scales_show_columns_and_missing_cells():
    scales = from_dataframe(
        pd.DataFrame({"ok": [1, np.nan, 0, 1], "<b>$": ["a", "", "b", None]})
    ).scales
    assert scales.to_dataframe().to_dict("index") == {
        "ok": {"scale": "yes/no", "attributes": ("ok",), "missing": 1},
        "<b>$": {"scale": "nominal", "attributes": ("<b>$: a", "<b>$: b"), "missing": 2},
    }
    assert "&lt;b&gt;<span>$</span>" in scales._repr_html_()


def test_every_offered_scale_works_and_applies_to_new_rows(mixed):
    ctx = from_dataframe(mixed)
    for column in ctx.scales:
        assert ctx.scales.choices(column)[0] == ctx.scales[column].name
        for name in ctx.scales.choices(column):
            changed = ctx.rescale({column: name})
            assert changed == from_dataframe(mixed, {column: name})
            assert changed.scales[column].name == name
            stored = Scales.from_json(json.loads(json.dumps(changed.scales.to_json())))
            few = from_dataframe(mixed.iloc[5:9], stored)
            assert few == changed.subcontext(changed.objects[5:9])


def test_new_rows_with_new_values():
    scales = from_dataframe(pd.DataFrame({"a": ["u", "v"], "b": [0.5, 1.5]})).scales
    new = from_dataframe(pd.DataFrame({"b": [99], "extra": ["e"], "a": ["w"]}), scales)
    assert crosses(new) == {"a: u": [], "a: v": [], "b: < 1": [], "b: >= 1": [0]}
    with pytest.raises(ValueError, match="no column 'a'"):
        from_dataframe(pd.DataFrame({"b": [1]}), scales)


def test_scales_follow_projection_and_selection(mixed):
    part = from_dataframe(mixed).project(["Sex: male", "tags: b", "Age"]).select("Age > 30")
    assert from_dataframe(part.table, part.scales) == part
    assert part.scales["Fare"].name == "ignore"
    changed = part.rescale({"Pclass": "nominal", "Age": "ignore"})
    assert changed.attributes == ("Pclass: 1", "Pclass: 2", "Pclass: 3", "Sex: male", "tags: b")


def test_a_scale_is_fixed_from_counts_alone(mixed):
    ctx = from_dataframe(mixed)
    for column in mixed.columns.drop("lists"):
        assert fit(column, mixed[column].value_counts()) == ctx.scales[column]


def test_the_table_is_isolated():
    table = pd.DataFrame({"age": [20, 40]})
    ctx = from_dataframe(table)
    table.loc[0, "age"] = 99
    shown = ctx.table
    shown.loc[1, "age"] = 0
    assert ctx.select("age > 30").objects == ("1",)


TEXTS = ["", "a", "b", "a\0", "\0a", "ä", "12345678", "x12345678", "y12345678", "p" * 30 + "q" * 9]
TEXTS += ["p" * 15 + "r" + "p" * 14 + "q" * 9]


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([*TEXTS, None], "string[pyarrow]"),
        ([f"v{i}" for i in range(5000)], "string[pyarrow]"),
        ([f"v{i}" for i in range(4000)], "string[pyarrow]"),
        (["a", "b", 3, None], object),
        (["a", "b", None], "category"),
        ([-300, -250, -200], "int16"),
        ([2**64 - 1, 2**64 - 9], "uint64"),
        ([True, False], bool),
    ],
)
def test_long_columns_are_encoded_as_they_are(values, dtype):
    picks = np.random.default_rng(0).integers(0, len(values), LONG + 4)
    cells = pd.Series(values, dtype=dtype).take(picks)[3:]
    codes, found, counts = encode(cells)
    decoded = np.array([*found, ""], object)[codes]
    assert decoded.tolist() == cells.astype(object).where(cells.notna(), "").tolist()
    assert counts.tolist() == np.bincount(codes[codes >= 0], minlength=len(found)).tolist()
    assert Column(cells).missing.sum() == (decoded == "").sum()


def test_a_long_table_equals_its_short_pieces(mixed):
    picks = np.random.default_rng(0).integers(0, len(mixed), LONG + 1)
    short = from_dataframe(mixed, {"Pclass": "interordinal"})
    long = from_dataframe(mixed.iloc[picks], short.scales)
    assert long._data.incidence == short._data.incidence.take_objects(picks)


def test_baskets():
    def refilled():
        basket = []
        for items in ["b", "a", "b"], [], ["c", None, np.nan]:
            basket[:] = items
            yield basket

    assert crosses(fca.Context.from_transactions(refilled())) == {"b": [0], "a": [0], "c": [2]}
    assert fca.Context.from_transactions([{"z", "y", "x"}]).attributes == ("x", "y", "z")
    assert fca.Context.from_transactions([[1.0, 1, "1", (1, 2)]]).attributes == ("1", "(1, 2)")
    assert fca.Context.from_transactions({"zebra": ["a", "b"], "ant": []}).objects == (
        "zebra",
        "ant",
    )
    assert fca.Context.from_transactions([]).shape == (0, 0)
    with pytest.raises(ValueError, match="A basket is a list of items"):
        fca.Context.from_transactions(["milk, tea"])


def test_periods_are_dates():
    months = pd.period_range("2020", periods=32, freq="M")
    periods, dates = (pd.DataFrame({"p": cells}) for cells in (months, months.to_timestamp()))
    assert from_dataframe(periods) == from_dataframe(dates)
