import json
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Tree
from core.model import model_file
from core.model.model import Model


@pytest.fixture
def model():
    """It reads a and c; pruning has cut b off."""
    X = np.column_stack((np.linspace(0, 10, 11), np.arange(11) % 3, np.linspace(2.5, -1.5, 11)))
    data = Dataset.from_arrays(X, X[:, 0], names=["a", "b", "c"])
    weights = np.zeros((5, 6))
    weights[0, 1:3] = weights[1, 1] = 1
    return Model.from_weights(Tree.parse("p2(p2(x1,x2),x3)"), weights, data)


def test_ranges_are_those_of_the_used_inputs(model):
    assert model.input_ranges() == {0: (0, 10), 2: (-1.5, 2.5)}


def test_a_format_1_file_gets_its_ranges_from_the_bounds(model):
    saved = json.loads(model_file.to_json(model)) | {"format": 1, "ranges": None}
    assert model_file.from_json(json.dumps(saved))[0].input_ranges() == {0: (0, 10), 1: (-1.5, 2.5)}


def test_far_is_over_half_a_range_beyond_the_data(model):
    X = [[15, 1e6, -3.5], [15.1, 0, 0], [-5.1, 0, 4.6]]
    assert model.far_outside(X).tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, 1]]
    assert not replace(model, guard=False).far_outside(X).any()
