from math import nan

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from g2p.analysis import statistics
from g2p.analysis.measures.factors import against_corpus
from g2p.analysis.measures.routes import role
from g2p.analysis.measures.withheld import extension
from g2p.analysis.statistics import Estimate
from g2p.analysis.verdicts import judge

TRIALS, FRAMES = 1000, 60
NORMAL = stats.norm.ppf(np.linspace(0.0005, 0.9995, 1000))
# The standard deviations of seeds and of frames. A seed's own quirks in a frame add 0.5.
SOURCES = {"seeds": (0.7, 0.3), "frames": (0.05, 1.0), "both": (0.15, 1.0)}


def simulate(quantity, random, seeds, spread):
    """An estimate from made-up responses, and the truth that it should cover."""
    by_seed, by_frame = spread

    def scores():
        """Their standard deviation is 1."""
        parts = by_seed * random.normal(size=(seeds, 1)) + by_frame * random.normal(size=FRAMES)
        return (parts + 0.5 * random.normal(size=(seeds, FRAMES))) / np.hypot(
            np.hypot(*spread), 0.5
        )

    def applied(shift):
        return (scores() + shift > 0) * 1.0

    if quantity == "mean":
        return statistics.estimate(scores()), 0
    if quantity == "rate":
        return statistics.estimate(applied(0.5), "rate"), 0.69146
    if quantity == "paired rates":
        return statistics.contrast(applied(0.5), applied(-1.5), True, "rate"), 0.69146 - 0.06681
    if quantity == "paired weights":
        truth = np.mean(expit(NORMAL - 1) - expit(NORMAL / 2 - 2.5))
        return statistics.contrast(
            expit(scores() - 1), expit(scores() / 2 - 2.5), True, "weight"
        ), truth
    if quantity == "unpaired means":
        return statistics.contrast(scores(), scores()[:, :40], False), 0
    gap = 6 + random.normal(size=(seeds, FRAMES))
    return statistics.estimate(statistics.ratios(gap * (0.5 + 0.1 * scores()), gap)), 0.5


def coverage(quantity, source, seeds):
    random = np.random.default_rng(0)
    found = (simulate(quantity, random, seeds, SOURCES[source]) for _ in range(TRIALS))
    return np.mean([estimate.low <= truth <= estimate.high for estimate, truth in found])


@pytest.mark.parametrize(
    "quantity", ["mean", "rate", "paired rates", "paired weights", "unpaired means", "share"]
)
@pytest.mark.parametrize("source", SOURCES)
def test_intervals_cover_the_truth_with_any_number_of_seeds(quantity, source):
    found = [coverage(quantity, source, seeds) for seeds in (2, 3, 5, 10)]
    assert min(found) >= 0.93
    assert found[-1] < 1  # An endless interval would cover too.


def test_with_one_source_of_error_the_interval_and_p_are_student_s():
    values = np.random.default_rng(0).normal(0.4, size=12)
    expected = stats.ttest_1samp(values, 0)
    for shaped in (values[None], np.tile(values[:, None], (1, 30))):
        found = statistics.estimate(shaped)
        assert found[1:3] == pytest.approx(tuple(expected.confidence_interval()))
        assert found.p == pytest.approx(expected.pvalue, rel=0.03)


def test_p_and_the_interval_agree():
    random = np.random.default_rng(0)
    found = [
        statistics.contrast(*(random.random((2, 3, 40)) < [[[0.7]], [[0.4]]]) * 1.0, True, "rate")
        for _ in range(300)
    ]
    assert {(e.p <= 0.05, e.low > 0) for e in found} == {(True, True), (False, False)}


def test_words_that_all_agree_still_leave_room_for_doubt():
    few, many = (np.ones((5, words)) for words in (12, 360))
    assert statistics.estimate(few, "rate").low < 0.8 < 0.98 < statistics.estimate(many, "rate").low
    verdicts = [judge(statistics.contrast(x, x, True, "rate"), 0.1) for x in (few, many)]
    assert verdicts == ["inconclusive", "negligible"]


def test_a_difference_that_groups_explain_vanishes_within_them():
    def outcomes(hits, count):
        return (np.arange(count) < hits) * 1.0

    groups = [(outcomes(810, 900), outcomes(90, 100)), (outcomes(20, 100), outcomes(180, 900))]
    crude = statistics.pooled([tuple(map(np.concatenate, zip(*groups, strict=True)))])
    assert (crude.value, statistics.pooled(groups).value) == pytest.approx((0.56, 0))


def test_holm():
    assert statistics.holm([0.03, nan, 0.01, 0.04]) == pytest.approx(
        [0.06, nan, 0.03, 0.06], nan_ok=True
    )


@pytest.mark.parametrize(
    ("effect", "verdict", "beside_corpus"),
    [
        ((0.16, 0.07, 0.25), "decides", "departs"),
        ((-0.16, -0.25, -0.07), "decides", "departs"),
        ((0.09, 0.035, 0.146), "small", "departs"),
        ((0.03, 0.01, 0.05), "negligible", "repeats"),
        ((0.0, -0.09, 0.09), "negligible", "repeats"),
        ((0.02, -0.08, 0.12), "inconclusive", "inconclusive"),
        ((0.4, nan, nan), "inconclusive", "inconclusive"),
        ((nan, nan, nan), None, None),
    ],
)
def test_the_four_verdicts(effect, verdict, beside_corpus):
    assert judge(Estimate(*effect), 0.1) == verdict
    assert against_corpus(Estimate(*effect), 0.01, 0.1) == beside_corpus
    assert against_corpus(Estimate(*effect), 0.3, 0.1) != "departs"


def test_a_route_carries_the_rule_only_beyond_doubt():
    shares = [(0.53, 0.44, 0.63), (0.75, 0.63, 0.87), (0.25, 0.13, 0.37), (0.9, 0.3, 1.5)]
    assert [role(Estimate(*share), 0.5) for share in shares] == [
        "split",
        "carries",
        "minor",
        "inconclusive",
    ]


@pytest.mark.parametrize(
    ("over_floor", "shortfall", "verdict"),
    [
        ((-0.03, -0.12, 0.06), (0.6, 0.5, 0.7), "not generalised"),
        ((0.14, 0.06, 0.22), (0.6, 0.5, 0.7), "in part"),
        ((0.7, 0.6, 0.8), (0.02, -0.08, 0.12), "generalised"),
        ((0.4, -0.1, 0.9), (0.02, -0.4, 0.4), "inconclusive"),
    ],
)
def test_what_counts_as_generalising(over_floor, shortfall, verdict):
    assert extension(Estimate(*over_floor), Estimate(*shortfall), 0.1) == verdict
