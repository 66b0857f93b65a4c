"""The time of each row, and the column that tells it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from core.data.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    RARE,
    month_number,
    packed_dates,
    read_dates,
    serial_dates,
)
from core.data.options import AUTO, Ambiguous
from core.data.reading.cells import key, quoted
from core.data.reading.columns import Column

_YEAR = "years?|yr|jahr|année|annee|año|ano|anno"
_TIME_NAME = re.compile(
    rf"({_YEAR}|t|time|timestamp|date|datum|step|period|quarter|month|week|weekday|day|hour|minute|"
    r"second|zeit|monat|tag)s?([(\[_].*)?"
)
# What may stand beside a column of years, coarsest first.
_DATE_PARTS = (
    "months?|mo|mon|mnth|monat|mois|mes|quarter|qtr|quartal",
    "day|tag|jour|día|dia",
    "hour|hr|stunde",
)
_EVEN = 0.12  # Months differ by less than this share of their length.
_READ: WeakKeyDictionary[Column, dict[str, np.ndarray]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Times:
    """Each row's time in the file's order, NaN where it has none."""

    values: np.ndarray
    direction: int  # 1 or −1 if the file is sorted, oldest or newest first; else 0
    reading: str = ""  # day-first or month-first, if that made a difference
    doubt: str = ""  # why the rows cannot be put in order

    def order(self) -> np.ndarray:
        """The positions of the rows, earliest first."""
        if self.direction:
            return np.arange(len(self.values))[:: self.direction]
        return np.argsort(self.values, kind="stable")


def read_times(column: Column, rows: np.ndarray, dates: str, preferred: str = "") -> Times:
    """Under the reading that leaves fewest cells unread, is in order, and is most evenly spaced.

    `rows` are the file's row numbers, `dates` is the setting of `Preparation`, and `preferred`
    is the reading that a model was fitted with.
    """
    every = _readings(column)
    readings = every if dates == AUTO or len(every) == 1 else {dates: every[dates]}
    fewest = min(np.isnan(times).sum() for times in readings.values())
    readings = {name: times for name, times in readings.items() if np.isnan(times).sum() == fewest}
    if preferred in readings:
        readings = {preferred: readings[preferred]}

    def merit(name: str) -> tuple[bool, float, bool, float]:
        step, evenness = spacing_of(np.diff(np.unique(readings[name])))
        return bool(direction_of(readings[name])), evenness, name != RARE, step

    def place(at: int) -> str:
        return f"{quoted(column.cell(at))} in row {rows[at]}, column {quoted(column.name)},"

    merits = {name: merit(name) for name in readings} if len(readings) > 1 else {}
    if RARE in merits and merits[RARE][1] < 0.9 and not merits[RARE][0]:
        del merits[RARE]
    best, *others = sorted(merits, key=merits.__getitem__, reverse=True) or readings
    times, doubt = readings[best], ""
    direction = direction_of(times)
    if not direction and fewest:
        doubt = (
            f"{place(int(np.isnan(times).argmax()))} is not a time like the others, so the rows "
            "cannot be put in order; correct it, or ignore the dates."
        )
    for other in [] if direction or doubt else others:
        clear = merits[best][1] >= 0.9 and merits[best][1] > merits[other][1]
        one, two = (np.argsort(readings[name], kind="stable") for name in (best, other))
        if other != RARE and not clear and not np.array_equal(one, two):
            doubt = (
                f"{place(int((times != readings[other]).argmax()))} may have the day or the month "
                "first; choose how dates are written."
            )
    same = len(every) == 1 or np.array_equal(every[DAY_FIRST], every[MONTH_FIRST], equal_nan=True)
    return Times(times, direction, "" if same and best != RARE else best, doubt)


def spacing_of(intervals: np.ndarray) -> tuple[float, float]:
    """The usual one of the positive `intervals`, and the share that are about as long."""
    if not len(positive := intervals[intervals > 0]):
        return 0.0, 0.0
    step = float(np.quantile(positive, 0.4, method="lower"))  # Gaps only make intervals longer.
    return step, float(np.mean(np.abs(positive - step) <= _EVEN * step))


def direction_of(values: np.ndarray) -> int:
    """1 if the known values never fall, else −1 if they never rise, else 0."""
    if not len(known := values[~np.isnan(values)]):
        return 0
    return 1 if np.all(known[1:] >= known[:-1]) else -int(np.all(known[1:] <= known[:-1]))


def holds_dates(column: Column) -> bool:
    """Dates as text, as a spreadsheet's days, or as numbers such as 20240131."""
    if column.kind != "number":
        return column.kind == "date"
    if not 180_001 <= np.fmin.reduce(column.values[:100]) < 1e14:
        return False
    some = column.values[:: 1 + len(column.values) // 1000]
    some = np.unique(some[~np.isnan(some)])
    # Round amounts such as 200,101 and 200,501 are valid months by chance.
    likely = is_time_name(column.name) or (len(some) > 5 and np.ptp(some) < some[0] / 10)
    return bool(len(some)) and bool(likely) and not np.isnan(packed_dates(some)).any()


def holds_years(column: Column) -> bool:
    return column.kind == "number" and bool(re.fullmatch(_YEAR, key(column.name)))


def date_parts(years: Column, columns: Sequence[Column]) -> tuple[Column, ...]:
    """The `columns` of months or quarters, days and hours that tell apart the rows of a year."""
    parts: list[Column] = []
    moments = [len(np.unique(years.values))]  # how many different ones there are with each part
    for names in _DATE_PARTS if holds_years(years) else ():
        part = next((c for c in columns if re.fullmatch(names, key(c.name))), None)
        if part is None or not holds_dates(dates := joined_dates(years, [*parts, part])):
            break
        if len(parts) == 1 and np.nanmax(part.values) <= 7 and moments[1] > 1:  # days of the week
            break
        parts.append(part)
        moments.append(len(np.unique(dates.values)))
    return tuple(parts[: np.argmax(moments)])


def joined_dates(years: Column, parts: Sequence[Column]) -> Column:
    """One column of dates such as 202401 or 20240131, from `years` and its `date_parts`."""
    if not parts:
        return years
    names, codes = parts[0].levels()
    quarterly = key(parts[0].name).startswith("q")
    months = np.array([*(month_number(name, quarterly) for name in names), np.nan])[codes]
    packed = 100 * years.values + months
    for part in parts[1:]:
        packed = 100 * packed + part.values
    return replace(years, values=packed)


def is_time_name(name: str) -> bool:
    return bool(_TIME_NAME.fullmatch(key(name)))


def _readings(column: Column) -> dict[str, np.ndarray]:
    if column.doubt:
        raise Ambiguous(column.doubt, "decimal")
    if column.numbers > column.words:
        convert = serial_dates if column.kind == "date" else packed_dates
        return {"": convert(column.values) if holds_dates(column) else column.values}
    if column not in _READ:
        readings = {}
        for name, known in read_dates(column.texts).items():
            readings[name] = np.full(len(column.values), np.nan)
            readings[name][column.text_at] = known
        _READ[column] = readings or {"": column.values}
    return _READ[column]
