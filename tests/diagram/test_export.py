import io
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pygraphviz
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

import fca_explore as fca
from fca_explore.core import tex

from pictures import AWKWARD, elements, labelled, one_each


@pytest.fixture(scope="module")
def awkward():
    return one_each(AWKWARD).draw(0.1)


@pytest.fixture(scope="module")
def kinds(mushroom):
    lat = mushroom.lattice(0.6)
    return [
        lat.draw(0.95, color="support", size="support", height="support"),
        lat.draw_nested(0.85, 0.95),
        lat.project("ring number").draw_classes(),
        lat.draw_neighbourhood("veil color: white"),
    ]


def test_names_are_text_in_svg(awkward):
    for style in ("attribute", "object"):
        assert sorted(labelled(awkward, style).values()) == sorted([name] for name in AWKWARD)


def test_control_characters_do_not_break_any_format():
    d = one_each(["a\x00b", "c\nd", "\ud800", ""]).draw()
    assert len(elements(d, "concept")) == 6
    assert all(d.to_bytes(kind) for kind in d.FORMATS)


def test_svg_has_no_ids_and_one_scoped_stylesheet(kinds):
    (sheet,) = {ElementTree.fromstring(d.to_svg()).find("{*}style").text for d in kinds}
    selectors = [s for rule in sheet.split("}")[:-1] for s in rule.split("{")[0].split(",")]
    assert all(selector.startswith(".fca-diagram") for selector in selectors)
    assert not any(" id=" in d.to_svg() for d in kinds)


def test_names_are_text_in_matplotlib(awkward):
    ax = awkward.plot(Figure().subplots(1, 2)[1])
    ax.figure.savefig(io.BytesIO(), format="png")
    assert set(AWKWARD) <= {text.get_text() for text in ax.texts}
    assert not any(text.get_parse_math() for text in ax.texts)


def test_text_scales_with_the_axes(awkward):
    sizes = []
    for inches in (4, 8):
        ax = awkward.plot(Figure((inches, inches)).subplots())
        ax.figure.savefig(io.BytesIO(), format="png")
        sizes.append(ax.texts[0].get_fontsize())
    assert sizes[1] == pytest.approx(2 * sizes[0])


def test_png_shows_a_dragged_node_where_the_svg_has_it(mushroom):
    d = mushroom.lattice(0.85).draw(color={1: "#ff0000"})
    d = d.move(d.keys[1], 400, 90)
    left, top, width, _ = map(float, re.search('viewBox="(.*?)"', d.to_svg())[1].split())
    with matplotlib.rc_context({"savefig.bbox": "tight", "text.usetex": True}):
        image = imread(io.BytesIO(d.to_bytes("png")))
    red = np.argwhere((image[..., :3] == (1, 0, 0)).all(axis=2)).mean(axis=0)
    assert red * width / image.shape[1] == pytest.approx([90 - top, 400 - left], abs=1)


def test_graphviz_prints_names_as_typed_and_keeps_the_places(awkward):
    graph = pygraphviz.AGraph(string=awkward.to_graphviz().source)
    assert sorted(graph.nodes()) == sorted(awkward.keys)
    assert len(graph.edges()) == len(awkward.lattice.edges)
    drawn = ElementTree.fromstring(graph.draw(format="svg", prog="dot"))
    assert set(AWKWARD) <= {text.text for text in drawn.iterfind(".//{*}text")}
    graph.layout("dot")
    places = np.array([graph.get_node(key).attr["pos"].split(",") for key in awkward.keys], float)
    assert (places - places[0]) * (1, -1) == pytest.approx(
        awkward.positions - awkward.positions[0], abs=0.1
    )


def test_tex_escapes():
    assert tex.literal("$5_{%}") == r"\$5\texttt{\char95}\texttt{\char123}\%\texttt{\char125}"
    assert tex.literal("a\\b <ä>") == r"a\texttt{\char92}b\ $<$\"{a}$>$"
    assert tex.literal("茸") == r"\fcachar{8338}{茸}"


def test_tikz_compiles_to_one_page(awkward, kinds, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no pdflatex on the PATH")
    foreign = one_each(["蘑菇", "Ωж", "Łódź ßœ í", "°µ€£§©±", "“a”—b… ≥ 3", "`'[*]"]).draw()
    for d in (awkward, foreign, *kinds[1:3]):
        d.save(tmp_path / "d.tex")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "d.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        assert b"(1 page" in done.stdout, done.stdout[-600:]
        assert b"Missing character" not in (tmp_path / "d.log").read_bytes()


def test_every_kind_saves_in_every_format(kinds, tmp_path):
    starts = b"<svg", b"\x89PNG", b"%PDF", b"\\documentclass", b"digraph", b"<!doctype html>"
    for d in kinds:
        for kind, start in zip(fca.Diagram.FORMATS, starts, strict=True):
            d.save(tmp_path / f"d.{kind.upper()}")
            assert (tmp_path / f"d.{kind.upper()}").read_bytes().startswith(start)
    assert kinds[-1].to_bytes("pdf") == (tmp_path / "d.PDF").read_bytes()


def test_an_unknown_format_leaves_the_file_alone(awkward, tmp_path):
    (tmp_path / "d.bmp").write_text("mine")
    with pytest.raises(ValueError, match="Choose from svg, png"):
        awkward.save(tmp_path / "d.bmp")
    assert (tmp_path / "d.bmp").read_text() == "mine"
