"""Which earlier rows a lag may reach: those of the same series, with no gap between."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.data.dates import DAYS_A_YEAR, as_days
from core.data.preparing.order import Times, is_time_name, spacing_of
from core.data.reading.columns import Column
from core.support.refusal import Refusal

EVERY_DAY = "1111111"
_REGULAR = 0.5  # the least share of intervals that are one step long
_SLACK = 0.4  # of a step
_PAIRED = 6  # so many columns are tried in pairs


@dataclass(frozen=True)
class Spacing:
    """How the rows of a series follow each other.

    `step` is in the time column's units, or in years for dates; 0 if the times are irregular.
    `weekdays` marks, from Monday, the days that count. The columns `within` tell series apart.
    """

    step: float = 0.0
    weekdays: str = EVERY_DAY
    within: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        np.busdaycalendar(self.weekdays)
        if not 0 <= self.step < np.inf or not all(isinstance(name, str) for name in self.within):
            raise Refusal("the step must be a number, and names must be text")

    @classmethod
    def of(cls, times: Times, dated: bool, within: Sequence[Column]) -> "Spacing":
        """The spacing that the rows show. A weekday that is missing throughout does not count."""
        spacing = cls(within=tuple(column.name for column in within))
        order, series = by_series(times, within)
        step, evenness = spacing_of(spacing._intervals(times.values[order], series))
        if dated and 0 < step * DAYS_A_YEAR < 1.1:
            days = np.floor(as_days(times.values[~np.isnan(times.values)])).astype(int)
            seen = np.bincount((days + 3) % 7, minlength=7) > 0  # 1970 began on a Thursday.
            if np.ptp(days) < 14:  # too short to show a habit other than the weekend
                seen[:5], seen[5:] = True, seen[5:].any()
            spacing = dataclasses.replace(spacing, weekdays="".join(map(str, seen.astype(int))))
            step, evenness = spacing_of(spacing._intervals(times.values[order], series))
        return dataclasses.replace(spacing, step=step if evenness >= _REGULAR else 0.0)

    def breaks(self, times: np.ndarray, series: np.ndarray) -> np.ndarray:
        """Between which neighbours another series begins, or the time is not one step."""
        intervals = self._intervals(times, series)
        uneven = (intervals > 0) & (np.abs(intervals - self.step) > _SLACK * self.step)
        return (np.diff(series) != 0) | (uneven & (self.step > 0))

    def _intervals(self, times: np.ndarray, series: np.ndarray) -> np.ndarray:
        if not len(known := np.flatnonzero(~np.isnan(times))):
            return np.zeros(len(times) - 1)
        counted = times[known]
        if self.weekdays != EVERY_DAY:
            days, within_day = np.divmod(as_days(counted), 1)
            dates = days.astype(int).astype("datetime64[D]")
            counted = (np.busday_count(dates[0], dates, self.weekdays) + within_day) / DAYS_A_YEAR
        filled = np.interp(np.arange(len(times)), known, counted)
        return np.where(np.diff(series) == 0, np.diff(filled), 0)


def blank_lines(rows: np.ndarray) -> np.ndarray:
    """Between which neighbours a file of one column has an empty cell."""
    intervals = np.diff(rows)
    return intervals > spacing_of(intervals)[0]


def by_series(times: Times, within: Sequence[Column]) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows, series by series and earliest first, and the series of each."""
    order = times.order()
    series = _labels(within, times.values)[order]
    grouped = np.argsort(series, kind="stable")
    return order[grouped], series[grouped]


def find_series(times: np.ndarray, columns: Sequence[Column]) -> tuple[Column, ...]:
    """The one or two `columns`, such as a shop, that tell apart the rows of each time."""
    known = ~np.isnan(times)
    rows, moments = known.sum(), len(np.unique(times[known]))
    if not 2 < moments <= 0.9 * rows:
        return ()
    sizes = {
        column: size
        for column in columns
        if _may_label(column) and 1 < (size := len(np.unique(column.levels()[1]))) <= rows / 3
    }
    ranked = sorted(sizes, key=lambda column: (column.kind != "text", sizes[column]))
    for chosen in [*combinations(ranked, 1), *combinations(ranked[:_PAIRED], 2)]:
        if np.prod([sizes[column] for column in chosen]) * moments < 0.98 * rows:
            continue
        labels = _labels(chosen, times)[known]
        count = len(np.unique(labels))
        # A measurement is also new at each time, but it fills no grid and comes in no blocks.
        likely = count * moments <= 2 * rows or np.count_nonzero(np.diff(labels)) < count
        named = all(column.kind == "text" for column in chosen) and count <= rows / 3
        if (likely or named) and _repeats(labels, times[known]) <= 0.02 * rows:
            return chosen
    return ()


def _may_label(column: Column) -> bool:
    whole = column.kind == "number" and not np.any(column.values[:1000] % 1 > 0)
    return (whole or column.kind == "text") and not is_time_name(column.name)


def _labels(columns: Sequence[Column], times: np.ndarray) -> np.ndarray:
    """A number for each row's series. Spelling counts only if two would share a time."""
    options = []
    for exact in (False, True):
        labels = np.zeros(len(times), int)
        for column in columns:
            labels = labels * (len(times) + 1) + column.levels(exact=exact)[1] + 1
        if not columns or not (repeats := _repeats(labels, times)):
            return labels
        options.append((repeats, labels))
    return min(options, key=lambda option: option[0])[1]


def _repeats(labels: np.ndarray, times: np.ndarray) -> int:
    order = np.lexsort((times, labels))
    later, earlier = order[1:], order[:-1]
    return int(np.sum((labels[later] == labels[earlier]) & (times[later] == times[earlier])))
