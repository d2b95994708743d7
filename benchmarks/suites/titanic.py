"""Table 3 of the TITANIC paper repeated, on whole lattices and one thread, and TITANIC beside odis.

The paper's "Mushrooms" are the first 15 columns. Its Internet data is not at hand: a random
context of that shape and about as many concepts stands in for it. A pass is one reading of the
data: TITANIC makes one for each level, and Next-Closure one for each closure that it tries. Both
are compiled, work on bitsets in memory, and are timed at their best of at least three runs. Each
file given is measured as "Mushrooms" is, by its first 15 columns and first rows.
"""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table, random_context, ratio
from benchmarks.odis_peer import numbered, odis_context
from fca_explore.algorithms.next_closure import context_attempts
from fca_explore.algorithms.titanic_lattice import count_rows, titanic_concepts
from fca_explore.core.concepts import frequent_attributes


def _first_rows(name: str, context: fca.Context, sizes: list[int]) -> Iterator[Any]:
    for size in sizes:
        yield name, fca.Context(context.to_sparse()[:size])


def _passes(context: fca.Context) -> tuple[int, int]:
    incidence, levels = context._data.incidence, []
    bits = frequent_attributes(incidence.counts, 0)
    rows = incidence.packed_rows(bits)

    def weigh(candidates: np.ndarray) -> np.ndarray:
        levels.append(len(candidates))
        return count_rows(candidates, rows)

    titanic_concepts(weigh, bits, context.shape, 0, 2**31)
    tried = sum(len(notes) for _, notes in context_attempts(incidence, bits[::-1], 0, True))
    return tried, len(levels)


def _compare(name: str, context: fca.Context) -> list[Any]:
    lectic, expected = best_of(partial(context.lattice, algorithm="next_closure"))
    levelwise, lattice = best_of(partial(context.lattice, algorithm="titanic"))
    assert lattice == expected == context.lattice(), f"the algorithms differ on {name}"
    times = ms(lectic), ms(levelwise), ratio(lectic, levelwise)
    return [name, *context.shape, len(lattice), *times, *_passes(context)]


def _beside_odis(context: fca.Context, count: int) -> list[Any]:
    import odis

    ours, lattice = best_of(partial(context.lattice, mincount=count, algorithm="titanic"))
    peer, concepts = best_of(partial(odis.Titanic().enumerate, odis_context(context), count))
    assert {frozenset(c.intent) for c in concepts} == {
        numbered(context, i) for i in lattice.intents
    }
    return [f"Mushroom, count {count}", len(lattice), ms(ours), ms(peer), ratio(peer, ours)]


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    mushroom = fca.datasets.load("mushroom")
    stand_in = random_context(10_000, 141, 0.046)
    workloads = [*_first_rows("random, density 0.046", stand_in, [1000, 2000, 5000, 7500, 10_000])]
    for name, table in ("Mushrooms", mushroom), *((p.name, fca.read_context(p)) for p in files):
        if table.columns:
            sizes = [size for size in (2500, 5000) if size < table.shape[0]] + [table.shape[0]]
            workloads += _first_rows(name, table.project(list(table.columns)[:15]), sizes)
    header = ["data", "objects", "attributes", "concepts", "Next-Closure", "TITANIC", "gain"]
    print_table(
        [*header, "passes, Next-Closure", "passes, TITANIC"],
        (_compare(*workload) for workload in [*workloads, ("all of Mushroom", mushroom)]),
    )
    if not find_spec("odis"):
        print("\nodis is not installed: pip install --group peers")
        return
    header = ["workload", "concepts", "TITANIC", "odis's TITANIC", "vs odis"]
    print_table(header, [_beside_odis(mushroom, 842)])
