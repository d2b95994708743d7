import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.widgets.editor import edits
from fca_explore.widgets.editor.state import EditorState

import naive
from strategies import contexts, named, random_context, subsets

BIRDS = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
BOTH = {"bird", "swims"}


def rows(ctx):
    return {name: set(row) for name, row in zip(ctx.objects, naive.rows(ctx), strict=True)}


@settings(max_examples=20)
@given(contexts(5, 5), st.data())
def test_lattice_and_implications_follow_each_edit_and_undo(ctx, data):
    ed, past = fca.edit(ctx), []
    for _ in range(3):
        now, axis = ed.context, data.draw(st.sampled_from([0, 1]))
        past.append(now)
        actions = [("add", axis)]
        actions += [("remove", axis, name) for name in edits.names(now, axis)[:1]]
        actions += [("toggle", g, m) for g in now.objects[-1:] for m in now.attributes[:2]]
        ed._grid.act(*data.draw(st.sampled_from(actions)))
        assert not ed.notice.html
        assert ed.context != now
        naive.assert_lattice_of(ed.diagram.lattice, ed.context)
        assert ed.implications == ed.context.canonical_basis()
    for earlier in past[::-1]:
        ed.undo()
        assert ed.context == earlier


@given(contexts(), st.data())
def test_a_choice_shows_its_derivation_and_closure(ctx, data):
    state = EditorState(ctx)
    state.choose(0, objects := data.draw(subsets(ctx.objects)))
    assert state.rectangle == (ctx.extension(ctx.intension(objects)), ctx.intension(objects))
    state.choose(1, attributes := data.draw(subsets(ctx.attributes)))
    assert state.rectangle == (ctx.extension(attributes), ctx.closure(attributes))


def test_a_choice_follows_renaming_and_removal():
    state = EditorState(BIRDS)
    state.pick(0, "hen")
    state.rename(0, "hen", " owl ")
    assert state.choice.names == ("owl",)
    state.change(edits.removed(state.context, 0, ["owl"]))
    assert state.choice is None


@pytest.mark.parametrize(("name", "message"), [("duck", "already"), (" ", "needs a name")])
def test_bad_names_are_refused(name, message):
    ed = fca.edit(BIRDS)
    ed._grid.act("rename", 0, "hen", name)
    assert message in ed.notice.html
    assert ed.context == BIRDS


def test_adding_and_naming_undo_as_one():
    ed = fca.edit(BIRDS)
    ed._grid.act("add", 1)
    ed._grid.act("rename", 1, "attribute 3", "flies")
    assert ed.context.attributes == ("bird", "swims", "flies")
    ed.undo()
    assert ed.context == BIRDS


@pytest.mark.parametrize(
    ("text", "cursor", "expected"),
    [
        ("\ta\tb\r\ng\tX\t\r\nh\t\tx\r\n", (1, 1), {"g": {"a"}, "h": {"b"}}),
        ("name\ta\tb\ng\t1\t0\nh\t0\t0\n", (0, 0), {"g": {"a"}, "h": set()}),
        ("\ta\tb\ng\t\t\nh\t\tx\n", (0, 0), {"g": set(), "h": {"b"}}),
        ("\tsize\ng\tbig\nh\ttiny\n", (0, 0), {"g": {"size: big"}, "h": {"size: tiny"}}),
        ("\tx\n", (0, 0), {"duck": {"swims"}, "hen": {"bird"}}),
        ("x\n\nx\n", (0, 1), {"duck": {"bird", "swims"}, "hen": {"bird"}, "object 3": {"swims"}}),
        ("owl\ncat\n", (1, -1), {"duck": {"bird", "swims"}, "owl": {"bird"}, "cat": set()}),
        ("x\tb\n", (-1, 0), {"duck": {"x", "b"}, "hen": {"x"}}),
        ("owl\tx\t\neel\t\tx\n", (1, -1), {"duck": BOTH, "owl": {"bird"}, "eel": {"swims"}}),
        ("owl\t0\t1\n", (2, -1), {"duck": BOTH, "hen": {"bird"}, "owl": {"swims"}}),
        ("flies\n1\n0\n", (-1, 2), {"duck": {*BOTH, "flies"}, "hen": {"bird"}}),
        ("\tx\ty\n1\tx\t\n2\t\tx\n", (0, 0), {"1": {"x"}, "2": {"y"}}),
    ],
)
def test_pasting(text, cursor, expected):
    assert rows(edits.pasted(BIRDS, text, *cursor)) == expected


@pytest.mark.parametrize(
    "text", ["", "some words", "x\t\tx\n\txx\t\nx\tx\t\n", "x\tx\nz\tx\nx\t\n", "x\tz\nx\tx\n"]
)
def test_pasting_what_is_no_table_changes_nothing(text):
    ed = fca.edit(BIRDS)
    ed._grid.act("paste", text, 0, 0)
    assert "fca-error" in ed.notice.html
    assert ed.context == BIRDS


def test_the_context_can_be_assigned_and_observed():
    ed, seen = fca.edit(), []
    ed.observe(lambda change: seen.append(change["new"].n_crosses), "context")
    ed.context = BIRDS.to_dataframe()
    ed._grid.act("toggle", "hen", "swims")
    with pytest.raises(ValueError, match="Expected a Context"):
        ed.context = 3
    assert seen == [3, 4]


def test_saving_replaces_a_strange_file_only_when_pressed_twice(tmp_path):
    ed, path = fca.edit(BIRDS), tmp_path / "birds.cxt"
    path.write_text("notes")
    ed._files.name.value = str(path)
    ed._files.buttons.act("save")
    assert path.read_text() == "notes"
    ed._files.buttons.act("save")
    ed.toggle("hen", "swims")
    ed._files.buttons.act("save")
    assert fca.edit(path).context == ed.context
    path.write_text("notes")
    ed._files.buttons.act("save")
    assert path.read_text() == "notes"


def test_a_large_lattice_shows_its_top_and_stays_available():
    ctx = random_context(20, 20, 0.5)
    ed = fca.edit(ctx)
    ed._grid.act("pick", 0, "g0")
    assert not ed.notice.html
    assert len(ed.diagram.lattice) < len(ed.lattice) == len(ctx.lattice())
    assert "408 concepts" in ed._status.html


def test_the_implications_can_start_hidden():
    ed = fca.edit(BIRDS, implications=False)
    assert "fca-hidden" in ed._rules._dom_classes
    ed._status.act("listing")
    assert "fca-hidden" not in ed._rules._dom_classes


def test_limits():
    ed = fca.edit(named(~np.eye(17, dtype=bool)))
    assert "More than 50,000" in ed._status.html
    assert (len(ed.lattice), len(ed.implications)) == (2**17, 0)
    with pytest.raises(fca.LimitError, match="50,000 cells"):
        fca.edit(random_context(1000, 51, 0.1))
