import numpy as np
import pytest

from core import Dataset, Run, Settings, tree_distance
from core.analysis.progress import linear_error, parent_to_child, realised_rates
from core.data import problems

DATA = Dataset.builtin(problems.ProblemChoice(problem="friedman", rows=100))


def test_the_linear_baseline_leaves_what_a_line_cannot_explain():
    x = np.linspace(-1, 1, 201)[:, None]
    assert linear_error(Dataset.from_arrays(x, 3 * x[:, 0] + 1)) == pytest.approx(0, abs=1e-20)
    assert linear_error(Dataset.from_arrays(x, x[:, 0] ** 2)) == pytest.approx(1)


def test_realised_rates_count_only_since_the_last_change():
    run = Run(DATA, Settings(population=40, mu=1, kappa=0))
    run.step(3)
    assert realised_rates(run, 3) == (1, 0)
    run.update(mu=0, kappa=32)
    run.step()
    assert realised_rates(run, 4) == (0, 1)


def test_distances_are_those_of_each_child_from_its_parent():
    run = Run(DATA, Settings(population=40, mu=0.01))
    run.step(3)
    before, after = run.at(2), run.current
    found = {m: parent_to_child(before, after, m) for m in ("tree", "fitness")}
    for side, operator in enumerate(("mutation", "crossover")):
        pairs = [
            (before.individual(birth.parent), after.individual(birth.child))
            for birth in after.births
            if (birth.operator, birth.outcome) == (operator, "new")
        ]
        assert list(found["tree"][side].steps) == [tree_distance(a.tree, b.tree) for a, b in pairs]
        ratios = [b.fitness / a.fitness for a, b in pairs]
        assert 10 ** found["fitness"][side].steps == pytest.approx(ratios)
        assert found["tree"][side].count == len(pairs) > 0
        assert found["tree"][side].better == sum(ratio < 1 for ratio in ratios)
