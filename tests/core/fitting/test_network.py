import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.evolve.evaluator import Evaluator
from core.fitting.grow import grown
from core.fitting.network import NODE, Network, tidied
from core.fitting.prune import pruned
from core.fitting.refine import linearised, refine
from core.fitting.rows import Rows
from core.model.model import Model

COLUMNS = np.random.default_rng(0).uniform(-1, 1, (4, 200))
A, B, C, D = map(Network.leaf, range(4))


def random_network(random, depth=3, sparsity=0.0):
    if depth == 0 or (depth < 3 and random.random() < 0.25):
        return Network.leaf(random.integers(4))
    weights = random.normal(0, 0.7, 6) * (random.random(6) >= sparsity)
    return Network.node(weights, *(random_network(random, depth - 1, sparsity) for _ in "ab"))


def output(network):
    return network.values(COLUMNS)[0]


@pytest.mark.parametrize("seed", range(5))
def test_the_jacobian_matches_finite_differences(seed):
    network = random_network(np.random.default_rng(seed))
    places = np.flatnonzero(np.repeat(network.inputs == NODE, 6))
    values = network.values(COLUMNS)
    jacobian = network.jacobian(values, network.slopes(values), places)
    for place, derivative in zip(places, jacobian, strict=True):
        nudge = 1e-6 * (np.arange(network.weights.size) == place).reshape(-1, 6)
        up, down = (output(network.with_weights(network.weights + s)) for s in (nudge, -nudge))
        np.testing.assert_allclose(derivative, (up - down) / 2e-6, rtol=1e-5, atol=1e-6)


def test_rewriting_a_network_keeps_its_function():
    random = np.random.default_rng(1)
    data = Dataset.from_arrays(COLUMNS.T * 3 + 5, COLUMNS[0] * 7 - 2)
    shrunk = 0
    for _ in range(60):
        network = random_network(random, sparsity=0.45)
        tidy = tidied(network)
        shrunk += len(tidy.inputs) < len(network.inputs)
        standardised = linearised(tidy, Rows(COLUMNS, COLUMNS[0])).network
        for same in (tidy, standardised):
            np.testing.assert_allclose(output(same), output(network), atol=1e-9)
        model = Model.from_weights(*network.in_table_form(), data)
        assert model.n_weights == network.n_weights
        unscaled = network.unscaled(data.x_transform, data.y_transform).values(data.X.T.copy())[0]
        np.testing.assert_allclose(model.predict(data.X), unscaled, atol=1e-8)
    assert shrunk > 20


def test_the_free_weights_can_do_all_that_the_weights_can():
    network = Network.node(
        [0.1, 0.5, -0.3, 1, 0, 0.4], Network.node([0.2, 1, 0.5, 0.7, 0, 0], A, B), C
    )
    values = network.values(COLUMNS)
    free, used = network.free_places(), np.flatnonzero(network.weights)
    ranks = [
        np.linalg.matrix_rank(network.jacobian(values, network.slopes(values), places))
        for places in (free, used)
    ]
    assert ranks == [len(used) - 2] * 2 == [len(free)] * 2


def test_joint_refinement_beats_fitting_node_by_node():
    a, b, c, _ = COLUMNS
    data = Dataset.from_arrays(COLUMNS.T, (a * b + a + 1) ** 2 + (a * b + a) * c)
    by_node = Network.of(Evaluator(data).model(Tree.parse("p9(p9(x1,x2),x3)"), Settings()))
    rows = Rows.of(data, data.train)
    assert rows.mse(by_node.values(rows.columns)[0]) > 0.005
    assert refine(by_node, rows, 100, noise=1e-6).mse < 1e-6


def test_refinement_recovers_disturbed_weights():
    truth = Network.node([0, 1, 0.5, 1, 0.3, 0], Network.node([0, 1, -1, 0.5, 0, 1], A, B), C)
    factors = np.random.default_rng(2).uniform(0.6, 1.4, truth.weights.shape)
    start, rows = truth.with_weights(truth.weights * factors), Rows(COLUMNS, output(truth))
    assert refine(start, rows, 0).mse > 0.01
    assert refine(start, rows, 20, noise=0).mse < 1e-20


def test_pruning_takes_the_idle_input_and_leaves_the_rest():
    a, b = COLUMNS[:2]
    rows = Rows(COLUMNS, 2 * a * b + np.random.default_rng(3).normal(0, 0.05, len(a)))
    refined = refine(
        Network.node([0, 1, 0.1, 0.1, 0.1, 0.1], Network.node([0.1] * 6, A, B), D), rows, 30
    )
    while smaller := pruned(refined, refined.mse, 6 * refined.mse):
        refined = smaller
    assert (refined.network.inputs.tolist(), refined.network.n_weights) == ([NODE, 0, 1], 4)
    assert refined.network.weights[0, 3] == pytest.approx(2, abs=0.05)


def test_growth_adds_what_the_residuals_lack():
    a, b, _, d = COLUMNS
    rows = Rows(COLUMNS, a * b + 0.3 * d**2)
    refined = refine(Network.node([0, 0.1, 0.1, 1, 0, 0], A, B), rows, 5)
    child = grown(refined, refined.mse, np.random.default_rng(0))
    assert 3 in child.inputs
    assert refine(child, rows, 5).mse < refined.mse / 100
