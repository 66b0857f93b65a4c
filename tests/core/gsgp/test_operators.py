import numpy as np
import pytest

from core.gsgp import Problem, Search, crossover
from core.gsgp.operators import design_mutation


def output_covariance(problem, **options):
    """Of the mutants' outputs, over σ²."""
    search = Search(problem, sigma=0.3, **options)
    steps = (search.offspring(40_000) - search.coefficients) @ problem.matrix.T
    return steps.T @ steps / len(steps) / 0.3**2


@pytest.mark.parametrize(("k", "m"), [(8, 8), (4, 9), (15, 4)])
def test_semantic_output_steps_have_covariance_sigma_squared_g_g_plus(k, m):
    problem = Problem.builtin(k=k, m=m)
    projector = problem.matrix @ np.linalg.pinv(problem.matrix)
    np.testing.assert_allclose(output_covariance(problem), projector, atol=0.03)


@pytest.mark.parametrize("m", [3, 6])
def test_any_output_covariance_is_induced_within_the_column_space(m):
    problem = Problem.builtin(k=6, m=m)
    projector = problem.matrix @ np.linalg.pinv(problem.matrix)
    root = np.random.default_rng(0).normal(size=(6, 4)) / 2
    variances = np.linspace(0.1, 1, 6)
    for given, full in [(root @ root.T, root @ root.T), (variances, np.diag(variances))]:
        measured = output_covariance(problem, covariance=given)
        np.testing.assert_allclose(measured, projector @ full @ projector, atol=0.05)


def test_coefficient_output_steps_have_covariance_g_g_transposed():
    problem = Problem.builtin(k=5, m=3)
    measured = output_covariance(problem, mutation="coefficient")
    np.testing.assert_allclose(measured, problem.matrix @ problem.matrix.T, atol=0.08)


@pytest.mark.parametrize("sequence", ["sobol", "halton"])
def test_the_surrogate_approaches_a_ball_as_k_grows(sequence):
    def distortion(k):
        problems = [Problem.builtin(k=k, m=8, sampling="random", seed=seed) for seed in range(9)]
        return np.median(
            [design_mutation(p, "surrogate", None, sequence).distortion for p in problems]
        )

    assert distortion(8) > 100 > distortion(64) > 1.4 > distortion(1024)


def test_the_surrogate_never_sees_the_samples():
    first, second = (Problem.builtin(k=30, m=4, sampling="random", seed=seed) for seed in (0, 1))
    np.testing.assert_array_equal(
        design_mutation(first, "surrogate").directions,
        design_mutation(second, "surrogate").directions,
    )


def test_a_child_of_crossover_lies_on_its_parents_segment_in_output_space():
    matrix = Problem.builtin(k=20, m=6).matrix
    first, second = np.random.default_rng(0).normal(size=(2, 6))
    child = crossover(first, second, 0.25)
    whole = np.linalg.norm(matrix @ (second - first))
    assert np.linalg.norm(matrix @ (child - first)) == pytest.approx(0.25 * whole)
    assert np.linalg.norm(matrix @ (child - second)) == pytest.approx(0.75 * whole)


def test_crossover_refuses_what_is_not_a_segment():
    with pytest.raises(ValueError, match="one length"):
        crossover([1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="share must be"):
        crossover([1], [2], 1.5)
