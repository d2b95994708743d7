"""A picture is one value: the history, each view, copied code and a draft all give it back."""

import io
import random

import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.drafts import FOLDER_VARIABLE

from explorers import rebuilt, tab


@pytest.fixture(autouse=True)
def drafts(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "drafts"))
    return tmp_path / "drafts"


@pytest.fixture
def ex(mushroom):
    return fca.explore(mushroom, 0.55)


def drag(ex, node, by=120):
    x, y = ex.diagram.positions[node].tolist()
    ex._canvas.act("move", ex.diagram.keys[node], x + by, y)


def shown(ex):
    ex.notice.act("appeared")
    return ex


def reopened(ex, **variables):
    return eval(ex.call.split("\n", 2)[2], {"fca": fca, **variables})


def picture(ex):
    return ex.diagram.to_svg()


def test_undo_redo_and_code_give_each_picture_back(mushroom):
    ex, rng = fca.explore(mushroom, 0.6, target="class", view="line"), random.Random(1)
    steps = [
        lambda: setattr(ex, "minsupp", rng.choice([0.5, 0.55, 0.7])),
        lambda: setattr(ex, "where", "" if ex.where else "habitat == 'woods'"),
        lambda: setattr(ex, "attributes", set(mushroom.columns) - {"ring number"}),
        lambda: drag(ex, 1, rng.randrange(20, 200)),
    ]
    pictures = [picture(ex)]
    for view in "line", "nested", "classes", "neighbourhood", "findings", "line":
        for step in lambda view=view: setattr(ex, "view", view), *rng.sample(steps, 3):
            before = ex._state.settings
            step()
            ex._state.history.rest()
            if ex._state.settings is not before:
                pictures.append(picture(ex))
        assert rebuilt(ex, mushroom=mushroom).to_svg() == pictures[-1], view
        assert picture(reopened(ex, mushroom=mushroom)) == pictures[-1], view
    for earlier in pictures[-2::-1]:
        ex.undo()
        assert picture(ex) == earlier
    for later in pictures[1:]:
        ex.redo()
        assert picture(ex) == later


def test_each_view_keeps_its_arrangement(ex):
    ex.minsupp = 0.5
    drag(ex, 2)
    drag(ex, 5)
    line = picture(ex)
    ex.view = "nested"
    drag(ex, 1)
    nested = picture(ex)
    ex.view = "line"
    assert picture(ex) == line
    ex.view = "nested"
    assert picture(ex) == nested
    ex.tidy()
    ex.view = "line"
    assert (picture(ex), len(ex.diagram.pinned)) == (line, 2)


def test_code_has_no_places_that_it_does_not_need(ex):
    assert "places" not in ex.code


def test_typed_thresholds_undo_one_by_one_and_a_drag_as_one(ex):
    for ex._sliders.typed.value in 85, 70, 60:
        pass
    for ex._sliders.support.value in 80, 81, 82:
        pass
    for minsupp in 0.6, 0.7, 0.85, 0.55:
        ex.undo()
        assert ex.minsupp == minsupp


def test_a_new_run_shows_its_code_and_offers_the_draft(ex, mushroom, drafts):
    first = picture(ex)
    ex.minsupp = 0.5
    assert not drafts.exists()
    drag(shown(ex), 3)
    tab(ex, "Style").widget.act("colour", "by support")
    tab(ex, "Style").widget.act("style", "size", "'support'")
    again = shown(fca.explore(mushroom, 0.55))
    assert picture(again) == first
    assert "Restore Line, 50%" in again._drafts.widget.html
    assert shown(fca.explore("zoo"))._drafts.widget.html == ""
    again._drafts.widget.act("restore", "0")
    assert (picture(again), again.diagram.pinned) == (picture(ex), ex.diagram.pinned)
    assert (again.minsupp, again._drafts.widget.html) == (0.5, "")
    again.minconf = 0.9
    assert again.diagram.positions.tolist() == ex.diagram.positions.tolist()
    again.undo()
    again.undo()
    assert picture(again) == first


def test_the_lattice_of_findings_comes_back_too():
    ex = shown(fca.explore("titanic", target="Survived", where="Age > 5"))
    ex.show_as_lattice([0, 2])
    drag(ex, 1)
    again = shown(fca.explore("titanic"))
    again._drafts.widget.act("restore", "0")
    assert picture(again) == picture(reopened(ex)) == picture(ex)
    again.view = ex.view = "findings"
    assert picture(again) == picture(ex)


def test_a_draft_holds_what_was_chosen_in_the_data_tab():
    ex = shown(fca.explore("titanic", 0.2))
    form = tab(ex, "Data").content
    form.act("column", "Age")
    form.act("cuts", "18, 40")
    form.act("rename", "Years")
    ex.attributes = ["Years", "Sex"]
    again = shown(fca.explore("titanic", 0.2))
    again._drafts.widget.act("restore", "0")
    assert "Years" in picture(again)
    assert (picture(again), again.code, again.notice.html) == (picture(ex), ex.code, "")
    again.undo()
    assert picture(again) == picture(fca.explore("titanic", 0.2))


@pytest.mark.parametrize("saved", [{"place": {}}, {"places": 3}, {"pinned": {"line": {"a": 1}}}])
def test_a_damaged_picture_is_refused(saved):
    with pytest.raises(ValueError, match="picture"):
        fca.explore("zoo", picture=saved)


def test_reports_and_tables(tmp_path, monkeypatch):
    ex = fca.explore("titanic", 0.2, target="Survived", view="line")
    ex.save(tmp_path / "a.html", title="Who <lived>?")
    ex.save(tmp_path / "a.svg")
    assert "Who &lt;lived&gt;?" in (tmp_path / "a.html").read_text("utf-8")
    assert (tmp_path / "a.svg").read_text("utf-8") == picture(ex)
    with pytest.raises(ValueError, match="for a report"):
        ex.save(tmp_path / "a.svg", title="Who?")
    panel, files = tab(ex, "Export").content, {}
    monkeypatch.setattr(panel, "download", files.__setitem__)
    for name in "concepts.csv", "findings.xlsx", "rules.csv", "strongest-rules.csv":
        panel.act("table", name)
    assert len(pd.read_csv(io.BytesIO(files["concepts.csv"]))) == len(ex.lattice)
    assert len(pd.read_excel(io.BytesIO(files["findings.xlsx"]), engine="openpyxl")) == len(
        ex.findings
    )
    assert b"Sex: female" in files["strongest-rules.csv"]
    assert pd.read_csv(io.BytesIO(files["rules.csv"]))["confidence"].min() >= 0.95
    ex.where = "Age > 200"
    assert "nothing to export" in panel.html
    with pytest.raises(ValueError, match="No object is selected"):
        ex.save(tmp_path / "b.svg")
