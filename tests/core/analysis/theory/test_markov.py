import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.stats import chisquare

from core import Dataset, Settings
from core.analysis.small_space import all_trees, mutation_matrix
from core.analysis.theory.chain_graph import ChainGraph
from core.analysis.theory.chain_study import ChainStudy
from core.analysis.theory.markov import Chain, largest_population
from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.model.tree import pack

X = np.random.default_rng(0).normal(size=(80, 2))
FITTER = Evaluator(Dataset.from_arrays(X, X[:, 0] * X[:, 1] + X[:, 0]))


def chain(mu=0.02, size=3, n_inputs=2, max_size=3, polynomials=(4,)):
    settings = Settings(mu=mu, max_size=max_size, polynomials=polynomials)
    return Chain.build(FITTER, settings, n_inputs, size)


def agreement(observed, probabilities):
    """The p-value of χ², with rare cells pooled; what is impossible must not occur."""
    observed, expected = (
        observed.ravel(),
        probabilities.ravel() * observed.sum() / probabilities.sum(),
    )
    assert not observed[expected == 0].any()
    cells = np.where(expected < 5, expected.argmax(), np.arange(len(expected)))
    observed, expected = np.bincount(cells, observed), np.bincount(cells, expected)
    return chisquare(observed[expected > 0], expected[expected > 0]).pvalue


@pytest.mark.parametrize(
    ("polynomials", "n_inputs", "max_size", "max_depth"),
    [((1, 9), 2, 7, 12), ((1,), 1, 13, 12), ((1,), 1, 15, 3), ((1, 2, 3), 2, 5, 12)],
)
def test_mutation_connects_the_whole_space(polynomials, n_inputs, max_size, max_depth):
    settings = Settings(polynomials=polynomials, max_size=max_size, max_depth=max_depth)
    trees = all_trees(settings, n_inputs)
    matrix = mutation_matrix(trees, settings, n_inputs)
    assert len(trees) > 20
    assert matrix.sum(axis=1) == pytest.approx(1)
    assert connected_components(matrix > 0, connection="strong")[0] == 1


@pytest.mark.parametrize(
    ("polynomials", "n_inputs", "max_size", "max_depth"),
    [((1, 9), 2, 5, 12), ((1,), 1, 11, 4), ((3,), 2, 7, 12)],
)
def test_the_mutation_matrix_has_the_engines_frequencies(
    polynomials, n_inputs, max_size, max_depth
):
    settings = Settings(mu=0.03, polynomials=polynomials, max_size=max_size, max_depth=max_depth)
    trees = all_trees(settings, n_inputs)
    genes, parents = pack(trees), np.repeat(np.arange(len(trees)), 1000)
    children = operators.breed(genes, unscored(genes), parents, 0, settings, n_inputs, 0, 1)[0]
    numbers = {row.tobytes(): number for number, row in enumerate(genes)}
    observed = np.zeros((len(trees), len(trees)))
    np.add.at(observed, (parents, [numbers[row.tobytes()] for row in children]), 1)
    assert agreement(observed, mutation_matrix(trees, settings, n_inputs)) > 0.001


@pytest.mark.parametrize("options", [{}, {"mu": 0}, {"size": 2, "n_inputs": 1, "max_size": 7}])
def test_rows_sum_to_one_and_have_the_engines_frequencies(options):
    model = chain(**options)
    assert model.matrix.sum(axis=1) == pytest.approx(1)
    states = np.repeat(np.arange(len(model.matrix)), 1000)
    observed = np.zeros_like(model.matrix)
    np.add.at(observed, (states, model.step(states, seed=0, number=0)), 1)
    assert agreement(observed, model.matrix) > 0.001


def test_two_trees_under_selection_alone_as_worked_by_hand():
    model = chain(mu=0, size=2, n_inputs=1, polynomials=(2, 9))
    p = model.fitness[0] / model.fitness.sum()
    assert model.matrix[1] == pytest.approx([p * p, 2 * p * (1 - p), (1 - p) ** 2])
    assert model.steps_to_uniform == pytest.approx([0, 1 / (1 - 2 * p * (1 - p)), 0])
    assert model.absorption_bound == pytest.approx((2 * max(p / (1 - p), (1 - p) / p)) ** 4)


def test_selection_alone_absorbs_within_eq_2_9():
    model = chain().without_mutation()
    assert np.array_equal(model.absorbing, model.uniform) and model.absorbing.sum() == 4
    assert 1 < model.steps_to_uniform.max() <= model.absorption_bound
    paths = model.simulate(2000, 50)
    steps = np.sum(~model.uniform[paths], axis=0)
    assert model.uniform[paths[-1]].all()
    exact = model.start @ model.steps_to_uniform
    assert steps.mean() == pytest.approx(exact, abs=4 * steps.std() / np.sqrt(2000))
    assert agreement(np.bincount(paths[-1], minlength=20), model.stationary) > 0.001


@pytest.mark.parametrize("mu", [1e-9, 0.02, 1])
def test_with_mutation_nothing_absorbs_and_every_state_recurs(mu):
    model = chain(mu=mu, size=2, max_size=5)
    assert not model.absorbing.any()
    assert model.stationary.min() > 0 and model.stationary.sum() == pytest.approx(1)
    assert model.stationary @ model.matrix == pytest.approx(model.stationary, rel=1e-9, abs=0)


def test_simulated_runs_settle_in_the_stationary_distribution():
    model = chain(mu=0.05)
    assert model.distributions(60)[-1] == pytest.approx(model.stationary, abs=1e-3)
    last = model.simulate(2000, 60)[-1]
    assert agreement(np.bincount(last, minlength=20), model.stationary) > 0.001


def test_any_generations_distribution_is_that_of_single_steps():
    model = chain()
    for generation in (37, 0, 1, 8):
        assert model.distribution(generation) == pytest.approx(model.distributions(37)[generation])
    assert model.distribution(10**6) == pytest.approx(model.stationary)


def test_the_study_sets_the_simulation_beside_the_exact_values():
    study = ChainStudy.of(chain().without_mutation())
    assert study.uniform_simulated == pytest.approx(study.uniform_exact, abs=0.06)
    assert study.simulated == pytest.approx(study.chain.stationary, abs=0.06)
    assert study.steps_simulated == pytest.approx(study.steps_exact, rel=0.15)
    assert study.unsettled < 1e-6 < 0.05 < ChainStudy.of(chain(mu=1e-5)).unsettled


def test_the_graphs_arrows_are_the_likeliest_moves_and_none_leaves_an_absorbing_state():
    model = chain(mu=0)
    graph = ChainGraph.of(model)
    assert len(np.unique(graph.positions.round(2), axis=0)) == 20
    assert set(graph.arrows[:, 0]) == set(np.flatnonzero(~model.absorbing))
    moves = model.matrix - np.diag(np.diag(model.matrix))
    for state in np.flatnonzero(~model.absorbing):
        assert moves[state].argmax() in graph.arrows[graph.arrows[:, 0] == state, 1]


def test_the_largest_population_is_the_last_within_the_limit():
    assert [largest_population(trees) for trees in (2, 4, 8, 9, 20)] == [12, 12, 4, 4, 2]
    assert np.isfinite(chain(mu=1e-9, size=12).stationary).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 511}, "2,000 trees"),
        ({"max_size": 5}, "1,540 populations of 3, and the limit is 500"),
        ({"n_inputs": 1}, "only one tree"),
        ({"n_inputs": 3}, "reads 3 inputs, but the data has 2"),
        ({"size": 13}, "from 2 to 12"),
        ({"mu": 1e-300}, "0 or at least 1e-09"),
    ],
)
def test_a_space_past_the_limits_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        chain(**options)
