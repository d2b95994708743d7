"""The longest that each long call goes without hearing Interrupt.

A timer signal is set again each time Python handles it, so the longest gap between two is the
longest that a KeyboardInterrupt could have waited. A call is stopped after three seconds; the time
that it then takes to return counts too. This needs a POSIX system.
"""

import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fca_explore as fca
from benchmarks import workloads
from benchmarks.harness import ms, print_table, random_context

_TICK, _PATIENCE = 0.01, 3.0


def _deafness(job: Callable[[], Any]) -> tuple[float, float]:
    """How long a job ran, and its longest gap."""
    beats = [time.perf_counter()]

    def beat(*_: object) -> None:
        beats.append(time.perf_counter())
        if beats[-1] - beats[0] > _PATIENCE:
            raise KeyboardInterrupt
        signal.setitimer(signal.ITIMER_REAL, _TICK)

    signal.signal(signal.SIGALRM, beat)
    signal.setitimer(signal.ITIMER_REAL, _TICK)
    with suppress(KeyboardInterrupt, fca.LimitError):
        job()
    signal.setitimer(signal.ITIMER_REAL, 0)
    beats.append(time.perf_counter())
    return beats[-1] - beats[0], np.diff(beats).max()


def _jobs(folder: Path, n: int, n_rows: int) -> Iterator[tuple[str, Callable[[], Any]]]:
    context, table = random_context(n, n, 0.6), workloads.correlated_table(n_rows)
    lattice = context.lattice()
    wide = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (30 * n, n // 2)))
    table.to_parquet(folder / "table.parquet")
    yield "`lattice`", random_context(2 * n - 20, 2 * n - 20, 0.5).lattice
    for name in "titanic", "next_closure", "nourine_raynaud":
        yield f"`lattice`, {name}", lambda name=name: context.lattice(algorithm=name)
    yield "`edges`", lambda: lattice.edges
    yield "`project`", lambda: lattice.project(context.attributes[3:])
    yield "`select`", lambda: lattice.select(objects=context.objects[3:], method="lattice")
    yield "`canonical_basis`", context.canonical_basis
    yield "`luxenburger_basis`", lattice.luxenburger_basis
    yield "`rules`", lambda: lattice.iceberg(0.12).rules(0.5)
    yield "`itemsets`", lambda: lattice.iceberg(0.08).itemsets()
    yield "`stability`", lattice.stability
    yield "`to_dataframe`", lattice.to_dataframe
    yield "`to_networkx`", lambda: lattice.iceberg(0.12).to_networkx()
    yield "`save`", lambda: lattice.save(folder / "lattice.fca")
    yield "`draw`", lambda: lattice.largest_iceberg(n * n // 2).draw()
    yield "`functional_dependencies`", lambda: fca.functional_dependencies(wide)
    yield "`from_dataframe`", lambda: fca.Context.from_dataframe(table).lattice(0.001)
    yield "`scan`", lambda: fca.scan(folder / "table.parquet").lattice(0.001)


def run(files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for _, job in _jobs(Path(folder), 20, 200_000):
            _deafness(job)  # loads the kernels
        rows = (
            (name, *map(ms, _deafness(job))) for name, job in _jobs(Path(folder), 62, 5 * 10**6)
        )
        print_table(["call", "ran for", "longest gap"], rows)
