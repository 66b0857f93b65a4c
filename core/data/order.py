"""The rows of a series, earliest first."""

import numpy as np

from core.data.cells import quoted
from core.data.columns import Column
from core.data.dates import read_dates, serial_dates
from core.data.options import AUTO, Ambiguous


def in_time_order(column: Column, rows: np.ndarray, dates: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows by `column`, and each row's time in the file's order.

    `rows` are the file's row numbers, and `dates` is the setting of `Preparation`.
    """
    readings = _readings(column, dates)
    for step in (1, -1):  # a reading under which the file is sorted is the one that was meant
        for times in readings:
            known = times[~np.isnan(times)][::step]
            if len(known) and np.all(known[1:] >= known[:-1]):
                return np.arange(len(times))[::step], times

    def place(at: int) -> str:
        return f"{quoted(column.cell(at))} in row {rows[at]}, column {quoted(column.name)},"

    times = readings[0]
    if np.isnan(times).any():
        raise Ambiguous(
            f"{place(int(np.isnan(times).argmax()))} is not a time like the others, so the rows "
            "cannot be put in order; correct it, or ignore the dates.",
            "dates",
        )
    order = np.argsort(times, kind="stable")
    if not np.array_equal(order, np.argsort(readings[-1], kind="stable")):
        raise Ambiguous(
            f"{place(int((times != readings[-1]).argmax()))} may have the day or the month "
            "first; choose how dates are written.",
            "dates",
        )
    return order, times


def _readings(column: Column, dates: str) -> list[np.ndarray]:
    """The column's times under each way of reading it that leaves fewest cells unread."""
    if column.doubt:
        raise Ambiguous(column.doubt, "decimal")
    if column.numbers > column.words:
        return [serial_dates(column.values) if column.kind == "date" else column.values]
    readings = []
    for day_first in (True, False) if dates == AUTO else (dates == "day-first",):
        times = np.full(len(column.values), np.nan)
        times[column.text_at] = read_dates(column.texts, day_first)
        readings.append(times)
    fewest = min(np.isnan(times).sum() for times in readings)
    return [times for times in readings if np.isnan(times).sum() == fewest]
