"""A Dask DataFrame. Jobs go to its partitions, and only their results come back."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import dask
import pandas as pd
from dask.callbacks import Callback
from dask.delayed import Delayed
lazy from distributed import Client

from fca_explore.scaling.column import Column
from fca_explore.scaling.tables import as_frame, has_names
from fca_explore.streaming.stream import (
    Absorb,
    Batch,
    Job,
    Stream,
    Tick,
    batch_rows,
    reading_threads,
)

_POLL_SECONDS = 0.1


def _on_partition[T](
    job: Job[T], headers: Sequence[str], first: bool, frame: pd.DataFrame
) -> list[T]:
    def batch(rows: pd.DataFrame) -> Batch:
        return Batch(
            len(rows), lambda header: Column(rows.iloc[:, headers.index(header)]), is_remote=True
        )

    step = batch_rows(len(headers))
    starts = range(0, len(frame), step)[: 1 if first else None]
    return [job(batch(frame.iloc[start : start + step])) for start in starts]


def _client() -> Client | None:
    """The client that ``compute`` would use, if any."""
    if "distributed" not in sys.modules:
        return None
    owner = getattr(dask.base.get_scheduler(), "__self__", None)
    return owner if isinstance(owner, Client) else None


def _on_cluster[T](client: Client, tasks: list[Delayed], absorb: Absorb[T], tick: Tick) -> None:
    """Results wait on the workers until their turn; the scheduler redoes those that get lost."""
    futures = client.compute(tasks)[::-1]
    try:
        while futures:
            # Only the wait may time out: a fetch that is cut short breaks the client's next one.
            with suppress(TimeoutError):
                futures[-1].exception(timeout=_POLL_SECONDS)
            if futures[-1].done():
                absorb(futures[-1].result())
                futures.pop().release()
            tick()
    finally:
        client.cancel(futures)


def _on_threads[T](tasks: list[Delayed], absorb: Absorb[T], tick: Tick) -> None:
    # A chain of steps takes the results in order, and lets Dask free each one.
    step, chain = dask.delayed(lambda _, result: absorb(result), pure=False), None
    for task in tasks:
        chain = step(chain, task)
    with Callback(posttask=lambda *_: tick()):
        dask.compute(chain, scheduler="threads", num_workers=reading_threads())


class DaskStream(Stream):
    def __init__(self, frame: Any) -> None:
        self._frame, self.name = frame, "the Dask DataFrame"
        self.empty = empty = as_frame(frame._meta)
        self.columns, self.named_by_index = tuple(empty.columns), has_names(empty.index)

    def _run[T](
        self, columns: Sequence[str], job: Job[T], absorb: Absorb[T], tick: Tick, first: bool
    ) -> None:
        headers = columns or self.columns[:1]  # rows are counted even when no column is needed
        frame = self._frame[[self._frame.columns[self.columns.index(c)] for c in headers]]
        parts = (frame.partitions[0] if first else frame).to_delayed()
        # One node of the graph holds the job, however large it is, and all tasks refer to it.
        work = dask.delayed([partial(_on_partition, job, headers, first)], traverse=False)
        tasks = [dask.delayed(_call, pure=False)(work, part) for part in parts]

        def absorb_all(results: list[T]) -> None:
            for result in results:
                absorb(result)

        if (client := _client()) is None:
            _on_threads(tasks, absorb_all, tick)
        else:
            _on_cluster(client, tasks, absorb_all, tick)


def _call[T](work: list[Callable[[pd.DataFrame], list[T]]], frame: pd.DataFrame) -> list[T]:
    return work[0](frame)
