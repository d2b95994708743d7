from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.algorithms import limits
from fca_explore.core import progress

import naive
from strategies import contexts, named, random_context

each_algorithm = pytest.mark.parametrize(
    "algorithm", ["titanic", "next_closure", "nourine_raynaud"]
)


@each_algorithm
@given(ctx=contexts(), mincount=st.integers(0, 4))
def test_each_algorithm_finds_the_concepts_and_edges(algorithm, ctx, mincount):
    lat = ctx.lattice(mincount=mincount, algorithm=algorithm)
    naive.assert_lattice_of(lat, ctx, mincount)
    assert lat.intents == ctx.lattice(mincount=mincount).intents


@each_algorithm
@pytest.mark.parametrize("size", [63, 64, 65, 130, 255, 256])
def test_sizes_around_a_word(algorithm, size):
    for ctx in random_context(7, size, 0.5), random_context(size, 6, 0.5):
        naive.assert_lattice_of(ctx.lattice(algorithm=algorithm), ctx)


@each_algorithm
def test_the_empty_bottom_and_a_threshold_above_all(algorithm):
    assert sorted(named(np.eye(3)).lattice(algorithm=algorithm).counts) == [0, 1, 1, 1, 3]
    assert len(named(np.eye(3)).lattice(mincount=1000, algorithm=algorithm)) == 0


@each_algorithm
def test_the_mushrooms_of_table_3(algorithm, mushroom):
    ctx = mushroom.project(list(mushroom.columns)[:15])
    lat, expected = ctx.lattice(mincount=1, algorithm=algorithm), ctx.lattice(mincount=1)
    assert len(lat) == 32_086
    assert lat == expected
    assert sorted(lat.edges.tolist()) == sorted(expected.edges.tolist())


def test_nourine_and_raynaud_find_their_own_edges(monkeypatch):
    monkeypatch.setattr("fca_explore.algorithms.lattice_data.cover_edges", None)
    assert len(fca.datasets.load("ten_mushrooms").lattice(algorithm="nourine_raynaud").edges) == 39


@each_algorithm
def test_the_limit_is_exact(algorithm, monkeypatch):
    monkeypatch.setattr(limits, "_LOOKAHEAD_CONCEPTS", 10)
    ctx = named(~np.eye(8, dtype=bool))
    assert len(ctx.lattice(algorithm=algorithm, max_concepts=256)) == 256
    with pytest.raises(fca.LimitError, match="more than 255 concepts"):
        ctx.lattice(algorithm=algorithm, max_concepts=255)


@pytest.mark.parametrize(
    ("title", "job"),
    [
        ("TITANIC", lambda lat: lat.context.lattice(algorithm="titanic")),
        ("Next-Closure", lambda lat: lat.context.lattice(algorithm="next_closure")),
        ("Nourine-Raynaud", lambda lat: lat.context.lattice(algorithm="nourine_raynaud")),
        ("Finding implications", lambda lat: lat.canonical_basis()),
        ("Finding rules", lambda lat: lat.rules()),
        ("Listing itemsets", lambda lat: lat.rules()),
    ],
)
def test_long_jobs_show_progress_and_survive_an_interrupt(monkeypatch, title, job):
    def interrupt(line):
        if line.startswith(title):
            raise KeyboardInterrupt

    lat = random_context(9, 7, 0.5).lattice()
    expected = job(lat)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        job(lat)
    assert job(lat) == expected


def lectic(ctx, mincount):
    order = sorted(naive.concepts(ctx, mincount), key=lambda s: [m in s for m in ctx.attributes])
    return [tuple(m for m in ctx.attributes if m in intent) for intent in order]


@given(contexts(max_attributes=6), st.integers(0, 3))
def test_next_closure_of_any_operator_is_in_lectic_order(ctx, mincount):
    found = fca.next_closure(ctx.attributes, ctx.closure, lambda s: naive.count(ctx, s) >= mincount)
    assert list(found) == lectic(ctx, mincount)


@given(contexts(max_attributes=6), st.integers(0, 3))
def test_each_attempt_is_told_truly(ctx, mincount):
    attempts = list(ctx.next_closure_trace(mincount=mincount))
    assert [a.closure for a in attempts if a.accepted] == lectic(ctx, mincount)
    for attempt in attempts[1:]:
        earlier = ctx.attributes[: ctx.attributes.index(attempt.attribute)]
        kept = [m for m in attempt.current if m in earlier]
        assert attempt.candidate == (*kept, attempt.attribute)
        assert attempt.count == naive.count(ctx, attempt.candidate)
        if attempt.count < mincount:
            assert attempt.reason.startswith("infrequent")
        else:
            assert attempt.closure == ctx.closure(attempt.candidate)
            added = [m for m in attempt.closure if m in earlier and m not in kept]
            assert attempt.reason.startswith(f"adds {added[0]}," if added else "adds nothing")
            assert attempt.accepted == (not added)


def test_next_closure_is_lazy():
    calls = []
    closed = fca.next_closure(range(200), lambda items: calls.append(items) or items)
    assert list(islice(closed, 4)) == [(), (199,), (198,), (198, 199)]
    assert len(calls) == 4


@pytest.mark.parametrize(
    ("closure", "message"),
    [(lambda s: (), "lacks"), (lambda s: ["z"], "no item 'z'"), (lambda s: None, "must return")],
)
def test_a_bad_operator_is_named(closure, message):
    with pytest.raises(ValueError, match=message):
        list(fca.next_closure("ab", closure))
