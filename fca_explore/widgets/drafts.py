"""Work that a widget keeps on disk, so that it outlives the cell's output and the kernel."""

import hashlib
import json
import os
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from fca_explore.core.files import atomic_path

MAX_DRAFTS = 200
FOLDER_VARIABLE = "FCA_EXPLORE_DRAFTS"
"""Names another folder or, if it is empty, turns drafts off."""
_NAMES = "*-*-*.draft"


class Draft(NamedTuple):
    value: object
    time: datetime


def _newest_first(folder: Path, pattern: str) -> list[tuple[float, Path]]:
    found = []
    for path in folder.glob(pattern):
        with suppress(FileNotFoundError):  # another kernel has just pruned it
            found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)


class Drafts:
    """The drafts of one ``kind`` of widget that began with the same data, given as a JSON value.

    Each widget writes a file of its own, so it never replaces the work of an earlier run. Make
    this in ``App.appeared``: then a notebook that runs without a browser neither reads nor writes.
    """

    def __init__(self, kind: str, start: object) -> None:
        folder = os.environ.get(FOLDER_VARIABLE, user_state_path("fca-explore") / "drafts")
        self._folder = Path(folder) if folder else None
        self._prefix = f"{kind}-{hashlib.sha256(json.dumps(start).encode()).hexdigest()[:32]}"
        self._own = f"{self._prefix}-{uuid.uuid4().hex}.draft"

    def _others(self) -> list[tuple[float, Path]]:
        found = _newest_first(self._folder, f"{self._prefix}-*.draft") if self._folder else []
        return [(time, path) for time, path in found if path.name != self._own]

    def earlier(self, most: int) -> list[Draft]:
        """The newest different drafts of other widgets. A damaged one is passed over."""
        drafts: list[Draft] = []
        for time, path in self._others():
            with suppress(OSError, ValueError):
                value = json.loads(path.read_bytes())
                if all(value != draft.value for draft in drafts):
                    drafts.append(Draft(value, datetime.fromtimestamp(time).astimezone()))
            if len(drafts) == most:
                break
        return drafts

    def forget_earlier(self) -> None:
        for _, path in self._others():
            path.unlink(missing_ok=True)

    def keep(self, value: object) -> None:
        """Make a JSON value this widget's draft; None removes it. The oldest drafts give way."""
        if self._folder is None:
            return
        path = self._folder / self._own
        if value is None:
            path.unlink(missing_ok=True)
            return
        is_new = not path.exists()
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        with atomic_path(path) as temporary:
            temporary.touch(0o600)
            temporary.write_text(json.dumps(value), "ascii")
        if is_new:
            for _, old in _newest_first(self._folder, _NAMES)[MAX_DRAFTS:]:
                old.unlink(missing_ok=True)
