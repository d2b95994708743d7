"""The stops of the support slider, and the one it starts on."""

from bisect import bisect_left

from fca_explore.api.lattice import Lattice

_BELOW_ONE_PER_CENT = (0, 1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 80)
STEPS = (*(step / 10_000 for step in _BELOW_ONE_PER_CENT), *(n / 100 for n in range(1, 101)))
# Numbers of concepts, and of attribute labels that fit across a laptop's screen.
_FEWEST, _READABLE, _SMALL, AT_MOST = 10, 32, 50, 300
_LABELS = 14


def nearest_step(minsupp: float) -> int:
    return min(range(len(STEPS)), key=lambda step: abs(STEPS[step] - minsupp))


def readable_minsupp(overview: Lattice, floor: float) -> float:
    """The stop that shows all of a small lattice, or else its top."""
    shown = overview.largest_iceberg(_SMALL)
    if len(shown) <= 2:  # many concepts tie just below the top, and more beat a single node
        shown = overview.largest_iceberg(AT_MOST)
    elif shown.minsupp > floor and not shown.complete:
        supports = shown.attribute_supports.sort_values(ascending=False)
        narrow = (
            shown.largest_iceberg(max(1, int((shown.supports > supports.iloc[_LABELS]).sum())))
            if len(supports) > _LABELS
            else shown
        )
        for smaller in narrow, narrow.largest_iceberg(_READABLE):
            shown = smaller if len(smaller) >= _FEWEST else shown
    if shown.minsupp <= floor or shown.complete:
        return min(floor, 1.0)
    least = shown.mincount - 1 + 1e-9
    step = bisect_left(STEPS, True, key=lambda share: share * shown.n_objects > least)
    if shown.weighted:
        step = bisect_left(STEPS, shown.minsupp)
    return max(floor, STEPS[min(step, len(STEPS) - 1)])
