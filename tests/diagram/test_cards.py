"""The diagram of findings."""

from itertools import pairwise, permutations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import fca_explore as fca

from pictures import AWKWARD, assert_cards_are_clear, elements, texts, title


@pytest.fixture(scope="module")
def titanic():
    return fca.datasets.load("titanic")


def cards(d):
    found = {card.get("data-key"): card for card in elements(d, "concept")}
    return [found[key] for key in d.keys]


def words(card):
    return " ".join(texts(card))


def planted(seed, n_rows=3000):
    """A table whose target rises in steps along two columns, and with some random groups."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({name: rng.choice(["p", "q", "r"], n_rows) for name in "abcdef"})
    table["age"], table["pay"] = rng.integers(0, 100, (2, n_rows))
    y = rng.normal(size=n_rows) + (table.age < 20) + (table.age < 50) + (table.pay >= 70)
    for first, second in rng.choice(list("abcdef"), (6, 2)):
        y += rng.normal() * (table[first] == "p") * (table[second] != "q")
    return table.assign(y=y.mask(rng.random(n_rows) < 0.05))


def test_a_card_can_be_read_aloud(titanic):
    found = titanic.findings("Survived", k=3)
    d = found.draw()
    top, women, *_ = cards(d)
    assert words(top) == "All rows 38% Survived 891 rows"
    assert words(women) == "Sex: female 74% Survived 314 rows"
    assert "Survived: 74.2% (95% interval 69.1% to 78.7%)" in title(women)
    assert "against 38.4% in all rows" in title(women)
    assert f"p = {found[0].p_value:.2g}" in title(women)
    assert "38% overall" in texts(elements(d, "legend")[0])
    assert "74.20%" in words(cards(found.draw(decimals=2))[1])
    assert found._repr_html_() == d._repr_html_()


def test_colour_and_order_follow_the_rate(titanic):
    found = titanic.findings("Survived")
    d = found.draw()
    for finding, card in zip(found, cards(d)[1:], strict=True):
        hue = "#e8650a" if finding.value > 342 / 891 else "#1478d4"
        assert hue in card.findall("{*}rect")[1].get("style")
    placed = sorted((y, x, f.value) for (x, y), f in zip(d.positions[1:], found, strict=True))
    assert all(a[2] <= b[2] for a, b in pairwise(placed) if a[0] == b[0])
    size = ElementTree.fromstring(d.to_svg()).attrib
    assert float(size["width"]) <= 900
    assert float(size["height"]) <= 490


@pytest.mark.parametrize("seed", range(6))
def test_edges_are_the_covers_by_rows_and_cross_no_card(seed):
    table = planted(seed)
    found = fca.Context.from_dataframe(table).findings("y", k=8 + 3 * seed)
    d, known = found.draw(), table.dropna()
    rows = [set(known.index), *(set(known.query(f.condition).index) for f in found)]
    covers = {
        (d.keys[a], d.keys[b])
        for a, b in permutations(range(len(rows)), 2)
        if rows[b] < rows[a] and not any(rows[b] < between < rows[a] for between in rows)
    }
    assert {(e.get("data-upper"), e.get("data-lower")) for e in elements(d, "edge")} == covers
    assert len(covers) >= len(found) > 5
    assert_cards_are_clear(d)
    assert f"Left out: {len(table) - len(known)} rows" in " ".join(texts(elements(d, "key")[0]))
    grown = None
    for k in range(1, len(found) + 1):
        grown = found.head(k).draw(previous=grown)
        assert_cards_are_clear(grown)


def test_cards_stay_put_as_findings_come_and_go(titanic):
    found = titanic.findings("Survived")
    whole = d = found.draw()
    for k in [*range(len(found) - 1, 0, -1), *range(2, len(found) + 1)]:
        d = found.head(k).draw(previous=d)
        assert np.array_equal(d.positions, whole.positions[: k + 1])
    few = titanic.findings("Survived", k=3).draw()
    assert np.array_equal(found.draw(previous=few).positions[:4], few.positions)


def test_keys_lead_to_findings_and_back_and_cards_move(titanic):
    found = titanic.findings("Survived")
    d = found.draw()
    assert [d.finding(key) for key in d.keys] == [None, *found]
    assert [d.key(finding) for finding in found] == list(d.keys[1:])
    assert found.head(1).draw().key(found[2]) is None
    assert [d.concept(key).count for key in d.keys] == [891, *(f.count for f in found)]
    assert [d.lattice[i] for i in d.indices] == list(map(d.concept, d.keys))
    x, y = d.positions[1].tolist()
    moved = d.move(found[0], x + 200, y)
    assert moved.pinned == {d.keys[1]: (x + 200, y)}
    assert (moved.positions != d.positions).sum() == 1
    assert moved.finding(d.keys[1]) == found[0]
    assert moved.to_svg() == found.draw(pinned=moved.pinned).to_svg() != d.to_svg()
    assert found.head(2).draw(previous=moved).pinned == moved.pinned
    assert len(d.arrows) == 0


def test_a_target_of_several_values_shows_which_and_how_much(titanic):
    found = titanic.findings("Embarked")
    for finding, card in zip(found, cards(found.draw())[1:], strict=True):
        assert texts(card, "trait") == [finding.outcome.removeprefix("Embarked: ")]
        assert float(texts(card, "figure")[0][:-1]) == pytest.approx(100 * finding.value, abs=0.5)
        bar = np.array([float(r.get("width")) for r in card if r.get("class") == "fca-swatch"])
        rows = titanic.select(finding.condition).table
        shares = rows.Embarked.value_counts(normalize=True).sort_index()
        assert bar / bar.sum() == pytest.approx(shares[shares > 0].to_numpy(), abs=0.002)
    assert len(found) > 1


def test_large_means_that_differ_little_are_told_apart():
    table = pd.DataFrame({"shop": ["a", "b"] * 50, "year": [2007.1, 2007.4] * 50})
    table["year"] += np.linspace(-0.001, 0.001, 100)
    d = fca.Context.from_dataframe(table).findings("year").draw()
    figures = [texts(card, "figure")[0] for card in cards(d)]
    assert figures[0] == "2,007.25"
    assert figures[1] in ("2,007.10", "2,007.40")


def test_an_overview_says_what_else_is_common():
    found = fca.datasets.load("groceries").findings(None)
    d = found.draw()
    for finding, card in zip(found, cards(d)[1:], strict=True):
        assert words(card).startswith(finding.label)
        assert finding.outcome in words(card)
    said = "other vegetables 1,903 rows root vegetables 24% vs 11%"
    assert any(words(card).startswith(said) for card in cards(d))
    assert_cards_are_clear(d)


@pytest.mark.parametrize("target", ["y", None])
def test_nothing_found_is_said(target):
    table = pd.DataFrame({"x": ["a", "b"] * 20, "y": [True, True, False, False] * 10})
    d = fca.Context.from_dataframe(table).findings(target).draw(key=False)
    assert texts(elements(d, "key")[0])[0].startswith("Nothing stands out from chance")
    assert all(d.to_bytes(kind) for kind in d.FORMATS)


def test_every_format_has_the_cards_and_keeps_text_as_text():
    table = pd.DataFrame({"x": AWKWARD * 40})
    table["y"] = np.tile(np.arange(8.0) ** 2, 40) + np.linspace(0, 1, 320)
    found = fca.Context.from_dataframe(table).findings("y")
    d = found.draw()
    for finding, card in zip(found, cards(d)[1:], strict=True):
        assert words(card).startswith(finding.label)
    assert all(d.to_bytes(kind) for kind in d.FORMATS)
    assert d.to_dot().count("40 rows") >= len(found) > 3
    assert d.to_tikz().count("fca card,") == len(found) + 1
    assert "on average" in [text.get_text() for text in d.plot().texts]
