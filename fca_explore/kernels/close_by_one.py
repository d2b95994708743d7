"""Close-by-One on bitsets.

Bit 0 is the most frequent attribute. Branch ``a`` holds the intents whose highest bit is ``a``;
it is searched in its own small database, which has only the rows with ``a``. ``mine_packed``
and ``mine_lists`` make those databases. The bits below all branches are the top's, and left out.

A branch database is ``columns[word, attribute]``, flattened: 64 rows of one attribute in each
cell. Every row of a word counts ``2 ** shifts[word]`` times, so equal rows are stored once for
each set bit of their multiplicity.

Concepts come out in the numeric order of their intents, as a stream of int32. Each is the bits
that it adds to its parent in the search, then the complement of the distance to that parent (0
for the top), then its count in two halves.
"""

import numpy as np
from numba import int64, uint64
from numpy import ndarray

from fca_explore.kernels.control import ROWS, STOP
from fca_explore.kernels.intrinsics import (
    bit,
    disjoint,
    fetch_add,
    highest_bit,
    lowest_bit,
    peek,
    popcount,
    supersets,
    without_lowest,
)
from fca_explore.kernels.jit import kernel, subroutine

END_OF_ROW = -1
# A cross of the lists is a word: its place, and in the high bits a hash of the row's later bits.
PLACE_BITS = 34
PLACE = np.uint64(2**PLACE_BITS - 1)
_ONE = np.uint64(1)
TRAILER = 3
_HALF = 31
_REPORT_EVERY = 4095
_MANY_CANDIDATES = 8


@kernel
def read_stream(
    stream: ndarray, node: int, parents: ndarray, counts: ndarray, indptr: ndarray, added: ndarray
) -> int:
    """Enter a stream's concepts from ``node`` on, and return the next node."""
    k, n_added = uint64(0), indptr[node]
    while k < uint64(len(stream)):
        entry = stream[k]
        if entry >= 0:
            added[uint64(n_added)] = entry
            n_added += 1
            k += _ONE
        else:
            parents[uint64(node)] = node - ~entry if ~entry else 0
            counts[uint64(node)] = int64(stream[k + _ONE]) << _HALF | stream[k + uint64(2)]
            node += 1
            indptr[uint64(node)] = n_added
            k += uint64(TRAILER)
    return node


@subroutine
def _share_more(
    stack: ndarray, start: int, end: int, blocks: int, lists: tuple[ndarray, ndarray, ndarray]
) -> bool:
    """Whether the rows of an extent share a bit above the branch's. The hashes mostly tell."""
    u = uint64
    members, row_bits, seen = lists
    hashed, source = ~PLACE, start
    while hashed and source < end:
        word, bits = (stack[source] >> u(6)) // blocks, stack[source + _ONE]
        while hashed and bits:
            hashed &= members[(word << u(6)) + u(lowest_bit(bits))]
            bits = without_lowest(bits)
        source += u(2)
    if not hashed:
        return False
    # A bit is still shared if it was seen in the turn before. The last cell counts the turns.
    first = turn = seen[-1] + 1
    shared = True
    while shared and start < end:
        word, bits = (stack[start] >> u(6)) // blocks, stack[start + _ONE]
        while shared and bits:
            place = (members[(word << u(6)) + u(lowest_bit(bits))] & PLACE) + _ONE
            shared = False
            while row_bits[place] != END_OF_ROW:
                p = u(row_bits[place])
                still = (turn == first) | (seen[p] == turn - 1)
                seen[p] = turn * still
                shared |= still
                place += _ONE
            turn, bits = turn + 1, without_lowest(bits)
        start += u(2)
    seen[-1] = turn
    return shared


@subroutine
def search(
    database: tuple[ndarray, int, ndarray, ndarray, int, int],
    mincount: int,
    limit: int,
    stack: ndarray,
    control: ndarray,
    out: ndarray,
    at: int,
    lists: tuple[ndarray, ndarray, ndarray] | None,
) -> tuple[int, int]:
    """Write the branch of local attribute ``root`` from ``out[at]`` on.

    Returns where it ends, or -1 when ``out`` is full or the run is stopped, and how many concepts
    it has reported. The attributes above the root are either columns too, or in the ``lists``.

    A stack frame holds a header, three attribute sets (intent, candidates left, candidates that
    children inherit), and the extent as pairs of a word's offset in ``columns`` and its non-zero
    bits.
    """
    u = uint64
    columns, n_words, shifts, labels, n_local, root = database
    blocks = u((n_local + 63) >> 6)
    parent_at, node_at, size_at, limit_at, intent_at = u(0), u(1), u(2), u(3), u(4)
    todo_at = intent_at + blocks
    inherit_at = todo_at + blocks
    extent_at = inherit_at + blocks
    found = int64(0)

    # The first frame stands for the top, with the root as its only candidate.
    frame = u(0)
    for k in range(extent_at):
        stack[k] = 0
    for k in range(u(root >> 6)):
        stack[inherit_at + k] = ~u(0)
    stack[inherit_at + u(root >> 6)] = bit(root) - _ONE
    stack[todo_at + u(root >> 6)] = bit(root)
    stack[size_at] = 2 * n_words
    for k in range(u(n_words)):
        stack[extent_at + k + k] = (k * blocks << u(6)) | u(shifts[k])
        stack[extent_at + k + k + _ONE] = ~u(0)

    while True:
        block = u(0)
        while block < blocks and not stack[frame + todo_at + block]:
            block += _ONE
        if block == blocks:
            if not frame:
                if fetch_add(control, ROWS, found & _REPORT_EVERY) > limit:
                    control[STOP] = 1
                return at, found
            frame = stack[frame + parent_at]
            continue
        todo = stack[frame + todo_at + block]
        stack[frame + todo_at + block] = without_lowest(todo)
        attribute = (block << u(6)) + u(lowest_bit(todo))
        own = bit(lowest_bit(todo))

        # Offsets are multiples of 64, which leaves their low bits for the word's shift.
        source = frame + extent_at
        child = source + stack[frame + size_at]
        start = end = child + extent_at
        count = u(0)
        while source < child:
            offset = stack[source]
            bits = stack[source + _ONE] & columns[(offset & ~u(63)) + attribute]
            stack[end] = offset
            stack[end + _ONE] = bits
            end += u(bits != u(0)) << _ONE
            count += u(popcount(bits)) << (offset & u(63))
            source += u(2)
        if count < u(mincount):
            continue

        # Close from the highest block down, so that a failed canonicity test ends it early.
        offender = -1
        b = blocks
        while b and offender < 0:
            b -= _ONE
            known = stack[frame + intent_at + b] | (own if b == block else u(0))
            new = ~known
            source = start
            while new and source < end:
                offset = (stack[source] & ~u(63)) + (b << u(6))
                new &= supersets(columns, int64(offset), stack[source + _ONE])
                source += u(2)
            stack[child + intent_at + b] = known | new
            if (b > block and new) or (b == block and new > own):
                offender = int64(b << u(6)) + highest_bit(new)
        if lists is not None and offender < 0 and _share_more(stack, start, end, blocks, lists):
            continue
        # No descendant gains an attribute above the frame's limit, so they would all fail too.
        if offender < int64(stack[frame + limit_at]):
            stack[frame + inherit_at + block] |= own
        if offender >= 0:
            continue

        if at + n_local + TRAILER > len(out):
            return -1, found & ~_REPORT_EVERY
        candidates = u(0)
        for i in range(blocks):
            intent = stack[child + intent_at + i]
            new = intent & ~stack[frame + intent_at + i]
            while new:
                out[u(at)] = labels[(i << u(6)) + u(lowest_bit(new))]
                at += 1
                new = without_lowest(new)
            inherited = stack[frame + inherit_at + i] & ~intent
            if popcount(inherited) >= _MANY_CANDIDATES:
                # Candidates that miss more rows than the extent can spare are infrequent.
                missing, spare, source = inherited, int64(count) - mincount, start
                while missing and spare >= 0:
                    offset, bits = stack[source], stack[source + _ONE]
                    missing &= disjoint(columns, int64((offset & ~u(63)) + (i << u(6))), bits)
                    spare -= popcount(bits) << int64(offset & u(63))
                    source += u(2)
                inherited &= ~missing
            stack[child + todo_at + i] = inherited
            stack[child + inherit_at + i] = 0
            candidates |= inherited
        found += 1
        out[u(at)] = ~(found - int64(stack[frame + node_at])) if frame else ~0
        out[u(at + 1)], out[u(at + 2)] = count >> u(_HALF), count & u(2**_HALF - 1)
        at += TRAILER
        if not found & _REPORT_EVERY:
            if fetch_add(control, ROWS, _REPORT_EVERY + 1) > limit:
                control[STOP] = 1
            if peek(control, STOP):
                return -1, found
        if candidates and count > u(mincount):
            stack[child + parent_at] = frame
            stack[child + node_at] = found
            stack[child + size_at] = end - start
            stack[child + limit_at] = attribute
            frame = child


@subroutine
def stack_size(n_rows: int, n_words: int, stride: int, root: int) -> int:
    """Each level of the search loses a row and a candidate."""
    return (3 + (root if root < n_rows else n_rows)) * (6 + 3 * (stride >> 6) + 2 * n_words)
