import pandas as pd
import pytest

import fca_explore as fca

from scans import assert_same, small_batches  # noqa: F401


def write(folder, *orders):
    for k, order in enumerate(orders):
        cells = pd.Categorical(order.split() * 2, order.split(), ordered=True)
        pd.DataFrame({"x": cells}).to_parquet(folder / f"{k}.parquet")


@pytest.mark.parametrize("orders", [("lo hi", "lo mid hi"), ("lo hi", "mid hi", "lo mid")])
def test_ordered_categories_merge_into_the_order_that_fits_all(tmp_path, orders):
    write(tmp_path, *orders)
    cells = pd.Categorical(" ".join(orders).split() * 2, ["lo", "mid", "hi"], ordered=True)
    scan, ctx = fca.scan(tmp_path), fca.Context.from_dataframe(pd.DataFrame({"x": cells}))
    assert scan.attributes == ("x: >= lo", "x: >= mid", "x: >= hi")
    assert_same(scan, ctx, 0)
    assert_same(scan.select("x >= 'mid'"), ctx.select("x >= 'mid'"), 0)


@pytest.mark.parametrize("orders", [("lo hi", "lo mid"), ("lo mid hi", "lo hi mid")])
def test_an_open_or_contradictory_order_is_asked_for(tmp_path, orders):
    write(tmp_path, *orders)
    with pytest.raises(ValueError, match="Give the order"):
        fca.scan(tmp_path)
    scan = fca.scan(tmp_path, scales={"x": fca.scales.ordinal(["lo", "mid", "hi"])})
    assert scan.attributes == ("x: >= lo", "x: >= mid", "x: >= hi")


@pytest.mark.usefixtures("small_batches")
def test_many_numbers_in_one_file_and_texts_in_another(tmp_path):
    pd.DataFrame({"x": range(100, 400)}).to_parquet(tmp_path / "0.parquet")
    pd.DataFrame({"x": ["007"]}).to_parquet(tmp_path / "1.parquet")
    with pytest.raises(ValueError, match=r"numbers in .* and texts in"):
        fca.scan(tmp_path)


def test_large_whole_numbers_with_gaps_stay_apart(tmp_path):
    table = pd.DataFrame({"x": pd.array([2**53, 2**53 + 1, None], "Int64")})
    table.to_parquet(tmp_path / "0.parquet")
    assert fca.scan(tmp_path).attributes == (f"x: {2**53}", f"x: {2**53 + 1}")


def test_answers_are_ordinal_in_a_scan_too(tmp_path):
    table = pd.DataFrame({"q": ["agree", "Agree", "Don't know", "Disagree", "Strongly agree"] * 3})
    table.to_parquet(tmp_path / "0.parquet")
    assert "q: >= Agree" in fca.scan(tmp_path).attributes
    assert_same(fca.scan(tmp_path), fca.Context.from_dataframe(table), 0)
