"""Numbers as a reader sees them. Rounding never hides a sign, nor which side of a limit it is."""

from collections.abc import Callable, Collection, Iterable
from math import isnan

from g2p.analysis.statistics import Estimate

_NOISE = 5e-5  # What float32 sums leave of an exact 0.


def number(
    value: float, digits: int = 2, signed: bool = False, marks: Collection[float] = (0,)
) -> str:
    """With more digits where it would otherwise be rounded onto one of the `marks`."""
    if isnan(value):
        return "n/a"
    while (shown := round(value, digits)) in marks and abs(value - shown) > _NOISE:
        digits += 1
    return format(shown or 0, f"{'+' if signed and shown else ''},.{digits}f").replace("-", "−")


def signed(value: float) -> str:
    return number(value, 1, signed=True)


def percent(value: float, marks: Collection[float] = ()) -> str:
    if _NOISE < 100 * min(value, 1 - value) < 0.05:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return "n/a" if isnan(value) else number(100 * value, 0, marks=(0, 100, *marks)) + "%"


def percent_range(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys((percent(ordered[0]), percent(ordered[-1]))))


def points(value: float, threshold: float = 0) -> str:
    """A difference of two shares, in percentage points."""
    limit = round(100 * threshold, 6)
    return number(100 * value, 0, signed=True, marks=(0, limit, -limit))


def limit(threshold: float) -> str:
    return f"{100 * threshold:g} points"


def interval(estimate: Estimate, write: Callable[[float], str]) -> str:
    value, low, high = map(write, estimate[:3])
    return value if isnan(estimate.low) else f"{value} [{low}, {high}]"


def point_interval(estimate: Estimate, threshold: float) -> str:
    return interval(estimate, lambda value: points(value, threshold))


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3, marks=(0.05,))
