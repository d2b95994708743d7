"""Tables and baskets to contexts, beside pandas. Both use all cores where they can.

A tall table has a million rows and 20 columns, the wide one 1,000 rows and 1,500 columns, and the
workbook 5,000 rows and 20 columns. "Words" are six short texts a column, held as pandas' strings,
as categoricals, or as Python objects. "Mixed" has half such columns, a quarter of a few whole
numbers and a quarter of reals. ``get_dummies`` is given the whole numbers too, and the reals after
``qcut`` into quartiles, which is in its time. pandas' readers only parse; our time includes the
scaling. The order lines are ten to an order, over 200 items. The survey has five questions of
eight options, a column each, and five whose cells list options.
Times are the least of a few runs. Growth compares a tenth of the rows with all of them; memory is
the peak of Python's and numpy's allocations plus that of Arrow's.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import fca_explore as fca
from benchmarks.harness import best_of, in_fresh_python, ms, print_table, ratio

_ROWS = 1_000_000
_WORDS = pd.array(["red", "green", "blue", "yellow", "violet", "black"], "str")
_PEAK = """
import tracemalloc, pyarrow, fca_explore as fca
from functools import partial
read = partial(fca.read_context, **{options!r})
read({small!r})
tracemalloc.start()
for path in {small!r}, {large!r}:
    read(path)
    print(tracemalloc.get_traced_memory()[1] + pyarrow.default_memory_pool().max_memory())
"""


def _table(n_rows: int, n_columns: int, n_words: int) -> pd.DataFrame:
    rng, n_others = np.random.default_rng(0), (n_columns - n_words) // 2
    columns = [_WORDS.take(rng.integers(0, 6, n_rows)) for _ in range(n_words)]
    columns += [rng.integers(0, 6, n_rows) for _ in range(n_others)]
    columns += [rng.normal(50, 10, n_rows).round(4) for _ in range(n_others)]
    return pd.DataFrame({f"c{place}": cells for place, cells in enumerate(columns)})


def _order_lines(n_rows: int) -> pd.DataFrame:
    items = np.random.default_rng(0).integers(0, 200, n_rows)
    return pd.DataFrame({"order": np.arange(n_rows) // 10, "item": items})


def _survey(n_rows: int) -> pd.DataFrame:
    rng, options = np.random.default_rng(0), [f"Option {letter}" for letter in "ABCDEFGH"]
    lists = [", ".join(o for k, o in enumerate(options) if bits >> k & 1) for bits in range(256)]
    columns = {}
    for number in range(5):
        for option in options:
            ticks = pd.array(["", option], "str").take(rng.integers(0, 2, n_rows))
            columns[f"Question {number}? - {option}"] = ticks
        columns[f"List {number}"] = pd.array(lists, "str").take(rng.integers(0, 256, n_rows))
    return pd.DataFrame(columns)


def _dummies(table: pd.DataFrame) -> pd.DataFrame:
    cut = {name: pd.qcut(cells, 4) for name, cells in table.select_dtypes("float").items()}
    return pd.get_dummies(table.assign(**cut), columns=table.columns)


def _beside(name: str, ours: Callable[[], Any], peer: Callable[[], Any], of: str) -> list[Any]:
    (seconds, found), (its_seconds, table) = (best_of(job, 2, 0.5) for job in (ours, peer))
    assert found.shape[0] == len(table)
    ratios = ratio(seconds, its_seconds), ratio(its_seconds, seconds)
    return [name, ms(seconds), f"{of} {ms(its_seconds)}", *ratios]


def _from_memory(name: str, table: pd.DataFrame) -> list[Any]:
    ours = partial(fca.Context.from_dataframe, table)
    return _beside(f"DataFrame, {name}", ours, partial(_dummies, table), "get_dummies")


def _from_file(name: str, path: Path, read: Callable[[Path], Any] = fca.read_context) -> list[Any]:
    return _beside(name, partial(read, path), partial(pd.read_csv, path), "read_csv")


def _from_workbook(table: pd.DataFrame, path: Path) -> list[Any]:
    table.to_excel(path, index=False)
    peer = partial(pd.read_excel, path, engine="openpyxl")
    return _beside("workbook, mixed", partial(fca.read_context, path), peer, "read_excel")


def _from_order_lines(lines: pd.DataFrame) -> list[Any]:
    ours, peer = (
        partial(fca.Context.from_dataframe, lines),
        partial(pd.crosstab, lines["order"], lines["item"]),
    )
    return _beside(f"DataFrame, {len(lines):,} order lines", ours, peer, "crosstab")


def _save(table: pd.DataFrame, path: Path, quoting: str = "none") -> Path:
    with path.open("wb") as file:
        file.write(f"{','.join(table.columns)}\n".encode())
        options = csv.WriteOptions(include_header=False, quoting_style=quoting)
        csv.write_csv(pa.Table.from_pandas(table), file, options)
    return path


def _save_baskets(n_baskets: int, path: Path) -> Path:
    rng = np.random.default_rng(0)
    sizes = rng.geometric(0.1, n_baskets)
    baskets = np.split(rng.integers(0, 20_000, sizes.sum()), np.cumsum(sizes)[:-1])
    path.write_text("".join(" ".join(map(str, basket.tolist())) + "\n" for basket in baskets))
    return path


def _growth(name: str, small: Path, large: Path, **options: str) -> list[Any]:
    read = partial(fca.read_context, **options)
    times = [best_of(partial(read, path), 2, 0.3)[0] for path in (small, large)]
    row = [name, *map(ms, times), ratio(times[1], times[0])]
    job = _PEAK.format(options=options, small=str(small), large=str(large))
    peaks = [int(peak) / 2**20 for peak in in_fresh_python(job)[1].split()]
    return [*row, *(f"{peak:,.0f} MB" for peak in peaks), ratio(peaks[1], peaks[0])]


def _speeds(folder: Path, files: list[Path]) -> Iterator[list[Any]]:
    words, mixed = _table(_ROWS, 20, 20), _table(_ROWS, 20, 10)
    yield _from_file("tall CSV, words", _save(words, folder / "words.csv"))
    yield _from_file("tall CSV, mixed", _save(mixed, folder / "mixed.csv"))
    wide = _save(_table(1000, 1500, 750), folder / "wide.csv")
    yield _from_file("wide CSV, mixed", wide)
    yield _from_file("wide CSV, mixed, scanned", wide, fca.scan)
    yield _from_workbook(mixed[:5000], folder / "mixed.xlsx")
    yield from (_from_file(file.name, file) for file in files if file.suffix == ".csv")
    yield _from_memory("words", words)
    yield _from_memory("categoricals", categoricals := words.astype("category"))
    yield _from_memory("objects", categoricals.astype(object))
    yield _from_memory("mixed", mixed)
    yield _from_memory("mixed, 5,000 rows", mixed[:5000])
    yield _from_order_lines(_order_lines(_ROWS // 5))


def _growths(folder: Path) -> Iterator[list[Any]]:
    def saved(table: pd.DataFrame, quoting: str = "none") -> tuple[Path, Path]:
        tenth = _save(table[: len(table) // 10], folder / "tenth.csv", quoting)
        return tenth, _save(table, folder / "all.csv", quoting)

    weighted = _table(_ROWS // 2, 20, 20)
    weighted["w"] = np.random.default_rng(0).lognormal(size=len(weighted)).round(3) + 1
    yield _growth("500,000 weighted rows", *saved(weighted), weights="w")
    yield _growth("1,000,000 order lines", *saved(_order_lines(_ROWS)))
    yield _growth("a survey of 100,000", *saved(_survey(100_000), "needed"))
    baskets = (_save_baskets(n, folder / f"{n}.dat") for n in (10_000, 100_000))
    yield _growth("100,000 baskets over 20,000 items", *baskets)


def run(files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        header = ["workload", "fca-explore", "pandas", "ours / pandas", "speed-up"]
        print_table(header, _speeds(Path(name), files))
        header = ["growth", "a tenth", "all", "time", "a tenth", "all", "memory"]
        print_table(header, _growths(Path(name)))
