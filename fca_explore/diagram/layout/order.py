"""The ordered set that a layout works on, and how tangled a drawing of it is."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.kernels.tangles import count_tangles

_ROW = 5  # so many nodes with long labels fit side by side


class Tangles(NamedTuple):
    """Crossings; nodes within the clearance of a foreign edge; and those within 1.6 times that."""

    crossings: ndarray
    collisions: ndarray
    grazes: ndarray


@dataclass(frozen=True, eq=False)
class Order:
    """Nodes, each after those above it, and the edges (upper, lower), sorted, as int64."""

    size: int
    edges: ndarray

    @classmethod
    def of(cls, size: int, edges: ndarray) -> Order:
        edges = edges.astype(np.int64).reshape(-1, 2)
        return cls(size, edges[np.lexsort(edges.T[::-1])])

    @cached_property
    def depth(self) -> ndarray:
        """The longest path down to each node. It never changes as an iceberg grows.

        Nodes without any edge, as most factors are, fill up the rows in their order.
        """
        depth = self.pushed_down(np.zeros(self.size), 1).astype(np.int64)
        loose = np.bincount(self.edges.ravel(), minlength=self.size) == 0
        if loose.any():
            taken = np.bincount(depth[~loose], minlength=self.size)
            free = max(_ROW, isqrt(2 * self.size), int(taken.max())) - taken
            depth[loose] = free.cumsum().searchsorted(np.arange(loose.sum()), "right")
        return depth

    def pushed_down(self, y: ndarray, gap: float) -> ndarray:
        """The least heights from ``y`` on that put each node ``gap`` below its parents."""
        heights = y.tolist()
        for upper, lower in self.edges.tolist():
            heights[lower] = max(heights[lower], heights[upper] + gap)
        return np.array(heights, np.float64)

    def pushed_up(self, y: ndarray, gap: float) -> ndarray:
        """The greatest heights up to ``y`` that put each node ``gap`` above its children."""
        heights = y.tolist()
        for upper, lower in self.edges[::-1].tolist():
            heights[upper] = min(heights[upper], heights[lower] - gap)
        return np.array(heights, np.float64)

    def tangles(self, xs: ndarray, y: ndarray, clearance: float) -> Tangles:
        """Those of each row of ``xs``."""
        xs = np.array(xs, np.float64, order="C").reshape(-1, self.size)
        out = np.zeros((len(xs), 3))
        count_tangles(xs, y.astype(np.float64), self.edges, float(clearance), out)
        return Tangles(*out.T)


class Dice:
    """Integers from a hash of a counter; numpy's own streams may change between versions."""

    def __init__(self) -> None:
        self._used = 1

    def roll(self, size: int) -> ndarray:
        z = np.arange(self._used, self._used + size, dtype=np.uint64) * np.uint64(
            0x9E3779B97F4A7C15
        )
        self._used += size
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        return ((z ^ (z >> np.uint64(27))) >> np.uint64(33)).astype(np.int64)

    def shuffled(self, items: ndarray) -> ndarray:
        return items[np.argsort(self.roll(len(items)), kind="stable")]


def squared_distances(points: ndarray, starts: ndarray, ends: ndarray) -> ndarray:
    """From each point to each segment."""
    dx, dy = (ends - starts).T
    x, y = points[:, :1] - starts[:, 0], points[:, 1:] - starts[:, 1]
    t = np.clip((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-9), 0, 1)
    x, y = x - t * dx, y - t * dy
    return x * x + y * y
