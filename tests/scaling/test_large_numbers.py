"""Whole numbers beyond 2**53, of which floats hold only some."""

import pandas as pd
import pytest

import fca_explore as fca

BASE = 2**53
NUMBERS = [BASE + k for k in range(6)]


@pytest.fixture(params=["Int64", "UInt64", "int64[pyarrow]", object, "category"])
def table(request):
    cells = pd.Series([*NUMBERS, None], dtype=object)
    return pd.DataFrame({"x": cells.astype(request.param)})


def test_they_stay_apart(table):
    ctx = fca.Context.from_dataframe(table)
    assert ctx.attributes == tuple(f"x: {number}" for number in NUMBERS)
    assert ctx.attribute_counts.tolist() == [1] * 6
    assert ctx.rescale("ordinal").attribute_counts.tolist() == [6, 5, 4, 3, 2, 1]


def test_they_fall_on_the_right_side_of_a_cut(table):
    ctx = fca.Context.from_dataframe(table, fca.scales.interordinal([BASE, BASE + 4]))
    assert ctx.attribute_counts.tolist() == [1, 5, 6, 2]
