import numpy as np
import pytest

from core import Dataset, Run, Settings
from core.analysis.landscape.population_map import Placement, fidelity, placement, terrain
from core.data import problems

DATA = Dataset.builtin(problems.ProblemChoice(problem="friedman", rows=100))


@pytest.mark.parametrize("by_outputs", [False, True])
def test_a_tree_never_moves_and_the_map_follows_true_distances(by_outputs):
    run, places, matches = Run(DATA, Settings(population=100), seed=2), {}, []
    for _ in range(30):
        run.step()
        placed = placement(run.current, by_outputs)
        matches.append(fidelity(run.current, placed, by_outputs))
        for rank, point in zip(placed.ranks, placed.points, strict=True):
            tree = run.current.individual(rank).tree
            assert places.setdefault(tree, point) == pytest.approx(point)
    assert np.median(matches) > 0.6


def test_terrain_has_each_trees_height_and_no_ground_where_none_has_been():
    trees = Placement(np.arange(2), np.array([[0.2, 0.2], [0.8, 0.6]]), np.array([2.0, 0.5]))
    heights, cover = terrain([trees], np.array([[0, 0], [1, 1]]), 50)
    assert (heights[10, 10], heights[30, 40]) == pytest.approx((2, 0.5))
    assert cover[10, 10] == cover[30, 40] == 1 and cover[20, 25] < 1e-6
