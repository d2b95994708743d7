"""The public table of rules."""

import operator
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.rule import Rule
from fca_explore.core import bitsets, markup
from fca_explore.core.errors import NotDerivableError
from fca_explore.core.names import Attributes, OneOrMore, as_names, unknown
from fca_explore.core.threshold import Threshold
from fca_explore.core.wording import braces, percent, plural
from fca_explore.rules.implications import Inference, locate_pairs, name_pairs
from fca_explore.rules.luxenburger import least_confidence
from fca_explore.rules.measures import mlxtend_measures
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.table import UNKNOWN, RuleTable

if TYPE_CHECKING:  # rules are handed their lattice, which draws them
    from fca_explore.api.lattice import Lattice

_WHOLE, _PREVIEW = 30, 15
_BATCH = 4096
_SORT_KEYS = ("count", "support", "confidence", "lift", "premise", "conclusion")


class Rules:
    """An immutable sequence of ``Rule``, kept as arrays.

    Index it with a number, a slice, or an array of numbers or booleans. ``a + b`` joins two tables.

    >>> rules = fca.datasets.load("mushroom").lattice(minsupp=0.85).luxenburger_basis(0.95)
    >>> len(rules), len(rules.filter(minconf=0.99))
    (6, 3)
    >>> rules.sort("count")[0].conclusion
    ('veil color: white',)
    """

    def __init__(
        self, table: RuleTable, source: RuleSource, lattice: Lattice | None = None
    ) -> None:
        """Users get rules from a lattice, a context or ``Rules.from_implications``."""
        self._table, self._source, self._lattice = table, source, lattice

    @classmethod
    def from_implications(
        cls, implications: Iterable[Any], attributes: OneOrMore | None = None
    ) -> Rules:
        """Implications without data, from pairs (premise, conclusion) or from other rules.

        ``attributes`` gives all the names and their order; by default, those that occur.

        >>> fca.Rules.from_implications([("duck", "bird"), (["bird", "small"], "flies")])
        <Rules: 2 rules>
        {duck} -> {bird}
        {bird, small} -> {flies}
        """
        pairs = name_pairs(implications)
        if attributes is None:
            attributes = dict.fromkeys(name for pair in pairs for side in pair for name in side)
        names = Attributes(as_names(attributes))
        unknown_counts = np.full(len(pairs), UNKNOWN)
        table = RuleTable.of_pairs(
            *locate_pairs(pairs, names), unknown_counts, unknown_counts, unknown_counts, 0
        )
        return cls(table, RuleSource(names))

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Rule]:
        for start in range(0, len(self), _BATCH):
            columns = self[start : start + _BATCH]._columns().values()
            rows = zip(*(column.tolist() for column in columns), strict=True)
            for premise, conclusion, count, support, confidence, lift in rows:
                known = None if count == UNKNOWN else count
                yield Rule(premise, conclusion, known, support, confidence, lift, self._source)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice | ndarray | list[int] | pd.Series) -> Rules: ...
    def __getitem__(self, index: Any) -> Rule | Rules:
        if isinstance(index, str):
            raise ValueError(f"For a column use rules.to_dataframe()[{index!r}].")
        if isinstance(index, slice):
            return Rules(self._table.take(index), self._source, self._lattice)
        if np.ndim(index):
            chosen = np.asarray(index, None if len(index) else np.int64)
            return Rules(self._table.take(chosen), self._source, self._lattice)
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no rule {index} among {plural(len(self), 'rule')}.")
        return next(iter(self[[index]]))

    def __add__(self, other: Rules) -> Rules:
        if not isinstance(other, Rules):
            return NotImplemented
        mine, theirs = ((r._source.attributes.all, r._table.n_objects) for r in (self, other))
        if mine != theirs:
            raise ValueError(
                "Only rules over the same attributes and objects can be joined. "
                "Count both on one context first, with ctx.check(rules)."
            )
        return Rules(self._table.stacked(other._table), self._source, self._lattice)

    def __eq__(self, other: object) -> bool:
        """Tables are equal when they have the same rules, in any order."""
        return isinstance(other, Rules) and len(self) == len(other) and set(self) == set(other)

    def __hash__(self) -> int:
        return len(self)

    def filter(
        self,
        *,
        minsupp: float | None = None,
        mincount: int | None = None,
        minconf: float | None = None,
        minlift: float | None = None,
        premise: OneOrMore = (),
        conclusion: OneOrMore = (),
        having: OneOrMore = (),
    ) -> Rules:
        """The rules that pass every given test. ``mincount=1`` hides those with support 0.

        ``premise``, ``conclusion`` and ``having`` (either side) name attributes that must all
        occur there. A column's name stands for any one of its attributes.
        """
        table, attributes = self._table, self._source.attributes
        least = Threshold.parse(minsupp, mincount).count(table.n_objects)
        keep = table.counts >= (least or UNKNOWN)
        if minconf is not None:
            keep &= table.confidences >= least_confidence(minconf)
        if minlift is not None:
            if not isinstance(minlift, int | float | np.number) or minlift != minlift:
                raise ValueError(f"minlift must be a number, such as 1.2, not {minlift!r}.")
            keep &= table.lifts >= minlift
        left, right = table.premises, table.conclusions
        for names, sides in (premise, [left]), (conclusion, [right]), (having, [left, right]):
            for name in as_names(names):
                holds = (
                    table.sets.rows & table.sets.mask(attributes.locate_with_columns(name))
                ).any(1)
                keep &= np.logical_or.reduce([holds[side] for side in sides])
        return self[keep]

    def sort(self, by: OneOrMore = ("confidence", "support"), ascending: bool = False) -> Rules:
        """Sorted by one column or several, the largest first; ties keep their order.

        ``"premise"`` and ``"conclusion"`` sort by size. Rules without a lift come last.
        """
        keys = []
        for name in as_names(by):
            if name not in _SORT_KEYS:
                raise unknown("column to sort by", name, _SORT_KEYS)
            keys.append(self._sort_key(name) * (1 if ascending else -1))
        return self[np.lexsort(keys[::-1])] if keys else self

    def _sort_key(self, name: str) -> ndarray:
        if name in ("premise", "conclusion"):
            return bitsets.sizes(self._table.sets.rows)[getattr(self._table, f"{name}s")]
        return getattr(self._table, "counts" if name == "support" else f"{name}s")

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._table)

    def _not_derivable(self, attributes: ndarray, why: str) -> NotDerivableError:
        return NotDerivableError(
            f"This is not derivable: {braces(self._source.attributes.at(attributes))} {why}"
        )

    def closure(self, attributes: OneOrMore) -> tuple[str, ...]:
        """``attributes`` with all that the rules of confidence 1 add to them.

        >>> fca.Rules.from_implications([("a", "b"), (["b", "c"], "d")]).closure(["a", "c"])
        ('a', 'b', 'c', 'd')
        """
        names = self._source.attributes
        return names.at(self._inference.closure(names.locate(attributes)))

    def follows(self, premise: OneOrMore, conclusion: OneOrMore) -> bool:
        """Whether the implication follows from the rules of confidence 1.

        For a canonical basis, that is whether it holds in the data. An iceberg's rules cannot
        deny an implication whose premise is infrequent: that raises ``NotDerivableError``.

        >>> basis = fca.datasets.load("mushroom").lattice(minsupp=0.7).canonical_basis()
        >>> basis.follows(["gill attachment: free", "gill spacing: close"], "veil color: white")
        True
        """
        left, right = map(self._source.attributes.locate, (premise, conclusion))
        if np.isin(right, self._inference.closure(left)).all():
            return True
        if not self._source.covers(left):
            raise self._not_derivable(
                left,
                "is not frequent in the iceberg that these rules came from. Mine with a lower "
                "threshold, or ask the context: ctx.check([(premise, conclusion)]).",
            )
        return False

    def derive(self, premise: OneOrMore, conclusion: OneOrMore) -> Rule:
        """A rule with its support and confidence, worked out from these rules alone.

        The canonical basis with the Luxenburger basis at ``minconf=0`` gives every frequent rule.
        Where the rules do not suffice, this raises ``NotDerivableError``.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.7)
        >>> bases = lat.canonical_basis() + lat.luxenburger_basis(minconf=0)
        >>> bases.derive("ring number: one", "gill spacing: close")
        <Rule {ring number: one} -> {gill spacing: close}: 6,464 objects, confidence 83.21%>
        """
        names, table = self._source.attributes, self._table
        sides = locate_pairs(name_pairs([(premise, conclusion)]), names)
        left, right = (side.indices for side in sides)
        both = np.union1d(left, right)
        counts = [self._inference.count(attributes) for attributes in (both, left, right)]
        if not self._source.has_counts:
            raise self._not_derivable(
                both, "has no support, since no context is behind these rules."
            )
        if UNKNOWN in counts[:2]:
            raise self._not_derivable(
                left if counts[1] == UNKNOWN else both,
                "has its support in none of these rules. It is infrequent, or it needs more "
                "rules: lat.canonical_basis() + lat.luxenburger_basis(minconf=0) has them all.",
            )
        count, of_premise, of_conclusion = np.array(counts)[:, None]
        one = RuleTable.of_pairs(*sides, count, of_premise, of_conclusion, table.n_objects)
        support, confidence, lift = (
            one.share(count).item(),
            one.confidences.item(),
            one.lifts.item(),
        )
        return Rule(
            names.at(left), names.at(right), counts[0], support, confidence, lift, self._source
        )

    def _named(self, rows: ndarray, kind: type = tuple) -> ndarray:
        """The names in those sets of the pool; each distinct set is made once."""
        sets = self._table.sets
        if len(rows) * 16 < len(sets):
            used, place = np.unique(rows, return_inverse=True)
        else:
            marks = np.zeros(len(sets), np.bool_)
            marks[rows] = True
            used, place = np.flatnonzero(marks), (np.cumsum(marks) - 1)[rows]
        names = self._source.attributes.tuples(sets.lists(used))
        return np.fromiter(map(kind, names), object, len(names))[place]

    def _columns(self) -> dict[str, ndarray]:
        table = self._table
        return {
            "premise": self._named(table.premises),
            "conclusion": self._named(table.conclusions),
            "count": table.counts.copy(),
            "support": table.share(table.counts),
            "confidence": table.confidences,
            "lift": table.lifts,
        }

    def to_dataframe(self) -> pd.DataFrame:
        """One row per rule: premise, conclusion, count, support, confidence and lift."""
        frame = pd.DataFrame(self._columns(), copy=False)
        if (unknown_count := self._table.counts == UNKNOWN).any():
            frame["count"] = frame["count"].mask(unknown_count)
        return frame

    def to_mlxtend(self) -> pd.DataFrame:
        """The table with the columns of mlxtend's ``association_rules``, sets as frozensets."""
        sides = self._table.premises, self._table.conclusions
        sets = {"antecedents": sides[0], "consequents": sides[1]}
        named = {name: self._named(rows, frozenset) for name, rows in sets.items()}
        return pd.DataFrame(named | mlxtend_measures(self._table), copy=False)

    def _shown(self) -> tuple[list[list[str]], str]:
        shown = self if len(self) <= _WHOLE else self[:_PREVIEW]
        rows = [
            [
                braces(rule.premise),
                braces(rule.conclusion),
                "" if rule.count is None else f"{rule.count:,}",
                "" if rule.count is None else percent(rule.support, 2),
                percent(rule.confidence, 2),
                "" if np.isnan(rule.lift) else f"{rule.lift:.3f}",
            ]
            for rule in shown
        ]
        cut = "" if shown is self else f" (showing the first {_PREVIEW})"
        return rows, plural(len(self), "rule") + cut

    def __repr__(self) -> str:
        rows, summary = self._shown()
        lines = [
            f"{premise} -> {conclusion}"
            + (f"  (support {support}, confidence {sure})" if count else "")
            for premise, conclusion, count, support, sure, _ in rows
        ]
        return "\n".join([f"<Rules: {summary}>", *lines])

    def _repr_html_(self) -> str:
        rows, summary = self._shown()
        header = ["premise", "conclusion", "count", "support", "confidence", "lift"]
        return markup.html(t"{markup.table(header, rows, 2)}<p>{summary}</p>")
