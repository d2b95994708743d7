"""Work that a widget keeps on disk, so that it outlives the cell's output and the kernel."""

import hashlib
import json
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from platformdirs import user_state_path

from fca_explore.core.files import atomic_path
from fca_explore.core.markup import join
from fca_explore.widgets.markup import aside, button

MAX_DRAFTS = 200
FOLDER_VARIABLE = "FCA_EXPLORE_DRAFTS"
"""Names another folder or, if it is empty, turns drafts off."""
_NAMES = "*-*-*.draft"
_OFFERED = 3


class Offer(NamedTuple):
    title: str
    value: Any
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
    ``describe`` gives an earlier draft its title, or None if it is not worth offering.
    """

    def __init__(self, kind: str, start: object, describe: Callable[[Any], str | None]) -> None:
        folder = os.environ.get(FOLDER_VARIABLE, user_state_path("fca-explore") / "drafts")
        self._folder = Path(folder) if folder else None
        self._prefix = f"{kind}-{hashlib.sha256(json.dumps(start).encode()).hexdigest()[:32]}"
        self._own = f"{self._prefix}-{uuid.uuid4().hex}.draft"
        self._trouble = ""
        self.offers = self._earlier(describe)

    def _others(self) -> list[tuple[float, Path]]:
        found = _newest_first(self._folder, f"{self._prefix}-*.draft") if self._folder else []
        return [(time, path) for time, path in found if path.name != self._own]

    def _earlier(self, describe: Callable[[Any], str | None]) -> list[Offer]:
        """The newest different drafts of other widgets. A damaged one is passed over."""
        offers: list[Offer] = []
        for time, path in self._others():
            with suppress(OSError, AttributeError, LookupError, TypeError, ValueError):
                value = json.loads(path.read_bytes())
                if all(value != offer.value for offer in offers) and (title := describe(value)):
                    offers.append(Offer(title, value, datetime.fromtimestamp(time).astimezone()))
            if len(offers) == _OFFERED:
                break
        return offers

    def forget_earlier(self) -> None:
        for _, path in self._others():
            path.unlink(missing_ok=True)
        self.offers = []

    def bar(self, opening: str) -> Markup:
        """Buttons for the actions ``restore(place)`` and ``forget()``, and any failure to keep."""
        buttons = [
            button(f"Restore {title:.40} ({time.day} {time:%b, %H:%M})", "restore", i, title=title)
            for i, (title, _, time) in enumerate(self.offers)
        ]
        forget = button("Forget", "forget", title="Delete the earlier drafts", class_="fca-link")
        offer = bool(buttons) and join(aside(opening), buttons, forget)
        return join(offer, self._trouble and aside(self._trouble))

    def keep(self, value: object) -> None:
        """Make a JSON value this widget's draft; None removes it. The oldest drafts give way."""
        self._trouble = ""
        try:
            self._write(value)
        except OSError as problem:
            self._trouble = f"No draft is kept, so save or export your work: {problem}"

    def _write(self, value: object) -> None:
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
