from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree, tree_distance
from core.analysis.landscape.diversity import MOST_GENERATIONS, diversity, milestones
from core.data.problems import ProblemChoice
from core.model.tree import pack

DATA = Dataset.builtin(ProblemChoice(problem="friedman", rows=100))
A, B = Tree.parse("p1(x1,x2)"), Tree.parse("p9(p1(x4,x4),x10)")


def population_of(trees):
    return replace(Run(DATA, Settings(population=4)).current, genes=pack(trees))


def test_clones_have_no_diversity():
    found = diversity(population_of([B] * 10))
    assert (found.distinct, found.structural, found.semantic) == (0.1, 0, 0)


def test_two_trees_are_as_diverse_as_they_are_apart():
    generation = population_of([A, B])
    a, b = (
        generation.evaluator.model(tree, generation.settings).predict(DATA.part("train")[0])
        for tree in (A, B)
    )
    found = diversity(generation)
    assert found.structural == tree_distance(A, B)
    assert found.semantic == pytest.approx(np.sqrt(np.mean((a - b) ** 2)) / DATA.y_transform.scale)
    assert found.inputs == pytest.approx([0.2, 0.2, 0, 0.4, 0, 0, 0, 0, 0, 0.2])


def test_milestones_are_few_and_mostly_stay_as_the_run_grows():
    run = Run(DATA, Settings(population=8))
    assert milestones(run, run.current) == [run.current]
    run.step(1000)
    earlier = milestones(run, run.current)
    assert MOST_GENERATIONS / 2 < len(earlier) <= MOST_GENERATIONS + 1
    assert (earlier[0].number, earlier[-1].number) == (0, 1000)
    run.step(10)
    assert len(set(milestones(run, run.current)) - set(earlier)) == 1
    assert [g.number for g in milestones(run, run.at(3))] == [0, 1, 2, 3]
