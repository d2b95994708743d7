"""The AOC-poset with its edges, factors, the direct basis, shuffling, and a lattice's properties.

The goal on Mushroom is that the AOC-poset and the factors each take at most three times as long as
the whole lattice with its edges. A call that is refused shows the time until then.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table

JOBS: dict[str, Callable[[fca.Context], object]] = {
    "lattice with edges": lambda ctx: ctx.lattice().edges,
    "AOC-poset": lambda ctx: ctx.aoc_poset().edges,
    "factors": lambda ctx: ctx.factors().edges,
    "direct basis": lambda ctx: ctx.direct_basis(),
    "shuffled": lambda ctx: ctx.shuffled(),
    "properties, with mining": lambda ctx: ctx.lattice().properties(),
    "ten most stable at 10 %": lambda ctx: ctx.lattice(0.1).most_stable(10),
}


def _timed(job: Callable[[fca.Context], object], ctx: fca.Context) -> str:
    def refused() -> bool:
        try:
            job(ctx)
        except fca.LimitError:
            return True
        return False

    seconds, was_refused = best_of(refused, 1, 0.5)
    return f"refused in {ms(seconds)}" if was_refused else ms(seconds)


def _rows(contexts: dict[str, fca.Context]) -> Iterator[list[str]]:
    for name, job in JOBS.items():
        job(fca.datasets.load("zoo"))  # compile
        yield [name, *(_timed(job, ctx) for ctx in contexts.values())]


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    contexts = {
        "Mushroom": fca.datasets.load("mushroom"),
        "wide: 200 x 3,000": fca.random_context(200, 3000, 0.03),
        "tall: 500,000 x 14": fca.random_context(500_000, 14, 0.3),
    }
    contexts |= {file.name: fca.read_context(file) for file in files}
    print_table(["call", *contexts], _rows(contexts))
