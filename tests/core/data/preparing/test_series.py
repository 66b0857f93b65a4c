import json

import numpy as np
import pandas as pd
import pytest

from core.data.dates import as_days
from core.data.options import Ambiguous, Preparation
from core.data.preparing.preparation import prepare
from core.data.preparing.recipe import Recipe
from core.data.reading.table import read_table
from tests.reference.tables import INPUTS, holds_out_the_last, table

LAG, TWO_LAGS = Preparation(lags=1), Preparation(lags=2)
MONTHS = pd.date_range("1960-01-01", periods=180, freq="MS")
DAYS = pd.date_range("2023-12-04", periods=98)  # from a Monday


def lagged(source, how=LAG, **options):
    """The targets, once each is seen to follow its lag by 1."""
    data = prepare(source, "y", None, how, **options).data
    assert np.all(data.y - data.X[:, data.names.index("y[t−1]")] == 1)
    return data.y.astype(int).tolist()


@pytest.mark.parametrize(
    ("name", "rows", "start", "days"),
    [
        ("two-digit-years", range(4, 182), 1960.2, 30),
        ("month-names", range(4, 50), 2020.16, 30),
        ("rising-sales", range(4, 122), 2014.16, 30),
        ("newest-first", range(119, 1, -1), 1990.5, 91),
    ],
)
def test_the_sample_series_run_forwards_and_evenly(name, rows, start, days):
    prepared = prepare(read_table(INPUTS / f"{name}.csv"), preparation=TWO_LAGS)
    assert prepared.rows.tolist() == list(rows)
    assert holds_out_the_last(prepared.data)
    assert prepared.data.time[0] == pytest.approx(start, abs=0.01)
    assert np.diff(as_days(prepared.data.time)) == pytest.approx(days, abs=2.01)


@pytest.mark.parametrize("order", ["oldest first", "newest first", "shuffled"])
@pytest.mark.parametrize(
    "written",
    [
        *(MONTHS.strftime(f) for f in ("%m/%d/%y", "%d.%m.%Y", "%b-%y", "%B %Y", "%Y%m", "%m/%Y")),
        *(DAYS.strftime(f) for f in ("%Y%m%d", "%d/%m/%y", "%y-%m-%d", "%a %d %b %Y")),
        MONTHS[4:].strftime("%d-%b-%Y"),
        MONTHS.strftime("%YM%m"),
        [f"{2000 + n // 4} Q{n % 4 + 1}" for n in range(30)],
        [f"Q{n % 4 + 1} {2000 + n // 4}" for n in range(30)],
        pd.date_range("2020-11-02", periods=30, freq="7D").strftime("%G-W%V"),
        pd.date_range("2020-01-30", periods=99, freq="h").strftime("%m/%d/%Y %I:%M %p"),
        pd.date_range("2020-01-30", periods=99, freq="10ms").strftime("%Y-%m-%d %H:%M:%S.%f"),
        pd.date_range("2020-03-27", periods=99, freq="h", tz="CET").strftime("%Y-%m-%dT%H:%M%z"),
        range(1990, 2020),
    ],
    ids=lambda written: str(written[0]),
)
def test_lags_look_back_however_times_are_written_and_ordered(written, order):
    y = np.arange(len(written))
    if order != "oldest first":
        y = np.random.default_rng(0).permutation(y) if order == "shuffled" else y[::-1]
    name = "Year" if isinstance(written, range) else "when"
    assert lagged(table(**{name: np.array(written)[y]}, y=y)) == list(range(1, len(y)))


def test_days_without_a_year_run_into_the_next():
    assert lagged(table(when=DAYS.strftime("%b-%d"), y=range(98))) == list(range(1, 98))


def test_no_lag_jumps_a_missing_date():
    kept = np.delete(np.arange(40), [10, 20, 21])
    for times in (DAYS[kept].date, MONTHS[kept].strftime("%b-%y"), kept):
        assert lagged(table(day=times, y=kept)) == sorted(set(kept) - {0, 11, 22})
    ignored = prepare(
        table(day=DAYS[kept].date, y=kept), "y", None, Preparation(lags=1, dates="ignore")
    )
    assert len(ignored.rows) == 36


def test_no_lag_jumps_an_empty_cell_of_a_single_column():
    cells = [*map(str, range(5)), "", *map(str, range(6, 12))]
    for line_end in ("\n", "\n\n"):
        source = read_table(line_end.join(["y", *cells]).encode())
        assert lagged(source) == [1, 2, 3, 4, 7, 8, 9, 10, 11]


def test_weekends_missing_throughout_are_no_gap_but_a_holiday_is():
    days = pd.bdate_range("2024-01-01", periods=40).date
    source = table(date=np.delete(days, 17), y=np.delete(np.arange(40), 17))
    assert lagged(source) == sorted(set(range(1, 40)) - {17, 18})
    recipe = prepare(source, preparation=TWO_LAGS).recipe
    monday = recipe.apply(table(date=days[3:6], y=[1, 2, ""]))
    assert monday.X.tolist() == [[2, 1]]


def test_irregular_times_are_lagged_by_rows_with_a_note():
    days = DAYS[0] + pd.to_timedelta(np.cumsum(np.arange(1, 21)), "D")
    prepared = prepare(table(date=days.date, y=range(20)), preparation=LAG)
    assert len(prepared.rows) == 19
    assert "unevenly spaced" in " ".join(prepared.notes)


def test_lags_stay_within_a_shop():
    prepared = prepare(read_table(INPUTS / "two-shops.csv"), preparation=TWO_LAGS)
    data = prepared.data
    assert sorted(set(range(2, 98)) - set(prepared.rows)) == [2, 3, 50, 51]
    assert np.all((data.X[:, 1:] > 300) == (data.X[:, :1] == 1))
    assert data.time[data.train].max() < data.time[data.validation].min()
    assert data.time[data.validation].max() < data.time[data.test].min()
    saved = json.dumps(prepared.recipe.only([1]).to_dict())
    assert "north" not in saved
    new = table(month=["2024-01-01"] * 2 + ["2024-02-01"] * 2, shop="abba", sales=[1, 2, "", ""])
    matched = Recipe.from_dict(json.loads(saved)).apply(new)
    assert dict(zip(matched.rows, matched.X[:, 0], strict=True)) == {4: 2, 5: 1}


def test_numbered_shops_and_products_are_series_but_hours_are_not():
    day, shop, product = np.indices((12, 3, 2)).reshape(3, -1)
    y = 100 * shop + 50 * product + day
    source = table(date=DAYS[day].date, shop=shop, product=np.array(["a", "b"])[product], y=y)
    assert len(lagged(source)) == 66
    day, hour = np.indices((5, 24)).reshape(2, -1)
    assert len(lagged(table(date=DAYS[day].date, hour=hour, y=range(120)))) == 119


def test_new_rows_keep_the_reading_and_the_step_of_the_dates():
    recipe = prepare(read_table(INPUTS / "rising-sales.csv"), preparation=LAG).recipe
    matched = recipe.apply(table(Month=["2/1/2024", "1/1/2024", "4/1/2024"], Sales=[2, 1, ""]))
    assert (matched.rows.tolist(), matched.X.tolist()) == ([2], [[1]])
    with pytest.raises(ValueError, match="No row can be used"):
        recipe.apply(table(Month=DAYS.date, Sales=range(98)))


def test_a_recipe_of_format_1_still_counts_rows():
    lag = {"name": "y[t−1]", "column": "y", "level": None, "lag": 1}
    saved = {"target": "y", "inputs": [lag], "levels": {}, "time": "day", "dates": "auto"}
    recipe = Recipe.from_dict(saved)
    assert recipe.to_dict() == saved
    assert recipe.apply(table(day=DAYS[[0, 1, 9]].date, y=[1, -999, 3])).X.tolist() == [[1], [-999]]


@pytest.mark.parametrize("cell", ["31/02/2024", "soon", "99/99/9999 25:61"])
def test_a_cell_that_is_no_date_is_named(cell):
    dates = ["14/02/2024", "13/02/2024", cell, "16/02/2024", "15/02/2024"]
    with pytest.raises(Ambiguous, match="in row 4, column 'when', is not a time"):
        prepare(table(when=dates, y=range(5)), preparation=LAG)


@pytest.mark.parametrize(
    ("frequency", "parts"),
    [
        ("MS", {"month": "%m"}),
        ("MS", {"Month": "%b"}),
        ("QS", {"quarter": ""}),
        ("D", {"month": "%B", "day": "%d"}),
        ("h", {"month": "%m", "day": "%d", "hour": "%H"}),
    ],
)
def test_a_date_may_be_spread_over_columns(frequency, parts):
    y = np.random.default_rng(0).permutation(np.delete(np.arange(60), 20))
    times = pd.date_range("2019-12-30", periods=60, freq=frequency)[y]
    columns = {name: times.strftime(f) if f else times.quarter for name, f in parts.items()}
    source = table(year=times.year, **columns, y=y)
    assert lagged(source) == sorted(set(y) - {0, 21})
    prepared = prepare(source, preparation=LAG)
    saved = Recipe.from_dict(json.loads(json.dumps(prepared.recipe.to_dict())))
    assert saved.apply(source).rows.tolist() == prepared.rows.tolist()


def test_months_may_be_a_spreadsheets_count_of_days():
    days = (MONTHS - pd.Timestamp("1899-12-30")).days
    data = prepare(table(month=days[::-1], y=range(179, -1, -1)), preparation=LAG).data
    assert (data.names, data.y.tolist()) == (("y[t−1]",), list(range(1, 180)))
