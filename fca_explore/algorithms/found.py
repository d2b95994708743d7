"""What a search for findings found: each group's figures, words, profile and rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.candidates import Candidate
from fca_explore.algorithms.comparison import Sides, compare, sides_of
from fca_explore.algorithms.findings import Group, find
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.algorithms.levels import Population
from fca_explore.algorithms.limits import concept_limit
from fca_explore.algorithms.miner import mine_weighted
from fca_explore.algorithms.subsets import covers_of
from fca_explore.algorithms.targets import MEAN, Target
from fca_explore.algorithms.weighing import Summed
from fca_explore.core import bitsets, significance
from fca_explore.core.concepts import frequent_attributes
from fca_explore.core.conditions import Condition, Variables, parse
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes
from fca_explore.core.threshold import Threshold, support
from fca_explore.core.weights import WEIGHT, row_sums
from fca_explore.core.wording import percent, plural
from fca_explore.scaling.context_data import ContextData, Whole
from fca_explore.scaling.evaluation import evaluate
from fca_explore.scaling.scales import Scales

TRAITS = 3  # the most that a group is told by


class Measures(NamedTuple):
    outcome: str | None
    value: float
    interval: tuple[float, float]
    parent_value: float
    overall: float


def _marks(conditions: list[Condition], part: ContextData) -> ndarray:
    """For each row, which conditions it meets."""
    marks = [evaluate(condition, part).true for condition in conditions]
    return np.array(marks, np.bool_).reshape(len(marks), part.shape[0]).T


def _sides(
    conditions: list[Condition], target: Target | None, part: ContextData
) -> Iterator[Sides]:
    among = True if target is None else target.values(part)[1]
    for inside, outside in sides_of(conditions, None, part):
        yield inside & among, outside & among


def _patterns(conditions: list[Condition], part: ContextData) -> Summed:
    """The weights of a scan's parts are whole numbers."""
    weights = np.ones(part.shape[0]) if part.weights is None else part.weights
    return Summed(bitsets.pack(_marks(conditions, part)), row_sums(weights)).merged()


@dataclass(frozen=True, eq=False)
class Found:
    """``groups`` starts with the top. A group's number is its place there.

    ``contains[a, b]`` tells whether group ``a`` has all the rows of ``b``.
    """

    population: Population
    target: Target | None
    groups: list[Group]
    contains: ndarray
    longer: Found | None = None

    @classmethod
    def of(
        cls,
        population: Population,
        target: str | None,
        k: int,
        depth: int,
        minsupp: float | None,
        variables: Variables,
    ) -> Found:
        aim = None if target is None else Target.parse(target, population.first(), variables)
        threshold = None if minsupp is None else Threshold.parse(minsupp)
        return cls(population, aim, *find(population, aim, k, depth, threshold))

    def head(self, k: int) -> Found:
        if not isinstance(k, int | np.integer) or k < 0:
            raise ValueError(f"k is a whole number, 0 or more, not {k!r}.")
        return replace(self, groups=self.groups[: k + 1], longer=self.longer or self)

    def condition(self, number: int) -> str:
        return " and ".join(part.condition for part in self.groups[number].parts)

    def words(self, number: int) -> str:
        return " and ".join(part.words for part in self.groups[number].parts) or "all rows"

    def support(self, number: int) -> float:
        return support(self.groups[number].weight, self.groups[0].weight)

    def ordered(self) -> tuple[ndarray, ndarray]:
        """The groups' numbers from the largest down, and the neighbours among those places.

        The order is that of their rows, so ``tenure < 6`` lies under ``tenure < 20``.
        """
        numbers = np.argsort([-group.n_rows for group in self.groups], kind="stable")
        return numbers, covers_of(self.contains[np.ix_(numbers, numbers)])

    @cached_property
    def _conditions(self) -> list[Condition]:
        return [parse(self.condition(number), {}) for number in range(1, len(self.groups))]

    @cached_property
    def _named(self) -> set[str]:
        names = {name for condition in self._conditions for name in condition.names}
        return names | (self.target.names if self.target else set())

    @cached_property
    def profiles(self) -> list[pd.DataFrame]:
        return [table.drop(columns="size") for table in self._compared]

    @cached_property
    def _compared(self) -> list[pd.DataFrame]:
        """Each finding beside the other rows, without the attributes of its own columns."""
        if self.longer:
            return self.longer._compared[: len(self.groups) - 1]
        if not self._conditions:
            return []
        sides = partial(_sides, self._conditions, self.target)
        return compare(self.population, self._conditions, sides, self._named)

    def closure(self, number: int) -> tuple[str, ...]:
        profile = self.profiles[number - 1]
        shared = (profile["count"] == self.groups[number].n_rows) & (profile["overall"] < 1)
        return tuple(
            sorted(profile.index[shared], key=self.population.attributes.index.__getitem__)
        )

    @cached_property
    def _traits(self) -> dict[int, list[Measures]]:
        """A slider draws the heads of one search again and again, so they share what is known."""
        return self.longer._traits if self.longer else {0: []}

    def traits(self, number: int) -> list[Measures]:
        """What sets a group most apart from its parent: a few sure traits of different columns.

        A yes/no column that is rare in the group reads ``not x``.
        """
        if number not in self._traits:
            self._traits[number] = self._telling(number)
        return self._traits[number]

    def _telling(self, number: int) -> list[Measures]:
        profile, parent = self._compared[number - 1], self.groups[number].parent
        names, first = profile.index.tolist(), self.population.first()
        inside, overall, size = (profile[name].to_numpy() for name in ("inside", "overall", "size"))
        above = overall
        if parent:
            above = self._compared[parent - 1]["inside"].reindex(profile.index).to_numpy()
            above = np.where(np.isnan(above), overall, above)
        columns = [first.column_of(name) or name for name in names]
        yes_no = np.array(
            [getattr(first.scale(c), "name", "") == "yes/no" for c in columns], np.bool_
        )
        lacked = yes_no & (inside < overall)
        inside, above, overall = np.where(
            lacked, 1 - (shares := np.array([inside, above, overall])), shares
        )
        # What few of the group answered says little about it.
        excess = (inside - np.maximum(above, overall)) * size
        sure = np.flatnonzero((excess > 0) & (profile["p_value"].to_numpy() < significance.LEVEL))
        best: dict[str, int] = {}
        for row in sure[np.argsort(-excess[sure], kind="stable")].tolist():
            best.setdefault(columns[row], row)
        figures = np.column_stack([inside, size, above, overall])
        traits = []
        for row in list(best.values())[:TRAITS]:
            share, among, of_parent, of_all = figures[row].tolist()
            name = f"not {names[row]}" if lacked[row] else names[row]
            interval = significance.share_interval(share, among)
            traits.append(Measures(name, share, interval, of_parent, of_all))
        return traits

    def measures(self, number: int) -> Measures:
        group, target = self.groups[number], self.target
        if target is None:
            nothing = Measures(None, np.nan, (np.nan, np.nan), np.nan, np.nan)
            return next(iter(self.traits(number)), nothing)
        top, parent = self.groups[0].values, self.groups[max(group.parent, 0)].values
        which = int(np.argmax(group.values - (parent if number else 0)))
        value = float(group.values[which])
        if target.kind == MEAN:
            interval = significance.mean_interval(value, group.variance, group.size)
        else:
            interval = significance.share_interval(value, group.size)
        return Measures(
            target.outcomes[which], value, interval, float(parent[which]), float(top[which])
        )

    def sentence(self, number: int) -> str:
        group, found = self.groups[number], self.measures(number)
        start = f"{self.words(number)} ({plural(group.n_rows, 'row')})"
        if found.outcome is None:
            return start
        written = percent if self.target is None else self.target.written
        mean = "mean " if self.target and self.target.kind == MEAN else ""
        among = f"among {self.words(group.parent)}" if group.parent > 0 else "overall"
        figures = f"{written(found.value)}, against {written(found.parent_value)} {among}"
        return f"{start}: {mean}{found.outcome} {figures}"

    @property
    def summary(self) -> str:
        count, size = self.groups[0].n_rows, len(self.groups) - 1
        rows = plural(count, "row" if self.population.first().weights is None else "weighted row")
        if missing := self.population.shape[0] - count:
            rows += f" ({missing:,} more lack it)"
        about = f"in {rows}" if self.target is None else f"for {self.target.name} in {rows}"
        if size or self.longer:
            return f"{plural(size, 'finding')} {about}"
        return f"Nothing stands out from chance {about}"

    def scales(self) -> Scales | None:
        """The scales that the conditions need; None if they name plain attributes."""
        own, parts = self.population.first(), [p for group in self.groups for p in group.parts]
        if any(part.column is None for part in parts):
            return None
        return Scales(
            {
                part.column: scale for part in parts if (scale := own.scale(part.column or ""))
            }.values()
        )

    def membership(self, rows: ContextData, index: pd.Index) -> pd.DataFrame:
        texts = [condition.text for condition in self._conditions]
        return pd.DataFrame(_marks(self._conditions, rows), index, texts)

    def lattice(self, numbers: list[int], minsupp: float | None) -> LatticeData:
        """The iceberg over these findings' conditions."""
        parts: dict[str, Candidate] = {
            part.attribute: part for number in numbers for part in self.groups[number].parts
        }
        attributes = Attributes(tuple(parts), [part.column for part in parts.values()])
        conditions = [parse(part.condition, {}) for part in parts.values()]
        population, n_objects = self.population, self.population.shape[0]

        def threshold_among(total: float) -> Threshold:
            if minsupp is not None:
                return Threshold.parse(minsupp)
            least = min(support(min((self.groups[n].weight for n in numbers), default=0), total), 1)
            # Rounding in a sum of weights must not lose the smallest finding.
            hair = 1 - 1e-9 if population.first().weights is not None else 1
            return Threshold.parse(np.floor(round(100 * least, 9)) / 100 or least * hair)

        if isinstance(population, ContextData):
            context = replace(
                population,
                incidence=Incidence.from_dense(_marks(conditions, population)),
                attributes=attributes,
                scales=None,
                whole=population.whole or Whole(population, None),
            )
            total = n_objects if context.weights is None else context.weights.sum()
            return LatticeData.mined(context, threshold_among(total))
        found = population.each_part("Reducing rows", partial(_patterns, conditions), self._named)
        patterns = Summed.joined(found)
        marks, weights = bitsets.unpack(patterns.rows, len(conditions)), patterns.whole(WEIGHT)
        threshold = threshold_among(total := int(weights.sum()))
        counts, least = weights @ marks, threshold.count(total)
        bits, limit = frequent_attributes(counts, least), concept_limit(len(counts), None)
        rows = bitsets.pack(marks[:, bits])
        concepts = mine_weighted(rows, weights, bits, counts, total, least, limit)
        if concepts is None:
            raise LimitError(f"This lattice has more than {limit:,} concepts. Raise minsupp.")
        if population.first().weights is not None:
            concepts = Summed(rows, patterns.sums).weighed(concepts)
        return LatticeData(concepts, attributes, n_objects, threshold, None)
