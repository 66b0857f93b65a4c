from itertools import count, pairwise

import numpy as np
import pytest
from sklearn.datasets import make_friedman1

from core import Dataset, Run
from core.export import export
from core.fitting import budget, fit, front, front_of, report
from core.fitting import pipeline as fitting
from core.model import model_file
from core.model.formula import TYPED, expanded, readable

FRIEDMAN = make_friedman1(300, 6, noise=1, random_state=0)
LAWS = {
    "y = 3 + 2*a*b": lambda a, b, c, d, e: 3 + 2 * a * b,
    "y = a*b + c^2 - d": lambda a, b, c, d, e: a * b + c**2 - d,
}
DRAWS = [
    lambda random, shape: random.uniform(1, 5, shape),
    lambda random, shape: random.normal(size=shape),
    lambda random, shape: random.lognormal(size=shape),
]


def split(X, y, **options):
    return Dataset.from_arrays(X, y, validation=0.2, test=0.2, **options)


def held_out(X, y, rows):
    return Dataset.from_arrays(X, y, test=1 - rows / len(y))


def r2_on_test(model, data, who="model"):
    return report(model, data).scores[who]["test"].r2


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("law", LAWS)
def test_a_noise_free_law_comes_back_as_exactly_its_terms(law, seed):
    X = DRAWS[seed % 3](np.random.default_rng(seed), (200, 5))
    data = Dataset.from_arrays(X, LAWS[law](*X.T), names="abcde", validation=0.2 * (seed % 2))
    assert expanded(fit(data, generations=20, seed=seed).model, digits=9).written(TYPED) == law


def test_a_noisy_law_keeps_its_terms():
    random = np.random.default_rng(0)
    X = random.uniform(1, 5, (300, 4))
    y = 3 + 2 * X[:, 0] * X[:, 1] + random.normal(0, 0.2, 300)
    model = fit(Dataset.from_arrays(X, y, names="abcd"), generations=10).model
    assert expanded(model, digits=1).written(TYPED) == "y = 3 + 2*a*b"


def test_a_law_is_found_among_many_inputs():
    X = np.random.default_rng(0).normal(size=(300, 60))
    model = fit(Dataset.from_arrays(X, X[:, 40] * X[:, 51] - X[:, 7]), generations=20).model
    assert expanded(model, digits=9).written(TYPED) == "y = -x8 + x41*x52"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_is_no_better_than_the_mean(seed):
    table = np.random.default_rng(seed).normal(size=(200, 6))
    data = split(table[:, 1:], table[:, 0])
    model = fit(data, generations=30, seed=seed).model
    assert model.n_weights == 1
    assert not model.predict_with_flags(100 * data.X)[1].any()
    assert "no better than the mean" in report(model, data).verdict


def test_the_front_runs_from_the_mean_to_lower_validation_error():
    data = split(*FRIEDMAN)
    found, (X, y) = fit(data, generations=8), data.part("validation")
    assert found.front[0].n_weights == 1
    assert sum(entry.n_weights < 15 for entry in found.front) > 3
    for smaller, larger in pairwise(found.front):
        assert smaller.n_weights < larger.n_weights <= 150
        assert larger.validation_mse == pytest.approx(np.mean((larger.model.predict(X) - y) ** 2))
        assert not larger.model.predict_with_flags(data.part("train")[0])[1].any()
    errors = [entry.validation_error for entry in found.front[found.pick :]]
    assert errors == sorted(errors, reverse=True)
    assert (found.generations, found.model.guard) == (8, True)
    assert r2_on_test(found.model, data) > 0.88


@pytest.mark.parametrize(
    "shape",
    [
        lambda a, b, c: a**2 / b + 2 * np.abs(c - 2) + np.maximum(a, c),
        lambda a, b, c: np.tanh(4 * (a - b)) + np.abs(c * a - 4) / 3,
    ],
)
def test_the_short_table_steps_evenly_to_the_pick_and_each_row_can_be_saved(shape):
    X = np.random.default_rng(0).uniform(1, 3, (300, 3))
    found = fit(split(X, shape(*X.T)), generations=6)
    sizes = [row.n_weights for row in found.table(most=4) if row.row <= found.pick + 1]
    assert sizes[-1] > 30
    assert all(b <= 2.2 * a + 2 for a, b in pairwise(sizes))
    for entry in found.front:
        saved = model_file.from_json(model_file.to_json(entry.model))[0]
        exec(export(saved, "python"), module := {})
        np.testing.assert_allclose(module["predict"](X), entry.model.predict(X), atol=1e-9)


def test_a_gap_is_filled_by_a_worse_model_which_a_size_limit_does_not_pick():
    def entry(size, error):
        return type("Entry", (), {"n_weights": size, "validation_error": error})

    undominated = [entry(1, 1.0), entry(4, 0.2), entry(17, 0.1)]
    others = [entry(5, 0.21), entry(8, 0.4), entry(8, 0.3), entry(15, 0.22)]
    filled, pick = front.without_gaps(undominated, 2, others)
    assert (filled, pick) == ((*undominated[:2], others[2], undominated[2]), 3)
    assert fitting.Fit(filled, pick, 0, False, None, ()).choose(max_weights=10) == 1


def test_a_network_takes_the_logarithm_of_a_long_tail_and_counts_its_constants():
    random = np.random.default_rng(0)
    X = np.column_stack((random.lognormal(0, 2, 1500), random.uniform(-2, 2, 1500)))
    y = np.abs(np.log(X[:, 0])) * np.abs(X[:, 1]) + random.normal(0, 0.1, len(X))
    data = held_out(X, y, 500)
    derived, plain = (fit(data, generations=4, formulas=own).model for own in (True, False))
    assert "ln(x1)" in readable(derived).text
    assert derived.n_weights > derived.network.n_weights
    assert r2_on_test(derived, data) > max(0.9, r2_on_test(plain, data))


def test_a_model_that_validation_rejects_is_not_kept():
    X, y = FRIEDMAN
    turned = np.where(np.arange(300) < 240, y, 2 * y.mean() - y)
    data = Dataset.from_arrays(X, turned, validation=0.2, chronological=True)
    assert fit(data, generations=3).model.n_weights == 1
    assert front_of(Run(data)).model.n_weights == 1


@pytest.mark.slow
def test_a_small_noisy_table_does_as_well_as_the_ridge_on_its_own_ground():
    random = np.random.default_rng(0)
    X = random.normal(size=(2150, 5))
    f = X.sum(axis=1) + 0.4 * ((X @ random.normal(size=(5, 5))) * X).sum(axis=1)
    data = held_out(X, f + 0.7 * f.std() * random.normal(size=len(f)), 150)
    model = fit(data, generations=50, guard=False).model  # The ridge has no guard either.
    assert r2_on_test(model, data) > r2_on_test(model, data, "quadratic") - 0.02


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_log_normal_inputs_cause_no_blow_up(seed):
    random = np.random.default_rng(seed)
    X = random.lognormal(size=(2300, 4))
    y = np.log(X[:, 0]) + np.tanh(X[:, 1] * X[:, 2]) + random.normal(0, 0.2, len(X))
    data = held_out(X, y, 300)
    assert r2_on_test(fit(data, generations=8, seed=seed).model, data) > 0.7


def test_rows_outside_a_large_tables_sample_do_not_widen_the_guard(monkeypatch):
    monkeypatch.setattr("core.fitting.rows._LAST_ROWS", 300)
    X = np.random.default_rng(0).lognormal(0, 1.5, (30_000, 2))
    data = held_out(X, np.log(X).sum(axis=1), 20_000)
    assert r2_on_test(fit(data, generations=6).model, data) > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1], [2]], [1, 3]),
        (np.arange(6.0), np.arange(6.0) ** 3),
        (FRIEDMAN[0], np.full(300, 4.0)),
        (np.ones((50, 3)), FRIEDMAN[1][:50]),
        (np.repeat(FRIEDMAN[0][:, :2] > 0.5, 2, axis=1), FRIEDMAN[1]),
        (FRIEDMAN[0] * 1e-140, FRIEDMAN[1] * 1e140),
        (np.random.default_rng(0).normal(size=(12, 400)), np.arange(12)),
        (FRIEDMAN[0][:40], np.arange(40) == 3),
    ],
)
def test_odd_tables_give_a_finite_model_no_worse_than_the_mean(X, y):
    data = Dataset.from_arrays(X, y)
    errors = fit(data, generations=25).model.predict(data.X) - data.y
    assert np.mean(errors**2) <= data.y.var() * (1 + 1e-9)


@pytest.mark.slow
def test_the_time_limit_ends_the_search(monkeypatch):
    fitting.warm_up()
    ticks = count()
    monkeypatch.setattr(budget, "clock", lambda: next(ticks) / 100)
    shares = []
    found = fit(split(*FRIEDMAN), max_time=3, generations=10**6, progress=shares.append)
    assert 2 < next(ticks) / 100 < 3.1
    assert [now.share for now in shares] == sorted(now.share for now in shares)
    assert not found.interrupted


@pytest.mark.slow
@pytest.mark.parametrize("steps", [1, 12, 60])
def test_an_interruption_keeps_the_best_so_far(steps):
    data, seen = split(*FRIEDMAN), []

    def progress(now):
        seen.append(now)
        if len(seen) == steps:
            raise KeyboardInterrupt

    found = fit(data, generations=1000, progress=progress)
    assert (found.interrupted, len(seen)) == (True, steps)
    assert found.front[-1].validation_r2 > max(0.5, seen[-1].validation_r2 - 0.02)


def test_an_interruption_after_the_search_keeps_its_model(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    fitting.warm_up()
    monkeypatch.setattr(front, "pruned", interrupt)
    found = fit(split(*FRIEDMAN), generations=3)
    assert found.interrupted
    assert found.front[found.pick].validation_r2 > 0.7


def test_the_front_of_a_run_improves_on_it_and_leaves_it_alone():
    run = Run(split(*FRIEDMAN))
    run.step(20)
    before, (X, y) = run.best, run.data.part("validation")
    found = front_of(run, max_time=60, guard=False)
    assert found.front[found.pick].validation_mse < np.mean((before.predict(X) - y) ** 2)
    assert (run.best, found.generations, found.model.guard) == (before, 20, False)


@pytest.mark.parametrize(
    "options", [{"max_time": 0}, {"max_time": np.nan}, {"generations": 0}, {"seed": -1}]
)
def test_a_bad_limit_is_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fit(split(*FRIEDMAN), **options)
