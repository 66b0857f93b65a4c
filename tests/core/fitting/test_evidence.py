"""What the fitter concludes from far, few, rare, wrong and copied rows."""

import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from core import Dataset, Run
from core.fitting import fit, outlier_note, report
from core.fitting.blas import one_thread
from core.fitting.folds import FOLDS, folds_of
from core.fitting.outliers import outliers
from core.fitting.rows import Rows, distinct, stratified
from core.model.formula import readable


def noisy(f, share, random):
    return f + share * f.std() * random.normal(size=len(f))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("law", [lambda a, b: 2 + 3 * a, lambda a, b: a * b, lambda a, b: a**3])
def test_a_noisy_law_is_followed_beyond_its_data(law, seed):
    random = np.random.default_rng(seed)
    X = random.uniform(1, 5, (150, 2))
    data = Dataset.from_arrays(X, noisy(law(*X.T), 0.1, random), validation=0.2)
    model = fit(data, generations=10, seed=seed).model
    assert model.predict([[50, 20]]) == pytest.approx([law(50, 20)], rel=0.05)
    assert not model.far_outside([[50, 20]]).any()
    assert not readable(model).validity


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [np.log, np.tanh])
def test_no_network_of_a_heavy_tail_is_followed_beyond_its_data(shape, seed):
    random = np.random.default_rng(seed)
    x = random.lognormal(size=200)
    data = Dataset.from_arrays(x, noisy(shape(x), 0.3, random), validation=0.2)
    found = fit(data, generations=5, seed=seed, formulas=False)
    assert not any(entry.model.law for entry in found.front)
    assert found.model.far_outside([[1e4]]).all()
    assert readable(found.model).validity.startswith("valid for 0.")
    model = fit(data, generations=5, seed=seed).model
    assert not model.law or model.predict([[100]]) == pytest.approx([shape(100)], rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-170, 1e-300, 1e148])
def test_the_targets_unit_changes_nothing(scale):
    random = np.random.default_rng(0)
    X = random.uniform(1, 5, (100, 2))
    y = noisy(1.37 * X.prod(axis=1), 0.1, random)  # A simple constant would be snapped.
    results = []
    for factor in (1, scale):
        data = Dataset.from_arrays(X, factor * y, validation=0.2, test=0.2)
        model = fit(data, generations=5).model
        score = report(model, data).scores["model"]["test"]
        results.append([score.r2, score.rmse / factor, *model.predict(X) / factor])
        assert "x1·x2" in readable(model).text
    np.testing.assert_allclose(*results, rtol=1e-6)


def test_a_rare_level_of_a_large_table_keeps_its_effect():
    random = np.random.default_rng(0)
    X = np.column_stack((random.normal(size=200_000), np.arange(200_000) % 5_000 == 0))
    y = 20 * X[:, 0] + 30 * X[:, 1] + random.normal(0, 8, len(X))
    found = fit(Dataset.from_arrays(X, y, validation=0.2, test=0.2), generations=5)
    assert found.model.predict([[0, 0], [0, 1]]) == pytest.approx([0, 30], abs=4)
    assert not found.outliers


def test_a_sample_holds_every_level_and_the_few_amounts_among_zeros():
    X = np.zeros((100_000, 2))
    X[:, 0], X[:3, 0] = np.arange(len(X)) % 3, 7
    X[-250:, 1] = np.arange(1, 251)
    sample = X[stratified(X, np.arange(len(X)), 1_000)]
    assert np.sum(sample[:, 0] == 7) == 3
    assert np.count_nonzero(sample[:, 1]) >= 40
    assert len(sample) < 1_100


@pytest.mark.parametrize("rows", [3, 4, 7])
def test_a_few_rows_of_noise_seldom_give_a_law(rows):
    tables = np.random.default_rng(0).normal(size=(30, rows, 3))
    models = [fit(Dataset.from_arrays(t[:, 1:], t[:, 0]), generations=1).model for t in tables]
    assert sum(model.n_weights > 1 for model in models) <= 4


def test_a_few_noisy_rows_give_their_line():
    data = Dataset.from_arrays(np.arange(1, 7), [2.1, 2.9, 4.2, 4.9, 6.1, 7.0])
    assert readable(fit(data, generations=1).model).text == "y = 1.053 + 0.9943·x1"


def table(seed, rows=60):
    random = np.random.default_rng(seed)
    X = random.uniform(1, 5, (rows, 3))
    return X, 2 * X[:, 0] + X[:, 1] + random.normal(0, 0.05, rows), random


@pytest.mark.parametrize("seed", range(5))
def test_a_slipped_point_is_found_in_the_target_and_in_an_input(seed):
    X, y, _ = table(seed)
    y[5] *= 10
    X[8, 0] *= 100
    assert outliers(Dataset.from_arrays(X, y)).tolist() == [5, 8]


def test_a_typo_among_the_test_rows_is_named_and_still_counts():
    X, y, _ = table(0)
    y[-1] *= 10
    found = fit(Dataset.from_arrays(X, y, test=0.2, chronological=True), generations=2)
    assert "test scores still count row 61," in outlier_note(found, np.arange(60) + 2)
    assert report(found.model, found.data).scores["model"]["test"].r2 < 0.5


def one_row_of_a_level(X, y, random):
    X[:, 2] = np.arange(len(y)) == 0
    return y + 50 * X[:, 2]


REAL = {
    "a level of one row": one_row_of_a_level,
    "a rise at the edge": lambda X, y, random: y + 50 * np.maximum(X[:, 0] - 4.8, 0),
    "heavy-tailed noise": lambda X, y, random: y + random.standard_t(2, len(y)),
    "a log-normal target": lambda X, y, random: y * random.lognormal(0, 1.5, len(y)),
    "a pole": lambda X, y, random: 1 / (X[:, 0] - 0.99),
}


@pytest.mark.parametrize("case", REAL)
def test_a_real_effect_is_seldom_taken_for_a_typo(case):
    tables = [table(seed) for seed in range(40)]
    found = [outliers(Dataset.from_arrays(t[0], REAL[case](*t))) for t in tables]
    assert sum(len(rows) > 0 for rows in found) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_copies_of_noise_are_not_learnt(seed):
    rows = np.repeat(np.random.default_rng(seed).normal(size=(25, 4)), 8, axis=0)
    model = fit(Dataset.from_arrays(rows[:, 1:], rows[:, 0]), generations=20, seed=seed).model
    assert model.n_weights == 1


def test_trials_that_agree_by_chance_are_not_copies():
    random = np.random.default_rng(0)
    X, y = random.integers(20, size=(500, 1)), random.integers(2, size=500)
    assert len(distinct(X, y)) == 500


def test_a_group_stays_in_one_fold():
    X, y, random = table(0)
    rows = Rows.of(Dataset.from_arrays(X, y, groups=np.arange(60) % 12), np.arange(60))
    for fold, _ in zip(folds_of(rows, random), range(FOLDS), strict=False):
        assert len(fold.validation) >= 10
        assert not set(fold.validation.groups) & set(fold.training.groups)


def test_unrelated_random_walks_seldom_seem_to_beat_the_mean():
    claims = 0
    for walks in np.random.default_rng(0).normal(size=(60, 300, 4)).cumsum(axis=1):
        data = Dataset.from_arrays(walks[:, 1:], walks[:, 0], test=0.2, chronological=True)
        claims += report(Run(data).best.model, data).beats_mean
    assert claims <= 2


def test_the_first_fit_to_end_leaves_the_other_its_blas_limit():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    entered, may_leave = threading.Event(), threading.Event()

    def first():
        with one_thread():
            entered.set()
            may_leave.wait()

    before, thread = threads(), threading.Thread(target=first)
    thread.start()
    entered.wait()
    with one_thread():
        may_leave.set()
        thread.join()
        assert threads() == {1}
    assert threads() == before
