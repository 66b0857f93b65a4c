import numpy as np
import pytest

from core import Dataset

X, y = np.arange(40.0).reshape(20, 2), np.arange(20.0)


def test_every_row_trains_unless_a_split_is_asked_for():
    data = Dataset.from_arrays(X, y)
    assert (data.train.tolist(), len(data.validation), len(data.test)) == (list(range(20)), 0, 0)
    assert data.names == ("x1", "x2")


def test_a_random_split_is_a_seeded_partition():
    one, again, other = (
        Dataset.from_arrays(X, y, validation=0.25, test=0.1, seed=seed) for seed in (1, 1, 2)
    )
    assert (len(one.train), len(one.validation), len(one.test)) == (13, 5, 2)
    assert sorted([*one.train, *one.validation, *one.test]) == list(range(20))
    assert one.train.tolist() == again.train.tolist() != other.train.tolist()
    np.testing.assert_array_equal(one.part("validation")[0], X[one.validation])


def test_a_chronological_split_holds_out_the_last_rows_and_scales_by_the_first():
    data = Dataset.from_arrays(X, y, validation=0.25, test=0.1, chronological=True)
    assert (data.validation.tolist(), data.test.tolist()) == ([13, 14, 15, 16, 17], [18, 19])
    assert (data.y_transform.mean, data.y_transform.scale) == pytest.approx((6, y[:13].std()))
    np.testing.assert_allclose(data.x_transform.scale, X[:13].std(axis=0))


def test_the_arrays_are_copied_and_frozen():
    mine = X.copy()
    data = Dataset.from_arrays(mine, y)
    mine[0, 0] = 99
    assert data.X[0, 0] == 0 and not data.X.flags.writeable


def test_lists_and_single_columns_are_taken():
    data = Dataset.from_arrays([1, 2, 3], [[1], [4], [9]])
    assert (data.X.shape, data.y.shape) == ((3, 1), (3,))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"X": np.where(X == 7, np.nan, X)}, r"X\[3, 1\] is nan"),
        ({"y": np.where(y == 2, np.inf, y)}, r"y\[2\] is inf"),
        ({"X": X * 1e200}, "within ±1e"),
        ({"X": [["a", "b"]] * 20}, "X must hold only numbers"),
        ({"X": [[10**400]] * 20}, "X must hold only numbers"),
        ({"X": X * 1j}, "complex"),
        ({"y": y[1:]}, r"\(20, 2\) and \(19,\)"),
        ({"X": X[:, :0]}, "from 1 to 10,000 columns"),
        ({"X": X[:1], "y": y[:1]}, "at least 2 training rows"),
        ({"names": ["a"]}, "1 entries for 2 columns"),
        ({"validation": 1}, "validation must be a share"),
        ({"validation": 0.6, "test": 0.4}, "at least 2 training rows"),
        ({"time": y[1:]}, "time must have one value"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        Dataset.from_arrays(**{"X": X, "y": y} | arguments)
