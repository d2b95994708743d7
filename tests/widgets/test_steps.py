import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.widgets.steps.next_closure import NextClosureStory
from fca_explore.widgets.steps.projection import TRAVERSALS, ProjectionStory, ProjectionTrace
from fca_explore.widgets.steps.story import Letters
from fca_explore.widgets.steps.titanic import TitanicStory

import naive
from strategies import contexts, subsets

thresholds = st.sampled_from([None, 0.3])


@pytest.fixture(scope="module")
def figure_8():
    ctx = fca.datasets.load("ten_mushrooms")
    return ctx.project(ctx.attributes[:5])


def frames(story):
    return [story.frame(step) for step in range(len(story))]


def test_titanic_shows_the_papers_tables(figure_8):
    by_title = {frame.title: frame for frame in frames(TitanicStory(figure_8, None))}
    second = {row.cells[0]: row.cells[1:] for row in by_title["k = 2: keys"].tables[0].rows}
    assert second["{e, c}"] == ["4/10", "4/10", "no"]
    assert second["{p, i}"] == ["4/10", "3/10", "yes"]
    third, pruned = by_title["k = 3: candidates"].tables
    assert len(third.rows) == 4
    assert ["{e, p, f}", "{p, f}"] in [row.cells for row in pruned.rows]


@given(contexts(6, 5), thresholds)
def test_titanic_closes_each_concept_at_its_smallest_key(ctx, minsupp):
    story = TitanicStory(ctx, minsupp)
    told, keys = frames(story), naive.keys(ctx, story.lattice.mincount)
    for concept in story.lattice:
        k = min(len(key) for key in keys if ctx.closure(key) == concept.intent) + 1
        closing = [f.title for f in told if f.colors[concept.index] == "closed now"]
        assert closing == [f"k = {k}: closures"]
    assert set(told[-1].colors) == {"closed earlier"}
    assert len(told[-1].tables[0].rows) == len(keys)


@given(contexts(6, 5), thresholds)
def test_next_closure_numbers_the_intents_in_lectic_order(ctx, minsupp):
    story = NextClosureStory(ctx, minsupp)
    intents = story.lattice.intents
    lectic = sorted(intents, key=lambda intent: [m in intent for m in ctx.attributes])
    told = frames(story)
    assert [intents[f.colors.index("accepted")] for f in told if "accepted" in f.colors] == lectic
    assert told[-1].labels == {intents.index(s): str(n) for n, s in enumerate(lectic, 1)}


@pytest.mark.parametrize("method", TRAVERSALS)
@given(contexts(6, 6), thresholds, st.data())
def test_traversals_colour_the_classes_in_their_real_order(method, ctx, minsupp, data):
    lat, kept = ctx.lattice(minsupp), data.draw(subsets(ctx.attributes))
    assume(len(lat))
    _, *walk, classes, collapsed = frames(ProjectionStory(lat, kept, method))
    assert [frame.ringed[0] for frame in walk] == lat.project(kept, method).visited.tolist()
    parts = [frozenset(intent) & set(kept) for intent in lat.intents]
    pairs = {(part, classes.labels[i]) for i, part in enumerate(parts)}
    assert len(pairs) == len(set(parts)) == len(set(classes.labels.values()))
    assert collapsed.collapsed == ctx.project(kept).lattice(minsupp)
    for frame in walk:
        assert not frame.edge or lat[frame.edge[1]] < lat[frame.edge[0]]


@given(contexts(7, 7), thresholds, st.data())
def test_the_reasons_given_for_the_sort_and_the_deletions_are_true(ctx, minsupp, data):
    lat, kept = ctx.lattice(minsupp), data.draw(subsets(ctx.attributes))
    sort, intents = ProjectionTrace(lat, kept, "lbs"), lat.intents
    bits = [[m in intents[visit.concept] for m in sort.leading] for visit in sort.visits]
    assert bits == sorted(bits)
    search = ProjectionTrace(lat, kept, "bus")
    turns = [(*search.deleted, None).index(visit.deleted) for visit in search.visits]
    assert turns == sorted(turns)
    left = [visit.concept for visit in search.visits if visit.deleted is None]
    assert sorted(left) == sorted(search.view.representatives)


def test_nodes_stay_still_through_all_steps(figure_8):
    for steps in fca.step_titanic(figure_8), fca.step_next_closure(figure_8, 0.3):
        places = steps.diagram.positions
        for step in range(steps.n_steps):
            steps.step = step
            assert np.array_equal(steps.diagram.positions, places)


def test_the_step_is_checked_and_counts_from_the_end(figure_8):
    steps = fca.step_projection(figure_8, ["edible"], step=-1)
    assert (steps.step, len(steps.diagram.lattice)) == (steps.n_steps - 1, 2)
    for wrong in steps.n_steps, 1.5, "1":
        with pytest.raises(ValueError, match="whole number from 0"):
            steps.step = wrong
    steps._player.act("go", 2)
    assert steps.step == 2


def test_limits_and_bad_input(mushroom, figure_8):
    with pytest.raises(fca.LimitError, match="higher minsupp"):
        fca.step_titanic(mushroom)
    with pytest.raises(ValueError, match="no traversal 'hash'"):
        fca.step_projection(figure_8, ["edible"], "hash")
    assert "12 intents" in fca.step_next_closure(mushroom, 0.7, step=-1).caption


def test_letters_never_clash_with_names_or_each_other():
    names = ["a", "apple", "kind: apple", "1234"]
    written = Letters(names, names)
    assert len({written.one(name) for name in names}) == len(names)
    many = [f"name {i}" for i in range(27)]
    assert Letters(many, many)(many[:1]) == "{name 0}"
