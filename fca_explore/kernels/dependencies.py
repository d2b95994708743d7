"""Minimal sets of columns that determine a target column.

A set determines the target if it hits every *difference set*: the columns in which two rows with
different targets differ. The minimal hitting sets are enumerated by MMCS (Murakami and Uno). As
in HPIValid (Birnick et al.), difference sets are found on demand: a set that hits all known ones
is checked against the rows and, if it fails, is grown to a maximal failing set, whose complement
is new. That needs only a monotone test, so it serves approximate dependencies too.

A *partition* lists the groups of rows that agree on some columns but not on the target, each as
its size and then its rows, ordered by target. A size of 0 ends it. Its *error* is the number of
rows outside their group's most common target.
"""

import numpy as np
from numpy import ndarray, uint64

from fca_explore.kernels.control import FINISHED, NEXT_TASK, ROWS, STOP
from fca_explore.kernels.intrinsics import (
    bit,
    fetch_add,
    lowest_bit,
    peek,
    popcount,
    without_lowest,
)
from fca_explore.kernels.jit import kernel, subroutine

# What ``_refine`` tallies for each value within one group.
SIZE, TARGET, RUN, LONGEST = range(4)
_OUT_FULL, _SETS_FULL = -1, -2
_FIRST_WORDS = 256


@subroutine
def _refine(
    source: ndarray, column: ndarray, target: ndarray, tally: ndarray, seen: ndarray, out: ndarray
) -> int:
    """Split the groups of ``source`` by ``column`` into ``out``, and return the error."""
    start, end, error = 0, 0, 0
    while source[start]:
        first, start = start + 1, start + 1 + source[start]
        if start - first == 2:
            a, b = source[first], source[first + 1]
            out[end], out[end + 1], out[end + 2] = 2, a, b
            same = 1 if column[a] == column[b] else 0
            end, error = end + 3 * same, error + same
            continue
        n_seen = 0
        for k in range(uint64(first), uint64(start)):
            value, aim = column[source[k]], target[source[k]]
            size = tally[value, SIZE]
            seen[n_seen] = value
            n_seen += size == 0
            run = tally[value, RUN] * (tally[value, TARGET] == aim) + 1
            tally[value, SIZE], tally[value, TARGET], tally[value, RUN] = size + 1, aim, run
            tally[value, LONGEST] = max(tally[value, LONGEST], run)
        before = end
        for value in seen[:n_seen]:
            size, longest = tally[value, SIZE], tally[value, LONGEST]
            mixed = 1 if longest < size else 0
            out[end], tally[value, RUN] = size, mixed * (end + 1)  # now the place to write to
            end, error = end + mixed * (size + 1), error + size - longest
            tally[value, SIZE] = tally[value, LONGEST] = 0
        if end > before:
            for k in range(uint64(first), uint64(start)):
                value = column[source[k]]
                place = tally[value, RUN]
                out[place if place else end] = source[k]
                tally[value, RUN] = place + (place > 0)
            for value in seen[:n_seen]:
                tally[value, RUN] = 0
    out[end] = 0
    return error


@subroutine
def _all_rows(target: ndarray, starts: ndarray, out: ndarray) -> int:
    """The partition by no column, and its error."""
    n_rows, place, longest = len(target), 1, 0
    for row in range(n_rows):
        starts[row] = 0
    for aim in target:
        starts[aim] += 1
    for aim in range(n_rows):
        size = starts[aim]
        starts[aim], place, longest = place, place + size, max(longest, size)
    for row in range(n_rows):
        out[starts[target[row]]] = row
        starts[target[row]] += 1
    out[0], out[n_rows + 1] = n_rows if longest < n_rows else 0, 0
    return n_rows - longest


@subroutine
def _search(
    codes: ndarray,
    aim: int,
    tolerance: int,
    n_known: int,
    rows: tuple[ndarray, ...],
    tree: tuple[ndarray, ...],
    family: tuple[ndarray, ...],
    control: ndarray,
    out: ndarray,
) -> tuple[int, int]:
    """Write the minimal sets for column ``aim``; return their number and that of difference sets.

    At each depth, ``unhit`` and ``once`` mark the difference sets that the path misses, and that
    it hits exactly once. The path is minimal while each of its columns hits one of the latter.
    """
    partitions, errors, tally, seen = rows
    path, allowed, branches = tree
    differences, holding, unhit, once = family
    n_columns, width, target = len(holding), allowed.shape[1], codes[aim]
    for w in range(width):
        allowed[0, w] = 0
    for column in range(n_columns):
        if column != aim:
            allowed[0, column >> 6] |= bit(column)
    for known in range(n_known):
        unhit[0, known >> 6] |= bit(known)
    errors[0] = _all_rows(target, seen, partitions[0])
    depth, refined, n_found, arrived = 0, 0, 0, True
    while depth >= 0 and not peek(control, STOP):
        n_words = (n_known + 63) >> 6
        if arrived:
            arrived, best, fewest = False, -1, n_columns + 1
            for k in range(n_words):
                word = unhit[depth, k]
                while word and fewest > 1:
                    known, size = 64 * k + lowest_bit(word), 0
                    for w in range(width):
                        size += popcount(differences[known, w] & allowed[depth, w])
                    if size < fewest:
                        best, fewest = known, size
                    word = without_lowest(word)
            if best < 0:
                while refined < depth:
                    source, refined = partitions[refined], refined + 1
                    errors[refined] = _refine(
                        source, codes[path[refined - 1]], target, tally, seen, partitions[refined]
                    )
                if errors[depth] <= tolerance:
                    if n_found == len(out):
                        fetch_add(control, ROWS, -n_found)
                        return _OUT_FULL, n_known
                    for w in range(width):
                        out[n_found, w] = 0
                    for column in path[:depth]:
                        out[n_found, column >> 6] |= bit(column)
                    out[n_found, width] = errors[depth]
                    n_found, depth = n_found + 1, depth - 1
                    fetch_add(control, ROWS, 1)
                    continue
                if n_known == len(differences):
                    fetch_add(control, ROWS, -n_found)
                    return _SETS_FULL, n_known
                best, n_known, n_words = n_known, n_known + 1, (n_known >> 6) + 1
                current, spare = depth, depth + 1
                for column in range(n_columns):
                    skip = column == aim or peek(control, STOP) != 0
                    for taken in path[:depth]:
                        skip |= taken == column
                    if skip:
                        continue
                    source, split = partitions[current], partitions[spare]
                    if _refine(source, codes[column], target, tally, seen, split) > tolerance:
                        current, spare = spare, 2 * depth + 3 - spare
                    else:
                        differences[best, column >> 6] |= bit(column)
                        holding[column, best >> 6] |= bit(best)
                group = partitions[current]
                differences[best, width], differences[best, width + 1] = group[1], group[group[0]]
                for above in range(depth + 1):
                    unhit[above, best >> 6] |= bit(best)
            for w in range(width):
                branches[depth, w] = differences[best, w] & allowed[depth, w]
                allowed[depth, w] ^= branches[depth, w]
        w = 0
        while w < width and not branches[depth, w]:
            w += 1
        if w == width:
            depth -= 1
            continue
        column = 64 * w + lowest_bit(branches[depth, w])
        branches[depth, w] ^= bit(column)
        hit, was_once, was_unhit = holding[column], once[depth], unhit[depth]
        arrived = True
        for taken in path[:depth]:
            k = 0
            while k < n_words and not was_once[k] & holding[taken, k] & ~hit[k]:
                k += 1
            if k == n_words:
                arrived = False
                break
        if arrived:
            now_once, now_unhit = once[depth + 1], unhit[depth + 1]
            for k in range(n_words):
                now_once[k] = was_once[k] & ~hit[k] | was_unhit[k] & hit[k]
                now_unhit[k] = was_unhit[k] & ~hit[k]
            for k in range(width):
                allowed[depth + 1, k] = allowed[depth, k]
            path[depth], refined = column, min(refined, depth)
        allowed[depth, w] |= bit(column)
        depth += arrived
    return n_found, n_known


@kernel
def determine(
    codes: ndarray,
    n_columns: int,
    aims: ndarray,
    tolerance: int,
    witnesses: bool,
    control: ndarray,
    task: int,
    out: ndarray,
    spans: ndarray,
) -> int:
    """A task kernel: task ``t`` finds the minimal sets of columns for ``codes[aims[t]]``.

    A row of ``out`` is a set, its error, and a spare word. With ``witnesses`` it is a minimal
    difference set instead, and two rows that differ in just these columns and the target.
    """
    n_rows, width, levels = codes.shape[1], out.shape[1] - 2, n_columns + 3
    if task >= len(spans):
        return FINISHED
    partitions = np.empty((levels, n_rows + n_rows // 2 + 4), np.uint32)
    # Each shape and type of ``np.zeros`` takes a tenth of a second to compile.
    tally, seen = np.empty((n_rows, 4), np.uint32), np.empty(n_rows + 1, np.uint32)
    for value in range(n_rows):
        tally[value, SIZE] = tally[value, TARGET] = tally[value, RUN] = tally[value, LONGEST] = 0
    rows = partitions, np.empty(levels, np.int64), tally, seen
    masks = np.zeros((2 * levels, width), np.uint64)
    tree = np.empty(levels, np.int64), masks[:levels], masks[levels:]
    end = 0
    while task < len(spans) and not peek(control, STOP):
        # For a literal 0, numba would compile ``_search`` a second time.
        n_words, n_known, n_found = _FIRST_WORDS, int(np.int64(0)), _SETS_FULL
        earlier = masks
        while n_found == _SETS_FULL:
            differences = np.zeros((64 * n_words, width + 2), np.uint64)
            marks = np.zeros((n_columns + 2 * levels, n_words), np.uint64)
            for known in range(n_known):
                for w in range(width + 2):
                    differences[known, w] = earlier[known, w]
                for column in range(n_columns):
                    if earlier[known, column >> 6] & bit(column):
                        marks[column, known >> 6] |= bit(known)
            family = differences, marks[:n_columns], marks[n_columns:-levels], marks[-levels:]
            n_found, n_known = _search(
                codes, aims[task], tolerance, n_known, rows, tree, family, control, out[end:]
            )
            earlier, n_words = differences, 8 * n_words
        if n_found == _OUT_FULL:
            return task
        if witnesses:
            fetch_add(control, ROWS, -n_found)
            if end + n_known > len(out):
                return task
            n_found = n_known
            for known in range(n_known):
                for w in range(width + 2):
                    out[end + known, w] = earlier[known, w]
        spans[task, 0], spans[task, 1] = end, end + n_found
        end += n_found
        task = fetch_add(control, NEXT_TASK, 1)
    return FINISHED
