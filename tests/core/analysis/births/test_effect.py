from itertools import pairwise

import numpy as np
import pytest

from core import Dataset, Settings, Tree, tree_distance
from core.analysis.births.effect import EditScript, Fit, targets
from core.evolve import operators
from core.evolve.evaluator import Evaluator
from core.model.tree import FIGURE_2_1, unpack


def test_an_edit_script_has_as_many_edits_as_the_distance():
    trees = [unpack(row) for row in operators.create(30, Settings(polynomials=(1, 2)), 3, seed=0)]
    for a, b in pairwise(trees):
        script = EditScript.between(a, b)
        edits = script.relabelled + script.deleted + script.inserted
        assert len(edits) == tree_distance(a, b)


def test_an_insert_adds_a_node_and_a_leaf():
    script = EditScript.between(FIGURE_2_1, Tree.parse("p8(p1(p7(x2,x3),x4),p4(p2(x7,x5),x1))"))
    assert (script.relabelled, script.deleted, script.inserted) == ([], [], [1, 5])


def test_a_mapping_that_would_take_minutes_is_refused():
    deep = Tree.parse("p1(p2(x1,x2)," * 60 + "x1" + ")" * 60)
    with pytest.raises(ValueError, match="too large and deep"):
        EditScript.between(deep, deep)


@pytest.mark.parametrize("rows", [50, 4321])
def test_fits_are_in_the_targets_units_and_on_the_targets_rows(rows):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    data = Dataset.from_arrays(X, 100 + 7 * X[:, 0] * X[:, 1], validation=0.2)
    exact, poor = (
        Fit.of(Tree.parse(text), Evaluator(data), Settings(ridge=0))
        for text in ("p1(x1,x2)", "p2(x1,x2)")
    )
    assert exact.outputs == pytest.approx(targets(data))
    assert exact.distance(poor) == pytest.approx(np.sqrt(poor.mse), rel=0.1)
