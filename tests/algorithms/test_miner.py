import re
import threading
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.algorithms import miner, miner_rows, sampling
from fca_explore.core import progress, threads
from fca_explore.core.incidence import Incidence

from naive import assert_lattice_of
from strategies import contexts, named, random_context


@pytest.fixture(autouse=True)
def _all_cores_afterwards():
    yield
    fca.set_threads(None)


def contranominal(n):
    return named(~np.eye(n, dtype=bool))


@given(contexts(), st.integers(0, 5))
def test_agrees_with_the_definition(ctx, mincount):
    assert_lattice_of(ctx.lattice(mincount=mincount), ctx, mincount)


@pytest.mark.parametrize("width", [63, 64, 65, 127, 128, 129, 300])
@pytest.mark.parametrize("density", [0.1, 0.5, 0.95])
def test_across_word_boundaries(width, density):
    for ctx in random_context(7, width, density), random_context(width, 7, density):
        for mincount in 0, 1, 3:
            assert_lattice_of(ctx.lattice(mincount=mincount), ctx, mincount)


@pytest.mark.parametrize("mincount", [0, 2, 3])
def test_sparse_baskets(mincount):
    matrix = np.random.default_rng(1).random((200, 900)) < 0.6 / np.arange(1, 901) + 0.008
    ctx = named(matrix)
    assert_lattice_of(ctx.lattice(mincount=mincount), ctx, mincount)


@given(contexts(), st.integers(0, 4))
def test_the_sparse_form_on_small_contexts(ctx, mincount):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(miner, "_ALWAYS_DENSE_WORDS", 0)
        patch.setattr(miner, "_DENSE_CROSSES_PER_WORD", 1000)
        assert_lattice_of(ctx.lattice(mincount=mincount), ctx, mincount)


@given(contexts(), st.integers(0, 4))
def test_rows_merged_in_blocks(ctx, mincount):
    twice = named(np.vstack([ctx.to_dataframe().to_numpy(bool)] * 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(miner_rows, "_BLOCK_ROWS", 3)
        assert_lattice_of(twice.lattice(mincount=mincount), twice, mincount)


def test_counts_beyond_32_bits():
    rows, weights = np.array([[1], [3]], np.uint64), np.array([2**40 + 1, 2**33 + 2**31 + 5])
    counts, total = np.array([weights.sum(), weights[1]]), int(weights.sum()) + 1
    found = miner.mine_weighted(rows, weights, np.arange(2), counts, total, 1, 10)
    assert found.counts.tolist() == [total, *counts]


@pytest.mark.parametrize("ctx", [random_context(40, 40, 0.55), random_context(900, 900, 0.015)])
def test_the_limit_is_exact_when_buffers_overflow(ctx, monkeypatch):
    whole = ctx.lattice()
    monkeypatch.setattr(threads, "_FIRST_BUFFER_BYTES", 1 << 14)
    assert ctx.lattice(max_concepts=len(whole)) == whole
    with pytest.raises(fca.LimitError):
        ctx.lattice(max_concepts=len(whole) - 1)


@given(contexts(), st.integers(0, 2**16), st.integers(0, 400))
def test_repeated_rows(ctx, seed, mincount):
    repeats = np.random.default_rng(seed).integers(1, 200, ctx.shape[0])
    tall = named(np.repeat(ctx.to_dataframe().to_numpy(bool), repeats, axis=0))
    assert_lattice_of(tall.lattice(mincount=mincount), tall, mincount)


@pytest.mark.parametrize(
    ("matrix", "size"),
    [
        (np.zeros((0, 0)), 1),
        (np.zeros((0, 3)), 1),
        (np.zeros((3, 0)), 1),
        (np.zeros((3, 3)), 2),
        (np.ones((3, 3)), 1),
        (np.eye(3), 5),
        ([[1, 0]], 2),
        ([[1] * 40, [1] * 40, [0] * 40], 2),
        ([[1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 1]], 4),
    ],
)
def test_edge_cases(matrix, size):
    ctx = named(matrix)
    assert len(ctx.lattice()) == len(ctx.lattice(minsupp=0)) == size
    assert_lattice_of(ctx.lattice(), ctx)
    assert list(ctx.lattice(minsupp=1)) == [ctx.lattice().top]


def test_random_contexts_of_the_restrictions_paper():
    assert len(random_context(50, 50, 0.5).lattice(mincount=1)) == 90_175
    assert len(random_context(50, 50, 0.6).lattice(mincount=1)) == 553_798


def test_boolean_lattice_has_all_its_edges():
    lat = contranominal(15).lattice()
    assert (len(lat), len(lat.edges)) == (2**15, 15 * 2**14)


@pytest.mark.parametrize("n", [2, 7])
def test_identical_at_any_thread_count_and_buffer_size(n, monkeypatch):
    ctx = random_context(60, 70, 0.3)
    fca.set_threads(1)
    expected = ctx.lattice()
    edges = expected.edges
    fca.set_threads(n)
    monkeypatch.setattr(threads, "_FIRST_BUFFER_BYTES", 64)
    lat = ctx.lattice()
    assert lat.intents == expected.intents
    assert np.array_equal(lat.counts, expected.counts)
    assert np.array_equal(lat.edges, edges)


def test_an_exploding_lattice_is_refused_with_a_threshold_that_works():
    ctx = contranominal(40)
    with pytest.raises(fca.LimitError, match="more than 20,000,000 concepts") as caught:
        ctx.lattice()
    minsupp, size = re.search(
        r"minsupp=([\d.]+), which gives ([\d,]+),", str(caught.value)
    ).groups()
    assert len(ctx.lattice(float(minsupp))) == int(size.replace(",", "")) == 1 + 40 + 780


def test_the_limit_is_exact():
    assert len(contranominal(8).lattice(max_concepts=256)) == 256
    with pytest.raises(fca.LimitError):
        contranominal(8).lattice(max_concepts=255)


@given(contexts(), st.integers(1, 12))
def test_largest_iceberg(ctx, size):
    lat = ctx.largest_iceberg(size)
    assert 1 <= len(lat) <= size
    assert lat == ctx.lattice(mincount=lat.mincount)
    assert lat.mincount == 0 or len(ctx.lattice(mincount=lat.mincount - 1)) > size


def test_a_long_run_reports_progress_and_stops_on_interrupt(monkeypatch):
    contranominal(3).lattice()
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    lines, before = [], threading.active_count()

    def interrupt(line):
        lines.append(line)
        if len(lines) == 1:
            raise KeyboardInterrupt  # a signal would be ignored in a background job

    with progress.reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        contranominal(40).lattice(max_concepts=10**9)
    assert "concepts" in lines[0]
    assert threading.active_count() == before


def test_intents_that_outgrow_their_room_are_refused(monkeypatch):
    others = ~np.eye(12, dtype=bool)
    crosses = Incidence.from_dense(np.hstack([others[:, :1].repeat(200, axis=1), others]))
    assert len(miner.mine(crosses, 0, 5000)) == 2**12
    monkeypatch.setattr(miner, "_STREAM_CELLS", 1000)
    with pytest.raises(fca.LimitError, match="intents of this lattice"):
        miner.mine(crosses, 0, 5000)
    assert len(miner.mine(crosses, 0, 50_000)) == 2**12


@pytest.mark.parametrize(("shape", "density"), [((1000, 2000), 0.1), ((30, 10_000), 0.5)])
def test_a_hopeless_wide_table_is_refused_from_samples(shape, density, monkeypatch):
    crosses = random_context(*shape, density)._data.incidence
    heard = []

    def verdicts(*job):
        for verdict in sampling.verdicts(*job):
            heard.append(verdict)
            yield verdict

    monkeypatch.setattr(miner, "_LONG_SECONDS", 0)
    monkeypatch.setattr(miner, "_SAMPLING_SECONDS", 60)
    monkeypatch.setattr(miner, "verdicts", verdicts)
    assert miner.mine(crosses, 0, 2_000_000) is None
    assert heard[-1]


@pytest.mark.parametrize(("density", "mincount"), [(0.02, 0), (0.2, 0), (0.2, 5)])
def test_a_lattice_at_the_limit_is_never_taken_for_hopeless(density, mincount):
    crosses = random_context(40, 600, density)._data.incidence
    size = len(miner.mine(crosses, mincount, 10**6))
    assert not any(sampling.verdicts(crosses, np.arange(600), mincount, size, None))


def test_estimates_average_the_concepts_that_a_draw_can_generate():
    """25 of the 45 pairs count. Rows of unequal lengths make some likelier than others."""
    matrix = np.vstack([~np.eye(10, dtype=bool), np.tri(10, dtype=bool)[1:4]])
    draws = sampling.estimates(named(matrix)._data.incidence, 2, lambda _, pair: pair.sum() % 2)
    assert np.mean([*islice(draws, 3000)]) == pytest.approx(25, rel=0.05)
