"""CSV, Parquet and Dask scans take the steps that memory takes on the same rows, or refuse."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fca_explore as fca

from scans import assert_same, small_batches  # noqa: F401

pytestmark = [
    pytest.mark.usefixtures("small_batches"),
    pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning"),
]
SOURCES = ["csv", "parquet", "dask"]
N_ROWS = 400
POOLS = {
    "town": ["Ulm", "Ulm", "ulm", "Bonn", " Bonn", "NA", None],
    "travel": ["Bus", "Bike", "Bus, Bike", "Bike, Rail (tram, metro)", "Bike, Bus", None],
    "codes": ["1", "2", "1,2", "2,3", "3"],
    "age": [*map(str, range(20, 50)), "NA", "?"],
    "grade": [*map(str, range(12)), None],
    "mass": [f"{k / 4} kg" for k in range(1, 30)],
    "price": [*(str(k / 8) for k in range(3000)), *["NA"] * 99, *[None] * 99],
    "day": [str(day.date()) for day in pd.date_range("2020-01-01", periods=2000)],
    "zip": [str(10_000 + k) for k in range(20)],
    "vote": [-1, 1, 2, 3],
    "income": [*[-1.0] * 50, *(k * 1.5 for k in range(500))],
    "view": ["Agree", "agree", "Disagree", "Strongly agree", "Don't know"],
    "remark": [f"text {k}" for k in range(5000)],
    "Corn": ["Corn", None],
    "Sides? - Rice": ["Rice", None],
    "Sides? - Peas": ["Peas", None, None],
    "Other (please specify)": ["soup", None, None],
}
MISSING = [-1, "Don't know"]


def drawn(headers, seed=0):
    rng = np.random.default_rng(seed)
    picks = {h: [POOLS[h][k] for k in rng.integers(len(POOLS[h]), size=N_ROWS)] for h in headers}
    return pd.DataFrame({"id": [f"r{k}" for k in range(N_ROWS)]} | picks)


def both(source, table, folder, **options):
    """The context in memory, and a function that scans the same rows."""
    if source == "dask":
        data = dd.from_pandas(table, npartitions=3)
        return fca.Context.from_dataframe(table, **options), lambda: fca.scan(data, **options)
    path = folder / f"table.{source}"
    getattr(table, f"to_{source}")(path, index=table.index.name is not None)
    return fca.read_context(path, **options), lambda: fca.scan(path, **options)


@pytest.mark.parametrize("source", SOURCES)
@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    headers=st.lists(st.sampled_from(list(POOLS)), min_size=2, max_size=7, unique=True),
    seed=st.integers(0, 99),
    missing=st.sampled_from([None, MISSING]),
    is_sorted=st.booleans(),
    is_verbatim=st.booleans(),
)
def test_a_scan_equals_memory(source, tmp_path, headers, seed, missing, is_sorted, is_verbatim):
    table = drawn(headers, seed)
    table = table.sort_values(headers[0], ignore_index=True) if is_sorted else table
    is_few = table[headers[1]].nunique() < 40
    scales = {headers[1]: "nominal"} if is_verbatim and is_few else None
    ctx, scan = both(source, table, tmp_path, missing=missing, scales=scales)
    assert_same(scan(), ctx)


@pytest.mark.parametrize("source", SOURCES)
def test_every_step_with_its_notes(source, tmp_path):
    ctx, scan = both(source, drawn(POOLS), tmp_path, missing=MISSING)
    found = scan()
    assert_same(found, ctx, 0.4)
    assert found.columns["town"] == ("town: Bonn", "town: Ulm")
    assert found.columns["Sides?"] == ("Sides?: Peas", "Sides?: Rice")
    for where in "town != 'Ulm'", "price > 100 and age < 30", "day >= '2022-01-01'", "vote < 2":
        assert found.select(where).shape == ctx.select(where).shape
    notes = " ".join(found.notes)
    for header in "id", "remark", "Other (please specify)":
        assert repr(header) in notes


@pytest.mark.parametrize("source", SOURCES)
def test_scales_may_name_a_question(source, tmp_path):
    table = drawn(["Sides? - Rice", "Sides? - Peas", "town"])
    scales = fca.Context.from_dataframe(table).scales
    ctx, scan = both(source, table, tmp_path, scales=scales)
    assert_same(scan(), ctx)


@pytest.mark.parametrize("source", ["parquet", "dask"])
def test_a_declared_category_is_gone_from_every_batch(source, tmp_path):
    cells = pd.Categorical(["lo", "hi"] * 200 + ["?"], ["?", "lo", "hi"], ordered=True)
    ctx, scan = both(source, pd.DataFrame({"size": cells}), tmp_path, missing="?")
    assert scan().attributes == ctx.attributes == ("size: >= lo", "size: >= hi")


@pytest.mark.parametrize("source", ["parquet", "dask"])
def test_plain_columns_take_one_pass(source, tmp_path):
    assert both(source, drawn(["vote", "zip"]).drop(columns="id"), tmp_path)[1]().passes == 1


@pytest.mark.parametrize("source", SOURCES)
def test_a_crosstab_is_refused(source, tmp_path):
    lines = pd.DataFrame({"order": [1, 1, 1, 2, 3], "item": ["tea", "tea", "jam", "tea", "egg"]})
    table = pd.crosstab(lines["order"], lines["item"])
    with pytest.raises(ValueError, match=r"count the items.*kind='table'"):
        both(source, table, tmp_path)[1]()
    ctx, scan = both(source, table, tmp_path, kind="table")
    assert_same(scan(), ctx)


@pytest.mark.parametrize("source", ["parquet", "dask"])
def test_header_rows_among_the_data_are_refused(source, tmp_path):
    rows = [["Age?", "Town?"], ['{"ImportId":"1"}', '{"ImportId":"2"}'], ["3", "Ulm"], ["4", "Ulm"]]
    with pytest.raises(ValueError, match="survey's header"):
        both(source, pd.DataFrame(rows * 2, columns=["Q1", "Q2"]), tmp_path)[1]()


def test_rows_left_out_of_a_csv_file_are_named(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Our members\nname,age,town\nAnn,3,Ulm\nBo,4,Ulm\nCy,5,Bonn\nDi,5,Bonn\n")
    notes = fca.scan(path, footer=1).notes
    assert set(notes[1:]) == set(fca.read_context(path, footer=1).notes[1:])


@pytest.mark.parametrize("source", SOURCES)
def test_weights_beside_columns_that_change(source, tmp_path):
    table = drawn(["town", "travel", "remark"]).assign(w=np.arange(N_ROWS) % 3)
    ctx, scan = both(source, table, tmp_path, weights="w")
    found = scan()
    assert (found.attributes, found.lattice(0.2)) == (ctx.attributes, ctx.lattice(0.2))
    assert "'remark'" in " ".join(found.notes)


def test_the_steps_reach_a_clusters_workers(tmp_path):
    table = drawn(["town", "price", "vote", "Sides? - Rice", "Sides? - Peas"])
    ctx, scan = both("dask", table, tmp_path, missing=MISSING)
    with Client(processes=False, n_workers=1, dashboard_address=None):
        assert_same(scan(), ctx)
