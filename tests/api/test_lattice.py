from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import fca_explore as fca
from fca_explore.core.threshold import Threshold, short_minsupp

from naive import assert_lattice_of, rows
from strategies import contexts, named, subsets


@given(contexts(), st.data())
def test_derivation(ctx, data):
    attributes, held = (
        data.draw(subsets(ctx.attributes)),
        dict(zip(ctx.objects, rows(ctx), strict=True)),
    )
    extent = tuple(name for name, row in held.items() if row >= set(attributes))
    intent = tuple(m for m in ctx.attributes if all(m in held[name] for name in extent))
    assert ctx.extension(attributes) == extent
    assert ctx.intension(extent) == ctx.closure(attributes) == intent
    lat = ctx.lattice()
    assert (lat.concept(attributes).extent, lat.concept(attributes).intent) == (extent, intent)
    assert lat.support(attributes) == ctx.support(attributes)
    assert lat.attribute_counts.to_dict() == {m: len(ctx.extension(m)) for m in ctx.attributes}


@given(contexts(), st.data())
def test_order_meet_and_join(ctx, data):
    lat = ctx.lattice()
    a, b = (data.draw(st.sampled_from(list(lat))) for _ in range(2))
    assert (a <= b) == (b >= a) == (set(a.extent) <= set(b.extent))
    assert (a < b) == (set(a.extent) < set(b.extent))
    assert set((a & b).extent) == set(a.extent) & set(b.extent)
    assert set((a | b).intent) == set(a.intent) & set(b.intent)
    assert lat.bottom <= a <= lat.top
    assert {c.index for c in a.children} == {low for up, low in lat.edges if up == a.index}
    assert {c.index for c in a.parents} == {up for up, low in lat.edges if low == a.index}


@given(contexts(), st.integers(0, 3), st.integers(0, 3))
def test_raising_the_threshold(ctx, low, step):
    raised = ctx.lattice(mincount=low).iceberg(mincount=low + step)
    assert_lattice_of(raised, ctx, low + step)
    assert raised.intents == ctx.lattice(mincount=low + step).intents


def test_what_an_iceberg_cannot_answer():
    lat = fca.Context([[1, 0], [1, 1], [0, 1]], attributes="ab").lattice(mincount=2)
    assert lat.bottom is None
    with pytest.raises(ValueError, match=r"\{a, b\} is not frequent"):
        lat.concept("a") & lat.concept("b")
    with pytest.raises(ValueError, match=r"ctx.lattice\(minsupp=0.1\)"):
        lat.iceberg(0.1)


def test_equality_goes_by_names_and_counts():
    lat = fca.Context([[1, 0], [1, 1]], attributes="ab").lattice()
    assert lat == fca.Context([[1, 1], [0, 1]], attributes="ba").lattice()
    assert lat != fca.Context([[1, 0], [1, 1]], attributes="ac").lattice()
    assert lat != fca.Context([[1, 0], [1, 1], [1, 0]], attributes="ab").lattice()


def test_exports():
    lat = fca.Context([[1, 0], [1, 1]], "gh", "ab").lattice()
    assert lat.to_dataframe(extents=True).to_dict("list") == {
        "intent": [("a",), ("a", "b")],
        "count": [2, 1],
        "support": [1.0, 0.5],
        "extent": [("g", "h"), ("h",)],
    }
    graph = lat.to_networkx()
    assert list(graph.edges) == [(0, 1)]
    assert nx.get_node_attributes(graph, "intent") == {0: ("a",), 1: ("a", "b")}


@pytest.mark.parametrize(
    ("minsupp", "n", "count"),
    [
        (0.55, 100, 55),
        (0.07, 100, 7),
        (0.28, 25, 7),
        (1 / 49, 49, 1),
        (np.float32(0.55), 100, 55),
        (np.float64(0.07), 100, 7),
        (Decimal("0.07"), 100, 7),
        (Fraction(1, 3), 10, 4),
        (0.550000000001, 100, 56),
        (1e-9, 10, 1),
        (1, 10, 10),
    ],
)
def test_a_threshold_is_read_as_typed(minsupp, n, count):
    assert Threshold.parse(minsupp).count(n) == count


@given(st.integers(1, 10**9), st.floats(0, 1))
def test_a_count_survives_being_written_as_a_share(n, share):
    count = round(share * n)
    assert Threshold.parse(short_minsupp(count, n)).count(n) == count
    assert Threshold.parse(count / n).count(n) == count


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"minsupp": 55}, "minsupp=0.55"),
        ({"minsupp": 10}, "fraction.*minsupp=0.1.*mincount=10"),
        ({"minsupp": -0.1}, "from 0 to 1"),
        ({"minsupp": float("nan")}, "from 0 to 1"),
        ({"minsupp": "55%"}, "such as 0.55"),
        ({"mincount": 0.5}, "whole number"),
        ({"mincount": 1, "minsupp": 0.5}, "not both"),
        ({"algorithm": "Auto"}, "Did you mean 'auto'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        named(np.eye(3)).lattice(**arguments)


def test_sparse_input_is_not_changed():
    matrix = sparse.csr_array(([1, 0, 1], [1, 0, 0], [0, 2, 3]), shape=(2, 2))
    assert fca.Context(matrix) == fca.Context([[0, 1], [1, 0]])
    assert matrix.indices.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, 2]],), "has 2"),
        (([[np.nan]],), "has nan"),
        (([["no"]],), "has 'no'"),
        (([[1], [1, 0]],), "differ in length"),
        (("table.csv",), "read_context"),
        (([[1]], ["a", "b"]), "1 object, but 2 names"),
    ],
)
def test_bad_matrices(arguments, message):
    with pytest.raises(ValueError, match=message):
        fca.Context(*arguments)


def test_repeated_names_stay_apart():
    ctx = fca.Context([[1, 0, 0]], attributes=["a", "a", "a (2)"])
    assert ctx.attributes == ("a", "a (3)", "a (2)")


def test_a_context_shows_as_a_short_cross_table_of_text():
    html = fca.Context(~np.eye(60, dtype=bool), ['<b>"x"', *range(59)])._repr_html_()
    assert "&lt;b&gt;&#34;x&#34;" in html
    assert html.count("<tr>") == 12
    assert "60 objects, 60 attributes, 3,540 crosses" in html
