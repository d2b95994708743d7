import builtins
import io
import os
import sys

import pytest

import fca_explore as fca
from fca_explore.core import threads

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")


@pytest.mark.parametrize(
    ("cgroup", "affinity", "expected"),
    [
        ({}, 64, 64),
        ({"cpu.max": "max 100000"}, 6, 6),
        ({"cpu.max": "250000 100000"}, 64, 3),
        ({"cpu.max": "50000 100000"}, 64, 1),
        ({"cpu.max": "800000 100000"}, 2, 2),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 64, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64, 64),
    ],
)
def test_the_default_respects_quota_and_affinity(cgroup, affinity, expected, monkeypatch, request):
    files = {f"/sys/fs/cgroup/{name}": text for name, text in cgroup.items()}
    exists, real_open = os.path.exists, open

    def fake_open(path, *args, **options):
        return io.StringIO(files[path]) if path in files else real_open(path, *args, **options)

    monkeypatch.setattr(builtins, "open", fake_open)
    monkeypatch.setattr(
        os.path, "exists", lambda path: path in files if "cgroup" in str(path) else exists(path)
    )
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(affinity)))
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    request.addfinalizer(threads._default_threads.cache_clear)
    threads._default_threads.cache_clear()
    fca.set_threads(7)
    assert threads.n_threads() == 7
    fca.set_threads(None)
    assert threads.n_threads() == expected

    monkeypatch.setenv("NUMBA_NUM_THREADS", "5")
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 5)
    threads._default_threads.cache_clear()
    assert threads.n_threads() == 5
