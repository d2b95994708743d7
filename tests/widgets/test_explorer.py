import gc
import random

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.explorer import lattices
from fca_explore.widgets.explorer.bars import remark, summary
from fca_explore.widgets.explorer.stops import STEPS

from explorers import afresh, rebuilt, tab
from strategies import named


@pytest.fixture
def ex(mushroom):
    return fca.explore(mushroom, 0.55)


@pytest.fixture
def minings(monkeypatch):
    calls, mine = [], fca.Context.lattice
    monkeypatch.setattr(fca.Context, "lattice", lambda *a, **k: calls.append(a[1]) or mine(*a, **k))
    return calls


def test_lattice_and_diagram_follow_the_traits(ex):
    for minsupp, size, arrows in (0.85, 7, 6), (0.7, 12, 9), (0.55, 32, 19):
        ex.minsupp = minsupp
        assert (len(ex.lattice), len(ex.diagram.keys), len(ex.diagram.arrows)) == (
            size,
            size,
            arrows,
        )
        assert ex._canvas.svg == ex.diagram.to_svg(extents=True)
    ex.minconf = None
    assert 'class="fca-arrow"' not in ex._canvas.svg


@pytest.mark.parametrize("name", fca.datasets.names())
def test_opens_on_a_readable_diagram(name):
    ex = fca.explore(fca.datasets.load(name))
    assert 7 <= len(ex.lattice) <= 50
    assert ex.minsupp in STEPS


def test_takes_every_kind_of_data(tmp_path):
    frame = pd.DataFrame({"legs": [2, 4, 4], "swims": [True, False, True]})
    ctx = fca.Context.from_dataframe(frame)
    frame.to_csv(tmp_path / "a.csv", index=False)
    ctx.lattice().save(tmp_path / "a.fca")
    for data in frame, ctx, ctx.lattice(), tmp_path / "a.csv", str(tmp_path / "a.fca"):
        ex = fca.explore(data)
        assert ex.lattice == ctx.lattice()
        assert rebuilt(ex, data=data, frame=frame, ctx=ctx).lattice == ex.lattice


def test_mines_only_when_it_must(ex, minings):
    ex.minsupp = 0.8
    ex.attributes = ["veil color", "ring number"]
    ex.minsupp = 0.55
    ex.attributes = None
    assert (minings, len(ex.lattice)) == ([], 32)
    ex.minsupp = 0.05
    ex.minsupp = 0.9
    ex.where = "habitat != 'woods'"
    assert minings == [0.05]


def test_the_whole_of_mushroom_is_counted_and_its_top_drawn(ex):
    ex._sliders.support.value = 0
    assert len(ex.lattice) == 238_710
    assert 50 < len(ex.diagram.keys) <= 100
    assert "238,710 concepts" in ex._footer.status.html
    ex.choose(ex.lattice[200_000].intent[:1])
    ex.view = "neighbourhood"
    deep = ex.lattice[200_000]
    ex._state.change(centre=deep.intent)
    assert set(ex.diagram.indices) == {c.index for c in (deep, *deep.parents, *deep.children)}


def test_a_lattice_too_large_to_count(monkeypatch):
    monkeypatch.setattr(lattices, "_MOST_CONCEPTS", 5000)
    ex = fca.explore(named(~np.eye(14, dtype=bool)), 0)
    assert summary(ex._state).startswith("More than 5,000 concepts")
    assert len(ex.diagram.keys) == 15
    assert len(ex.lattice) == 2**14
    ex.attributes = ["m0", "m1", "m2"]
    assert len(ex.diagram.keys) == 8


@pytest.mark.parametrize(
    ("trait", "value", "cause"),
    [
        ("minsupp", 55, "0.55"),
        ("minconf", "high", "number"),
        ("attributes", ["odour"], "Did you mean 'odor'"),
        ("where", "habitat = 'woods'", "=="),
        ("view", "nest", "Did you mean 'nested'"),
    ],
)
def test_a_bad_value_changes_nothing(ex, trait, value, cause):
    before, diagram = getattr(ex, trait), ex.diagram
    with pytest.raises(ValueError, match=cause):
        setattr(ex, trait, value)
    assert (getattr(ex, trait), ex.diagram) == (before, diagram)


def test_a_typed_support_is_exact():
    ex = fca.explore(named(np.arange(100)[:, None] < [7]), 0.5)
    ex._sliders.typed.value = 7
    assert (ex.minsupp, len(ex.lattice)) == (0.07, 2)
    ex._sliders.typed.value = 7.3
    assert (ex.minsupp, len(ex.lattice)) == (0.073, 1)


def test_empty_states_are_explained(ex):
    ex.where = "habitat == 'moon'"
    assert remark(ex._state) == "No object is selected. habitat is never 'moon'."
    ex.where, ex.attributes = "", []
    assert "no attribute" in remark(ex._state)
    assert "reaches 33%" in remark(fca.explore(named(np.eye(3)), 0.6)._state)


def test_observers_see_the_new_lattice_once(ex):
    seen = []
    ex.observe(lambda change: seen.append((change.new, len(ex.lattice))), "minsupp")
    ex.minsupp = 0.7
    ex._sliders.typed.value = 85
    ex.undo()
    assert seen == [(0.7, 12), (0.85, 7), (0.7, 12)]
    with ex.hold_trait_notifications():
        ex.minsupp, ex.where = 0.6, "habitat == 'woods'"
    assert (ex.lattice.minsupp, ex.lattice.n_objects) == (0.6, 3160)


def test_choose_zoom_undo_and_redo(ex, mushroom):
    concept = ex.lattice.concept("gill spacing: close")
    ex._canvas.act("choose", ex.diagram.keys[concept.index])
    assert (ex.concept, len(ex.rows)) == (concept, 6824)
    assert "6,824 objects, 81%" in tab(ex, "Concept").content.html
    tab(ex, "Concept").content.act("zoom")
    assert (ex.having, ex.lattice.n_objects) == (("gill spacing: close",), 6824)
    assert ex.lattice == afresh(mushroom, ex)
    ex.undo()
    assert (ex.having, len(ex.lattice)) == ((), 32)
    ex.redo()
    assert ex.lattice.n_objects == 6824


def test_classes_melt_into_their_representatives(ex):
    before = ex.diagram
    ex.attributes = ["veil color", "ring number"]
    view = before.lattice.project(ex.attributes)
    keys = dict(zip(ex.lattice.intents, ex.diagram.keys, strict=True))
    for key, own in zip(before.keys, view.classes, strict=True):
        assert ex._canvas.heirs.get(key, key) == keys[view[own].intent]
    ex.view = "classes"
    assert (ex.diagram.lattice, ex.lattice) == (before.lattice, view)


def test_a_dragged_node_stays_put(ex):
    key = ex.diagram.keys[ex.lattice.concept("gill spacing: close").index]
    x, y = ex.diagram.positions[ex.diagram.keys.index(key)].tolist()
    ex._canvas.act("move", key, x + 333, y)
    for ex.minsupp in 0.9, 0.7, 0.5:
        pass
    assert ex.diagram.positions[ex.diagram.keys.index(key)][0] == x + 333
    assert rebuilt(ex, mushroom=ex.lattice.context).to_svg() == ex.diagram.to_svg()
    ex.tidy()
    assert ex.diagram.pinned == {}


def test_an_iceberg_without_objects(mushroom, tmp_path):
    mushroom.lattice(0.5).save(tmp_path / "a.fca", objects=False)
    ex = fca.explore(tmp_path / "a.fca")
    ex._sliders.support.value = 0
    assert ex.lattice == mushroom.lattice(0.5)
    ex._canvas.act("open", ex.diagram.keys[ex.lattice.concept("ring number: one").index])
    assert ex.lattice == mushroom.select(having="ring number: one").lattice(ex.minsupp)
    assert ex.lattice.n_objects == 7768
    with pytest.raises(ValueError, match="no objects"):
        ex.where = "habitat == 'woods'"
    for name in "Concept", "Attributes", "Select", "Rules", "Data", "Style", "Export":
        tab(ex, name)
        assert ex.notice.html == ""


def test_a_thousand_events_leave_it_equal_to_a_fresh_one():
    zoo = fca.datasets.load("zoo").project(["hair", "eggs", "milk", "aquatic", "legs", "tail"])
    ex, rng = fca.explore(zoo), random.Random(0)
    picker, select = tab(ex, "Attributes"), tab(ex, "Select")
    conditions = ["", "legs > 2", "type != 'mammal'", "legs > 9", "legs =", "tail and eggs"]
    events = [
        lambda: setattr(ex._sliders.support, "value", rng.randrange(len(STEPS))),
        lambda: setattr(ex._sliders.confidence, "value", rng.randrange(101)),
        lambda: picker.list.act("tick", rng.choice(zoo.attributes), rng.random() < 0.7),
        lambda: setattr(select.condition, "value", rng.choice(conditions)),
        lambda: select.pickers.act("pick", "hair", rng.choice(["", "hair"])),
        lambda: ex._breadcrumb.widget.act(rng.choice(["undo", "redo"])),
    ]

    def play(n_events):
        for _ in range(n_events):
            rng.choice(events)()
            assert ex.notice.html == ""
            assert ex.lattice == ex.diagram.lattice == afresh(zoo, ex)
        gc.collect()
        return sum(isinstance(o, fca.Lattice | fca.Context | fca.Diagram) for o in gc.get_objects())

    early, late = play(300), play(700)
    assert late <= early + 30
    traits = {name: getattr(ex, name) for name in ("minconf", "attributes", "where", "having")}
    ex.tidy()
    assert ex._canvas.svg == fca.explore(zoo, ex.minsupp, **traits)._canvas.svg


def test_other_ways_to_say_it():
    ex = fca.explore("titanic", mincount=300, having=pd.Index(["Survived"]))
    assert (ex.minsupp, ex.lattice.n_objects, ex.lattice.origin) == (300 / 891, 342, None)
    with pytest.raises(ValueError, match="no variable 'limit'"):
        ex.where = "Age > @limit"
    with pytest.raises(ValueError, match="give it a scale"):
        ex.attributes = ["Name"]


def test_the_classes_view_on_a_scan():
    ex = fca.explore(fca.scan(fca.datasets.path("titanic")), 0.5, view="classes")
    ex.having = ["Sex: male"]
    assert ex.diagram.lattice.n_objects == 577
    ex.attributes = ["Pclass"]
    assert "classes" in repr(ex.diagram)
