"""The findings at hand. A search serves every stop of the slider for their number."""

from collections import OrderedDict
from collections.abc import Callable

from fca_explore.api.context import Context
from fca_explore.api.findings import Findings
from fca_explore.api.poset import Poset
from fca_explore.api.scan import Scan
from fca_explore.widgets.explorer.settings import Explorable, Restriction, Settings

type Call = tuple[str, dict[str, object]]

MOST_FINDINGS = 20
_KEPT = 6
_QUICK_CROSSES, _QUICK_OVERVIEW = 2_000_000, 200


def with_rows(data: Explorable) -> Context | Scan:
    if not isinstance(data, Context | Scan):
        raise ValueError("This lattice has no objects, so it has no findings and no target.")
    return data


def _is_quick(data: Context | Scan, target: str | None) -> bool:
    """Whether findings that nobody has asked for yet are worth their time."""
    small = isinstance(data, Context) and data.n_crosses <= _QUICK_CROSSES
    return small and (target is not None or len(data.attributes) <= _QUICK_OVERVIEW)


class Searches:
    def __init__(self, data: Callable[[Restriction], Explorable]) -> None:
        self._data = data
        self._held: OrderedDict[object, tuple[int, Findings]] = OrderedDict()
        self._path: list[tuple[object, object]] = []
        self._outcomes: dict[str, tuple[str, ...]] = {}

    def outcomes(self, target: str) -> tuple[str, ...]:
        """The classes of a target that has several. What is no target raises an error."""
        if target not in self._outcomes:
            overall = with_rows(self._data(Restriction())).findings(target, k=1).overall
            self._outcomes[target] = tuple(overall.index) if len(overall) > 1 else ()
        return self._outcomes[target]

    def _search(self, settings: Settings) -> tuple[int, Findings]:
        """How many findings were asked for, and those found."""
        data, minsupp = with_rows(self._data(settings.restriction)), settings.least_finding
        key = settings.restriction, settings.target, minsupp
        asked, found = self._held.get(key, (0, None))
        if found is None or len(found) == asked < settings.k:
            ahead = found is not None or _is_quick(data, settings.target)
            asked = max(settings.k, MOST_FINDINGS) if ahead else settings.k
            found = data.findings(settings.target, asked, minsupp=minsupp)
        self._held[key] = asked, found
        self._held.move_to_end(key)
        while len(self._held) > _KEPT:
            self._held.popitem(last=False)
        return asked, found

    def findings(self, settings: Settings) -> Findings:
        found = self._search(settings)[1]
        return found.head(settings.k) if len(found) > settings.k else found

    def poset(self, restriction: Restriction, steps: tuple[Call, ...]) -> Poset:
        """Call methods in turn, from the context on. Those of the last time are not redone."""
        subject: object = self._data(restriction)
        if not isinstance(subject, Context):
            raise ValueError("Only findings can be chosen without the objects at hand.")
        for depth, (method, arguments) in enumerate(steps):
            key = restriction, method, arguments
            if depth >= len(self._path) or self._path[depth][0] != key:
                self._path[depth:] = [(key, getattr(subject, method)(**arguments))]
            subject = self._path[depth][1]
        assert isinstance(subject, Poset)
        return subject

    def most(self, settings: Settings) -> int:
        """The slider's last stop: all the findings that there are, as far as is known."""
        asked, found = self._search(settings)
        return len(found) if len(found) < asked else max(asked, MOST_FINDINGS)
