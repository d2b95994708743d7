"""The editor, a step-through and an exploration, used in real JupyterLab."""

import pytest
from playwright.sync_api import expect

import fca_explore as fca

BIRDS = "fca.Context([[1, 1], [1, 0]], ['duck', 'hen'], ['bird', 'swims'])"
ODD = '<b>$x$ & "y"'


@pytest.fixture(scope="module")
def notebook(lab):
    cells = (
        f"clicked = fca.edit({BIRDS}); clicked",
        f"typed = fca.edit({BIRDS}); typed",
        "ten = fca.datasets.load('ten_mushrooms')\n"
        "steps = fca.step_titanic(ten.project(ten.attributes[:5])); steps",
        "asking = fca.ask_expert(['square', 'rectangle'], path='shapes.json'); asking",
    )
    with lab.run(*cells) as opened:
        yield opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def button(app, name):
    return app.get_by_role("button", name=name, exact=True)


def test_the_editor_with_the_mouse(lab, notebook):
    app = notebook.page.locator(".fca-editor").nth(0)
    nodes, cells = app.locator(".fca-stage .fca-concept"), app.locator(".fca-grid td")
    expect(nodes).to_have_count(2)
    expect(app.locator(".fca-basis")).to_contain_text("∅ → bird")
    cells.nth(0).click()
    expect(nodes).to_have_count(4)
    expect(app.locator(".fca-basis")).to_contain_text("0 implications")
    button(app, "Undo").click()
    expect(nodes).to_have_count(2)

    app.locator(".fca-stage .fca-label", has_text="swims").click()
    expect(app.locator(".fca-rectangle")).to_have_count(2)
    expect(cells.nth(1)).to_have_class("fca-rectangle")
    app.locator(".fca-grid th", has_text="hen").click()
    expect(app.locator(".fca-derivation .fca-chip")).to_have_text(["hen", "bird", "duck", "hen"])
    button(app, "Remove").click()
    expect(cells).to_have_count(2)

    app.locator(".fca-grid th", has_text="swims").dblclick()
    app.locator(".fca-grid input").fill(ODD)
    cells.nth(1).click(delay=300)  # the name arrives while the button is down
    expect(app.locator(".fca-grid th[scope=col]")).to_have_text(["bird", ODD])
    expect(cells).to_have_text(["×", ""])

    button(app, "Paste…").click()
    app.locator("textarea").fill("\ta\tb\tc\ng\tx\t\tx\nh\t\tx\tx\n")
    expect(cells).to_have_text(["×", "", "×", "", "×", "×"])
    button(app, "Save").click()
    expect(app).to_contain_text("Saved as context.cxt")
    assert fca.read_context(lab.folder / "context.cxt").intension("h") == ("b", "c")


def test_the_editor_with_the_keyboard(notebook):
    page, app = notebook.page, notebook.page.locator(".fca-editor").nth(1)
    cells = app.locator(".fca-grid td")
    app.locator(".fca-grid [tabindex='0']").focus()
    press(page, "ArrowDown", "ArrowRight", "Space", "Home", "ArrowDown", "Enter")
    expect(app.locator(".fca-grid input")).to_be_focused()
    page.keyboard.type("=add")
    press(page, "Enter")
    expect(app.locator(".fca-grid th[scope=row]")).to_have_text(["duck", "hen", "=add"])
    press(page, "ArrowRight", "x")
    expect(cells).to_have_text(["×", "×", "×", "×", "×", ""])

    press(page, "Control+c", "Control+z", "Control+z")
    expect(cells).to_have_count(4)
    press(page, "Control+v")
    expect(cells).to_have_count(6)
    assert notebook.evaluate("typed.context.extension('bird')") == ("duck", "hen", "=add")
    press(page, "PageUp", "End", "ArrowLeft", "Delete")
    expect(cells).to_have_count(3)
    expect(page.locator(".jp-Cell")).to_have_count(5)


def test_a_step_through(notebook):
    page, app = notebook.page, notebook.page.locator(".fca-steps")
    caption = app.locator(".fca-caption")
    button(app, "Step ›").click()
    expect(caption).to_contain_text("k = 1: candidates")
    press(page, *["ArrowRight"] * 7, "ArrowLeft")
    expect(caption).to_contain_text("k = 2: closures")
    assert notebook.evaluate("steps.step") == 7
    app.locator("tr", has_text="{e, c}").first.click()
    expect(app.locator(".fca-stage .fca-concept.fca-chosen")).to_contain_text("convex")

    app.get_by_label("Pace").select_option("Fast")
    notebook.evaluate("setattr(steps, 'step', -4)")
    expect(app.locator("output")).to_have_text("Step 10 of 13")
    button(app, "Play").click()
    expect(caption).to_contain_text("12 intents from 14 keys")
    expect(button(app, "Play")).to_be_visible()
    button(app, "‹ Back").click()
    expect(app.locator("output")).to_have_text("Step 12 of 13")


def test_an_exploration(lab, notebook):
    page, app = notebook.page, notebook.page.locator(".fca-exploration")
    name, form = app.get_by_placeholder("its name"), app.locator(".fca-answer")
    name.fill(ODD)
    button(app, "No, here is one").click()
    expect(form).to_contain_text("Question 2")
    expect(app.locator(".fca-examples tbody th")).to_have_text([ODD])

    name.fill("door")
    app.get_by_label("square", exact=True).check()
    button(app, "No, here is one").click()
    expect(form.locator(".fca-error")).to_contain_text("door has the whole conclusion")
    app.get_by_label("square", exact=True).uncheck()
    name.press("Enter")
    expect(form).to_contain_text("Question 3")
    press(page, "Tab", "Enter")
    expect(form).to_contain_text("Finished after 3 questions")
    expect(app.locator(".fca-known")).to_contain_text("square → rectangle")

    button(app, "Undo").click()
    expect(form).to_contain_text("Question 3")
    saved = fca.Exploration.load(lab.folder / "shapes.json")
    assert (saved.context.objects, str(saved.question)) == (
        (ODD, "door"),
        "{square} -> {rectangle}",
    )

    (lab.folder / "shapes.json").write_text("{}")
    button(app, "Yes, always").click()
    expect(app.locator(".fca-bar").first).to_contain_text("not saved", ignore_case=True)
