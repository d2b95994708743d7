"""A weighted scan gives what the weighted context gives."""

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca

from scans import assert_same, small_batches  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_batches")

WEIGHTS = {
    "decimals": lambda rng, n: rng.lognormal(0, 0.7, n).round(4),
    "any": lambda rng, n: rng.lognormal(0, 1, n),
    "thirds, some 0": lambda rng, n: rng.integers(0, 6, n) / 3,
}


def survey(kind="decimals", n=600):
    rng = np.random.default_rng(3)
    weights, school = WEIGHTS[kind](rng, n), rng.choice(["none", "high", "college"], n)
    return pd.DataFrame(
        {
            "id": np.arange(n) + 7,
            "school": np.where(weights == 0, "test run", school),
            "age": rng.integers(18, 90, n),
            "w": weights,
            "town": pd.Series(rng.choice(["Ulm", "Hof"], n)).mask(rng.random(n) < 0.1),
            "votes": rng.random(n) < np.where(school == "college", 0.9, 0.3),
        }
    )


def both(table, path, **options):
    (table.to_csv if path.suffix == ".csv" else table.to_parquet)(path, index=False)
    return fca.scan(path, weights="w", **options), fca.read_context(path, weights="w")


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize(("name", "memory"), [("t.csv", 1e8), ("t.parquet", 1e8), ("t.parquet", 0)])
def test_lattices(tmp_path, kind, name, memory):
    scan, ctx = both(survey(kind), tmp_path / name, memory=memory)
    assert scan.weighted
    assert_same(scan, ctx, 0.05)
    pd.testing.assert_series_equal(scan.attribute_supports, ctx.attribute_supports, rtol=1e-9)
    for mincount in 0, 40, 601:
        assert scan.lattice(mincount=mincount) == ctx.lattice(mincount=mincount)
    assert scan.largest_iceberg(20) == ctx.largest_iceberg(20)
    assert_same(
        *(each.select("age > 40", having="votes").project("school") for each in (scan, ctx))
    )
    assert_same(scan.select("age > 400"), ctx.select("age > 400"))


def test_a_threshold_is_exact_over_batches(tmp_path):
    table = pd.DataFrame({"a": [True] * 300 + [False] * 100, "w": [0.1] * 300 + [0.7] * 100})
    scan, _ = both(table, tmp_path / "t.parquet")
    assert scan.lattice(0.3).supports.tolist() == [1, 0.3]


def test_findings_and_comparisons(tmp_path):
    scan, ctx = both(survey("thirds, some 0"), tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(scan.compare("votes"), ctx.compare("votes"))
    found, expected = scan.findings("votes"), ctx.findings("votes")
    pd.testing.assert_frame_equal(found.to_dataframe(), expected.to_dataframe())
    assert found.lattice() == expected.lattice()
    assert found.lattice().supports[1] == pytest.approx(found[0].support)
    assert "weighted rows" in repr(scan)
    assert any("with weights= of 0" in note for note in scan.notes)


def test_dask():
    table = survey("thirds, some 0")
    scan = fca.scan(pytest.importorskip("dask.dataframe").from_pandas(table, 3), weights="w")
    assert_same(scan, fca.Context.from_dataframe(table, weights="w"))


def test_decimal_commas(tmp_path):
    survey().to_csv(path := tmp_path / "t.csv", sep=";", decimal=",", index=False)
    assert_same(fca.scan(path, weights="w"), fca.Context.from_dataframe(survey(), weights="w"))


@pytest.mark.parametrize(("cell", "said"), [(-1, "has '-1'"), (None, "has none")])
@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_a_late_bad_weight_is_an_error(tmp_path, name, cell, said):
    table = survey()
    table.loc[590, "w"] = cell
    with pytest.raises(ValueError, match=said):
        both(table, tmp_path / name)


def test_no_weights_to_go_by(tmp_path):
    with pytest.raises(ValueError, match="all of 'w' is 0"):
        both(survey().assign(w=0), tmp_path / "t.csv")
    with pytest.raises(ValueError, match="'wt'"):
        fca.scan(tmp_path / "t.csv", weights="wt")
