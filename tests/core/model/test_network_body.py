import numpy as np
import pytest

from core import Dataset, Run, Settings

DATA = Dataset.builtin("waves")


@pytest.fixture(scope="module")
def run():
    run = Run(DATA, Settings(population=60, mu=0.02))
    run.step(15)
    return run


def test_each_nodes_output_is_what_its_subtree_predicts(run):
    model, X = run.best.model, 1.5 * DATA.X
    expected = [model.submodel(locus).predict(X) for locus in model.tree.nodes]
    np.testing.assert_allclose(model.node_outputs(X), expected, atol=1e-9)


def test_a_childs_weight_is_that_of_the_terms_that_read_it(run):
    model = run.best.model
    _, a, b, ab, aa, bb = model.network.weights[0]
    found = model.network.edge_weights()[list(model.tree.children(0))]
    assert found == pytest.approx([np.linalg.norm([a, ab, aa]), np.linalg.norm([b, ab, bb])])
