import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca

from naive import assert_lattice_of
from strategies import contexts, random_context, subsets

shares = st.sampled_from(["0", "0.1", "0.3", "0.5", "1"]).map(Fraction)


def part(ctx, objects, attributes=None):
    table = ctx.to_dataframe().loc[list(objects)]
    return fca.Context((table if attributes is None else table[list(attributes)]).astype(bool))


@pytest.mark.parametrize("method", ["auto", "ctx"])
@given(contexts(), shares, st.data())
def test_equals_mining_those_rows_afresh(method, ctx, share, data):
    chosen = data.draw(subsets(ctx.objects))
    lat = ctx.lattice(share)
    view, rows = lat.select(objects=chosen, method=method), part(ctx, chosen)
    assert_lattice_of(view, rows, math.ceil(share * len(chosen)))
    assert view.context == rows
    for concept, image in zip(lat, view.classes, strict=True):
        extent = rows.extension(concept.intent)
        if len(extent) < view.mincount:
            assert image == -1
        else:
            assert view[image].extent == extent
    for concept, least in zip(view, view.representatives, strict=True):
        members = lat.counts[view.classes == concept.index]
        if concept.intent in lat.intents:
            assert lat[least].intent == concept.intent
        elif len(members):
            assert (view.classes[least], lat.counts[least]) == (concept.index, members.min())
        else:
            assert least == -1


@given(contexts(), st.integers(0, 3), st.data())
def test_a_mincount_is_kept_and_the_lattice_alone_suffices(ctx, mincount, data):
    chosen = data.draw(subsets(ctx.objects))
    view = ctx.lattice(mincount=mincount).select(objects=chosen, method="lattice")
    assert_lattice_of(view, part(ctx, chosen), mincount)


def test_many_objects_and_attributes():
    for ctx in random_context(150, 7, 0.5), random_context(8, 150, 0.5):
        view = ctx.lattice().select(objects=ctx.objects[1::2], method="lattice")
        assert_lattice_of(view, part(ctx, ctx.objects[1::2]))


@given(contexts(), shares, st.data())
def test_chains_in_any_order(ctx, share, data):
    lat, objects, attributes = ctx.lattice(share), ctx.objects, ctx.attributes
    for step in data.draw(st.lists(st.sampled_from(["project", "objects", "having"]), max_size=4)):
        if step == "project":
            attributes = data.draw(subsets(attributes))
            lat = lat.project(attributes, data.draw(st.sampled_from(["dfs", "bfs", "lbs", "bus"])))
        elif step == "objects":
            objects = data.draw(subsets(objects))
            lat = lat.select(objects=objects)
        else:
            held = data.draw(subsets(attributes))[:1]
            objects = [name for name in objects if name in ctx.extension(held)]
            lat = lat.select(having=held)
    assert_lattice_of(lat, part(ctx, objects, attributes), math.ceil(share * len(objects)))


def test_selection_does_not_commute_with_the_iceberg_cut(mushroom):
    lat = mushroom.lattice(0.55)
    woods = lat.select("habitat == 'woods'")
    assert (len(woods), sum(woods.representatives < 0), sum(woods.classes < 0)) == (42, 30, 7)
    assert woods == lat.select(having="habitat: woods")
    with pytest.raises(ValueError, match="No minsupp makes this selection exact"):
        lat.select(having="habitat: woods", method="lattice")


def test_the_refusal_names_a_threshold_that_is_exact(mushroom):
    lat = mushroom.lattice(0.55)
    with pytest.raises(ValueError, match="would be exact") as caught:
        lat.select(having="gill spacing: close", method="lattice")
    minsupp = float(re.search(r"select\(\.\.\., minsupp=([\d.]+)\)", str(caught.value))[1])
    view = lat.select(having="gill spacing: close", minsupp=minsupp, method="lattice")
    assert view == mushroom.select(having="gill spacing: close").lattice(minsupp)
