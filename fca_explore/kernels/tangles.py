"""Counting what makes a line diagram hard to read."""

from numpy import ndarray

from fca_explore.kernels.jit import kernel

_GRAZING = 1.6  # times the clearance


@kernel
def count_tangles(xs: ndarray, y: ndarray, edges: ndarray, clearance: float, out: ndarray) -> None:
    """For each row of ``xs``: its crossings, its nodes within ``clearance`` of a foreign edge, and
    those that graze one. Edges (upper, lower) run strictly downwards.
    """
    for k in range(len(xs)):
        crossings = collisions = grazes = 0
        for e in range(len(edges)):
            a, b = edges[e, 0], edges[e, 1]
            xa, ya, dx, dy = xs[k, a], y[a], xs[k, b] - xs[k, a], y[b] - y[a]
            for f in range(e):
                c, d = edges[f, 0], edges[f, 1]
                if y[c] < y[b] and y[d] > ya:
                    p, q, u, v = xs[k, c] - xa, y[c] - ya, xs[k, d] - xs[k, c], y[d] - y[c]
                    near, far, turn = dx * q - dy * p, v * p - u * q, dx * v - dy * u
                    crossings += near * (near + turn) < 0.0 and far * (far - turn) < 0.0
            length = dx * dx + dy * dy
            for w in range(len(y)):
                p, q = xs[k, w] - xa, y[w] - ya
                if 0.0 <= p * dx + q * dy <= length and w != a and w != b:
                    aside = dx * q - dy * p
                    collisions += aside * aside < clearance * clearance * length
                    grazes += aside * aside < _GRAZING * _GRAZING * clearance * clearance * length
        out[k, 0], out[k, 1], out[k, 2] = crossings, collisions, grazes
