"""A table that is read batch by batch, as often as needed."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.progress import Progress
from fca_explore.core.threads import n_threads
from fca_explore.kernels.patterns import count_codes
from fca_explore.scaling.column import Coded, Column
from fca_explore.scaling.tables import naming_column

BATCH_ROWS = 1 << 20
BATCH_CELLS = 1 << 24
_MOST_THREADS = 8  # each holds a batch
_POLL_SECONDS = 0.05


def batch_rows(n_columns: int) -> int:
    return max(1, min(BATCH_ROWS, BATCH_CELLS // max(n_columns, 1)))


def reading_threads() -> int:
    return min(n_threads(), _MOST_THREADS)


def counted(codes: ndarray, values: pd.Index) -> Coded:
    counts = np.zeros(len(values) + 1, np.int64)
    count_codes(codes, counts)
    return Coded(codes, values, counts[1:])


class Batch:
    """Some rows. ``batch[header]`` is a ``Column``, made on first use. ``units`` are weights."""

    def __init__(
        self,
        n_rows: int,
        column: Callable[[str], Column],
        is_remote: bool = False,
        units: ndarray | None = None,
    ) -> None:
        self.units = units
        self.n_rows, self._column, self.is_remote = n_rows, column, is_remote
        self._made: dict[str, Column] = {}

    def __getitem__(self, header: str) -> Column:
        if header not in self._made:
            self._made[header] = self._column(header)
        return self._made[header]


type Job[T] = Callable[[Batch], T]
type Absorb[T] = Callable[[T], object]
type Tick = Callable[[], None]
type Loaders = Generator[Callable[[], Batch]]


class Miscounted(Exception):
    """A column was given up as too many numbers, but holds words. Counting must start again."""


class Stream:
    """Subclasses give ``_loaders``, or ``_run`` if the batches are elsewhere."""

    name: str
    columns: tuple[str, ...]
    n_rows: int | None = None
    named_by_index = False
    typed = True
    """Whether batches have their final values before ``settle_types`` is called."""
    passes = 0

    @property
    def notes(self) -> tuple[str, ...]:
        return ()

    def run[T](
        self,
        title: str,
        columns: Collection[str],
        job: Job[T],
        absorb: Absorb[T],
        first: bool = False,
    ) -> None:
        """Do ``job`` on every batch, or on the ``first``, and ``absorb`` the results in order.

        Jobs run in parallel, perhaps in other processes. An exception ends the pass.
        """
        done = 0

        def absorb_counting(result: tuple[int, T]) -> None:
            nonlocal done
            done += result[0]
            absorb(result[1])

        wanted = [header for header in self.columns if header in columns]
        with Progress(title, "rows", self.n_rows) as progress:
            self._run(
                wanted,
                lambda batch: (batch.n_rows, job(batch)),
                absorb_counting,
                lambda: progress.update(done),
                first,
            )
        if not first:
            if self.n_rows not in (None, done):
                raise self.changed()
            self.n_rows, self.passes = done, self.passes + 1

    def expects_numbers(self, header: str) -> bool:
        """Whether a column of text is likely to become numbers or dates, once types are settled."""
        return False

    def changed(self) -> ValueError:
        return ValueError(f"{self.name} has changed since it was first read. Call fca.scan again.")

    def _run[T](
        self, columns: Sequence[str], job: Job[T], absorb: Absorb[T], tick: Tick, first: bool
    ) -> None:
        pool = ThreadPoolExecutor(reading_threads())
        running: deque[Future[T]] = deque()

        def finish_oldest() -> None:
            while wait([running[0]], _POLL_SECONDS).not_done:
                tick()
            absorb(running.popleft().result())
            tick()

        try:
            with closing(self._loaders(columns)) as loaders:
                for load in islice(loaders, 1 if first else None):
                    running.append(pool.submit(lambda load: job(load()), load))
                    if len(running) > reading_threads():
                        finish_oldest()
            while running:
                finish_oldest()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _loaders(self, columns: Sequence[str]) -> Loaders:
        """For each batch in turn, a function that any thread may call to get it."""
        raise NotImplementedError

    def settle_types(
        self, counts: dict[str, pd.Series], crowded: Mapping[str, pd.Series | None]
    ) -> dict[str, pd.Series]:
        """Given each column's value counts, the final ones.

        Those of a ``crowded`` column are a sample. If it is text, its witnesses come along.
        """
        return counts

    def crosses(self, columns: dict[str, Column]) -> Collection[str]:
        """If the table is only marks and perhaps names, the columns of marks."""
        return ()

    def warn(self, stacklevel: int) -> None:
        """Give the doubts that came up in reading as warnings."""

    def naming(self, columns: dict[str, Column], scales: Mapping[str, object] | None) -> str | None:
        """The column that names the objects, and so is not scaled, unless the user says which."""
        return None if self.named_by_index else naming_column(columns, scales)


class FileStream(Stream):
    """Files with the same columns, which must not change between passes."""

    def __init__(self, files: list[Path]) -> None:
        more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        self.name, self.files = files[0].name + more, files
        self._stamps = self._look()

    def _look(self) -> list[tuple[int, int]]:
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self.files)]

    def check_unchanged(self) -> None:
        if not all(map(Path.exists, self.files)) or self._look() != self._stamps:
            raise self.changed()

    def check_columns(self, file: Path, headers: tuple[str, ...]) -> None:
        if differing := sorted(set(headers) ^ set(self.columns)):
            raise ValueError(
                f"{self.files[0]} and {file} differ in their columns, such as {differing[0]!r}. "
                "Scan only files with the same columns."
            )
