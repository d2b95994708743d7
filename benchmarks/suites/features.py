"""Every everyday call, as a function, in the explorer and as a command, on each shape of data.

Each lattice is the largest iceberg of at most 50,000 concepts; pictures and rule bases take its
top 100. Explorer times are the kernel's share of an event; the ``explorer`` suite adds the browser.
A tick and a zoom include choosing a new threshold. The command's time includes
the start of Python.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

import fca_explore as fca
from benchmarks import workloads
from benchmarks.harness import best_of, ms, print_table, random_context

Job = tuple[str, Callable[[], Any]]


def _contexts(files: list[Path]) -> dict[str, fca.Context]:
    rows = np.random.default_rng(1).random((60, 40)) < 0.5
    return {
        "small": fca.datasets.load("zoo"),
        "dense": workloads.dense(3000, 40, seed=1),
        "sparse": workloads.baskets(100_000, 20_000, seed=1),
        "tall": fca.Context.from_dataframe(workloads.correlated_table(10**6, seed=1)),
        "wide": random_context(350, 12_000, 0.02, seed=1),
        "duplicated": fca.Context(np.tile(rows, (2000, 3))),
    } | {path.name: fca.read_context(path) for path in files}


def _functions(context: fca.Context, lattice: fca.Lattice, file: Path) -> Iterator[Job]:
    top, ranked = lattice.largest_iceberg(100), context.attribute_counts.nlargest(30).index
    yield "show the context", context._repr_html_
    yield "`lattice`", lambda: context.lattice(mincount=lattice.mincount)
    yield "`lattice` and `edges`", lambda: context.lattice(mincount=lattice.mincount).edges
    yield "show the lattice", lattice._repr_html_
    yield "`to_dataframe`", lattice.to_dataframe
    yield "iterate, with counts", lambda: sum(concept.count for concept in lattice)
    yield "iterate, with intents", lambda: sum(len(concept.intent) for concept in lattice)
    yield "`to_networkx`", lattice.to_networkx
    yield "`concept`", lambda: lattice.concept(lattice[-1].intent)
    yield "`extent`", lambda: lattice[-1].extent
    yield "`project`", lambda: lattice.project(ranked[::2])
    yield "`select`", lambda: top.select(having=ranked[-1])
    yield "Luxenburger table", lambda: lattice.luxenburger_basis(0.5).to_dataframe()
    yield "`canonical_basis`", top.canonical_basis
    yield "`draw`", lambda: top.draw(0.9).to_svg()
    yield "`draw_nested`", lambda: top.draw_nested().to_svg()
    yield "`draw_neighbourhood`", lambda: lattice.draw_neighbourhood(len(lattice) // 2).to_svg()
    yield "`save`", lambda: lattice.save(file)
    yield "`load_lattice`", lambda: fca.load_lattice(file)


def _explorer(context: fca.Context, lattice: fca.Lattice) -> Iterator[Job]:
    yield "explorer: open", lambda: fca.explore(context).close()
    ex = fca.explore(context)
    # Each event differs from the last, and the attributes are ones that show.
    counts = context.attribute_counts
    shown = counts[counts < context.shape[0]].nlargest(8).index
    low = lattice.largest_iceberg(60).minsupp
    for name, trait, values in (
        ("tick", "attributes", [set(context.attributes) - {name} for name in shown]),
        ("zoom", "having", [[name] for name in shown]),
        ("slide", "minsupp", [low, min(1.1 * low, 1)]),
    ):
        endless = cycle(values)
        yield f"explorer: {name}", lambda t=trait, v=endless: setattr(ex, t, next(v))
        ex.attributes = ex.having = None

    def to_zero() -> None:
        fca.explore(context, 0).close()

    yield "explorer: open at support 0", to_zero


def _command(lattice: fca.Lattice, file: Path) -> Iterator[Job]:
    least = str(lattice.largest_iceberg(100).mincount)
    words = ["draw", file, "--mincount", least, "-o", file.with_suffix(".svg")]
    command = [sys.executable, "-m", "fca_explore", *words]
    yield "`fca-explore draw`", lambda: subprocess.run(command, check=True, capture_output=True)


def run(files: list[Path]) -> None:
    contexts, rows = _contexts(files), {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "lattice.fca"
        for context in contexts.values():
            lattice = context.largest_iceberg(50_000)
            rows.setdefault("objects", []).append(context.shape[0])
            rows.setdefault("attributes", []).append(context.shape[1])
            rows.setdefault("concepts", []).append(len(lattice))
            for jobs in (
                _functions(context, lattice, file),
                _explorer(context, lattice),
                _command(lattice, file),
            ):
                for name, job in jobs:
                    rows.setdefault(name, []).append(ms(best_of(job, runs=1, budget=0.15)[0]))
    print_table(["", *contexts], ([name, *cells] for name, cells in rows.items()))
