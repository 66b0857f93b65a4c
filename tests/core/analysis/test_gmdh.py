from dataclasses import replace

import numpy as np
import pytest

from core import Dataset
from core.analysis.gmdh import gmdh


def table(function, inputs, rows=300, **split):
    X = np.random.default_rng(0).uniform(-1, 1, (rows, inputs))
    return Dataset.from_arrays(X, function(X.T), **split)


def test_one_layer_fits_a_quadratic_of_two_inputs_among_many():
    assert gmdh(table(lambda x: x[3] * x[30] + x[3] + x[30] ** 2, 40)).error < 1e-10


def test_further_layers_join_further_inputs():
    found = gmdh(table(lambda x: x[0] + x[1] + x[2] + x[3], 4, validation=0.25))
    assert found.error < 0.01 and found.layers > 1


def test_the_validation_rows_choose_nothing():
    data = table(lambda x: np.sin(3 * x[0]) + x[1] * x[2], 3, validation=0.25)
    spoiled = data.y.copy()
    spoiled[data.validation] = 0
    assert gmdh(replace(data, y=spoiled)).layers == gmdh(data).layers


@pytest.mark.parametrize("rows", [2, 3, 12])
def test_tiny_tables_and_one_input_give_a_number(rows):
    assert np.isfinite(gmdh(table(lambda x: x[0], 1, rows)).error)
