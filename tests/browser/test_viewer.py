"""The viewer on the offline page. The widgets and the report run the same script."""

import pytest
from playwright.sync_api import expect
from screen import assert_layers_are_named, assert_readable, words

import fca_explore as fca

WIDE, NARROW, PHONE = (900, 480), (560, 480), (380, 640)


@pytest.fixture(scope="module")
def show(browser):
    with browser.new_page(reduced_motion="reduce") as page:
        errors = []
        page.on("pageerror", errors.append)

        def shown(diagram, size):
            page.set_viewport_size({"width": size[0], "height": size[1]})
            page.set_content(diagram.to_html())
            page.locator(".fca-viewed").wait_for()
            return page.locator("main")

        yield shown
        assert not errors


@pytest.fixture(scope="module")
def groceries():
    return fca.datasets.load("groceries").lattice(0.02)


@pytest.fixture(scope="module")
def woods(mushroom):
    return mushroom.lattice(0.55).select("habitat == 'woods'")


def test_text_is_readable_and_the_picture_fills_any_canvas(show, mushroom, groceries, woods):
    lat = mushroom.lattice(0.55)
    for d in (
        lat.draw(0.95, color="class", size="support"),
        lat.draw(height="support"),
        lat.draw_nested(0.95, 0.95, middle=0.8),
        woods.draw_classes(),
        groceries.draw(),
        groceries.draw_nested(),
    ):
        for size in WIDE, NARROW, PHONE:
            stage = show(d, size)
            assert_readable(stage)
            parts = stage.locator(".fca-concept, .fca-box").evaluate_all(
                "(all) => all.map((one) => one.getBoundingClientRect().toJSON())"
            )
            for start, end, room in ("left", "right", size[0]), ("top", "bottom", size[1]):
                assert max(p[end] for p in parts) - min(p[start] for p in parts) > 0.6 * room


def test_labels_keep_their_size_and_come_back_as_one_zooms_in(show, groceries):
    stage = show(groceries.draw(), NARROW)
    names = words(stage, ".fca-above")
    assert {"whole milk", "other vegetables", "rolls/buns", "soda"} <= set(names)
    assert len(names) < 59
    hidden = stage.locator(".fca-above[style*=none]").last
    node = stage.locator(f".fca-concept[data-key={hidden.get_attribute('data-key')}]")
    name, height = hidden.locator("title").text_content(), tag_height(stage)
    node.hover()
    for _ in range(8):
        stage.page.mouse.wheel(0, -100)
    stage.page.wait_for_timeout(200)
    assert name in words(stage, ".fca-above")
    assert tag_height(stage) == pytest.approx(height, abs=0.1)
    assert_readable(stage)


def tag_height(stage):
    heights = "(tags) => tags.map((tag) => tag.getBoundingClientRect().height).filter(Boolean)"
    return min(stage.locator(".fca-tag").evaluate_all(heights))


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_every_box_basket_item_and_neighbour_is_named(show, groceries, mushroom, woods, size):
    for d in groceries.iceberg(0.05).draw_nested(), woods.draw_nested(minconf=0.95):
        assert_layers_are_named(show(d, size), d.layers)
    d = mushroom.lattice(0.1).draw_neighbourhood("odor: none")
    assert len(words(show(d, size), ".fca-label")) == len(d.keys)
    if size == WIDE:
        d = groceries.draw_nested()
        assert_layers_are_named(show(d, size), d.layers)
        assert len(words(show(groceries.iceberg(0.05).draw(), size), ".fca-above")) == 28


def test_a_click_enlarges_a_box_with_its_names_figures_and_arrows(show, mushroom):
    d = mushroom.lattice(0.55).draw_nested(0.85, 0.95)
    stage = show(d, NARROW)
    assert_layers_are_named(stage, d.layers)
    assert not words(stage, ".fca-along")
    stage.locator(".fca-header", has_text="broad").click()
    box = stage.locator("[aria-expanded=true]")
    assert "gill size: broad" in box.get_attribute("aria-label")
    assert box.bounding_box()["height"] > 350
    assert sorted(words(stage, ".fca-above")) == sorted(d.layers[1])
    assert {"97%", "96%"} <= set(words(stage, ".fca-along"))
    assert "70%" in words(stage, ".fca-below")
    assert_readable(stage)
    stage.page.mouse.click(3, 200)
    expect(box).to_have_count(0)
    assert_layers_are_named(stage, d.layers)


def test_the_keyboard_walks_the_boxes_and_enlarges_them(show, woods):
    stage = show(woods.draw_nested(), WIDE)
    keys, box = stage.page.keyboard, stage.locator("[aria-expanded=true]")
    for key in "Tab", "ArrowDown", "Enter":
        keys.press(key)
    first = box.get_attribute("data-top")
    assert first != stage.locator(".fca-frame").first.get_attribute("data-top")
    keys.press("ArrowLeft")
    assert box.get_attribute("data-top") != first
    assert_readable(stage)
    keys.press("Escape")
    expect(box).to_have_count(0)


_REPLACE = """async ([first, second]) => {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.style.cssText = "position:fixed;inset:0";
  const viewer = attachViewer(stage);
  const put = (html) => viewer.replace(Object.assign(document.createElement("p"), {
    innerHTML: html }).firstElementChild);
  const places = () => Object.fromEntries([...stage.querySelectorAll(".fca-concept")].map(
    ({ dataset, lastChild }) => [dataset.key, lastChild.cy.baseVal.value]));
  const shapes = () => [...stage.querySelectorAll("circle, line, polyline, polygon, .fca-label")]
    .map((shape) => shape.cloneNode().outerHTML).sort();
  put(first);
  const before = places();
  put(second);
  const start = places();
  while (stage.querySelector(".fca-ghosts")) await new Promise(requestAnimationFrame);
  const [end, glided] = [places(), shapes()];
  viewer.refresh();
  return { before, start, end, glided, painted: shapes() };
}"""


@pytest.mark.parametrize("supports", [(0.7, 0.55), (0.55, 0.7)])
def test_nodes_glide_from_where_they_were_to_where_they_belong(browser, mushroom, supports):
    pictures = [mushroom.lattice(support).draw(0.95).to_svg() for support in supports]
    with browser.new_page() as page:
        page.add_script_tag(content=fca.Diagram.script())
        seen = page.evaluate(_REPLACE, pictures)
    before, start, end = seen["before"], seen["start"], seen["end"]
    moved = [key for key in before.keys() & end.keys() if abs(before[key] - end[key]) > 5]
    assert moved
    assert all(0 < (start[key] - before[key]) / (end[key] - before[key]) < 1 for key in moved)
    assert seen["glided"] == seen["painted"]
