import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.data.preparing.recipe import Recipe
from core.data.reading.table import read_table
from core.model import model_file
from core.model.prediction import predict_table

# Never regenerate these files: every release must read them.
FORMAT_1 = Path(__file__).with_name("model-format-1.json")
FORMAT_2 = FORMAT_1.with_name("model-format-2.json")  # flow = 1 + 2·mass + 5·open + flow[t−1]/2
FORMAT_2_LAW = FORMAT_1.with_name("model-format-2-law.json")  # rate = 3.7·√load·exp(−0.83/gap)
FORMAT_3 = FORMAT_1.with_name("model-format-3.json")  # strength = 10 + 4·ln(age)·water
NEW_ROWS = """valve;DAY;Flow;temp (°C)
open;2024-01-03;;45
closed;2024-01-01;120;10
OPEN;2024-01-02;80;30
"""


def test_format_1_still_predicts_what_its_numbers_say():
    result = predict_table(*model_file.load(FORMAT_1), read_table(NEW_ROWS.encode()))
    second_day = 100 + 4 * ((0.25 + 1 + 2 * 1 * 1) + 0.5 * 1)
    third_day = 100 + 4 * ((0.25 + 2 + 2 * 2 * 1) + 0.5 * -1)  # 45 °C is clipped to 40
    np.testing.assert_array_equal(result.predicted, [third_day, np.nan, second_day])
    assert result.guarded.tolist() == [True, False, False]


def test_format_1_is_clipped_as_it_was_and_knows_its_ranges():
    model, _ = model_file.load(FORMAT_1)
    assert model.predict([[90, 1, 80]]) == model.predict([[40, 1, 80]]) == 123
    assert model.input_ranges() == {0: pytest.approx((10 / 3, 110 / 3)), 1: (0, 1), 2: (50, 150)}


def test_format_2_keeps_its_law_its_positions_and_its_recipe():
    model, recipe = model_file.load(FORMAT_2)
    assert recipe.decimal == ","
    assert model.predict([[-7, 100, 1, 40]]) == pytest.approx([226])
    rows = "day;valve;mass;flow\n2024-02-01;open;1 kg;40\n2024-02-02;open;1,5 kg;\n"
    predicted = predict_table(model, recipe, read_table(rows.encode())).predicted
    np.testing.assert_allclose(predicted, [np.nan, 29])
    with pytest.raises(ValueError, match="was fitted on numbers in 'kg'"):
        predict_table(model, recipe, read_table(rows.replace("kg", "g").encode()))


@pytest.mark.parametrize(
    "change",
    [{"width": 3}, {"width": 10**9}, {"positions": [2, 1, 3]}, {"positions": [0.5, 2, 3]}],
)
def test_positions_that_do_not_add_up_are_refused(change):
    with pytest.raises(ValueError, match=r"damaged: (width|positions)"):
        model_file.from_json(json.dumps(json.loads(FORMAT_2.read_text()) | change))


def test_format_2_keeps_a_closed_formula_and_says_why_a_row_has_no_value():
    model, recipe = model_file.load(FORMAT_2_LAW)
    assert json.loads(model_file.to_json(model, recipe)) == json.loads(FORMAT_2_LAW.read_text())
    assert model.predict([[-7, 400, 0.83]]) == pytest.approx([74 / np.e])
    result = predict_table(model, recipe, read_table(b"gap,load\n0.83,4\n0,1\n1,-1\n"))
    np.testing.assert_allclose(result.predicted, [7.4 / np.e, np.nan, np.nan])
    assert result.notes == (
        "No prediction for row 3: there the formula divides by 0.",
        "No prediction for row 4: there the formula takes a root of a negative number.",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"exp"', '"eval"', "unknown function"),
        ('"base": 1', '"base": 2', "beyond its 2"),
        ('"base": 1', '"base": true', "no valid base"),
        ('"exponent": 0.5', '"exponent": "x"', "exponent must be a finite number"),
        (
            '"factors": [',
            '"factors": [' + 1_000 * '{"base": 0, "exponent": 1, "fitted": false},',
            "over 1,000",
        ),
    ],
    ids=range(5),
)
def test_a_damaged_formula_is_refused_with_the_cause(old, new, message):
    with pytest.raises(ValueError, match=message):
        model_file.from_json(FORMAT_2_LAW.read_text().replace(old, new, 1))


def test_format_3_derives_its_inputs_and_says_why_a_row_has_no_value():
    model, recipe = model_file.load(FORMAT_3)
    assert json.loads(model_file.to_json(model, recipe)) == json.loads(FORMAT_3.read_text())
    assert model.predict([[0, 2, np.e], [0, 2, -1]]) == pytest.approx([18, 10])  # the guard acts
    result = predict_table(replace(model, guard=False), recipe, read_table(b"age,water\n1,2\n0,2"))
    np.testing.assert_array_equal(result.predicted, [10, np.nan])
    assert result.notes == (
        "No prediction for row 3: there the formula takes ln of 0 or a negative number.",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("x3", "x4", "uses input 4 of 3"), ('"scale": 1.0', '"scale": 0', "not positive")],
)
def test_a_damaged_derived_input_is_refused_with_the_cause(old, new, message):
    with pytest.raises(ValueError, match=message):
        model_file.from_json(FORMAT_3.read_text().replace(old, new))


def test_a_model_comes_back_with_every_bit():
    saved = json.loads(model_file.to_json(*model_file.load(FORMAT_1)))
    saved |= {"y_scale": 0.1 + 0.2, "law": True, "positions": [1, 2, 5], "width": 7}
    saved["weights"][1][5] = -1e-300 / 3
    assert json.loads(model_file.to_json(*model_file.from_json(json.dumps(saved)))) == saved


def test_a_recipe_must_fit_its_model():
    model, _ = model_file.load(FORMAT_1)
    assert model_file.from_json(model_file.to_json(model))[1].inputs[2].lag == 0
    with pytest.raises(ValueError, match="not for this model"):
        model_file.to_json(model, Recipe.plain(["a"], "flow"))


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"a,b\n1,2", b"\xff\x00\x80", b"[" * 10**5, FORMAT_1.read_bytes()[:-9]],
    ids=range(6),
)
def test_a_foreign_or_cut_off_file_is_refused(content):
    with pytest.raises(ValueError, match="cut off, or was not written by"):
        model_file.from_json(content)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "newer pnn-workbench"),
        ({"tree": "p2(p1(x1,x2),x4)"}, "uses input 4 of 3"),
        ({"tree": "p2(x1,x2)"}, "weights must be 1 × 6"),
        ({"x_scale": [1, 0, 1]}, "not positive"),
        ({"bounds": [[1, -1]] * 5}, "ends before it begins"),
        ({"y_mean": 10**400}, "y_mean must be a finite number"),
    ],
)
def test_a_file_that_does_not_add_up_is_refused_with_the_cause(change, message):
    with pytest.raises(ValueError, match=message):
        model_file.from_json(json.dumps(json.loads(FORMAT_1.read_text()) | change))


@pytest.mark.parametrize("wrong", [None, "x", [[1], 2], {"a": 1}, float("nan")])
@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2, FORMAT_2_LAW, FORMAT_3])
def test_no_entry_may_hold_something_else(path, wrong):
    saved = json.loads(path.read_text())
    for name in saved.keys() - ({"calibration"} if wrong is None else set()):
        with pytest.raises(ValueError, match=r"damaged|not written by"):
            model_file.from_json(json.dumps(saved | {name: wrong}))
