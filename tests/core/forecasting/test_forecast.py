import numpy as np
import pandas as pd
import pytest

from core import forecast
from core.forecasting.differences import Differences
from core.support.refusal import Refusal

T = np.arange(144)
NOISE = np.random.default_rng(0).normal(size=(2, 400))
GROWING = 100 * np.exp(0.01 * T + 0.2 * np.sin(T * np.pi / 6) + 0.02 * NOISE[0, :144])


def one(y, **settings):
    (found,) = forecast(y, generations=2, **settings)
    return found


@pytest.mark.parametrize(
    "differences",
    [
        Differences(True),
        Differences(False, True, 0, level_decay=0.9),
        Differences(False, False, 12, lag_decay=1.0),
        Differences(True, True, 1, level_decay=0.4, lag_decay=0.8),
        Differences(True, True, 12, level_decay=0.55, lag_decay=0.5),
    ],
)
def test_differences_know_no_later_value_and_are_undone(differences):
    w, origins = differences.apply(GROWING), np.array([20, 61, 100])
    assert differences.apply(GROWING[:61]) == pytest.approx(w[:61], nan_ok=True)
    ahead = origins[:, None] + np.arange(30)
    path = differences.unscaled(differences.invert(GROWING, origins, w[ahead]))
    assert path == pytest.approx(GROWING[ahead])


@pytest.mark.slow
def test_trend_season_and_growing_variance_are_continued():
    months = pd.date_range("1949-01", periods=144, freq="ME")
    found = one(pd.Series(GROWING[:120], months[:120], name="sold"), horizon=24)
    actual, naive = GROWING[120:], np.tile(GROWING[108:120], 2)
    assert np.abs(found.values - actual).mean() < 0.3 * np.abs(naive - actual).mean()
    assert (found.period, found.differences.log) == (12, True)
    assert found.dates == list(months[120:].astype(str))
    assert np.all(np.diff(found.high / found.low) > 0)
    assert np.mean((found.low < actual) & (actual < found.high)) > 0.75


@pytest.mark.slow
def test_the_network_wins_on_a_nonlinear_series_and_stays_bounded():
    y = [0.3]
    while len(y) < 205:
        y.append(3.9 * y[-1] * (1 - y[-1]))
    found = one(y[:200], horizon=5)
    assert (found.winner, list(found.weights)) == ("network", ["network"])
    assert found.values == pytest.approx(y[200:], abs=1e-4)
    assert np.ptp(one(y[:200], horizon=200).values) < 1.2


def test_a_baseline_that_wins_is_named_and_used():
    found = one(np.tile([3.0, 9, 4, 1], 6) + np.repeat([0, 0, 5, 5, 5, 5], 4), period=4, horizon=6)
    assert "seasonal naive beats the network" in found.verdict
    assert found.values == pytest.approx([8, 14, 9, 6, 8, 14])


@pytest.mark.slow
@pytest.mark.parametrize(
    "y",
    [
        np.zeros(24),
        np.full(12, 7.0),
        1e-200 * GROWING[:30],
        1e140 * GROWING[:30],
        np.arange(40.0, 0, -1),
        np.exp(np.arange(30.0)),
        (NOISE[0, :40] > 1) * 3.0,
        NOISE[0, :60].cumsum().cumsum(),
    ],
)
def test_as_many_steps_as_the_series_has_stay_finite(y):
    found = one(y, horizon=len(y))
    assert np.isfinite([found.low, found.high]).all()
    assert np.all((found.low <= found.values * (1 + 1e-12)) | (found.low <= found.values))
    assert y.min() < 0 or found.low.min() >= 0


@pytest.mark.slow
def test_another_column_helps_by_its_lags_alone():
    rain = NOISE[0, :200]
    frame = pd.DataFrame({"rain": rain, "other": NOISE[1, :200]})
    frame["flow"] = 20 + 3 * np.roll(rain, 1) + 0.05 * NOISE[1, 200:]
    found = one(frame, horizon=3)
    assert found.series.names == ("flow", "rain")
    assert found.values[0] == pytest.approx(20 + 3 * rain[-1], abs=0.2)
    assert "rain[t−1]" in found.equations


@pytest.mark.parametrize(
    ("y", "settings", "cause"),
    [
        (GROWING[:20], {"period": 12}, "too short for its season of 12 steps: it has 20"),
        (GROWING[:5], {}, "needs 12 values, and the series has 5"),
        (GROWING[:30], {"horizon": 31}, "its own length: 30 steps"),
        (GROWING, {"horizon": 1001}, "horizon"),
        (np.ones((20, 2)), {}, "one value a step"),
        (["a", "b"], {}, "only numbers"),
        ([], {}, "the series has 0"),
    ],
)
def test_a_refusal_names_its_cause(y, settings, cause):
    with pytest.raises(Refusal, match=cause):
        one(y, **settings)
