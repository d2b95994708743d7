"""Guesses and short ways leave ordinary tables as they are."""

import io

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.scaling import spellings


def read(text):
    return fca.read_context(io.BytesIO(text.encode()))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.from_regex(r"-?[019]{0,3}(\.[05]{0,3})?(e-?1)?|1{15,17}|inf|0x1|\+1", fullmatch=True),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([None, ".", ","]),
    st.sampled_from(".,"),
)
def test_the_short_way_to_numbers_equals_the_long_one(texts, decimal, usual):
    cells = pa.array(["x", *texts], pa.large_string())[1:]
    found = spellings.plain_numbers(cells, decimal, lambda: usual)
    if found is not None:
        expected = spellings.numbers(pd.Series(texts, dtype="str"), decimal, lambda: usual)
        pd.testing.assert_series_equal(pd.Series(found), expected)
        assert expected.notna().tolist() == [*map(bool, texts)]


@pytest.mark.parametrize("library", ["arrow", "polars", "parquet"])
def test_large_integers_with_gaps_stay_apart(library, tmp_path):
    table = pa.table({"key": [2**53, 2**53 + 1, None, 2**53]})
    pq.write_table(table, path := tmp_path / "keys.parquet")
    ctx = fca.as_context({"arrow": table, "polars": pl.from_arrow(table), "parquet": path}[library])
    assert ctx.attribute_counts.to_dict() == {f"key: {2**53}": 2, f"key: {2**53 + 1}": 1}


def test_lists_of_codes_with_letters_are_not_numbers():
    cells = [*"1234567", "1, 2", "2, 5, 7", "3, 4", "3, 6, 7bis"] * 2
    ctx = read("id,lines\n" + "".join(f's{k},"{cell}"\n' for k, cell in enumerate(cells)))
    assert ctx.attributes == tuple(f"lines: {k}" for k in [*"1234567", "7bis"])


@pytest.mark.parametrize(
    "text", ["group,gain\na,1\na,2\nb,1\n", "mass,group\n4.5,a\n4.5,b\n5.1,a\n"]
)
def test_measurements_are_not_offered_as_pairs(text):
    assert "items=" not in " ".join(read(text).notes)
