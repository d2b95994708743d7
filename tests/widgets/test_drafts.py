import os

import pytest

import fca_explore as fca
from fca_explore.widgets import drafts
from fca_explore.widgets.drafts import Drafts

BIRDS = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(drafts.FOLDER_VARIABLE, str(tmp_path / "drafts"))
    return tmp_path / "drafts"


def on_screen(context):
    ed = fca.edit(context)
    ed.notice.act("appeared")
    return ed


def test_a_new_run_shows_its_code_and_offers_every_earlier_run():
    first = on_screen(BIRDS)
    first.toggle("hen", "swims")
    second = on_screen(BIRDS)
    assert second.context == BIRDS
    second.toggle("hen", "bird")
    third = on_screen(BIRDS)
    assert {third._drafts.offered(i) for i in range(2)} == {first.context, second.context}
    third._offer.act("restore", "0")
    assert (third.context != BIRDS, third._offer.html) == (True, "")
    assert on_screen(BIRDS.dual())._offer.html == ""
    on_screen(BIRDS)._offer.act("forget")
    assert on_screen(BIRDS)._offer.html == ""


def test_without_a_browser_nothing_is_written(folder):
    fca.edit(BIRDS).toggle("hen", "swims")
    assert not folder.exists()


def test_drafts_are_private_and_bounded(folder, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 3)
    for number in range(5):
        Drafts("test", "same", str).keep(number)
    assert len([*folder.iterdir()]) == 3
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()])


@pytest.mark.parametrize("damage", ["{", "[]", '{"objects": ["a"], "attributes": [], "rows": 1}'])
def test_a_damaged_draft_is_passed_over(folder, damage):
    on_screen(BIRDS).toggle("hen", "swims")
    next(folder.iterdir()).write_text(damage)
    assert on_screen(BIRDS)._offer.html == ""


def test_a_folder_that_cannot_be_written_costs_no_edit(folder):
    folder.write_text("a file")
    ed = on_screen(BIRDS)
    ed.toggle("hen", "swims")
    assert ed.context.n_crosses == 4
    assert "No draft is kept" in ed._offer.html
