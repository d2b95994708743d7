"""Tables and checks that the tests of scans share."""

import numpy as np
import pandas as pd
import pytest

from fca_explore.streaming import csv_file, stream, tallies


@pytest.fixture
def small_batches(monkeypatch):
    """A few hundred rows then meet everything that a billion rows would."""
    monkeypatch.setattr(stream, "BATCH_ROWS", 128)
    monkeypatch.setattr(tallies, "MANY_NUMBERS", 40)
    monkeypatch.setattr(tallies, "MANY_VALUES", 150)
    monkeypatch.setattr(tallies, "BUCKETS", 16)
    monkeypatch.setattr(csv_file, "HEAD_BYTES", 8000)
    monkeypatch.setattr(csv_file, "BLOCK_BYTES", 20_000)


def mixed_table(n_rows=600, seed=0):
    """Every kind of column, with gaps, and with values that only the last rows have."""
    rng = np.random.default_rng(seed)

    def gaps(cells):
        return pd.Series(cells).mask(rng.random(n_rows) < 0.1)

    late = np.arange(n_rows) >= n_rows - 5
    sizes = pd.CategoricalDtype(["S", "M", "L", "XL"], ordered=True)
    return pd.DataFrame(
        {
            "id": np.arange(n_rows) + 7,
            "cap color": gaps(np.where(late, "ämber", rng.choice(["red", "tan", 'a,"b"'], n_rows))),
            "legs": pd.Series(rng.choice([0, 2, 4], n_rows)).mask(late),
            "size": pd.Series(rng.choice(["S", "M", "L"], n_rows)).astype(sizes),
            "kind": pd.Categorical(rng.choice(["z", "a"], n_rows), ["z", "never", "a"]),
            "swims": rng.random(n_rows) < 0.7,
            "answer": np.where(late, "maybe", rng.choice(["yes", "no"], n_rows)),
            "weight": gaps(np.sort(rng.lognormal(3, 1, n_rows))),
            "age": rng.integers(0, 35, n_rows),
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n_rows) * 41, "h"),
            "tags": [";".join(rng.choice(list("pqrstuvw"), 3)) for _ in range(n_rows)],
            "remark": [f"line\nnumber {'abcdefghij'[k % 10]}x{k}y" for k in range(n_rows)],
        }
    )


def assert_same(scan, ctx, minsupp=0.15):
    assert scan.attributes == ctx.attributes
    assert scan.shape == ctx.shape
    assert scan.attribute_counts.tolist() == ctx.attribute_counts.tolist()
    found, expected = scan.lattice(minsupp), ctx.lattice(minsupp)
    assert found == expected
    assert (found.context, found.n_objects, found.minsupp) == (None, ctx.shape[0], minsupp)
