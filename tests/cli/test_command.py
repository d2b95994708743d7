import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import fca_explore as fca
from fca_explore.cli import main, workspace

from lab import jupyterlab


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.fixture
def opened(monkeypatch):
    notebooks = []
    monkeypatch.setattr(
        workspace, "open_in_jupyterlab", lambda path, _: notebooks.append(path) or 0
    )
    return notebooks


def test_draw(tmp_path, capsys):
    file = str(fca.datasets.path("mushroom"))
    assert main(["draw", file, "--minsupp", "0.55", "-o", "out.svg"]) == 0
    assert (tmp_path / "out.svg").read_text("utf-8").count('class="fca-concept"') == 32
    assert capsys.readouterr().out == "out.svg: 32 concepts at minsupp=0.55, 8,416 objects\n"


def test_draw_a_selection_of_a_saved_lattice(mushroom, capsys):
    mushroom.lattice(0.55).save("saved.fca")
    assert main(["draw", "saved.fca", "--where", "habitat == 'woods'", "-o", "out.pdf"]) == 0
    assert "42 concepts" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["draw", "mushroom", "--minsupp", "55", "-o", "a.svg"], "0.55"),
        (["draw", "mushroom", "-o", "a.svg"], "--minsupp 0.4"),
        (["draw", "planets", "-o", "a.gif"], "svg"),
        (["draw", "nothing.csv", "-o", "a.svg"], "nothing.csv"),
        (["--port", "8899", "mushrom"], "Did you mean 'mushroom'"),
    ],
)
def test_errors_are_one_message(words, cause, capsys, tmp_path):
    assert main(words) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_tour_is_copied_once(tmp_path, opened):
    assert main(["--dir", "work"]) == 0
    opened[0].write_text("my notes")
    assert main(["--dir", "work"]) == main(["course", "work"]) == 0
    assert opened == [tmp_path / "work" / "00-tour.ipynb"] * 2
    assert opened[0].read_text() == "my notes"
    assert not (tmp_path / "work" / "solutions").exists()


def test_each_file_has_its_own_notebook(tmp_path, opened):
    names = ["a/it's.csv", "b/it's.csv", "a/it's.csv"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("name,flies\nduck,yes\ncat,no\n")
        assert main([name, "--dir", "work"]) == 0
    assert [path.name for path in opened] == ["it's.ipynb", "it's-2.ipynb", "it's.ipynb"]
    variables = {}
    exec(nbformat.read(opened[1], as_version=4).cells[-1].source, variables)
    assert len(variables["ex"].lattice) == 2


def test_the_command_opens_jupyterlab_on_a_file(browser, tmp_path):
    command = sys.executable, "-m", "fca_explore", str(fca.datasets.path("mushroom")), "--dir=."
    with jupyterlab(browser, tmp_path, command) as lab, lab.open("mushroom.ipynb") as notebook:
        expect(notebook.page.locator(".fca-canvas .fca-concept")).to_have_count(32)


def test_the_manuals_examples():
    page = (Path(__file__).parents[2] / "docs/command.md").read_text("utf-8")
    examples = re.findall(r"^fca-explore (draw .*)", page, re.MULTILINE)
    assert [main(shlex.split(example)) for example in examples] == [0, 0]
