import pickle

import numpy as np
import pytest

import fca_explore as fca
from fca_explore.core import incidence
from fca_explore.core.incidence import Incidence, ProjectedIncidence


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (200, 5), (70, 130)])
@pytest.mark.parametrize("cached_bytes", [0, 1 << 20])
def test_counts_and_columns_of_a_projection_are_those_of_the_matrix(
    shape, cached_bytes, monkeypatch
):
    monkeypatch.setattr(incidence, "_BLOCK", 1)
    monkeypatch.setattr(incidence, "_CACHED_COLUMN_BYTES", cached_bytes)
    rng = np.random.default_rng(0)
    matrix, units = rng.random(shape) < 0.3, rng.integers(1, 9, shape[0])
    kept = np.arange(0, shape[1], 2)
    view, matrix = ProjectedIncidence(Incidence.from_dense(matrix), kept), matrix[:, kept]
    assert view.counts.tolist() == matrix.sum(axis=0).tolist()
    assert view.weights(units).tolist() == (units @ matrix).tolist()
    for m in range(len(kept)):
        assert view.extent(np.array([m])).tolist() == np.flatnonzero(matrix[:, m]).tolist()
    assert view == pickle.loads(pickle.dumps(view)) == Incidence.from_dense(matrix)
    assert view.transposed == Incidence.from_dense(matrix.T)


def test_numbered_objects_keep_their_numbers_through_selections():
    ctx = fca.Context([[1, 0], [0, 1], [1, 1], [1, 0], [1, 1]], attributes="ab")
    twice = ctx.select(having="a").select(having="b")
    assert twice.objects == twice.extension("a") == ("2", "4")
    assert twice.intension("4") == ("a", "b")
