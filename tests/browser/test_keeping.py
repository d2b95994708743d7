"""Keys, drafts, reloads and restarts: nothing that a user made is lost."""

import nbformat
import pytest
from playwright.sync_api import expect

BIRDS = "fca.Context([[1, 1], [1, 0]], ['duck', 'hen'], ['bird', 'swims'])"
CELLS = (
    f"ed = fca.edit({BIRDS}); ed",
    f"steps = fca.step_next_closure({BIRDS}); steps",
    "fca.ask_expert(['square', 'rectangle'])",
    "ex = fca.explore('zoo', 0.5); ex",
)


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run(*CELLS, size=(1366, 768)) as opened:
        yield opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_shift_enter_only_goes_to_the_next_cell(notebook):
    page, cells = notebook.page, notebook.page.locator(".fca-grid td")
    cells.nth(3).click()
    expect(cells).to_have_text(["×"] * 4)
    press(page, "Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("step_next_closure")
    page.get_by_role("button", name="Play").focus()
    press(page, "Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("ask_expert")
    assert notebook.evaluate("(ed.context.n_crosses, steps.step)") == (4, 0)


@pytest.mark.parametrize(
    "control", [".fca-grid [tabindex='0']", ".fca-player input", ".fca-yes", ".noUi-handle"]
)
def test_ctrl_s_saves_and_command_keys_do_nothing(notebook, control):
    page, model = notebook.page, "jupyterapp.shell.currentWidget.context.model"
    page.locator(control).first.focus()
    page.keyboard.type("bmdd")
    page.evaluate(f"{model}.dirty = true")
    press(page, "Control+s")
    page.wait_for_function(f"!{model}.dirty", timeout=10_000)
    expect(page.locator(".jp-CodeCell")).to_have_count(5)
    expect(page.locator(".jp-Cell")).to_have_count(5)


def test_renaming_and_pasting_as_in_a_spreadsheet(notebook):
    page, app = notebook.page, notebook.page.locator(".fca-editor")
    objects, box = app.locator("th[scope=row]"), app.locator(".fca-grid input")
    objects.nth(0).click()
    press(page, *"moth", "Tab", *"ox", "Enter")
    expect(objects).to_have_text(["moth", "ox"])
    objects.nth(0).dblclick()
    box.fill("bat")
    objects.nth(1).dblclick(delay=100)
    expect(objects.nth(0)).to_have_text("bat")
    expect(box).to_have_value("ox")
    press(page, "Tab")
    app.get_by_role("button", name="Paste…").click()
    app.locator("textarea").fill("cat\tx\t\neel\t\tx\nowl\tx\t\n")
    expect(objects).to_have_text(["bat", "ox", "cat", "eel", "owl"])


def test_running_the_cell_again_offers_the_edits(notebook):
    page, cells = notebook.page, notebook.page.locator(".fca-grid td")
    cells.nth(0).click()
    edited = notebook.evaluate("repr(ed.context)")
    press(page, "Control+Enter")
    restore = page.get_by_role("button", name="Restore").first
    expect(restore).to_be_visible()
    expect(cells).to_have_text(["×", "×", "×", ""])
    restore.click()
    expect(restore).to_have_count(0)
    assert notebook.evaluate("repr(ed.context)") == edited


def test_a_reload_and_a_lost_kernel(lab):
    with lab.run(CELLS[0]) as notebook:
        page, app = notebook.page, notebook.page.locator(".fca-editor")
        notebook.save()
        notebook.reload()
        before = page.locator(".fca-still").get_attribute("src")
        app.locator("td").first.click()
        expect(page.locator(".fca-still")).not_to_have_attribute("src", before)
        path = notebook.save()
        saved = nbformat.read(lab.folder / path, 4).cells[1].outputs[1].data["text/html"]
        assert saved == notebook.evaluate("ed._still_bundle()['text/html']")

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        banner = "getComputedStyle(document.querySelector('.fca-app'), '::before').content"
        page.wait_for_function(f"{banner}.includes('Run this cell again')", timeout=20_000)
        notebook.reload()
        expect(page.get_by_text("run this cell again")).to_be_visible()
        expect(page.get_by_text("model not found")).to_be_attached()
        expect(page.get_by_text("model not found")).to_be_hidden()
        notebook.run_all()
        expect(app.get_by_role("button", name="Restore").first).to_be_visible()

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.wait_for_function(f"{banner}.includes('Run this cell again')", timeout=20_000)
