from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.algorithms import titanic
from fca_explore.algorithms.titanic_lattice import count_rows
from fca_explore.core import bitsets

import naive
from strategies import contexts, named, random_context


@pytest.fixture(scope="module")
def figure_8():
    crosses = fca.datasets.load("ten_mushrooms").to_dataframe().to_numpy()
    return fca.Context(crosses[:, :5], attributes="epcli")


def table(step):
    return {"".join(c.items): (c.p_s, c.weight, c.is_key) for c in step.candidates}


def joined(mapping):
    return {"".join(key): "".join(value) for key, value in mapping.items()}


def counting(ctx, kind=int):
    rows = naive.rows(ctx)
    return lambda sets: [kind(sum(row >= set(items) for row in rows)) for items in sets]


def test_the_trace_of_figure_8(figure_8):
    found = figure_8.titanic()
    assert (len(found.closed_sets), len(found.keys)) == (12, 14)
    assert (found.n_weighed, found.passes) == (19, 3)
    zero, one, two, three = found.trace
    assert table(zero) == {"": (None, 10, True)}
    assert table(one) == {m: (10, s, True) for m, s in zip("epcli", [6, 4, 4, 6, 7], strict=True)}
    assert table(two) == {
        "ep": (4, 0, True), "ec": (4, 4, False), "el": (6, 2, True), "ei": (6, 4, True),
        "pc": (4, 0, True), "pl": (4, 4, False), "pi": (4, 3, True),
        "cl": (4, 0, True), "ci": (4, 2, True), "li": (6, 5, True),
    }  # fmt: skip
    assert table(three) == {
        "epi": (0, 0, False), "eli": (2, 2, False), "pci": (0, 0, False), "cli": (0, 0, False)
    }  # fmt: skip
    assert joined(three.pruned) == {"epl": "pl"}
    assert joined(one.closures) == {"": ""}
    assert joined(two.closures) == {"e": "e", "p": "pl", "c": "ec", "l": "l", "i": "i"}
    assert joined(three.closures) == {
        "ep": "epcli", "el": "eli", "ei": "ei", "pc": "epcli",
        "pi": "pli", "cl": "epcli", "ci": "eci", "li": "li",
    }  # fmt: skip
    assert len(found.trace.to_dataframe()) == 20


def test_the_trace_of_figure_8_at_30_per_cent(figure_8):
    found = figure_8.titanic(minsupp=0.3)
    assert list(map("".join, found.closed_sets)) == [
        "",
        "e",
        "pl",
        "ec",
        "l",
        "i",
        "ei",
        "pli",
        "li",
    ]
    infrequent = ["".join(c.items) for c in found.trace[2].candidates if not c.is_frequent]
    assert infrequent == ["ep", "el", "pc", "cl", "ci"]
    assert (found.passes, found.trace[3].candidates) == (2, [])
    frequent = {"ei": "ei", "pi": "pli", "li": "li"}
    assert joined(found.trace[3].closures) == dict.fromkeys(infrequent, "epcli") | frequent
    assert "{e, l}  6/10   -1    yes" in repr(found.trace)


@given(contexts(), st.integers(0, 4))
def test_keys_and_closures_are_those_of_the_definition(ctx, mincount):
    expected = {key: (naive.count(ctx, key), ctx.closure(key)) for key in naive.keys(ctx, mincount)}
    assert ctx.titanic(mincount=mincount).keys == expected
    assert fca.titanic(ctx.attributes, counting(ctx), threshold=mincount).keys == expected


@pytest.mark.parametrize(
    "kind",
    [float, Fraction, lambda n: (n // 2, n % 2), lambda n: chr(97 + n), lambda n: 2**70 + n,
     lambda n: n if n % 2 else n + 0.5, lambda n: 2**60 + n if n else 0.0],
)  # fmt: skip
@given(ctx=contexts(max_attributes=5), mincount=st.integers(0, 2))
def test_weights_of_any_ordered_type(kind, ctx, mincount):
    found = fca.titanic(ctx.attributes, counting(ctx, kind), threshold=kind(mincount))
    expected = {intent: kind(count) for intent, count in naive.concepts(ctx, mincount).items()}
    assert {frozenset(closed): weight for closed, weight in found.weights.items()} == expected


@given(st.integers(0, 1000))
def test_increasing_weights_give_the_closed_column_sets(seed):
    rows = np.random.default_rng(seed).integers(0, 3, (6, 5))

    def distinct(columns):
        return len({tuple(row[list(columns)]) for row in rows})

    found = fca.titanic(range(5), lambda sets: map(distinct, sets), increasing=True)
    assert set(found.closed_sets) == {
        tuple(c for c in range(5) if distinct((*columns, c)) == distinct(columns))
        for columns in naive.subsets(range(5))
    }


def test_one_call_for_each_level(figure_8):
    sizes = []

    def weigh(sets):
        sizes.append([len(items) for items in sets])
        return counting(figure_8)(sets)

    assert fca.titanic("epcli", weigh).passes == 4
    assert sizes == [[0], [1] * 5, [2] * 10, [3] * 4]


def test_the_result_is_ordered_and_drawn(figure_8):
    found = fca.titanic("epcli", counting(figure_8, lambda n: f"w{n:02}"))
    assert set(found.lattice.intents) == set(found.closed_sets)
    assert len(found.lattice.edges) == len(figure_8.lattice().edges)
    assert "w07" in found.draw().to_svg()
    assert found.to_dataframe().shape == (14, 3)


@pytest.mark.parametrize(
    ("items", "weigh", "message"),
    [
        ("ab", lambda sets: [5 if s == ("a", "b") else -len(s) for s in sets],
         r"\{b\} weighs -1 and \{a, b\} weighs 5"),
        ("ab", lambda sets: [len(s) for s in sets], "increasing=True"),
        ("ab", lambda sets: [1], "2 sets, it returned 1 weight"),
        ("ab", len, "returns one weight for each"),
        ("ab", lambda sets: [float("nan")] * len(sets), "NaN"),
        ("ab", lambda sets: [None] * len(sets), "cannot be compared"),
        ("aa", None, "occurs 2 times"),
        ([[1]], None, "hashable"),
    ],
)  # fmt: skip
def test_bad_weights_and_items_are_named(items, weigh, message):
    with pytest.raises(ValueError, match=message):
        fca.titanic(items, weigh)


def test_weights_without_a_closure_operator_are_not_drawn():
    # b brings a, and c brings b, but c does not bring a.
    weights = {"": 9, "a": 5, "b": 4, "c": 3, "ab": 4, "ac": 2, "bc": 3}
    found = fca.titanic("abc", lambda sets: [weights["".join(s)] for s in sets])
    with pytest.raises(ValueError, match="no closure operator"):
        found.draw()


@given(st.integers(0, 200), st.integers(1, 3))
def test_weighted_counts_add_up_over_chunks(n_rows, size):
    rng = np.random.default_rng(n_rows)
    matrix, weights = rng.random((n_rows, 70)) < 0.7, rng.integers(0, 2**40, n_rows)
    candidates = np.array(list(combinations([0, 5, 63, 64, 69], size)), np.int32)
    rows, cut = bitsets.pack(matrix), n_rows // 3
    total = sum(count_rows(candidates, rows[s], weights[s]) for s in (slice(cut), slice(cut, None)))
    assert total.tolist() == [weights[matrix[:, c].all(axis=1)].sum() for c in candidates]


def test_the_icebergs_of_figures_3_and_5_take_three_passes(mushroom):
    runs = [mushroom.titanic(minsupp) for minsupp in (0.85, 0.55)]
    assert [(len(run.closed_sets), run.passes) for run in runs] == [(7, 3), (32, 3)]


def test_more_rows_than_one_chunk():
    ctx = random_context(70_000, 5, 0.5)
    assert ctx.lattice(algorithm="titanic") == ctx.lattice()


@pytest.mark.parametrize("limit", ["MAX_CANDIDATES", "MAX_DERIVED_WEIGHTS"])
def test_a_level_that_is_too_wide_is_refused(monkeypatch, limit):
    monkeypatch.setattr(titanic, limit, 1000)
    with pytest.raises(fca.LimitError, match="more than 1,000"):
        named(~np.eye(40, dtype=bool)).lattice(algorithm="titanic")


def test_names_stay_text_in_the_trace():
    html = fca.Context([[1], [0]], attributes=["<b>$x$"]).titanic().trace._repr_html_()
    assert "&lt;b&gt;<span>$</span>x" in html
