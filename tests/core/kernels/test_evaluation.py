from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.data.problems import ProblemChoice
from core.evolve.evaluator import SAMPLED_TREES, UNBLOCKED_ROWS, Evaluator
from core.evolve.settings import FITNESSES, MAX_DEPTH
from core.model.polynomials import POLYNOMIALS, describe
from core.model.tree import FIGURE_2_1, pack
from core.support.fields import specs
from tests.reference.network import Network
from tests.reference.trees import random_tree


def table(rows=203, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 7)) * [1, 10, 0.01, 1, 1, 1, 1] + [0, 500, 0, 3, 0, 0, 0]
    y = X[:, 0] * X[:, 3] + np.sin(X[:, 4]) + X[:, 1] / 9 + 50 * X[:, 2] + rng.normal(size=rows)
    return X, y


X, y = table()
FITTER = Evaluator(Dataset.from_arrays(X, y))


@pytest.mark.parametrize("ridge", [0, 1e-5, 0.3])
def test_each_polynomial_of_table_2_1_gets_the_ridge_weights(ridge):
    for polynomial in POLYNOMIALS:
        tree = Tree.parse(f"p{polynomial}(x1,x4)")
        expected = Network(tree, X, y, ridge)
        model = FITTER.model(tree, Settings(ridge=ridge))
        np.testing.assert_allclose(model.network.weights, expected.weights, atol=1e-11)
        assert model.n_weights == expected.n_weights == describe(polynomial).count("w")


@pytest.mark.parametrize("fitness", FITNESSES)
@pytest.mark.parametrize("ridge", [0, 1e-5, 0.01])
def test_fitness_agrees_with_the_reference(fitness, ridge):
    rng = np.random.default_rng(1)
    trees = [random_tree(rng, size, 7) for size in range(3, 64, 4)]
    scores = FITTER.score(trees, Settings(fitness=fitness, ridge=ridge))
    for tree, score in zip(trees, scores, strict=True):
        expected = Network(tree, X, y, ridge)
        assert score["fitness"] == pytest.approx(expected.fitness(fitness), rel=1e-7)
        assert score["mse"] == pytest.approx(expected.fitness("mse"), rel=1e-7)
        assert (score["size"], score["n_weights"]) == (tree.size, expected.n_weights)


@pytest.mark.parametrize(
    "rows", [9, 15, 16, 17, 33, 127, 128, 129, 513, 4099, UNBLOCKED_ROWS + 131]
)
def test_every_row_counts_whatever_their_number(rows):
    X, y = table(rows)
    evaluator, settings = Evaluator(Dataset.from_arrays(X, y)), Settings(ridge=1e-4)
    expected = Network(FIGURE_2_1, X, y, 1e-4)
    outputs = evaluator.outputs(pack([FIGURE_2_1]), settings, most=rows)[0]
    np.testing.assert_allclose(outputs, expected.outputs, atol=1e-9)
    assert evaluator.score([FIGURE_2_1], settings)["mse"][0] == pytest.approx(expected.sse / rows)


def test_built_in_problems_are_summed_in_one_block_so_that_their_links_replay():
    largest = Dataset.builtin(ProblemChoice(rows=int(specs(ProblemChoice)["rows"].high)))
    assert len(largest.train) <= UNBLOCKED_ROWS


def test_outputs_are_sampled_evenly():
    rng = np.random.default_rng(5)
    trees = [random_tree(rng, size, 7) for size in rng.integers(3, 20, SAMPLED_TREES + 3)]
    outputs = FITTER.outputs(pack(trees), Settings(ridge=1e-4), most=29)
    expected = [Network(tree, X, y, 1e-4).outputs[::7] for tree in trees]
    np.testing.assert_allclose(outputs, expected, atol=1e-8)


@pytest.mark.parametrize("noise", [1e-1, 1e-2, 3e-3, 1e-4, 1e-6, 1e-8])
def test_a_tiny_error_is_measured_to_many_digits(noise):
    target = X[:, 0] * X[:, 4] + noise * X[:, 6]
    tree = Tree.parse("p9(x1,x5)")
    score = Evaluator(Dataset.from_arrays(X, target)).score([tree], Settings(ridge=0))[0]
    expected = Network(tree, X, target, 0).fitness("mse")
    assert score["mse"] == pytest.approx(expected, rel=1e-6, abs=0)


def test_exact_fits_tie_so_that_the_smaller_tree_wins():
    evaluator = Evaluator(Dataset.from_arrays(X, X[:, 0] * X[:, 4]))
    trees = [Tree.parse("p1(x1,x5)"), Tree.parse("p2(p9(x1,x5),x6)")]
    small, large = evaluator.score(trees, Settings(fitness="mse", ridge=0))["fitness"]
    assert small == large < 1e-20


@pytest.mark.parametrize("fitness", ["gcv", "unbiased"])
def test_more_weights_than_rows_is_the_worst_fitness(fitness):
    for rows in range(5, 9):
        tree, (X, y) = Tree.parse("p9(x1,x2)"), table(rows)
        score = Evaluator(Dataset.from_arrays(X, y)).score(
            [tree], Settings(fitness=fitness, ridge=1)
        )
        assert score["fitness"][0] == pytest.approx(Network(tree, X, y, 1).fitness(fitness))


@pytest.mark.parametrize("children", ["x1,x1", "x1,x2", "x1,x3", "x3,x3", "x4,x1", "x4,x4"])
def test_singular_systems_still_give_the_least_squares_fit(children):
    a = X[:, 0]
    awkward = np.column_stack([a, 3 - 2 * a, np.full(len(a), 7.0), a > 0.3])
    evaluator = Evaluator(Dataset.from_arrays(awkward, y))
    for polynomial in POLYNOMIALS:
        tree = Tree.parse(f"p{polynomial}({children})")
        expected = Network(tree, awkward, y, 0)
        model = evaluator.model(tree, Settings(ridge=0))
        np.testing.assert_allclose(model.predict(awkward), expected.predictions, atol=1e-8)
        assert np.abs(model.network.weights).max() < 10


@pytest.mark.parametrize("ridge", [0, 1e-9, 1e-5])
def test_the_scored_error_is_that_of_the_model_even_on_nearly_equal_columns(ridge):
    rng = np.random.default_rng(2)
    close = X[:, :1] + X[:, 3:] * [1e-2, 1e-4, 1e-5, 1e-7]
    evaluator, settings = Evaluator(Dataset.from_arrays(close, y)), Settings(ridge=ridge)
    for size in range(3, 64, 2):
        tree = random_tree(rng, size, 4)
        mse = np.mean((evaluator.model(tree, settings).predict(close) - y) ** 2) / y.var()
        assert evaluator.score([tree], settings)["mse"][0] == pytest.approx(mse, rel=1e-4)
        assert mse <= 1 + 1e-9


@pytest.mark.parametrize("guard", [True, False])
def test_predictions_on_new_rows_agree_with_the_reference(guard):
    rng, new = np.random.default_rng(3), table(1100, seed=1)[0]
    for size in (3, 9, 21, 41):
        tree = random_tree(rng, size, 7)
        expected = Network(tree, X, y, 1e-4, new, guard)
        model = replace(FITTER.model(tree, Settings(ridge=1e-4)), guard=guard)
        predictions, touched = model.predict_with_flags(new)
        np.testing.assert_allclose(predictions, expected.predictions, rtol=1e-7)
        np.testing.assert_array_equal(touched, expected.touched)
        assert touched.any() == guard
        assert not model.predict_with_flags(X)[1].any()


def test_only_the_outputs_that_a_new_node_reads_are_computed_and_then_kept():
    evaluator, settings = Evaluator(FITTER.data), Settings()
    evaluator.score([FIGURE_2_1], settings)
    assert evaluator.node_outputs == 3
    for root, outputs in ((1, 6), (2, 6)):
        evaluator.score([Tree((root, *FIGURE_2_1.genes[1:]))], settings)
        assert evaluator.node_outputs == outputs


def test_a_child_is_fitted_only_on_the_path_from_its_edit_to_the_root():
    evaluator, settings = Evaluator(FITTER.data), Settings()
    evaluator.score([FIGURE_2_1], settings)
    assert evaluator.node_fits == 4
    evaluator.score([Tree.parse("p8(p7(x2,x6),p4(p2(x7,x5),x1))")], settings)
    assert evaluator.node_fits == 4 + 2
    evaluator.score([FIGURE_2_1, FIGURE_2_1.subtree(4)], settings)
    assert evaluator.node_fits == 4 + 2


@pytest.mark.parametrize("rows", [20, 203, 1037, 1300])
def test_a_score_does_not_depend_on_what_was_fitted_before(monkeypatch, rows):
    monkeypatch.setattr("core.evolve.evaluator.UNBLOCKED_ROWS", 1200)
    monkeypatch.setattr("core.evolve.evaluator.SPARE_NODES", 0)
    rng, settings = np.random.default_rng(4), Settings(fitness="mse")
    data = Dataset.from_arrays(*table(rows))
    trees = [random_tree(rng, size, 2, polynomials=2) for size in rng.integers(3, 60, 400)]
    trees += [tree.subtree(locus) for tree in trees[:20] for locus in tree.nodes]
    alone = [Evaluator(data, 4).score([tree], settings)["fitness"][0] for tree in trees]
    for population, cache_mb in ((4, 0), (4, None), (2000, None)):
        evaluator = Evaluator(data, population, cache_mb)
        evaluator.score(trees, Settings(ridge=0.5))
        for order in (np.arange(len(trees)), rng.permutation(len(trees))):
            together = evaluator.score([trees[index] for index in order], settings)["fitness"]
            np.testing.assert_array_equal(together, np.take(alone, order))


@pytest.mark.parametrize("pattern", ["p9(p1(x{},x2),{})", "p9({1},p1(x{0},x2))"])
def test_the_deepest_tree_fits_in_the_smallest_cache(pattern):
    text = "x1"
    for level in range(MAX_DEPTH - 1):
        text = pattern.replace("p1", f"p{level % 16 + 1}").format(level % 7 + 1, text)
    tree = Tree.parse(text)
    evaluator, settings = Evaluator(FITTER.data, cache_mb=0), Settings(ridge=1e-3)
    expected = Network(tree, X, y, 1e-3)
    assert tree.depth == MAX_DEPTH
    assert evaluator.score([tree], settings)["mse"][0] == pytest.approx(expected.fitness("mse"))
    outputs = evaluator.outputs(pack([tree]), settings)[0]
    np.testing.assert_allclose(outputs, expected.outputs, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x1", "bare input"),
        ("p1(x1,x8)", "reads x8, but the data's last input is x7"),
        ("p1(x1," * 65 + "x1" + ")" * 65, "depth 65"),
    ],
    ids=["leaf", "input", "depth"],
)
def test_a_tree_that_cannot_be_fitted_is_refused(text, reason):
    with pytest.raises(ValueError, match=reason):
        FITTER.score([Tree.parse(text)], Settings())
