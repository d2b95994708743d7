"""Concepts beside pyfim, which only counts them. Both get their input ready-made.

Our times are the least of at least three runs. The peer's is that of its fastest algorithm among
fpgrowth, eclat and, up to 1,000 objects, ista; each runs three times, or twice if it is slow, or
once if it is far behind. "Edges" is mining plus the whole cover relation, on two threads, against
fpgrowth's counting. A refusal ends with ``LimitError`` and its suggested threshold.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import fca_explore as fca
from benchmarks import workloads
from benchmarks.harness import best_of, ms, print_table, random_context, ratio

_ISTA_OBJECTS = 1000
_BUDGET = 0.3
_FAR_BEHIND = 1.5


def _measure(fim: Any, name: str, context: fca.Context, count: int) -> list[Any]:
    matrix = context.to_sparse()
    rows = [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]
    mine = partial(context.lattice, mincount=count)
    fca.set_threads(1)
    one, lattice = best_of(mine, budget=_BUDGET)
    fca.set_threads(2)
    two = best_of(mine, budget=_BUDGET)[0]
    with_edges = best_of(lambda: mine().edges, budget=_BUDGET)[0]
    in_top = len(lattice.top.intent)
    peers: dict[str, float] = {}
    for peer in ["fpgrowth", "eclat", *["ista"] * (len(rows) <= _ISTA_OBJECTS)]:
        job = partial(getattr(fim, peer), rows, target="c", supp=-count, report="#")
        first, spectrum = best_of(job, runs=1, budget=0)
        behind = first > _FAR_BEHIND * min(peers.values(), default=first)
        peers[peer] = (
            first if behind else min(first, best_of(job, runs=1 + (first < _BUDGET), budget=0)[0])
        )
        found = sum(n for (size, _), n in dict(spectrum).items() if size > in_top)
        assert found + 1 == len(lattice), f"{peer} finds {found} + 1 concepts on {name}"
    best = min(peers, key=peers.__getitem__)
    return [
        name,
        len(lattice),
        ms(one),
        f"{best} {ms(peers[best])}",
        ratio(peers[best], one),
        ratio(peers["fpgrowth"], one),
        ratio(one, two),
        ms(with_edges),
        ratio(peers["fpgrowth"], with_edges),
    ]


def _refusal(n_objects: int, n_attributes: int, density: float) -> list[str]:
    context = random_context(n_objects, n_attributes, density)

    def refuse() -> None:
        with suppress(fca.LimitError):
            context.lattice()
            raise AssertionError("this lattice is within the limit")

    return [f"{n_objects:,} x {n_attributes:,}, {density}", ms(best_of(refuse, 1, 0)[0])]


def run(files: list[Path]) -> None:
    try:
        import fim
    except ImportError:
        print("pyfim is not installed: pip install --group peers")
        return
    header = ["workload", "concepts", "1 thread", "best of pyfim", "vs best", "vs fpgrowth"]
    print_table(
        [*header, "2 threads vs 1", "with edges", "edges vs fpgrowth"],
        (_measure(fim, *workload) for workload in workloads.mining(files)),
    )
    print_table(
        ["random context", "refusal"], [_refusal(1000, 2000, 0.1), _refusal(30, 10_000, 0.5)]
    )
