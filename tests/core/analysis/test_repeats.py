import numpy as np

from core import Dataset, Run, Settings
from core.analysis.repeats import repeated


def test_a_repeat_is_the_run_on_another_seed_with_the_same_changes():
    runs = [Run(Dataset.builtin("waves"), Settings(population=20), seed) for seed in (0, 7)]
    for run in runs:
        run.step(4)
        run.update(mu=0.5)
        run.step(8)
    original, other = runs
    summaries = other.history.summaries
    found = repeated(original.data, original.changes, 7, summaries["evaluations"])
    np.testing.assert_array_equal(found, [other.validation_errors(), summaries["best_mse"]])


def test_a_run_that_makes_no_new_tree_ends():
    frozen = Run(Dataset.builtin("waves"), Settings(population=20, max_size=3, mu=0, kappa=32))
    assert np.ptp(repeated(frozen.data, frozen.changes, 0, np.array([20, 500]))[1]) == 0
