"""Whether two groups differ by more than chance. All of it works on arrays.

A size is an effective one (Kish): the number of rows, or fewer where their weights differ.
"""

import numpy as np
from numpy import ndarray
lazy from scipy import special

LEVEL = 0.05
"""The corrected p-value below which a difference is reported."""


def ratio(part: ndarray, whole: ndarray, empty: float = np.nan) -> ndarray:
    """``part / whole``, or ``empty`` where there is no whole."""
    out = np.full(np.broadcast(part, whole).shape, empty, np.float64)
    return np.divide(part, whole, out=out, where=np.greater(whole, 0))


def effective_size(weight: ndarray, squared_weights: ndarray) -> ndarray:
    return ratio(np.square(weight), squared_weights, 0)


def p_of_z(z: ndarray) -> ndarray:
    """The two-sided p-value of a standard normal deviate."""
    return special.erfc(np.abs(z) / np.sqrt(2))


def z_of_p(p: ndarray) -> ndarray:
    return np.sqrt(2) * special.erfcinv(p)


def shares_z(share: ndarray, size: ndarray, other: ndarray, other_size: ndarray) -> ndarray:
    """How far two shares differ, as a normal deviate; 0 if a group is empty.

    It is the root of the likelihood-ratio statistic with Yates's correction, which stays near
    Fisher's exact test where a chi-squared test finds rare events far too surprising.
    """
    hits, other_hits = np.nan_to_num(share * size), np.nan_to_num(other * other_size)
    pooled = ratio(hits + other_hits, size + other_size, 0)
    excess = hits - pooled * size
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    statistic = np.zeros(excess.shape)
    for n, shift in (size, excess), (other_size, -excess):
        for expected, change in (n * pooled, shift), (n * (1 - pooled), -shift):
            seen = np.maximum(expected + change, 0)
            statistic += special.xlogy(seen, ratio(seen, expected, 1))
    return np.sign(excess) * np.sqrt(np.maximum(2 * statistic, 0))


def means_z(
    difference: ndarray, variance: ndarray, size: ndarray, other: ndarray, other_size: ndarray
) -> ndarray:
    """How far two means differ, given each group's variance, as a normal deviate.

    It takes the larger of Student's and Welch's errors, so that a few outliers in a small group
    are no finding, and neither is their absence.
    """
    total = size + other_size
    pooled = ratio(size * variance + other_size * other, total - 2) * ratio(
        total, size * other_size
    )
    apart = ratio(variance, size - 1) + ratio(other, other_size - 1)
    t = ratio(np.abs(difference), np.sqrt(np.maximum(np.maximum(pooled, apart), 1e-300)))
    freedom = np.maximum(np.minimum(size, other_size) - 1, 1)
    # Wallace's transformation of Student's t, which stays finite far out in the tail.
    z = np.sqrt(freedom * np.log1p(np.minimum(t, 1e100) ** 2 / freedom))
    return np.nan_to_num(np.sign(difference) * z * (8 * freedom + 1) / (8 * freedom + 3))


def corrected(p: ndarray, n_tests: float | ndarray) -> ndarray:
    """Bonferroni's correction."""
    return np.minimum(p * n_tests, 1.0)


def share_interval(share: float, size: float) -> tuple[float, float]:
    """Wilson's 95 % interval."""
    z = float(z_of_p(np.array(LEVEL)))
    middle = (share * size + z * z / 2) / (size + z * z)
    half = z * np.sqrt(size * share * (1 - share) + z * z / 4) / (size + z * z)
    return float(max(min(middle - half, share), 0)), float(min(max(middle + half, share), 1))


def mean_interval(mean: float, variance: float, size: float) -> tuple[float, float]:
    """Student's 95 % interval; ``variance`` is the mean squared deviation."""
    if size <= 1:
        return -np.inf, np.inf
    half = special.stdtrit(size - 1, 1 - LEVEL / 2) * np.sqrt(variance / (size - 1))
    return float(mean - half), float(mean + half)
