"""A line for each item of an order, in all the forms that shops keep."""

import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from files import read, rows, told

pytestmark = pytest.mark.filterwarnings("error")

BASKETS = {"7": {"tea", "jam"}, "8": {"tea"}, "9": {"jam", "rye bread"}}
LINES = pd.DataFrame(
    {
        "order_id": [7, 7, 8, 9, 7, 9],
        "product": ["tea", "jam", "tea", "jam", "tea", "rye bread"],
        "quantity": [1, 2, 1, 1, 3, 2],
        "country": ["UK", "UK", "France", None, "UK", "UK"],
    }
)
PAIRS = LINES[["order_id", "product"]]


@pytest.mark.parametrize(
    "table",
    [
        LINES,
        PAIRS,
        PAIRS.set_axis(["order", "item"], axis=1).iloc[:, ::-1],
        PAIRS.set_axis(["Member_number", "itemDescription"], axis=1),
        PAIRS.set_axis(["InvoiceNo", "Description"], axis=1),
        pd.DataFrame({"order_id": [7, 8, 9], "products": ["tea|jam", "tea", "jam|rye bread"]}),
        pd.DataFrame({"order_id": [7, 8, 9], "products": ["tea, jam", "tea", "jam, rye bread"]}),
    ],
)
def test_every_form_from_every_source(table):
    for ctx in (
        read(table.to_csv(index=False)),
        read(table.to_csv(index=False), kind="pairs"),
        read(table.to_csv()),  # with row numbers in front, as R writes
        read(table.to_parquet(), "lines.parquet"),
        fca.Context.from_dataframe(table),
    ):
        assert rows(ctx) == BASKETS
        assert ctx.attributes == ("tea", "jam", "rye bread")
        assert "kind='table'" in told(ctx)


def test_constant_columns_stay_for_conditions_and_scales():
    ctx = read(LINES.to_csv(index=False))
    assert ctx.select("country == 'UK'").objects == ("7", "9")
    assert ctx.lattice().select("country == 'UK'") == ctx.select("country == 'UK'").lattice()
    assert "differ within one 'order_id': 'quantity'" in told(ctx)
    scaled = fca.Context.from_dataframe(LINES, {"country": "nominal"})
    assert rows(scaled)["8"] == {"tea", "country: France"}
    assert read(LINES.to_csv(index=False), kind="table").shape[0] == len(LINES)


def test_lines_that_only_might_be_orders():
    table = LINES.rename(columns={"order_id": "customer"})
    ctx = fca.Context.from_dataframe(table)
    assert ctx.shape[0] == len(table)
    assert "objects='customer', items='product'" in told(ctx)
    assert rows(fca.Context.from_dataframe(table, objects="customer", items="product")) == BASKETS
    assert "items='what'" in told(read(PAIRS.set_axis(["who", "what"], axis=1).to_csv(index=False)))


@pytest.mark.parametrize("headers", [("order", "description"), ("basket", "tags")])
def test_headers_with_other_meanings(headers):
    table = LINES.rename(columns=dict(zip(LINES, headers, strict=False)))
    assert fca.Context.from_dataframe(table).shape[0] == len(table)


def test_lines_without_an_order_or_an_item():
    with pytest.warns(fca.ReadingWarning, match="1 row without 'order'"):
        ctx = read("order,item\n007,a\n007,b\n,c\n8,\n")
    assert rows(ctx) == {"007": {"a", "b"}, "8": set()}
    assert "1 row without 'item'" in told(ctx)


def test_a_crosstab_counts_items():
    counts = pd.crosstab(LINES["order_id"], LINES["product"])
    assert rows(fca.Context.from_dataframe(counts)) == rows(read(counts.to_csv())) == BASKETS
    assert rows(read(counts.rename_axis("InvoiceNo").to_csv())) == BASKETS
    assert "tea: 2" in fca.Context.from_dataframe(counts, kind="table").attributes


def test_baskets_parted_by_blanks():
    ctx = read("tea jam\ntea\njam milk tea\nmilk\n")
    assert list(rows(ctx).values()) == [{"tea", "jam"}, {"tea"}, {"jam", "milk", "tea"}, {"milk"}]
    with pytest.warns(fca.ReadingWarning, match="separator=' '"):
        read("fig nut\ntea jam\njam tea milk\nmilk\n")
    assert read("city\nNew York\nYork\nNew Ulm\n").shape == (3, 3)


def test_weights_of_orders():
    table = PAIRS.assign(w=PAIRS["order_id"] - 7, quantity=LINES["quantity"])
    ctx = fca.Context.from_dataframe(table, weights="w")
    assert (ctx.objects, ctx._data.weights.tolist()) == (("8", "9"), [1, 2])
    with pytest.raises(ValueError, match="'quantity' differs within one 'order_id'"):
        fca.Context.from_dataframe(table, weights="quantity")


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from("abcd")), min_size=1))
def test_against_grouping(lines):
    table = pd.DataFrame(lines, columns=["who", "what"])
    expected = {str(who): set(group) for who, group in table.groupby("who")["what"]}
    options = {"objects": "who", "items": "what"}
    assert rows(fca.Context.from_dataframe(table, **options)) == expected
    assert rows(fca.read_context(io.StringIO(table.to_csv(index=False)), **options)) == expected
