import pytest
from playwright.sync_api import expect

import fca_explore as fca
from fca_explore.widgets.explorer.report import report
from fca_explore.widgets.explorer.state import ExplorerState

NODES = "#concepts .stage .fca-concept"


@pytest.fixture(scope="module")
def titanic():
    return fca.datasets.load("titanic")


@pytest.fixture(scope="module")
def file(titanic, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(report(ExplorerState(titanic, "data", target="Survived")), "utf-8")
    return path.as_uri()


@pytest.fixture
def page(browser, file, request):
    options = {"viewport": {"width": 1366, "height": 768}} | getattr(request, "param", {})
    with browser.new_page(**options) as opened:
        errors, requests = [], []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda sent: requests.append(sent.url))
        opened.goto(file)
        yield opened
        assert (errors, requests) == ([], [file])


def node(page, titanic, attribute):
    diagram = titanic.lattice(0.3).draw()
    return page.locator(f'{NODES}[data-key="{diagram.key(diagram.lattice.concept(attribute))}"]')


def test_the_slider_and_a_click(page, titanic):
    slider, aside = page.locator(".fca-minsupp"), page.locator("#concepts aside")
    node(page, titanic, "Sex: male").click()
    expect(aside).to_contain_text("577 rows, 65%")
    expect(aside.locator(".measures")).to_have_text("Survived: 18.9% (38.4% overall)")
    seen = set()
    for key in "ArrowLeft", "Home", "ArrowRight":
        slider.press(key)
        share = int(page.locator("#concepts output").inner_text().partition("%")[0]) / 100
        expect(page.locator(NODES)).to_have_count(len(titanic.lattice(share)))
        seen.add(share)
    assert len(seen) == 3
    expect(aside).to_contain_text("577 rows, 65%")
    expect(node(page, titanic, "Sex: male").locator("title")).to_contain_text("Intent: {Sex: male}")
    slider.press("End")
    expect(page.locator(NODES)).to_have_count(1)
    expect(aside).to_be_hidden()


def test_cards_by_keyboard(page):
    stage, aside = page.locator("#findings .stage"), page.locator("#findings aside")
    stage.press("ArrowRight")
    expect(aside).to_contain_text("What sets it apart")
    first = aside.locator("h3").inner_text()
    stage.press("ArrowRight")
    expect(aside.locator("h3")).not_to_have_text(first)
    stage.press("ArrowLeft")
    expect(aside.locator("h3")).to_have_text(first)
    stage.press("Escape")
    expect(aside).to_be_hidden()


def test_search_and_sort(page):
    premises = page.locator(".rules td:nth-child(1)")
    counts = page.locator(".rules td:nth-child(3)")
    expect(premises).to_have_count(15)
    page.get_by_role("button", name="Show all").click()
    every = premises.all_inner_texts()
    assert len(every) > 15
    for descending in True, False:
        page.get_by_role("button", name="Rows").press("Enter")
        figures = [int(text) for text in counts.all_inner_texts()]
        assert figures == sorted(figures, reverse=descending)
    page.get_by_role("searchbox").fill("FEMALE pclass")
    wanted = {text for text in every if "female" in text and "Pclass" in text}
    assert set(premises.all_inner_texts()) == wanted != set()
    page.get_by_role("searchbox").fill("<none>")
    expect(page.locator(".rules output")).to_have_text("No rule with “<none>”.")


PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "color_scheme": "dark"}


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_on_a_dark_phone_and_on_paper(page, titanic):
    page.locator("summary").tap()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
    cards = page.locator("#findings .stage .fca-card").all()
    assert all(0 <= (box := card.bounding_box())["x"] <= 390 - box["width"] for card in cards)
    node(page, titanic, "Sex: male").tap()
    expect(page.locator("#concepts aside h3")).to_be_in_viewport()

    page.locator(".fca-minsupp").press("ArrowRight")
    size = page.locator(NODES).count()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#concepts .fca-concept:visible")).to_have_count(size)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(":is(button, input):visible")).to_have_count(0)


@pytest.mark.parametrize("page", [{"java_script_enabled": False}], indirect=True)
def test_a_preview_without_scripts_shows_both_pictures(page):
    expect(page.locator("svg.fca-diagram:visible")).to_have_count(2)
    expect(page.locator(":is(button, input):visible")).to_have_count(0)
