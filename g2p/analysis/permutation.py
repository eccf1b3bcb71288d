"""Permutation tests of many cells at once, within one seed. NaN marks what does not apply.

Every function seeds its own generator, so an analysis gives the same numbers twice.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from g2p.analysis.statistics import ALPHA, Array, divide, mean

_BLOCK = 250  # Permutations at a time, which bounds the memory.


class CellTests(NamedTuple):
    """One value for each cell, such as a layer × head × region. Only p is corrected."""

    difference: Array
    low: Array
    high: Array
    p_adjusted: Array


def _half_width(values: Array) -> Array:
    """Of the 95% interval of each cell's mean, from [word, cell] values."""
    count = (~np.isnan(values)).sum(0)
    variance = divide(mean((values - mean(values, 0)) ** 2, 0), count - 1)
    return stdtrit(count - 1, 1 - ALPHA / 2) * np.sqrt(variance)


def _tests(
    difference: Array,
    half: Array,
    observed: Array,
    shuffled: Callable[[int], Array],
    resamples: int,
) -> CellTests:
    """p is how often the largest statistic of any cell reaches each cell's own, under the null."""
    blocks = (min(_BLOCK, resamples - start) for start in range(0, resamples, _BLOCK))
    largest = np.concatenate([np.nan_to_num(np.abs(shuffled(n))).max(1) for n in blocks])
    reached = (largest[:, None] >= np.nan_to_num(np.abs(observed)) - 1e-9).sum(0)
    p = np.where(np.isnan(difference), np.nan, (reached + 1) / (resamples + 1))
    return CellTests(difference, difference - half, difference + half, p)


def paired(differences: Array, resamples: int) -> CellTests:
    """Sign-flip tests of [frame, cell] differences."""
    random = np.random.default_rng(0)
    filled = np.nan_to_num(differences)
    # A flip leaves the sum of squares alone, so this statistic orders flips as Student's t does.
    scaled = np.nan_to_num(divide(filled, np.sqrt((filled**2).sum(0))))
    return _tests(
        mean(differences, 0),
        _half_width(differences),
        scaled.sum(0),
        lambda n: random.choice([-1.0, 1.0], (n, len(filled))) @ scaled,
        resamples,
    )


def unpaired(first: Array, second: Array, resamples: int) -> CellTests:
    """Label-permutation tests between two sets of [word, cell] values."""
    random = np.random.default_rng(0)
    both = np.concatenate([first, second])
    present = (~np.isnan(both)).astype(float)
    centred, total = np.nan_to_num(both - mean(both, 0)), present.sum(0)
    scaled = np.nan_to_num(divide(centred, np.sqrt((centred**2).sum(0))))
    labels = (np.arange(len(both)) < len(first)).astype(float)

    def statistic(members: Array) -> Array:
        count = members @ present
        return divide(members @ scaled * total, np.sqrt(count * (total - count) * (total + 1)))

    return _tests(
        mean(first, 0) - mean(second, 0),
        np.hypot(_half_width(first), _half_width(second)),
        statistic(labels),
        lambda n: statistic(random.permuted(np.tile(labels, (n, 1)), axis=1)),
        resamples,
    )
