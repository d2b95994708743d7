"""Mining weighted rows of a stream. A pattern keeps its rows' count, weight and squared weights."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.miner import mine_weighted
from fca_explore.algorithms.titanic_lattice import count_rows, titanic_concepts
from fca_explore.algorithms.weighing import Summed
from fca_explore.core import bitsets
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.names import unknown
from fca_explore.core.weights import COUNT, WEIGHT, row_sums
from fca_explore.scaling.column_scale import ColumnScale
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.patterns import Packer, TooManyPatterns
from fca_explore.streaming.rows import ScannedRows
from fca_explore.streaming.stream import Batch, Stream
from fca_explore.streaming.survey import FEW_ATTRIBUTES, Choices, survey
from fca_explore.streaming.weighted_stream import WeightedStream

_MERGING = 4  # while patterns are merged, they need this many times their size


def _units(batch: Batch, chosen: ndarray | None) -> ndarray:
    assert batch.units is not None
    return batch.units if chosen is None else batch.units[chosen]


def _chunks(packer: Packer, batch: Batch, chosen: ndarray | None) -> Iterator[Summed]:
    units, done = _units(batch, chosen), 0
    for rows in packer.chunks(batch, chosen):
        yield Summed(rows, row_sums(units[done : done + len(rows)])).merged()
        done += len(rows)


def _totals(packer: Packer, batch: Batch, chosen: ndarray | None) -> ndarray:
    units = _units(batch, chosen)
    sums = [packer.count(batch, chosen), packer.count(batch, chosen, units)]
    return np.column_stack([[len(units), units.sum()], sums])


class WeightedRows(ScannedRows):
    """The rows of a ``WeightedStream``."""

    weighted = True
    _kept: tuple[ndarray, Summed] | None = None
    """The attributes and the patterns of the last pass that fitted."""

    @classmethod
    def by(cls, header: str, whole: Stream, choices: Choices, memory: int) -> WeightedRows:
        """The rows of a stream, weighted by one of its columns."""
        if header not in whole.columns:
            raise unknown("column", header, whole.columns)
        unscaled = {**choices.scales, header: ColumnScale.ignoring(header)}
        found = survey(whole, replace(choices, scales=unscaled), None).scales
        stream = WeightedStream(whole, header, [column for column in found if column != header])
        if stream.n_left_out:  # their values must not shape the scales
            found = survey(stream, replace(choices, objects=False), None).scales
        return cls(stream, Scales(found[column] for column in stream.columns), memory)

    @cached_property
    def _sums(self) -> ndarray:
        """A row of counts and one of weights: of all rows, and then of each attribute."""
        packer, sums = (
            Packer.of(self.scales, self._all),
            np.zeros((2, len(self._all) + 1), np.int64),
        )
        self._run("Counting attributes", packer, partial(_totals, packer), sums.__iadd__)
        return sums

    @cached_property
    def totals(self) -> tuple[int, ndarray]:
        return int(self._sums[COUNT, 0]), self._sums[COUNT, 1:]

    @property
    def weights(self) -> tuple[int, ndarray]:
        return int(self._sums[WEIGHT, 0]), self._sums[WEIGHT, 1:]

    def _reduce(self, attributes: ndarray) -> bool:
        if not self._may_fit(attributes):
            return False
        packer, n_merged = Packer.of(self.scales, attributes), 0
        parts = [
            Summed(np.empty((0, bitsets.n_words(len(attributes))), np.uint64), np.empty((0, 3)))
        ]

        def absorb(chunks: list[Summed]) -> None:
            nonlocal n_merged
            parts.extend(chunks)
            if sum(len(part.rows) for part in parts) > 2 * n_merged:
                parts[:] = [Summed.joined(parts)]
                n_merged = len(parts[0].rows)
                if _MERGING * (parts[0].rows.nbytes + parts[0].sums.nbytes) > self.memory:
                    raise TooManyPatterns

        try:
            self._run("Reducing rows", packer, lambda *rows: [*_chunks(packer, *rows)], absorb)
        except TooManyPatterns:
            self._overflowing.append(attributes)
            return False
        self._kept = attributes, Summed.joined(parts)
        return True

    def _patterns_over(self, attributes: ndarray) -> Summed | None:
        """From those that are kept, if they have these attributes."""
        if self._kept is None or not np.isin(attributes, self._kept[0]).all():
            return None
        known, (rows, sums) = self._kept
        position = bitsets.inverse(attributes, len(self._all))[known]
        return Summed(bitsets.move_bits(rows, position, len(attributes)), sums).merged()

    def _added_up(
        self, title: str, attributes: ndarray, sums: ndarray, job: Callable[[Summed], ndarray]
    ) -> ndarray:
        packer = Packer.of(self.scales, attributes)

        def on_batch(batch: Batch, chosen: ndarray | None) -> ndarray | int:
            return sum(map(job, _chunks(packer, batch, chosen)))

        self._run(title, packer, on_batch, sums.__iadd__)
        return sums

    def mine(
        self, attributes: ndarray, least: int, limit: int, by_rows: bool = False
    ) -> Concepts | None:
        measure = COUNT if by_rows else WEIGHT
        total, sizes = int(self._sums[measure, 0]), self._sums[measure, 1:][attributes]
        bits = frequent_attributes(sizes, least)
        frequent = attributes[bits]
        spare = attributes[frequent_attributes(sizes, 0)[: max(len(bits), FEW_ATTRIBUTES)]]
        found = self._patterns_over(frequent)
        if found is None and (self._reduce(spare) or self._reduce(frequent)):
            found = self._patterns_over(frequent)
        if found is not None:
            return mine_weighted(found.rows, found.whole(measure), bits, sizes, total, least, limit)

        def weigh(sets: ndarray) -> ndarray:
            if sets.shape[1] == 1:
                return sizes[bits[sets[:, 0]]]
            return self._added_up(
                f"Counting {len(sets):,} sets of {sets.shape[1]}",
                frequent,
                np.zeros(len(sets), np.int64),
                lambda part: count_rows(sets, part.rows, part.whole(measure)),
            )

        return titanic_concepts(weigh, bits, (total, len(attributes)), least, limit)

    def weighed(self, attributes: ndarray, concepts: Concepts) -> Concepts:
        frequent = attributes[concepts.bits]
        if (found := self._patterns_over(frequent)) is not None:
            return found.weighed(concepts)
        sets = np.vstack([np.zeros(concepts.intents.shape[1], np.uint64), concepts.intents])
        sums = self._added_up("Weighing", frequent, np.zeros((len(sets), 3)), lambda p: p.of(sets))
        return concepts.with_sums(sums[1:], sums[0])
