"""Which association rules a user asks for."""

from dataclasses import dataclass

from numpy import ndarray

from fca_explore.core.errors import LimitError
from fca_explore.core.threshold import fraction


@dataclass(frozen=True)
class Confidence:
    """A range with both its ends. Rounding is monotone, so floats compare as the typed values."""

    least: float
    most: float

    @classmethod
    def parse(cls, minconf: float, maxconf: float | None) -> Confidence:
        least = fraction(minconf, "minconf")
        most = 1 if maxconf is None else fraction(maxconf, "maxconf")
        if least > most:
            raise ValueError(
                f"No rule has a confidence from minconf={minconf} to maxconf={maxconf}. "
                "Lower minconf, or raise maxconf."
            )
        return cls(float(least), float(most))

    def admits(self, confidences: ndarray) -> ndarray:
        return (confidences >= self.least) & (confidences <= self.most)


@dataclass(frozen=True)
class Request:
    """Each side has, for each name that the user gave, the attributes that it stands for."""

    confidence: Confidence
    premise: list[ndarray]
    conclusion: list[ndarray]
    empty_premises: bool
    max_size: int | None
    max_conclusion: int
    max_itemsets: int | None
    max_rules: int | None


def too_many_rules(limit: int) -> LimitError:
    return LimitError(
        f"There are more than {limit:,} rules, the limit. Raise minconf or minsupp, "
        "keep to short rules with max_size= or max_conclusion=, or raise the limit "
        "with max_rules=. The two bases say the same in far fewer rules."
    )
