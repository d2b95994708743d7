"""Each kind of analysis on a usual table and on one ten times as long, on one thread.

The rows are Titanic's passengers, drawn again with noise. Rules are those of up to four attributes
at 5 %. Memory is the peak of what Python and numpy allocate on the longer table. The command's time
includes the start of Python.
"""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import fca_explore as fca
from benchmarks.harness import best_of, ms, print_table, ratio

SIZES = 20_000, 200_000


def _passengers(n_rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    columns = ["Survived", "Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]
    table = pd.read_csv(fca.datasets.path("titanic"), usecols=columns)
    table = table.sample(n_rows, replace=True, random_state=0, ignore_index=True)
    noise = {f"q{k}": rng.choice(["low", "usual", "high"], n_rows) for k in range(4)}
    return table.assign(Fare=(table["Fare"] + rng.random(n_rows)).round(2), **noise)


def _jobs(n_rows: int, folder: Path) -> dict[str, Callable[[], object]]:
    table = _passengers(n_rows)
    table.to_csv(file := folder / f"{n_rows}.csv", index=False)
    ctx, saved = fca.Context.from_dataframe(table), file.with_suffix(".fca")
    weighted = fca.Context.from_dataframe(table.assign(w=table["Fare"] + 1), weights="w")
    lattice, found = ctx.lattice(0.05), ctx.findings("Survived")
    rules = lattice.rules(0.8, max_size=4)

    def command(*words: str) -> object:
        return subprocess.check_output([sys.executable, "-m", "fca_explore", *words], cwd=folder)

    return {
        "`select` by a condition": lambda: ctx.select("Age < 18 or Fare / Pclass > 20"),
        "`findings`, drawn": lambda: ctx.findings("Survived").draw().to_svg(),
        "`findings`, as a table": lambda: ctx.findings("Fare").to_dataframe(),
        "an overview, drawn": lambda: ctx.findings().draw().to_svg(),
        "`membership`": lambda: found.membership(table),
        "`compare`": lambda: ctx.compare("Survived"),
        "`measure`": lambda: lattice.measure("Fare"),
        "rules for a conclusion": lambda: lattice.rules(0.5, conclusion="Survived").to_dataframe(),
        "`prune`": rules.prune,
        "`exceptions`": lambda: rules.exceptions(100),
        "`check`": lambda: ctx.check(rules),
        "rules as a workbook": lambda: rules.save(folder / "rules.xlsx"),
        "a weighted lattice": lambda: weighted.lattice(0.05),
        "weighted findings": lambda: weighted.findings("Survived"),
        "`save`": lambda: lattice.save(saved),
        "`load_lattice`": lambda: fca.load_lattice(saved),
        "`fca-explore draw`": lambda: command("draw", file.name, "--minsupp=0.3", "-o", "a.svg"),
        "`fca-explore report`": lambda: command("report", file.name, "--target=Survived"),
    }


def _rows(folder: Path) -> Iterator[list[str]]:
    usual, long = (_jobs(n_rows, folder) for n_rows in SIZES)
    for name, job in long.items():
        is_command = "fca-explore" in name
        short, ten = (best_of(each, 1 if is_command else 2, 0.1)[0] for each in (usual[name], job))
        peak = ""
        if not is_command:
            tracemalloc.start()
            job()
            peak = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
            tracemalloc.stop()
        yield [name, ms(short), ms(ten), ratio(ten, short), peak]


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        header = ["call", *(f"{size:,} rows" for size in SIZES), "growth", "memory"]
        print_table(header, _rows(Path(folder)))
