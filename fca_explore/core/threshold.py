"""Minimum support and confidence, read exactly as they were typed."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np
from numpy import ndarray

_LARGEST_DENOMINATOR = 10**7


def fraction(value: object, name: str) -> Fraction:
    """The share in [0, 1] that the user meant: 0.55 is 55/100, and the float 1/49 is 1/49."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal) or value != value:
        raise ValueError(f"{name} must be a number from 0 to 1, such as 0.55, not {value!r}.")
    number = float(value)
    if not 0 <= number <= 1:
        ways = [f"for {number:g} % write {name}={number / 100:g}"] if 1 < number <= 100 else []
        if name == "minsupp" and number > 1 and number.is_integer():
            ways.append(f"for {number:.0f} objects write mincount={number:.0f}")
        hint = f": {'; '.join(ways)}" if ways else ""
        raise ValueError(f"{name} is a fraction from 0 to 1, not {value}{hint}.")
    if isinstance(value, Rational | Decimal) or np.asarray(value).dtype != np.float64:
        return Fraction(str(value))
    simple = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return simple if float(simple) == number else Fraction(repr(number))


def support(count: float | ndarray, total: float) -> Any:
    """The share of ``total`` objects that one count or many are; 1 if there are no objects."""
    return count / total if total else count * 0.0 + 1


def short_minsupp(count: int, n_objects: int, up_to: int | None = None) -> float:
    """The shortest decimal whose threshold on ``n_objects`` is from ``count`` to ``up_to``."""
    highest = Fraction(count if up_to is None else min(up_to, n_objects), n_objects)
    digits = 2
    while True:
        share = Fraction((count - 1) * 10**digits // n_objects + 1, 10**digits)
        if share <= highest:
            return max(float(share), 0.0) if count else 0.0
        digits += 1


@dataclass(frozen=True)
class Threshold:
    """A minimum support: a ``share`` of the objects or, where that is None, a fixed count."""

    share: Fraction | None = None
    fixed: int = 0

    @classmethod
    def parse(cls, minsupp: object = None, mincount: object = None) -> Threshold:
        """From a user's arguments; with neither, every concept is frequent."""
        if minsupp is not None and mincount is not None:
            raise ValueError("Give minsupp or mincount, not both.")
        if minsupp is not None:
            return cls(share=fraction(minsupp, "minsupp"))
        if mincount is None:
            return cls()
        if isinstance(mincount, bool) or not isinstance(mincount, Integral) or int(mincount) < 0:
            raise ValueError(
                f"mincount is a whole number of objects, 0 or more, not {mincount!r}. "
                "For a share of the objects use minsupp."
            )
        return cls(fixed=int(mincount))

    @property
    def by_rows(self) -> bool:
        """Whether it bounds counts and not weights. Having a row is having a unit of weight."""
        return self.share is None and self.fixed > 1

    def count(self, n_objects: int) -> int:
        """The least count of a frequent concept among ``n_objects``, or its least weight."""
        if self.share is None:
            return self.fixed
        count = math.ceil(self.share * n_objects)
        # A share computed as k / n means k, even when the float lies a hair above it.
        return count - 1 if count and (count - 1) / n_objects == float(self.share) else count

    def minsupp(self, n_objects: int) -> float:
        if self.share is not None:
            return float(self.share)
        return self.fixed / n_objects if n_objects else 0.0

    def __str__(self) -> str:
        return f"mincount={self.fixed}" if self.share is None else f"minsupp={float(self.share):g}"
