import re
import shlex
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import fca_explore as fca
from fca_explore.cli import main, warm_up, workspace

from lab import _IDLE, PATIENCE_MS, Notebook, jupyterlab


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(warm_up, "is_needed", lambda: False)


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
        (["report", "titanic", "--target", "Survivd"], "Did you mean 'Survived'"),
        (["report", "titanic", "-o", "a.pdf"], ".html"),
        (["titanic", "--target", "Survivd", "--dir", "work"], "Did you mean 'Survived'"),
        (["--target", "Survived", "--dir", "work"], "needs a file"),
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


def test_a_target_has_its_own_notebook(opened):
    for flags in [], ["--target", "Survived"], ["--target", "Survived"]:
        assert main(["titanic", "--dir", "work", *flags]) == 0
    assert [path.stem for path in opened] == ["titanic", "titanic-2", "titanic-2"]
    for path, target in zip(opened, [None, "Survived"], strict=False):
        variables = {}
        exec(nbformat.read(path, as_version=4).cells[-1].source, variables)
        assert (variables["ex"].view, variables["ex"].target) == ("findings", target)


def test_report(tmp_path, capsys):
    file = fca.datasets.path("titanic")
    flags = "--target Survived --where Age<18 --attributes Sex Pclass -k 1 --title Children"
    assert main(["report", str(file), *flags.split()]) == 0
    assert capsys.readouterr().out.startswith("titanic-report.html: 0.")
    page = (tmp_path / "titanic-report.html").read_text("utf-8")
    assert "<h1>Children</h1>" in page
    assert "113 of 891 rows from titanic.csv: those with Age&lt;18." in page
    assert "1 finding for Survived" in page
    assert str(file.parent) not in page
    for flags in [], ["--with-objects"]:
        assert main(["report", "planets", "-o", "p.html", *flags]) == 0
        assert ("Jupiter" in (tmp_path / "p.html").read_text("utf-8")) == bool(flags)


def test_the_command_opens_jupyterlab_on_a_file(browser, tmp_path):
    (tmp_path / "who lived #1.csv").write_bytes(fca.datasets.path("titanic").read_bytes())
    command = (
        sys.executable,
        "-m",
        "fca_explore",
        "who lived #1.csv",
        "--target=Survived",
        "--dir=.",
    )
    with jupyterlab(browser, tmp_path, command), browser.new_page() as page:
        log = tmp_path / ".jupyter/log"
        while not (printed := re.search(r"http://127\S+token=\w+", log.read_text())):
            time.sleep(0.1)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(printed[0])
        page.locator(".jp-Notebook", has_text="target='Survived'").wait_for()
        page.wait_for_function(_IDLE)
        Notebook(page).run_all()
        expect(page.locator(".fca-canvas .fca-concept").first).to_contain_text("Survived")


def test_the_manuals_examples():
    page = (Path(__file__).parents[2] / "docs/command.md").read_text("utf-8")
    examples = re.findall(r"^fca-explore ((?:draw|report) .*)", page, re.MULTILINE)
    assert [main(shlex.split(example)) for example in examples] == [0, 0, 0]
