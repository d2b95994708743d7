"""Figures and lists of names, as every message, table and picture writes them."""

from collections.abc import Iterable
from itertools import islice


def plural(n: int, noun: str) -> str:
    """``1 concept``, ``1,024 concepts``."""
    ending = "" if n == 1 else "es" if noun.endswith("s") else "s"
    return f"{n:,} {noun}{ending}"


def population(n: int, weighted: bool, noun: str = "object") -> str:
    """``5,836 weighted objects``: what supports refer to."""
    return plural(n, f"weighted {noun}" if weighted else noun)


def percent(share: float, decimals: int = 0, *, trim: bool = False) -> str:
    """A share in per cent, with more ``decimals`` where it would wrongly read 0% or 100%.

    >>> percent(0.264), percent(0.55, 2), percent(0.555, 2, trim=True), percent(0.00003)
    ('26%', '55.00%', '55.5%', '0.003%')
    """
    figure = 100 * share
    while share not in (0, 1) and abs(round(figure, decimals)) in (0, 100) and decimals < 16:
        decimals += 1
    text = f"{figure:.{decimals}f}"
    return f"{text.rstrip('0').rstrip('.') if trim and decimals else text}%"


def figure(value: float) -> str:
    """A measurement to three digits, or whole if it is large."""
    return f"{float(value):,.0f}" if 100 <= abs(value) < 1e12 else f"{float(value):.3g}"


def some(names: Iterable[object], most: int | None = None, total: int | None = None) -> list[str]:
    """The first ``most`` names, then how many more there are; of ``total``, if that is given."""
    if total is None:
        total = len(names := list(names))
    shown = [str(name) for name in islice(names, most)]
    return [*shown, f"+{total - len(shown):,} more"] if total > len(shown) else shown


def listed(names: Iterable[object], most: int | None = None, total: int | None = None) -> str:
    """``a, b, +3 more``."""
    return ", ".join(some(names, most, total))


def braces(names: Iterable[object], most: int | None = None, total: int | None = None) -> str:
    """``{a, b, +3 more}``."""
    return f"{{{listed(names, most, total)}}}"


def implication(premise: Iterable[object], conclusion: Iterable[object]) -> str:
    """``{a, b} -> {c}``."""
    return f"{braces(premise)} -> {braces(conclusion)}"
