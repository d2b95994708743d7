"""Minimal functional dependencies beside Desbordante's HyFD, both on one thread.

Our time includes coding the DataFrame; HyFD's leaves out loading it. Ours is the least of at least
three runs, HyFD's is one run. The two sets of dependencies are checked to be equal. Repeated rows
are dropped first: with them, HyFD 2.5.0 gives six on Mushroom that are not minimal. Files are read
as tables.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table, ratio
from benchmarks.workloads import correlated_table


def _random(n_rows: int, n_columns: int, most_values: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    cells = rng.integers(0, np.geomspace(2, most_values, n_columns), (n_rows, n_columns))
    return pd.DataFrame(cells).add_prefix("c")


def _orders(n_rows: int) -> pd.DataFrame:
    """A join of orders with customers and products, four columns of each."""
    rng = np.random.default_rng(0)
    columns = {"order": np.arange(n_rows), "day": rng.integers(0, 365, n_rows)}
    for name, size in ("customer", 20_000), ("product", 3000):
        level = columns[name] = rng.integers(0, size, n_rows)
        for step in range(1, 5):
            level = columns[f"{name} {step}"] = rng.integers(0, size // 6**step, size)[level]
    return pd.DataFrame(columns)


def _tables(files: list[Path]) -> Iterator[tuple[str, Any]]:
    yield "Mushroom", fca.datasets.load("mushroom").table
    yield "Zoo", fca.datasets.load("zoo").table
    yield "random, wide", _random(100, 28, 30)
    yield "random", _random(8000, 16, 200)
    yield "correlated, tall", correlated_table(300_000)
    yield "orders, tall", _orders(300_000)
    yield from ((path.name, fca.read_context(path, kind="table").table) for path in files)


def _measure(hyfd: Any, name: str, table: pd.DataFrame) -> list[Any]:
    table = table.drop_duplicates()
    fca.set_threads(2)
    two = best_of(lambda: fca.functional_dependencies(table))[0]
    fca.set_threads(1)
    one, rules = best_of(lambda: fca.functional_dependencies(table))
    peer = hyfd()
    peer.load_data(table=table.apply(lambda cells: pd.factorize(cells)[0]).astype(str))
    start = time.perf_counter()
    peer.execute(threads=1)
    seconds = time.perf_counter() - start
    names = list(table.columns)
    theirs = {
        (tuple(names[k] for k in fd.lhs_indices), names[fd.rhs_index]) for fd in peer.get_fds()
    }
    assert theirs == {(rule.premise, *rule.conclusion) for rule in rules}, name
    shape = "{:,} x {}".format(*table.shape)
    return [name, shape, len(rules), ms(one), ms(seconds), ratio(seconds, one), ratio(one, two)]


def run(files: list[Path]) -> None:
    try:
        import desbordante
    except ImportError:
        print("Desbordante is not installed: pip install --group peers")
        return
    print_table(
        ["table", "size", "dependencies", "1 thread", "HyFD", "vs HyFD", "2 threads vs 1"],
        (_measure(desbordante.fd.algorithms.HyFD, *table) for table in _tables(files)),
    )
