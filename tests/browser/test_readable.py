"""The widgets on a laptop's screen, in real JupyterLab."""

import pytest
from playwright.sync_api import expect
from screen import assert_layers_are_named, assert_readable

LAPTOP = (1366, 768)
WOODS = "habitat == 'woods'"
TOUR = [
    {"view": "line", "where": "", "minsupp": 0.7},
    {"minsupp": 0.55},
    {"view": "nested"},
    {"where": WOODS},
    {"view": "line"},
    {"view": "classes"},
    {"view": "neighbourhood"},
    {"where": "", "minsupp": None, "view": "findings", "target": "class"},
    {"target": None},
]


@pytest.fixture(scope="module")
def notebook(lab):
    explore = "ex = fca.explore(fca.datasets.load('mushroom'), 0.7); ex"
    with lab.run(explore, size=LAPTOP) as opened:
        yield opened


def settled(notebook, **traits):
    """The stage, once Python has heard its size and the picture rests."""
    notebook.evaluate(f"[setattr(ex, *trait) for trait in {traits}.items()]")
    for _ in range(2):
        notebook.page.wait_for_timeout(120)
        notebook.evaluate("0")
    expect(notebook.page.locator(".fca-ghosts")).to_have_count(0)
    return notebook.page.locator(".fca-stage")


def open_side(notebook, wanted):
    if notebook.page.locator(".fca-side").is_visible() != wanted:
        notebook.page.get_by_role("button", name="Select", exact=True).click()
    expect(notebook.page.locator(".fca-side")).to_be_visible(visible=wanted)


@pytest.mark.parametrize("side", [False, True])
def test_every_view_of_the_tour_is_readable(notebook, side):
    notebook.theme(dark=side)
    open_side(notebook, side)
    for traits in TOUR:
        stage = settled(notebook, **traits)
        assert_readable(stage)
        if layers := notebook.evaluate("ex.diagram.layers"):
            assert_layers_are_named(stage, layers)


def test_an_enlarged_box_stays_while_the_support_changes(notebook):
    stage = settled(notebook, view="nested", target=None, where="", minsupp=0.55)
    stage.locator(".fca-header", has_text="broad").click()
    settled(notebook, minsupp=0.54)
    box = stage.locator("[aria-expanded=true]")
    assert "gill size: broad" in box.get_attribute("aria-label")
    notebook.page.keyboard.press("Escape")
    expect(box).to_have_count(0)


def test_a_dragged_card_keeps_its_grab_offset(notebook):
    open_side(notebook, False)
    stage, mouse = settled(notebook, view="findings", target="class"), notebook.page.mouse
    card = stage.locator(".fca-concept").first
    card.scroll_into_view_if_needed()
    before = card.bounding_box()
    mouse.move(before["x"] + 6, before["y"] + 6)
    mouse.down()
    mouse.move(before["x"] + 66, before["y"] + 6, steps=4)
    assert card.bounding_box() == pytest.approx(before | {"x": before["x"] + 60}, abs=1)
    mouse.up()
    settled(notebook)
    assert card.bounding_box() == pytest.approx(before | {"x": before["x"] + 60}, abs=2)


def test_the_canvas_hides_its_still_picture_in_any_host(notebook):
    image = notebook.evaluate("ex._canvas.still()['text/html']")
    settled(notebook)
    notebook.page.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", image)
    expect(notebook.page.locator("body > .fca-still")).to_have_css("display", "none")


def test_still_pictures_and_the_teaching_widgets_are_readable(lab):
    cells = (
        "ctx = fca.datasets.load('living_beings'); fca.edit(ctx)",
        "fca.step_titanic(ctx)",
        "fca.step_projection(ctx.lattice(), ctx.attributes[:4])",
        "fca.datasets.load('mushroom').lattice(0.55).draw(0.95)",
    )
    with lab.run(*cells, size=(1280, 720)) as notebook:
        notebook.page.locator(".fca-stage .fca-viewed").first.wait_for()
        for stage in notebook.page.locator(".fca-stage, .fca-inline").all():
            assert_readable(stage)
