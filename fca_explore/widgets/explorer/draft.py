"""The explorer's drafts: keeping the picture as it changes, and offering those of earlier runs."""

import json

from fca_explore.core.wording import percent
from fca_explore.widgets.drafts import Drafts
from fca_explore.widgets.explorer.lattices import n_objects
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.saved import Saved, as_saved
from fca_explore.widgets.explorer.settings import FINDINGS, Explorable
from fca_explore.widgets.explorer.views import SHOWN
from fca_explore.widgets.panel import Panel


def _fingerprint(data: Explorable) -> object:
    """Quick for any number of rows. Data that it confuses can take the same picture."""
    counts = data.attribute_counts
    return n_objects(data), list(counts.index), counts.tolist()


def _title(saved: Saved) -> str:
    shown = saved.get("lattice", saved)
    finds = shown["view"] == FINDINGS
    view = SHOWN[shown.get("concepts", FINDINGS) if finds else shown["view"]]
    about = shown.get("target") if finds else percent(shown["minsupp"], 2, trim=True)
    return ", ".join(filter(None, (view.label, about, saved.get("where"))))


class DraftBar(Part):
    """Each table that is opened has its own drafts, which hold how it was shaped too."""

    widget: Panel

    def build(self) -> None:
        self.widget = self.app.panel(
            "fca-bar fca-drafts", restore=self._restore, forget=self._forget
        )
        self._drafts: Drafts | None = None
        self._origin: object = None
        self._marks: dict[object, object] = {}
        self._opened: dict[str, Drafts] = {}
        self._first = self._kept = self.state.settings

    def start(self) -> None:
        """Begin to offer and keep drafts, for the data on the screen."""
        self._origin = self._shaper.plan.origin
        mark = self._marks.setdefault(self._origin, _fingerprint(self._shaper.data))
        if (name := repr(mark)) not in self._opened:
            shown = json.loads(json.dumps(self._saved()))
            self._opened[name] = Drafts(
                "explorer", mark, lambda s: None if s == shown else _title(s)
            )
        self._drafts = self._opened[name]
        self.show()

    def _saved(self) -> Saved:
        return {**as_saved(self.state.settings), "plan": self._shaper.plan.as_saved()}

    def keep(self) -> None:
        settings = self.state.settings
        if self._drafts is not None and settings is not self._kept:
            self._kept = settings
            self._drafts.keep(None if settings is self._first else self._saved())
            self.show()

    def _restore(self, place: str) -> None:
        drafts = self._drafts
        if drafts is None or int(place) >= len(drafts.offers):
            return
        own = dict(drafts.offers[int(place)].value)
        plan = self._shaper.plan.with_saved(own.pop("plan", {}))
        with self.state.history.as_one():
            if plan.code != self._shaper.plan.code:
                self._shaper.carry_out(plan)
            self.state.restore(own)
        drafts.offers = []

    def _forget(self) -> None:
        assert self._drafts is not None
        self._drafts.forget_earlier()

    def show(self) -> None:
        if self._drafts is not None and self._origin is not self._shaper.plan.origin:
            self.start()
        if self._drafts is not None:
            self.widget.html = self._drafts.bar("You explored these data before.")
