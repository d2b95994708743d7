"""The explorer's picture outlives undo, a new run, a reload and its kernel."""

import nbformat
import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run("ex = fca.explore('mushroom', 0.55); ex", size=(1366, 768)) as opened:
        yield opened


def button(notebook, name):
    return notebook.page.locator(".fca-app").get_by_role("button", name=name)


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def test_ctrl_z_in_the_boxes_and_on_the_slider(notebook):
    page, nodes = notebook.page, notebook.page.locator(".fca-canvas .fca-concept")
    typed, first = page.locator(".fca-support input"), notebook.evaluate("ex.diagram.to_svg()")
    for support, size in ("85", 7), ("70", 12):
        enter(typed, support)
        expect(nodes).to_have_count(size)
    handle = page.locator(".fca-minsupp .noUi-handle")
    handle.press("ArrowRight")
    expect(typed).to_have_value("71")
    for support in "70", "85", "55":
        handle.press("Control+z")
        expect(typed).to_have_value(support)

    button(notebook, "Select").click()
    condition = page.locator(".fca-where input")
    condition.press_sequentially("habitat == 'woods'")
    condition.press("Enter")
    expect(nodes).to_have_count(42)
    condition.press("Control+z")
    expect(nodes).to_have_count(32)
    expect(condition).to_have_value("")
    assert notebook.evaluate("ex.diagram.to_svg()") == first


@pytest.mark.parametrize("control", [".fca-stage", ".fca-tabs button", ".fca-choice select"])
def test_ctrl_s_saves_and_command_keys_do_nothing(notebook, control):
    page, model = notebook.page, "jupyterapp.shell.currentWidget.context.model"
    page.locator(f".fca-app {control}").first.focus()
    page.keyboard.type("mxdd")
    page.evaluate(f"{model}.dirty = true")
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{model}.dirty", timeout=20_000)
    expect(page.locator(".jp-CodeCell")).to_have_count(2)


def test_a_new_run_a_reload_and_a_restart(notebook, lab):
    page, typed = notebook.page, notebook.page.locator(".fca-support input")
    button(notebook, "All data").click()
    enter(typed, "62")
    expect(page.locator(".fca-status")).not_to_contain_text("32 concepts")
    page.locator(".fca-stage").press("ArrowDown")
    expect(page.locator(".fca-concept.fca-chosen")).to_have_count(1)
    page.locator(".fca-stage").press("Shift+ArrowRight")
    made = notebook.evaluate("(ex.diagram.to_svg(), ex.diagram.pinned)")
    assert made[1]
    notebook.run_all()
    expect(typed).to_have_value("55")
    button(notebook, "Restore Line, 62%").click()
    expect(typed).to_have_value("62")
    assert notebook.evaluate("(ex.diagram.to_svg(), ex.diagram.pinned)") == made

    def assert_saves_the_picture():
        saved = nbformat.read(lab.folder / notebook.save(), 4).cells[1].outputs[1]
        assert saved.data["text/html"] == notebook.evaluate("ex._still_bundle()['text/html']")

    assert_saves_the_picture()
    notebook.reload()
    enter(typed, "85")
    expect(page.locator(".fca-canvas .fca-concept")).to_have_count(7)
    assert_saves_the_picture()

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    banner = "getComputedStyle(document.querySelector('.fca-app'), '::before').content"
    page.wait_for_function(f"{banner}.includes('Run this cell again')", timeout=20_000)
    page.wait_for_timeout(3000)  # the picture's timers then fire, and must raise no error
