"""Kernels for the tree of intents (see ``core.intent_tree``)."""

from numpy import ndarray, uint64

from fca_explore.kernels.intrinsics import bit, highest_bit
from fca_explore.kernels.jit import kernel

PARENT, END, GENERATOR, SIZE = range(4)


@kernel
def find_parents(intents: ndarray, parents: ndarray, generators: ndarray) -> bool:
    """Each packed intent's parent; False if they are not in numeric order."""
    n, width = intents.shape
    parents[0], generators[0] = 0, 64 * width
    for node in range(1, n):
        w = width - 1
        while w and intents[node, w] == intents[node - 1, w]:
            w -= 1
        if intents[node, w] <= intents[node - 1, w]:
            return False
        generator = 64 * w + highest_bit(intents[node, w] ^ intents[node - 1, w])
        parent = node - 1
        while generators[parent] < generator:
            parent = parents[parent]
        parents[node], generators[node] = parent, generator
    return True


@kernel
def pack_intents(
    parents: ndarray,
    indptr: ndarray,
    added: ndarray,
    position: ndarray,
    chosen: ndarray,
    out: ndarray,
) -> None:
    """Set bit ``position[p]`` of a zeroed row for each bit ``p`` of a chosen node; -1 skips."""
    u = uint64
    for row in range(u(len(chosen))):
        node = u(chosen[row])
        while True:
            for k in range(u(indptr[node]), u(indptr[node + u(1)])):
                p = position[u(added[k])]
                if p >= 0:
                    out[row, u(p >> 6)] |= bit(p)
            if not node:
                break
            node = u(parents[node])
            if node < row and u(chosen[node]) == node:  # always, if all are chosen
                for w in range(out.shape[1]):
                    out[row, w] |= out[node, w]
                break


@kernel
def describe_nodes(parents: ndarray, indptr: ndarray, added: ndarray, nodes: ndarray) -> None:
    """Each node's parent, the end of its subtree, its generator, and its bits beyond the top's."""
    u = uint64
    nodes[0, PARENT], nodes[0, END], nodes[0, GENERATOR], nodes[0, SIZE] = 0, 1, -1, 0
    for node in range(1, len(nodes)):
        parent, start, stop = parents[u(node)], indptr[u(node)], indptr[u(node + 1)]
        nodes[u(node), PARENT], nodes[u(node), END] = parent, node + 1
        nodes[u(node), GENERATOR] = added[u(stop - 1)]
        nodes[u(node), SIZE] = nodes[u(parent), SIZE] + stop - start
    for node in range(len(nodes) - 1, 0, -1):
        parent, end = u(nodes[u(node), PARENT]), nodes[u(node), END]
        nodes[parent, END] = end if end > nodes[parent, END] else nodes[parent, END]


@kernel
def peel_counts(intents: ndarray, nodes: ndarray, counts: ndarray, start: int, stop: int) -> None:
    """Möbius inversion: take the counts of nodes ``stop - 1`` to ``start`` off their subsets."""
    for lower in range(stop - 1, start - 1, -1):
        node = 0
        while counts[lower] and node < lower:
            outside = uint64(0)
            for w in range(intents.shape[1]):
                outside |= intents[node, w] & ~intents[lower, w]
            if outside:
                node = nodes[node, END]
            else:
                counts[node] -= counts[lower]
                node += 1
