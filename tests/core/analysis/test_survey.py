from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.moves import affordable, shares
from core.analysis.survey import MOST_ROWS, probing_fitter, survey
from core.tree import pack


def run_on(rows):
    X = np.random.default_rng(0).standard_normal((rows, 4))
    y = X[:, 0] * X[:, 1] + np.sin(X[:, 2])
    return Run(Dataset.from_arrays(X, y, validation=0.2), Settings(population=40))


def test_a_small_table_is_probed_whole():
    run = run_on(100)
    trees = [member.tree for member in run.population]
    fitness = probing_fitter(run.data).score(trees, run.settings)["fitness"]
    assert np.array_equal(fitness, run.current.members["fitness"])


def test_a_large_table_is_probed_on_some_of_its_training_rows():
    run = run_on(20_000)
    fitter, fits = probing_fitter(run.data), run.current.fitter.node_fits
    assert len(fitter.data.train) == MOST_ROWS
    assert set(fitter.data.train) <= set(run.data.train)
    assert fitter.score([run.best.tree], run.settings)["mse"] == pytest.approx(
        run.best.mse, rel=0.2
    )
    survey(replace(run.current, fitter=fitter), run.settings, None)
    assert run.current.fitter.node_fits == fits


def test_each_survey_is_of_its_own_operator():
    run = run_on(100)
    settings = replace(run.settings, mu=0)
    gentle, wild, crossover = (
        survey(run.current, settings, n) for n in ("context", "uniform", None)
    )
    assert gentle.per_change.length_band[0] > wild.per_change.length_band[1]
    assert shares(gentle.moves)["unchanged"] == 1
    assert shares(crossover.moves)["unchanged"] < 0.5


def test_fewer_distances_are_measured_among_large_trees():
    def comb(nodes):
        return pack([Tree((1,) * nodes + (-1,) * (nodes + 1))])

    assert [affordable(comb(nodes), 200) for nodes in (1, 31, 63, 255)] == [200, 200, 49, 20]
