"""A small use of each feature, in the order in which a newcomer meets them.

Together they call every kernel.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import fca_explore as fca
from fca_explore.datasets import load, path
from fca_explore.scaling.column import LONG


def _iceberg() -> fca.Lattice:
    return load("mushroom").lattice(0.55)


def _long_table() -> pd.DataFrame:
    """Some kernels serve only tables of a million cells."""
    numbers = {f"number {k}": np.arange(LONG) % k for k in range(2, 11)}
    return pd.DataFrame(numbers).assign(words=lambda table: table["number 7"].astype(str) + " m")


def _explorer() -> None:
    explorer = fca.explore(load("mushroom"), 0.7)
    explorer.minsupp = 0.4
    explorer.close()


def _projection() -> None:
    _iceberg().project("veil color").draw_classes()
    _iceberg().select("habitat != 'urban'", minsupp=0.7).draw_classes()


def _traversals() -> None:
    for method in "dfs", "bfs":
        _iceberg().project("veil color", method)


def _weights() -> None:
    fca.read_context(path("titanic"), weights="Pclass").lattice(0.3).rules().to_dataframe()


def _scans() -> None:
    fca.scan(path("titanic")).lattice(0.3)
    with TemporaryDirectory() as folder:
        pd.read_csv(path("titanic")).to_parquet(file := Path(folder, "titanic.parquet"))
        fca.scan(file).lattice(0.3)


def _without_objects() -> None:
    fca.scan(path("zoo")).project(["hair", "legs"]).lattice().to_context()


def _mined_by(algorithm: str) -> object:
    return load("planets").lattice(algorithm=algorithm).edges


FIRST_USES: dict[str, Callable[[], object]] = {
    "the explorer": _explorer,
    "findings": lambda: load("titanic").findings("Survived").draw(),
    "an overview": lambda: load("titanic").findings().draw(),
    "rules": lambda: _iceberg().rules().prune().to_dataframe(),
    "the canonical basis": lambda: _iceberg().canonical_basis(),
    "projection and selection": _projection,
    "a nested diagram": lambda: _iceberg().draw_nested(),
    "a small lattice": lambda: load("planets").lattice().draw(),
    "baskets": lambda: load("groceries").lattice(0.002).edges,
    "a wide table": lambda: fca.random_context(20, 2000, 0.02).lattice(),
    "a target's colours": lambda: _iceberg().measure("class"),
    "a long table": lambda: fca.Context.from_dataframe(_long_table()).lattice(),
    "weights": _weights,
    "a scan": _scans,
    "a context from its lattice": _without_objects,
    "dependencies": lambda: fca.functional_dependencies(path("zoo")),
    "reducing": lambda: load("planets").reduce(),
    "stability": lambda: _iceberg().stability(),
    "factors": lambda: load("planets").factors(),
    "shuffling": lambda: load("planets").shuffled(),
    "the paper's traversals": _traversals,
    "Next-Closure": partial(_mined_by, "next_closure"),
    "TITANIC": partial(_mined_by, "titanic"),
    "dependencies by TITANIC": lambda: fca.functional_dependencies(
        load("planets"), algorithm="titanic"
    ),
    "Nourine-Raynaud": partial(_mined_by, "nourine_raynaud"),
}
