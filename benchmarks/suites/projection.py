"""The methods of projection, and selection beside mining afresh, on one thread.

The kept attributes and objects are drawn at random, three draws for each share; times are the
mean over the draws of the best run in 20 ms. The lattice and its edges exist beforehand, and
the result's edges are left aside. Memory is the peak that ``tracemalloc`` sees during one call.
"Afresh" selects from the context and mines that. The plot repeats Fig. 4 of Kwuida et al.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table, random_context, ratio

_SHARES = (10, 30, 50, 70, 90)
_METHODS = ("dfs", "bfs", "lbs", "bus", "ctx", "hash")
_PLOT = Path(__file__).parents[2] / "docs" / "images" / "projection-methods.svg"


def _seconds(job: Callable[[], Any]) -> float:
    return best_of(job, runs=1, budget=0.02)[0]


def _megabytes(job: Callable[[], fca.Lattice], expected: np.ndarray) -> float:
    tracemalloc.start()
    counts = job().counts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(np.sort(counts), expected)
    return peak / 1e6


def _draw(names: tuple[str, ...], share: int, seed: int) -> list[str]:
    size = round(len(names) * share / 100)
    return np.random.default_rng(seed).choice(names, size, replace=False).tolist()


def _measure(context: fca.Context, lattice: fca.Lattice, share: int, seed: int) -> dict[str, float]:
    kept, objects = _draw(context.attributes, share, seed), _draw(context.objects, share, seed)
    expected, found = np.sort(context.project(kept).lattice().counts), {}
    for method in _METHODS:
        job = partial(lattice.project, kept, method)
        found[f"{method} MB"], found[method] = _megabytes(job, expected), _seconds(job)
    found["select"] = _seconds(lambda: lattice.select(objects=objects))
    found["afresh"] = _seconds(lambda: context.select(objects=objects).lattice())
    return found


def _plot(results: dict[str, pd.DataFrame]) -> None:
    figure = Figure(figsize=(11, 6), layout="constrained")
    axes = figure.subplots(2, len(results), sharex=True, sharey="row")
    for (name, table), (time, memory) in zip(results.items(), axes.T, strict=True):
        for method, marker in zip(_METHODS, "osD^vx", strict=True):
            time.semilogy(table[method] * 1e3, marker=marker, label=method)
            memory.semilogy(table[f"{method} MB"], marker=marker)
        time.set_title(name, fontsize=10)
        memory.set(xlabel="attributes kept (%)", xticks=_SHARES)
    axes[0, 0].set_ylabel("time (ms)")
    axes[1, 0].set_ylabel("peak memory (MB)")
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right center")
    with rc_context({"svg.hashsalt": "fca", "svg.fonttype": "none"}):
        figure.savefig(_PLOT, metadata={"Date": None, "Creator": None})


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    contexts = {
        "Mushroom": fca.datasets.load("mushroom"),
        "random 0.5": random_context(50, 50, 0.5),
        "random 0.6": random_context(50, 50, 0.6),
    }
    results, rows = {}, []
    for name, context in contexts.items():
        lattice = context.lattice()
        assert lattice.top.children
        means = {
            share: pd.DataFrame(_measure(context, lattice, share, seed) for seed in range(3)).mean()
            for share in _SHARES
        }
        results[f"{name}, {len(lattice):,} concepts"] = pd.DataFrame(means).T
        for share, mean in means.items():
            times = (ms(mean[method]) for method in _METHODS)
            rows.append([name, f"{share} %", *times, ratio(mean["afresh"], mean["select"])])
    print_table(["data", "kept", *_METHODS, "select vs afresh"], rows)
    _plot(results)
