"""Rows as packed attribute sets, with equal ones merged."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.kernels.patterns import add_patterns, mark_codes
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.stream import Batch

_CHUNK_WORDS = 1 << 17  # packed rows stay in the cache while column after column marks them
_LOOKUP_WORDS = 1 << 20
_SLOT_BYTES = 8
_NARROW_WORDS = 4

type Chunk = tuple[ndarray, ndarray]  # packed rows, and their weights


def _chunk_rows(width: int) -> int:
    return max(1, _CHUNK_WORDS // width)


def _mover(position: ndarray, n_bits: int) -> Callable[[ndarray], ndarray]:
    """``bitsets.move_bits`` for many narrow rows, by looking up each of their bytes."""
    width, n_bytes = bitsets.n_words(len(position)), (len(position) + 7) // 8
    if width > _NARROW_WORDS:
        return lambda rows: bitsets.move_bits(rows, position, n_bits)
    single = (
        np.eye(n_bytes, 8 * width, dtype=np.uint8)[:, None]
        * np.arange(256, dtype=np.uint8)[:, None]
    )
    padded = np.pad(position, (0, 7), constant_values=-1)
    tables = [bitsets.move_bits(rows.view(np.uint64), padded, n_bits) for rows in single]

    def move(rows: ndarray) -> ndarray:
        moved = np.zeros((len(rows), bitsets.n_words(n_bits)), np.uint64)
        for table, column in zip(tables, rows.view(np.uint8).T, strict=False):
            moved |= table.take(column, axis=0)
        return moved

    return move


class TooManyPatterns(Exception):
    """The patterns do not fit in the memory that they were given."""


@dataclass(frozen=True, eq=False)
class Patterns:
    """Rows in which bit ``p`` is ``attributes[p]``, and how many objects each stands for."""

    rows: ndarray
    weights: ndarray
    attributes: ndarray

    def covers(self, attributes: ndarray) -> bool:
        return bool(np.isin(attributes, self.attributes).all())

    def chunks(self) -> Iterator[Chunk]:
        step = _chunk_rows(self.rows.shape[1])
        for start in range(0, len(self.rows), step):
            yield self.rows[start : start + step].copy(), self.weights[start : start + step].copy()

    def _places(self, attributes: ndarray) -> ndarray:
        order = np.argsort(self.attributes)
        return order[np.searchsorted(self.attributes, attributes, sorter=order)]

    def project(self, attributes: ndarray) -> Patterns:
        """The patterns over some of the attributes, in that order."""
        position = bitsets.inverse(self._places(attributes), len(self.attributes))
        move = _mover(position, len(attributes))
        if 2 * len(attributes) > len(self.attributes):  # too few rows become equal to repay hashing
            moved = np.empty((len(self.rows), bitsets.n_words(len(attributes))), np.uint64)
            start = 0
            for rows, _ in self.chunks():
                moved[start : start + len(rows)], start = move(rows), start + len(rows)
            return Patterns(moved, self.weights, attributes)
        table = PatternTable(attributes, len(self.rows))
        table.absorb((move(rows), weights) for rows, weights in self.chunks())
        return table.patterns()

    def having(self, attributes: ndarray) -> Patterns:
        mask = bitsets.from_positions(self._places(attributes), len(self.attributes))
        kept = bitsets.containing(self.rows, mask)
        return Patterns(self.rows[kept], self.weights[kept], self.attributes)

    def counts(self) -> ndarray:
        """The number of objects with each of ``attributes``."""
        counts = np.zeros(len(self.attributes), np.int64)
        for rows, weights in self.chunks():
            lists = bitsets.to_lists(rows, np.arange(len(counts)))
            counts += Incidence(*lists, len(counts)).weights(weights)
        return counts


class PatternTable:
    """Collects up to ``capacity`` patterns. Memory that they do not fill is never touched."""

    def __init__(self, attributes: ndarray, capacity: int) -> None:
        self._attributes, self._size = attributes, 0
        capacity = max(capacity, 1)
        self._known = np.empty((capacity, bitsets.n_words(len(attributes)) + 1), np.uint64)
        self._slots = np.zeros(1 << (capacity + capacity // 2).bit_length(), np.int32)

    @classmethod
    def within(cls, attributes: ndarray, memory: int, n_rows: int | None) -> PatternTable:
        each = 8 * bitsets.n_words(len(attributes)) + 8 + _SLOT_BYTES
        return cls(attributes, min(memory // each, n_rows or memory, 1 << 30))

    def absorb(self, chunks: Iterable[Chunk] | None) -> None:
        """Add rows with weights; None stands for too many."""
        if chunks is None:
            raise TooManyPatterns
        for rows, weights in chunks:
            self._size = add_patterns(rows, weights, self._slots, self._known, self._size)
            if self._size < 0:
                raise TooManyPatterns

    def patterns(self) -> Patterns:
        known = self._known[: self._size]
        return Patterns(known[:, :-1], known[:, -1].view(np.int64), self._attributes)


@dataclass(frozen=True, eq=False)
class Packer:
    """Turns batches into packed rows, in which bit ``p`` is ``attributes[p]`` of the scales."""

    attributes: ndarray
    parts: list[tuple[ColumnScale, ndarray]]
    """The scales that are needed, each with the bit of each of its attributes, or -1."""

    @classmethod
    def of(cls, scales: Scales, attributes: ndarray) -> Packer:
        ends = np.cumsum([0, *(len(scale.attributes) for scale in scales.values())])
        positions = np.split(bitsets.inverse(attributes, ends[-1]), ends[1:])
        parts = zip(scales.values(), positions, strict=False)
        return cls(attributes, [(scale, bits) for scale, bits in parts if (bits >= 0).any()])

    @cached_property
    def columns(self) -> set[str]:
        return {scale.column for scale, _ in self.parts}

    def _scaled(
        self, batch: Batch, chosen: ndarray | None
    ) -> Iterator[tuple[ndarray, Incidence, ndarray]]:
        for scale, position in self.parts:
            codes, crosses = scale.apply(batch[scale.column])
            yield codes if chosen is None else codes[chosen], crosses, position

    def chunks(self, batch: Batch, chosen: ndarray | None) -> Iterator[ndarray]:
        """The rows, or those that are ``chosen``, a few at a time."""
        n_bits, width = len(self.attributes), bitsets.n_words(len(self.attributes))
        lookups: dict[tuple[int, np.dtype], list[tuple[ndarray, ndarray]]] = {}
        lists = []
        for codes, crosses, position in self._scaled(batch, chosen):
            if crosses.n_objects * width > _LOOKUP_WORDS:
                lists.append((codes, crosses, position))
                continue
            words = np.roll(_packed(crosses, position, n_bits), 1, axis=0)  # code -1 comes first
            codes = np.ascontiguousarray(codes).view()
            codes.flags.writeable = False  # as Arrow's are: arrays in a tuple must be alike
            for w in np.flatnonzero(words.any(axis=0)).tolist():
                lookups.setdefault((w, codes.dtype), []).append((codes, words[:, w].copy()))
        # A column that marks twice does no harm.
        fours: list[Any] = [
            (w, *zip(*(alike[k : k + 4] * 4)[:4], strict=True))
            for (w, _), alike in lookups.items()
            for k in range(0, len(alike), 4)
        ]
        n_rows = batch.n_rows if chosen is None else len(chosen)
        step = _chunk_rows(width)
        for start in range(0, n_rows, step):
            rows = np.zeros((min(step, n_rows - start), width), np.uint64)
            for w, four_codes, four_words in fours:
                mark_codes(four_codes, four_words, start, w, rows)
            for codes, crosses, position in lists:
                levels = codes[start : start + step].astype(np.int64) % crosses.n_objects
                rows |= _packed(crosses.take_objects(levels), position, n_bits)
            yield rows

    def reduce(self, batch: Batch, chosen: ndarray | None, memory: int) -> list[Chunk] | None:
        """A batch's rows with weights, or None if its patterns alone exceed ``memory``."""
        width = bitsets.n_words(len(self.attributes))
        ones = np.ones(min(batch.n_rows, _chunk_rows(width)), np.int64)
        chunks = ((rows, ones[: len(rows)]) for rows in self.chunks(batch, chosen))
        # Merging equal rows here as well as later pays only if they are wide or must travel.
        if width <= _NARROW_WORDS and not batch.is_remote:
            return list(chunks)
        table = PatternTable.within(self.attributes, memory, batch.n_rows or 1)
        try:
            table.absorb(chunks)
        except TooManyPatterns:
            return None
        return list(table.patterns().chunks())

    def count(self, batch: Batch, chosen: ndarray | None, units: ndarray | None = None) -> ndarray:
        """How many of the rows have each attribute, or how much weight."""
        counts = np.zeros(len(self.attributes), np.int64)
        for codes, crosses, position in self._scaled(batch, chosen):
            uses = np.roll(np.bincount(codes.astype(np.int64) + 1, units, crosses.n_objects), -1)
            counts[position[position >= 0]] = crosses.weights(uses)[position >= 0]
        return counts


def _packed(crosses: Incidence, position: ndarray, n_bits: int) -> ndarray:
    return bitsets.from_lists(crosses.indptr, crosses.indices, position, n_bits)
