import numpy as np
import pandas as pd
import pytest

from core.data.reading.table import read_table
from core.forecasting.period import choose_period
from core.forecasting.reading import read_series


def series(frame, **options):
    return read_series(read_table(pd.DataFrame(frame).to_csv(index=False).encode()), "y", **options)


def timed(times):
    (found,) = series({"when": times, "y": np.arange(len(times)) ** 1.5})
    return found


def future(found, steps):
    assert not found.problem
    return found.times(len(found.filled) + np.arange(steps))


@pytest.mark.parametrize(
    ("frequency", "written", "periods"),
    [
        ("ME", "%d/%m/%Y", (12,)),
        ("MS", "%b-%y", (12,)),
        ("BME", "%Y-%m-%d", (12,)),
        ("BMS", "%Y%m%d", (12,)),
        ("WOM-2SAT", "%Y-%m-%d", (12,)),
        ("QE", "%Y-%m-%d", (4,)),
        ("YE", "%Y-%m-%d", ()),
        ("SMS", "%Y-%m-%d", (24,)),
        ("SME", "%Y-%m-%d", (24,)),
        ("W-SAT", "%m/%d/%Y", (52,)),
        ("28D", "%Y-%m-%d", (13,)),
        ("B", "%Y-%m-%d", (5, 261)),
        ("D", "%d.%m.%Y", (7, 365)),
        ("h", "%Y-%m-%d %H:%M", (24, 168)),
        ("15min", "%d/%m/%Y %H:%M", (96, 672)),
        ("bh", "%Y-%m-%d %H:%M", (8, 40)),
    ],
)
def test_the_future_continues_the_calendar(frequency, written, periods):
    times = pd.date_range("1990-01-15", periods=70, freq=frequency)
    found = timed(times[:50].strftime(written))
    assert list(pd.to_datetime(future(found, 20))) == list(times[50:])
    assert found.calendar.periods == periods
    assert not found.filled.any()


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York"])
@pytest.mark.parametrize("written", ["%Y-%m-%dT%H:%M%z", "%Y-%m-%d %H:%M"])
def test_hours_go_on_across_changes_of_the_clocks(zone, written):
    times = pd.date_range("2023-10-20", "2024-04-05", freq="h", tz=zone)
    found = timed(times[:600].strftime(written))
    assert np.array_equal(found.values[0], np.arange(600) ** 1.5)
    hours = future(found, len(times) - 600)
    assert [hour[:16] for hour in hours] == list(times[600:].strftime("%Y-%m-%d %H:%M"))
    if "%z" in written:
        assert list(pd.to_datetime(hours, utc=True)) == list(times[600:])


def test_local_midnights_stay_days():
    times = pd.date_range("2024-03-10", periods=32, freq="D", tz="Europe/Berlin")
    assert future(timed(times[:30].astype(str)), 2) == ["2024-04-09", "2024-04-10"]


def test_year_and_month_may_be_two_columns_and_times_may_be_numbers():
    months = pd.date_range("2020-01", periods=30, freq="MS")
    (found,) = series({"Year": months.year, "Month": months.strftime("%b"), "y": range(30)})
    assert (future(found, 1), found.names) == (["2022-07-01"], ("y",))
    (found,) = series({"year": np.round(1949 + np.arange(36) / 12, 3), "y": range(36)})
    assert (found.calendar.periods, future(found, 1)) == ((12,), [pytest.approx(1952, abs=1e-3)])


def test_a_gap_is_filled_by_the_season_and_named():
    months, y = pd.date_range("2020-01", periods=48, freq="MS"), np.tile([1.0] * 11 + [9], 4)
    (found,) = series(pd.DataFrame({"month": months, "y": y}).drop(23)[::-1])
    assert "2021-12-01" in found.notes[0]
    assert found.refilled(12).values[0] == pytest.approx(y, abs=0.5)


@pytest.mark.parametrize(
    ("days", "cause"),
    [
        ([0, 7, 14, 21, 24, 35, 42, 49], "rows 5 and 6 are 0.43 of the usual step"),
        ([0, 7, 14, 14, 21, 28, 35], "rows 4 and 5 fall on the same step"),
        ([0, 7, 14, 21, 28, 700], "95 of 101 steps have no value"),
    ],
)
def test_uneven_times_name_their_rows(days, cause):
    assert cause in timed(np.datetime64("2020-01-04") + np.array(days)).problem


@pytest.mark.parametrize("period", [5, 7, 12, 30])
def test_the_period_is_found_in_the_values_and_none_in_a_random_walk(period):
    random = np.random.default_rng(period)
    t, noise = np.arange(8 * period + 20), random.normal(size=8 * period + 20)
    y = 0.3 * t + 5 * random.normal(size=period)[t % period] + noise
    assert choose_period(y, (), 0)[0] == period
    assert choose_period(noise.cumsum(), (), 0)[0] == 1
