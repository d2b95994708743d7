"""How much findings explain, beside the peers of the ``findings`` suite.

The method was tuned on other tables: Titanic, Mushroom, a telephone company's churn, a survey of
non-voters, and twelve of R's data sets. *Explained* is the share of the target's variance on the
30 % of rows held out, by a least-squares fit on the groups; it is the mean of three splits.
*Overlap* is the mean, over groups, of the greatest Jaccard index with another.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import fca_explore as fca
from benchmarks.harness import print_table
from benchmarks.suites.findings import numbers, ours, subgroups, tables, tree


def explained(predicted: np.ndarray, y: np.ndarray) -> float:
    return 1 - float(np.mean((y - predicted) ** 2) / y.var())


def judged(groups: np.ndarray, y: np.ndarray, held: np.ndarray) -> tuple[float, float]:
    design = np.column_stack([np.ones(len(y)), groups])
    fit = np.linalg.lstsq(design[~held], y[~held])[0]
    common = design[:, 1:].T @ design[:, 1:]
    alike = common / (common.diagonal() + common.diagonal()[:, None] - common)
    np.fill_diagonal(alike, 0)
    return explained(design[held] @ fit, y[held]), alike.max(axis=1, initial=0).mean()


def quality(table: pd.DataFrame) -> np.ndarray:
    """Explained and overlap for findings and for pysubgroup; then the tree's."""
    y, found = table["y"].to_numpy(np.float64), []
    for seed in range(3):
        held = np.random.default_rng(seed).random(len(table)) < 0.3
        train = table[~held].reset_index(drop=True)
        found.append([*judged(ours(train).membership(table).to_numpy(), y, held)])
        plain = table.astype(dict.fromkeys(table.select_dtypes("str"), object))
        covers = np.column_stack([group.covers(plain) for group in subgroups(train)])
        model = tree(train)
        rest = numbers(table[held]).reindex(columns=model.feature_names_in_, fill_value=0)
        found[-1] += [*judged(covers, y, held), explained(model.predict(rest), y[held])]
    return np.mean(found, axis=0)


def false_alarms(table: pd.DataFrame, runs: int = 100) -> int:
    rng = np.random.default_rng(0)
    return sum(bool(ours(table.assign(y=rng.permutation(table["y"])))) for _ in range(runs))


def _rows() -> Iterator[list]:
    for name, table in tables():
        own, overlap, theirs, their_overlap, by_tree = quality(table)
        shares = (f"{figure:.3f}" for figure in (own, by_tree, theirs))
        yield [
            name,
            len(table),
            *shares,
            f"{overlap:.2f}, {their_overlap:.2f}",
            false_alarms(table),
        ]


def run(files: list[Path]) -> None:
    fca.set_threads(1)
    warnings.simplefilter("ignore")
    header = ["table", "rows", "explained", "tree", "pysubgroup", "overlap: ours, pysubgroup"]
    print_table([*header, "of 100 shuffles"], _rows())
