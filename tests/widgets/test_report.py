import re
import subprocess
import sys
from html import escape, unescape

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.explorer.report import iceberg, report, rules, stops
from fca_explore.widgets.explorer.state import ExplorerState

from pictures import AWKWARD


@pytest.fixture(autouse=True)
def few_stops(monkeypatch, request):
    if "size" not in request.node.name:
        monkeypatch.setattr(stops, "MOST_CONCEPTS", 25)


@pytest.fixture(scope="module")
def titanic():
    return fca.datasets.load("titanic")


def text(page, section=None):
    page = re.search(rf'<section id="{section}">.*?</section>', page, re.S)[0] if section else page
    return unescape(re.sub(r"<(script|style)\b[^>]*(?<!/)>.*?</\1>|<[^>]*>", "", page, flags=re.S))


def stop_sizes(page):
    found = re.findall(r'data-stop="([\d.]+)% or more: ([\d,]+) concept', page)
    return {float(share) / 100: int(size) for share, size in found}


@pytest.mark.parametrize(("name", "target"), [("mushroom", "class"), ("titanic", "Survived")])
def test_the_size_for_the_tours_data(name, target):
    page = report(ExplorerState(fca.datasets.load(name), "data", target=target, view="line"))
    assert len(page.encode()) < 2_000_000
    assert len(stop_sizes(page)) >= 15
    assert max(stop_sizes(page).values()) > 100


def test_it_shows_what_the_explorer_shows(titanic):
    given = {"where": "Age >= 18", "having": "Embarked: S", "attributes": ["Sex", "Pclass"]}
    state = ExplorerState(titanic, "data", 0.123, target="Survived", view="line", **given)
    state.change(style=frozendict(supports="count"))
    state.move(state.picture.diagram.keys[0], 300, -80)
    settings, picture = state.settings, state.picture
    page = report(state, "Who lived?")
    assert (state.settings, state.picture) == (settings, picture)
    assert picture.diagram.to_svg() in page
    assert "<h1>Who lived?</h1>" in page

    data = titanic.select("Age >= 18", having="Embarked: S").project(["Sex", "Pclass"])
    sizes = stop_sizes(page)
    assert sizes == {share: len(data.lattice(round(share, 6))) for share in sizes}
    assert sorted(sizes.values(), reverse=True) == list(sizes.values())
    assert len(sizes) > 5
    assert f"<output>12.3% or more: {len(picture.drawn)} concepts" in page
    assert f"{data.shape[0]} of 891 rows: those with (Age >= 18) and Embarked: S." in text(page)
    assert "5 of 31: Pclass: 1" in text(page, "about")
    for finding in data.findings("Survived", minsupp=0.123):
        said = f"{finding.value:.0%} of the {finding.count} rows with {finding.label} have Survived"
        assert said in text(page, "findings")


def test_every_concept_of_every_stop_has_its_profile(titanic):
    page = report(ExplorerState(titanic, "data", 0.5, view="line"))
    drawn = set(re.findall(r'class="fca-concept" data-key="(\w+)"', page))
    about = dict(re.findall(r'<template data-about="(\w+)">(.*?)</template>', page))
    assert len(drawn - about.keys()) <= 1  # the card of all rows
    diagram = titanic.lattice(0.5).draw()
    men = text(about[diagram.key(diagram.lattice.concept("Sex: male"))])
    assert men.startswith("577 rows, 65%Sex: male")
    assert "Survived19%74%" in men


@pytest.mark.parametrize("view", ["nested", "classes", "neighbourhood"])
def test_each_view(titanic, view):
    state = ExplorerState(titanic, "data", 0.4, view=view, attributes=["Sex", "Parch", "SibSp"])
    page = report(state)
    assert state.picture.diagram.to_svg() in page
    assert len(stop_sizes(page)) > 2


def test_the_lattice_of_findings(titanic):
    state = ExplorerState(titanic, "data", target="Fare", k=3, where="Age > 5")
    state.show_as_lattice()
    page = report(state)
    assert state.picture.diagram.to_svg() in page
    assert "have a mean Fare of" in text(page, "findings")
    assert "the conditions of the findings" in text(page, "about")


def test_a_scan_gives_the_figures_of_its_context(titanic):
    scan = fca.scan(fca.datasets.path("titanic"))
    pages = [report(ExplorerState(data, "data", target="Survived")) for data in (scan, titanic)]
    assert text(pages[0], "findings") == text(pages[1], "findings")
    assert stop_sizes(pages[0]) == stop_sizes(pages[1])
    details = [re.findall(r"<template data-about.*?</template>", page) for page in pages]
    assert details[0] == details[1] != []
    assert str(fca.datasets.path("titanic").parent) not in pages[0]


def test_a_lattice_without_objects(titanic, tmp_path):
    titanic.lattice(0.35).save(tmp_path / "top.fca", objects=False)
    page = report(ExplorerState(fca.read(tmp_path / "top.fca"), "data"), objects=True)
    assert 'id="findings"' not in page
    assert min(stop_sizes(page)) == 0.35
    assert "holds none" in text(page, "about")
    assert "Parch: 0" in text(page, "rules")


@pytest.mark.parametrize("where", ["Age > 200", "Age > 79"])
@pytest.mark.parametrize("target", [None, "Survived"])
def test_no_row_or_one(titanic, where, target):
    page = report(ExplorerState(titanic, "data", where=where, target=target, view="line"))
    assert f"{titanic.select(where).shape[0]} of 891 rows" in text(page)


def test_objects_are_named_only_on_request():
    planets = fca.datasets.load("planets")
    state = ExplorerState(planets, "data")
    assert "Jupiter" in state.picture.diagram.to_svg()
    private, named = report(state), report(state, objects=True)
    assert not any(name in private for name in planets.objects)
    assert all(name in named for name in planets.objects)
    assert "Those of the diagram" in text(private, "rules")


def test_rows_come_without_ignored_columns(titanic):
    page = report(ExplorerState(titanic, "data", target="Survived"), objects=True)
    assert ">71.2833<" in page
    assert "Braund" not in page
    assert "PC 17599" not in page


@pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning")
def test_paths_names_and_free_text_stay_at_home(tmp_path):
    rows = [f"secret{i},{'ab'[i % 2]},secret remark {i},{int(i != 3)}" for i in range(60)]
    path = tmp_path / "secret folder" / "people.csv"
    path.parent.mkdir()
    title = "Exported by a secret person, it's said. From a very long secret place on the disk"
    path.write_text("\n".join([f'"{title}"', "name,team,remark,w", *rows]))
    data = fca.read(path, weights="w")
    assert sum("secret" in note for note in data.notes) >= 2
    where = "name not in ['secret1', 'secret 2'] and remark != 'secret remark 5'"
    page = report(ExplorerState(data, f"fca.read({str(path)!r})", where=where))
    assert "secret" not in page
    said = text(page)
    assert "57 of 59 rows from people.csv: those with a condition on name, remark" in said
    assert "No attributes for 'remark' (names or free text)." in said
    assert "Left out: 1 row with a weight of 0." in said
    assert "Rows are weighted" in said
    assert "scales=" not in said


def test_users_text_stays_text():
    names = [*AWKWARD, "</script><script>alert(1)</script>", "</template><!--", "$title ${x}"]
    marks = np.random.default_rng(0).random((200, 4)) < 0.5
    table = pd.DataFrame({name: marks[:, i % 4] for i, name in enumerate(names)})
    state = ExplorerState(fca.as_context(table), "data", target=names[-2], having=names[0])
    page = report(state, names[-3], objects=True)
    assert page.count("<script") == page.count("</script") == 1
    assert page.count("<template") == page.count("</template")
    assert "<!--" not in page
    assert '<b>"x"' not in page
    assert f"<title>{escape(names[-3])}</title>" in page
    assert all(name in text(page) for name in names)


def test_large_data_is_bounded(titanic, monkeypatch):
    monkeypatch.setattr(rules, "MOST_RULES", 6)
    monkeypatch.setattr(iceberg, "MOST_PROFILES", 4)
    monkeypatch.setattr(stops, "MOST_BYTES", 60_000)
    page = report(ExplorerState(titanic, "data", target="Survived"))
    assert text(page, "concepts").count("What sets it apart") == 4
    assert "profiles of 4 concepts only" in page
    assert sum(map(len, re.findall(r"<template data-stop.*?</template>", page, re.S))) < 31_000
    assert page.count("<td>Survived</td><td data-value") == 6
    assert "<tr><td>Sex: female</td><td>Survived</td>" in page  # common, though not among the first


def test_too_many_rules_leave_those_of_the_diagram(titanic, monkeypatch):
    def refuse(state):
        raise fca.LimitError("Too many.")

    monkeypatch.setattr(rules.rule_lists, "strongest", refuse)
    said = text(report(ExplorerState(titanic, "data", target="Survived")), "rules")
    assert "too many rules to pick the strongest" in said
    assert "Those of the diagram" in said


def test_it_loads_no_widget():
    code = "import sys, fca_explore.widgets.explorer.report; print('ipywidgets' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
