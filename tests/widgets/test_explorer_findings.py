from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.explorer.bars import remark

from explorers import rebuilt, tab
from strategies import named

TABS = "Concept", "Attributes", "Select", "Rules", "Data", "Export"


@pytest.fixture(scope="module")
def titanic():
    return fca.datasets.load("titanic")


@pytest.fixture
def ex(titanic):
    return fca.explore(titanic, target="Survived")


def hidden(widget):
    return "fca-hidden" in widget._dom_classes


def test_which_view_it_opens_on(titanic, tmp_path):
    table, small = titanic.table, titanic.table[["Sex", "Pclass"]]
    titanic.write(tmp_path / "a.cxt")
    for data in table, fca.datasets.path("titanic"):
        assert fca.explore(data).view == "findings"
        assert fca.explore(data, 0.3).view == "line"
    for data in small, titanic, titanic.lattice(0.1), "titanic", tmp_path / "a.cxt":
        assert fca.explore(data).view == "line"
    assert fca.explore(titanic, view="auto").view == "findings"
    assert fca.explore(small, target="Pclass == 1").view == "findings"
    assert fca.explore(titanic, target="Survived", view="nested").view == "nested"


@pytest.mark.parametrize("target", ["Survived", "Fare", "Embarked", "Sex: male", "Age < 18", None])
def test_findings_follow_the_traits(titanic, target):
    ex = fca.explore(titanic, target=target, view="findings")
    assert list(ex.findings) == list(titanic.findings(target))
    ex.where, ex.attributes, ex.k, ex.minsupp = "Pclass != 2", ["Sex", "Age", "Pclass"], 3, 0.1
    chosen = titanic.select("Pclass != 2").project(["Sex", "Age", "Pclass"])
    assert list(ex.findings) == list(chosen.findings(target, 3, minsupp=0.1))
    assert ex._canvas.svg.count('class="fca-concept') == len(ex.findings) + 1 > 1
    ex.tidy()
    assert rebuilt(ex, titanic=titanic).to_svg() == ex.diagram.to_svg()
    ex.choose(ex.findings[0])
    for name in TABS:
        tab(ex, name)
        assert ex.notice.html == ""


def test_the_slider_searches_no_more_and_earlier_cards_stay_put(ex, monkeypatch):
    monkeypatch.setattr(fca.Context, "findings", None)
    places, most = ex.diagram.positions.tolist(), len(ex.findings)
    assert ex._sliders.number.max == most
    for k in (*range(most - 1, 0, -1), 2, most):
        ex._sliders.number.value = k
        assert ex.diagram.positions.tolist() == places[: k + 1]
    ex.undo()
    assert ex.k == 10


def test_a_slow_search_goes_further_only_when_asked(titanic):
    scan = fca.scan(fca.datasets.path("titanic"))
    ex = fca.explore(scan, target="Survived", k=2)
    assert (len(ex.findings), ex._sliders.number.max) == (2, 20)
    ex._sliders.number.value = 3
    assert list(ex.findings) == titanic.findings("Survived")[:3]
    assert ex._sliders.number.max == len(titanic.findings("Survived", 20))


def test_the_explain_box(titanic):
    ex = fca.explore(titanic)
    box = ex._explain.text
    assert box.options[: len(titanic.columns)] == tuple(titanic.columns)
    box.value = "Survivd"
    assert "Did you mean &#39;Survived&#39;" in ex._explain.hint.html
    assert (ex.target, ex.view, box.value) == (None, "line", "Survivd")
    box.value = "Survived"
    assert (ex.target, ex.view, ex._explain.hint.html) == ("Survived", "findings", "")
    ex.view = "line"
    box.value = "Fare"
    assert (ex.view, ex._state.picture.arguments["target"]) == ("line", "Fare")
    ex._explain.clear.act("clear")
    assert (ex.target, box.value) == (None, "")
    ex.undo()
    assert box.value == "Fare"


@pytest.mark.parametrize(
    ("trait", "value", "cause"),
    [
        ("target", "Fair", "'Fare'"),
        ("target", 3, "column"),
        ("k", 0, "1 or more"),
        ("minlift", "x", "1.2"),
    ],
)
def test_a_bad_value_changes_nothing(ex, trait, value, cause):
    before, diagram = getattr(ex, trait), ex.diagram
    with pytest.raises(ValueError, match=cause):
        setattr(ex, trait, value)
    assert (getattr(ex, trait), ex.diagram) == (before, diagram)


def test_controls_that_mean_nothing_are_hidden(ex):
    for ex.view, finds in ("line", False), ("findings", True):
        assert hidden(ex._sliders.for_arrows) == hidden(ex._sliders.above) == finds
        assert hidden(ex._sliders.for_findings) != bool(ex._footer.onward.html) == finds
        assert ("Style" in ex._side.strip.html) != finds


@pytest.mark.parametrize("view", ["line", "nested", "classes", "neighbourhood"])
def test_the_target_colours_every_view(ex, titanic, view):
    ex.view, ex.attributes = view, ["Sex", "Pclass"]
    assert "38% overall" in ex._canvas.svg
    ex.tidy()
    assert rebuilt(ex, titanic=titanic).to_svg() == ex.diagram.to_svg()
    tab(ex, "Style").widget.act("colour", "plain")
    assert "overall" not in ex._canvas.svg


@pytest.mark.parametrize("scanned", [False, True])
def test_show_as_lattice_and_back(titanic, scanned):
    data = fca.scan(fca.datasets.path("titanic")) if scanned else titanic
    ex = fca.explore(data, target="Survived", where="Embarked != 'Q'")
    found, cards = ex.findings, ex.diagram.keys
    ex._footer.onward.act("lattice")
    assert (ex.view, ex.lattice, list(ex.findings)) == ("line", found.lattice(), list(found))
    assert ("overall" in ex._canvas.svg) != scanned
    assert {ex._canvas.heirs[card] for card in cards} <= set(ex.diagram.keys)
    assert rebuilt(ex, data=data, titanic=titanic).to_svg() == ex.diagram.to_svg()
    ex.choose("Sex: female")
    assert "Survived" in tab(ex, "Concept").content.html
    for name in (*TABS, "Style"):
        tab(ex, name)
        assert ex.notice.html == ""
    ex._breadcrumb.widget.act("back")
    assert (ex.view, ex.where, ex.diagram.keys) == ("findings", "Embarked != 'Q'", cards)

    for card in cards[1], cards[3]:
        ex._canvas.act("pick", card)
    assert ex._canvas.picked == [cards[1], cards[3]]
    ex._footer.onward.act("picked")
    assert ex.lattice == found.lattice([0, 2]) == rebuilt(ex, data=data, titanic=titanic).lattice
    ex.undo()
    assert ex.view == "findings"
    ex.redo()
    assert ex.lattice == found.lattice([0, 2])


def test_a_large_lattice_of_findings_opens_on_its_top():
    ex = fca.explore("mushroom", view="findings", k=20)
    whole = ex.findings.lattice()
    ex.show_as_lattice()
    assert len(ex.lattice) <= 50 < len(whole)
    ex.minsupp = whole.minsupp
    assert ex.lattice == whole


def test_the_iceberg_is_at_hand_behind_the_findings(titanic):
    ex = fca.explore(titanic.table)
    ex.minsupp = 0.3
    assert (ex.view, ex.lattice) == ("findings", titanic.lattice(0.3))
    ex.choose("Sex: male")
    assert (ex.view, len(ex.rows)) == ("line", 577)


def test_a_card_shows_its_profile_and_then_its_rows(ex, titanic):
    ex._canvas.act("choose", ex.diagram.keys[2])
    finding, html = ex.finding, tab(ex, "Concept").content.html
    assert finding == ex.findings[1]
    assert ex.rows.equals(titanic.select(finding.condition).table)
    assert html.index("What sets it apart") < html.index("The first 30 rows")
    ex._canvas.act("open", ex.diagram.keys[2])
    assert (ex.where, ex.findings.count) == (finding.condition, finding.count)


def test_a_concept_is_profiled_by_what_was_projected_away_too(titanic):
    ex = fca.explore(titanic, attributes=["Sex"])
    ex.choose("Sex: female")
    html = tab(ex, "Concept").content.html
    assert html.index("Survived") < html.index("74%") < html.index("19%") < html.index("The first")


def test_the_explorers_own_threshold_is_chosen_again(titanic):
    ex = fca.explore(titanic)
    first, kept = ex.minsupp, ["Sex", "Pclass", "Survived"]
    ex.attributes = kept
    assert ex.lattice == titanic.project(kept).lattice()
    ex.attributes, ex.where = None, "Pclass == 1"
    assert ex.minsupp == fca.explore(titanic.select("Pclass == 1")).minsupp != first
    ex._sliders.typed.value = 40
    ex.where = ""
    assert ex.minsupp == 0.4
    ex.view = "findings"
    assert list(ex.findings) == list(titanic.findings(minsupp=ex.minsupp))
    assert list(ex.findings) == list(titanic.findings())
    ex.view = "line"
    assert ex.minsupp == 0.4
    ex._sliders.auto.act("auto")
    assert ex.minsupp == first


def test_variables_are_the_callers_and_the_code_holds_their_values(titanic):
    least = 30
    ex = fca.explore(titanic, where="Age > @least")
    assert "177 rows for which the condition is unknown" in ex._footer.status.html

    def elsewhere(ports):
        ex.where, ex.target = "Embarked in @ports", "Fare > @least"

    elsewhere(["C", "Q"])
    assert (ex.where, ex.target) == ("Embarked in ['C', 'Q']", f"Fare > {least}")
    assert rebuilt(ex, titanic=titanic).lattice == ex.lattice
    notebook = {"fca": fca, "titanic": titanic}
    exec("ex = fca.explore(titanic)\nlater = 60", notebook)
    tab(notebook["ex"], "Select").condition.value = "Age > @later"
    assert notebook["ex"].where == "Age > 60"


def test_a_target_that_other_data_lack_is_dropped(ex, titanic):
    ex._state.change(data=titanic.rescale({"Age": "ordinal"}), recipe="other")
    assert ex._state.settings.target == "Survived"
    ex._state.change(data=fca.datasets.load("zoo"), recipe="zoo")
    assert ex._state.settings.target is None


def test_nothing_to_find():
    rng = np.random.default_rng(0)
    ex = fca.explore(pd.DataFrame(rng.random((200, 3)) < 0.5, columns=[*"abc"]), target="a")
    assert "Nothing stands out from chance" in ex._footer.status.html
    assert "Show as lattice" not in ex._footer.onward.html
    ex.where = "b and not b"
    assert remark(ex._state) == "No object is selected."
    for shape in (0, 0), (0, 2), (2, 0), (1, 1):
        ex = fca.explore(named(np.ones(shape)), view="findings")
        for name in TABS:
            tab(ex, name)
            assert ex.notice.html == ""


def test_the_still_picture_names_no_objects():
    table = pd.DataFrame({"id": [f"secret{i}" for i in range(200)], "a": [True, False] * 100})
    ex = fca.explore(table, 0.1)
    still = ex._still_bundle()["text/html"].partition("base64,")[2].partition('"')[0]
    assert "secret" in ex._canvas.svg
    assert "secret" not in b64decode(still).decode()
    assert b"secret" not in ex.diagram.to_bytes("html")


def test_notes_are_one_line_that_opens(titanic):
    ex = fca.explore(titanic.select("Age > 30"))
    notes = ex._notes.widget
    assert ("on the data" in notes.html, "<li>" in notes.html) == (True, False)
    notes.act("fold")
    assert "<li>Left out: 177 rows" in notes.html
    assert fca.explore(named(np.eye(2)))._notes.widget.html == ""
