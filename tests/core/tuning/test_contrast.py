import numpy as np
import pytest
from scipy.stats import wilcoxon

from core import Dataset, Settings
from core.tuning.contrast import verdict
from core.tuning.statistics import paired_difference
from core.tuning.trial import Trial, run_trial


@pytest.mark.parametrize("pairs", [5, 6, 8, 12, 30])
def test_the_paired_test_is_wilcoxons_and_its_interval_agrees(pairs):
    rng = np.random.default_rng(pairs)
    for shift in np.linspace(-1.5, 1.5, 13):
        first, second = rng.lognormal(shift, 1, pairs), rng.lognormal(0, 1, pairs)
        found = paired_difference(first, second)
        exact = wilcoxon(np.log(first / second), method="exact").pvalue
        assert found.p_value == pytest.approx(exact)
        excludes_1 = bool(found.interval) and not found.interval[0] <= 1 <= found.interval[1]
        assert excludes_1 == found.significant


@pytest.mark.slow
def test_equal_settings_on_fresh_seeds_are_called_different_at_most_1_time_in_10():
    data, settings = Dataset.builtin("waves"), Settings(population=40)
    errors = [run_trial(data, Trial(settings, seed, 250)).error for seed in range(1920)]
    called = [paired_difference(*sides).significant for sides in np.reshape(errors, (-1, 2, 12))]
    assert np.mean(called) <= 0.1


@pytest.mark.parametrize(
    ("ratios", "told"),
    [
        ([1 / 38] * 12, "A: about 40 times less error than B, in 12 of 12 runs."),
        ([3.2] * 11 + [0.9], "A: about 3 times more error than B, in 11 of 12 runs."),
        ([0.7] * 12, "A: about 30% less error than B, in 12 of 12 runs."),
        ([1.01] * 12, "A: within 5% of the error at B, in 12 runs each."),
        ([1] * 12, "No difference beyond luck: A against B, in 12 runs."),
        ([2, 0.5] * 6, "No difference beyond luck: A against B, in 12 runs."),
    ],
)
def test_the_verdict(ratios, told):
    assert verdict(paired_difference(ratios, np.ones(12)), 12, "A", "B") == told
