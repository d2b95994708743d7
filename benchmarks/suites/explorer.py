"""From an event in the browser to the painted picture, in real JupyterLab and headless Chromium.

The clock starts when the page gets the key or click, and stops after the first frame that holds the
new picture, so it covers the kernel, mining, layout, both messages and painting. The support slider
goes by arrow keys from 80 % to 34 % and back, and the findings slider from ten to one, to the last
and back, with a target and without. Ticks and zooms are also timed on a million rows and on 100,000
baskets, each for the first time. Browser, server and kernel share the machine's cores, and Chromium
paints without a GPU.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.harness import ms, print_table

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from lab import chromium, jupyterlab

_WATCH = """() => {
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("no new picture came")), 60000);
    let start = 0;
    for (const type of ["keydown", "click"]) {
      addEventListener(type, (event) => (start ||= event.timeStamp), { capture: true, once: true });
    }
    const stage = document.querySelector(".fca-stage");
    const nodes = () => stage.querySelectorAll(".fca-concept").length;
    const done = () => resolve([nodes(), (performance.now() - start) / 1000]);
    const afterFrame = () => requestAnimationFrame(() => setTimeout(done));
    const observer = new MutationObserver(() => (observer.disconnect(), afterFrame()));
    observer.observe(stage, { childList: true });
  });
}"""
_ROOT, _LAPTOP = Path(__file__).parents[2], (1366, 768)
_LARGE = {
    "a million rows": "fca.Context.from_dataframe(workloads.correlated_table(10**6, seed=2))",
    "100,000 baskets": "workloads.baskets(100_000, 20_000, seed=2)",
}
_SIZES = ((1, 32), (33, 100), (101, 300))


def repaint(page: Any, action: Callable[[], None], pause: int = 330) -> tuple[int, float]:
    """The number of concepts drawn after an action, and the seconds that it took."""
    page.wait_for_timeout(pause)  # the last glide ends
    page.evaluate(_WATCH)
    action()
    return tuple(page.evaluate("window.painted"))


def _rows(name: str, measured: list[tuple[int, float]]) -> Iterator[list[Any]]:
    for least, most in _SIZES:
        if times := [seconds for size, seconds in measured if least <= size <= most]:
            yield [name, f"{least} to {most}", len(times), ms(median(times)), ms(max(times))]


def _slide_findings(notebook: Any) -> list[tuple[int, float]]:
    handle = notebook.page.locator(".fca-k .noUi-handle")
    first, last = notebook.evaluate("(len(ex.findings), ex._sliders.number.max)")
    keys = (
        ["ArrowLeft"] * (first - 1) + ["ArrowRight"] * (last - 1) + ["ArrowLeft"] * (last - first)
    )
    return [repaint(notebook.page, partial(handle.press, key)) for key in keys]


def _measure(notebook: Any) -> Iterator[list[Any]]:
    page = notebook.page
    handle, sweep = page.locator(".fca-minsupp .noUi-handle"), []
    handle.focus()
    for key in ["ArrowLeft"] * 46 + ["ArrowRight"] * 46:
        sweep.append(repaint(page, partial(page.keyboard.press, key)))
    yield from _rows("slider", sweep)

    notebook.evaluate("setattr(ex, 'minsupp', 0.45)")
    page.get_by_role("button", name="Attributes", exact=True).click()
    columns = ["bruises", "gill size", "ring number", "veil color", "gill spacing", "class"]
    boxes = [
        page.locator(f"[data-action=tick_column][data-value='{column}']") for column in columns
    ]
    yield from _rows("tick", [repaint(page, box.click, 800) for box in boxes * 2])

    notebook.evaluate("setattr(ex, 'minsupp', 0.55)")
    page.get_by_role("button", name="Select", exact=True).click()
    box, typed = page.locator(".fca-where input"), []
    for habitat in "woods", "grasses", "paths", "urban", "leaves":
        for sign in "==", "!=":
            box.fill(f"habitat {sign} '{habitat}'")
            typed.append(repaint(page, partial(box.press, "Enter"), 800))
    yield from _rows("condition", typed)

    page.get_by_role("button", name="Select", exact=True).click()
    for name, target in ("findings slider", "class"), ("overview slider", None):
        traits = {"where": "", "minsupp": None, "target": target, "k": 10, "view": "findings"}
        notebook.evaluate(f"[setattr(ex, *trait) for trait in {traits}.items()]")
        yield from _rows(name, _slide_findings(notebook))


def _tick_and_zoom(notebook: Any, data: str) -> Iterator[list[Any]]:
    page, button = notebook.page, partial(notebook.page.get_by_role, "button", exact=True)
    names = notebook.evaluate("ex.lattice.attribute_counts.nlargest(7).index.tolist()")
    button(name="Attributes").click()
    ticks, zooms = [], []
    for name in names:
        page.get_by_placeholder("Search the attributes").fill(name)
        box = page.locator(f"[data-action=tick][data-value='{name}']")
        ticks.append(repaint(page, box.click, 800))
        notebook.evaluate("ex.undo()")
    for name in names:
        notebook.evaluate(f"ex.choose({name!r})")
        zooms.append(repaint(page, button(name="Zoom in on these objects").click, 800))
        notebook.evaluate("ex.undo()")
    yield from _rows(f"tick, {data}", ticks)
    yield from _rows(f"zoom, {data}", zooms)


def _events(lab: Any) -> Iterator[list[Any]]:
    with lab.run("ex = fca.explore('mushroom', 0.8); ex", size=_LAPTOP) as notebook:
        yield from _measure(notebook)
    imports = f"import sys; sys.path.append({str(_ROOT)!r}); from benchmarks import workloads"
    for name, data in _LARGE.items():
        with lab.run(imports, f"ex = fca.explore({data}); ex", size=_LAPTOP) as notebook:
            yield from _tick_and_zoom(notebook, name)


def run(files: list[Path]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, Path(folder)) as lab,
    ):
        print_table(["event", "concepts drawn", "events", "median", "slowest"], _events(lab))
