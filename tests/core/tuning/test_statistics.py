import numpy as np
import pytest
from scipy.stats import binom

from core.tuning.statistics import ALPHA, agreement, difference, rank, typical


def by_chance(tries):
    """More false claims than this would come once in a thousand at the stated rate."""
    return binom.ppf(0.999, tries, ALPHA)


def test_a_clean_sweep_has_the_exact_p_value_and_effect():
    found = difference([1, 2, 3, 4], [10, 20, 30, 40])
    assert found.p_value == pytest.approx(2 / 70)
    assert (found.a12, found.significant) == (1, True)
    assert found.ratio == pytest.approx(0.1)
    assert found.interval == pytest.approx((1 / 40, 4 / 10))


@pytest.mark.parametrize("samples", [([1, 2, 3], [10, 20, 30]), ([1, 1, 1], [10, 10, 10])])
def test_three_runs_each_can_show_nothing(samples):
    found = difference(*samples)
    assert not found.significant and found.interval is None


@pytest.mark.parametrize("errors", [[0.3] * 5, [0, 1e-30, 1e-20, 0, 0], [np.inf] * 5])
def test_equal_or_exact_errors_do_not_differ(errors):
    found = difference(errors, errors[::-1])
    assert (found.p_value, found.a12, found.ratio) == (1, 0.5, 1)


@pytest.mark.parametrize("errors", [[], [1, np.nan], [1, -2]])
def test_what_is_no_error_is_refused(errors):
    with pytest.raises(ValueError, match="none of them negative"):
        difference(errors, [1, 2])


@pytest.mark.slow
@pytest.mark.parametrize("runs", [4, 5, 6, 7, 8, 9])
def test_the_interval_leaves_out_1_exactly_when_p_is_small(runs):
    second = np.arange(1.0, runs + 1)
    for losses in range(runs**2 // 2):  # every value of U
        beaten_by = np.clip(losses - runs * np.arange(runs), 0, runs)
        found = difference(beaten_by + np.linspace(0.1, 0.9, runs), second)
        assert found.significant == (found.interval[1] < 1), losses


def test_with_tied_errors_the_interval_can_only_touch_1_against_p():
    rng = np.random.default_rng(3)
    for runs in rng.integers(4, 14, 100):
        found = difference(rng.integers(0, 3, runs), rng.integers(0, 6, runs))
        low, high = found.interval
        assert not low < 1 < high if found.significant else low <= 1 <= high


@pytest.mark.slow
def test_the_test_and_its_interval_keep_their_stated_rates():
    samples = np.random.default_rng(0).lognormal(size=(300, 2, 10))
    assert sum(difference(a, b).significant for a, b in samples) <= by_chance(300)
    intervals = [difference(3 * a, b).interval for a, b in samples]
    assert 0 < sum(not low <= 3 <= high for low, high in intervals) <= by_chance(300)


@pytest.mark.parametrize("spread", [1, np.geomspace(0.3, 3, 36)[:, None]], ids=["even", "uneven"])
def test_equal_cells_are_all_tied_despite_the_many_comparisons(spread):
    rng = np.random.default_rng(1)
    maps = np.exp(0.2 * spread * rng.normal(size=(400, 36, 10)) + rng.normal(size=(400, 1, 10)))
    assert sum(not rank(errors).tied.all() for errors in maps) <= by_chance(400)


def test_worse_cells_are_told_apart_however_much_the_seeds_differ():
    rng = np.random.default_rng(2)
    errors = np.exp(0.05 * rng.normal(size=(6, 10)) + rng.normal(size=10))
    errors[[1, 4]] *= 1.3
    ranking = rank(errors)
    assert ranking.tied.tolist() == [True, False, True, True, False, True]
    assert 1 < ranking.resolution < 1.3


def test_one_seed_or_one_distinct_cell_ties_everything():
    assert rank(np.array([[1.0], [9.0]])).tied.all()
    assert rank(np.array([[1.0, 2.0]] * 3)).tied.all()


def test_the_typical_error_is_the_geometric_mean():
    assert typical([1, 100]) == pytest.approx(10)


def test_agreement_is_one_when_smoother_means_better():
    assert agreement([1, 2, np.inf, np.nan], [0.9, 0.5, 0.1, 0.7]) == pytest.approx(1)
    assert agreement([3, 2, 1], [0.9, 0.5, 0.1]) == pytest.approx(-1)
    assert agreement([1, 2, 3], [0.5] * 3) is None
