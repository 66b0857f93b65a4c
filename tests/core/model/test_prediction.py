from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.data.reading.table import read_table
from core.evolve.evaluator import Evaluator
from core.export.csv import to_csv
from core.model.prediction import predict_table


@pytest.fixture(scope="module")
def model():
    X = np.random.default_rng(0).uniform(0, 10, (100, 3))
    data = Dataset.from_arrays(
        X, 3 + 2 * X[:, 0] * X[:, 2], names=["a", "unused", "b"], target="=y"
    )
    return Evaluator(data).model(Tree.parse("p1(x1,x3)"), Settings(ridge=0.0))


def predicted(model, text):
    return predict_table(model, None, read_table(text.encode()))


def test_only_the_columns_of_the_formula_are_needed_and_in_any_order(model):
    result = predicted(model, "B,note,A\n2,x,5\n")
    assert result.predicted == pytest.approx([23])
    assert (result.actual, result.r2, result.notes) == (None, None, ())
    with pytest.raises(ValueError, match="no column 'b'"):
        predicted(model, "a,unused\n1,2\n")


def test_every_row_keeps_its_place_and_the_notes_name_the_odd_ones(model):
    result = predicted(model, "a,b,=y\n1,1,6\n2,,7\n2,3,14\n13,1,\n")
    assert result.predicted[:3] == pytest.approx([5, np.nan, 15], nan_ok=True)
    assert result.r2 == pytest.approx(1 - 1 / 16)
    assert result.notes[0].startswith("Dropped row 3, ")
    assert result.notes[1:] == ("The guard clipped values beyond the training range in row 5.",)
    lines = to_csv(result.columns()).splitlines()
    assert (lines[0], lines[2]) == ("row,'=y (predicted),'=y (actual),guarded", "3,,7.0,0")


def test_without_the_guard_it_extrapolates_and_reports_overflow(model):
    steep = replace(model, guard=False, body=replace(model.body, weights=model.body.weights * 1e20))
    assert predicted(replace(model, guard=False), "a,b\n500,1").predicted == pytest.approx([1003])
    result = predicted(steep, "a,b\n1,1\n1e149,1e149")
    assert np.isnan(result.predicted).tolist() == [False, True]
    assert result.notes == ("Without the guard, row 3 overflowed.",)


def test_blocks_of_rows_join_up(model, monkeypatch):
    monkeypatch.setattr("core.model.prediction._CELLS_AT_ONCE", 9)
    shares = []
    table = read_table(("a,b\n" + "".join(f"{n},2\n" for n in range(1, 9))).encode())
    result = predict_table(model, None, table, progress=shares.append)
    assert result.predicted == pytest.approx(3 + 4 * np.arange(1, 9))
    assert shares == [3 / 8, 6 / 8, 1]


def test_a_row_far_beyond_the_data_gets_no_number_and_its_input_is_named(model):
    result = predicted(model, "a,unused,b\n1,900,1\n500,1,1\n1,1,-6\n")
    assert result.predicted == pytest.approx([5, np.nan, np.nan], nan_ok=True)
    assert result.guarded.tolist() == [False, True, True]
    low, high = model.input_ranges()[0]
    assert (
        f"row 3: 'a' is far outside its training range, {low:.6g} to {high:.6g}." in result.notes[0]
    )
    assert "row 4: 'b'" in result.notes[1]
    assert len(result.notes) == 2
