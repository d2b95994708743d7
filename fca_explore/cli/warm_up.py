"""A process that compiles the kernels while JupyterLab starts, so that no cell has to."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numba

import fca_explore as fca
from fca_explore.cli.first_uses import FIRST_USES
from fca_explore.kernels import jit

_MARK = f"compiled.{sys.implementation.cache_tag}"
_VERSIONS = f"{jit.STAMP} {numba.__version__}"


def is_needed() -> bool:
    """Whether some kernels may be missing from the cache, and there is a cache."""
    if (folder := jit.cache_folder()) is None:
        return False
    return not (folder / _MARK).is_file() or (folder / _MARK).read_text() != _VERSIONS


@contextmanager
def in_background() -> Iterator[None]:
    """Run ``main`` until it is done, or the block ends. What fails there compiles on first use."""
    if not is_needed():
        yield
        return
    with subprocess.Popen(
        [sys.executable, "-c", f"from {__name__} import main; main()"],
        cwd=Path(fca.__file__).parents[1],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ):
        yield


def _end_with_input() -> None:
    """The parent's end of the pipe closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    """Use each feature once. It stops early when its input ends."""
    if not is_needed() or (folder := jit.cache_folder()) is None:
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # that is for JupyterLab, which asks first
    threading.Thread(target=_end_with_input, daemon=True).start()
    first, *others = FIRST_USES.values()
    first()
    if hasattr(os, "nice"):
        os.nice(10)
    for use in others:
        use()
    (folder / _MARK).write_text(_VERSIONS)
