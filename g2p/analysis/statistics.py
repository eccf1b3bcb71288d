"""Means with their 95% intervals, over seeds and words together. NaN marks what does not apply.

Every seed sees the same words, so a mean has two sources of error: other seeds might have been
trained, and other words drawn. Each source gets Student's t with its own degrees of freedom, and
the two half-widths add in squares. Pooled degrees of freedom, or a bootstrap over
seeds, would give intervals that are far too short with a handful of seeds.
"""

from collections.abc import Sequence
from functools import cache
from math import inf, nan
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, stdtrit

Array = NDArray[np.floating[Any]]
# What the values are: outcomes or shares of them, differences of those, attention weights, or else.
Scale = Literal["rate", "difference", "weight", "any"]
_PADDING = {"rate": (0, 0, 1, 1), "difference": (-1, 1)}
# Added beyond 0 and 1, or one seed at 100% would have an endless logit. Rates lie at those ends
# far more often than weights, and need the narrower margin for their intervals to cover.
_MARGINS = {"rate": 0.004, "weight": 0.05}
ALPHA = 0.05
_LEVELS = np.append(ALPHA, np.logspace(-9, 0, 901))  # The interval's, and those that p may take.


class Estimate(NamedTuple):
    """A value with its 95% interval. `p` is the level at which the interval would just reach 0."""

    value: float = nan
    low: float = nan
    high: float = nan
    p: float = nan


def divide(top: Any, bottom: Any) -> Array:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom != 0, bottom, np.nan)


def mean(values: Any, axis: int | None = None) -> Any:
    return divide(np.nansum(values, axis), (~np.isnan(values)).sum(axis))


@cache
def _quantiles(freedom: float) -> Array:
    return stdtrit(freedom, 1 - _LEVELS / 2)


def _error(variance: float, freedom: float) -> Array:
    """One source of error: [2, level], how far it reaches below and above a mean at each level."""
    return np.tile(_quantiles(freedom) * np.sqrt(variance), (2, 1))


def _combine(
    value: float, centre: float, errors: Sequence[Array], bounds: tuple[float, float]
) -> Estimate:
    below, above = np.sqrt(sum(error**2 for error in errors))
    lows, highs = centre - below, centre + above
    if np.isnan(lows[0]):
        return Estimate(value)
    low, high = np.clip([min(lows[0], value), max(highs[0], value)], *bounds)
    p = _LEVELS[(lows > 0) | (highs < 0)].min(initial=1)
    return Estimate(*map(float, (value, low, high, p)))


def _complete(values: Array) -> Array:
    """[seed, word], without the words that have no value."""
    return values[:, ~np.isnan(values).any(0)].astype(float)


def _over_seeds(means: Array) -> Array:
    count = len(means)
    return _error(means.var(ddof=1) / count, count - 1) if count > 1 else _error(0, inf)


def _over_bounded_seeds(values: Array, scale: Scale) -> Array:
    """Near 0 or 1, seeds that look alike may hide a long tail. The logit scale shows it."""
    stretch = 1 + 2 * _MARGINS[scale]
    means = (values.mean(1) + _MARGINS[scale]) / stretch
    ends = expit(logit(means.mean()) + np.array([[-1], [1]]) * _over_seeds(logit(means)))
    return stretch * np.abs(ends - means.mean())


def _over_words(values: Array, padding: Sequence[float]) -> tuple[float, Array]:
    """The centre of the interval, and the error that the choice of words adds to the seeds'.

    When all of twelve words agree, their variance is 0, but the thirteenth may yet differ. So a
    rate's interval is worked out with a few extreme words added, as Agresti and Coull's is.
    """
    (seeds, words), means = values.shape, np.append(values.mean(0), padding)
    if len(means) < 2:
        return means.mean(), _error(nan, 1)
    variance = means.var(ddof=1)
    if seeds > 1 and words > 1:  # What differs by seed and word at once is in the seeds' error.
        residuals = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
        variance -= (residuals**2).sum() / ((seeds - 1) * (words - 1) * seeds)
    return means.mean(), _error(max(variance, 0) / len(means), len(means) - 1)


def estimate(values: Array, scale: Scale = "any") -> Estimate:
    """The mean of [seed, word] values."""
    values = _complete(values)
    if not values.size:
        return Estimate()
    centre, words = _over_words(values, _PADDING.get(scale, ()))
    seeds, bounds = _over_seeds(values.mean(1)), (-inf, inf)
    if scale in _MARGINS:
        seeds, bounds = np.maximum(seeds, _over_bounded_seeds(values, scale)), (0, 1)
    return _combine(float(values.mean()), centre, [words, seeds], bounds)


def of_seeds(values: Array, bounds: tuple[float, float] = (0, 1)) -> Estimate:
    """The mean of the seeds' values for one word. One seed gives no interval."""
    value = float(values.mean())
    if len(values) < 2:
        return Estimate(value)
    return _combine(value, value, [_over_seeds(values)], bounds)


def contrast(first: Array, second: Array, paired: bool, scale: Scale = "any") -> Estimate:
    """The difference of two [seed, word] means."""
    if paired:
        absent = np.isnan(first - second)
        first, second = np.where(absent, nan, first), np.where(absent, nan, second)
    first, second = _complete(first), _complete(second)
    if not (first.size and second.size):
        return Estimate()
    if paired:
        centre, *words = _over_words(first - second, (-1, 1) if scale == "rate" else ())
    else:
        padding = (0, 1) if scale == "rate" else ()
        (a, a_error), (b, b_error) = _over_words(first, padding), _over_words(second, padding)
        centre, words = a - b, [a_error, b_error]
    means = first.mean(1), second.mean(1)
    seeds = _over_seeds(means[0] - means[1])
    if scale != "any":  # From each side's own reach, as in Newcombe's interval for paired rates.
        x, y = _over_bounded_seeds(first, scale), _over_bounded_seeds(second, scale)[::-1]
        squares = x**2 + y**2 - 2 * np.nan_to_num(pearson(*means)) * x * y
        seeds = np.maximum(seeds, np.sqrt(squares.clip(min=0)))
    bounds = (-inf, inf) if scale == "any" else (-1, 1)
    return _combine(float(np.mean(means[0] - means[1])), centre, [*words, seeds], bounds)


def between_runs(first: Array, second: Array, scale: Scale) -> Estimate:
    """The difference of two runs' [seed, word] means. They share words, and not seeds."""
    kept = ~(np.isnan(first).any(0) | np.isnan(second).any(0))
    if not kept.any():
        return Estimate()
    first, second = first[:, kept].astype(float), second[:, kept].astype(float)
    gaps = first.mean(0) - second.mean(0)
    centre, words = _over_words(gaps[None], () if scale == "any" else (-1, 1))
    errors = [_over_seeds(values.mean(1)) for values in (first, second)]
    if scale in _MARGINS:
        errors = [
            np.maximum(e, _over_bounded_seeds(v, scale))
            for e, v in zip(errors, (first, second), strict=True)
        ]
    bounds = (-1, 1) if scale in _MARGINS else (-inf, inf)
    return _combine(float(gaps.mean()), centre, [words, errors[0], errors[1][::-1]], bounds)


def ratios(top: Array, bottom: Array) -> Array:
    """[seed, word] values whose mean is each seed's ratio of two means, with its error."""
    size = mean(bottom, 1)[:, None]
    ratio = divide(mean(top, 1)[:, None], size)
    return ratio + divide(top - ratio * bottom, size)  # The delta method.


def pooled(groups: Sequence[tuple[Array, Array]]) -> Estimate:
    """The difference of two rates within groups, with Mantel and Haenszel's weights.

    Each group is two lists of outcomes, 0 or 1.
    """
    groups = [group for group in groups if all(map(len, group))]
    if not groups:
        return Estimate()
    counts = np.array([list(map(len, group)) for group in groups])  # [group, side]
    hits = np.array([list(map(np.sum, group)) for group in groups])
    weights = counts.prod(1) / counts.sum(1)
    weights /= weights.sum()
    padded = (hits + 1 / len(groups)) / (counts + 2 / len(groups))
    value, centre = (float(weights @ rates @ [1, -1]) for rates in (hits / counts, padded))
    variance = weights**2 @ (padded * (1 - padded) / counts).sum(1)
    return _combine(value, centre, [_error(variance, inf)], (-1, 1))


def pearson(x: Array, y: Array) -> Array:
    """Along the last axis. NaN where one side does not vary."""
    x, y = x - x.mean(-1, keepdims=True), y - y.mean(-1, keepdims=True)
    spread = np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return divide((x * y).sum(-1), np.where(spread > 1e-15, spread, 0))


def correlation(whole: float, without_each_seed: Array, words: int) -> Estimate:
    """The interval of a correlation: Fisher's over words, and a jackknife over seeds."""
    if words < 4 or np.isnan(whole):
        return Estimate()
    z, others = (np.arctanh(np.clip(r, -0.9999, 0.9999)) for r in (whole, without_each_seed))
    seeds = _over_seeds(others * (len(others) - 1))
    found = _combine(z, z, [_error(1 / (words - 3), inf), seeds], (-inf, inf))
    low, high = np.tanh(found[1:3])
    return Estimate(whole, min(low, whole), max(high, whole), found.p)


def holm(ps: Sequence[float]) -> Array:
    """Holm's correction of several p values. Those that are NaN do not count."""
    order = np.argsort(ps)  # NaN sorts last.
    tests = np.count_nonzero(~np.isnan(ps))
    adjusted = np.maximum.accumulate(np.array(ps)[order] * (tests - np.arange(len(ps))))
    return np.minimum(adjusted, 1)[np.argsort(order)]
