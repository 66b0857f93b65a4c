"""The calendar that a series' times follow, and that its future continues."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.data.dates import as_instants
from core.data.preparing.order import spacing_of

_SLACK = 0.2  # of a step
_MINUTE, _DAY = np.timedelta64(1, "m"), np.timedelta64(1, "D")
# One for each rule by which clocks change, and for each offset that is common under it.
_ZONES = (
    *("Europe/Berlin", "Europe/London", "Europe/Athens", "Australia/Sydney", "Australia/Adelaide"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("America/Halifax", "America/Anchorage", "America/Santiago", "Pacific/Auckland"),
)


@dataclass(frozen=True, eq=False)
class Calendar:
    """`places` count the steps from the first time to each of the given ones, and are fractions
    for times that are off the calendar. `times` names any places, also future ones.

    `periods` are the steps in a day, a week or a year, shortest first.
    """

    places: np.ndarray
    times: Callable[[np.ndarray], list[Any]]
    periods: tuple[int, ...] = ()
    note: str = ""

    @property
    def off(self) -> np.ndarray:
        """Which times are no whole number of steps after the one before."""
        steps = np.diff(self.places)
        return np.append(False, (np.abs(steps - steps.round()) > _SLACK) | (steps < 0.5))

    @property
    def flaws(self) -> int:
        return int(np.sum(np.abs(np.diff(np.sort(self.places)) - 1) > _SLACK))


def of_numbers(times: np.ndarray, years: bool = False) -> Calendar:
    """For rising `times`. Rounded ones, as in 1949.083, give their step only over the whole."""
    step = spacing_of(intervals := np.diff(times))[0] or 1.0
    step = float(np.ptp(times) / (np.round(intervals / step).sum() or 1)) or step

    def named(places: np.ndarray) -> list[Any]:
        values = (round(float(t), 6 - int(np.log10(step))) for t in times[0] + step * places)
        return [int(value) if value.is_integer() else value for value in values]

    return Calendar((times - times[0]) / step, named, _periods(1 / step) if years else ())


def of_dates(years: np.ndarray, offsets: np.ndarray) -> Calendar:
    """For rising `years`. `offsets` are the minutes from UTC that the cells state, or NaN."""
    instants, stated = as_instants(years), not np.isnan(offsets).any()
    local = instants + offsets.astype(int) * _MINUTE if stated else instants
    step = spacing_of(np.diff(local) / _DAY)[0]
    if step < 0.9:
        return _of_instants(instants, offsets) if stated else _of_clock_times(local)
    days = local.astype("datetime64[D]")
    options = [_of_days(days, "1111111")]
    if step < 1.1:
        options.append(_of_days(days, _weekdays(days)))
    elif np.any(options[0].places % 1):  # Every 14 or 28 days is not by the month.
        options[:0] = [_of_months(days)] if step > 27 else [_of_half_months(days)] * (step > 12)
    best = min(options, key=lambda calendar: calendar.flaws)
    if (hour := local[-1] - days[-1]) and np.all(local - days == hour):
        clock = _written(np.array([local[-1]]))[0][10:]
        return Calendar(best.places, lambda at: [d + clock for d in best.times(at)], best.periods)
    return best


def _periods(*lengths: float) -> tuple[int, ...]:
    near = (round(length) for length in lengths if abs(length - round(length)) < 0.02 * length)
    return tuple(period for period in near if 1 < period <= 1_000)


def _step(counts: np.ndarray) -> int:
    return round(spacing_of(np.diff(counts).astype(float))[0]) or 1


def _weekdays(days: np.ndarray) -> str:
    """Those that the series has, from Monday. A fortnight shows no habit but the weekend."""
    seen = np.bincount((days.astype(int) + 3) % 7, minlength=7) > 0
    if np.ptp(days) < 14 * _DAY:
        seen[:5], seen[5:] = True, seen[5:].any()
    return "".join(map(str, seen.astype(int)))


def _of_days(days: np.ndarray, weekdays: str) -> Calendar:
    counts = np.busday_count(days[0], days, weekdays)
    step, week = _step(counts), weekdays.count("1")

    def named(places: np.ndarray) -> list[Any]:
        later = counts[-1] + (places - round(counts[-1] / step)) * step
        return _written(np.busday_offset(days[0], later, weekmask=weekdays))

    return Calendar(counts / step, named, _periods(week / step, 365.25 / 7 * week / step))


def _of_months(days: np.ndarray) -> Calendar:
    """On the day of the month that most dates have: a fixed one, the last, the first or last
    working day, or such as the second Saturday."""
    months = days.astype("datetime64[M]")
    counts = (months - months[0]).astype(int)
    step, into = _step(counts), (days - months).astype(int)
    usual, weekday = np.bincount(into).argmax(), _weekdays(np.array([days[-1], days[-1] - 14]))

    def rules(months: np.ndarray) -> list[np.ndarray]:
        first, last = months.astype("datetime64[D]"), (months + 1).astype("datetime64[D]") - 1
        return [
            last,
            np.minimum(first + usual, last),
            np.busday_offset(last, 0, "backward"),
            np.busday_offset(first, 0, "forward"),
            np.busday_offset(last, 0, "backward", weekday),
            np.busday_offset(first, into[-1] // 7, "forward", weekday),
        ]

    rule = int(np.argmax([np.sum(dates == days) for dates in rules(months)]))
    return Calendar(
        counts / step, lambda at: _written(rules(months[0] + at * step)[rule]), _periods(12 / step)
    )


def _of_half_months(days: np.ndarray) -> Calendar:
    """Twice a month, such as on the 1st and the 15th, or on the 15th and the last."""
    months = days.astype("datetime64[M]")
    into = (days - months).astype(int)
    late = into > into.min() + 7
    counts, ends = 2 * (months - months[0]).astype(int) + late, np.array([into.min(), into.max()])

    def named(places: np.ndarray) -> list[Any]:
        later, half = np.divmod(places + counts[0], 2)
        first, after = ((months[0] + later + n).astype("datetime64[D]") for n in (0, 1))
        return _written(np.minimum(first + ends[half], after - 1))

    return Calendar((counts - counts[0]).astype(float), named, (24,))


def _of_clock_times(local: np.ndarray) -> Calendar:
    """Without offsets. An hour that is skipped or repeated may be a change of the clocks."""
    options = [_evenly(local, _written), _of_opening_hours(local)]
    for zone in _ZONES if options[0].flaws else ():
        # Of two equal times, the earlier is in summer.
        summer = ~pd.Index(local).duplicated()
        aware = pd.DatetimeIndex(local).tz_localize(zone, ambiguous=summer, nonexistent="NaT")
        if not aware.hasnans:
            options.append(_in_zone(aware.tz_convert(None).to_numpy(), zone, stated=False))
    return min(options, key=lambda calendar: calendar.flaws)


def _of_opening_hours(local: np.ndarray) -> Calendar:
    """The same few times on every day, or on every working day."""
    days = local.astype("datetime64[D]")
    hours, slots = np.unique(local - days, return_inverse=True)
    weekdays = _weekdays(days)
    counts = np.busday_count(days[0], days, weekdays) * len(hours) + slots

    def named(places: np.ndarray) -> list[Any]:
        later, slot = np.divmod(places + counts[0], len(hours))
        return _written(np.busday_offset(days[0], later, weekmask=weekdays) + hours[slot])

    # Times that do not come back day after day are no such habit.
    places = counts - counts[0] if len(local) >= 3 * len(hours) else 0 * counts
    periods = _periods(len(hours), len(hours) * weekdays.count("1"))
    return Calendar(places.astype(float), named, periods)


def _of_instants(utc: np.ndarray, offsets: np.ndarray) -> Calendar:
    """Offsets that never change name no zone, so the future keeps the last."""
    for zone in _ZONES if np.ptp(offsets) else ():
        if np.array_equal(_offsets(utc, zone), offsets):
            return _in_zone(utc, zone, stated=True)
    return _evenly(
        utc, lambda instants: _with_offsets(instants, np.full(len(instants), offsets[-1]))
    )


def _in_zone(utc: np.ndarray, zone: str, stated: bool) -> Calendar:
    def written(instants: np.ndarray) -> list[Any]:
        offsets = _offsets(instants, zone)
        return (
            _with_offsets(instants, offsets) if stated else _written(instants + offsets * _MINUTE)
        )

    return _evenly(utc, written, f"The clocks change as they do in {zone}.")


def _evenly(
    instants: np.ndarray, written: Callable[[np.ndarray], list[Any]], note: str = ""
) -> Calendar:
    counts = (instants - instants[0]).astype("timedelta64[ms]").astype(int)
    step = _step(np.sort(counts))
    day = 86_400_000 / step
    return Calendar(
        counts / step,
        lambda places: written(instants[0] + places * np.timedelta64(step, "ms")),
        _periods(day, 7 * day),
        note,
    )


def _offsets(utc: np.ndarray, zone: str) -> np.ndarray:
    local = pd.DatetimeIndex(utc).tz_localize("UTC").tz_convert(zone).tz_localize(None)
    return (local.to_numpy() - utc) // _MINUTE


def _with_offsets(utc: np.ndarray, offsets: np.ndarray) -> list[Any]:
    minutes = offsets.astype(int)
    return [
        f"{text}{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
        for text, offset in zip(_written(utc + minutes * _MINUTE), minutes.tolist(), strict=True)
    ]


def _written(times: np.ndarray) -> list[Any]:
    if times.dtype != "datetime64[D]":
        units = (times.astype(f"datetime64[{unit}]") for unit in ("m", "s", "ms"))
        times = next(coarse for coarse in units if np.array_equal(coarse, times))
    return [text.replace("T", " ") for text in np.datetime_as_string(times).tolist()]
