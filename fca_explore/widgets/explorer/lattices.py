"""The lattices at hand. A new one is filtered, selected or projected from them where that is
exact, and mined only where it is not."""

from collections import OrderedDict
from dataclasses import dataclass

from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.core.errors import LimitError
from fca_explore.widgets.explorer.searches import Searches, with_rows
from fca_explore.widgets.explorer.settings import Explorable, Restriction
from fca_explore.widgets.explorer.stops import AT_MOST, readable_minsupp

TOP = 100
_MOST_CONCEPTS = 2_000_000
_MOST_INTENT_BITS = 1 << 29
_MOST_EXTENT_BITS = 50 * 10**9
_RESTRICTIONS_KEPT = 6
_OVERVIEW = 2000
_QUICK_CROSSES = 300_000


@dataclass
class _Entry:
    """What is known under one restriction."""

    lattice: Lattice | None = None
    data: Explorable | None = None
    too_many_at: float = -1.0
    top: tuple[int, Lattice] | None = None


def n_objects(data: Explorable) -> int:
    return data.n_objects if isinstance(data, Lattice) else with_rows(data).shape[0]


class Lattices:
    def __init__(self, data: Explorable, lattice: Lattice | None = None) -> None:
        self._whole = _Entry(data if isinstance(data, Lattice) else lattice)
        self._entries: OrderedDict[Restriction, _Entry] = OrderedDict()
        self._data, self._given = data, self._whole.lattice if lattice is None else lattice
        self.searches = Searches(self.data)
        # Counting more than this many concepts would make the slider lag.
        self.limit = min(
            _MOST_CONCEPTS,
            _MOST_INTENT_BITS // max(1, len(data.attributes)),
            max(_MOST_EXTENT_BITS // max(1, n_objects(data)), 10 * _OVERVIEW),
        )

    def is_of(self, data: Explorable) -> bool:
        return data is self._data

    def _entry(self, restriction: Restriction) -> _Entry:
        if restriction.origin is None:
            return self._whole
        entry = self._entries[restriction] = self._entries.pop(restriction, _Entry())
        while len(self._entries) > _RESTRICTIONS_KEPT:
            self._entries.popitem(last=False)
        return entry

    def data(self, restriction: Restriction) -> Explorable:
        """The restricted context or scan or, without objects, the lowest exact iceberg."""
        if isinstance(self._data, Lattice):
            lowest = self.at(restriction, self.floor(restriction))
            assert lowest is not None
            return lowest
        if restriction.origin is None:
            return self._data
        entry = self._entry(restriction)
        if entry.data is None:
            entry.data = restriction.last_step(self.data(restriction.origin))
        return entry.data

    def mine(self, restriction: Restriction, minsupp: float, most: int | None = None) -> Lattice:
        return with_rows(self.data(restriction)).lattice(minsupp, max_concepts=most)

    def at(self, restriction: Restriction, minsupp: float) -> Lattice | None:
        """The iceberg, or None if it has more than ``limit`` concepts."""
        entry = self._entry(restriction)
        lattice = self._derived(restriction, minsupp)
        if lattice is None and minsupp > entry.too_many_at:
            try:
                lattice = entry.lattice = self.mine(restriction, minsupp, self.limit)
            except LimitError:
                entry.too_many_at = minsupp
        return lattice

    def _derived(self, restriction: Restriction, minsupp: float) -> Lattice | None:
        entry, origin = self._entry(restriction), restriction.origin
        if entry.lattice is not None and entry.lattice.minsupp <= minsupp:
            return entry.lattice.iceberg(minsupp)
        if origin is None:
            return self._data.iceberg(minsupp) if isinstance(self._data, Lattice) else None
        if restriction.attributes is not None:
            if (parent := self._derived(origin, minsupp)) is None:
                return None
            entry.lattice = restriction.last_step(parent)
        elif (whole := self._whole.lattice) is not None and self._is_exact(
            whole, restriction, minsupp
        ):
            entry.lattice = restriction.last_step(whole, minsupp=minsupp)
        else:
            return None
        # Its origin would be whichever lattice happened to be at hand, so it goes without.
        return entry.lattice.iceberg(minsupp)

    def _is_exact(self, whole: Lattice, selection: Restriction, minsupp: float) -> bool:
        """Whether the unrestricted lattice at hand has all that is frequent in the selection."""
        if whole.context is None:
            return (
                whole is self._data
            )  # with nothing to mine, select itself refuses what is inexact
        if whole.weighted:
            return whole.complete
        return minsupp * n_objects(self.data(selection)) >= whole.mincount

    def top(self, restriction: Restriction, size: int) -> Lattice:
        """The largest iceberg of at most ``size`` concepts that the data can give."""
        entry = self._entry(restriction)
        if entry.top is None or entry.top[0] < size:
            entry.top = size, self._deeper_than(restriction, size).largest_iceberg(size)
            if entry.lattice is None or entry.top[1].minsupp < entry.lattice.minsupp:
                entry.lattice = entry.top[1]
        return entry.top[1].largest_iceberg(size)

    def _deeper_than(self, restriction: Restriction, size: int) -> Explorable:
        """A projection of the lattice at hand if that has over ``size`` concepts, or the data."""
        if restriction.attributes is not None and restriction.origin is not None:
            held = self._entry(restriction.origin).lattice
            if held is not None and len(projected := restriction.last_step(held)) > size:
                return projected
        return self.data(restriction)

    def overview(self, restriction: Restriction) -> Lattice:
        """An iceberg that reaches as low as is quick: on large data, the one at hand."""
        data, held = self._data, self._entry(restriction).lattice
        if isinstance(data, Context) and restriction.origin is None:
            return self.top(restriction, _OVERVIEW)
        quick = isinstance(data, Context) and data.n_crosses <= _QUICK_CROSSES
        return held if held and not quick else self.top(restriction, _OVERVIEW if quick else TOP)

    def readable(self, restriction: Restriction) -> float:
        """A threshold that gives a readable diagram. A small lattice that was given stays whole."""
        if (given := self._given) is not None and restriction.origin is None:
            own = min(given.minsupp, 1.0)
            return own if len(given) <= TOP else readable_minsupp(given, own)
        return readable_minsupp(self.top(restriction, AT_MOST), self.floor(restriction))

    def floor(self, restriction: Restriction) -> float:
        """The lowest minsupp that can be shown: above 0 only for an iceberg without objects."""
        if not isinstance(whole := self._data, Lattice):
            return 0.0
        if whole.weighted and restriction.having and len(whole):
            return min(1.0, whole.minsupp / (whole.support(restriction.having) or 1))
        size = whole.concept(restriction.having).count if len(whole) else 0
        return min(1.0, whole.mincount / size) if restriction.having and size else whole.minsupp
