"""The default layout beside Graphviz dot, with straight edges, each stretched to 900 x 700 px.

Every context gives its largest icebergs of up to 15, 30, 60 and 100 concepts. A collision is a
node within 5 px of a foreign edge or within 10 px of another node. A sweep moves minsupp by one
point at a time, down until 100 concepts and up again; movement is the mean distance that a
surviving node goes in a step that changes the lattice. A new row moves all nodes up in the
stretched picture, under any layout, so the ratio is also given for each direction alone. dot lays
each step out afresh.

Times are CPU times. A fresh layout, like dot's, only places the nodes; its time is the mean over
the data sets and the random contexts. A slider step goes from an iceberg of Mushroom, and the
picture of a tenth fewer concepts, to the SVG with arrows and tooltips.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pygraphviz
from numpy import ndarray

import fca_explore as fca
from benchmarks.harness import ms, print_table, random_context
from fca_explore.diagram.layout.choice import lay_out
from fca_explore.diagram.layout.order import squared_distances

Family = tuple[str, list[fca.Context]]


def by_dot(lattice: fca.Lattice) -> ndarray:
    graph = pygraphviz.AGraph(directed=True, splines="none")
    graph.add_nodes_from(range(len(lattice)), shape="circle", label="", width=0.2)
    graph.add_edges_from(lattice.edges.tolist())
    graph.layout("dot")
    places = [graph.get_node(i).attr["pos"].split(",") for i in range(len(lattice))]
    return np.array(places, float) * (1, -1)


def stretched(points: ndarray) -> ndarray:
    span = np.ptp(points, axis=0)
    return np.where(span > 0, (points - points.min(axis=0)) / np.maximum(span, 1e-9), 0.5) * (
        900,
        700,
    )


def faults(points: ndarray, edges: ndarray) -> ndarray:
    """Crossings and collisions."""
    starts, ends = points[edges.T]
    (dx, dy), (x, y) = (ends - starts).T, (points[:, None] - starts).transpose(2, 0, 1)
    side = np.sign(np.round(dx * y - dy * x, 6))
    parted = side[edges[:, 0]] * side[edges[:, 1]] < 0
    points = stretched(points)
    near = squared_distances(points, *points[edges.T]) < 5**2
    near[edges.T, np.arange(len(edges))] = False
    touching = np.triu(np.linalg.norm(points[:, None] - points, axis=2) < 10, 1)
    return np.array([(parted & parted.T).sum() // 2, near.sum() + touching.sum()])


def families(files: list[Path]) -> Iterator[Family]:
    yield "datasets", [fca.datasets.load(name) for name in fca.datasets.names()]
    shapes = [
        (8, 8, 0.5),
        (12, 10, 0.4),
        (20, 15, 0.25),
        (60, 12, 0.5),
        (300, 20, 0.3),
        (40, 8, 0.7),
    ]
    yield "random", [random_context(*shape, seed) for shape in shapes for seed in (101, 102, 103)]
    if files:
        yield "files", [fca.read_context(path) for path in files]


def still(name: str, contexts: list[fca.Context]) -> list[Any]:
    icebergs = [c.largest_iceberg(size) for c in contexts for size in (15, 30, 60, 100)]
    lattices = [lattice for lattice in dict.fromkeys(icebergs) if len(lattice) > 2]
    ours = sum(faults(lattice.draw().positions, lattice.edges) for lattice in lattices)
    dots = sum(faults(by_dot(lattice), lattice.edges) for lattice in lattices)
    return [name, len(lattices), *compared(ours[0], dots[0]), int(ours[1]), int(dots[1])]


def compared(ours: float, dots: float) -> list[Any]:
    return [round(ours), round(dots), f"{ours / dots:.3f}" if dots else "-"]


def steps(context: fca.Context) -> list[fca.Lattice]:
    """The distinct icebergs of a sweep."""
    lattice = context.largest_iceberg(100)
    shares = [point / 100 for point in range(100, 0, -1)]
    reached = [s for s in shares if s * lattice.n_objects > lattice.mincount - 1 + 1e-9]
    down = [i for i in dict.fromkeys(map(lattice.iceberg, reached)) if len(i) > 1]
    return down + down[-2::-1]


def movements(lattices: list[fca.Lattice], layouts: list[ndarray]) -> list[ndarray]:
    places = [
        dict(zip(lattice.intents, stretched(points), strict=True))
        for lattice, points in zip(lattices, layouts, strict=True)
    ]
    return [
        after[intent] - before[intent]
        for before, after in pairwise(places)
        for intent in before
        if intent in after
    ]


def sweep(name: str, contexts: list[fca.Context]) -> list[Any]:
    moved: tuple[list[ndarray], list[ndarray]] = [], []
    found, n_steps = np.zeros((2, 2), int), 0
    for context in contexts:
        lattices, diagram, ours = steps(context), None, []
        for lattice in lattices:
            diagram = lattice.draw(previous=diagram)
            ours.append(diagram.positions)
        n_steps += len(lattices)
        dots = {lattice: by_dot(lattice) for lattice in dict.fromkeys(lattices)}
        for side, layouts in enumerate((ours, [dots[lattice] for lattice in lattices])):
            moved[side].extend(movements(lattices, layouts))
            found[side] += sum(
                map(faults, layouts, (lattice.edges for lattice in lattices), strict=True)
            )
    means = (float(np.linalg.norm(shifts, axis=1).mean()) for shifts in moved)
    ways = np.abs(moved[0]).mean(axis=0) / np.linalg.norm(moved[1], axis=1).mean()
    return [
        name,
        n_steps,
        *compared(*means),
        *(f"{way:.3f}" for way in ways),
        *compared(*found[:, 0].tolist()),
        *found[:, 1].tolist(),
    ]


def cpu(job: Callable[[], Any], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def afresh(contexts: list[fca.Context], size: int) -> list[Any]:
    lattices = [i for i in (c.largest_iceberg(size) for c in contexts) if len(i) > 0.7 * size]
    times = []
    for lattice in lattices:
        request = lattice.draw()._drawing.arrangements[0].request
        times.append([cpu(partial(lay_out, request, "auto"), 2), cpu(partial(by_dot, lattice), 2)])
    (ours, dots), worst = np.mean(times, axis=0), np.divide(*np.transpose(times)).max()
    return [size, len(lattices), ms(ours), ms(dots), f"{ours / dots:.2f}", f"{worst:.2f}"]


def whole(context: fca.Context, size: int) -> list[Any]:
    lattice = context.largest_iceberg(size)
    before = lattice.largest_iceberg(size * 9 // 10).draw()
    return [
        len(lattice),
        ms(cpu(lambda: lattice.draw().to_svg())),
        ms(cpu(lambda: lattice.draw(0.95, previous=before).to_svg(extents=True))),
        ms(cpu(lattice.draw()._repr_png_)),
        ms(cpu(lambda: lattice.draw().to_bytes("png"), 2)),
    ]


def run(files: list[Path]) -> None:
    inputs, mushroom = list(families(files)), fca.datasets.load("mushroom")
    tangles = ["crossings", "dot's", "ratio", "collisions", "dot's"]
    print_table(["contexts", "diagrams", *tangles], (still(*family) for family in inputs))
    print_table(
        ["sweeps", "steps", "movement, px", "dot's", "ratio", "sideways", "up and down", *tangles],
        (sweep(*family) for family in [("Mushroom", [mushroom]), *inputs]),
    )
    contexts = [context for _, family in inputs[:2] for context in family[:: 1 + len(family) // 9]]
    print_table(
        ["concepts, up to", "diagrams", "fresh layout", "dot", "ratio", "worst ratio"],
        (afresh(contexts, size) for size in (15, 30, 60, 100, 150, 300)),
    )
    print_table(
        ["Mushroom concepts", "afresh to SVG", "slider step", "notebook's PNG", "afresh to PNG"],
        (whole(mushroom, size) for size in (32, 100, 300, 2000)),
    )
