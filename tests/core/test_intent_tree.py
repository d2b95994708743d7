from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fca_explore.algorithms.covers import cover_edges
from fca_explore.core import concepts as module
from fca_explore.core.intent_tree import IntentTree

from strategies import contexts, random_context


@given(contexts(), st.integers(0, 3))
def test_the_miner_gives_the_tree_of_its_intents(ctx, mincount):
    mined = ctx.lattice(mincount=min(mincount, ctx.shape[0]))._data.concepts.stored
    rebuilt, order = IntentTree.of(mined.packed)
    assert order is None
    assert np.array_equal(rebuilt.parents, mined.parents)
    assert replace(rebuilt.added, n_attributes=mined.n_bits) == mined.added


@given(contexts(), st.integers(0, 2**16))
def test_a_tree_answers_as_packed_rows_do(ctx, seed):
    random, tree = np.random.default_rng(seed), ctx.lattice()._data.concepts
    packed = replace(tree, stored=tree.intents)
    chosen = random.integers(-len(tree), len(tree), 5)
    attributes = np.flatnonzero(random.random(ctx.shape[1]) < 0.2)
    least = int(random.integers(0, ctx.shape[0] + 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_NARROW_BITS", -1)
        for ask in (
            lambda concepts: concepts.rows(chosen),
            lambda concepts: concepts.rows(slice(1, None, 2)),
            lambda concepts: concepts.rows(concepts.counts > least),
            lambda concepts: concepts.holding(attributes),
            lambda concepts: concepts.attribute_concepts,
            lambda concepts: concepts.frequent(least).has_bottom,
            lambda concepts: concepts.frequent(least).intents,
            lambda concepts: concepts.frequent(least).bits,
            lambda concepts: cover_edges(concepts.frequent(least).stored),
        ):
            assert np.array_equal(ask(tree), ask(packed))


def test_looking_at_a_wide_lattice_does_not_pack_all_its_intents():
    lat = random_context(40, 600, 0.03).lattice()
    assert lat.top.children[0].parents == (lat.top,)
    assert lat.bottom == lat[-1] < lat.concept(lat[1].intent)
    assert [concept.intent for concept in lat] == lat.intents
    assert lat.largest_iceberg(20).draw().to_svg()
    assert "packed" not in vars(lat._data.concepts.stored)
