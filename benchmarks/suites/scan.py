"""An iceberg at minsupp 5 % from Parquet files, beside pyarrow merely reading them once.

The table has 12 categorical columns, pyarrow's fastest case; each cell follows its row's hidden
group four times out of five. The files are written to a temporary folder, and so are in the page
cache. A scan is timed from opening the files to the finished lattice, in a new process whose
peak memory is reported. pyarrow's time is the least of its ways to stream all batches. Dask
workers are processes with one thread each. All lattices of one size are checked to be equal, the
smallest also to the one from memory. The weighted files have a column of real weights as well.
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

import fca_explore as fca
from benchmarks.harness import best_of, in_fresh_python, ms, print_table, ratio

ROWS = 100_000_000
_FILES, _COLUMNS, _MINSUPP = 100, 12, 0.05
_SCAN = """
import json, resource, sys, time
import fca_explore as fca
fca.scan({files}[0], weights={weights!r}).lattice({minsupp})
start = time.perf_counter()
scan = fca.scan({files}, weights={weights!r})
lattice = scan.lattice({minsupp})
seconds = time.perf_counter() - start
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
lattice.save({saved!r})
print(json.dumps([seconds, peak, scan.passes]))
"""


def _write(folder: Path) -> list[str]:
    size, words = ROWS // _FILES, pa.array(list("abcdef"))
    usual = [np.random.default_rng(column).integers(0, 6, (8, 1)) for column in range(_COLUMNS)]
    # Of 30 equally likely draws, 24 give the group's usual value, and 6 give one value each.
    draws = [np.hstack([u.repeat(24, 1), np.indices((8, 6))[1]]).astype(np.int8) for u in usual]
    for number in range(_FILES):
        rng = np.random.default_rng(number)
        group = 30 * rng.integers(0, 8, size, np.uint16)
        codes = (values.take(group + rng.integers(0, 30, size, np.uint16)) for values in draws)
        columns = {f"c{k}": pa.DictionaryArray.from_arrays(c, words) for k, c in enumerate(codes)}
        pq.write_table(pa.table(columns), folder / f"{number:03}.parquet")
    return sorted(map(str, folder.glob("*.parquet")))


def _weighted(files: list[str]) -> list[str]:
    for number, file in enumerate(files):
        table = pq.read_table(file)
        weights = np.random.default_rng(number).lognormal(size=len(table)).round(2) + 1
        pq.write_table(table.append_column("w", [weights]), f"{file}.weighted")
    return [f"{file}.weighted" for file in files]


def _read_once(files: list[str]) -> float:
    def by_file() -> int:
        return sum(len(b) for file in files for b in pq.ParquetFile(file).iter_batches(1 << 20))

    def as_dataset() -> int:
        return sum(map(len, ds.dataset(files).to_batches(batch_size=1 << 20)))

    return min(best_of(way, runs=1)[0] for way in (by_file, as_dataset))


def _scan(
    files: list[str], saved: Path, weights: str | None = None
) -> tuple[float, int, int, fca.Lattice]:
    job = _SCAN.format(files=files, minsupp=_MINSUPP, saved=str(saved), weights=weights)
    output = in_fresh_python(job)[1]
    return *json.loads(output), fca.load_lattice(saved)


def _on_dask(files: list[str], n_workers: int, expected: fca.Lattice) -> tuple[float, float]:
    """The seconds for the pass on the cluster, and for everything."""
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=n_workers, threads_per_worker=1, **local) as cluster,
        Client(cluster),
    ):
        fca.scan(dd.read_parquet(files[:6])).lattice(_MINSUPP)
        start = time.perf_counter()
        scan = fca.scan(dd.read_parquet(files))
        scanning = time.perf_counter() - start
        lattice = scan.lattice(_MINSUPP)
        seconds = time.perf_counter() - start
    assert lattice == expected
    return scanning, seconds


def run(files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        parts = _write(Path(name))
        sizes = {n: parts[:n] for n in (_FILES // 50, _FILES // 10, _FILES)}
        # The scans come first: a new process reports at least its parent's peak memory.
        saved, weighted = Path(name) / "lattice.fca", _weighted(parts[: _FILES // 10])
        scans = {n: _scan(some, saved) for n, some in sizes.items()}
        runs = [("", sizes[n], found) for n, found in scans.items()]
        runs += [(", weighted", some, _scan(some, saved, "w")) for some in (weighted[:1], weighted)]
        rows = []
        for kind, some, (seconds, peak, passes, lattice) in runs:
            reading, size = _read_once(some), f"{lattice.n_objects:,}{kind}"
            times = ms(seconds), ms(reading), ratio(seconds, reading)
            rows.append([size, len(lattice), passes, *times, f"{peak / 1e6:.0f} MB"])
        print_table(
            ["rows", "concepts", "passes", "scan", "reading", "scan / reading", "peak"], rows
        )
        sample = fca.Context.from_dataframe(pd.read_parquet(sizes[_FILES // 50]))
        assert sample.lattice(_MINSUPP) == scans[_FILES // 50][-1]
        one, two = (_on_dask(parts, n_workers, scans[_FILES][-1]) for n_workers in (1, 2))
        steps = zip(("the pass", "the pass and mining"), one, two, strict=True)
        print_table(
            [f"Dask, {ROWS:,} rows", "1 worker", "2 workers", "speed-up"],
            ([step, ms(slow), ms(fast), ratio(slow, fast)] for step, slow, fast in steps),
        )
