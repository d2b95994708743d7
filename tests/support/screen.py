"""What a reader sees of a diagram in the browser."""

from itertools import combinations

_VISIBLE = """(stage) => {
  const sides = (element) => ["left", "top", "right", "bottom"].map(
    (side) => element.getBoundingClientRect()[side]);
  const shown = (selector) => [...stage.querySelectorAll(selector)].filter(
    (element) => element.getBoundingClientRect().width);
  const size = (text) => {
    const { a, d } = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.min(a, d);
  };
  return {
    frame: sides(stage),
    texts: shown("svg text").map((text) => [text.textContent, size(text), sides(text)]),
    labels: shown(".fca-label").map((label) => sides(label.querySelector("rect"))),
  };
}"""
_WORDS = """(groups) => groups.filter((group) => group.getBoundingClientRect().width).map(
  (group) => [...group.querySelectorAll("text")].map((text) => text.textContent).join(" "))"""


def words(stage, selector):
    """The text of each visible group, with its lines joined."""
    return [said.replace("/ ", "/") for said in stage.locator(selector).evaluate_all(_WORDS)]


def assert_readable(stage):
    """There is text; none is under 10 px or cut off; and no label covers another."""
    seen = stage.evaluate(_VISIBLE)
    left, top, right, bottom = seen["frame"]
    assert seen["texts"]
    for said, size, (a, b, c, d) in seen["texts"]:
        assert size >= 10, said
        assert left - 1 <= a < c <= right + 1, said
        assert top - 1 <= b < d <= bottom + 1, said
    for a, b in combinations(seen["labels"], 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) + 1 or min(a[3], b[3]) <= max(a[1], b[1]) + 1


def assert_layers_are_named(stage, layers):
    """Each outer attribute heads a box, and each inner one stands in the legend."""
    for layer, selector in zip(layers, (".fca-header", ".fca-inner-legend > g"), strict=True):
        said = " ".join(words(stage, selector))
        assert [name for name in layer if name not in said] == []
