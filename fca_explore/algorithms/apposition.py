"""Two contexts side by side, or one below the other."""

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.names import Attributes, Names
from fca_explore.core.threshold import Threshold
from fca_explore.core.wording import listed
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.scales import Scales


def _same_names(own: Names, other: Names, operation: str) -> ndarray:
    """Where each of the own names is among the others."""
    for side, names, rest in ("first", own, other), ("second", other, own):
        extra = [name for name in names.all if name not in rest.index]
        if extra:
            raise ValueError(
                f"{operation} needs the same {own.kind}s on both sides, but only the {side} has "
                f"{listed(map(repr, extra), 3)}. "
                f"Restrict both to their common {own.kind}s first."
            )
    return np.array([other.index[name] for name in own.all], np.int64)


def _shared_weights(one: ContextData, other: ContextData, order: ndarray) -> ndarray | None:
    """A weight belongs to its object, so one side's will do, unless the other's contradict."""
    if other.weights is None:
        return one.weights
    theirs = other.weights[order]
    if one.weights is None:
        return theirs
    if not np.allclose(one.weights * theirs.sum(), theirs * one.weights.sum(), rtol=1e-9, atol=0):
        raise ValueError(
            "The two sides weight their objects differently. "
            "Drop the weights of one, with ctx.unweighted(), and the other's apply."
        )
    return one.weights


def appose(one: ContextData, other: ContextData) -> ContextData:
    order = _same_names(one.objects, other.objects, "Apposition")
    left, right = one.incidence.transposed, other.incidence.take_objects(order).transposed
    new = []
    for i, name in enumerate(other.attributes.all):
        if name not in one.attributes.index:
            new.append(i)
        elif not np.array_equal(left.row(one.attributes.index[name]), right.row(i)):
            raise ValueError(
                f"Both sides have an attribute {name!r}, but different objects have it. "
                "Rename it on one side, or project it away."
            )
    added = other.attributes.take(np.array(new, np.int64))
    names = Attributes(one.attributes.all + added.all, one.attributes.columns + added.columns)
    incidence = left.stacked(right.take_objects(np.array(new, np.int64))).transposed
    table = one.table
    if other.table is not None:
        more = other.table.iloc[order]
        if table is not None:
            more = more.drop(columns=table.columns, errors="ignore").set_axis(table.index)
        table = more if table is None else pd.concat([table, more], axis=1)
    fixed = {**(one.scales or {})}
    for column, scale in (other.scales or {}).items():
        if column not in fixed or set(fixed[column].attributes) < set(scale.attributes):
            fixed[column] = scale
    # Two different scales of one column do not add up to a scale.
    complete = names.names_by_column() == {
        c: s.attributes for c, s in fixed.items() if s.attributes
    }
    scales = Scales(fixed.values(), table) if fixed and complete else None
    return ContextData(
        incidence, one.objects, names, table, scales, _shared_weights(one, other, order)
    )


def higher_threshold(one: Threshold, other: Threshold, context: ContextData) -> Threshold:
    """The one that fewer concepts of the context reach."""
    total = context.total
    cutting = all(threshold.count(total) > 1 for threshold in (one, other))
    if context.weights is not None and cutting and one.by_rows != other.by_rows:
        raise ValueError(
            f"With weights, neither {one} nor {other} is the higher. "
            "Mine both sides by minsupp, or both by mincount."
        )
    return max(one, other, key=lambda threshold: (threshold.count(total), threshold.minsupp(total)))


def subpose(one: ContextData, other: ContextData) -> ContextData:
    order = _same_names(one.attributes, other.attributes, "Subposition")
    incidence = one.incidence.stacked(other.incidence.take_attributes(order))
    objects = Names(one.objects.all + other.objects.all)
    table = scales = None
    if one.table is not None and other.table is not None:
        table = pd.concat([one.table, other.table]).set_axis(list(objects.all))
        if one.scales and other.scales and one.scales.to_json() == other.scales.to_json():
            scales = Scales(one.scales.values(), table)
    weights = [side.weights for side in (one, other) if side.weights is not None]
    if len(weights) == 1:
        raise ValueError(
            "Only one side has weights, so it is unknown how much the other's rows count. "
            "Read both with weights=, or drop them with ctx.unweighted()."
        )
    joined = np.concatenate(weights) if weights else None
    return ContextData(incidence, objects, one.attributes, table, scales, joined)
