"""Pictures for a narrow canvas, a slide and a PDF; and of nothing."""

import io

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

import fca_explore as fca

from pictures import assert_cards_are_clear, boxes, elements, runs_downwards, texts, title, track


@pytest.mark.parametrize("target", ["Survived", "Embarked", None])
@pytest.mark.parametrize("width", [380, 560, 720])
def test_cards_are_shelved_for_a_narrow_canvas(target, width):
    d = fca.datasets.load("titanic").findings(target).draw()
    before, narrow = d.to_svg(), d.fitted(width, 480)
    left, _, right, _ = np.array(list(boxes(narrow).values())).T
    assert (right.max() - left.min()) * 10 / 10.5 <= width
    assert narrow.keys == d.keys
    assert_cards_are_clear(narrow)
    assert d.to_svg() == before
    assert d.fitted(1200, 480) is d


def test_fitted_cards_keep_their_places_and_pins():
    titanic = fca.datasets.load("titanic")
    few = titanic.findings("Survived", k=3).draw().fitted(560, 480)
    more = titanic.findings("Survived", k=4).draw().fitted(560, 480, few)
    assert more.positions[:4].tolist() == few.positions.tolist()
    d = titanic.findings("Survived").draw()
    assert d.move(d.keys[0], 40, -9).fitted(560, 480).positions[0].tolist() == [40, -9]


@pytest.mark.parametrize("minsupp", [0.02, 0.03, 0.04])
def test_nested_baskets_have_the_shape_of_a_slide_and_no_line_crosses_a_box(minsupp):
    d = fca.datasets.load("groceries").lattice(minsupp).draw_nested()
    sides = ("x", "y", "width", "height")
    x, y, w, h = np.array([[float(f[1].get(n)) for n in sides] for f in elements(d, "frame")]).T
    assert 1.2 < ((x + w).max() - x.min()) / ((y + h).max() - y.min()) < 2.4
    apart = ((x + w)[:, None] < x) | ((y + h)[:, None] < y)
    assert (apart | apart.T | np.eye(len(x), dtype=bool)).all()
    assert runs_downwards(d)
    for line in map(track, elements(d, "bundle")):
        u, v = np.linspace(line[:-1], line[1:], 80).reshape(-1, 2).T[:, :, None]
        assert not ((x + 1 < u) & (u < x + w - 1) & (y + 1 < v) & (v < y + h - 1)).any()


@pytest.mark.parametrize("name", ["mushroom", "titanic", "zoo"])
def test_a_hundred_concepts_stay_narrow_enough_to_keep_their_text_readable(name):
    d = fca.datasets.load(name).largest_iceberg(100).draw()
    assert "min-width:0px" not in d._repr_html_()


def test_an_empty_selection_says_that_there_are_no_objects(mushroom):
    lat = mushroom.lattice(0.55).select("habitat == 'woods' and habitat == 'urban'")
    for d in (
        lat.draw(0.9, height="support", size="support"),
        lat.draw(target="class"),
        lat.draw_nested(color="support"),
        lat.draw_neighbourhood(),
    ):
        assert [text.text for text in elements(d, "extra")] == ["no objects"]
        assert texts(elements(d, "key")[0]) == ["There are no objects."]
        assert title(elements(d, "concept")[0]) == "There are no objects."
        assert "100%" not in d.to_svg()
        assert "habitat" not in d.to_svg() + d.to_dot() + d.to_tikz()


def test_a_cell_has_a_small_png_for_where_html_does_not_show(mushroom):
    d = mushroom.lattice(0.7).draw(0.95)
    shown, _ = DisplayFormatter().format(d)
    assert shown.keys() == {"text/plain", "text/html", "image/png"}
    picture = Image.open(io.BytesIO(d._repr_png_())).convert("RGB")
    assert picture.getpixel((0, 0)) == (255, 255, 255)
    assert picture.convert("L").getextrema()[0] < 80
    assert len(d._repr_png_()) < len(shown["text/html"])
