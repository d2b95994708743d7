"""Whatever types a table has, it is saved and opens as it was."""

import datetime as dt
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca

SAVED = Path(__file__).parents[1] / "saved"
AGES = pd.Series([3, 15, 40, np.nan, 70])
DAYS = pd.Series(pd.to_datetime(["2020-01-05", "2020-02-06", None, "2021-03-01", "2020-01-09"]))
WORDS = ["u", "v", None, "u", "w"]
MORNING = dt.datetime(2020, 1, 1, 9, 30)


def arrow(cells, kind):
    return pd.Series(cells, dtype=pd.ArrowDtype(kind))


def objects(*cells):
    return pd.Series([*cells, *[None] * (5 - len(cells))], dtype=object)


OF_VERSION_1 = {
    "cut": pd.cut(AGES, [0, 10, 18, 65, 99, 120]),
    "qcut": pd.qcut(AGES, 2),
    "left": pd.cut(AGES, [0, 20, 99], right=False),
    "when": pd.cut(DAYS, pd.to_datetime(["2020-01-01", "2020-02-01", "2022-01-01"])),
    "tags": arrow([["a", "b"], ["a"], None, [], ["b"]], pa.list_(pa.string())),
    "kind": arrow(WORDS, pa.dictionary(pa.int32(), pa.string())),
    "month": DAYS.dt.to_period("M").astype("category"),
    "moment": objects(MORNING, dt.datetime(2021, 1, 1), None, MORNING, dt.datetime(2022, 5, 5)),
}
NUMPY = ["bool", "int8", "uint64", "float32", "float64", "longdouble", "complex128", "S2", "M8[s]"]
MASKED = ["Int8", "UInt64", "Float32", "boolean", "int64[pyarrow]", "double[pyarrow]"]
COLUMNS = {
    **OF_VERSION_1,
    **{name: pd.Series(np.array([0, 1, 2, 7, 1]).astype(name)) for name in [*NUMPY, "m8[ms]"]},
    **{name: pd.Series([0, 1, None, 1, 1], dtype=name) for name in MASKED},
    **{
        name: pd.Series(WORDS, dtype=name)
        for name in ["object", "str", "string[python]", "string[pyarrow]", "category"]
    },
    "large": pd.Series([2**62, 2**62 + 1, None, 2**62 + 2, 1], dtype="Int64"),
    "zoned": DAYS.dt.tz_localize("Europe/Berlin"),
    "zoned cut": pd.cut(DAYS.dt.tz_localize("UTC"), 2),
    "period": DAYS.dt.to_period("Q"),
    "interval": pd.Series(pd.arrays.IntervalArray.from_tuples([(0, 1), None, *[(1, 3)] * 3])),
    "ordered": pd.Series(pd.Categorical(WORDS, ["w", "never", "v", "u"], ordered=True)),
    "mixed categories": pd.Series(pd.Categorical([1, "a", None, 2.5, "a"])),
    "day categories": DAYS.astype("category"),
    "sparse": pd.Series([0, 0, 3, 0, 1], dtype="Sparse[int]"),
    "sparse gaps": AGES.astype("Sparse[float]"),
    "sparse marks": pd.Series([True, False, False, False, True], dtype="Sparse[bool]"),
    "sparse words": pd.Series(pd.arrays.SparseArray(np.array(["u", np.nan, *"uvw"], object))),
    "arrow text": arrow(WORDS, pa.string()),
    "arrow day": arrow([dt.date(2020, 1, k) for k in (1, 2, 2, 3, 4)], pa.date32()),
    "arrow decimal": arrow([Decimal("1.50"), None, 2, 3, 3], pa.decimal128(5, 2)),
    "arrow struct": arrow([{"a": 1}, {"a": 2}, None, {"a": 1}, {"a": 3}], pa.struct({"a": "int8"})),
    "arrow null": arrow([None] * 5, pa.null()),
    "nothing": objects(),
    "gaps": objects("a", np.nan, pd.NA, pd.NaT),
    "dates": objects(dt.date(2020, 1, 1), dt.date(2021, 1, 1)),
    "dates and moments": objects(dt.date(2020, 1, 1), MORNING),
    "zoned moments": objects(MORNING.replace(tzinfo=ZoneInfo("Asia/Tokyo"))),
    "stamps": objects(pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-01 00:00:00.000000001")),
    "times": objects(dt.time(9, 30), dt.time(0)),
    "spans": objects(dt.timedelta(1), dt.timedelta(hours=-1), pd.Timedelta("3h")),
    "decimals": objects(Decimal("1.50"), Decimal("1E+40")),
    "whole": objects(2**70, 2**70 + 1, 3),
    "scalars": objects(np.float32(0.1), np.int8(3), np.True_, np.datetime64("2020-01-01")),
    "collections": objects(["a", 1], ("a", "b"), {"b", "c"}, frozenset("d"), np.array(["e"])),
    "others": objects({"a": (1,)}, Fraction(1, 3), UUID(int=5), b"\xff", 1j),
    "pandas": objects(pd.Period("2020-01"), pd.Interval(0, 1)),
}


def assert_reopens(ctx, loaded):
    table = loaded.context.table
    pd.testing.assert_frame_equal(table, ctx.table, check_column_type=False, check_exact=True)
    assert loaded.context.scales.to_json() == ctx.scales.to_json()
    assert (loaded, loaded.context) == (ctx.lattice(), ctx)
    assert fca.Context.from_dataframe(table, loaded.context.scales, objects=False) == ctx


def assert_round_trip(table, folder):
    ctx = fca.Context.from_dataframe(table, objects=False)
    ctx.lattice().save(folder / "types.fca")
    assert_reopens(ctx, fca.load_lattice(folder / "types.fca"))


@pytest.mark.parametrize("name", COLUMNS)
def test_each_type(tmp_path, name):
    assert_round_trip(COLUMNS[name].to_frame(name), tmp_path)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(list(COLUMNS)), max_size=4, unique=True),
    st.lists(st.integers(0, 4), max_size=8),
    st.sampled_from([None, "str", "object", "cut", "zoned", "large", "period", "moment"]),
)
def test_any_rows_of_any_types(tmp_path_factory, names, rows, index):
    table = pd.DataFrame({name: COLUMNS[name] for name in names}, range(5))
    if index:
        table.index = pd.Index(COLUMNS[index], name=index)
    assert_round_trip(table.iloc[rows], tmp_path_factory.getbasetemp())


def test_the_types_of_version_2_open():
    names = [name for name in COLUMNS if name != "longdouble"]  # which differs between machines
    found = fca.load_lattice(SAVED / "version-2-types.fca").context.table
    expected = pd.DataFrame({name: COLUMNS[name] for name in names})
    pd.testing.assert_frame_equal(found, expected, check_column_type=False, check_exact=True)


def test_types_that_version_1_wrote_and_could_not_open(tmp_path):
    # This makes pandas register its types with Arrow, as in any session that has used Parquet.
    pd.DataFrame({"a": [1]}).to_parquet(tmp_path / "a.parquet")
    table = pd.DataFrame(OF_VERSION_1)
    loaded = fca.load_lattice(SAVED / "version-1-types.fca")
    ctx = fca.Context.from_dataframe(table, {"moment": "year"})
    assert (loaded, loaded.context) == (ctx.lattice(), ctx)
    pd.testing.assert_frame_equal(loaded.context.table, table, check_column_type=False)
    rescaled = loaded.context.rescale("nominal")
    assert rescaled == ctx.rescale("nominal")
    named = fca.load_lattice(SAVED / "version-1-index.fca").context.table
    names = pd.CategoricalIndex(table["cut"].fillna(pd.Interval(99, 120)))
    expected = table[["month", "tags"]].set_axis(names)
    pd.testing.assert_frame_equal(named, expected, check_column_type=False)
