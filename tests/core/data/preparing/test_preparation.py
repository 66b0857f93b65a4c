import json

import numpy as np
import pytest

from core.data.options import Ambiguous, Limits, Preparation
from core.data.preparing.preparation import prepare
from core.data.preparing.recipe import Recipe
from core.data.reading.table import read_table
from tests.reference.tables import INPUTS, table

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 80)).round(3)
COLOURS = ["red", "green", "Blue", "red", "RED ", "blue.", "green", "red", "Blue", "red"]


def saved_and_loaded(recipe):
    restored = Recipe.from_dict(json.loads(json.dumps(recipe.to_dict())))
    assert restored == recipe
    return restored


def series(dates, /, **settings):
    how = Preparation(split="chronological", validation=0, test=0, **settings)
    rows = range(len(dates))
    return prepare(table(when=dates, a=[n * n for n in rows], y=rows), "y", None, how)


def test_every_unused_column_is_reported_with_its_reason():
    prepared = prepare(
        table(
            id=range(10),
            day=[f"2024-01-{n + 10}" for n in range(10)],
            a=np.arange(10) ** 2,
            remark=[f"note {n}" for n in range(10)],
            same=[1] * 10,
            rare=[1, 2] + [""] * 8,
            y=range(10),
            nothing=[""] * 10,
        )
    )
    assert (prepared.data.names, prepared.data.target) == (("a",), "y")
    reasons = ["numbers the rows", "dates", "holds text", "same value", "half empty", "is empty"]
    assert all(reason in note for reason, note in zip(reasons, prepared.notes, strict=True))


def test_dropped_rows_are_reported_by_number_and_only_for_used_columns():
    a, y = [1, "n/a", 3, 4, "?", 6, 7, 8], [1, 2, "", 4, 5, 6, 7, 8]
    source = table(a=a, b=[5, 3, 8, 1, 2, 4, 9, 0], y=y)
    prepared = prepare(source, "Y")
    assert prepared.rows.tolist() == [2, 5, 7, 8, 9]
    assert prepared.notes == (
        "Dropped row 4, with no usable number in column 'y', such as an empty cell.",
        "Dropped 2 rows (3, 6), with no usable number in column 'a', such as 'n/a'.",
    )
    assert len(prepare(source, "y", ["B"]).rows) == 7


def test_categories_become_indicators_whatever_their_spelling():
    data = prepare(table(c=COLOURS, on=["yes", "no"] * 5, y=range(10))).data
    assert data.names == ("c=Blue", "c=green", "c=red", "on=yes")
    assert data.X.sum(axis=0).tolist() == [3, 2, 5, 5]
    assert data.X[4].tolist() == [0, 0, 1, 1]


def test_numbers_mixed_with_a_repeated_word_are_a_category():
    prepared = prepare(table(rooms=[1, 2, "3+"] * 4, y=range(12)))
    assert (prepared.data.names, len(prepared.rows)) == (("rooms=1", "rooms=2", "rooms=3+"), 12)


def test_the_three_parts_are_disjoint_and_follow_the_seed():
    source = table(a=np.arange(50) ** 2, y=range(50))
    data = prepare(source).data
    assert (len(data.train), len(data.validation), len(data.test)) == (30, 10, 10)
    assert sorted([*data.train, *data.validation, *data.test]) == list(range(50))
    assert prepare(source).data.test.tolist() == data.test.tolist() != list(range(40, 50))
    assert prepare(source, preparation=Preparation(seed=1)).data.test.tolist() != data.test.tolist()


def test_lags_hold_out_the_latest_rows_and_never_bridge_a_gap():
    y = [0, 10, 20, 30, "n/a", 50, 60, 70, 80, 90]
    prepared = prepare(table(y=y), preparation=Preparation(lags=2))
    data = prepared.data
    assert data.names == ("y[t−1]", "y[t−2]")
    assert data.y.tolist() == [20, 30, 70, 80, 90]
    assert data.X.tolist() == [[value - 10, value - 20] for value in data.y]
    assert (data.validation.tolist(), data.test.tolist()) == ([3], [4])
    assert prepared.notes[-1].startswith("Dropped 4 rows (2, 3, 7, 8), whose earlier values")


def test_inputs_can_be_lagged_too():
    data = series([f"2024-01-0{n}" for n in range(1, 6)], lags=1, lag_inputs=True).data
    assert data.names == ("a", "y[t−1]", "a[t−1]")
    assert data.X[-1].tolist() == [16, 3, 9]


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["2024-03-01", "2024-02-01", "2024-01-01"], [2, 1, 0]),
        (["2024-01-01 10:00", "2024-01-01", "2024-01-01T11:00:00"], [1, 0, 2]),
        (["01.02.2024", "31.01.2024", "02.02.2024"], [1, 0, 2]),
        (["2/1/24", "1/31/24", "2/2/24"], [1, 0, 2]),
        (["1 Feb 2024", "31 Jan 2024", "2 Feb 2024"], [1, 0, 2]),
        (["2024/02/01", "2024/01/05", "2024/02/02"], [1, 0, 2]),
        (["02/01/2024", "01/02/2024", "01/03/2024"], [0, 1, 2]),
        (["2024-01-01", "", "2024-01-03"], [0, 1, 2]),
    ],
)
def test_a_series_is_put_in_order_of_its_dates(dates, order):
    assert series(dates).data.y.tolist() == order


def test_dates_that_leave_the_order_open_are_asked_about():
    dates = ["01/02/2024", "02/01/2024", "01/01/2025", "01/01/2023"]
    with pytest.raises(Ambiguous, match="'01/02/2024' in row 2, column 'when', may have the day"):
        series(dates)
    assert series(dates, dates="day-first").data.y.tolist() == [3, 1, 0, 2]
    assert series(dates, dates="month-first").data.y.tolist() == [3, 0, 1, 2]
    assert series(dates, dates="ignore").data.y.tolist() == [0, 1, 2, 3]


def test_a_named_column_of_numbers_orders_the_rows():
    data = prepare(table(year=[3, 1, 2, 5, 4], a=[1, 4, 2, 8, 5], y=range(5)), time="Year").data
    assert (data.names, data.y.tolist()) == (("a",), [1, 2, 0, 4, 3])
    assert (data.time.tolist(), data.test.tolist()) == ([1, 2, 3, 4, 5], [4])


@pytest.mark.parametrize(
    ("target", "inputs", "message"),
    [
        ("z", None, "no column 'z'; the columns are 'c', 'note', 'y'"),
        ("c", None, "column 'c' has 'red' in row 2"),
        ("y", ["y"], "both target and input"),
        ("y", ["note"], "'note' cannot be an input"),
        ("y", [], "no input"),
    ],
)
def test_bad_choices_are_refused_by_name(target, inputs, message):
    with pytest.raises(ValueError, match=message):
        prepare(table(c=COLOURS, note=list("abcdefghij"), y=range(10)), target, inputs)


def test_an_open_decimal_mark_matters_only_in_a_used_column():
    source = read_table(b"a\tb\ty\n" + b"1,234\t1\t2\n5\t2\t3\n" * 3)
    with pytest.raises(Ambiguous, match="may mean") as refusal:
        prepare(source)
    assert refusal.value.option == "decimal"
    assert prepare(source, inputs=["b"]).data.names == ("b",)


def test_lags_count_against_the_limits():
    with pytest.raises(ValueError, match=r"lags.*limit of 3 columns"):
        prepare(table(y=range(20)), preparation=Preparation(lags=4), limits=Limits(columns=3))


def test_a_second_file_is_matched_by_name_through_a_saved_recipe():
    recipe = prepare(table(a=np.arange(10) ** 2, c=COLOURS, y=range(10))).recipe
    restored = saved_and_loaded(recipe)
    matched = restored.apply(table(other=[0, 0, 0], C=["GREEN", "pink", "blue"], A=[7, 8, 9]))
    assert matched.X.tolist() == [[7, 0, 1, 0], [9, 1, 0, 0]]
    assert (matched.y, matched.rows.tolist()) == (None, [2, 4])
    assert matched.notes == ("Dropped row 3, with no known level in column 'C', such as 'pink'.",)
    with pytest.raises(ValueError, match="no column 'c'"):
        restored.apply(table(a=[1]))


def test_the_row_after_a_series_can_be_forecast():
    recipe = prepare(table(y=range(9)), preparation=Preparation(lags=2)).recipe
    matched = recipe.apply(table(step=[1, 2, 3], y=[5, 6, ""]))
    assert (matched.X.tolist(), matched.rows.tolist()) == ([[6, 5]], [4])


@pytest.mark.parametrize("change", [{"lag": -1}, {"name": 3}, {"level": "x"}, {"more": 1}])
def test_a_damaged_recipe_is_refused(change):
    saved = Recipe.plain(["a"], "y").to_dict()
    saved["inputs"][0] |= change
    with pytest.raises(ValueError, match="damaged"):
        Recipe.from_dict(saved)


def test_a_recipe_of_some_inputs_tells_nothing_of_the_other_columns():
    recipe = prepare(table(patient=["Ann", "Bob"] * 5, c=COLOURS, y=range(10))).recipe
    part = recipe.only([3, 1])
    assert part.names == ("c=red", "c=Blue")
    assert not any(word in json.dumps(part.to_dict()) for word in ("patient", "Ann", "Bob"))
    assert part.apply(table(c=["green", "red"])).X.tolist() == [[0, 0], [1, 0]]


def test_a_constant_or_a_counter_at_the_end_is_not_the_target():
    assert prepare(table(a=A, y=B, id=range(80), version=[2] * 80)).data.target == "y"


def test_gappy_columns_that_nobody_asked_for_cost_no_rows():
    source = read_table(INPUTS / "gappy-extras.csv")
    data = prepare(source).data
    assert (data.names, len(data.y)) == (("a", "b"), 80)
    assert data.y == pytest.approx(data.X @ [2, 1])
    assert len(prepare(source, inputs=["a", "spare1"]).rows) == 44


@pytest.mark.parametrize("y", [A + 0.3 * B + 0.1 * NOISE, A * B, A + B**2])
def test_a_gappy_column_that_matters_is_kept(y):
    b, spare = (np.where(np.arange(80) % 4 == at, "", x) for at, x in enumerate((B, NOISE[::-1])))
    prepared = prepare(table(a=A, b=b, spare=spare, y=y))
    assert (prepared.data.names, len(prepared.rows)) == (("a", "b"), 60)
    without = prepare(table(a=A, y=y))
    assert set(prepared.rows[prepared.data.test]) <= set(without.rows[without.data.test])


def test_a_blank_is_a_level_in_old_and_new_rows():
    prepared = prepare(table(c=["x", "", "z", "n/a"] * 20, flag=["", "", "", "yes"] * 20, y=A))
    assert prepared.data.names == ("c=(blank)", "c=x", "c=z", "flag=yes")
    assert prepared.data.X.sum(axis=0).tolist() == [40, 20, 20, 20]
    new = saved_and_loaded(prepared.recipe).apply(table(c=["", "z"], flag=["yes", ""]))
    assert new.X.tolist() == [[1, 0, 0, 1], [0, 0, 1, 0]]


def test_a_level_of_format_1_that_is_now_a_blank_keeps_its_meaning():
    item = {"name": "region=NA", "column": "region", "level": "NA", "lag": 0}
    saved = Recipe.plain([], "y").to_dict() | {"inputs": [item], "levels": {"region": ["EU", "NA"]}}
    assert Recipe.from_dict(saved).apply(table(region=["NA", "eu"])).X.tolist() == [[1], [0]]


def test_spellings_that_the_target_tells_apart_stay_apart():
    prepared = prepare(read_table(INPUTS / "genotypes.csv"))
    data = prepared.data
    assert data.names == (*(f"genotype={level}" for level in ("AA", "Aa", "aa", "Bb")), "x")
    assert data.y == pytest.approx(data.X @ [20, 10, 0, 50, 1])
    new = saved_and_loaded(prepared.recipe).apply(table(genotype=["aa", "BB", "aA"], x=[0, 0, 0]))
    assert new.X.tolist() == [[0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]


def test_a_stray_spelling_joins_the_level_that_it_behaves_like():
    c = np.array(["AA", "aa", "AA", "aa", "aa."] * 16)
    prepared = prepare(table(c=c, a=A, y=50 * A + (c == "AA") + 0.1 * NOISE))
    assert prepared.recipe.levels == {"c": ("AA", "aa")}
    new = saved_and_loaded(prepared.recipe).apply(table(c=["aa.", "AA"], a=[0, 0]))
    assert new.X[:, 0].tolist() == [1, 0]


def test_the_test_rows_do_not_decide_about_spellings():
    c = np.array(["on", "ON", "off", "off"] * 20)
    y = A + 0.1 * NOISE + 1000 * (c == "ON") * (np.arange(80) >= 44)
    for test, levels in ((0.45, 2), (0, 3)):
        how = Preparation(split="chronological", validation=0, test=test)
        assert len(prepare(table(c=c, a=A, y=y), preparation=how).recipe.levels["c"]) == levels


def test_a_code_for_missing_is_no_value_in_old_or_new_rows():
    source = read_table(INPUTS / "missing-code.csv")
    prepared = prepare(source)
    assert len(prepared.rows) == 24
    assert prepared.data.y == pytest.approx(prepared.data.X @ [2, 1])
    assert "−200 in column 'y'" in prepared.notes[0]
    new = saved_and_loaded(prepared.recipe).apply(table(a=[-200, 1], b=[1, 1], y=[3, -200]))
    assert (new.rows.tolist(), np.isnan(new.y).tolist()) == ([3], [True])
    assert len(prepare(source, preparation=Preparation(keep_codes=True)).rows) == 30


@pytest.mark.parametrize(
    "codes", [[-999], [-99.99] * 3, [9999], [999.9] * 2, [-99, -99, -999], [-9999] * 30, [-32768]]
)
def test_customary_codes_are_recognised(codes):
    a = [*codes, *A[len(codes) :]]
    assert len(prepare(table(a=a, y=B), inputs=["a"]).rows) == 80 - len(codes)


@pytest.mark.parametrize(
    "values",
    [
        [-200, -100, 0, 100, 200],
        [-200, 20, 100, 300],
        [9, 99, 999, 9999],
        [9.99, 19.99, 49.99, 99.99, 299.99, 999],
        [0, *range(100, 110)],
        [*range(90, 100)],
        [*range(-9, 9)],
    ],
)
def test_real_values_that_look_like_codes_are_kept(values):
    assert len(prepare(table(a=np.resize(values, 80), y=B)).rows) == 80


def test_an_extreme_that_another_column_bears_out_is_no_code():
    a = np.append(A, 333)
    assert len(prepare(table(a=a, y=3 * a)).rows) == 81


def test_new_rows_are_held_to_the_units():
    source = table(m=[f"{n} kg" for n in range(80)], p=[f"{n}%" for n in range(80)], b=A, y=B)
    recipe = saved_and_loaded(prepare(source).recipe)
    same = {"m": ["20 kg"], "p": ["5%"], "b": [1]}
    for change in ({}, {"m": [20]}):
        assert recipe.apply(table(**same | change)).X.tolist() == [[20, 0.05, 1]]
    for change in ({"m": ["20 g"]}, {"p": [5]}, {"b": ["1%"]}):
        with pytest.raises(ValueError, match=f"Column '{next(iter(change))}' has .* was fitted on"):
            recipe.apply(table(**same | change))


@pytest.mark.parametrize(
    "change",
    [
        {"decimal": ";"},
        {"units": {"a": 1}},
        {"missing": {"a": ["x"]}},
        {"spellings": {"a": {"x": "z"}}},
        {"spacing": {"step": -1, "weekdays": "1111111", "within": []}},
        {"spacing": {"step": 1, "weekdays": "0000000", "within": []}},
    ],
)
def test_damage_to_what_format_2_adds_is_refused(change):
    with pytest.raises(ValueError, match="damaged"):
        Recipe.from_dict(Recipe.plain(["a"], "y").to_dict() | change)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("word", ["kaputt", "sensor down"])
def test_the_target_tells_a_failed_reading_from_a_level(seed, word):
    speed = np.random.default_rng(seed).choice([100, 200, 300, 400], 80)
    worded = np.arange(80) % 6 == 0
    cells = np.where(worded, word, speed)
    failed = prepare(table(speed=cells, load=A, y=speed * (5 + A) + 5 * NOISE))
    assert (failed.data.names, len(failed.rows)) == (("speed", "load"), 66)
    level = prepare(table(speed=cells, load=A, y=np.where(worded, 50, speed) + 9 * A + 5 * NOISE))
    assert (f"speed={word}" in level.data.names, len(level.rows)) == (True, 80)


def test_a_price_and_a_setting_that_moves_the_target_are_no_codes():
    assert len(prepare(table(a=np.resize([4.99, 9.99, 14.99, 99.99], 80), y=B)).rows) == 80
    cold = np.resize([-200, 20, 25, 30], 80)
    assert len(prepare(table(a=cold, y=0.02 * cold + B)).rows) == 80
    assert len(prepare(table(a=cold, y=np.where(cold < 0, 0, 4 + B))).rows) == 60
