import numpy as np
import pytest

from core.gsgp import Problem, Search, sphere_bound, sphere_rate

TABLE = {
    1: 0.4838,
    2: 0.3691,
    3: 0.3141,
    5: 0.2647,
    10: 0.2306,
    20: 0.2158,
    50: 0.2076,
    100: 0.2050,
}


@pytest.mark.parametrize(("r", "expected"), TABLE.items())
def test_rate_matches_the_table(r, expected):
    assert r * sphere_rate(r) == pytest.approx(expected, abs=1e-4)


def test_rate_tends_to_rechenbergs_constant():
    assert 2000 * sphere_rate(2000) == pytest.approx(0.202, abs=1e-3)


def test_rate_matches_a_simulation_of_its_definition():
    z = np.random.default_rng(0).standard_normal((200_000, 4))
    gains = [
        np.maximum(0, -np.log(np.linalg.norm(np.eye(4)[0] + sigma * z, axis=1))).mean()
        for sigma in np.linspace(0.2, 0.5, 7)
    ]
    assert sphere_rate(4) == pytest.approx(max(gains), rel=0.02)


@pytest.mark.parametrize("r", [0, -1, 2.5, 10**9, "3"])
def test_rate_refuses_what_is_no_dimension(r):
    with pytest.raises(ValueError, match="r must be"):
        sphere_rate(r)


def log_distances(problem, mutation, seeds, times):
    """ln(d/d₀) for each seed and time, from outputs recomputed from the coefficients."""
    logs = np.empty((len(seeds), len(times)))
    for row, seed in enumerate(seeds):
        search = Search(problem, mutation, seed)
        for column, time in enumerate(times):
            search.step(time - search.evaluations)
            gap = problem.matrix @ search.coefficients - problem.optimum
            logs[row, column] = np.log(np.linalg.norm(gap) / np.linalg.norm(problem.optimum))
    return logs


@pytest.mark.parametrize(("k", "m"), [(10, 10), (200, 6), (3, 8)])
def test_the_mean_over_seeds_respects_the_bound_and_stays_near_it(k, m):
    problem = Problem.builtin(k=k, m=m, noise=0.1)
    times = problem.rank * np.array([10, 30, 100])
    mean = log_distances(problem, "semantic", range(200), times).mean(axis=0)
    bound = np.log(sphere_bound(problem.rank, times))
    assert (bound < mean).all()
    assert (mean < 0.3 * bound).all()


@pytest.mark.slow
@pytest.mark.parametrize(("k", "m"), [(10, 10), (200, 6)])
def test_semantic_search_has_the_rate_of_the_true_sphere(k, m):
    problem = Problem.builtin(k=k, m=m, noise=0.1)
    times = [80 * problem.rank]
    sphere = log_distances(Problem.sphere(problem.rank), "coefficient", range(2000), times)

    def standard_errors_apart(mutation):
        logs = log_distances(problem, mutation, range(2000, 4000), times)
        return abs(logs.mean() - sphere.mean()) / np.sqrt((logs.var() + sphere.var()) / 2000)

    assert standard_errors_apart("semantic") < 3
    assert standard_errors_apart("coefficient") > 30
