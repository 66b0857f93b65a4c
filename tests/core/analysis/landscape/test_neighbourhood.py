from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from core import Dataset, Settings, Tree
from core.analysis.landscape.moves import verdicts
from core.analysis.landscape.neighbourhood import neighbourhood
from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.model.tree import FIGURE_2_1, pack, unpack


def evaluator_on(inputs):
    X = np.random.default_rng(0).standard_normal((80, inputs))
    return Evaluator(Dataset.from_arrays(X, X[:, 0] * X[:, -1] + np.sin(X[:, 0])))


@pytest.mark.parametrize(
    ("text", "inputs", "limits"),
    [
        ("p1(x1,x2)", 3, {}),
        ("p8(p7(x2,x3),p4(p2(x1,x3),x1))", 3, {"max_depth": 3}),
        ("p9(x1,p2(x1,x1))", 1, {"polynomials": (2,), "max_size": 5}),
    ],
)
def test_it_is_exactly_what_the_real_operator_makes(text, inputs, limits):
    tree, evaluator, draws = Tree.parse(text), evaluator_on(inputs), 20_000
    settings = Settings(**{"mu": 1, "polynomials": (1, 2, 8)} | limits)
    found = neighbourhood(tree, evaluator, settings)
    trees = [found.child(index) for index in range(len(found.neighbours))]
    assert np.array_equal(evaluator.score(trees, settings)["fitness"], found.neighbours["fitness"])

    expected = Counter({tree: round(found.chances()["rejected"], 9)})
    for child, probability in zip(trees, found.neighbours["probability"], strict=True):
        expected[child] += probability
    expected = +expected
    genes = pack([tree], settings.max_size)
    children, _, _ = operators.breed(
        genes, unscored(genes), np.zeros(draws, np.int64), 0, settings, inputs, 0, 1
    )
    seen = Counter(map(unpack, children))
    assert set(seen) == set(expected)
    assert chisquare([seen[t] for t in seen], [draws * expected[t] for t in seen]).pvalue > 0.001

    verdict = verdicts(found.fitness, evaluator.score(list(seen), settings)["fitness"])
    improving = np.dot(verdict < 0, list(seen.values())) / draws
    assert found.chances()["improving"] == pytest.approx(improving, abs=0.015)


def test_a_tree_may_have_no_neighbours():
    settings = Settings(max_size=3, polynomials=(1,))
    found = neighbourhood(Tree.parse("p1(x1,x1)"), evaluator_on(1), settings)
    assert found.chances() == {"improving": 0, "neutral": 0, "worsening": 0, "rejected": 1}
    assert len(found.best_of_each()) == 0


def test_too_many_neighbours_are_refused_before_any_is_fitted():
    evaluator = evaluator_on(2000)
    with pytest.raises(ValueError, match="more than 250,000 neighbours"):
        neighbourhood(FIGURE_2_1, evaluator, Settings())
    assert evaluator.node_fits == len(FIGURE_2_1.nodes)


def test_best_of_each_keeps_the_fittest_leaf_of_an_insert():
    found = neighbourhood(FIGURE_2_1, evaluator_on(7), Settings())
    expected = {}
    for locus, edit, gene, _, _, fitness in found.neighbours.tolist():
        expected[locus, edit, gene] = min(fitness, expected.get((locus, edit, gene), np.inf))
    kept = found.neighbours[found.best_of_each()].tolist()
    assert len(kept) == len(expected)
    assert {row[:3]: row[5] for row in kept} == expected
