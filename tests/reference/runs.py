"""A small table, settings that do not follow the defaults, and what makes two runs the same."""

import numpy as np

from core import Dataset, Settings

_rng = np.random.default_rng(0)
X = _rng.uniform(-1, 1, (160, 7))
y = X[:, 0] * X[:, 1] + np.sin(3 * X[:, 2]) - X[:, 3] + 0.1 * _rng.normal(size=len(X))
DATA = Dataset.from_arrays(X, y, validation=0.2, test=0.1)
SETTINGS = Settings(population=40, mu=0.01, kappa=1.5, max_size=31, max_depth=8, initial_depth=3)


def bits(generation):
    records = generation.members, generation.birth_records
    arrays = generation.genes, generation.order, *(r[f] for r in records for f in r.dtype.names)
    facts = generation.number, generation.evaluations, generation.settings
    return *facts, *(array.tobytes() for array in arrays)


def assert_same_run(one, two):
    assert one.generation == two.generation
    assert one.history.summaries.tolist() == two.history.summaries.tolist()
    counts = (np.trim_zeros(run.history.size_counts, "b") for run in (one, two))
    np.testing.assert_array_equal(*counts)
    np.testing.assert_array_equal(one.validation_errors(), two.validation_errors())
    for number in range(one.generation + 1):
        assert bits(one.at(number)) == bits(two.at(number)), f"generation {number}"
