import pytest
from playwright.sync_api import expect

EXPLORE = "ex = fca.explore(mushroom, 0.85); ex"


@pytest.fixture(scope="module")
def _notebook(lab):
    with lab.run("mushroom = fca.datasets.load('mushroom')", EXPLORE) as notebook:
        yield notebook


@pytest.fixture
def notebook(_notebook):
    """The same page each time, with a new explorer."""
    _notebook.command("notebook:clear-all-cell-outputs")
    _notebook.run_all()
    expect(nodes(_notebook)).to_have_count(7)
    return _notebook


def nodes(notebook):
    return notebook.page.locator(".fca-canvas .fca-concept")


def press(notebook, label):
    notebook.page.locator(".fca-app").get_by_role("button", name=label, exact=True).click()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def node(notebook, attribute):
    key = notebook.evaluate(f"ex.diagram.keys[ex.lattice.concept({attribute!r}).index]")
    expect(notebook.page.locator(".fca-ghosts")).to_have_count(0)
    return notebook.page.locator(f".fca-canvas .fca-concept[data-key='{key}'] circle").first


def drag(page, start, end, steps=25):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=steps)
    page.mouse.up()


def type_support(notebook, per_cent):
    box = notebook.page.locator(".fca-support input")
    box.fill(str(per_cent))
    box.press("Enter")


def test_dragging_the_slider(notebook):
    page = notebook.page
    handle, track = (
        page.locator(".fca-minsupp .noUi-handle"),
        page.locator(".fca-minsupp .noUi-base"),
    )
    box, (x, y) = track.bounding_box(), middle(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(box["x"] - 20, y, steps=30)
    expect(page.locator(".fca-status")).to_contain_text("238,710 concepts")
    page.mouse.move(x - 30 / 111 * box["width"], y, steps=30)
    page.mouse.up()
    expect(page.locator(".fca-support input")).to_have_value("55")
    expect(nodes(notebook)).to_have_count(32)
    expect(page.locator(".fca-canvas .fca-arrow")).to_have_count(19)
    handle.press("ArrowRight")
    expect(page.locator(".fca-support input")).to_have_value("56")
    assert notebook.evaluate("ex.minsupp") == 0.56


def test_tick_select_zoom_and_undo(notebook):
    page = notebook.page
    type_support(notebook, 55)
    press(notebook, "Attributes")
    page.get_by_label("ring number", exact=True).uncheck()
    expect(page.locator(".fca-crumbs")).to_contain_text("116 of 119 attributes")
    expect(nodes(notebook)).to_have_count(notebook.evaluate("len(ex.lattice)"))
    assert nodes(notebook).count() < 32
    press(notebook, "Undo")
    expect(nodes(notebook)).to_have_count(32)

    press(notebook, "Select")
    condition = page.locator(".fca-where input")
    condition.fill("habitta == 'woods'")
    condition.press("Enter")
    expect(page.locator(".fca-hint")).to_contain_text("Did you mean 'habitat'")
    expect(nodes(notebook)).to_have_count(32)
    condition.fill("habitat == 'woods'")
    condition.press("Enter")
    expect(nodes(notebook)).to_have_count(42)
    press(notebook, "All data")
    expect(nodes(notebook)).to_have_count(32)

    node(notebook, "gill spacing: close").click()
    expect(page.locator(".fca-details")).to_contain_text("6,824 objects, 81%")
    expect(page.locator(".fca-details .fca-rows tbody tr")).to_have_count(30)
    press(notebook, "Zoom in on these objects")
    expect(page.locator(".fca-status")).to_contain_text("6,824 objects")
    press(notebook, "Undo")
    expect(nodes(notebook)).to_have_count(32)


def test_a_double_click_zooms_in(notebook):
    node(notebook, "ring number: one").dblclick(delay=60)
    expect(notebook.page.locator(".fca-status")).to_contain_text("7,768 objects")
    notebook.page.locator(".fca-stage").press("Control+z")
    expect(notebook.page.locator(".fca-status")).to_contain_text("8,416 objects")


def test_a_dragged_node_stays_across_slider_moves(notebook):
    x, y = middle(node(notebook, "ring number: one"))
    drag(notebook.page, (x, y), (x + 90, y - 400))
    expect(notebook.page.get_by_label("Undo")).to_be_enabled()
    ((key, place),) = notebook.evaluate("ex.diagram.pinned").items()
    assert place[1] > notebook.evaluate("float(ex.diagram.positions[0, 1])")
    type_support(notebook, 70)
    expect(nodes(notebook)).to_have_count(12)
    pinned = notebook.page.locator(f".fca-canvas .fca-concept[data-key='{key}']")
    assert float(pinned.get_attribute("data-x")) == pytest.approx(place[0], abs=0.1)


def test_the_arrangement_outlives_another_view_and_goes_into_the_code(notebook):
    page = notebook.page
    type_support(notebook, 55)
    expect(nodes(notebook)).to_have_count(32)
    for attribute in "ring number: one", "gill spacing: close":
        x, y = middle(node(notebook, attribute))
        drag(page, (x, y), (x + 70, y), steps=3)
    assert len(notebook.evaluate("ex.diagram.pinned")) == 2
    arranged = notebook.evaluate("ex.diagram.to_svg()")
    press(notebook, "Nested")
    press(notebook, "Tidy")
    press(notebook, "Line")
    press(notebook, "Export")
    *script, drawing = page.locator(".fca-code pre").first.text_content().splitlines()
    assert notebook.evaluate("ex.diagram.to_svg()") == arranged
    notebook.evaluate(f"exec({'\n'.join(script)!r})")
    assert notebook.evaluate(f"{drawing}.to_svg()") == arranged


def test_hover_keyboard_and_rules(notebook):
    page = notebook.page
    node(notebook, "veil color: white").hover()
    expect(page.locator(".fca-concept.fca-lit")).to_have_count(4)
    for _ in range(2):
        page.locator(".fca-stage").press("ArrowDown")
        expect(page.locator(".fca-concept.fca-chosen")).to_have_count(1)
    expect(page.locator(".fca-details")).not_to_contain_text("8,416 objects")
    assert notebook.evaluate("ex.concept in ex.lattice.top.children")
    page.locator(".fca-canvas .fca-label[data-upper]").first.click()
    expect(page.locator(".fca-rules tr[aria-selected=true]")).to_have_count(1)
    expect(page.locator(".fca-arrow.fca-chosen")).to_have_count(1)
    expect(page.locator(".fca-side")).to_contain_text("exceptions")


def test_nested_view_and_download(notebook):
    type_support(notebook, 55)
    notebook.evaluate("setattr(ex, 'inner', 0.85)")
    press(notebook, "Nested")
    expect(notebook.page.locator(".fca-canvas .fca-unrealised")).to_have_count(21)
    press(notebook, "Export")
    with notebook.page.expect_download() as download:
        press(notebook, "SVG")
    assert download.value.path().read_text("utf-8") == notebook.evaluate("ex.diagram.to_svg()")


def test_the_saved_notebook_holds_the_last_picture(notebook):
    still = notebook.page.locator(".fca-still")
    expect(still).to_be_hidden()
    before = still.get_attribute("src")
    type_support(notebook, 70)
    expect(still).not_to_have_attribute("src", before)
    expect(still).to_be_hidden()


@pytest.fixture(scope="module")
def _titanic(lab):
    with lab.run("ex = fca.explore('titanic'); ex", size=(1366, 768)) as notebook:
        yield notebook


@pytest.fixture
def explained(_titanic):
    """A new explorer, whose target was typed into the Explain box."""
    _titanic.command("notebook:clear-all-cell-outputs")
    _titanic.run_all()
    box = _titanic.page.get_by_label("Explain", exact=True)
    box.press_sequentially("Survived")
    box.press("Enter")
    expect(_titanic.page.locator(".fca-status")).to_contain_text("findings for Survived")
    return _titanic


def test_the_explain_box(explained):
    page = explained.page
    box = page.get_by_label("Explain", exact=True)
    expect(nodes(explained)).to_have_count(explained.evaluate("len(ex.findings)") + 1)
    expect(page.locator(".fca-minconf")).to_be_hidden()
    expect(page.locator(".fca-target option[value='Pclass']")).to_have_count(1)
    box.fill("Fair")
    box.press("Enter")
    expect(page.locator(".fca-target-hint")).to_contain_text("Did you mean 'Fare'")
    box.fill("Age < 18")
    box.press("Enter")
    expect(page.locator(".fca-status")).to_contain_text("for Age < 18")
    press(explained, "Undo")
    expect(box).to_have_value("Survived")
    for _ in range(2):
        page.locator(".fca-stage").press("ArrowDown")
        expect(page.locator(".fca-concept.fca-chosen")).to_have_count(1)
    expect(page.locator(".fca-details")).to_contain_text("The first 30 rows")


def test_the_findings_slider(explained):
    def places():
        expect(explained.page.locator(".fca-ghosts")).to_have_count(0)
        explained.page.wait_for_function(
            "!document.querySelector('.fca-diagram').getAnimations().length"
        )
        return [tuple(map(round, middle(card))) for card in nodes(explained).all()]

    most = explained.evaluate("len(ex.findings)")
    expect(nodes(explained)).to_have_count(most + 1)
    before, handle = set(places()), explained.page.locator(".fca-k .noUi-handle")
    for step, k in ("Left", most - 1), ("Left", most - 2), ("Right", most - 1), ("Right", most):
        handle.press(f"Arrow{step}")
        expect(nodes(explained)).to_have_count(k + 1)
        assert set(places()) <= before


def test_show_as_lattice(explained):
    page, keys = explained.page, explained.evaluate("ex.diagram.keys")
    size = explained.evaluate("len(ex.findings.lattice())")
    press(explained, "Show as lattice")
    expect(nodes(explained)).to_have_count(size)
    expect(page.locator(".fca-stage")).to_contain_text("38% overall")
    expect(page.get_by_role("button", name="Show as lattice")).to_have_count(0)
    expect(page.locator(".fca-sparkline")).to_be_visible()
    press(explained, "← Back to the findings")
    expect(nodes(explained)).to_have_count(len(keys))
    for key in keys[1:3]:
        page.locator(f".fca-canvas .fca-concept[data-key='{key}']").click(modifiers=["Shift"])
    press(explained, "only the 2 picked")
    expect(nodes(explained)).to_have_count(explained.evaluate("len(ex.findings.lattice([0, 1]))"))
    page.locator(".fca-stage").press("Control+z")
    expect(page.locator(".fca-status")).to_contain_text("findings for Survived")


def test_two_explorers_leave_each_other_alone(lab):
    cells = "mushroom = fca.datasets.load('mushroom')", EXPLORE, "fca.explore(mushroom, 0.7)"
    with lab.run(*cells) as notebook:
        first, second = (notebook.page.locator(".fca-app").nth(i) for i in range(2))
        first.locator(".fca-support input").fill("55")
        first.locator(".fca-support input").press("Enter")
        expect(first.locator(".fca-concept")).to_have_count(32)
        first.locator(".fca-concept circle").first.hover()
        expect(second.locator(".fca-concept")).to_have_count(12)
        expect(second.locator(".fca-lit")).to_have_count(0)
