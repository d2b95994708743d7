"""The cover relation of intents in ascending numeric order, from the intents alone.

In that order the intents are a Close-by-One tree in preorder. A concept's *generator* is the
highest bit in which it differs from the one before. If D covers C, and m is their highest
differing bit, then D is the closure of C + m, and lies in the subtree of a node B with generator
m whose parent is C or an ancestor of C. So for each B we walk the nodes between its parent and
itself, and map each to its closure with m: the image of a node is one step, by the node's
generator, from the image of its parent. The pairs found are the *links*; a link is a cover
unless D also holds the bit of an earlier link of C.
"""

import numpy as np
from numpy import int64, ndarray, uint64

from fca_explore.kernels.control import FINISHED, NEXT_TASK, ROWS, STOP
from fca_explore.kernels.intrinsics import (
    bit,
    fetch_add,
    highest_bit,
    lowest_bit,
    peek,
    without_lowest,
)
from fca_explore.kernels.jit import kernel, subroutine

PARENT, END, GENERATOR = 0, 1, 2


@kernel
def build_tree(intents: ndarray, tree: ndarray) -> bool:
    """Fill in each node's parent, subtree end and generator; False if the order is wrong."""
    n, width = intents.shape
    tree[0, PARENT], tree[0, END], tree[0, GENERATOR] = 0, n, 64 * width
    for node in range(1, n):
        w = width - 1
        while w and intents[node, w] == intents[node - 1, w]:
            w -= 1
        if intents[node, w] <= intents[node - 1, w]:
            return False
        generator = 64 * w + highest_bit(intents[node, w] ^ intents[node - 1, w])
        parent = node - 1
        while tree[parent, GENERATOR] < generator:
            tree[parent, END] = node
            parent = tree[parent, PARENT]
        tree[node, PARENT], tree[node, END], tree[node, GENERATOR] = parent, n, generator
    return True


@kernel
def link_branches(
    intents: ndarray,
    tree: ndarray,
    roots: ndarray,
    control: ndarray,
    task: int,
    out: ndarray,
    spans: ndarray,
) -> int:
    """The task kernel that finds the links into the subtree of ``roots[task]``.

    Links that start inside the subtree are known to be covers, and come first. Those from
    outside are left for ``keep_covers``.
    """
    u = uint64
    image = np.empty(len(intents), np.int32)
    column = np.empty(64 * intents.shape[1], np.int32)
    row = u(0)
    while task < len(spans):
        root, first_row = u(roots[task]), row
        size = int64(tree[root, END]) - int64(root)
        width = u((tree[root, GENERATOR] >> 6) + 1)
        # reach: the attributes whose closure with a node is known so far; step: those closures.
        reach = np.empty(size * int64(width), np.uint64)
        linked = np.empty(size * int64(width), np.uint64)
        n_columns = u(0)
        for w in range(width):
            present = u(0)
            for k in range(u(size)):
                reach[k * width + w] = intents[root + k, w]
                linked[k * width + w] = 0
                present |= intents[root + k, w]
            while present:
                column[(w << u(6)) + u(lowest_bit(present))] = n_columns
                n_columns += u(1)
                present = without_lowest(present)
        step = np.empty(size * int64(n_columns), np.int32)

        target = root
        while u(tree[target, END]) > target + u(1):
            target += u(1)
        while True:  # over the subtree in postorder
            node, lower = u(tree[target, PARENT]), target
            if row + (target - node) > u(len(out)) or peek(control, STOP):
                return task
            generator = int64(tree[target, GENERATOR])
            while node < target:
                image[node] = lower
                blocked = u(0)
                if target != root:
                    here, there = node - root, lower - root
                    for w in range(width):
                        held = intents[lower, w]
                        blocked |= held & linked[here * width + w]
                        new = reach[there * width + w] & ~reach[here * width + w]
                        reach[here * width + w] |= new
                        while new:
                            p = lowest_bit(new)
                            c = u(column[(w << u(6)) + u(p)])
                            further = u(step[there * n_columns + c])
                            step[here * n_columns + c] = lower if held & bit(p) else further
                            new = without_lowest(new)
                    linked[here * width + u(generator >> 6)] |= bit(generator)
                out[row, 0], out[row, 1] = node, lower
                row += u(not blocked)

                node += u(1)
                while node < target:
                    lower = u(image[u(tree[node, PARENT])])
                    p = int64(tree[node, GENERATOR])
                    if reach[(lower - root) * width + u(p >> 6)] & bit(p):
                        if not intents[lower, u(p >> 6)] & bit(p):
                            lower = u(step[(lower - root) * n_columns + u(column[u(p)])])
                        break
                    node = u(tree[node, END])
            if target == root:
                break
            parent = u(tree[target, PARENT])
            if tree[target, END] == tree[parent, END]:
                target = parent
            else:
                target = u(tree[target, END])
                while u(tree[target, END]) > target + u(1):
                    target += u(1)

        spans[task, 0], spans[task, 1] = first_row, row
        fetch_add(control, ROWS, int64(row - first_row))
        task = fetch_add(control, NEXT_TASK, 1)
    return FINISHED


@kernel
def keep_covers(
    intents: ndarray, links: ndarray, root: int, linked: ndarray, edges: ndarray, n_edges: int
) -> int:
    """Append the covers among one branch's links to ``edges``; branches come in order."""
    u = uint64
    for k in range(len(links)):
        upper, lower = u(links[k, 0]), u(links[k, 1])
        blocked = u(0)
        if upper < u(root):
            for w in range(intents.shape[1]):
                blocked |= intents[lower, w] & linked[upper, w]
        if not blocked:
            for w in range(intents.shape[1]):
                linked[upper, w] |= intents[lower, w] & ~intents[upper, w]
            edges[n_edges, 0], edges[n_edges, 1] = upper, lower
            n_edges += 1
    return n_edges


@subroutine
def _subset(rows: ndarray, a: int, others: ndarray, b: int) -> bool:
    outside = uint64(0)
    for w in range(rows.shape[1]):
        outside |= rows[a, w] & ~others[b, w]
    return not outside


@kernel
def peel_counts(intents: ndarray, tree: ndarray, counts: ndarray, start: int, stop: int) -> None:
    """Möbius inversion: take the counts of nodes ``stop - 1`` to ``start`` off their subsets."""
    for lower in range(stop - 1, start - 1, -1):
        node = 0
        while counts[lower] and node < lower:
            if _subset(intents, node, intents, lower):
                counts[node] -= counts[lower]
                node += 1
            else:
                node = tree[node, END]
