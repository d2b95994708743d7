"""Where the nodes of a line diagram go: the choice of layout, and how it follows an earlier one."""

from dataclasses import replace

import numpy as np
from numpy import ndarray
lazy import pygraphviz

from fca_explore.diagram.layout.additive import Vectors
from fca_explore.diagram.layout.layered import Sifter, snapped, spread
from fca_explore.diagram.layout.order import Order
from fca_explore.diagram.layout.request import SLIDE, Placement, Request, RowPlan

LAYOUTS = ("auto", "layered", "additive", "dot")
_ADDITIVE_UP_TO = 24
_INCH = 72.0
_LIFT = 0.3  # of the gap between rows
# A picture keeps its width while that is within these multiples of what its fullest row needs.
_NARROWEST, _RENEWED, _WIDEST = 1.0, 1.3, 1.9


def lay_out(request: Request, method: str) -> Placement:
    order = request.order
    if order.size == 0:
        return Placement(np.zeros((0, 2)), np.zeros(0), request.spacing.down)
    if method == "dot":
        placement = _by_dot(request)
    elif method == "additive":
        placement = _additive(request, _vectors(request))[0]
    else:
        placement = _layered(request)
        continuing = request.previous is None or request.previous.steps is not None
        if method == "auto" and order.size <= _ADDITIVE_UP_TO and continuing:
            placement = _better(request, placement)
    points = placement.points
    if request.counts is not None:
        points = np.column_stack([points[:, 0], request.plan().rows])
    return replace(placement, points=request.pinned(points))


def _better(request: Request, layered: Placement) -> Placement:
    """The additive layout, whose parallel edges are easier to read, unless it costs too much."""
    if request.counts is not None:
        return layered
    vectors = _vectors(request)
    if vectors.y.max() > vectors.gap * (request.order.depth.max() + 1):
        return layered
    additive, clean = _additive(request, vectors)
    plain, parallel = (
        request.order.tangles(p.points[:, 0], p.points[:, 1], 0.0).crossings[0]
        for p in (layered, additive)
    )
    width = np.ptp(additive.points[:, 0])
    compact = width <= 1.25 * np.ptp(layered.points[:, 0]) + 2 * request.spacing.across
    calm = _unrest(request, additive) <= _unrest(request, layered) + 0.01
    return additive if clean and compact and calm and parallel <= 1.15 * plain else layered


def _unrest(request: Request, placement: Placement) -> float:
    """How far the surviving nodes moved sideways on average, as a share of the picture's width."""
    if request.previous is None:
        return 0.0
    old, new = (p.points[:, 0] for p in (request.previous, placement))
    old, new = (np.round(1000 * (x - x.min()) / max(np.ptp(x), 1)) for x in (old, new))
    return float(np.nanmean(np.abs(request.inherited(old) - new))) / 1000


def _layered(request: Request) -> Placement:
    plan, boxes = request.plan(folding=True), request.spacing.kind == "boxes"
    lift = round(_LIFT * plan.gap) * request.lifts
    if request.previous is not None:
        points = _following(request, request.previous, plan, lift)
    else:
        half = snapped(plan.width / 2 if boxes else 0.56 * plan.width + request.spacing.across / 4)
        points = _rows(request, plan, -half, half, lift).afresh()
    if boxes:
        points = _shelved(request, plan, points[:, 0])
        return Placement(points, plan.rows, plan.gap, gridded=plan.shelves > 2)
    return Placement(points, plan.rows, plan.gap)


def _shelved(request: Request, plan: RowPlan, x: ndarray) -> ndarray:
    """The points of boxes, which take the shelves of their row by turns."""
    row, spacing = request.order.depth, request.spacing
    # Sifting may trade a little room for a crossing, which boxes cannot spare.
    x = spread(x, row, plan.room, -np.inf, np.inf)
    middle, shelf = (x.min() + x.max()) // 2, np.zeros(len(x))
    for depth in np.unique(row[plan.shelves > 1]).tolist():
        boxes = np.flatnonzero(row == depth)
        boxes, n_shelves = boxes[np.argsort(x[boxes], kind="stable")], plan.shelves[boxes[0]]
        columns, turns = np.divmod(np.arange(len(boxes)), n_shelves)
        if n_shelves > 2:
            boxes = boxes[np.lexsort((boxes, columns))]  # the most frequent at a column's top
            x[boxes] = middle + (2 * columns - columns[-1]) * spacing.column // 2
        shelf[boxes] = turns
    return np.column_stack([x, plan.rows + shelf * spacing.shelf])


def _following(request: Request, previous: Placement, plan: RowPlan, lift: int) -> ndarray:
    x, y, earlier_rows = (request.inherited(v) for v in (*previous.points.T, previous.rows))
    lifted = np.where(np.abs(y - earlier_rows) == round(_LIFT * previous.gap), y - earlier_rows, 0)
    y = plan.rows + lift * np.sign(lifted)
    left, right = previous.points[:, 0].min(), previous.points[:, 0].max()
    needed = plan.width + request.spacing.across / 2
    if not _NARROWEST * plan.width <= right - left <= _WIDEST * needed:
        middle, half = (left + right) / 2, _RENEWED * needed / 2
        x = middle + (x - middle) * min(2 * half / max(right - left, 1), 4)
        left, right = middle - half, middle + half
    before = earlier_rows / max(previous.rows.max(), 1)
    rises = (before - plan.rows / max(plan.rows.max(), 1)) * SLIDE[1] / SLIDE[0]
    home = request.pinned(np.column_stack([snapped(x), y]))
    fixed, bounds = ~np.isnan(request.pins[:, 0]), (snapped(left), snapped(right))
    if not fixed.any():
        return _rows(request, plan, *bounds, lift).following(home, fixed, rises)
    # Pins may have pushed nodes out of their rows, where a lift could take one past its parent.
    rows = _rows(request, plan._replace(rows=home[:, 1]), *bounds, 0)
    return np.column_stack([rows.following(home, fixed, rises)[:, 0], y])


def _rows(request: Request, plan: RowPlan, left: float, right: float, lift: int) -> Sifter:
    spacing = request.spacing
    least = 0.7 * spacing.clearance
    if spacing.kind == "nodes":
        least = 5.3 * max((right - left) / SLIDE[0], (np.ptp(plan.rows) + lift) / SLIDE[1], 1)
    return Sifter(request.order, plan, left, right, lift, max(spacing.clearance, least), least)


def _vectors(request: Request) -> Vectors:
    spacing, plan = request.spacing, request.plan()
    unit = snapped(0.6 * spacing.across)
    return Vectors(request.order, plan.room, unit, plan.gap, min(spacing.clearance, 13))


def _additive(request: Request, vectors: Vectors) -> tuple[Placement, bool]:
    """The layout, and whether it is free of collisions."""
    previous = request.previous
    known = None
    if previous is not None and previous.steps is not None:
        known = request.inherited(previous.steps)[vectors.irreducibles]
    found = vectors.search(known)
    steps = np.full(request.order.size, np.nan)
    steps[vectors.irreducibles] = found
    points = np.column_stack([vectors.places(found), vectors.y])
    return Placement(points, vectors.y, vectors.gap, steps), vectors.is_clean(found)


def _by_dot(request: Request) -> Placement:
    plan = request.plan()
    points = _dot_positions(request.order, plan.room, plan.gap)
    return Placement(points, points[:, 1], plan.gap)


def _dot_positions(order: Order, room: ndarray, gap: float) -> ndarray:
    """Where dot puts nodes that are ``room`` wide, in rows ``gap`` apart."""
    graph = pygraphviz.AGraph(
        directed=True, nodesep=0.02, ranksep=gap / _INCH - 0.1, splines="none"
    )
    graph.node_attr.update(label="", fixedsize="true", height=0.1, shape="box")
    for node, width in enumerate(room.tolist()):
        graph.add_node(node, width=width / _INCH)
    graph.add_edges_from(order.edges.tolist())
    graph.layout("dot")
    found = [graph.get_node(node).attr["pos"].split(",") for node in range(order.size)]
    points = np.array(found, np.float64) * (1, -1)
    return np.round(points - points[0])
