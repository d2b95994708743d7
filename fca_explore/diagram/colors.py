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
# Below and above the overall value. Blue and orange differ for every kind of colour blindness.
LOW, HIGH, _NEUTRAL = "#1478d4", "#e8650a", "#e4e4e4"
# Eleven even samples of viridis, from light to dark.
_RAMP = "fde725 bddf26 7ad151 44bf70 22a884 21918c 2a788e 355f8d 414487 482475 440154".split()  # noqa: SIM905


class Legend(NamedTuple):
    """Swatches with their texts, or the two ends of the colour ramp; and some node sizes.

    A ``diverging`` ramp has its ends between -1 and 1, about a ``centre``. It is ``tinted`` if
    the paper shows through, as on cards.
    """

    title: str = ""
    swatches: tuple[tuple[str, str], ...] = ()
    ramp: tuple[str, str] | None = None
    sizes: tuple[tuple[float, str], ...] = ()
    diverging: tuple[float, float] | None = None
    centre: str = ""
    tinted: bool = False

    def paint(self, share: float) -> tuple[str, float | None]:
        """The colour and opacity at a share of the way along the ramp."""
        if self.diverging is None:
            return ramp(share), None
        low, high = self.diverging
        deviation = low + share * (high - low)
        hue, strength = HIGH if deviation > 0 else LOW, abs(deviation)
        return (hue, tint(strength)) if self.tinted else (faded(hue, strength), None)


def _mixed(start: str, end: str, share: float) -> str:
    pairs = zip(bytes.fromhex(start), bytes.fromhex(end), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def faded(hue: str, strength: float) -> str:
    """From a pale grey at 0 to the full hue at 1."""
    return _mixed(_NEUTRAL[1:], hue[1:], strength)


def tint(strength: float) -> float:
    """The opacity of a hue behind text, which stays legible on light and on dark paper."""
    return round(0.05 + 0.5 * strength, 2)


def ramp(share: float) -> str:
    """The colour for a share from 0 to 1."""
    place = min(max(share, 0.0), 1.0) * (len(_RAMP) - 1)
    index = min(int(place), len(_RAMP) - 2)
    return _mixed(_RAMP[index], _RAMP[index + 1], place - index)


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
