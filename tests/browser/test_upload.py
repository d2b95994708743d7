"""The Data tab in real JupyterLab."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run("ex = fca.explore(); ex", size=(1366, 768)) as opened:
        yield opened


def upload(notebook, path):
    with notebook.page.expect_file_chooser() as chooser:
        notebook.page.get_by_text("Open your file").click()
    chooser.value.set_files(path)
    return notebook.page.locator(".fca-data")


def test_50_mb_after_two_failed_uploads(lab, notebook, tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(250_000_000)
    message = upload(notebook, huge).locator(".fca-refusal")
    expect(message).to_contain_text("uploads end at 200 MB")
    (broken := tmp_path / "broken.cxt").write_text("B\n\n2\n")
    tab = upload(notebook, broken)
    expect(message).to_contain_text("broken.cxt")
    expect(message).to_be_in_viewport()
    expect(tab.locator("b")).to_have_text("living_beings")

    rows = (f"{i % 2},{'abc'[i % 3] * 495},{'uv'[i % 5 > 0]}\n" for i in range(100_000))
    (large := tmp_path / "large.csv").write_text("odd,word,kind\n" + "".join(rows))
    upload(notebook, large)
    expect(tab.locator("progress")).to_be_visible()
    expect(tab).to_contain_text("100,000 objects", timeout=90_000)
    expect(message).to_have_count(0)
    expect(tab.locator("progress")).to_be_hidden()
    assert (lab.folder / "large.csv").read_bytes() == large.read_bytes()


def test_shaping_a_column_by_keyboard(notebook, tmp_path):
    (path := tmp_path / "ages.csv").write_text("name,age,pet\na,15.5,cat\nb,31,dog\nc,70,cat\n")
    tab, page = upload(notebook, path), notebook.page
    expect(tab.locator(".fca-preview")).to_contain_text("15.5")
    tab.get_by_label("Weights").select_option("pet")
    expect(tab.locator(".fca-refusal")).to_contain_text("needs a number")
    expect(tab.get_by_label("Weights")).to_have_value("")

    tab.get_by_role("button", name="Columns").click()
    tab.get_by_role("button", name="age bins").click()
    cuts = tab.get_by_label("Cuts")
    first = cuts.input_value()
    cuts.fill("65 18")
    cuts.press("Enter")
    expect(cuts).to_have_value("18, 65")
    expect(tab.locator(".fca-histogram line")).to_have_count(2)
    cuts.fill("many")
    cuts.press("Enter")
    expect(tab.locator(".fca-refusal")).to_contain_text("'many' is not a number")
    expect(cuts).to_have_value("18, 65")
    assert "bins([18, 65])" in notebook.evaluate("ex.code")
    page.keyboard.press("Control+z")
    expect(cuts).to_have_value(first)
