"""Tables and baskets to contexts, beside pandas. Both use all cores where they can.

Each table has a million rows and 20 columns. "Words" are six short texts a column, held as
pandas' strings, as categoricals, or as Python objects. "Mixed" has ten such columns, five of a few
whole numbers and five of reals. ``get_dummies`` is given the whole numbers too, and the reals
after ``qcut`` into quartiles, which is in its time. ``read_csv`` only parses; our time includes
the scaling. The order lines are ten to an order, over 200 items.
Times are the least of at least three runs. Growth compares a tenth of the rows with
all of them; memory is the peak of Python's and numpy's allocations plus that of Arrow's.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fca_explore as fca
from benchmarks.harness import best_of, in_fresh_python, ms, print_table, ratio

_ROWS = 1_000_000
_WORDS = pd.array(["red", "green", "blue", "yellow", "violet", "black"], "str")
_PEAK = """
import tracemalloc, pyarrow, fca_explore as fca
fca.read_context({warm!r})
tracemalloc.start()
fca.read_context({path!r})
print(tracemalloc.get_traced_memory()[1] + pyarrow.default_memory_pool().max_memory())
"""


def _table(n_words: int) -> pd.DataFrame:
    rng, n_others = np.random.default_rng(0), (20 - n_words) // 2
    columns = [_WORDS.take(rng.integers(0, 6, _ROWS)) for _ in range(n_words)]
    columns += [rng.integers(0, 6, _ROWS) for _ in range(n_others)]
    columns += [rng.normal(50, 10, _ROWS).round(4) for _ in range(n_others)]
    return pd.DataFrame({f"c{place}": cells for place, cells in enumerate(columns)})


def _dummies(table: pd.DataFrame) -> pd.DataFrame:
    cut = {name: pd.qcut(cells, 4) for name, cells in table.select_dtypes("float").items()}
    return pd.get_dummies(table.assign(**cut), columns=table.columns)


def _from_memory(name: str, table: pd.DataFrame) -> list[Any]:
    ours, context = best_of(partial(fca.Context.from_dataframe, table))
    peer, dummies = best_of(partial(_dummies, table))
    assert (context.shape, context.n_crosses) == (dummies.shape, dummies.to_numpy().sum())
    return [f"DataFrame, {name}", ms(ours), f"get_dummies {ms(peer)}", ratio(peer, ours)]


def _from_file(name: str, path: Path) -> list[Any]:
    ours, context = best_of(partial(fca.read_context, path))
    peer, table = best_of(partial(pd.read_csv, path))
    assert context.shape[0] == len(table)
    return [f"CSV, {name}", ms(ours), f"read_csv {ms(peer)}", ratio(peer, ours)]


def _from_order_lines() -> list[Any]:
    rng = np.random.default_rng(0)
    lines = pd.DataFrame({"order": np.arange(_ROWS) // 10, "item": rng.integers(0, 200, _ROWS)})
    ours, context = best_of(partial(fca.Context.from_dataframe, lines))
    peer, counts = best_of(partial(pd.crosstab, lines["order"], lines["item"]))
    assert context.n_crosses == np.count_nonzero(counts)
    return ["DataFrame, order lines", ms(ours), f"crosstab {ms(peer)}", ratio(peer, ours)]


def _save(table: pd.DataFrame, path: Path) -> Path:
    import pyarrow as pa
    from pyarrow import csv

    with path.open("wb") as file:
        file.write(f"{','.join(table.columns)}\n".encode())
        options = csv.WriteOptions(include_header=False, quoting_style="none")
        csv.write_csv(pa.Table.from_pandas(table), file, options)
    return path


def _save_baskets(n_baskets: int, path: Path) -> Path:
    rng = np.random.default_rng(0)
    sizes = rng.geometric(0.1, n_baskets)
    baskets = np.split(rng.integers(0, 20_000, sizes.sum()), np.cumsum(sizes)[:-1])
    path.write_text("".join(" ".join(map(str, basket.tolist())) + "\n" for basket in baskets))
    return path


def _growth(name: str, small: Path, large: Path) -> list[Any]:
    times = [best_of(partial(fca.read_context, path))[0] for path in (small, large)]
    row = [name, *map(ms, times), ratio(times[1], times[0])]
    jobs = (_PEAK.format(warm=str(small), path=str(path)) for path in (small, large))
    peaks = [int(in_fresh_python(job)[1]) / 2**20 for job in jobs]
    return [*row, *(f"{peak:,.0f} MB" for peak in peaks), ratio(peaks[1], peaks[0])]


def run(files: list[Path]) -> None:
    words, mixed = _table(20), _table(10)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large = _save(words, folder / "words.csv")

        def speeds() -> Iterator[list[Any]]:
            yield _from_memory("words", words)
            yield _from_memory("categoricals", words.astype("category"))
            yield _from_memory("objects", words.astype("category").astype(object))
            yield _from_memory("mixed", mixed)
            yield _from_order_lines()
            yield _from_file("words", large)
            yield _from_file("mixed", _save(mixed, folder / "mixed.csv"))
            yield from (_from_file(file.name, file) for file in files if file.suffix == ".csv")

        print_table(["workload", "fca-explore", "pandas", "speed-up"], speeds())
        baskets = [_save_baskets(n, folder / f"{n}.dat") for n in (10_000, 100_000)]
        print_table(
            ["growth", "a tenth", "all", "time", "a tenth", "all", "memory"],
            [
                _growth("CSV, words", _save(words[: _ROWS // 10], folder / "tenth.csv"), large),
                _growth("100,000 baskets over 20,000 items", *baskets),
            ],
        )
