from itertools import combinations

import nbformat
import numpy as np
import pytest

import fca_explore as fca

from lab import KERNEL
from pictures import AWKWARD, one_each
from strategies import random_context

LONG = [
    "an attribute whose name goes on and on, as survey questions do, for a line or three",
    "Donaudampfschifffahrtsgesellschaftskapitänswitwenrentenauszahlungsstelle",
    "食用に適さない毒キノコの傘の色と形についての長い名前",
    "Цвет шляпки: красновато-коричневый",
    "لون القبعة: بني محمر",
    "🍄 poisonous ☠️",
    "WWWWWWWWWWWWWWWWWWWW",
    "색깔: 갈색",
]
_BOXES = """(selector) => [...document.querySelectorAll(selector)].map((group) => {
  const shapes = [...group.querySelectorAll("rect, text, circle")];
  const all = (side) => shapes.map((shape) => shape.getBoundingClientRect()[side]);
  const [least, most] = [(side) => Math.min(...all(side)), (side) => Math.max(...all(side))];
  return [least("left"), least("top"), most("right"), most("bottom")];
})"""
_CARDS = """() => [...document.querySelectorAll(".fca-concept")].map((card) => {
  const sides = (shape) => ["left", "top", "right", "bottom"].map(
    (side) => shape.getBoundingClientRect()[side]);
  const lines = [...card.querySelectorAll("text")];
  const sizes = lines.map((line) => parseFloat(getComputedStyle(line).fontSize));
  return [sides(card.querySelector("rect")), lines.map(sides), Math.min(...sizes)];
})"""
_KEYS = "(nodes) => nodes.map((node) => node.dataset.key)"


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1000, "height": 700}) as opened:
        errors = []
        opened.on("pageerror", errors.append)
        opened.on("request", errors.append)
        yield opened
        assert not errors


def crowded_diagrams(mushroom):
    yield mushroom.largest_iceberg(60).draw(0.9, size="support", color="class: poisonous")
    yield mushroom.lattice(0.55).draw(0.95, height="support")
    yield mushroom.lattice(0.55).draw_nested(0.85, 0.95)
    yield mushroom.lattice(0.55).draw_nested(0.85, target="class")
    yield mushroom.lattice(0.55).draw_nested(0.95, middle=0.8)
    yield mushroom.lattice(0.1).draw_neighbourhood("odor: none", 0.5)
    yield fca.datasets.load("groceries").largest_iceberg(60).draw()
    yield fca.datasets.load("zoo").largest_iceberg(60).draw(objects=True)
    for seed, layout in enumerate(["auto", "layered", "additive", "dot"]):
        crosses = random_context(16, 16, 0.22, seed).to_dataframe().to_numpy()
        lat = fca.Context(crosses, AWKWARD + LONG, LONG + AWKWARD).lattice().largest_iceberg(60)
        yield lat.draw(0.6, layout=layout, supports=True, objects=True)
    yield lat.project(LONG[:5]).draw_classes()
    yield lat.project(LONG[:5]).draw_nested()


def test_no_label_overlaps_or_is_cut_off(page, mushroom):
    for d in crowded_diagrams(mushroom):
        page.set_content(d.to_svg())
        frame = page.locator("svg").bounding_box()
        labels = page.evaluate(_BOXES, ".fca-label, .fca-legend, .fca-key")
        nodes = page.evaluate(_BOXES, ".fca-concept, .fca-unrealised")
        for left, top, right, bottom in labels + nodes:
            assert frame["x"] <= left < right <= frame["x"] + frame["width"]
            assert frame["y"] <= top < bottom <= frame["y"] + frame["height"]
        for a, b in [*combinations(labels, 2), *((a, b) for a in labels for b in nodes)]:
            assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1]), d


@pytest.mark.parametrize("nested", [False, True])
def test_hover_lights_the_filter_and_the_ideal(page, mushroom, nested):
    lat = mushroom.lattice(0.55)
    d, chosen = lat.draw_nested() if nested else lat.draw(), lat.concept("ring number: one")
    page.set_content(d.to_html())
    page.hover(f".fca-concept[data-key={d.keys[chosen.index]}]")
    lit = page.locator(".fca-concept.fca-lit").evaluate_all(_KEYS)
    assert set(map(d.concept, lit)) == {c for c in lat if c <= chosen or chosen <= c}
    page.mouse.move(2, 690)
    assert page.locator(".fca-lit").count() == 0


def test_the_offline_page_pans_zooms_and_fits(page, mushroom):
    page.set_content(mushroom.lattice(0.7).draw().to_html())

    def top():
        """The top node's middle, and how far the last one is below it."""
        box, last = (page.locator(".fca-concept").nth(i).bounding_box() for i in (0, -1))
        fall = last["y"] - box["y"]
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, fall])

    def drag(x, y):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 50, y + 30, steps=3)
        page.mouse.up()

    fitted = top()
    drag(*fitted[:2])
    assert top() == pytest.approx(fitted)
    drag(5, 600)
    page.wait_for_timeout(50)
    panned = top()
    assert panned - fitted == pytest.approx([50, 30, 0], abs=0.5)
    page.mouse.move(*panned[:2])
    page.mouse.wheel(0, -100)
    page.wait_for_timeout(300)
    assert top()[:2] == pytest.approx(panned[:2], abs=1)
    assert top()[2] > 1.2 * panned[2]
    zoomed = top()
    page.evaluate(
        "(svg) => { document.querySelector('main').innerHTML = svg }",
        mushroom.lattice(0.7).draw().to_svg(),
    )
    assert top() == pytest.approx(zoomed, abs=0.5)
    page.click("text=Fit")
    assert top() == pytest.approx(fitted, abs=0.5)


def test_a_saved_notebook_shows_one_picture_trusted_or_not(lab):
    d = one_each(AWKWARD).draw()
    cell = nbformat.v4.new_code_cell(f"fca.Context([[1]], ['a'], {['$a$ and $b$']}).lattice()")
    cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": d._repr_html_()})]
    cells = [nbformat.v4.new_code_cell("import fca_explore as fca"), cell]
    saved = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(saved, lab.folder / "untrusted.ipynb")
    with lab.open("untrusted.ipynb", run=False) as notebook:
        figure = notebook.page.locator(".fca-figure")
        figure.locator("img").wait_for()
        assert (
            figure.locator("img").evaluate("(img) => img.decode().then(() => img.naturalWidth)")
            > 400
        )
        assert not figure.inner_text().strip()
        notebook.run_all()
        figure.locator("svg").wait_for()
        assert not figure.locator("img").is_visible()
        assert figure.locator(".fca-attribute").all_text_contents() == ["$a$ and $b$"]


def test_the_writing_stays_on_its_card_and_is_large_enough(page):
    titanic = fca.datasets.load("titanic")
    searches = [titanic.findings(target) for target in ("Survived", "Fare", "Embarked", None)]
    for found in [*searches, fca.datasets.load("groceries").findings(None)]:
        page.set_content(found.draw().to_svg())
        cards = page.evaluate(_CARDS)
        assert len(cards) == len(found) + 1
        for (left, top, right, bottom), lines, smallest in cards:
            assert smallest >= 10
            assert all(left < a < c < right and top < b < d < bottom for a, b, c, d in lines)
            for a, b in combinations(lines, 2):
                assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1]) + 1
