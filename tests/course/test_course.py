"""The saved notebooks, the exercise checker, and the scripts behind both."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import fca_explore as fca
from fca_explore.cli.workspace import copy_course
from fca_explore.course import EXERCISES, check

ROOT = Path(__file__).resolve().parents[2]
COURSE = ROOT / "notebooks"
LESSONS = sorted(COURSE.glob("*.ipynb"))
SOLUTIONS = sorted(COURSE.glob("solutions/*.ipynb"))
NUMBERS = ["even", "odd", "prime", "square", "multiple of 4"]
WIDGET = re.compile(r"^(\w+ = )?fca\.(explore|edit|step_\w+|ask_expert)\(", re.M)


def each(paths):
    names = [path.relative_to(COURSE).as_posix() for path in paths]
    return pytest.mark.parametrize("path", paths, ids=names)


def cells(path, kind="code"):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def exercises(paths):
    code = "\n".join(cell.source for path in paths for cell in cells(path))
    return tuple(re.findall(r'check\("([\d.]+)", answer\)', code))


def nbval(path):
    command = [sys.executable, "-m", "pytest", "--nbval", "-q", path.name]
    return subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=False)


@each(LESSONS + SOLUTIONS)
def test_a_notebook_is_saved_as_run_and_holds_nothing_of_the_machine(path):
    counts = [cell.execution_count for cell in cells(path)]
    assert counts == list(range(1, len(counts) + 1))  # nbval compares nothing in an unrun cell
    assert set(nbformat.read(path, as_version=4).metadata) == {"kernelspec", "language_info"}
    text = re.sub(r"[\w+/]{200,}", "", path.read_text(encoding="utf-8"))
    traces = r"vnd\.jupyter|model_id|iopub|stderr|at 0x|site-packages|\W/(tmp|home|root|Users)/"
    assert not re.findall(traces, text)
    assert str(ROOT) not in text


@each(LESSONS)
def test_a_lesson_has_a_live_widget_whose_picture_shows_without_a_kernel(path):
    live = [cell for cell in cells(path) if WIDGET.search(cell.source)]
    assert live
    for cell in live:
        assert any('src="data:image/' in out.data.get("text/html", "") for out in cell.outputs)


@each(LESSONS + SOLUTIONS)
def test_only_timings_are_exempt_from_comparison(path):
    for cell in cells(path):
        assert "NBVAL" not in cell.source
        assert not cell.metadata.get("tags") or "perf_counter" in cell.source


@each(LESSONS + SOLUTIONS)
def test_links_lead_somewhere(path):
    for cell in cells(path, "markdown"):
        for file, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", cell.source):
            target = path.parent / file if file else path
            assert target.is_file()
            assert not heading or f"# {heading.replace('-', ' ')}" in target.read_text("utf-8")


def test_every_exercise_is_set_once_and_solved_once():
    assert exercises(LESSONS) == exercises(SOLUTIONS) == EXERCISES


@each(LESSONS)
def test_lessons_come_unanswered(path):
    for cell in cells(path):
        if 'check("' in cell.source:
            assert cell.outputs[-1].data["text/plain"].startswith("Not answered yet.")


@each(SOLUTIONS)
def test_the_checker_accepts_each_solution(path):
    names = {"display": lambda *_: None}
    for cell in cells(path):
        exec(cell.source, names)
        for exercise in re.findall(r'check\("([\d.]+)"', cell.source):
            assert check(exercise, names["answer"]).correct


def explored(*answers):
    exploration = fca.Exploration(NUMBERS)
    for answer in answers:
        exploration.accept() if answer is True else exploration.refute(*answer)
    return exploration


MISTAKES = [
    ("15.1", {"Sex: male"}, "more than five points"),
    ("15.1", {"Sex: female"}, "under water"),
    ("15.2", 1, "holds for each test"),
    ("15.3", 0.211, "among all passengers"),
    ("1.1", {"needs water", "has limbs"}, "'reed': it has no cross at 'has limbs'"),
    ("1.1", {"needs water"}, "2 attributes short"),
    ("1.1", {"frog"}, "'frog' is no attribute"),
    ("1.1", {"lives on lnd"}, "Did you mean 'lives on land'"),
    ("1.2", {"one seed leaf"}, "contains the set that you started from"),
    ("1.2", {"lives in water", "needs chlorophyll", "lives on land"}, "'spike-weed'"),
    ("1.3", ({"reed", "bean", "maize"}, {"needs chlorophyll"}), "its objects share more"),
    ("1.3", ({"reed", "bean", "dog"}, {"needs water", "lives on land"}), "more objects"),
    ("1.3", ({"bream", "frog", "dog"}, {"needs water", "can move", "has limbs"}), "not among"),
    ("1.3", ({"needs water"}, {"reed"}), "'needs water' is no object"),
    ("1.4", fca.Context([[1, 0, 0], [0, 1, 0], [0, 0, 1]]), "has 5 concepts"),
    ("2.1", {"Mercury", "Jupiter"}, "No path leads from 'small' to 'Jupiter'"),
    ("2.1", {"Mercury", "Venus", "Earth", "Mars"}, "1 object short"),
    ("2.2", {"small", "moon"}, "'small' is not above Jupiter"),
    ("2.2", "far from the sun", "1 attribute short"),
    ("2.3", {"small", "far from the sun", "moon"}, "the row of Pluto"),
    ("2.3", {"large", "near the sun"}, "would need a new node"),
    ("3.1", 10, "Nearly"),
    ("3.1", 16, "Not every set is an extent"),
    ("3.2", fca.scales.bins([18, 60]), "they must overlap"),
    ("3.2", fca.scales.ordinal([18, 65]), "One of its steps must be 60"),
    ("3.2", fca.scales.interordinal([18, 60]), "among 4 attributes"),
    ("3.3", 161 / 891, "share of all passengers"),
    ("3.3", 0.742, "for all women"),
    ("3.3", 94.7, "Give a fraction"),
    ("3.3", 0.95, "three decimals"),
    ("4.1", 0.54, "not frequent yet"),
    ("4.1", 0.5, "a higher one too"),
    ("4.1", 0.5333, "whole percent"),
    ("4.2", 6464, "lacks 'veil color: white'"),
    ("4.3", {"veil type: partial", "ring number: one"}, "That is an intent"),
    ("4.3", {"veil type: partial", "ring number: one", "odor: foul"}, "not frequent"),
    ("5.1", "dog", "lacks 'lives in water'"),
    ("5.1", "frog", "has the conclusion too"),
    ("5.2", set("abc"), "3 attributes short"),
    ("5.2", set("abcdefh"), "Nothing forces 'h'"),
    ("5.3", {"small", "moon"}, "That is an intent"),
    ("5.3", {"small", "large"}, "contains the pseudo-intent {large}"),
    ("5.3", {"large"}, "more than one attribute"),
    ("5.4", explored(), "more questions"),
    ("5.4", explored(True), "You accepted {} ->"),
    ("5.4", explored(("1", {"odd"})), "1 is wrong about 'square'"),
    ("5.4", explored(("two", {"even", "prime"})), "by their numbers"),
    ("6.1", 0.768, "the rule's support"),
    ("6.1", 76.81 / 81.08, "the other way round"),
    ("6.2", 0.975, "ends at free gills"),
    ("6.3", ({"beef"}, {"root vegetables"}), "lift is 3.04"),
    ("6.3", ({"whole milk"}, {"soda"}), "confidence is 15.7%"),
    ("7.1", 35, "all the nodes"),
    ("7.2", {"ring number: one"}, "Stop at the first filled node"),
    ("7.2", {"veil type: partial"}, "1 attribute short"),
    ("7.3", {"needs water", "can move", "has limbs"}, "3 × 13 = 39 nodes"),
    ("8.1", {"lives in water", "lives on land"}, "The reed has all of these too"),
    ("8.1", {"lives in water", "lives on land", "can move", "has limbs"}, "not minimal"),
    ("8.2", {"abc", "abd", "acd"}, "'cd' is no key"),
    ("8.2", [("c", "b", "a")], "1 candidate short"),
    ("8.3", {"large"}, "is no intent"),
    ("8.3", {"medium", "far from the sun", "moon"}, "later, but not next"),
    ("8.3", {"moon"}, "does not come later"),
    ("8.4", lambda columns: 101, "Count equal rows once"),
    ("8.4", lambda columns: {}[columns], "raised KeyError"),
    ("9.1", 8, "Not every subset occurs"),
    ("9.2", {"far from the sun"}, "no intent of the whole lattice"),
    ("9.2", {"large", "far from the sun", "moon"}, "a greater concept"),
    ("9.2", {"moon"}, "cut down to {}"),
    ("9.3", 0.5, "2,520 of the selected"),
    ("9.3", 0.6, "a lower threshold"),
]


@pytest.mark.parametrize(
    ("exercise", "answer", "reason"), MISTAKES, ids=[mistake[0] for mistake in MISTAKES]
)
def test_a_typical_mistake_is_explained(exercise, answer, reason):
    verdict = check(exercise, answer)
    assert verdict.state == "wrong"
    assert reason in verdict.reason


def test_every_exercise_has_a_typical_mistake():
    assert {mistake[0] for mistake in MISTAKES} == set(EXERCISES)


def test_a_missing_name_is_not_given_away():
    assert "lives" not in check("1.1", {"needs water"}).reason
    assert "Pluto" not in check("2.1", {"Mercury", "Venus", "Earth", "Mars"}).reason


@pytest.mark.parametrize("exercise", EXERCISES)
def test_no_answer_is_met_calmly_and_nonsense_with_words(exercise):
    for blank in (..., None, (..., ...), {...}):
        assert check(exercise, blank).state == "open"
    for nonsense in ("<b>", -1.5, float("nan"), [[1], 2], object()):
        verdict = check(exercise, nonsense)
        assert verdict.state == "wrong"
        assert verdict._repr_html_().count("<b>") == 1


def test_an_unknown_exercise_is_an_error():
    with pytest.raises(ValueError, match="no exercise"):
        check("1.9", 1)


def test_a_copy_passes_nbval_until_a_diagram_changes(tmp_path):
    copy_course(tmp_path)
    path = tmp_path / "13-class-hierarchies.ipynb"
    assert nbval(path).returncode == 0
    # One label of one picture: the text output, <Diagram: 10 concepts>, stays as it is.
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace('supports=\\"count\\"', 'supports=\\"percent\\"'), "utf-8")
    result = nbval(path).stdout
    assert "mismatch 'text/html'" in result
    assert "1 failed" in result


def test_refreshing_strips_widgets_keeps_timings_and_is_repeatable(tmp_path):
    refresh = runpy.run_path(str(ROOT / "scripts/refresh_notebooks.py"))["refresh"]
    path = tmp_path / "a.ipynb"
    widget = new_code_cell("import ipywidgets\nipywidgets.Label('x')")
    timing = new_code_cell("import time\ntime.time()", metadata={"tags": ["nbval-ignore-output"]})
    nbformat.write(new_notebook(cells=[widget, timing]), path)
    assert refresh(path)
    first = path.read_bytes()
    assert b"vnd.jupyter" not in first
    assert all(cell.outputs for cell in cells(path))
    assert not refresh(path)
    assert path.read_bytes() == first
    assert refresh(path, timings=True)


def test_conditions_of_c_lines():
    governed = runpy.run_path(str(COURSE / "data/extract_conditions.py"))["governed_lines"]
    code = """a;
        #if defined(A) && \\
            !defined B /* #else */
        b;
        #  ifndef C
        c; /* two
        lines */
        #  endif
        #elif defined(D) || defined(E)
        d;
        #else
        e;
        #endif"""
    assert dict(governed(code)) == {
        1: [],
        4: ["A", "!B"],
        6: ["A", "!B", "!C"],
        10: ["!(A && !B)", "(D || E)"],
        12: ["!(A && !B)", "!D", "!E"],
    }


def test_members_of_python_variables(tmp_path):
    main = runpy.run_path(str(COURSE / "data/extract_members.py"))["main"]
    (tmp_path / "m.py").write_text(
        "class A:\n def f(self): self.x = 1\n"
        "class B(A):\n y = 2\n"
        "def g(a: A, b: 'B', c: int): return a.x, b.y, b, c.real\n"
    )
    main(tmp_path / "out.csv", tmp_path, "A")
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == [
        "m.g(a),variable,A,no,x",
        "m.g(b),variable,B,yes,y",
        "A,class,,,x",
        "B,class,A,,x;y",
    ]


def test_a_concept_answers_as_its_pair_does():
    concepts = fca.datasets.load("living_beings").lattice()
    right = [concept for concept in concepts if check("1.3", concept).correct]
    assert [(len(c.extent), "reed" in c.extent) for c in right] == [(3, True)] * 2
