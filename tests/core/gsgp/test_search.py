import numpy as np
import pytest

from core.gsgp import Problem, Search
from core.gsgp.operators import design_mutation


def reference(problem, mutation, seed, sigma, evaluations, period, size=1):
    """The slides' algorithm in NumPy. It selects on the training error, not on the distance."""
    rng, directions = np.random.default_rng(seed), design_mutation(problem, mutation).directions
    members, wins = [np.zeros(problem.m)] * size, 0

    def error(coefficients):
        return np.sum((problem.matrix @ coefficients - problem.y) ** 2)

    for evaluation in range(1, evaluations + 1):
        first = second = child = members[0]
        if size > 1:
            index = int(rng.random() * size)
            first = members[index]
            second = members[(index + 1 + int(rng.random() * (size - 1))) % size]
            child = first + rng.random() * (second - first)
        child = child + sigma * rng.standard_normal(len(directions)) @ directions
        wins += error(child) < min(error(first), error(second))
        members = sorted([*members, child], key=error)[:size]
        if evaluation % period == 0:
            sigma, wins = sigma * 0.817 ** np.sign(period - 5 * wins), 0
    return members, sigma


@pytest.mark.parametrize("mutation", ["semantic", "coefficient", "surrogate"])
@pytest.mark.parametrize(
    ("period", "every", "size"), [("rank", 5, 1), ("samples", 12, 1), ("rank", 5, 4)]
)
def test_the_kernel_agrees_with_the_reference(mutation, period, every, size):
    problem = Problem.builtin(k=12, m=5, noise=0.1)
    search = Search(problem, mutation, 3, sigma=0.5, period=period, population=size)
    search.step(240)
    members, sigma = reference(problem, mutation, 3, 0.5, 240, every, size)
    np.testing.assert_allclose(search.population, members, rtol=1e-8)
    assert search.sigma == pytest.approx(sigma)


@pytest.mark.parametrize("population", [1, 5])
def test_a_seed_gives_the_same_bits_however_it_is_stepped_or_watched(population):
    problem = Problem.builtin()
    bulk, single, other = (Search(problem, seed=seed, population=population) for seed in (1, 1, 2))
    bulk.step(300)
    other.step(300)
    for _ in range(300):
        single.step()
        single.offspring(3)
        single.coefficients[:] = 0
    assert single.evaluations == 300
    assert single.coefficients.tolist() == bulk.coefficients.tolist() != other.coefficients.tolist()


@pytest.mark.parametrize(("k", "m"), [(10, 10), (20, 20), (1000, 6)])
def test_a_millionfold_cut_takes_at_most_ten_r_log_evaluations(k, m):
    x = np.linspace(-1, 1, k)
    y = np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.1, k)
    matrix = np.vander(x, m, increasing=True)
    fit = matrix @ np.linalg.lstsq(matrix, y)[0]
    problem, needed = Problem.polynomial(x, y, degree=m - 1), []
    for seed in range(15):
        search = Search(problem, seed=seed)
        while np.linalg.norm(matrix @ search.coefficients - fit) > 1e-6 * np.linalg.norm(fit):
            search.step(m)
            assert search.evaluations < 20_000
        needed.append(search.evaluations)
    assert np.median(needed) <= 10 * m * np.log(1e6)


def test_run_stops_at_the_very_evaluation_that_reaches_epsilon():
    problem = Problem.builtin(k=40, m=6, noise=0.1)
    search, before = Search(problem, epsilon=1e-3), Search(problem)
    goal = 1e-3 * search.distance
    assert "Reached" in search.run()
    before.step(search.evaluations - 1)
    assert search.reached_at == search.evaluations
    assert search.distance <= goal < before.distance
    error = np.linalg.norm(search.outputs - problem.y)
    assert error == pytest.approx(np.hypot(search.distance, problem.floor), rel=1e-12)


def test_coefficient_mutation_and_fixed_sigma_do_not_finish():
    for options in ({"mutation": "coefficient"}, {"adapt": False}):
        search = Search(Problem.builtin(), **options)
        search.run(50_000)
        assert (search.reached_at, search.evaluations) == (None, 50_000)


def test_a_population_reaches_epsilon_and_stays_ranked():
    problem = Problem.builtin()
    search = Search(problem, population=8)
    search.run(5000)
    distances = np.linalg.norm(search.population @ problem.matrix.T - problem.optimum, axis=1)
    assert search.reached_at is not None
    assert (np.diff(distances) > 0).all()


@pytest.mark.parametrize(
    ("problem", "epsilon", "words"),
    [
        (Problem.builtin(k=20, m=20, domain=(0, 1), noise=0.1), 1e-9, ["Stalled", "lost rank"]),
        (Problem.builtin(k=50, m=50, noise=0.1), 1e-9, ["Stalled", "condition number"]),
        (Problem.builtin(), 0.0, ["Stalled", "rounding"]),
        (Problem.polynomial([1, 1, 1, 2], [0, 1, 2, 3], 3), 1e-6, ["Reached", "lost rank", "1.41"]),
        (Problem.polynomial([0, 0, 0], [1, 2, 3], 2), 1e-6, ["Reached", "rank 1"]),
        (Problem.polynomial([1, 2, 3], [0, 0, 0], 2), 1e-6, ["after 0 evaluations"]),
        (Problem.polynomial([1, 2, 3], [1e150, -1e150, 0], 2), 1e-6, ["Reached"]),
        (Problem.polynomial([1, 2, 3], [1e-200, -1e-200, 0], 2), 1e-6, ["Reached"]),
    ],
)
def test_a_degenerate_problem_ends_with_an_explanation(problem, epsilon, words):
    search = Search(problem, epsilon=epsilon)
    explanation = search.run()
    assert all(word in explanation for word in words), explanation
    assert search.evaluations < 50_000
    search.step(20_000)
    assert np.isfinite([search.distance, search.sigma, *search.coefficients]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mutation": "gaussian"}, "mutation must be one of"),
        ({"seed": -1}, "seed must be"),
        ({"c": 0.5}, "c must be"),
        ({"sigma": 0}, "sigma must be"),
        ({"epsilon": np.nan}, "epsilon must be"),
        ({"population": 0}, "population must be"),
        ({"sequence": "grid"}, "sequence must be"),
        ({"covariance": np.eye(3)}, "10 variances"),
        ({"covariance": -np.eye(10)}, "positive semi-definite"),
        ({"covariance": np.triu(np.ones((10, 10)))}, "symmetric"),
        ({"covariance": np.zeros(10)}, "cannot move"),
        ({"covariance": np.ones(10), "mutation": "coefficient"}, "only to the semantic"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        Search(Problem.builtin(), **options)
