"""All that was chosen in the Data tab as one value, which gives both a context and its code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from fca_explore.api.context import Context
from fca_explore.api.scaled_column import ORDINALS
from fca_explore.api.scales import Scale
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.explorer.shaping.origins import COLUMN_OPTIONS, LAYOUT_OPTIONS, Origin
from fca_explore.widgets.explorer.shaping.typed import Value

WITH_STEPS = ("bins", *ORDINALS)


class ScaleChoice(NamedTuple):
    """A scale with its ``cuts`` or its ``order`` of words; with neither it finds its own."""

    name: str
    cuts: tuple[Value, ...] = ()
    order: tuple[str, ...] = ()

    @property
    def scale(self) -> str | Scale:
        steps = self.cuts or self.order
        return Scale(self.name, steps) if steps else self.name

    @property
    def code(self) -> str:
        if not (steps := list(self.cuts or self.order)):
            return repr(self.name)
        if self.name == "reverse ordinal":
            return f"fca.scales.ordinal({steps!r}, reverse=True)"
        return f"fca.scales.{self.name}({steps!r})"


@dataclass(frozen=True, eq=False)
class Plan:
    """``scales`` and ``names`` go by the names that the columns have when they are read."""

    origin: Origin
    options: frozendict[str, object] = frozendict()
    scales: frozendict[str, ScaleChoice] = frozendict()
    names: frozendict[str, str] = frozendict()

    def as_saved(self) -> dict[str, object]:
        """The choices as plain values, for a draft."""
        parts = {"options": self.options, "scales": self.scales, "names": self.names}
        return {name: dict(part) for name, part in parts.items() if part}

    def with_saved(self, saved: Mapping[str, Any]) -> Plan:
        scales = {
            column: ScaleChoice(name, tuple(cuts), tuple(order))
            for column, (name, cuts, order) in saved.get("scales", {}).items()
        }
        options, names = (frozendict(saved.get(part, {})) for part in ("options", "names"))
        return Plan(self.origin, options, frozendict(scales), names)

    def reads_as(self, other: Plan) -> bool:
        return self.origin is other.origin and self.options == other.options

    def with_option(self, name: str, value: object) -> Plan:
        """None leaves it to the reader. What named the old columns goes when they do."""
        options = {k: v for k, v in {**self.options, name: value}.items() if v is not None}
        if name == "kind" and value != "pairs":
            options.pop("items", None)
        if name == "items" and options.get("kind") != "pairs":
            options.pop("kind", None)
        if name not in LAYOUT_OPTIONS:
            return replace(self, options=frozendict(options))
        kept = {k: v for k, v in options.items() if k not in COLUMN_OPTIONS}
        return Plan(self.origin, frozendict(kept))

    def with_scale(self, column: str, choice: ScaleChoice | None) -> Plan:
        scales = {c: s for c, s in {**self.scales, column: choice}.items() if s is not None}
        return replace(self, scales=frozendict(scales))

    def with_name(self, column: str, name: str) -> Plan:
        names = {old: new for old, new in {**self.names, column: name}.items() if old != new}
        return replace(self, names=frozendict(names))

    def missing(self, column: str) -> list[Value]:
        given = self.options.get("missing", [])
        codes = given.get(column, []) if isinstance(given, dict) else given
        assert isinstance(codes, list)
        return codes

    def missing_everywhere(self, columns: Sequence[str]) -> list[Value]:
        first, *others = map(self.missing, columns or [""])
        return [code for code in first if all(code in codes for codes in others)]

    def with_missing(self, codes: dict[str, list[Value]]) -> Plan:
        """``codes`` has every column. An order of words lets go of those that are now missing."""
        first, *others = codes.values() or [[]]
        alike = all(own == first for own in others)
        given = first if alike else {column: own for column, own in codes.items() if own}
        plan = self.with_option("missing", given or None)
        for column, (name, _, words) in self.scales.items():
            gone = set(map(str, codes.get(column, ())))
            back = [str(code) for code in self.missing(column) if str(code) not in gone]
            if words:
                order = dict.fromkeys([*(word for word in words if word not in gone), *back])
                plan = plan.with_scale(column, ScaleChoice(name, order=tuple(order)))
        return plan

    def within(self, columns: Iterable[str]) -> Plan:
        """Without the choices for columns that are there no more."""
        known = set(columns)
        scales = frozendict({c: scale for c, scale in self.scales.items() if c in known})
        names = frozendict({c: name for c, name in self.names.items() if c in known})
        return replace(self, scales=scales, names=names)

    def applied(self, read: Explorable) -> Explorable:
        if not isinstance(read, Context):
            return read
        if self.scales:
            read = read.rescale({column: choice.scale for column, choice in self.scales.items()})
        return read.rename(self.names) if self.names else read

    @property
    def code(self) -> str:
        steps = [self.origin.code(self.options)]
        if self.scales:
            entries = ", ".join(f"{column!r}: {s.code}" for column, s in self.scales.items())
            steps.append(f".rescale({{{entries}}})")
        if self.names:
            steps.append(f".rename({dict(self.names)!r})")
        return "\n    ".join(steps)
