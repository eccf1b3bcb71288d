import pytest

from g2p.analysis.statistics import Estimate
from g2p.report import numbers
from g2p.report.report import file_names


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0%"), (0.004, "0.4%"), (0.614, "61%"), (0.9996, ">99.9%"), (1, "100%"), (1e-9, "0%")],
)
def test_a_rate_is_all_or_nothing_only_if_it_is(value, text):
    assert numbers.percent(value) == text


def test_rounding_hides_neither_a_sign_nor_the_threshold():
    assert numbers.point_interval(Estimate(0.05, -0.0004, 0.1004), 0.1) == "+5 [−0.04, +10.04]"
    assert numbers.interval(Estimate(-0.1, -0.2, 0.03), numbers.signed) == "−0.1 [−0.2, +0.03]"
    assert numbers.p_value(0.0501) == "0.0501"


def test_figures_are_named_by_what_tells_their_runs_apart():
    assert file_names(["bundled:default", "runs/rnn"]) == ["bundled-default", "runs-rnn"]
    assert file_names(["/a/old/seed-1", "/a/new/seed-1"]) == ["old-seed-1", "new-seed-1"]
    assert file_names(["runs/a b", "runs/A-b"]) == ["a-b-1", "A-b-2"]
