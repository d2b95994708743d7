"""The cover relation, from the tree of intents alone (see ``core.intent_tree``).

If D covers C, and m is their highest differing bit, then D is the closure of C + m, and lies in
the subtree of a node B with generator m whose parent is C or an ancestor of C. So for each B we
walk the nodes between its parent and itself, and map each to its closure with m: the image of a
node is one step, by the node's generator, from the image of its parent. The pairs found are the
*links*; a link is a cover unless D also holds the bit m of an earlier link of C.

A *branch* is the subtree of a child of the top, its *root*. Its intents use few bits, so they are
packed afresh with these alone.
"""

import numpy as np
from numpy import int64, ndarray, uint64

from fca_explore.kernels.control import FINISHED, NEXT_TASK, ROWS, STOP
from fca_explore.kernels.intent_tree import END, GENERATOR, PARENT, SIZE
from fca_explore.kernels.intrinsics import bit, fetch_add, lowest_bit, peek, without_lowest
from fca_explore.kernels.jit import kernel

UPPER, LOWER, BIT = range(3)


@kernel
def link_branches(
    tree: ndarray,
    indptr: ndarray,
    added: ndarray,
    roots: ndarray,
    root_of: ndarray,
    in_doubt: ndarray,
    runs: ndarray,
    control: ndarray,
    task: int,
    out: ndarray,
    spans: ndarray,
) -> int:
    """The task kernel that finds the links into a run of branches. ``root_of`` a bit may be 0.

    Most links are known here to be covers or not. A few from outside their branch are left for
    ``keep_covers``: they have their BIT complemented, and both ends marked ``in_doubt``.
    """
    u = uint64
    n_bits = len(root_of)
    image = np.empty(len(tree), np.int32)
    column, labels = np.empty(n_bits, np.int32), np.empty(n_bits, np.int32)
    present = np.empty((n_bits + 63) >> 6, np.uint64)
    for p in range(u(n_bits)):
        column[p], present[p >> u(6)] = -1, 0
    row = u(0)
    while task < len(spans):
        first_row = row
        for branch in range(runs[task, 0], runs[task, 1]):
            root = u(roots[branch])
            size, highest = u(tree[root, END]) - root, int64(tree[root, GENERATOR])
            for k in range(u(indptr[root]), u(indptr[root + size])):
                present[u(added[k] >> 6)] |= bit(added[k])
            n_columns = u(0)
            for w in range(u((highest >> 6) + 1)):
                while present[w]:
                    label = (w << u(6)) + u(lowest_bit(present[w]))
                    column[label], labels[n_columns] = n_columns, label
                    n_columns += u(1)
                    present[w] = without_lowest(present[w])

            # reach: the bits whose closure with a node is known so far; step: those closures.
            width = (n_columns + u(63)) >> u(6)
            intents = np.empty(int64(size * width), np.uint64)
            reach = np.empty(int64(size * width), np.uint64)
            linked = np.empty(int64(size * width), np.uint64)
            step = np.empty(int64(size * n_columns), np.int32)
            for i in range(size):
                above = u(tree[root + i, PARENT]) - root
                for w in range(width):
                    intents[i * width + w] = intents[above * width + w] if i else u(0)
                for k in range(u(indptr[root + i]), u(indptr[root + i + u(1)])):
                    c = column[u(added[k])]
                    intents[i * width + u(c >> 6)] |= bit(c)
            for k in range(size * width):
                reach[k], linked[k] = intents[k], 0

            target, descend = root, True
            while True:  # over the branch in postorder
                while descend and u(tree[target, END]) > target + u(1):
                    target += u(1)
                node, lower = u(tree[target, PARENT]), target
                if row + (target - node) > u(len(out)) or peek(control, STOP):
                    return task
                generator, last_walk, next_column = tree[target, GENERATOR], row, u(0)
                own = column[u(generator)]
                while node < target:
                    image[node] = lower
                    blocked = u(0)
                    if target != root:
                        here, there = node - root, lower - root
                        for w in range(width):
                            held = intents[there * width + w]
                            blocked |= held & linked[here * width + w]
                            new = reach[there * width + w] & ~reach[here * width + w]
                            reach[here * width + w] |= new
                            while new:
                                p = lowest_bit(new)
                                by = (w << u(6)) + u(p)
                                further = u(step[there * n_columns + by])
                                step[here * n_columns + by] = lower if held & bit(p) else further
                                new = without_lowest(new)
                        linked[here * width + u(own >> 6)] |= bit(own)
                    out[row, UPPER], out[row, LOWER], out[row, BIT] = node, lower, generator
                    row += u(not blocked)

                    node += u(1)
                    while node < target:
                        parent = u(tree[node, PARENT])
                        if not parent:  # skip the many roots whose bits are not in the branch
                            while u(root_of[u(labels[next_column])]) < node:
                                next_column += u(1)
                            node = u(root_of[u(labels[next_column])])
                        lower, c = u(image[parent]), column[u(tree[node, GENERATOR])]
                        at = (lower - root) * width + u(c >> 6)
                        if c >= 0 and reach[at] & bit(c):
                            if not intents[at] & bit(c):
                                lower = u(step[(lower - root) * n_columns + u(c)])
                            break
                        node = u(tree[node, END])
                if target == root:
                    break
                parent = u(tree[target, PARENT])
                descend = tree[target, END] != tree[parent, END]
                target = u(tree[target, END]) if descend else parent

            # The last walk came from outside. Where one of its links adds a single bit, that link
            # is the only cover among those with the same lower end.
            has_short = linked
            for k in range(size):
                has_short[k] = 0
            for k in range(last_walk, row):
                upper, lower = u(out[k, UPPER]), u(out[k, LOWER])
                has_short[lower - root] |= u(tree[lower, SIZE] - tree[upper, SIZE] == 1)
            end, row = row, last_walk
            for k in range(last_walk, end):
                upper, lower = u(out[k, UPPER]), u(out[k, LOWER])
                doubt = not has_short[lower - root]
                if doubt:
                    in_doubt[upper] = in_doubt[lower] = True
                out[row, UPPER], out[row, LOWER] = upper, lower
                out[row, BIT] = ~highest if doubt else highest
                row += u(doubt | (tree[lower, SIZE] - tree[upper, SIZE] == 1))
            for c in range(n_columns):
                column[u(labels[c])] = -1

        spans[task, 0], spans[task, 1] = first_row, row
        fetch_add(control, ROWS, int64(row - first_row))
        task = fetch_add(control, NEXT_TASK, 1)
    return FINISHED


@kernel
def keep_covers(
    links: ndarray, slots: ndarray, intents: ndarray, linked: ndarray, edges: ndarray, n_edges: int
) -> int:
    """Append the covers among one task's links to ``edges``; tasks come in order.

    The nodes in doubt have their ``slots`` in ``intents`` and ``linked``, and the others -1.
    """
    u = uint64
    for k in range(u(len(links))):
        upper, lower, p = links[k, UPPER], links[k, LOWER], links[k, BIT]
        slot, blocked = slots[u(upper)], u(0)
        if p < 0:
            p = ~p
            for w in range(u((p >> 6) + 1)):
                blocked |= intents[u(slots[u(lower)]), w] & linked[u(slot), w]
        if slot >= 0:
            linked[u(slot), u(p >> 6)] |= bit(p)
        edges[u(n_edges), 0], edges[u(n_edges), 1] = upper, lower
        n_edges += not blocked
    return n_edges
