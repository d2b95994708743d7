"""Start-up, compiling, memory and growth.

Start-up is the wall time of a new Python, least of two runs. The modules are byte-compiled, as
pip leaves them. The first cell is the tour's. A newcomer's kernel cache is empty, and they run that
cell 10 s after the command starts. A feature's first use is the processor time of compiling what
it needs beyond that cell. Memory is the growth of the peak resident size after the import.
Growth is measured on one thread.
"""

import compileall
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from numba.core.caching import FunctionCache

import fca_explore as fca
from benchmarks import workloads
from benchmarks.harness import best_of, in_fresh_python, ms, print_table, random_context
from fca_explore.cli.first_uses import FIRST_USES

_IMPORT = "import fca_explore as fca"
_LOAD = f"{_IMPORT}\nctx = fca.datasets.load('mushroom')"
_DIAGRAM = f"{_LOAD}\nctx.lattice(minsupp=0.55).draw(minconf=0.95).to_svg()"
_MEMORY = f"""{_IMPORT}
def peak():
    return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])
imported = peak()
fca.datasets.load('mushroom').lattice().edges
print(peak() - imported)"""
_FIRST_CELL = f"{_LOAD}\nfca.explore(ctx, minsupp=0.7)"
_NEWCOMER = f"""import time
from benchmarks.harness import in_fresh_python
from fca_explore.cli import warm_up
with warm_up.in_background():
    time.sleep(10)
    print(in_fresh_python({_FIRST_CELL!r})[0])"""


def _cold(code: str) -> str:
    with tempfile.TemporaryDirectory() as cache:
        return in_fresh_python(code, os.environ | {"NUMBA_CACHE_DIR": cache})[1]


def _compiling(feature: str) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        FIRST_USES[feature]()
        times.append(time.process_time() - start)
    return times[0] - times[1]


def print_first_uses() -> None:
    """For a Python with an empty cache. Each feature has a fork to itself, which saves nothing."""
    first, *others = FIRST_USES
    times = [_compiling(first)]
    FunctionCache.save_overload = lambda *_: None
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        times += pool.map(_compiling, others, 1)
    print_table(["first use of", "compiles for"], zip(FIRST_USES, map(ms, times), strict=True))


def _start_up() -> Iterator[list[str]]:
    for name, code in (
        ("import", _IMPORT),
        ("first Mushroom diagram", _DIAGRAM),
        ("the first cell, on a later run", _FIRST_CELL),
    ):
        yield [name, ms(min(in_fresh_python(code)[0] for _ in range(2)))]
    yield ["the first cell of a newcomer", ms(float(_cold(_NEWCOMER)))]
    if sys.platform == "linux":
        megabytes = int(in_fresh_python(_MEMORY)[1]) * 1024 / 1e6
        yield ["whole Mushroom with edges, above the import", f"{megabytes:.0f} MB"]


def _by_rows() -> Iterator[list[object]]:
    for n_rows in 10**4, 10**5, 10**6, 10**7:
        table = workloads.correlated_table(n_rows)
        seconds, lattice = best_of(lambda t=table: fca.Context.from_dataframe(t).lattice(0.02), 1)
        yield [n_rows, len(lattice), ms(seconds)]


def _by_concepts() -> Iterator[list[object]]:
    for size in 28, 40, 55, 76:
        seconds, lattice = best_of(random_context(size, size, 0.6).lattice, 1)
        yield [f"{size} x {size}", len(lattice), f"{1e9 * seconds / len(lattice):.0f} ns"]


def run(files: list[Path]) -> None:
    compileall.compile_dir(Path(fca.__file__).parent, quiet=1)
    print_table(["what", "measured"], _start_up())
    if sys.platform == "linux":
        print(_cold(f"from {__name__} import print_first_uses; print_first_uses()"), end="")
    fca.set_threads(1)
    print_table(["rows of 12 columns", "concepts at 2 %", "DataFrame to lattice"], _by_rows())
    print_table(["random, density 0.6", "concepts", "time per concept"], _by_concepts())
