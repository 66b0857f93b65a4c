from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.landscape import walks
from core.analysis.landscape.autocorrelation import autocorrelation, correlation_length, length_of
from core.analysis.landscape.moves import fitness_distance, shares, single_moves, verdicts
from core.data.problems import ProblemChoice
from core.evolve import operators
from core.evolve.evaluator import unscored
from core.evolve.generation import Generation
from core.model.distance import pair_distances
from core.model.tree import FIGURE_2_1, pack
from core.plugins import MUTATIONS


def ar1(phi, count, steps, seed):
    series = np.random.default_rng(seed).standard_normal((count, steps + 1))
    for step in range(1, steps + 1):
        series[:, step] = phi * series[:, step - 1] + np.sqrt(1 - phi**2) * series[:, step]
    return series


class DistanceEvaluator:
    """A landscape whose fitness is the tree distance to `goal`."""

    data = SimpleNamespace(n_inputs=16)

    def __init__(self, goal):
        self.goal = goal

    def evaluate(self, genes, members, settings):
        both = np.concatenate((pack([self.goal], genes.shape[1]), genes))
        members["fitness"] = pair_distances(both, 0, 1 + np.arange(len(genes)))


def distance_landscape(goal, settings):
    genes = operators.create(settings.population, settings, 16, seed=0)
    genes[0] = pack([goal], genes.shape[1])
    evaluator, members = DistanceEvaluator(goal), unscored(genes)
    evaluator.evaluate(genes, members, settings)
    order = np.argsort(members["fitness"])
    return Generation(0, 0, settings, genes[order], members[order], np.zeros(0), order, evaluator)


@pytest.fixture(scope="module")
def run():
    run = Run(
        Dataset.builtin(ProblemChoice(problem="friedman", rows=200)),
        Settings(population=60),
        seed=0,
    )
    run.step(10)
    return run


@pytest.mark.parametrize("phi", [-0.5, 0.0, 0.6, 0.95])
def test_ar1_has_rho_phi_to_the_lag(phi):
    found = autocorrelation(ar1(phi, 2000, 16, seed=0), lags=8)
    assert found.rho == pytest.approx(phi ** np.arange(9), abs=0.03)
    if phi:
        assert found.length == pytest.approx(-1 / np.log(abs(phi)), rel=0.05)
    else:
        assert found.length_band[0] == 0


def test_the_band_holds_the_truth_about_95_times_in_100():
    bands = [autocorrelation(ar1(0.8, 128, 16, seed), 1, seed).length_band for seed in range(200)]
    assert 0.9 <= np.mean([low <= length_of(0.8) <= high for low, high in bands]) <= 0.99


def test_drift_and_missing_steps_do_not_count_as_correlation():
    series = ar1(0.5, 2000, 16, seed=1) + 3 * np.arange(17)
    series[::3, 9:], series[1::7, 4] = np.nan, np.inf
    assert autocorrelation(series, 3).rho == pytest.approx(0.5 ** np.arange(4), abs=0.03)


def test_flat_fitness_has_no_autocorrelation():
    assert np.isnan(autocorrelation(np.full((7, 5), 0.1), 2).length)


@pytest.mark.parametrize(
    ("mutation", "mu", "per_change", "rho"),
    [
        # At size 3 the distance counts the wrong alleles, each a Markov chain on 16 values.
        ("replacement", 1.0, False, 1 - 0.2 * 16 / 15),
        ("replacement", 0.5 / 9, False, 1 - 0.5 * 0.2 * 16 / 15),
        ("uniform", 1.0, False, 0.0),
        # Half of all edits are inserts, which the size cap rejects.
        ("context", 1.0, False, 1 - 0.5 / 3 * 16 / 15),
        ("context", 0.0, True, 1 - 1 / 3 * 16 / 15),
    ],
)
def test_real_operators_on_the_distance_landscape(mutation, mu, per_change, rho):
    settings = Settings(population=4000, max_size=3, mutation=mutation, mu=mu, replacement_rate=0.2)
    landscape = distance_landscape(Tree.parse("p1(x1,x2)"), settings)
    series = walks.walk_fitness(
        landscape, settings, 0, walks.MUTATION, per_change=per_change, walks=4000
    )
    assert autocorrelation(series, 3).rho == pytest.approx(rho ** np.arange(4), abs=0.025)


def test_fitness_that_is_the_distance_correlates_with_it_fully():
    landscape = distance_landscape(FIGURE_2_1, Settings(population=3000))
    found = fitness_distance(landscape)
    assert np.array_equal(found.distance, found.fitness)
    assert found.correlation == pytest.approx(1)
    assert len(found.ranks) <= 1000


def test_mu_stretches_the_length_per_attempt_but_not_per_change(run):
    def length(mu, per_change):
        settings = replace(run.settings, mu=mu)
        series = walks.walk_fitness(run.current, settings, 0, walks.MUTATION, per_change=per_change)
        return autocorrelation(series, 1).length

    assert length(0, False) > 1e9
    assert length(1e-4, False) > 3 * length(1, False)
    assert length(1e-4, True) == length(1, True)


def test_a_walk_that_cannot_move_ends():
    data = Dataset.from_arrays(np.arange(20.0), np.arange(20.0) ** 3)
    stuck = Run(data, Settings(population=8, max_size=3, polynomials=(1,)))
    series = walks.walk_fitness(stuck.current, stuck.settings, 0, walks.BOTH, per_change=True)
    assert np.isnan(series[:, 1:]).all()
    assert np.isnan(correlation_length(stuck.current, stuck.settings, 0))
    assert np.isnan(fitness_distance(stuck.current).correlation)


def test_walking_is_seeded_and_leaves_the_run_alone(run):
    genes, members = run.current.genes.copy(), run.current.members.copy()
    wider = replace(run.settings, max_size=127, fitness="mdl")
    lengths = [correlation_length(run.current, wider, seed) for seed in (0, 0, 1)]
    assert 0 < lengths[0] == lengths[1] != lengths[2]
    assert np.array_equal(genes, run.current.genes) and np.array_equal(members, run.current.members)


@pytest.mark.parametrize("mutation", list(MUTATIONS))
def test_shares_cover_every_attempt(run, mutation):
    def measured(mu):
        settings = replace(run.settings, mutation=mutation, mu=mu)
        return shares(single_moves(run.current, settings, 0, walks.MUTATION))

    assert measured(0) == {"improving": 0, "neutral": 0, "worsening": 0, "unchanged": 1}
    assert sum((found := measured(1)).values()) == pytest.approx(1)
    assert found["worsening"] > found["improving"]


def test_crossover_moves_whatever_mu_is(run):
    moves = single_moves(run.current, replace(run.settings, mu=0), 0, walks.CROSSOVER)
    assert set(moves.parent) <= set(run.current.members["fitness"])
    assert moves.changed.mean() > 0.5
    assert np.array_equal(moves.parent[~moves.changed], moves.child[~moves.changed])


def test_verdicts_on_negative_and_infinite_fitness():
    parent = np.array([-5, -5, -5, np.inf, np.inf, 1])
    child = np.array([-6, -5 + 1e-13, -4, np.inf, 1, np.inf])
    assert verdicts(parent, child).tolist() == [-1, 0, 1, 0, -1, 1]
