import os
import signal
from contextlib import suppress

import dask.dataframe as dd
import pytest
from distributed import Client, LocalCluster

import fca_explore as fca
from fca_explore.streaming import dask_stream

from scans import assert_same, mixed_table, small_batches  # noqa: F401


@pytest.fixture(scope="module")
def table():
    return mixed_table()


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as running:
        yield running


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        connected.wait_for_workers(2, timeout=60)
        yield connected


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("memory", [0, 1 << 20])
def test_without_a_cluster(table, memory):
    frame = dd.from_pandas(table, npartitions=3)
    scan = fca.scan(frame[frame["id"] > 250], memory=memory)  # the first partition is empty
    ctx = fca.Context.from_dataframe(table[table["id"] > 250])
    assert_same(scan, ctx, 0.3)
    assert_same(scan.select("age > 9"), ctx.select("age > 9"), 0.3)


@pytest.mark.usefixtures("small_batches")
def test_on_a_cluster(client, table, tmp_path):
    dd.from_pandas(table, npartitions=4).to_parquet(tmp_path, write_index=False)
    scan, ctx = fca.scan(dd.read_parquet(tmp_path)), fca.Context.from_dataframe(table)
    assert_same(scan, ctx)
    least = 9  # noqa: F841
    assert_same(scan.select("age > @least"), ctx.select("age > @least"))
    with pytest.raises(ValueError, match="no column 'agee'"):
        scan.select("agee > 3")
    assert_same(scan, ctx, 0.1)


@pytest.mark.parametrize("memory", [0, 1 << 20], ids=["in a level of TITANIC", "while reducing"])
def test_a_worker_is_killed_mid_run(client, table, tmp_path, memory, monkeypatch):
    fuse = tmp_path / "fuse"

    def die_once(job, headers, first, part):
        if part.index[0] == 300:
            with suppress(FileNotFoundError):
                fuse.unlink()
                os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        return dask_stream._on_partition(job, headers, first, part)  # not patched in a worker

    scan = fca.scan(dd.from_pandas(table, npartitions=8), memory=memory)
    workers = set(client.run(os.getpid).values())
    # Tasks of a pass that the survey gave up may still run. Only those of later passes can kill,
    # and such a pass cannot end before the scheduler has seen the death.
    monkeypatch.setattr(dask_stream, "_on_partition", die_once)
    fuse.touch()
    assert scan.lattice(0.4) == fca.Context.from_dataframe(table).lattice(0.4)
    assert not fuse.exists()
    client.wait_for_workers(2, timeout=60)
    assert len(workers & set(client.run(os.getpid).values())) == 1
