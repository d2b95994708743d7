import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca

from pictures import elements, labelled, pairs, texts, title
from strategies import contexts, named


@pytest.fixture(scope="module")
def lat(mushroom):
    return mushroom.lattice(0.7)


def fills(d):
    found = {e.get("data-key"): e.find("{*}circle").get("style") for e in elements(d, "concept")}
    return [found[key] and found[key].removeprefix("fill:") for key in d.keys]


def legend(d):
    return texts(elements(d, "legend")[0])


@settings(max_examples=30)
@given(contexts(7, 6), st.integers(0, 3))
def test_every_concept_can_be_read_from_the_reduced_labels(ctx, mincount):
    lat = ctx.lattice(mincount=mincount)
    d = lat.draw(layout="layered", objects=True, max_names=9)
    attributes, objects = labelled(d, "attribute"), labelled(d, "object")
    assert pairs(d, "edge") == sorted(lat.edges.tolist())
    for concept in lat:
        above = [name for other, names in attributes.items() if concept <= other for name in names]
        below = {name for other, names in objects.items() if other <= concept for name in names}
        assert sorted(above) == sorted(concept.intent)
        assert below == set(concept.extent)


def test_supports_and_arrows_are_those_of_the_paper(lat, mushroom):
    d = lat.draw(0.95, decimals=2)
    supports = labelled(d, "support")
    assert len(supports) == 12
    assert supports[lat.top] == ["100%"]
    assert supports[lat.concept(["gill spacing: close", "veil color: white"])] == ["78.80%"]
    assert labelled(lat.draw(supports="count"), "support")[lat.top] == ["8,416"]
    assert not labelled(lat.draw(supports=False), "support")
    confident = [e for e in lat.edges.tolist() if lat.counts[e[1]] >= 0.95 * lat.counts[e[0]]]
    assert pairs(d, "arrow") == sorted(confident)
    assert d.arrows == lat.luxenburger_basis(0.95)
    assert "99.6%" in [text.text for text in elements(d, "confidence")]
    assert len(elements(mushroom.lattice(0.55).draw(0.95), "confidence")) == 19
    assert not elements(lat.draw(), "arrow")
    assert len(lat.draw().arrows) == 0


def test_a_node_without_a_label_explains_itself():
    rows = {"g1": "abc", "g2": "abd", "g3": "a", "g4": "b"}
    lat = fca.Context([[m in row for m in "abcd"] for row in rows.values()], rows, "abcd").lattice()
    d = lat.draw()
    key = d.keys[lat.concept(["a", "b"]).index]
    (node,) = (e for e in elements(d, "concept") if e.get("data-key") == key)
    assert title(node) == "Intent: {a, b}\nSupport: 50.00% (2 objects)"
    assert "(2 objects)\nExtent: {g1, g2}</title>" in d.to_svg(extents=True)
    assert "at and above it" in texts(elements(d, "key")[0])[0]
    assert not elements(lat.draw(key=False), "key")


def test_long_lists_of_names_are_cut_with_the_rest_on_hover():
    (label,) = elements(named(np.ones((1, 15), bool)).lattice().draw(), "above")
    assert texts(label) == ["m0", "m1", "m2", "+12 more"]
    assert title(label).split() == [f"m{i}" for i in range(15)]


def test_keys_depend_on_the_intent_alone(lat, mushroom):
    small, large = lat.draw(), mushroom.lattice(0.55).draw()
    assert [large.concept(key) for key in small.keys] == list(lat)
    assert all(key in large for key in small.keys)
    assert "x" not in large


def test_colour_by_the_share_of_an_attribute_that_was_projected_away(mushroom):
    lat = mushroom.lattice(0.02).project(["odor", "habitat"]).select("habitat == 'woods'")
    lat = lat.project("odor")
    d = lat.draw(color="class: poisonous")
    assert fills(d)[lat.concept("odor: foul").index] == "#440154"
    assert fills(d)[0] not in ("#440154", "#fde725")
    assert legend(d) == ["share with class: poisonous", "0%", "100%"]


def test_colours_and_labels_per_concept(lat):
    by_number = lat.draw(color=lat.counts)
    assert fills(by_number) == fills(lat.draw(color="support"))
    assert legend(by_number) == ["6,272", "8,416"]
    assert fills(lat.draw(color=lat.to_dataframe()["count"].sort_values())) == fills(by_number)
    assert fills(lat.draw(color={lat.top: "teal", 1: "#F00"}))[:3] == ["#008080", "#ff0000", None]
    assert fills(lat.draw(color=[np.nan, *range(11)]))[0] is None
    states = lat.draw(
        color={("veil color: white",): "done"}, palette={"new": "red", "done": "blue"}
    )
    assert legend(states) == ["new", "done"]
    assert fills(states).count("#0000ff") == 1
    assert legend(lat.draw(color=lambda concept: f"k{concept.index}"))[-1] == "other"
    assert labelled(lat.draw(labels={by_number.keys[2]: "one\n<2>"}), "extra") == {
        lat[2]: ["one", "<2>"]
    }


def test_size_grows_with_support(lat):
    d = lat.draw(size="support")
    nodes = sorted(elements(d, "concept"), key=lambda e: d.concept(e.get("data-key")).count)
    radii = [float(node.find("{*}circle").get("r")) for node in nodes]
    assert radii == sorted(radii)
    assert radii[0] < radii[-1]
    assert legend(d) == ["size by support", "75%", "100%"]
    assert not elements(d, "leader")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minconf": 95}, "minconf=0.95"),
        ({"layout": "circle"}, "layout is one of 'auto'"),
        ({"supports": "counts"}, "supports is one of"),
        ({"color": "class: poisonus"}, "Did you mean 'class: poisonous'"),
        ({"color": [1, 2]}, "each of the 12 concepts"),
        ({"color": ["a"] * 12, "palette": {"a": '"><script>'}}, "not a colour"),
        ({"labels": "text"}, "each of the 12 concepts"),
        ({"max_names": 0}, "1 or more"),
        ({"previous": "x"}, "earlier Diagram"),
        ({"pinned": {"k": 3}}, "two numbers"),
    ],
)
def test_bad_options_name_the_way_out(lat, options, message):
    with pytest.raises(ValueError, match=message):
        lat.draw(**options)


def test_a_lattice_without_objects_is_drawn(lat, tmp_path):
    lat.save(tmp_path / "x.fca", objects=False)
    loaded = fca.load_lattice(tmp_path / "x.fca")
    assert np.array_equal(loaded.draw(0.95).positions, lat.draw(0.95).positions)
    assert len(loaded.draw_nested(0.85).positions) == 12
    with pytest.raises(ValueError, match="no objects"):
        loaded.draw(objects=True)


def test_an_iceberg_without_concepts_says_so():
    lat = named(np.ones((2, 2), bool)).lattice(mincount=3)
    for d in (lat.draw(0.5, size="support", color="support"), lat.draw_nested()):
        assert texts(elements(d, "key")[0]) == ["No concept is frequent at mincount=3."]
        assert all(d.to_bytes(kind) for kind in d.FORMATS)


def test_a_cell_shows_a_small_lattice_whole_and_the_top_of_a_large_one(lat, mushroom):
    assert lat._repr_html_() == lat.draw()._repr_html_()
    assert '<img alt="12 concepts"' in lat._repr_html_()
    large = mushroom.lattice()._repr_html_()
    assert "238,710 concepts" in large
    assert 20 < large.count('class="fca-concept"') <= 40


def test_the_first_diagram_loads_no_plotting_library():
    code = (
        "import sys, fca_explore as fca; fca.datasets.load('planets').lattice()._repr_html_();"
        "assert not {'matplotlib', 'graphviz', 'pygraphviz'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_lone_label_sits_right_under_its_node_at_any_size():
    for count in range(1, 30):
        lat = named(np.arange(30)[:, None] < count).lattice()
        d = lat.draw(layout="layered", size="support", objects=False)
        assert float(elements(d, "support")[-1].get("x")) == d.positions[-1, 0]


def test_the_gallery_is_what_this_machine_draws():
    docs = Path(__file__).parents[2] / "docs"
    for name, diagram in runpy.run_path(str(docs / "gallery.py"))["pictures"]().items():
        saved = (docs / "images" / f"{name}.svg").read_text("utf-8")
        assert diagram.to_svg() == saved, f"{name} changed: run python docs/gallery.py"
