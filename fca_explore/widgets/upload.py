"""Uploads of any size up to a limit, and their place beside the notebook."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import traitlets

from fca_explore.core.errors import LimitError
from fca_explore.widgets.panel import Messenger, asset

MAX_MEGABYTES = 200
_MEGABYTE = 10**6


class Upload(NamedTuple):
    name: str
    content: bytes

    def store(self) -> str:
        """Write it to the working folder, under a free name unless the same file is there."""
        # Readers take a leading ~ for a home folder.
        own = Path(PureWindowsPath(self.name).name.lstrip("~").rstrip(".") or "upload")
        first, dot, endings = own.name.partition(".")
        numbers = count(2)
        path = own
        while not self._is_at(path):
            try:
                self._create(path)
                break
            except FileExistsError:
                path = Path(f"{first} ({next(numbers)}){dot}{endings}")
        return path.name

    def _is_at(self, path: Path) -> bool:
        as_long = path.is_file() and path.stat().st_size == len(self.content)
        return as_long and path.read_bytes() == self.content

    def _create(self, path: Path) -> None:
        file = path.open("xb")
        try:
            with file:
                file.write(self.content)
        except BaseException:
            path.unlink()
            raise


def check_size(name: str, size: int) -> None:
    if size > MAX_MEGABYTES * _MEGABYTE:
        raise LimitError(
            f"{name} has {-(-size // _MEGABYTE):,} MB, and uploads end at {MAX_MEGABYTES} MB. Put "
            f"it beside the notebook, and call fca.explore(fca.scan({name!r}))."
        )


class Uploader(Messenger):
    """A button that sends a file in pieces, since Jupyter drops a message above 10 MiB.

    The browser sends a piece only when asked for it. ``refused`` gets the name and size of a file
    above the limit, of which nothing is sent.
    """

    _esm = asset("messenger.js") + asset("upload.js")
    megabytes = traitlets.Int(MAX_MEGABYTES).tag(sync=True)

    def __init__(
        self, received: Callable[[Upload], object], refused: Callable[[str, int], object]
    ) -> None:
        super().__init__({"begin": self._begin})
        self._received, self._refused = received, refused
        self._ticket, self._name, self._missing = "", "", 0
        self._pieces: list[bytes] = []
        self.on_msg(lambda _, message, buffers: self._take(message["values"], buffers))

    def _begin(self, ticket: str, name: str, size: int) -> None:
        """A new upload replaces one that was broken off."""
        self._ticket, self._name, self._missing, self._pieces = ticket, name, size, []
        if size > MAX_MEGABYTES * _MEGABYTE:
            self._finish(lambda: self._refused(name, size))
        else:
            self._go_on()

    def _take(self, values: Sequence[object], buffers: Sequence[memoryview]) -> None:
        if buffers and values == [self._ticket]:
            self._pieces.append(bytes(buffers[0]))
            self._missing -= len(self._pieces[-1])
            self._go_on()

    def _go_on(self) -> None:
        self.send({"ticket": self._ticket, "missing": self._missing})
        if self._missing <= 0:
            upload = Upload(self._name, b"".join(self._pieces))
            self._finish(lambda: self._received(upload))

    def _finish(self, last_step: Callable[[], object]) -> None:
        ticket, self._ticket, self._pieces = self._ticket, "", []
        try:
            last_step()
        finally:
            self.send({"ticket": ticket, "done": True})
