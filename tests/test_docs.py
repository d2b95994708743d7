import pkgutil
import re
from pathlib import Path

import pytest

import fca_explore as fca

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC, RESULTS = (ROOT / "docs/api.md").read_text("utf-8").split("## Result types")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {"fca": fca}
    for code in examples(page):
        exec(compile(code, page.name, "exec"), variables)


def listed(text):
    return re.findall(r"^::: (\S+)", text, re.MULTILINE)


def test_the_reference_lists_every_public_name():
    assert sorted(listed(PUBLIC)) == sorted(f"fca_explore.{name}" for name in fca.__all__)


def test_the_reference_lists_the_types_of_results():
    ctx = fca.datasets.load("ten_mushrooms")
    run, exploration = ctx.titanic(), fca.explore_attributes(ctx.attributes, ctx)
    results = [
        run,
        run.keys[()],
        run.trace,
        run.trace[1],
        run.trace[1].candidates[0],
        next(ctx.next_closure_trace()),
        exploration.answers[0],
        exploration.answers[0].counterexample,
    ]
    assert set(map(type, results)) <= set(map(pkgutil.resolve_name, listed(RESULTS)))


def test_the_site_and_the_readme_lead_to_every_page():
    pages = {page.name for page in (ROOT / "docs").glob("*.md")}
    assert set(re.findall(r"[\w-]+\.md", (ROOT / "zensical.toml").read_text("utf-8"))) == pages
    linked = re.findall(r"docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8"))
    assert set(linked) == pages - {"api.md"}  # which has its text only in the built site


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/appendix.md"])
def test_the_named_source_files_exist(page):
    paths = re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", (ROOT / page).read_text("utf-8"))
    roots = [ROOT, ROOT / "fca_explore", ROOT / "tests"]
    assert paths
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
