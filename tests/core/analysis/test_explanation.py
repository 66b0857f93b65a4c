import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.analysis.explanation import importances, partial_dependence
from core.evolve.evaluator import Evaluator

X = np.random.default_rng(0).uniform(-1, 1, (5000, 4))


def fitted(text, X, y):
    return Evaluator(Dataset.from_arrays(X, y)).model(Tree.parse(text), Settings(ridge=0))


def test_importance_in_a_sum_is_twice_the_share_of_variance():
    y, before = X[:, 0] + 3 * X[:, 2], X.copy()
    found = importances(fitted("p2(p2(x1,x3),x4)", X, y), X, y)
    assert [item.column for item in found] == [2, 0, 3]
    assert [item.loss for item in found] == pytest.approx([1.8, 0.2, 0], rel=0.08, abs=1e-9)
    assert 0 < found[0].spread < 0.1
    assert np.array_equal(X, before)


def test_importance_on_one_row_is_zero():
    model = fitted("p2(x1,x2)", X, X[:, 0])
    assert [item.loss for item in importances(model, X[:1], X[:1, 0])] == [0, 0]


def test_partial_dependence_is_the_curve_in_the_users_units():
    inputs = X[:200] * [10, 1, 1, 1] + 5
    model = fitted("p9(x1,x2)", inputs, inputs[:, 0] ** 2 + 2 * inputs[:, 1])
    found = partial_dependence(model, inputs, 0)
    assert found.mean == pytest.approx(found.grid**2 + 2 * inputs[:, 1].mean())
    assert found.high == pytest.approx(found.grid**2 + 2 * np.quantile(inputs[:, 1], 0.9))
    assert inputs[:, 0].min() < found.grid[0] < found.grid[-1] < inputs[:, 0].max()


def test_an_indicator_is_held_only_at_its_two_values():
    inputs = np.column_stack((X[:, 0] > 0, X[:, 1]))
    found = partial_dependence(fitted("p2(x1,x2)", inputs, inputs @ [7, 1]), inputs, 0)
    assert found.grid.tolist() == [0, 1]
    assert np.diff(found.mean) == pytest.approx([7])
