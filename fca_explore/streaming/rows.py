"""Mining the rows of a stream: from their distinct patterns if those fit, else level by level."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.miner import mine_weighted
from fca_explore.algorithms.titanic_lattice import count_rows, titanic_concepts
from fca_explore.core.concepts import Concepts, frequent_attributes
from fca_explore.core.conditions import Condition
from fca_explore.scaling.context_data import Remarks
from fca_explore.scaling.evaluation import check_names
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.patterns import Packer, Patterns, PatternTable, TooManyPatterns
from fca_explore.streaming.selection import Criteria, judged, scales_for
from fca_explore.streaming.stream import Batch, Stream
from fca_explore.streaming.survey import FEW_ATTRIBUTES, Survey


class ScannedRows:
    """The rows that meet a selection, and what has been learnt about them.

    Attributes are numbered as in the scales. The patterns of the last pass that fitted in
    ``memory`` are kept.
    """

    weighted = False

    def __init__(
        self, stream: Stream, scales: Scales, memory: int, selection: tuple[Criteria, ...] = ()
    ) -> None:
        self.stream, self.scales, self.memory, self.selection = stream, scales, memory, selection
        self._all = np.arange(sum(len(scale.attributes) for scale in scales.values()))
        self._patterns: Patterns | None = None
        self._overflowing: list[ndarray] = []

        self._remarks = Remarks()

    @property
    def remarks(self) -> Remarks:
        _ = self.totals  # its pass finds them
        return self._remarks

    @classmethod
    def surveyed(cls, stream: Stream, survey: Survey, memory: int) -> ScannedRows:
        rows = cls(stream, survey.scales, memory)
        rows._patterns = survey.patterns
        if survey.overflowed:
            rows._overflowing.append(rows._all)
        rows.totals = rows.totals if survey.counts is None else (stream.n_rows or 0, survey.counts)
        return rows

    def select(self, condition: Condition | None, having: ndarray) -> ScannedRows:
        needed = scales_for(() if condition is None else condition.names, self.scales)
        criteria = Criteria(condition, needed, Packer.of(self.scales, having))
        rows = type(self)(self.stream, self.scales, self.memory, (*self.selection, criteria))
        if condition is not None:  # a mistake in it shows now, on the first batch
            check_names(condition, [*self.scales, *self.scales.attributes().all])
            job = partial(judged, selection=[criteria])
            self.stream.run("Selecting", criteria.columns, job, lambda _: None, first=True)
        elif self._patterns and self._patterns.covers(self._all):
            rows._remarks = self._remarks
            rows._patterns = patterns = self._patterns.having(having)
            counts = patterns.counts()[np.argsort(patterns.attributes)]
            rows.totals = int(patterns.weights.sum()), counts
        return rows

    def _run[Result](
        self,
        title: str,
        packer: Packer,
        job: Callable[[Batch, ndarray | None], Result],
        absorb: Callable[[Result], object],
    ) -> None:
        """A pass whose ``job`` gets each batch with its chosen rows, or None for all."""
        selection, remarks = self.selection, Remarks()

        def on_batch(batch: Batch) -> tuple[Result, Remarks]:
            chosen, found = judged(batch, selection)
            return job(batch, chosen), found

        def absorb_both(result: tuple[Result, Remarks]) -> None:
            nonlocal remarks
            absorb(result[0])
            remarks = remarks.then(result[1])

        columns = packer.columns.union(*(criteria.columns for criteria in selection))
        self.stream.run(title, columns, on_batch, absorb_both)
        self._remarks = remarks

    def _may_fit(self, attributes: ndarray) -> bool:
        return not any(np.isin(known, attributes).all() for known in self._overflowing)

    @cached_property
    def totals(self) -> tuple[int, ndarray]:
        """The number of rows, and of those with each attribute."""
        if len(self._all) <= FEW_ATTRIBUTES and self._reduce(self._all) and self._patterns:
            return int(self._patterns.weights.sum()), self._patterns.counts()
        packer = Packer.of(self.scales, self._all)
        totals = np.zeros(len(self._all) + 1, np.int64)

        def job(batch: Batch, chosen: ndarray | None) -> ndarray:
            size = batch.n_rows if chosen is None else len(chosen)
            return np.append(size, packer.count(batch, chosen))

        self._run("Counting attributes", packer, job, totals.__iadd__)
        return int(totals[0]), totals[1:]

    @property
    def weights(self) -> tuple[int, ndarray]:
        """The weight of all rows, and of those with each attribute."""
        return self.totals

    def _reduce(self, attributes: ndarray) -> bool:
        """Keep the patterns over these attributes, if they fit."""
        if not self._may_fit(attributes):
            return False
        packer = Packer.of(self.scales, attributes)
        table = PatternTable.within(attributes, self.memory, self.stream.n_rows)
        try:
            self._run(
                "Reducing rows",
                packer,
                partial(packer.reduce, memory=self.memory),
                table.absorb,
            )
        except TooManyPatterns:
            self._overflowing.append(attributes)
            return False
        self._patterns = table.patterns()
        return True

    def _weigh(self, packer: Packer, candidates: ndarray) -> ndarray:
        counts = np.zeros(len(candidates), np.int64)

        def job(batch: Batch, chosen: ndarray | None) -> ndarray:
            chunks = packer.chunks(batch, chosen)
            return sum((count_rows(candidates, rows) for rows in chunks), np.zeros(1, np.int64))

        title = f"Counting {len(candidates):,} sets of {candidates.shape[1]}"
        self._run(title, packer, job, counts.__iadd__)
        return counts

    def weighed(self, attributes: ndarray, concepts: Concepts) -> Concepts:
        """What ``mine`` gave, with both its counts and its weights."""
        return concepts

    def mine(
        self, attributes: ndarray, least: int, limit: int, by_rows: bool = False
    ) -> Concepts | None:
        """The frequent concepts over ``attributes``, numbered by their place there.

        ``least`` bounds the weight or, ``by_rows``, the count.
        """
        n_objects, counts = self.totals[0], self.totals[1][attributes]
        bits = frequent_attributes(counts, least)
        frequent = attributes[bits]
        # Some attributes to spare save a pass when the threshold falls.
        spare = attributes[frequent_attributes(counts, 0)[: max(len(bits), FEW_ATTRIBUTES)]]
        kept = self._patterns and self._patterns.covers(frequent)
        if (kept or self._reduce(spare) or self._reduce(frequent)) and self._patterns:
            found = self._patterns.project(frequent)
            return mine_weighted(found.rows, found.weights, bits, counts, n_objects, least, limit)
        weigh = partial(self._weigh, Packer.of(self.scales, frequent))
        return titanic_concepts(
            lambda sets: counts[bits[sets[:, 0]]] if sets.shape[1] == 1 else weigh(sets),
            bits,
            (n_objects, len(attributes)),
            least,
            limit,
        )
