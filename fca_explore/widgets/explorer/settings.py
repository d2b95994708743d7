"""Everything that the user has chosen, as one immutable value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol, Self, runtime_checkable

import pandas as pd

from fca_explore.api.lattice import Lattice
from fca_explore.api.layouts import Layout, Places
from fca_explore.core.names import OneOrMore

FINDINGS, ICEBERGS = "findings", "icebergs"
TRAITS = (
    *("minsupp", "minconf", "minlift", "target", "k"),
    *("attributes", "where", "having", "view", "inner"),
)


@runtime_checkable
class Explorable(Protocol):
    """What the explorer needs of a Context, a Scan and a Lattice alike."""

    @property
    def attributes(self) -> tuple[str, ...]: ...
    @property
    def columns(self) -> dict[str, tuple[str, ...]]: ...
    @property
    def attribute_counts(self) -> pd.Series: ...
    @property
    def attribute_supports(self) -> pd.Series: ...
    @property
    def weighted(self) -> bool: ...
    def largest_iceberg(self, max_concepts: int) -> Lattice: ...
    def project(self, attributes: OneOrMore) -> Self: ...
    def select(self, where: str | None = None, *, having: OneOrMore | None = None) -> Self: ...


@dataclass(frozen=True)
class Colouring:
    """``options`` go to ``draw``, which ``needs`` these attributes even if they are dropped."""

    label: str = "automatic"
    options: frozendict[str, str] = frozendict()
    needs: tuple[str, ...] = ()


def colourings(outcomes: Iterable[str], attributes: Iterable[str]) -> Iterator[Colouring]:
    """Every colouring on offer. The automatic one shows the target, if there is one."""
    yield Colouring()
    yield Colouring("plain")
    for outcome in outcomes:
        yield Colouring(f"by {outcome}", frozendict(target=outcome))
    yield Colouring("by support", frozendict(color="support"))
    for name in attributes:
        yield Colouring(f"share with {name}", frozendict(color=name), needs=(name,))


@dataclass(frozen=True)
class Restriction:
    """Objects are selected first, so a condition may name what the projection drops."""

    where: str = ""
    having: tuple[str, ...] = ()
    attributes: tuple[str, ...] | None = None

    @property
    def selects(self) -> bool:
        return bool(self.where or self.having)

    @property
    def selection(self) -> Restriction:
        return replace(self, attributes=None)

    @property
    def origin(self) -> Restriction | None:
        """The restriction without its last step."""
        if self.attributes is not None:
            return self.selection
        return Restriction() if self.selects else None

    def last_step[Data: Explorable](self, subject: Data, **threshold: float) -> Data:
        """Apply the last step to a context, lattice or scan."""
        if self.attributes is not None:
            return subject.project(self.attributes)
        return subject.select(self.where or None, having=self.having or None, **threshold)


@dataclass(frozen=True, eq=False)
class Settings:
    """``data`` is a Context, a Scan, or a Lattice without objects; ``recipe`` is its code.

    ``minsupp`` is the threshold in force. The user's own are in ``asked``, one for ``FINDINGS``
    and one for ``ICEBERGS``, since what suits the one ruins the other; where there is none, the
    explorer chooses. The lattice of some findings has the settings that showed them in ``back``,
    and their numbers in ``chosen``. Each view that was shown has its entry in ``layouts``.
    """

    data: Explorable
    recipe: str
    minsupp: float
    asked: frozendict[str, float] = frozendict()
    minconf: float | None = 0.95
    minlift: float | None = None
    target: str | None = None
    k: int = 10
    back: Settings | None = None
    chosen: tuple[int, ...] | None = None
    where: str = ""
    having: tuple[str, ...] = ()
    attributes: tuple[str, ...] | None = None
    view: str = "line"
    concepts: str = FINDINGS
    inner: float | tuple[str, ...] | None = None
    centre: tuple[str, ...] = ()
    draw_all: bool = False
    style: frozendict[str, str | bool | None] = frozendict()
    colouring: Colouring = Colouring()
    pinned: frozendict[str, Places] = frozendict()
    layouts: frozendict[str, Layout] = frozendict()

    @property
    def restriction(self) -> Restriction:
        return Restriction(self.where, self.having, self.attributes)

    @property
    def shown(self) -> str:
        """The view or, in the Findings view, the way in which its concepts are chosen."""
        return self.concepts if self.view == FINDINGS else self.view

    @property
    def kind(self) -> str:
        """What the threshold is for."""
        return FINDINGS if self.view == FINDINGS else ICEBERGS

    @property
    def least_finding(self) -> float | None:
        return self.asked.get(FINDINGS)

    @property
    def source(self) -> Settings:
        """The settings whose data the findings come from."""
        return replace(self.back, target=self.target, k=self.k) if self.back else self

    def differs(self, name: str, value: object) -> bool:
        own = getattr(self, name)
        return own is not value if name == "data" else own != value
