"""The public table of rules."""

import operator
import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.rule import Rule
from fca_explore.core import markup
from fca_explore.core.errors import LimitError
from fca_explore.core.names import Attributes, OneOrMore, as_names
from fca_explore.core.threshold import Threshold, fraction
from fca_explore.core.wording import braces, percent, plural
from fca_explore.diagram.views.rules import rules_diagram
from fca_explore.formats import spreadsheet
from fca_explore.rules import choosing, frames
from fca_explore.rules.evidence import Evidence
from fca_explore.rules.implications import Inference, locate_pairs, name_pairs
from fca_explore.rules.pruning import improving
from fca_explore.rules.sources import RuleSource
from fca_explore.rules.suspects import suspects
from fca_explore.rules.table import UNKNOWN, RuleTable

if TYPE_CHECKING:  # rules are handed their lattice, which draws them
    from fca_explore.api.diagram import Diagram
    from fca_explore.api.lattice import Lattice
    from fca_explore.api.style import Style

_WHOLE, _PREVIEW = 30, 15
_BATCH = 4096
_NAMES_DRAWN = 8


class Rules:
    """An immutable sequence of ``Rule``, kept as arrays.

    Index it with a number, a slice, or an array of numbers or booleans. ``a + b`` joins two tables.

    >>> rules = fca.datasets.load("mushroom").lattice(minsupp=0.85).luxenburger_basis(0.95)
    >>> len(rules), len(rules.filter(minconf=0.99))
    (6, 3)
    >>> rules.sort("count")[0].conclusion
    ('veil color: white',)
    """

    MAX_DRAWN = 20
    """The most rules that one picture takes."""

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

    @property
    def weighted(self) -> bool:
        """Whether supports, confidences and lifts follow weights. Counts are always rows."""
        return self._source.weighted

    def __iter__(self) -> Iterator[Rule]:
        for start in range(0, len(self), _BATCH):
            batch = self[start : start + _BATCH]
            columns = frames.columns(batch._table, self._source.attributes, batch._evidence.counts)
            rows = zip(*(column.tolist() for column in columns.values()), strict=True)
            behind = self._source, batch._evidence
            for place, (premise, conclusion, count, support, confidence, lift) in enumerate(rows):
                known = None if count == UNKNOWN else count
                yield Rule(premise, conclusion, known, support, confidence, lift, *behind, place)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._table, self._source)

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
        mine, theirs = (
            (r._source.attributes.all, r._table.total, r.weighted) for r in (self, other)
        )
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
        maxconf: float | None = None,
        minlift: float | None = None,
        maxp: float | None = None,
        premise: OneOrMore = (),
        conclusion: OneOrMore = (),
        having: OneOrMore = (),
        text: str = "",
        side: str | None = None,
    ) -> Rules:
        """The rules that pass every given test. ``mincount=1`` hides those with support 0.

        ``premise``, ``conclusion`` and ``having`` (either side) name attributes that must all
        occur there. A column's name stands for any one of its attributes. Each word of ``text``
        must be part of some name, in any case; on either side, or on the ``side`` ``"premise"``
        or ``"conclusion"``. ``maxp`` is the greatest ``p_value``.

        >>> rules = fca.datasets.load("mushroom").lattice(minsupp=0.85).rules(minconf=0.95)
        >>> len(rules.filter(text="Veil white", side="conclusion", maxconf=0.99))
        8
        """
        table, threshold = self._table, Threshold.parse(minsupp, mincount)
        measured = choosing.by_measures(table, self._evidence, threshold, minconf, maxconf, minlift)
        names = premise, conclusion, having
        kept = self[
            measured & choosing.by_names(table, self._source.attributes, *names, text, side)
        ]
        if maxp is None:
            return kept
        return kept[kept._evidence.p_values <= float(fraction(maxp, "maxp"))]

    def prune(self, improvement: float = 0.05) -> Rules:
        """The rules whose confidence beats that of every shorter one by at least ``improvement``.

        The shorter ones have the same conclusion and a part of the premise, or none of it. They
        are counted in the data, among the objects that answered all the rule's columns. A tie
        beats nothing, and neither does a rule that no object supports.

        >>> rules = fca.datasets.load("mushroom").lattice(minsupp=0.3).rules(conclusion="class")
        >>> len(rules), len(rules.prune())
        (228, 7)
        """
        return self[improving(self._table, self._source, improvement)]

    def exceptions(self, limit: int | None = None) -> pd.DataFrame:
        """The rows that break these rules, the most suspect first, or the first ``limit``.

        Before a row's own columns stand the surest ``rule`` that it breaks, that rule's
        ``confidence`` among the rows whose conclusion is known, and the number of
        ``rules broken``. Rows are ranked by these two figures.
        """
        return suspects(self._table, self._source, limit)

    def sort(self, by: OneOrMore = ("confidence", "support"), ascending: bool = False) -> Rules:
        """Sorted by one column or several, the largest first; ties keep their order.

        ``"premise"`` and ``"conclusion"`` sort by size. Rules that lack the figure come last.
        """
        return self[choosing.order(self._table, self._evidence, by, ascending)]

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._table, self._source)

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
        return self._inference.follows(*map(self._source.attributes.locate, (premise, conclusion)))

    def derive(self, premise: OneOrMore, conclusion: OneOrMore) -> Rule:
        """A rule with its support and confidence, worked out from these rules alone.

        The canonical basis with the Luxenburger basis at ``minconf=0`` gives every frequent rule.
        Where the rules do not suffice, this raises ``NotDerivableError``.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.7)
        >>> bases = lat.canonical_basis() + lat.luxenburger_basis(minconf=0)
        >>> bases.derive("ring number: one", "gill spacing: close")
        <Rule {ring number: one} -> {gill spacing: close}: 6,464 objects, confidence 83.21%>
        """
        sides = locate_pairs(name_pairs([(premise, conclusion)]), self._source.attributes)
        return Rules(self._inference.derive(*sides), self._source)[0]

    def to_dataframe(self) -> pd.DataFrame:
        """One row per rule: its two sides, and its measures under their names in ``Rule``."""
        return frames.to_frame(self._table, self._source)

    def draw(self, lattice: Lattice | None = None, **style: Unpack[Style]) -> Diagram:
        """A few rules as arrows, each from the concept of its premise to that of its conclusion.

        It takes the options of ``Lattice.draw``, except ``layout`` and ``height``.

        Args:
            lattice: Where to find the concepts and their counts; by default the rules' own.

        >>> rules = fca.datasets.load("mushroom").lattice(minsupp=0.3).rules(conclusion="class")
        >>> rules.prune()[:3].draw()
        <Diagram: 4 concepts, 3 arrows>
        """
        if len(self) > self.MAX_DRAWN:
            raise LimitError(
                f"{len(self):,} rules are too many for one picture; the limit is {self.MAX_DRAWN} "
                "(fca.Rules.MAX_DRAWN). Keep those that matter with rules.prune(), and take a "
                "few, as in rules.sort('lift')[:10].draw()."
            )
        lattice = self._lattice if lattice is None else lattice
        if lattice is None or not hasattr(lattice, "_diagram"):
            raise ValueError(
                "These rules need a lattice to be drawn on: rules.draw(ctx.lattice(minsupp=...))."
            )
        sides = [(rule.premise, rule.conclusion) for rule in self]
        style.setdefault("max_names", _NAMES_DRAWN)
        return lattice._diagram(partial(rules_diagram, sides), style)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as ``.xlsx`` or ``.csv``, for people to read."""
        spreadsheet.write(self.to_dataframe(), path, "rules", shares=("support", "confidence"))

    def to_mlxtend(self) -> pd.DataFrame:
        """The table with the columns of mlxtend's ``association_rules``, sets as frozensets."""
        return frames.to_mlxtend(self._table, self._source.attributes)

    def _shown(self) -> tuple[Rules, str]:
        summary = plural(len(self), "rule") + (", by weight" if self.weighted else "")
        if len(self) <= _WHOLE:
            return self, summary
        return self[:_PREVIEW], f"{summary} (showing the first {_PREVIEW})"

    def __repr__(self) -> str:
        shown, summary = self._shown()
        lines = [f"<Rules: {summary}>"]
        for rule in shown:
            _, _, count, support, sure, _ = _cells(rule)
            lines.append(f"{rule}  (support {support}, confidence {sure})" if count else str(rule))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        shown, summary = self._shown()
        header = ["premise", "conclusion", "count", "support", "confidence", "lift"]
        rows, answered = [*map(_cells, shown)], shown._evidence.lifts
        if not np.array_equal(answered, shown._table.lifts, equal_nan=True):
            header.append("lift among those who answered")
            rows = [[*row, _lift(lift)] for row, lift in zip(rows, answered, strict=True)]
        return markup.html(t"{markup.table(header, rows, 2)}<p>{summary}</p>")


def _lift(lift: float) -> str:
    return "" if np.isnan(lift) else f"{lift:.3f}"


def _cells(rule: Rule) -> list[str]:
    counted = ("", "") if rule.count is None else (f"{rule.count:,}", percent(rule.support, 2))
    sides = braces(rule.premise), braces(rule.conclusion)
    return [*sides, *counted, percent(rule.confidence, 2), _lift(rule.lift)]
