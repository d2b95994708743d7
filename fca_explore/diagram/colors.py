"""From values to colours that colour-blind readers can tell apart, and the legend for them."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

lazy from matplotlib.colors import CSS4_COLORS

from fca_explore.core.wording import figure

# Okabe and Ito's palette, without black; its vermilion comes last, as arrows have that colour.
DISTINCT = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#d55e00")
OTHER = "#999999"
# Eleven even samples of viridis, from light to dark.
_RAMP = "fde725 bddf26 7ad151 44bf70 22a884 21918c 2a788e 355f8d 414487 482475 440154".split()  # noqa: SIM905


class Legend(NamedTuple):
    """Swatches with their texts, or the two ends of the colour ramp; and some node sizes."""

    title: str = ""
    swatches: tuple[tuple[str, str], ...] = ()
    ramp: tuple[str, str] | None = None
    sizes: tuple[tuple[float, str], ...] = ()


def ramp(share: float) -> str:
    """The colour for a share from 0 to 1."""
    place = min(max(share, 0.0), 1.0) * (len(_RAMP) - 1)
    index = min(int(place), len(_RAMP) - 2)
    pairs = zip(bytes.fromhex(_RAMP[index]), bytes.fromhex(_RAMP[index + 1]), strict=True)
    return "#" + bytes(round(a + (b - a) * (place - index)) for a, b in pairs).hex()


def as_hex(color: object) -> str | None:
    """``#rrggbb`` for a hexadecimal or named CSS colour, and None for anything else."""
    if not isinstance(color, str):
        return None
    if re.fullmatch("#[0-9a-fA-F]{6}", color):
        return color.lower()
    if re.fullmatch("#[0-9a-fA-F]{3}", color):
        return "#" + "".join(2 * digit for digit in color[1:].lower())
    return str(CSS4_COLORS[color]).lower() if color in CSS4_COLORS else None


def by_number(
    values: Sequence[float | None],
    title: str,
    spell: Callable[[float], str],
    span: tuple[float, float] | None = None,
) -> tuple[list[str | None], Legend]:
    """Colours along the ramp, over ``span`` or the range of the values."""
    known = [value for value in values if value is not None and math.isfinite(value)]
    low, high = span or (min(known, default=0), max(known, default=0))
    colors = [None if v is None else ramp((v - low) / (high - low or 1)) for v in values]
    return colors, Legend(title, ramp=(spell(low), spell(high)))


def by_value(
    values: Sequence[Any], title: str, palette: Mapping[Any, str] | None
) -> tuple[list[str | None], Legend]:
    """Numbers go on the ramp, colours stand for themselves, and anything else is a category."""
    known = list(dict.fromkeys(value for value in values if value is not None))
    if palette is None:
        if known and all(isinstance(v, Real) and not isinstance(v, bool) for v in known):
            return by_number(values, title, figure)
        if all(map(as_hex, known)):
            return [as_hex(value) for value in values], Legend()
        given = dict(zip(sorted(known, key=str), DISTINCT, strict=False))
    else:
        given = {value: _checked(color) for value, color in palette.items()}
    swatches = [(color, str(value)) for value, color in given.items()]
    if any(value not in given for value in known):
        swatches.append((OTHER, "other"))
    colors = [None if value is None else given.get(value, OTHER) for value in values]
    return colors, Legend(title, tuple(swatches))


def _checked(color: object) -> str:
    found = as_hex(color)
    if found is None:
        raise ValueError(f"{color!r} is not a colour. Write one as '#0072b2' or 'teal'.")
    return found
