from itertools import islice

import numpy as np
import pytest

from core.fitting.average import Ensemble
from core.fitting.folds import folds_of
from core.fitting.network import Network
from core.fitting.rows import Rows
from core.fitting.smoother import Smoother

A, B = Network.leaf(0), Network.leaf(1)


def ensemble_of(rows, weights):
    folds = list(islice(folds_of(rows, np.random.default_rng(0)), len(weights)))
    for fold, own in zip(folds, weights, strict=True):
        fold.record(Network.node(own, A, B))
    return Ensemble(folds, rows)


def test_poor_networks_give_way_to_the_ridge():
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 200))
    ensemble = ensemble_of(Rows(np.array([a, b]), a * b + a + noise / 10), [np.eye(6)[1]] * 5)
    assert ensemble.shares[2] > 0.95
    assert ensemble.noise == pytest.approx(np.var(noise / 10), rel=0.2)


def test_synthetic_rows_keep_collinear_inputs_collinear():
    a, noise = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    ensemble = ensemble_of(Rows(np.array([a, a + noise / 1000]), a + noise), [np.eye(6)[1]] * 5)
    rows = ensemble.distillation_rows(500, np.random.default_rng(0))
    assert len(rows) == 700
    assert np.abs(np.diff(rows.columns, axis=0)).max() < 0.01


def test_no_lesson_is_set_where_the_networks_disagree():
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 200))
    weights = [[0, 5, 0, 0, 0, quirk] for quirk in (-2, -1, 0, 1, 2)]
    ensemble = ensemble_of(Rows(np.array([a, b]), 5 * a + noise / 10), weights)
    synthetic = ensemble.distillation_rows(500, np.random.default_rng(0)).columns[1, 200:]
    assert len(synthetic) > 50
    assert np.abs(synthetic).max() < 0.35


def test_the_smoother_predicts_held_rows_as_if_it_had_not_seen_them():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 60))
    rows, held = Rows(np.array([a, b]), np.sin(2 * a) + noise / 10), np.arange(10)
    line = Network.node([0, 1, 0, 0, 0, 0], Network.leaf(0), Network.leaf(1))
    swapped = Rows(rows.columns, np.concatenate((rows.y[held][::-1], rows.y[10:])))
    predicted, again = (Smoother(own, [line], 0.02).left_out(held) for own in (rows, swapped))
    np.testing.assert_allclose(predicted, again, atol=1e-6)
    assert rows[held].mse(predicted) < 0.1
