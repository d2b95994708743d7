"""A scan as a population, for the algorithms that sum over contexts."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray

from fca_explore.core.names import Attributes
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.rows import ScannedRows
from fca_explore.streaming.selection import as_context, judged, scales_for
from fca_explore.streaming.stream import Batch


@dataclass(frozen=True, eq=False)
class ScannedPopulation:
    """The selected ``rows``, with the attributes ``kept``. Each batch is a part."""

    rows: ScannedRows
    kept: ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.totals[0], len(self.kept)

    @cached_property
    def attributes(self) -> Attributes:
        return self.rows.scales.attributes().take(self.kept)

    def first(self) -> ContextData:
        return self._first

    @cached_property
    def _first(self) -> ContextData:
        def head(part: ContextData) -> ContextData:
            return part.take(np.arange(min(part.shape[0], 1000)), None)

        return self._run("Reading", head, self.rows.scales, first=True)[0]

    def each_part[Result](
        self, title: str, job: Callable[[ContextData], Result], also: Collection[str] = ()
    ) -> list[Result]:
        return self._run(title, job, scales_for([*self.attributes.all, *also], self.rows.scales))

    def _run[Result](
        self, title: str, job: Callable[[ContextData], Result], scales: Scales, first: bool = False
    ) -> list[Result]:
        selection, kept = self.rows.selection, scales.attributes().locate(self.attributes.all)
        projected = len(kept) < len(scales.attributes())

        def on_batch(batch: Batch) -> Result:
            part, chosen = as_context(batch, scales), judged(batch, selection)[0]
            if projected or chosen is not None:
                part = part.take(chosen, kept if projected else None)
            return job(part)

        results: list[Result] = []
        columns = set(scales).union(*(criteria.columns for criteria in selection))
        self.rows.stream.run(title, columns, on_batch, results.append, first)
        return results

    def has_room(self, n_bytes: int) -> bool:
        return n_bytes <= self.rows.memory
