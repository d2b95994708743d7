"""Reading diagrams back from their SVG, and judging them by the definitions."""

from itertools import combinations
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
