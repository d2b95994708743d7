"""All association rules: every confident split of a frequent itemset."""

import numpy as np

from fca_explore.algorithms.itemsets import list_itemsets, whole_number
from fca_explore.algorithms.lattice_data import LatticeData
from fca_explore.core.itemsets import Itemsets
from fca_explore.core.names import OneOrMore, as_names
from fca_explore.core.progress import Progress
from fca_explore.core.significance import ratio
from fca_explore.kernels.itemsets import split_itemsets
from fca_explore.rules.request import Confidence, Request, too_many_rules
from fca_explore.rules.table import RuleTable, rule_limit
from fca_explore.rules.targeted import rules_from, rules_to

_SLICE_RULES = 1 << 16


def association_rules(
    lattice: LatticeData,
    minconf: float,
    *,
    maxconf: float | None,
    premise: OneOrMore | None,
    conclusion: OneOrMore | None,
    empty_premises: bool,
    max_size: int | None,
    max_conclusion: int | None,
    max_itemsets: int | None,
    max_rules: int | None,
) -> RuleTable:
    """The rules that the arguments of ``Lattice.rules`` ask for."""
    names = lattice.attributes
    left, right = (
        [] if side is None else [*map(names.locate_with_columns, dict.fromkeys(as_names(side)))]
        for side in (premise, conclusion)
    )
    longest = len(names)
    if max_conclusion is not None:
        longest = min(longest, whole_number("max_conclusion", max_conclusion))
    request = Request(
        Confidence.parse(minconf, maxconf),
        left,
        right,
        empty_premises,
        None if max_size is None else whole_number("max_size", max_size),
        longest,
        max_itemsets,
        max_rules,
    )
    return (rules_to if right else rules_from if left else _all_splits)(lattice, request)


def _all_splits(lattice: LatticeData, request: Request) -> RuleTable:
    """The rules of each itemset in turn."""
    concepts, wanted, limit = (
        lattice.concepts,
        request.confidence,
        rule_limit(request.max_rules, 32),
    )
    listing = list_itemsets(
        concepts, lattice.parents, False, request.max_size, request.max_itemsets
    )
    weights = concepts.weights[listing.closures]
    inputs = listing.without, listing.sizes, weights, wanted.least, int(not request.empty_premises)
    buffer = np.empty((_SLICE_RULES + (1 << listing.without.shape[1]), 3), np.int32)
    parts, done, n_rules = [buffer[:0]], 0, 0
    with Progress("Finding rules", "itemsets", len(weights)) as progress:
        while done < len(weights):
            done, written = split_itemsets(*inputs, request.max_conclusion, done, buffer)
            found = buffer[:written]
            if wanted.most < 1:
                found = found[wanted.admits(ratio(weights[found[:, 2]], weights[found[:, 0]], 1))]
            parts.append(found.copy())
            n_rules += len(found)
            if n_rules > limit:
                raise too_many_rules(limit)
            progress.update(done)
    premises, conclusions = (np.concatenate([part[:, side] for part in parts]) for side in (0, 1))
    of_rules = np.concatenate([weights[part[:, 2]] for part in parts])
    sets = Itemsets.like(concepts, listing.rows, weights)
    return RuleTable(sets, premises, conclusions, of_rules, lattice.total)
