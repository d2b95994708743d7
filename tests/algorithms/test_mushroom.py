"""The figures of Stumme et al., recomputed from the definitions."""

import pytest

import fca_explore as fca


@pytest.mark.parametrize(
    ("minsupp", "concepts", "edges", "arrows"),
    [(0.85, 7, 9, 6), (0.7, 12, 19, 9), (0.55, 32, 55, 19)],
)
def test_the_icebergs_of_the_figures(mushroom, minsupp, concepts, edges, arrows):
    lat = mushroom.lattice(minsupp)
    assert (len(lat), len(lat.edges), len(lat.luxenburger_basis(0.95))) == (concepts, edges, arrows)


def test_counts_at_70_per_cent(mushroom):
    lat = mushroom.lattice(0.7)
    assert sorted(lat.counts, reverse=True) == [
        8416, 8216, 8200, 8192, 7768, 7576, 7568, 6824, 6632, 6608, 6464, 6272
    ]  # fmt: skip
    assert lat.top.intent == ("veil type: partial",)
    premise = ["veil color: white", "gill spacing: close"]
    confidence = lat.support([*premise, "gill attachment: free"]) / lat.support(premise)
    assert f"{confidence:.2%}" == "99.64%"


def test_large_lattices(mushroom):
    assert [len(mushroom.lattice(minsupp)) for minsupp in (0.1, 0.01, 0)] == [4850, 51_832, 238_710]
    lat = mushroom.lattice(mincount=1)
    assert (len(lat), len(lat.edges)) == (238_709, 1_362_867)


def test_upper_neighbours_are_the_maximal_intersections_with_rows(mushroom):
    lat = mushroom.lattice(mincount=1)
    rows = {frozenset(mushroom.intension(name)) for name in mushroom.objects}
    for concept in lat[1::3000]:
        above = {row.intersection(concept.intent) for row in rows} - {frozenset(concept.intent)}
        maximal = []
        for intent in sorted(above, key=len, reverse=True):
            if not any(intent < other for other in maximal):
                maximal.append(intent)
        assert {frozenset(parent.intent) for parent in concept.parents} == set(maximal)


def test_the_first_fifteen_columns(mushroom):
    ctx = mushroom.project(list(mushroom.columns)[:15])
    assert (ctx.shape[1], len(ctx.lattice(mincount=1)), len(ctx.lattice())) == (75, 32_086, 32_087)


def test_the_common_form_of_8124_rows(mushroom):
    ctx = fca.Context.from_dataframe(mushroom.table.drop_duplicates())
    assert ctx.shape[0] == 8124
    sizes = [len(ctx.lattice(minsupp)) for minsupp in (0.85, 0.7, 0.55, 0.1, 0.01, 0)]
    assert sizes == [7, 12, 30, 4885, 51_640, 238_710]


def test_the_ten_mushrooms():
    lat = fca.datasets.load("ten_mushrooms").lattice()
    assert (len(lat), len(lat.edges)) == (22, 39)
