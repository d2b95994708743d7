"""Run a task kernel on all cores, with progress, Interrupt and a bound on its output."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

import numba
import numpy as np
from numpy import ndarray
lazy from joblib import cpu_count

from fca_explore.core.progress import Progress
from fca_explore.kernels.control import CELLS, FINISHED, NEXT_TASK, ROWS, STOP

_TASKS_PER_THREAD = 16
_FIRST_BUFFER_BYTES = 1 << 24
_POLL_SECONDS = 0.05
_threads: int | None = None


def set_threads(n: int | None) -> None:
    """Use ``n`` threads from now on; None means ``NUMBA_NUM_THREADS`` if set, or all cores.

    Only cores within CPU affinity and a container's quota count.
    Results are identical at any thread count.
    """
    global _threads
    if n is not None and (not isinstance(n, int) or n < 1):
        raise ValueError(f"The number of threads is a whole number from 1, or None, not {n!r}.")
    _threads = n


@cache
def _default_threads() -> int:
    return numba.config.NUMBA_NUM_THREADS if "NUMBA_NUM_THREADS" in os.environ else cpu_count()


def n_threads() -> int:
    return _threads or _default_threads()


def runs_of(costs: ndarray, brief: bool) -> ndarray:
    """Things cut into tasks, as rows (start, stop), the last things first.

    No run has more than a small share of the things or of their estimated ``costs``. That keeps the
    threads level, with so few tasks that Python gathers them in no time.
    """
    n_parts = 1 if brief else _TASKS_PER_THREAD * n_threads()
    shares, spent = np.arange(n_parts + 1) / n_parts, np.append(0, costs.cumsum(dtype=float))
    even = (shares * len(costs)).astype(np.int64)
    bounds = np.union1d(even, spent.searchsorted(shares * spent[-1]))[::-1]
    return np.column_stack([bounds[1:], bounds[:-1]])


def in_threads[T, R](job: Callable[[T], R], things: Sequence[T]) -> list[R]:
    """``job`` on everything, on all cores. It should spend its time outside the GIL."""
    if len(things) < 2 or n_threads() == 1:
        return [job(thing) for thing in things]
    pool = ThreadPoolExecutor(n_threads())
    try:
        return list(pool.map(job, things))
    finally:
        pool.shutdown(cancel_futures=True)


def run_tasks(
    kernel: Callable[..., int],
    inputs: tuple[object, ...],
    n_tasks: int,
    row: np.dtype,
    limit: int,
    progress: Progress,
    brief: bool,
    if_full: Exception | None = None,
) -> list[ndarray] | None:
    """Each task's rows, or None if the kernel stops or they exceed ``limit`` (``kernels.control``).

    In the latter case ``if_full`` is raised, if there is one. A ``brief`` job, known to end within
    milliseconds, is not worth a thread.
    """
    control = np.zeros(CELLS, np.int64)
    results: list[Any] = [()] * n_tasks
    first_capacity = max(1, _FIRST_BUFFER_BYTES // row.itemsize)

    def work(task: int) -> None:
        capacity = min(first_capacity, limit)
        while task != FINISHED:
            out, spans = np.empty(capacity, row), np.full((n_tasks, 2), -1, np.int64)
            unfinished = kernel(*inputs, control, task, out, spans)
            done = np.flatnonzero(spans[:, 0] >= 0)
            for finished, start, end in zip(done.tolist(), *spans[done].T.tolist(), strict=True):
                results[finished] = out[start:end]
            if control[STOP]:
                return
            if (unfinished == task and capacity == limit) or sum(map(len, results)) > limit:
                control[STOP] = 1
                if if_full:
                    raise if_full
                return
            task, capacity = unfinished, min((2 if len(done) else 8) * capacity, limit)

    workers = 1 if brief else max(1, min(n_threads(), n_tasks))
    control[NEXT_TASK] = workers
    if brief:
        work(0)
    else:
        # A call with no tasks compiles here, where the notice shows and Interrupt is heard.
        kernel(*inputs, control, 0, np.empty(0, row), np.empty((0, 2), np.int64))
        with ThreadPoolExecutor(workers) as pool:
            try:
                running = [pool.submit(work, task) for task in range(workers)]
                while wait(running, _POLL_SECONDS).not_done:
                    progress.update(int(control[ROWS]))
                    if control[ROWS] > limit:
                        control[STOP] = 1
                for future in running:
                    future.result()
            except BaseException:
                control[STOP] = 1
                raise
    return None if control[STOP] else results
