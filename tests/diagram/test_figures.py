"""What is written at a node: targets, percentages, long names, and no object that is not shown."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.diagram import text
from fca_explore.diagram.figures import shares_apart

from pictures import elements, labelled, pairs, texts

QUESTION = (
    "Which of these side dishes are typically served at your Thanksgiving dinner? "
    "Please select all that apply."
)


@pytest.fixture(scope="module")
def titanic():
    return fca.datasets.load("titanic")


def views(lat, **style):
    yield lat.draw(**style)
    yield lat.draw_nested(**style)
    yield lat.draw_neighbourhood(1, **style)
    yield lat.project(lat.attributes[:2]).draw_classes(**style)
    yield lat.subset(range(1, len(lat))).draw(**style)


@pytest.mark.parametrize("option", ["target", "color"])
def test_every_view_states_the_rate_apart_from_the_support(titanic, option):
    lat = titanic.project(["Sex", "Pclass"]).lattice(mincount=1)
    for d in views(lat, **{option: "Survived"}):
        values, supports = labelled(d, "value"), labelled(d, "support")
        assert len(values) == len(d.keys) == len(elements(d, "concept"))
        for concept, said in values.items():
            rate = np.mean(concept.rows().Survived.astype(float))
            assert said == [f"{rate:.0%} Survived"]
            assert supports[concept][0].endswith("% of all")
        assert all(node.find("{*}circle").get("style") for node in elements(d, "concept"))


def test_means_classes_and_conditions_are_targets(titanic):
    lat, age = titanic.project("Sex").lattice(mincount=1), 18
    women = lat.concept("Sex: female")
    assert labelled(lat.draw(target="Age"), "value")[women] == ["mean 27.9"]
    assert labelled(lat.draw(color="Age"), "value")[women] == ["mean 27.9"]
    assert labelled(lat.draw(target="Embarked"), "value")[women] == ["23% C"]
    minors = (women.rows().Age.dropna() < age).mean()
    assert labelled(lat.draw(target="Age < @age"), "value")[women][0].startswith(f"{minors:.0%}")
    assert "38% overall" in texts(elements(lat.draw(target="Survived"), "legend")[0])
    with pytest.raises(ValueError, match="Survived"):
        lat.draw(target="Survivd")


def test_a_colour_that_was_projected_away_leaves_out_unknown_rows():
    table = pd.DataFrame({"a": list("xxxyyz"), "b": ["yes", "no", None, "yes", None, None]})
    lat = fca.Context.from_dataframe(table).project("a").lattice(mincount=1)
    said = {c.intent: lines for c, lines in labelled(lat.draw(color="b"), "value").items()}
    assert said == {(): ["67% b"], ("a: x",): ["50% b"], ("a: y",): ["100% b"]}
    plain = fca.Context([[1, 1], [1, 0], [0, 0]], attributes="ab").project("a").lattice()
    assert labelled(plain.draw(color="b"), "value")[plain.concept("a")] == ["50% b"]


def test_minlift_keeps_the_arrows_that_reach_it(titanic):
    lat = titanic.project(["Sex", "Pclass", "Survived"]).lattice(mincount=1)
    rules = lat.luxenburger_basis(0)
    for minconf in None, 0.6:
        kept = [r.lift >= 1.2 and r.confidence >= (minconf or 0) for r in rules]
        assert 0 < sum(kept) < len(kept)
        for draw in lat.draw, lat.draw_nested, lat.subset(lat).draw:
            assert pairs(draw(minconf=minconf, minlift=1.2), "arrow") == sorted(
                lat.edges[kept].tolist()
            )
    for option, value in ("minlift", "high"), ("minlift", -1), ("decimals", 1.5):
        with pytest.raises(ValueError, match=f"{option} is a"):
            lat.draw(**{option: value})


@given(st.lists(st.integers(0, 20_000) | st.integers(9_950, 10_050), min_size=2, unique=True))
def test_figures_fall_along_a_chain_and_are_never_falsely_0_or_100(counts):
    values = [count / 20_000 for count in sorted(counts, reverse=True)]
    chain = np.column_stack([np.arange(len(values) - 1), np.arange(1, len(values))])
    figures = np.array([float(said[:-1]) for said in shares_apart(values, chain, 6)])
    assert (np.diff(figures) < 0).all()
    assert figures == pytest.approx(100 * np.array(values), abs=0.5001)
    assert np.array_equal(np.isin(figures, (0, 100)), np.isin(values, (0, 1)))


def test_percentages_mostly_have_no_decimals_and_move_no_node(mushroom):
    lat = mushroom.lattice(0.85)
    said = sorted(lines[0] for lines in labelled(lat.draw(), "support").values())
    assert said == ["100%", "89.9%", "90.0%", "92%", "97.3%", "97.4%", "97.6%"]
    lat = mushroom.lattice(0.5)
    assert np.array_equal(lat.draw().positions, lat.draw(decimals=2).positions)


@pytest.mark.parametrize("objects", [False, True])
def test_an_export_names_only_the_objects_that_it_shows(objects):
    table = pd.DataFrame({"a": list("xxy") * 20, "b": list("pq") * 30})
    table["gone"] = table.a == "x"
    table.index = [f"client{i:02}" for i in range(60)]
    ctx = fca.Context.from_dataframe(table)
    lat = ctx.lattice(mincount=1)
    for d in [*views(lat, objects=objects), ctx.findings("gone").draw(), ctx.findings(None).draw()]:
        shown = {line.text for line in elements(d, "object")}
        assert objects or not shown
        for content in [d._repr_html_().encode(), *map(d.to_bytes, d.FORMATS)]:
            assert set(re.findall(r"client\d\d", content.decode("latin-1"))) <= shown
    assert "Extent: {client00, client01" in lat.draw(objects=False).to_svg(extents=True)
    assert lat.draw(objects=True).to_svg(extents=True).count("client57") > 0


@pytest.mark.parametrize(
    "answer", [" - Corn", ": Green beans", " - Han Solo: Very favorably", ": 18 - 29", " ≥ 3"]
)
def test_a_long_label_keeps_its_answer(answer):
    name = f"On a day like this, {QUESTION}{answer}"
    d = fca.Context([[1], [0]], attributes=[name]).lattice().draw()
    (lines,) = labelled(d, "attribute").values()
    for said in " ".join(lines), text.abridged(name, 48):
        assert said.startswith("On a")
        assert said.endswith(answer)
        assert set(said.replace("…", "").replace("?", " ").replace(":", " ").split()) <= set(
            name.replace("?", " ").replace(":", " ").split()
        )
    assert len(lines) <= 4


def test_words_break_only_at_their_joints():
    assert text.wrap("Donaudampfschifffahrtsgesellschaft", 12.5, 121) == (
        "Donaudampfschifffahrtsgesellschaft",
    )
    assert text.wrap("number_of_customer_service_calls", 12.5, 121) == (
        "number_of_",
        "customer_service_",
        "calls",
    )
    assert len(text.wrap("食用に適さない毒キノコの傘の色と形についての長い名前", 12.5, 121)) == 3
    assert text.width(*text.wrap("x" * 5000, 12.5, 121), 12.5) < 310
