"""From a click on a cross to the painted result, in real JupyterLab and headless Chromium.

The contexts are random, 20 x 20. The clock starts when the page gets the press of the button, on
which the table acts. It is read after the first frame that holds the new cross, and after the first
that holds the new diagram, which is sent after the table and the implications. Browser, server and
kernel share the machine's cores, and Chromium paints without a GPU.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.harness import ms, print_table

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from lab import chromium, jupyterlab

_WATCH = """() => {
  let start = 0;
  addEventListener("mousedown", (e) => (start = e.timeStamp), { capture: true, once: true });
  const painted = (selector, subtree) => new Promise((resolve) => {
    const done = () => resolve((performance.now() - start) / 1000);
    const afterFrame = () => requestAnimationFrame(() => setTimeout(done));
    const observer = new MutationObserver(() => (observer.disconnect(), afterFrame()));
    observer.observe(document.querySelector(selector), { childList: true, subtree });
  });
  window.painted = Promise.all([painted(".fca-grid", true), painted(".fca-stage", false)]);
}"""
_CLICKS = 20
_SETUP = """import numpy as np
def random(density): return fca.Context(np.random.default_rng(0).random((20, 20)) < density)
fca.edit(random(0.1)).toggle("0", "0")  # loads the kernels
ed = fca.edit(); ed"""


def _measure(notebook: Any) -> Iterator[list[Any]]:
    page = notebook.page
    for density in 0.1, 0.2, 0.3, 0.5, 0.7:
        notebook.evaluate(f"setattr(ed, 'context', random({density}))")
        sizes = notebook.evaluate("(len(ed.lattice), len(ed.diagram.lattice))")
        times = []
        # Each cross is clicked twice, which keeps the density.
        for cell in np.random.default_rng(1).integers(400, size=_CLICKS // 2).repeat(2).tolist():
            page.wait_for_timeout(330)  # the last glide ends
            page.evaluate(_WATCH)
            page.locator(".fca-grid td").nth(cell).click()
            times.append(page.evaluate("window.painted"))
        table, whole = zip(*times, strict=True)
        yield [density, *sizes, ms(median(table)), ms(median(whole)), ms(max(whole))]


def run(files: list[Path]) -> None:
    header = ["density", "concepts", "drawn", "table, median", "all, median", "all, slowest"]
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, Path(folder)) as lab,
        lab.run(_SETUP) as notebook,
    ):
        print_table(header, _measure(notebook))
