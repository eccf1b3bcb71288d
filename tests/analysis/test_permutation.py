import numpy as np
import pytest

from g2p.analysis import permutation


@pytest.mark.parametrize("paired", [True, False])
def test_corrected_tests_reject_at_their_stated_rate(paired):
    random, trials, rejected = np.random.default_rng(1), 600, 0
    for _ in range(trials):  # Skewed, correlated cells with gaps, as attention has.
        first, second = random.exponential(size=(2, 30, 12)) + random.exponential(size=(2, 30, 1))
        first[:10, 0] = second[:10, 0] = np.nan
        tests = (
            permutation.paired(first - second, 199)
            if paired
            else permutation.unpaired(first, second, 199)
        )
        rejected += tests.p_adjusted.min() <= 0.05
    assert 0.025 < rejected / trials < 0.075


def test_a_real_effect_is_found_and_an_empty_cell_is_null():
    differences = np.random.default_rng(1).normal(size=(60, 4)) + [1, 0, 0, np.nan]
    differences[:, 2] = 0
    for tests in (
        permutation.paired(differences, 500),
        permutation.unpaired(differences, differences[:40] * 0, 500),
    ):
        assert tests.p_adjusted[0] < 0.01 < tests.p_adjusted[1] <= tests.p_adjusted[2] == 1
        assert tests.low[0] < tests.difference[0] < tests.high[0]
        assert np.isnan(tests.p_adjusted[3])
