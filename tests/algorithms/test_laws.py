from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings

import fca_explore as fca

from strategies import contexts, named

M3, N5 = named(np.eye(3)), named([[1, 1, 0], [1, 0, 0], [0, 0, 1]])


def tables(lat):
    """Meet, join and order by index, from the intents."""
    intents = [frozenset(intent) for intent in lat.intents]
    every = range(len(lat))
    meet = [[min(k for k in every if intents[k] >= a | b) for b in intents] for a in intents]
    join = [[intents.index(a & b) for b in intents] for a in intents]
    return meet, join, [[a >= b for b in intents] for a in intents]


@given(contexts(5, 5))
@example(M3)
@example(N5)
@example(named(~np.eye(3, dtype=bool)))
@settings(max_examples=200)
def test_each_law_is_its_definition(ctx):
    lat = ctx.lattice()
    (meet, join, le), bottom, every = tables(lat), len(lat) - 1, range(len(lat))
    atoms = [a for a in every if sum(le[x][a] for x in every) == 2]

    def join_of_atoms(x):
        found = bottom
        for atom in atoms:
            found = join[found][atom] if le[atom][x] else found
        return found

    def half(one, other, a, b, c):
        return one[a][b] != one[a][c] or one[a][b] == one[a][other[b][c]]

    laws = {
        "distributive": (3, lambda a, b, c: meet[a][join[b][c]] == join[meet[a][b]][meet[a][c]]),
        "modular": (3, lambda a, b, c: not le[a][c] or join[a][meet[b][c]] == meet[join[a][b]][c]),
        "semidistributive": (3, lambda *abc: half(meet, join, *abc) and half(join, meet, *abc)),
        "atomistic": (1, lambda x: join_of_atoms(x) == x),
        "complemented": (1, lambda x: any((meet[x][y], join[x][y]) == (bottom, 0) for y in every)),
    }
    found = lat.properties()
    for name, (arity, law) in laws.items():
        assert found[name] == all(law(*some) for some in product(every, repeat=arity)), name
        assert found[name] or not law(*(concept.index for concept in found["witnesses"][name]))


def test_complements_in_larger_lattices():
    witnesses = []
    for seed in range(60):
        ctx = fca.random_context(14, 7, 0.55, seed).reduce()
        lat = ctx.lattice()
        sides = [(set(c.extent), set(c.intent)) for c in lat]
        lonely = [
            index
            for index, (extent, intent) in enumerate(sides)
            if not any(extent.isdisjoint(e) and intent.isdisjoint(i) for e, i in sides)
        ]
        found = [c.index for c in lat.properties()["witnesses"].get("complemented", ())]
        assert (bool(found), set(found) <= set(lonely)) == (bool(lonely), True)
        witnesses.append(found)
    assert 5 < sum(map(bool, witnesses)) < 55


@given(contexts(6, 5))
def test_height_and_width_also_of_an_iceberg(ctx):
    lat = ctx.lattice(mincount=min(2, ctx.shape[0]))
    graph, found = lat.to_networkx(), lat.properties()
    assert found["height"] == nx.dag_longest_path_length(graph)
    assert found["width"] == max(map(len, nx.antichains(graph)))
    assert (found["modular"] is None) == (lat.bottom is None) == ("note" in found)


def test_the_limit(monkeypatch):
    monkeypatch.setattr("fca_explore.algorithms.laws.MAX_CONCEPTS", 4)
    with pytest.raises(fca.LimitError, match="the limit is 4"):
        M3.lattice().properties()


@given(contexts(6, 5))
def test_the_most_stable_concepts(ctx):
    lat = ctx.lattice()

    def stability(concept):
        parts = [p for n in range(concept.count + 1) for p in combinations(concept.extent, n)]
        return np.mean([ctx.intension(part) == concept.intent for part in parts])

    expected = sorted(stability(concept) for concept in lat if concept.count)[-3:]
    assert sorted(map(stability, lat.most_stable(3))) == expected


def test_concepts_are_written_for_other_tools(tmp_path):
    lat = fca.Context([[1, 1], [1, 0]], attributes=['R&D "x"', "=<5;ä"]).lattice()
    lat.write(tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml", int)
    assert list(graph.edges) == [(0, 1)]
    assert graph.nodes[1] == {"intent": 'R&D "x"; =<5;ä', "count": 1, "support": 0.5}
    lat.write(tmp_path / "a.xlsx")
    assert pd.read_excel(tmp_path / "a.xlsx", engine="openpyxl")["intent"].tolist() == [
        'R&D "x"',
        'R&D "x"; =<5;ä',
    ]


def test_findings_are_saved_as_a_table(tmp_path):
    fca.datasets.load("titanic").findings("Survived").save(tmp_path / "a.csv")
    table = pd.read_csv(tmp_path / "a.csv")
    assert table.loc[0, ["finding", "count"]].tolist() == ["Sex: female", 314]
    assert table.loc[2, "parent"] == "Sex: female"
