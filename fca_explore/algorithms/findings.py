"""Findings: a few concepts that together say the most about a target.

The diagram grows from the top. Each step tries every concept shown together with every candidate,
and adds the one that most reduces the squared error of a least-squares fit of the target on all
concepts shown: the forward pass of Friedman's MARS, with indicators. Without a target, every
attribute of another column is one.

All it needs are sums over groups of rows, so a step is one pass over the rows of the new concept.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from fca_explore.algorithms.candidates import Candidate
from fca_explore.algorithms.group_sums import OWN, ROWS, SQUARES, WEIGHT, Part, Path
from fca_explore.algorithms.levels import Population, gap_levels
from fca_explore.algorithms.search_plan import LEAST_ROWS, prepared
from fca_explore.algorithms.targets import MEAN, Target
from fca_explore.core import significance
from fca_explore.core.significance import effective_size, ratio
from fca_explore.core.threshold import Threshold

MAX_FINDINGS = 100
_BLOCK_CELLS = 1 << 15  # they stay in the processor's cache
_OVERVIEW_SUPPORT = 0.01
_SHORTLIST = 64
_LEAST_Z = 3.0
_INDIRECT, _DEEPER = 0.8, 0.9
# A near-twin of a concept shown is passed over, and any likeness costs.
_TWIN, _ALIKE = 0.85, 0.9


class Group(NamedTuple):
    """A concept of the diagram. ``values`` has the rate or mean of each outcome."""

    parts: tuple[Candidate, ...]
    parent: int
    n_rows: int
    weight: float
    size: float
    values: ndarray
    variance: float
    p_value: float


def _taste(candidate: Candidate, overview: bool) -> float:
    """Of those that gain alike, the plainest reads best: a value before a cut, and short words."""
    indirect = candidate.negated or (overview and not candidate.about)
    return (_INDIRECT if indirect else 1) * (1 - 1e-5 * min(len(candidate.words), 100))


def _likeness(weight: ndarray, common: ndarray, shown: ndarray) -> ndarray:
    """Each group's greatest Jaccard index with a concept shown, other than the top."""
    return (common[:, 1:] / (weight[:, None] + shown[1:] - common[:, 1:])).max(axis=1, initial=0)


class _Search:
    """The sums of every concept shown with every candidate, and the choice of the next."""

    def __init__(self, population: Population, target: Target | None, threshold: Threshold | None):
        self._population, self._target = population, target
        self._also = frozenset() if target is None else target.names
        plan, attributes, self.candidates, n_bytes = prepared(population, target)
        self._plan = plan
        self._gaps = np.array([c.gaps for c in self.candidates.all], np.int64)
        self._negated = np.array([c.negated for c in self.candidates.all], np.bool_)
        self._is_value = np.array([bool(c.about) for c in self.candidates.all], np.bool_)
        self._taste = np.array([_taste(c, target is None) for c in self.candidates.all])
        self._attributes, self._threshold, self._parts = attributes, threshold, None
        if population.has_room(n_bytes):
            self._parts = population.each_part("Reading", partial(Part, plan), self._also)
        self.paths: list[Path] = []
        self._signs: dict[int, ndarray] = {}
        self._sums: list[ndarray] = []
        self._answered: list[ndarray] = []
        self._totals: list[ndarray] = []
        self._common: list[list[ndarray]] = []
        self._gram = np.zeros((0, 0))

    def _total(self, job: Callable[[Part], ndarray]) -> ndarray:
        if self._parts is not None:
            return np.sum([job(part) for part in self._parts], axis=0)
        plan, title = self._plan, f"Finding {len(self.paths)}"
        each = self._population.each_part(title, lambda part: job(Part(plan, part)), self._also)
        return np.sum(each, axis=0)

    def count(self, path: Path) -> int:
        signs = {index: self.candidates.row(index) for index in path}
        return int(self._total(lambda part: np.array(len(part.rows(path, signs)))))

    def add(self, path: Path) -> ndarray:
        """Show a concept, and give its sums."""
        self.paths.append(path)
        self._signs |= {index: self.candidates.row(index) for index in path[-1:]}
        paths, signs = list(self.paths), self._signs
        levels = self._total(lambda part: part.sums(paths, signs))
        width = levels.shape[1] - max(len(paths) - 2, 0)
        # Its weight in the top, and in itself, is its weight.
        own = levels[:, [WEIGHT]]
        common = np.hstack([own, levels[:, width:], own][: 3 if path else 1])
        levels = levels[:, :width]
        if not path:
            self._start(levels)
        self._sums.append(self.candidates.signs @ levels)
        self._answered.append(levels)
        self._totals.append(levels[-1])
        self._gram = np.pad(self._gram, (0, 1))
        self._gram[-1] = self._gram[:, -1] = common[-1]
        columns = list((self.candidates.signs @ common).T)
        for earlier, column in zip(self._common, columns, strict=False):
            earlier.append(column)
        self._common.append(columns)
        self._outcomes.append(self._centred(self._sums[-1]))
        return levels[-1]

    def _start(self, levels: ndarray) -> None:
        """Each outcome's mean, its sum of squares, and how much its errors count."""
        top, target, attributes = levels[-1], self._target, self._attributes
        self._outcomes: list[ndarray] = []
        self._least = 0.0 if self._threshold is None else self._threshold.minsupp(1) * top[WEIGHT]
        if target is None:
            self._held, self._lacking = (
                OWN + np.arange(len(attributes)),
                OWN + gap_levels(attributes),
            )
            answered = top[WEIGHT] - top[self._lacking]
            self._means = ratio(top[self._held], answered, 0)
            self._squares = answered * self._means * (1 - self._means)
            # Each column counts alike, however many attributes it has.
            groups = [c or (a,) for c, a in zip(attributes.columns, attributes.all, strict=True)]
            numbers = {key: i for i, key in enumerate(dict.fromkeys(groups))}
            column = np.array([numbers[key] for key in groups], np.int64)
            own = [numbers[c.column or (c.about,)] for c in self.candidates.all]
            self._foreign = np.array(own, np.int64)[:, None] != column
            self._importance = ratio(
                np.ones(len(column)), np.bincount(column, self._squares)[column], 0
            )
            if self._threshold is None:
                self._least = _OVERVIEW_SUPPORT * top[WEIGHT]
        else:
            self._held, self._lacking = OWN + np.arange(len(target.outcomes)), None
            self._means = ratio(top[self._held], top[WEIGHT], 0)
            raw = top[OWN + 1] if target.kind == MEAN else top[self._held]
            self._squares = raw - top[WEIGHT] * self._means**2
            self._importance = np.ones(len(self._held))

    def _answering(self, sums: ndarray) -> ndarray:
        """For each outcome, the weight of those for whom it is known."""
        weight = sums[..., [WEIGHT]]
        return weight if self._lacking is None else weight - sums.take(self._lacking, axis=-1)

    def _centred(self, sums: ndarray) -> ndarray:
        """The outcomes' sums, less their means. So a missing answer adds nothing."""
        return sums.take(self._held, axis=-1) - self._means * self._answering(sums)

    def _errors(
        self, parent: int, chosen: ndarray, along: ndarray, fitted: ndarray, precision: ndarray
    ) -> tuple[ndarray, ndarray, ndarray]:
        """What the fit leaves in some candidates: in all, in which outcome most, and how much."""
        squared, largest = np.empty((2, len(chosen)))
        best, step = np.empty(len(chosen), np.int64), 1 + _BLOCK_CELLS // len(precision)
        for start in range(0, len(chosen), step):
            at = slice(start, start + step)
            errors = self._outcomes[parent].take(chosen[at], axis=0)
            errors -= along.take(chosen[at], axis=0) @ fitted
            if self._target is None:
                others = self._foreign[list(self.paths[parent])].all(axis=0)
                errors *= self._foreign.take(chosen[at], axis=0) & others
            squares = np.square(errors)
            squared[at] = squares @ self._importance
            best[at] = np.multiply(squares, precision, out=squares).argmax(axis=1)
            largest[at] = errors[np.arange(len(errors)), best[at]]
        return squared, best, largest

    def _gains(self, depth: int) -> Iterator[tuple[int, ndarray, ndarray, ndarray, ndarray]]:
        """For each parent: its open candidates, their scores, best outcomes, and deviates."""
        basis = np.linalg.inv(np.linalg.cholesky(self._gram))
        fitted = basis @ self._centred(np.array(self._totals))
        top, shown = self._totals[0], self._gram.diagonal()
        left = np.maximum(self._squares - np.square(fitted).sum(axis=0), 1e-12 * self._squares)
        variance = ratio(left, self._answering(top)) * (1 + len(self.paths) / top[ROWS])
        precision = ratio(np.ones(len(left)), variance, 0)
        for parent, path in enumerate(self.paths):
            if len(path) >= depth:
                continue
            sums, common = self._sums[parent], np.array(self._common[parent]).T
            along = common @ basis.T
            weight, across = sums[:, WEIGHT], sums[:, WEIGHT] - np.square(along).sum(axis=1)
            rest = (
                self._totals[parent][ROWS]
                - self._answered[parent][self._gaps, ROWS]
                - sums[:, ROWS]
            )
            open_ = np.flatnonzero(
                (np.minimum(sums[:, ROWS], rest) >= LEAST_ROWS)
                & (weight >= self._least * (1 - 1e-12))
                & (across > 1e-7 * weight)
            )
            if self._target is None:
                open_ = open_[weight[open_] <= self._totals[parent][WEIGHT] - self._least]
            gains, best, error = self._errors(parent, open_, along, fitted, precision)
            weight = weight[open_]
            gains /= across[open_]
            spread = across[open_] * variance[best] * sums[open_, SQUARES] / weight
            twin = _likeness(weight, common[open_], shown)
            # Were its complement the more alike, it would win for that alone, and read worse.
            whole = self._totals[parent][WEIGHT]
            turned = _likeness(whole - weight, self._gram[parent] - common[open_], shown)
            is_plain = ((2 * weight <= whole) | self._is_value[open_]) & ~self._negated[open_]
            likeness = np.where(is_plain, twin, np.maximum(twin, turned))
            scores = gains * self._taste[open_] * _DEEPER ** len(path) * (twin < _TWIN)
            scores *= (1 - _ALIKE * likeness**2) * (1 - 0.01 * weight / top[WEIGHT])
            yield parent, open_, scores, best, ratio(error, np.sqrt(np.nan_to_num(spread)), 0)

    def _apart(
        self, parents: ndarray, chosen: ndarray, outcomes: ndarray
    ) -> tuple[ndarray, ndarray]:
        """How far each differs from the rest of its parent: by a careful test, and by the usual."""
        pairs = list(zip(parents.tolist(), chosen.tolist(), strict=True))
        inside = np.array([self._sums[parent][c] for parent, c in pairs])
        gaps = np.array([self._answered[parent][self._gaps[c]] for parent, c in pairs])
        sides = np.array([inside, np.array(self._totals)[parents] - gaps - inside])
        each = np.arange(len(chosen))
        answering = self._answering(sides)[:, each, outcomes if self._target is None else 0]
        means = ratio(sides[:, each, self._held[outcomes]], answering)
        sizes = effective_size(sides[..., WEIGHT], sides[..., SQUARES])
        sizes = np.maximum(sizes * ratio(answering, sides[..., WEIGHT], 0), 0)
        if self._target is not None and self._target.kind == MEAN:
            spread = np.maximum(ratio(sides[..., OWN + 1], answering) - means**2, 0)
            z = significance.means_z(means[0] - means[1], spread[0], sizes[0], spread[1], sizes[1])
        else:
            means = means.clip(0, 1)
            spread = means * (1 - means)
            z = significance.shares_z(means[0], sizes[0], means[1], sizes[1])
        difference, total = means[0] - means[1], sizes.sum(axis=0)
        product = sizes.prod(axis=0)
        variance = ratio(
            (sizes * spread).sum(axis=0) + ratio(product, total) * difference**2, product
        )
        return z, ratio(np.abs(difference), np.sqrt(variance))

    def next(self, depth: int) -> tuple[int, int, float] | None:
        """The parent, candidate and corrected p-value of the best step that is not chance."""
        if not len(self._held) or not (found := list(self._gains(depth))):
            return None
        parents = np.repeat([one[0] for one in found], [len(one[1]) for one in found])
        chosen, scores, outcomes, deviates = (
            np.concatenate([one[k] for one in found]) for k in range(1, 5)
        )
        n_tests = len(chosen) * len(self._held)
        p_values = significance.corrected(significance.p_of_z(deviates), n_tests)
        hopeful = np.flatnonzero((p_values < significance.LEVEL) & (scores > 0))
        # Rounding keeps the order of summation, which differs for a scan, from breaking ties.
        ranks = np.round(scores[hopeful] / scores.max(initial=1e-300), 9)
        hopeful = hopeful[np.argsort(-ranks, kind="stable")]
        for start in range(0, len(hopeful), _SHORTLIST):
            some = hopeful[start : start + _SHORTLIST]
            z, usual = self._apart(parents[some], chosen[some], outcomes[some])
            # The gain's deviate overstates rare events as much as the usual test does.
            careful = deviates[some] * np.minimum(ratio(np.abs(z), usual, 0), 1)
            p_values = significance.corrected(significance.p_of_z(careful), n_tests)
            sound = (p_values < significance.LEVEL) & (z * np.sign(careful) > _LEAST_Z)
            if sound.any():
                best = sound.argmax()
                return int(parents[some[best]]), int(chosen[some[best]]), float(p_values[best])
        return None

    def plainest(self, parent: int) -> int:
        """Of the candidates that lead from its parent to the last concept, the plainest."""
        count = self._totals[-1][ROWS]
        alike = (self._sums[parent][:, ROWS] == count) & (self._sums[-1][:, ROWS] == count)
        return int(np.argmax(self._taste * alike))

    def shortest(self, path: Path, count: int) -> Path:
        """The fewest of its conditions that give the same rows. The last is always needed."""
        for size in range(len(path) - 1):
            for some in combinations(path[:-1], size):
                known = self.paths.index(some) if some in self.paths else None
                if known is not None:
                    same = self._sums[known][path[-1], ROWS] == count
                else:
                    same = self.count((*some, path[-1])) == count
                if same:
                    return (*some, path[-1])
        return path

    def containment(self) -> ndarray:
        """For any two concepts shown, whether the first has all the rows of the second."""
        return self._gram >= self._gram.diagonal() * (1 - 1e-12)

    def group(self, sums: ndarray, parts: Path, parent: int, p_value: float) -> Group:
        values, variance = np.empty(0), np.nan
        if (target := self._target) is not None:
            values = ratio(sums[self._held], sums[WEIGHT])
            if target.kind == MEAN:
                variance = max(float(ratio(sums[OWN + 1], sums[WEIGHT]) - values[0] ** 2), 0)
            values = values + self._plan.centre if target.kind == MEAN else values.clip(0, 1)
        size = float(effective_size(sums[WEIGHT], sums[SQUARES]))
        named = tuple(self.candidates.all[index] for index in parts)
        return Group(named, parent, int(sums[ROWS]), sums[WEIGHT], size, values, variance, p_value)


def find(
    population: Population, target: Target | None, k: int, depth: int, threshold: Threshold | None
) -> tuple[list[Group], ndarray]:
    """The top, and then up to ``k`` findings, each after its parent; and which contains which."""
    for name, value, most in ("k", k, MAX_FINDINGS), ("depth", depth, 10):
        if (
            isinstance(value, bool)
            or not isinstance(value, int | np.integer)
            or not 1 <= value <= most
        ):
            raise ValueError(f"{name} is a whole number from 1 to {most}, not {value!r}.")
    search = _Search(population, target, threshold)
    groups = [search.group(search.add(()), (), -1, np.nan)]
    named: list[Path] = [()]
    while groups[0].n_rows and len(groups) <= k and (step := search.next(depth)):
        parent, candidate, p_value = step
        sums = search.add((*search.paths[parent], candidate))
        named.append((*named[parent], search.plainest(parent)))
        parts = search.shortest(named[-1], int(sums[ROWS]))
        groups.append(search.group(sums, parts, parent, p_value))
    return groups, search.containment()
