"""The direct basis: the implications with proper premises, by the search for dependencies."""

import numpy as np

from fca_explore.algorithms.aoc import set_weights
from fca_explore.algorithms.limits import size_limit
from fca_explore.algorithms.structure import reduced
from fca_explore.core import bitsets
from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.rules.dependencies import Relation, minimal_dependencies
from fca_explore.rules.table import RuleTable
from fca_explore.scaling.context_data import ContextData

MAX_CONCLUSIONS = 1_000_000
MAX_CELLS = 50_000_000
MAX_ATTRIBUTES = 5000


def _proper_premises(incidence: Incidence, limit: int) -> tuple[Incidence, Incidence]:
    """Each proper premise, the shortest first, and what follows from it and from no part of it.

    In a table whose first row is all 0, and whose other rows are 0 just at an object's crosses and
    otherwise unlike all others, the functional dependencies are the context's implications.
    """
    rows, n_attributes = incidence.take_objects(reduced(incidence)), incidence.n_attributes
    if rows.n_objects * n_attributes > MAX_CELLS or n_attributes > MAX_ATTRIBUTES:
        raise LimitError(
            f"The direct basis takes up to {MAX_ATTRIBUTES:,} attributes, and {MAX_CELLS:,} cells "
            "of irreducible objects. Project the context on fewer attributes."
        )
    codes = np.zeros((n_attributes, rows.n_objects + 1), np.uint32)
    # Numbered without gaps, so that the search, which goes by the number of values, takes common
    # attributes first. That is several times faster.
    lacking = ~rows.to_dense().T
    codes[:, 1:] = lacking * lacking.cumsum(axis=1, dtype=np.uint32)
    found = minimal_dependencies(Relation(codes), 0, limit)
    if found is None:
        raise LimitError(
            f"The direct basis has more than {limit:,} conclusions, the limit. Project the "
            "context, raise max_rules=, or take the far smaller ctx.canonical_basis()."
        )
    premises, conclusions, _ = found.sorted(n_attributes)
    rule, first = bitsets.group(premises.packed_rows(np.arange(n_attributes)))
    merged = Incidence.from_pairs(rule, conclusions, (len(first), n_attributes))
    return premises.take_objects(first), merged


def direct_basis(context: ContextData, max_rules: int | None) -> RuleTable:
    incidence, every = context.incidence, np.arange(context.shape[1])
    sides = _proper_premises(incidence, size_limit("max_rules", max_rules, MAX_CONCLUSIONS, 1))
    packed = (side.packed_rows(every) for side in sides)
    weights, of_conclusions = (set_weights(incidence, rows, context.units) for rows in packed)
    return RuleTable.of_pairs(*sides, weights, weights, of_conclusions, context.total)
