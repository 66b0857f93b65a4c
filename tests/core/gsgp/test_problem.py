import numpy as np
import pytest

from core.data.dataset import Dataset
from core.gsgp import Problem
from core.gsgp.bases import BASES

X = np.linspace(-1, 1, 12)


def test_polynomial_columns_rise_in_degree_on_unscaled_x():
    problem = Problem.polynomial(3 * X + 5, X, degree=3)
    np.testing.assert_allclose(problem.matrix, np.vander(3 * X + 5, 4, increasing=True))
    assert problem.predict([1, 0, 2, 0], [3.0]) == [19.0]


def test_polynomial_in_two_inputs_has_every_monomial():
    assert Problem.polynomial([[2, 3]], [0], degree=2).matrix.tolist() == [[1, 2, 3, 4, 6, 9]]


def test_chebyshev_fourier_and_gaussian_columns():
    def matrix(basis, m):
        return Problem.from_arrays(10 + 4 * X, X, basis=basis, m=m).matrix

    np.testing.assert_allclose(matrix("chebyshev", 5)[:, 4], np.cos(4 * np.arccos(X)), atol=1e-12)
    angle = 2 * np.pi * np.arange(12) / 12
    waves = np.column_stack([np.cos(angle), np.sin(angle), np.cos(2 * angle)])
    np.testing.assert_allclose(matrix("fourier", 12)[:, 1:4], waves, atol=1e-12)
    np.testing.assert_allclose(matrix("gaussian", 4)[:, 0], np.exp(-2 * (X + 1) ** 2))


@pytest.mark.parametrize("basis", BASES)
@pytest.mark.parametrize("inputs", [1, 3])
@pytest.mark.parametrize(("k", "m"), [(1, 1), (4, 9), (9, 9), (60, 9)])
def test_optimum_and_floor_are_those_of_least_squares(basis, inputs, k, m):
    problem = Problem.builtin(k=k, m=m, basis=basis, inputs=inputs, noise=0.1)
    fit = problem.matrix @ np.linalg.lstsq(problem.matrix, problem.y)[0]
    assert problem.rank == min(k, m)
    assert problem.condition == pytest.approx(np.linalg.cond(problem.matrix))
    np.testing.assert_allclose(problem.optimum, fit, atol=1e-8)
    assert problem.floor == pytest.approx(np.linalg.norm(problem.y - fit), abs=1e-8)


def test_twenty_monomials_lose_rank_on_the_unit_interval():
    assert Problem.builtin(k=20, m=20).condition == pytest.approx(3e8, rel=0.2)
    assert Problem.builtin(k=20, m=20, domain=(0, 1)).rank < 20


def test_noise_has_the_size_asked_for_and_follows_the_seed():
    clean, noisy, other = (
        Problem.builtin(k=2000, noise=noise, seed=seed).y
        for noise, seed in [(0, 0), (0.3, 0), (0.3, 1)]
    )
    assert np.std(noisy - clean) == pytest.approx(0.3, rel=0.05)
    assert not np.array_equal(noisy, other)


def test_a_dataset_gives_only_training_rows_scaled_to_the_domain():
    rows = np.arange(40.0)
    data = Dataset.from_arrays(np.column_stack([1e6 + rows, np.ones(40)]), rows, test=0.5)
    problem = Problem.from_dataset(data, k=1000, m=3)
    assert problem.y.tolist() == data.y[data.train].tolist()
    assert (problem.x[:, 0].min(), problem.x[:, 0].max()) == (-1, 1)
    assert problem.rank == 2
    assert Problem.from_dataset(data, k=7, m=3).k == 7


def test_a_problem_keeps_its_own_copy():
    x, y = X.copy(), X.copy()
    problem = Problem.polynomial(x, y, 2)
    x[:] = y[:] = 0
    assert problem.x[0, 0] == problem.y[0] == -1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Problem.polynomial(X, X[1:], 2), "one value for each"),
        (lambda: Problem.polynomial([], [], 2), "x must be k values"),
        (lambda: Problem.polynomial([0, np.nan], [0, 1], 2), "finite"),
        (lambda: Problem.polynomial(X, X, -1), "degree must be"),
        (lambda: Problem.polynomial(X, X, 2.5), "degree must be"),
        (lambda: Problem.polynomial(1e100 * X, X, 9), "overflow"),
        (lambda: Problem.polynomial(np.ones((3, 30)), np.ones(3), 9), "monomials"),
        (lambda: Problem.builtin("sine"), "target must be one of"),
        (lambda: Problem.builtin(basis="spline"), "basis must be one of"),
        (lambda: Problem.builtin(k=0), "k must be"),
        (lambda: Problem.builtin(k=100_000, m=1000), "cells"),
        (lambda: Problem.builtin(domain=(1, 1)), "domain must be"),
        (lambda: Problem.builtin().predict(np.ones(3), X), "10 numbers"),
        (lambda: Problem.builtin().predict(np.ones(10), np.ones((2, 2))), "1 inputs"),
    ],
)
def test_bad_input_is_refused_by_name(build, message):
    with pytest.raises(ValueError, match=message):
        build()
