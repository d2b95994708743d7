"""What follows from a table of rules."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from fca_explore.api.display import braces
from fca_explore.api.rule import Rule, RuleSource
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, as_names
from fca_explore.rules.implications import Inference
from fca_explore.rules.table import UNKNOWN, RuleTable

NamePair = tuple[list[str], list[str]]


class NotDerivableError(ValueError):
    """The rules say neither yes nor no, since they were cut at a support or a confidence."""


def name_pairs(rules: Iterable[Any]) -> list[NamePair]:
    """The premise and conclusion of each ``Rule`` or pair."""
    pairs = []
    for rule in rules:
        pair = (rule.premise, rule.conclusion) if isinstance(rule, Rule) else rule
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(
                f"Give a list of pairs (premise, conclusion), such as [(['a', 'b'], 'c')]. "
                f"{rule!r} is not such a pair."
            )
        pairs.append((as_names(pair[0]), as_names(pair[1])))
    return pairs


def locate_pairs(pairs: list[NamePair], attributes: Attributes) -> tuple[Incidence, Incidence]:
    """The premises, and the conclusions without their premises."""

    def stacked(sets: list[ndarray]) -> Incidence:
        indptr = np.cumsum([0, *map(len, sets)], dtype=np.int64)
        return Incidence(indptr, np.concatenate([[], *sets]).astype(np.int32), len(attributes))

    premises = [attributes.locate(premise) for premise, _ in pairs]
    conclusions = [attributes.locate([n for n in right if n not in left]) for left, right in pairs]
    return stacked(premises), stacked(conclusions)


class RuleLogic:
    """The base of ``Rules``."""

    def __init__(self, table: RuleTable, source: RuleSource) -> None:
        """Users get rules from a lattice, a context or ``Rules.from_implications``."""
        self._table, self._source = table, source

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._table)

    def _not_derivable(self, attributes: ndarray, why: str) -> NotDerivableError:
        return NotDerivableError(
            f"This is not derivable: {braces(self._source.attributes.at(attributes))} {why}"
        )

    def closure(self, attributes: Any) -> tuple[str, ...]:
        """``attributes`` with all that the rules of confidence 1 add to them.

        >>> fca.Rules.from_implications([("a", "b"), (["b", "c"], "d")]).closure(["a", "c"])
        ('a', 'b', 'c', 'd')
        """
        names = self._source.attributes
        return names.at(self._inference.closure(names.locate(attributes)))

    def follows(self, premise: Any, conclusion: Any) -> bool:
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

    def derive(self, premise: Any, conclusion: Any) -> Rule:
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
