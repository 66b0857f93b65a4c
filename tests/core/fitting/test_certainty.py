"""Intervals, cross-validation, standard errors, weights and verdicts."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import curve_fit

from core import Dataset
from core.fitting import cross_validation, fit, report, starvation
from core.fitting.baselines import DEGREES, baseline, baseline_model
from core.fitting.budget import Budget, timed_by
from core.fitting.choice import choose
from core.fitting.cross_validation import cross_validate
from core.fitting.standard_errors import standard_errors
from core.model import model_file
from core.model.calibration import Calibration
from core.model.expression import Power, Product, Sum
from core.model.model import Model


def plane(rows, noise=0.3, seed=0, **more):
    random = np.random.default_rng(seed)
    X = random.uniform(1, 5, (rows, 3))
    y = 2 + 3 * X[:, 0] - X[:, 1] + noise * random.normal(size=rows)
    return Dataset.from_arrays(X, y, **{"validation": 0.2, "test": 0.2} | more)


def calibration(errors):
    return Calibration.of((np.zeros(1), np.zeros(1)), (errors, np.zeros(len(errors))))


def test_the_interval_is_the_conformal_order_statistic():
    assert calibration(np.arange(19.0, 0, -1)).half_widths(np.zeros(1), 0.9) == [18]
    assert calibration(np.arange(1.0, 21)).half_widths(np.zeros(1), 0.9) == [19]
    assert calibration(np.arange(1.0, 10_000)).half_widths(np.zeros(1), 0.9) == [9_000]
    with pytest.raises(ValueError, match="90% needs 9 held-out rows, and this model had 8"):
        calibration(np.arange(8.0)).half_widths(np.zeros(1), 0.9)
    with pytest.raises(ValueError, match="between 0 and 1"):
        calibration(np.arange(8.0)).half_widths(np.zeros(1), 90)


@pytest.mark.parametrize("noise", [np.sqrt, np.abs])
def test_intervals_widen_with_the_noise_and_cover_both_ends(noise):
    random = np.random.default_rng(0)
    predicted = 10 ** random.uniform(0, 4, (3, 4_000))
    actual = predicted + 0.1 * noise(predicted) * random.normal(size=predicted.shape)
    found = Calibration.of((actual[0], predicted[0]), (actual[1], predicted[1]))
    within = np.abs(actual[2] - predicted[2]) <= found.half_widths(predicted[2], 0.9)
    for rows in (predicted[2] < 10, predicted[2] > 1_000):
        assert within[rows].mean() == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize(
    "damage", [{"scores": []}, {"scores": [2, 1]}, {"spreads": [0]}, {"knots": [1, 2]}]
)
def test_a_model_file_keeps_its_intervals_and_a_damaged_one_is_refused(damage):
    model = replace(baseline_model(plane(30), "linear"), calibration=calibration(np.arange(19.0)))
    saved = json.loads(text := model_file.to_json(model))
    assert model_file.from_json(text)[0].interval(np.ones(1), 0.9) == ([-16], [18])
    with pytest.raises(ValueError, match="damaged"):
        model_file.from_json(json.dumps(saved | {"calibration": saved["calibration"] | damage}))


@pytest.mark.parametrize("kind", ["rows", "groups", "series"])
def test_no_fold_sees_its_own_rows_or_their_groups_or_their_future(kind):
    data = plane(60, chronological=True, groups=np.arange(60) // 3 if kind == "groups" else None)
    data = replace(data, time=np.arange(60.0)) if kind == "series" else data
    splits = list(cross_validation._splits(data, np.zeros(0, int), 0))
    tested = np.concatenate([data.test, *(split.test for split in splits)])
    assert sorted(tested) == list(range(24 if kind == "series" else 0, 60))
    labels = np.arange(60) // (3 if kind == "groups" else 1)
    for split in splits:
        parts = [set(labels[rows]) for rows in (split.train, split.validation, split.test)]
        assert all(parts) and sum(map(len, parts)) == len(set().union(*parts))
        assert kind != "series" or max(parts[0]) < min(parts[1]) <= max(parts[1]) < min(parts[2])


@pytest.mark.slow
def test_cross_validation_scores_every_row_and_finds_nothing_in_noise():
    for noise, explained in ((0.3, True), (1e3, False)):
        found = fit(plane(50, noise), generations=2)
        choice = choose(found, found.pick, cross_validate(found, generations=2))
        held, scores = choice.held_out, choice.report()
        y, own = found.data.y[held.rows], scores.cross_validation["model"]
        assert own.r2 == pytest.approx(1 - np.mean((y - held.predicted["model"]) ** 2) / y.var())
        assert own.r2_sd > 0 and len(choice.model.calibration.scores) == 50
        assert (own.r2 > 0.98, scores.beats_mean, not scores.warns) == (explained,) * 3
        assert "Cross-validated on 50 rows" in scores.verdict


def test_equals_are_seldom_called_better_or_worse_and_a_negative_r2_is_a_warning():
    claims = 0
    for seed in range(40):
        data = plane(100, seed=seed)
        scores = report(baseline_model(replace(data, train=data.train[1:]), "linear"), data)
        claims += "cannot be told from the linear" not in scores.verdict
    assert claims <= 4
    wrong = report(baseline_model(replace(data, y=-data.y), "linear"), data)
    assert wrong.verdict.startswith("Warning: R² on the 20 test rows is negative") and wrong.warns
    assert wrong.winner in DEGREES


@pytest.mark.parametrize("who", DEGREES)
def test_a_baseline_becomes_a_model_that_predicts_the_same(who):
    data, site = plane(80), np.eye(3)[np.arange(80) % 3]
    X, names = np.hstack((data.X * [1, 1e-9, 1] + [0, 0, 2e6], site)), [*"abc", "s=x", "s=y", "s=z"]
    data = Dataset.from_arrays(X, data.y + site[:, 0] * X[:, 0], names=names)
    model = model_file.from_json(model_file.to_json(baseline_model(data, who)))[0]
    X = data.part("train")[0]
    np.testing.assert_allclose(model.predict(X), baseline(data, DEGREES[who]).predict(data, X))


@pytest.mark.parametrize("noise", ["constant", "relative", "weighted"])
def test_standard_errors_agree_with_scipy(noise):
    random = np.random.default_rng(0)
    x = random.uniform(1e-9, 9e-9, 200)
    truth = 3e8 * x**1.7
    sigma = {"constant": np.full(200, truth.std()), "relative": truth, "weighted": x * 100}[noise]
    y = truth + 0.01 * sigma * random.normal(size=200)
    values, covariance = curve_fit(lambda x, a, b: a * x**b, x, y, (3e8, 1.7), sigma)
    data = Dataset.from_arrays(x, y, weights=sigma**-2 if noise == "weighted" else None)
    law = Sum((Product(values[0], (Power(0, values[1], free=True),)),))
    found = standard_errors(Model.from_expression(law, data), data)
    assert [constant.role for constant in found] == ["coefficient", "exponent"]
    errors = [constant.standard_error for constant in found]
    np.testing.assert_allclose(errors, np.diag(covariance) ** 0.5, rtol=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [lambda a, b: 2 * a + b, lambda a, b: np.tanh(a - b) + a / b])
def test_rows_of_little_weight_hardly_move_a_fit(shape):
    X = np.random.default_rng(0).uniform(1, 3, (300, 2))
    truth, wrong = shape(*X.T), np.arange(300) % 2 == 0
    data = Dataset.from_arrays(X, truth + wrong, weights=np.where(wrong, 1e-4, 1))
    assert np.abs(fit(data, generations=4).model.predict(X) - truth).mean() < 0.05


@pytest.mark.parametrize(
    "wall, cpu, limit, told", [(2, 0.5, 2, True), (2, 1.9, 2, False), (2, 0.5, np.inf, False)]
)
def test_a_starved_search_says_so(monkeypatch, wall, cpu, limit, told):
    class Clocks:
        perf_counter, thread_time = iter([0, wall]).__next__, iter([0, cpu]).__next__

    monkeypatch.setattr(starvation, "time", Clocks)
    assert ("0.5 s of processor time out of 2 s" in starvation.Stopwatch().note(limit)) == told


@pytest.mark.parametrize("share, seconds, told", [(1, 2, False), (0.4, 5, False), (0.1, 6, True)])
def test_a_patient_search_makes_up_for_its_waits(monkeypatch, share, seconds, told):
    class Clocks:
        now = 0.0
        perf_counter, thread_time = (lambda: Clocks.now), (lambda: share * Clocks.now)

    monkeypatch.setattr(starvation, "time", Clocks)
    stopwatch = starvation.Stopwatch(patience=3)
    with timed_by(stopwatch.elapsed):
        budget = Budget(2, None)
        while not budget.late():
            Clocks.now += 0.25
    assert (Clocks.now, bool(stopwatch.note(2))) == (seconds, told)
