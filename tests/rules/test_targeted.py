from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from strategies import named, random_context


def table(seed):
    """Nominal, ordinal and yes/no columns."""
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 14)
    cells = {"a": rng.choice([*"xyz"], n), "b": rng.integers(0, 3, n), "c": rng.random(n) < 0.7}
    frame = pd.DataFrame(cells | {"d": rng.choice([*"uv"], n)})
    return fca.Context.from_dataframe(frame, scales={"b": "ordinal"})


def measured(rules):
    return sorted((r.premise, r.conclusion, r.count, r.confidence, str(r.lift)) for r in rules)


@given(st.integers(0, 999), st.integers(0, 3), st.data())
def test_mining_for_names_equals_filtering_all_rules(seed, mincount, data):
    ctx = table(seed)
    names = st.lists(st.sampled_from([*ctx.columns, *ctx.attributes]), max_size=2, unique=True)
    premise, conclusion = data.draw(names), data.draw(names)
    minconf, maxconf = data.draw(st.sampled_from([(0, 1), (0.5, 1), (1, 1), (0.5, 0.9), (0, 0.5)]))
    options = {
        "empty_premises": data.draw(st.booleans()),
        "max_size": data.draw(st.sampled_from([None, None, 0, 2, 3, 4])),
        "max_conclusion": data.draw(st.sampled_from([None, None, 1, 2])),
    }
    lat = ctx.lattice(mincount=mincount)
    choices = [[name] if name in ctx.attributes else ctx.columns[name] for name in conclusion]
    heads = {frozenset(choice) for choice in product(*choices)}
    expected = [
        rule
        for rule in lat.rules(minconf, **options).filter(premise=premise)
        if rule.confidence <= maxconf and (not conclusion or frozenset(rule.conclusion) in heads)
    ]
    found = lat.rules(minconf, premise=premise, conclusion=conclusion, maxconf=maxconf, **options)
    assert measured(found) == measured(expected)


def test_attributes_past_the_first_word():
    lat = random_context(60, 100, 0.2).lattice(mincount=4)
    every = lat.rules(0.5)
    for name in lat.attribute_counts.sort_values().index[[5, 20, -1]]:
        to = [rule for rule in every if rule.conclusion == (name,)]
        assert measured(lat.rules(0.5, conclusion=name)) == measured(to)
        assert measured(lat.rules(0.5, premise=name)) == measured(every.filter(premise=name))


def test_itemsets_that_give_no_rule_are_never_listed():
    lat = named([[1] * 40 + [0, 0]] * 5 + [[0] * 40 + [1, 1]] * 2).lattice(mincount=1)
    assert lat.count_itemsets() > 2**40
    for side in {"conclusion": "m41"}, {"premise": "m40"}:
        assert [str(rule) for rule in lat.rules(max_itemsets=9, **side)] == ["{m40} -> {m41}"]
    with pytest.raises(fca.LimitError, match="max_itemsets"):
        lat.rules(conclusion="m0", max_itemsets=1000)


def test_bad_requests(mushroom):
    lat = mushroom.lattice(0.55)
    with pytest.raises(ValueError, match="Did you mean 'ring number"):
        lat.rules(conclusion="ring numbr")
    with pytest.raises(ValueError, match="Lower minconf"):
        lat.rules(maxconf=0.5)
    for side in "premise", "conclusion":
        with pytest.raises(fca.LimitError, match="more than 3 rules"):
            lat.rules(max_rules=3, **{side: "veil color"})
