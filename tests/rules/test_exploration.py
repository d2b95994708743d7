import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.rules import exploration as search

import naive
from strategies import contexts, random_context

NUMBERS = ["even", "odd", "prime"]


def sides(rules):
    return {(frozenset(rule.premise), frozenset(rule.conclusion)) for rule in rules}


def basis_by_definition(ctx, background=()):
    """P -> P'' for each P that is not closed, but respects the background and all smaller such."""
    found = set()
    for premise in map(frozenset, naive.subsets(ctx.attributes)):
        respects = all(right <= premise for left, right in [*background, *found] if left <= premise)
        if respects and (gained := frozenset(ctx.closure(premise)) - premise):
            found.add((premise, gained))
    return found


def halfway(path=None):
    ex = fca.Exploration(NUMBERS, background=[(["even", "odd"], "prime")], path=path)
    ex.refute("2", ["even", "prime"])
    ex.refute("9", ["odd"])
    return ex


@given(contexts(), st.integers(0, 9))
def test_a_hidden_context_gives_exactly_its_canonical_basis(hidden, n_first):
    ex = fca.explore_attributes(hidden.select(objects=hidden.objects[:n_first]), hidden)
    assert ex.done
    assert sides(ex.implications) == basis_by_definition(hidden)
    assert hidden.check(ex.implications) == hidden.canonical_basis()
    assert naive.concepts(ex.context).keys() == naive.concepts(hidden).keys()


@pytest.mark.parametrize("shape", [(20, 20, 0.3), (30, 16, 0.7), (12, 70, 0.1), (100, 12, 0.5)])
def test_larger_hidden_contexts(shape):
    hidden = random_context(*shape)
    ex = fca.explore_attributes(hidden.attributes, hidden)
    assert hidden.check(ex.implications) == hidden.canonical_basis()


@given(contexts(), st.data())
def test_nothing_that_follows_from_the_background_is_asked(hidden, data):
    valid = [(s, hidden.closure(s)[-1:]) for s in naive.subsets(hidden.attributes)]
    background = data.draw(st.lists(st.sampled_from(valid), max_size=4))
    ex = fca.explore_attributes(hidden.attributes, hidden, background)
    assert sides(ex.implications) == basis_by_definition(hidden, sides(ex.background))
    together = ex.background + ex.implications
    assert all(together.follows(r.premise, r.conclusion) for r in hidden.canonical_basis())


@given(contexts(), st.randoms(use_true_random=False))
def test_the_result_depends_neither_on_the_counterexamples_nor_on_undoing(hidden, random):
    rows = dict(zip(hidden.objects, naive.rows(hidden), strict=True))
    ex = fca.Exploration(hidden.attributes)

    def expert(question):
        having = (item for item in rows.items() if item[1].issuperset(question.premise))
        against = [item for item in having if not item[1].issuperset(question.conclusion)]
        return random.choice(against) if against else True

    ex.run(expert)
    for _ in range(random.randint(0, len(ex.answers))):
        ex.undo()
    assert sides(ex.run(expert).implications) == basis_by_definition(hidden)


def test_a_hidden_context_may_have_more_attributes_and_the_same_names():
    hidden = random_context(9, 7, 0.5)
    part = hidden.project(hidden.attributes[2:])
    first = fca.Context([[1] * 5], ["g0"], part.attributes)
    assert sides(fca.explore_attributes(first, hidden).implications) == basis_by_definition(part)


@pytest.mark.parametrize(
    ("name", "attributes", "message"),
    [
        ("4", ["even"], "4 lacks {prime} of the premise"),
        ("x", ["even", "prime"], "agrees with the implication"),
        ("9", ["prime"], "an example '9' already"),
        (" ", ["prime"], "needs a name"),
        ("3", ["prime", "od"], "Did you mean 'odd'"),
    ],
)
def test_a_wrong_counterexample_is_explained_and_changes_nothing(name, attributes, message):
    ex = halfway()
    with pytest.raises(ValueError, match=message):
        ex.refute(name, attributes)
    assert (str(ex.question), len(ex.answers)) == ("{prime} -> {even}", 2)


def test_a_counterexample_must_respect_what_was_accepted():
    ex = fca.Exploration(fca.Context([[0, 0, 0], [0, 1, 0], [0, 1, 1]], attributes="abc"))
    assert str(ex.question) == "{c} -> {b}"
    ex.accept()
    with pytest.raises(ValueError, match=r"breaks {c} -> {b}, accepted in answer 1: it lacks {b}"):
        ex.refute("x", ["a", "c"])


def test_the_background_binds_examples_and_experts():
    hidden = fca.Context([[1, 0]], ["hen"], ["bird", "swims"])
    with pytest.raises(ValueError, match=r"hen breaks .* a background implication"):
        fca.Exploration(hidden, [("bird", "swims")])
    with pytest.raises(ValueError, match="'hen' breaks"):
        fca.explore_attributes(hidden.attributes, hidden, [("bird", "swims")])


@pytest.mark.parametrize("start", ["abc", 3, ["a", "a"]])
def test_bad_starts(start):
    with pytest.raises(ValueError, match=r"list of attributes|2 times"):
        fca.Exploration(start)


@pytest.mark.parametrize("reply", [None, False, "no"])
def test_a_failing_expert_loses_no_answer(reply):
    replies = iter([("2", ["even", "prime"]), reply])
    with pytest.raises(ValueError, match="Return True") as caught:
        fca.explore_attributes(NUMBERS, lambda _: next(replies))
    assert caught.value.exploration.context.objects == ("2",)


def test_the_limit_leaves_the_question_open(monkeypatch):
    ex = halfway()
    monkeypatch.setattr(search, "MAX_INTENTS", 1)
    with pytest.raises(fca.LimitError, match="fewer attributes"):
        ex.accept()
    assert len(ex.answers) == 2


def test_undo_and_redo():
    ex = halfway()
    question = ex.question
    for _ in range(3):
        ex.undo()
    assert (ex.answers, ex.context.objects) == ((), ())
    ex.refute("2", ["even", "prime"])
    ex.redo()
    assert ex.question == question
    ex.undo()
    ex.refute("1", ["odd"])
    assert (ex.context.objects, ex.undone) == (("2", "1"), ())


def test_every_answer_is_saved_and_resumed(tmp_path):
    path = tmp_path / "numbers.json"
    ex = halfway(path)
    ex.undo()
    for copy in fca.Exploration.load(path), fca.Exploration(NUMBERS, ex.background, path):
        assert (copy.answers, copy.undone, copy.question) == (ex.answers, ex.undone, ex.question)
    assert list(tmp_path.iterdir()) == [path]


def test_odd_names_and_a_finished_run_survive_a_file(tmp_path):
    names = ['R&D "x"', "<5;ä", "007"]
    hidden = fca.Context([[1, 0, 1], [0, 1, 1], [0, 0, 0]], names, names)
    ex = fca.explore_attributes(hidden.select(objects="007"), hidden, path=tmp_path / "x.json")
    copy = fca.Exploration.load(ex.path)
    assert (copy.done, copy.context, copy.implications) == (True, ex.context, ex.implications)


def test_no_exploration_overwrites_the_answers_of_another(tmp_path):
    path = tmp_path / "numbers.json"
    stale = halfway(path)
    fca.Exploration.load(path).refute("3", ["odd", "prime"])
    saved = path.read_bytes()
    with pytest.raises(FileExistsError, match="another name"):
        stale.accept()
    with pytest.raises(ValueError, match="differs in its attributes"):
        fca.Exploration(["a"], path=path)
    assert path.read_bytes() == saved
    assert len(stale.answers) == 3


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    ex = halfway(tmp_path / "numbers.json")

    def full(_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(OSError, match="No space"):
            ex.refute("3", ["odd", "prime"])
    assert len(fca.Exploration.load(ex.path).answers) == 2
    ex.accept()
    assert len(fca.Exploration.load(ex.path).answers) == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.update(version=2), "version 2.*Upgrade"),
        (lambda data: data.pop("format"), "not a saved exploration"),
        (lambda data: data.pop("answers"), "'answers' is missing"),
        (lambda data: data.update(attributes=[1]), "1 is not a text"),
        (lambda data: data.update(attributes=["even"]), "damaged. There is no attribute"),
        (lambda data: data["answers"].reverse(), "damaged at answer 1"),
    ],
)
def test_damaged_files_are_refused(tmp_path, change, message):
    path = halfway(tmp_path / "numbers.json").path
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))
    with pytest.raises(ValueError, match=message):
        fca.Exploration.load(path)


def test_the_widget_follows_python_and_ignores_a_stale_click():
    asking = fca.ask_expert(halfway())
    asking.exploration.refute("3", ["odd", "prime"])
    assert asking._form.asked["number"] == 3
    asking._form.act("accept", 3)
    asking._form.act("accept", 3)
    assert len(asking.exploration.answers) == 4


def test_the_widget_neither_drops_nor_overwrites_answers_unasked(tmp_path):
    path = halfway(tmp_path / "numbers.json").path
    asking = fca.ask_expert(["a"])
    asking.exploration.accept()
    asking._files.name.value = str(path)
    asking._files.buttons.act("open")
    assert "would be lost" in asking.notice.html
    asking._files.buttons.act("save")
    assert "Press Save again" in asking.notice.html
    asking.exploration.undo()
    asking._files.buttons.act("open")
    assert asking.exploration.context.objects == ("2", "9")


def test_the_widget_says_when_its_file_was_changed_from_outside(tmp_path):
    path = tmp_path / "numbers.json"
    asking = fca.ask_expert(halfway(path))
    assert "Each answer is saved" in asking._tools.html
    fca.Exploration.load(path).undo()
    asking._form.act("accept", 2)
    assert "Not saved" in asking._tools.html
    asking._files.buttons.act("save")
    assert "Press Save again" in asking.notice.html
    asking._files.buttons.act("open")
    assert len(asking.exploration.answers) == 3
    asking._files.buttons.act("open")
    assert (len(asking.exploration.answers), asking.exploration.saved) == (1, True)
