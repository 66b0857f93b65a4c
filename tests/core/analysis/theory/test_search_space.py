import math

import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.analysis.small_space import all_trees
from core.analysis.theory.search_space import (
    count_trees,
    estimate_order,
    log10_networks,
    log10_trees,
    polynomial_order,
)
from core.evolve.evaluator import Evaluator
from core.model.tree import FIGURE_2_1


def test_eq_2_2_with_sixteen_polynomials_and_ten_inputs():
    counts = [count_trees(depth, 16, 10) for depth in range(4)]
    assert counts == [10, 1610, 41473610, 27520965222913610]
    for depth in range(10):
        assert log10_trees(depth, 16, 10) == pytest.approx(math.log10(count_trees(depth, 16, 10)))


def test_a_count_too_long_to_write_is_refused_but_has_a_logarithm():
    with pytest.raises(ValueError, match="digits"):
        count_trees(64, 16, 10)
    assert log10_trees(64, 16, 10) == pytest.approx(2 * log10_trees(63, 16, 10))


@pytest.mark.parametrize(("depth", "size"), [(1, 9), (2, 7), (3, 7), (2, 6), (12, 5)])
def test_the_capped_count_is_that_of_the_listed_trees(depth, size):
    trees = all_trees(Settings(max_depth=depth, max_size=size, polynomials=(1, 9)), 2)
    assert len(set(trees)) == len(trees) == round(10 ** log10_networks(depth, size, 2, 2))


def test_without_a_binding_size_cap_only_the_bare_leaves_are_missing():
    assert 10 ** log10_networks(2, 511, 16, 10) == pytest.approx(41473610 - 10, abs=0.01)
    assert math.isfinite(log10_networks(64, 511, 16, 10_000))


def test_order_follows_the_terms_of_each_polynomial():
    assert polynomial_order(Tree.parse("p2(p2(x1,x2),x3)")) == 1
    assert polynomial_order(Tree.parse("p5(p1(x1,x2),x3)")) == 2
    assert polynomial_order(Tree.parse("p5(x3,p1(x1,x2))")) == 4
    assert polynomial_order(FIGURE_2_1) == 4


def test_the_estimate_is_shallow_for_noise_and_deeper_for_a_sum_of_many_inputs():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 6))
    noise = estimate_order(Evaluator(Dataset.from_arrays(X, rng.normal(size=600))), Settings())
    signal = estimate_order(Evaluator(Dataset.from_arrays(X, X.sum(axis=1))), Settings())
    assert (noise.depth, noise.max_order) == (1, 2)
    assert noise.attained[0] == pytest.approx(1, abs=0.02)
    assert signal.depth >= 3
    assert np.all(signal.orders <= 2 ** signal.depths[:, None])


def test_a_longer_table_gets_fewer_random_trees(monkeypatch):
    monkeypatch.setattr("core.analysis.theory.search_space.PROBED_ROWS", 1000)
    for rows, trees in ((50, 20), (500, 10)):
        x = np.arange(rows)
        estimate = estimate_order(Evaluator(Dataset.from_arrays(x, x**2)), Settings())
        assert estimate.variances.shape == (7, trees)


def test_too_few_rows_give_no_estimate():
    estimate = estimate_order(Evaluator(Dataset.from_arrays([1, 2, 3], [1, 4, 9])), Settings())
    assert estimate.depth is None and estimate.max_order is None
