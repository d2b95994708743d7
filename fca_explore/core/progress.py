"""Progress bars and the compile notice. Neither stays in a notebook's output."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from numba.core import event
lazy from IPython.display import DisplayHandle, display
lazy from tqdm import tqdm

_QUIET_SECONDS = 0.7
_REFRESH_SECONDS = 0.2
_COMPILING = "fca-explore is compiling its kernels. This happens once, and takes a few seconds."

type Reporter = Callable[[str], None]
_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send status lines to ``reporter``, not to the screen. An empty line ends each job."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


class _StatusLine:
    """One line of text that is rewritten in place, and wiped by the empty text."""

    def __init__(self) -> None:
        self._reporter = _reporter.get()
        self._handle: DisplayHandle | None = None
        self._length = 0

    def show(self, text: str) -> None:
        if not text and not self._length:
            return
        if self._reporter:
            self._reporter(text)
        elif _in_notebook():
            bundle = {"text/plain": text} if text else {}
            if self._handle is None:
                self._handle = display({}, raw=True, display_id=True)
            self._handle.update(bundle, raw=True)
        elif sys.stderr and sys.stderr.isatty():
            print("\r" + text.ljust(self._length), end="" if text else "\r", file=sys.stderr)
        self._length = len(text)


class Progress:
    """A bar that appears once a job has run for a while. Use it in a ``with`` statement."""

    def __init__(self, title: str, unit: str, total: int | None = None) -> None:
        self._title, self._unit, self._total = title, unit, total
        self._start = time.monotonic()
        self._due = self._start + _QUIET_SECONDS
        self._line = _StatusLine()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self._line.show("")

    def update(self, done: int) -> None:
        """Say how many units are done in all. Cheap enough to call often."""
        now = time.monotonic()
        if now >= self._due:
            self._due = now + _REFRESH_SECONDS
            meter = tqdm.format_meter(
                done,
                self._total,
                now - self._start,
                prefix=self._title,
                unit=f" {self._unit}",
                unit_scale=True,
            )
            self._line.show(meter)


class _CompileNotice(event.Listener):
    """numba sends this event only when it really compiles, never for a cached kernel."""

    def __init__(self) -> None:
        self._line: _StatusLine | None = None
        self._owner: object = None
        self._collecting = True

    def on_start(self, started: event.Event) -> None:
        dispatcher = started.data["dispatcher"]
        ours = dispatcher.py_func.__module__.startswith("fca_explore.")
        if ours and self._line is None and threading.current_thread() is threading.main_thread():
            self._line, self._owner = _StatusLine(), dispatcher
            self._line.show(_COMPILING)
            # The compiler makes millions of objects; collecting among them takes a tenth longer.
            self._collecting = gc.isenabled()
            gc.disable()

    def on_end(self, ended: event.Event) -> None:
        if self._line and ended.data["dispatcher"] is self._owner:
            if self._collecting:
                gc.enable()
            self._line.show("")
            self._line = None


event.register("numba:compile", _CompileNotice())
