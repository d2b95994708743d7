import numpy as np
from hypothesis import strategies as st

import fca_explore as fca


def random_context(n_objects, n_attributes, density, seed=0):
    matrix = np.random.default_rng(seed).random((n_objects, n_attributes)) < density
    return named(matrix)


def named(matrix):
    """A context with objects g0, g1, ... and attributes m0, m1, ..."""
    rows, columns = np.shape(matrix)
    return fca.Context(matrix, [f"g{i}" for i in range(rows)], [f"m{i}" for i in range(columns)])


def contexts(max_objects=9, max_attributes=8):
    """Small contexts of every density, with no objects or no attributes among them."""
    return st.builds(
        random_context,
        st.integers(0, max_objects),
        st.integers(0, max_attributes),
        st.sampled_from([0.5, 0.3, 0.7, 0.1, 0.9]),
        st.integers(0, 2**16),
    )


def subsets(names):
    """Some of ``names``, in their order."""
    marks = st.lists(st.booleans(), min_size=len(names), max_size=len(names))
    return marks.map(lambda chosen: [n for n, mark in zip(names, chosen, strict=True) if mark])
