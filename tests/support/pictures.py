"""Reading diagrams back from their SVG, and judging them by the definitions."""

from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np

import fca_explore as fca

AWKWARD = ['R&D <b>"x"</b>', "$5_{%}", "a\\b", "<5;ä", "007", "\\N &amp;", "end\\", "~^#|--"]


def one_each(names):
    """The lattice in which each name is an object, and an attribute of that object alone."""
    return fca.Context(np.eye(len(names), dtype=bool), names, names).lattice()


def elements(diagram, name):
    root = ElementTree.fromstring(diagram.to_svg())
    return [e for e in root.iter() if f"fca-{name}" in e.get("class", "").split()]


def texts(element, style=None):
    found = element.iterfind("{*}text")
    return [text.text for text in found if style is None or text.get("class") == f"fca-{style}"]


def title(element):
    return element.find("{*}title").text


def labelled(diagram, style):
    """The lines of one style at each concept that has any."""
    found = {}
    for label in elements(diagram, "label"):
        if lines := texts(label, style):
            found[diagram.concept(label.get("data-key"))] = lines
    return found


def pairs(diagram, name):
    """The (upper, lower) concept indices of the edges or arrows."""
    return sorted(
        [diagram.concept(e.get(f"data-{end}")).index for end in ("upper", "lower")]
        for e in elements(diagram, name)
    )


def runs_downwards(diagram):
    upper, lower = diagram.lattice.edges.T
    return bool((diagram.positions[upper, 1] < diagram.positions[lower, 1]).all())


def on_slide(points):
    """Stretched to 900 x 700 px, as complex numbers."""
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1) @ (900, 700j)


def crossings(points, edges):
    z = (points @ (1, 1j)).tolist()

    def parted(a, b, c, d):
        first, second = (((z[p] - z[a]) * (z[b] - z[a]).conjugate()).imag for p in (c, d))
        return first * second < -1e-6

    return sum(parted(*e, *f) and parted(*f, *e) for e, f in combinations(edges.tolist(), 2))


def collisions(points, edges):
    """On a slide: nodes within 5 px of a foreign edge, or within 10 px of each other."""
    z = on_slide(points)
    found = sum(abs(a - b) < 10 for a, b in combinations(z.tolist(), 2))
    for upper, lower in edges:
        along, others = z[lower] - z[upper], np.delete(z, [upper, lower]) - z[upper]
        found += (abs(others - np.clip((others / along).real, 0, 1) * along) < 5).sum()
    return found


def boxes(diagram):
    """Each card's (left, top, right, bottom), by key."""
    found = {}
    for card in elements(diagram, "concept"):
        x, y, w, h = (float(card.find("{*}rect").get(n)) for n in ("x", "y", "width", "height"))
        found[card.get("data-key")] = x, y, x + w, y + h
    return found


def track(edge):
    """The points of an edge, straight or bent."""
    ends = edge.get("points") or "{x1},{y1} {x2},{y2}".format_map(edge.attrib)
    return np.array([point.split(",") for point in ends.split()], float)


def assert_cards_are_clear(diagram):
    """No card touches another, and every edge runs downwards and through no card."""
    left, top, right, bottom = np.array(list(boxes(diagram).values())).T
    apart = (right[:, None] < left) | (bottom[:, None] < top)
    assert (apart | apart.T | np.eye(len(left), dtype=bool)).all()
    for edge in elements(diagram, "edge"):
        for start, end in pairwise(track(edge)):
            x, y = np.linspace(start, end, 200).T[:, :, None]
            assert start[1] < end[1]
            assert not ((left < x) & (x < right) & (top + 0.1 < y) & (y < bottom - 0.1)).any()
