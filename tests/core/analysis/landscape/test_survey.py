from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.landscape.moves import affordable, shares
from core.analysis.landscape.survey import MOST_ROWS, probing_evaluator, survey
from core.model.tree import pack


def run_on(rows):
    X = np.random.default_rng(0).standard_normal((rows, 4))
    y = X[:, 0] * X[:, 1] + np.sin(X[:, 2])
    return Run(Dataset.from_arrays(X, y, validation=0.2), Settings(population=40))


def test_a_small_table_is_probed_whole():
    run = run_on(100)
    trees = [member.tree for member in run.population]
    fitness = probing_evaluator(run.data).score(trees, run.settings)["fitness"]
    assert np.array_equal(fitness, run.current.members["fitness"])


def test_a_large_table_is_probed_on_some_of_its_training_rows():
    run = run_on(20_000)
    evaluator, fits = probing_evaluator(run.data), run.current.evaluator.node_fits
    assert len(evaluator.data.train) == MOST_ROWS
    assert set(evaluator.data.train) <= set(run.data.train)
    assert evaluator.score([run.best.tree], run.settings)["mse"] == pytest.approx(
        run.best.mse, rel=0.2
    )
    survey(replace(run.current, evaluator=evaluator), run.settings, None)
    assert run.current.evaluator.node_fits == fits


def test_each_survey_is_of_its_own_operator():
    run = run_on(100)
    settings = replace(run.settings, mu=0)
    gentle, wild, crossover = (
        survey(run.current, settings, n) for n in ("context", "uniform", None)
    )
    assert gentle.per_change.length_band[0] > wild.per_change.length_band[1]
    assert shares(gentle.attempts)["unchanged"] == 1
    assert shares(crossover.attempts)["unchanged"] < 0.5


def test_real_changes_are_seen_even_when_mutation_never_fires():
    run = run_on(100)
    changes = survey(run.current, replace(run.settings, mu=0), "context").changes
    assert len(changes.child) > 500
    found = shares(changes)
    assert found["unchanged"] == 0
    assert sum(found.values()) == pytest.approx(1)


def test_an_operator_that_can_change_nothing_has_no_shares():
    run = run_on(100)
    found = survey(run.current, replace(run.settings, replacement_rate=0), "replacement")
    assert set(shares(found.changes).values()) == {0}
    assert np.isnan(found.per_change.length)


def test_fewer_distances_are_measured_among_large_trees():
    def comb(nodes):
        return pack([Tree((1,) * nodes + (-1,) * (nodes + 1))])

    assert [affordable(comb(nodes), 200) for nodes in (1, 31, 63, 255)] == [200, 200, 49, 20]
