"""The four verdicts. Each is read off one estimate's interval, and nothing else."""

from math import isnan
from typing import Literal

from g2p.analysis.statistics import Estimate

Verdict = Literal["decides", "small", "negligible", "inconclusive"]


def judge(effect: Estimate, threshold: float) -> Verdict | None:
    """None where nothing was measured."""
    if isnan(effect.value):
        return None
    if -threshold < effect.low and effect.high < threshold:
        return "negligible"
    if effect.low > 0 or effect.high < 0:
        return "decides" if abs(effect.value) >= threshold else "small"
    return "inconclusive"


def is_reliable(verdict: Verdict | None) -> bool:
    return verdict in ("decides", "small")


def is_gain(effect: Estimate, threshold: float) -> bool:
    """Whether the effect decides, and upwards."""
    return judge(effect, threshold) == "decides" and effect.value > 0
