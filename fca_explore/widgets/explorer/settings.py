"""Everything that the user has chosen, as one immutable value."""

from dataclasses import dataclass, field, replace
from typing import Any

VIEWS = ("line", "nested", "classes", "neighbourhood")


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
    def origin(self) -> Restriction | None:
        """The restriction without its last step."""
        if self.attributes is not None:
            return replace(self, attributes=None)
        return Restriction() if self.selects else None

    def last_step(self, subject: Any, **threshold: float) -> Any:
        """Apply the last step to a context, lattice or scan."""
        if self.attributes is not None:
            return subject.project(self.attributes)
        return subject.select(self.where or None, having=self.having or None, **threshold)


@dataclass(frozen=True, eq=False)
class Settings:
    """``data`` is a Context, a Scan, or a Lattice without objects; ``recipe`` is its code."""

    data: Any
    recipe: str
    minsupp: float
    minconf: float | None = 0.95
    where: str = ""
    having: tuple[str, ...] = ()
    attributes: tuple[str, ...] | None = None
    view: str = "line"
    inner: float | tuple[str, ...] | None = None
    centre: tuple[str, ...] = ()
    draw_all: bool = False
    rescaled: dict[str, str] = field(default_factory=dict)
    style: dict[str, Any] = field(default_factory=dict)
    pinned: dict[str, Any] = field(default_factory=dict)

    @property
    def restriction(self) -> Restriction:
        return Restriction(self.where, self.having, self.attributes)

    def differs(self, name: str, value: Any) -> bool:
        own = getattr(self, name)
        return own is not value if name == "data" else own != value
