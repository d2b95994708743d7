"""Weighted contexts, each beside the context that repeats its rows."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

import fca_explore as fca

from strategies import contexts

UNITS = [1, 0.1, 1 / 3, np.pi, 2.5e-13, 7e15]
SHARES = st.sampled_from([0, 0.05, 0.1, 0.2, 0.25, 0.3, 1 / 3, 0.5, 0.7, 1])


def weighted(ctx, weights):
    return fca.Context._of(replace(ctx._data, weights=np.asarray(weights, float)))


def repeated(ctx, times):
    names = [f"{name}/{k}" for name, n in zip(ctx.objects, times, strict=True) for k in range(n)]
    return fca.Context(ctx.to_dataframe().to_numpy().repeat(times, axis=0), names, ctx.attributes)


def copies(many, objects):
    return [name for name in many.objects if name.split("/")[0] in objects]


@st.composite
def twins(draw, max_attributes=6):
    ctx = draw(contexts(max_attributes=max_attributes))
    times = draw(st.lists(st.integers(1, 9), min_size=ctx.shape[0], max_size=ctx.shape[0]))
    times = np.array(times, int)
    return weighted(ctx, times * float(draw(st.sampled_from(UNITS)))), repeated(ctx, times)


def supports(lattice):
    return dict(zip(lattice.intents, lattice.supports.tolist(), strict=True))
