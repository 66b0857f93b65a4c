from xml.etree import ElementTree

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree, tree_distance

A, B = "p8(p7(x1,x2),p4(x2,x1))", "p3(p1(x2,x2),x1)"


@pytest.fixture
def run():
    run = Run(Dataset.builtin("waves"), Settings(population=20, mu=0.01, max_size=11), seed=1)
    run.step(3)
    run.update(mu=0)
    run.step(2)
    return run


def test_the_summary_has_a_row_for_each_generation(run):
    run.update(mu=0.5)  # which has bred nothing yet
    summary = run.summary()
    assert list(summary["generation"]) == list(range(6))
    assert list(summary["mu"]) == [0.01] * 4 + [0] * 2
    for row in summary.itertuples():
        then = run.at(row.generation)
        assert (row.best_fitness, row.training_mse) == (then.best.fitness, then.best.mse)
        assert (row.validation_mse, row.evaluations) == (then.best.validation_mse, then.evaluations)
        assert row.mean_size == pytest.approx(np.mean([m.tree.size for m in then.population]))


def test_a_fitted_tree_scores_as_a_member_does(run):
    member, (X, y) = run.population[7], run.data.part("validation")
    fitted = run.fit(str(member.tree))
    assert (fitted.fitness, fitted.n_weights) == (member.fitness, member.n_weights)
    variance = run.data.part("train")[1].var()
    assert fitted.validation_mse == pytest.approx(np.mean((member.predict(X) - y) ** 2) / variance)


def test_children_are_new_within_the_caps_and_leave_the_run_alone(run):
    twin = run.fork()
    mutants = [run.mutate(A, seed=seed) for seed in range(30)]
    crossed = [run.cross(A, Tree.parse(B), seed=seed) for seed in range(30)]
    assert {tree_distance(Tree.parse(A), child) for child in mutants} == {1, 2}
    assert all(child.size <= 11 and str(child) != A for child in mutants + crossed)
    assert any("p1(x2,x2)" in str(child) for child in crossed)
    assert mutants[4] == run.mutate(A, seed=4) and len(set(mutants)) > 15
    run.step()
    twin.step()
    assert run.population == twin.population and run.evaluations == twin.evaluations


def test_trees_that_do_not_suit_the_run_are_refused(run):
    for tree, cause in (("p1(x1,x3)", "x3"), ("x1", "bare input"), (f"p1({A},{A})", "caps")):
        with pytest.raises(ValueError, match=cause):
            run.mutate(tree, seed=0)
    run.update(kappa=32)  # Both are always kept whole, and their splice is over the cap.
    with pytest.raises(ValueError, match="no new tree"):
        run.cross(A, A, seed=0)


def test_a_run_and_a_tree_show_themselves(run):
    for words in ("generation 5", "max_size=11", "seed=1", "validation MSE", str(run.best.tree)):
        assert words in repr(run)
    labels = ElementTree.fromstring(Tree.parse(B)._repr_svg_()).findall(".//{*}text")
    assert [label.text for label in labels] == ["p3", "p1", "x2", "x2", "x1"]
