from itertools import islice

import numpy as np
import pytest

from core.fitting.committee import Committee
from core.fitting.folds import folds_of
from core.fitting.network import Network
from core.fitting.rows import Rows

A, B = Network.leaf(0), Network.leaf(1)


def committee_of(rows, weights):
    folds = list(islice(folds_of(rows, np.random.default_rng(0)), len(weights)))
    for fold, own in zip(folds, weights, strict=True):
        fold.record(Network.node(own, A, B))
    return Committee(folds, rows)


def test_poor_networks_give_way_to_the_ridge():
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 200))
    committee = committee_of(Rows(np.array([a, b]), a * b + a + noise / 10), [np.eye(6)[1]] * 5)
    assert committee.shares[2] > 0.95
    assert committee.noise == pytest.approx(np.var(noise / 10), rel=0.2)


def test_no_lesson_is_set_where_the_table_says_nothing():
    a, noise = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    # With two equal columns, these networks agree on every real row and nowhere else.
    weights = [[0, 1 + quirk, -quirk, 0, 0, 0] for quirk in (-20, -10, 0, 10, 20)]
    committee = committee_of(Rows(np.array([a, a]), a + noise / 10), weights)
    lessons = committee.lessons(500, np.random.default_rng(0))
    assert len(lessons) > 200
    assert np.abs(np.diff(lessons.columns, axis=0)).max() < 0.02
