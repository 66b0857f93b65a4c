"""The series of a table: a value for each step of its calendar, with short gaps filled."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import as_numbers, refuse_masked
from core.data.dates import utc_offset
from core.data.options import AUTO, Ambiguous, Preparation
from core.data.preparing import order, roles
from core.data.preparing.missing import missing_codes
from core.data.preparing.recipe import Recipe
from core.data.preparing.series import by_series, find_series
from core.data.reading.cells import counted, listed, quoted
from core.data.reading.columns import Column
from core.data.reading.table import Table
from core.forecasting.calendar import Calendar, of_dates, of_numbers
from core.support.refusal import Refusal

MOST_VALUES, MOST_SERIES, MOST_INPUTS = 10_000, 200, 20
_MOST_FILLED = 0.2  # of the steps


@dataclass(frozen=True, eq=False)
class Series:
    """`values` has a row for each of `names`, the target's first, and a column for each step.

    `key` tells it from the table's other series. With a `problem`, it cannot be forecast.
    """

    names: tuple[str, ...]
    values: np.ndarray
    filled: np.ndarray  # where the target is interpolated
    calendar: Calendar
    time_name: str = "step"
    key: Mapping[str, str] = field(default_factory=dict)
    named_inputs: bool = False
    notes: tuple[str, ...] = ()
    problem: str = ""

    @property
    def label(self) -> str:
        return ", ".join(f"{name} {quoted(level)}" for name, level in self.key.items())

    def times(self, places: np.ndarray) -> list[Any]:
        return self.calendar.times(places)

    def refilled(self, period: int) -> "Series":
        """With gaps that follow the season, where a straight line would cut off its peaks."""
        if period < 2 or not self.filled.any():
            return self
        values, known = self.values.copy(), ~self.filled
        steps, y = np.arange(len(known)), values[0]
        trend = np.convolve(np.pad(y, period, "reflect"), np.ones(period) / period, "same")
        phases, rest = steps % period, y - trend[period:-period]
        season = np.bincount(phases, rest * known) / np.maximum(np.bincount(phases, known), 1)
        level = np.interp(steps, steps[known], (y - season[phases])[known])
        y[self.filled] = np.clip(level + season[phases], y.min(), y.max())[self.filled]
        return replace(self, values=values)


def series_of(values: ArrayLike, name: str) -> Series:
    """Of evenly spaced values, where NaN is a gap."""
    refuse_masked(values, name)
    given = np.asarray(values, object)
    gaps = given != given
    y = as_numbers(np.where(gaps, 0, given), name)
    if y.ndim != 1:
        raise Refusal(f"{name} must have one value a step, not the shape {y.shape}")
    steps = np.flatnonzero(~gaps)[-MOST_VALUES:]
    return _on_steps((name,), y[None, steps], steps + 1.0, None, False, steps + 1)


def read_series(
    table: Table,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    time: str | None = None,
    dates: str = AUTO,
    keep_codes: bool = False,
    without: Collection[str] = (),
) -> list[Series]:
    """Columns are found as for a fit. Unless `inputs` are named, the other columns of numbers
    are on offer, `without` some."""
    Preparation(dates=dates)
    goal = roles.target_column(table, roles.default_target(table) if target is None else target)
    others = [column for column in table.columns if column is not goal]
    clock = None if dates == "ignore" else roles.time_column(table, goal, time)
    parts = order.date_parts(clock, others) if clock else ()
    others = [column for column in others if column is not clock and column not in parts]
    within: tuple[Column, ...] = ()
    # Only in a file of one column is a blank line a gap.
    steps = table.rows - table.rows[0] if len(table.columns) == 1 else np.arange(len(table.rows))
    times = order.Times(steps + 1.0, 1)
    if clock:
        clock = order.joined_dates(clock, parts)
        if (times := order.read_times(clock, table.rows, dates)).doubt:
            raise Ambiguous(times.doubt, "dates")
        within = find_series(times.values, others)
    others = [column for column in others if column not in within and column.name not in without]
    chosen = [goal, *_inputs(table, goal, inputs, others)]
    recipe = Recipe(goal.name, (), missing={} if keep_codes else missing_codes(chosen))
    values = np.array([recipe.values(column.name, column) for column in chosen])
    positions, labels = by_series(times, within)
    usable = ~np.isnan(values[0, positions] + times.values[positions])
    groups = np.split(positions[usable], 1 + np.flatnonzero(np.diff(labels[usable])))
    if len(groups) > MOST_SERIES:
        raise Refusal(f"The table has {len(groups):,} series, and the limit is {MOST_SERIES}.")
    found = []
    for group in groups:
        at = group[-MOST_VALUES:]
        series = _on_steps(
            tuple(column.name for column in chosen),
            values[:, at],
            times.values[at],
            _offsets(clock, at) if clock and order.holds_dates(clock) else None,
            bool(clock and order.holds_years(clock)),
            table.rows[at],
        )
        cut = [f"Only the last {MOST_VALUES:,} values are used."] * (len(at) < len(group))
        found.append(
            replace(
                series,
                time_name="date" if parts else clock.name if clock else "step",
                key={column.name: column.cell(at[-1]) for column in within if len(at)},
                named_inputs=inputs is not None,
                notes=(*cut, *series.notes),
            )
        )
    return found


def _inputs(
    table: Table, goal: Column, names: Sequence[str] | None, others: Sequence[Column]
) -> list[Column]:
    if names is None:
        numeric = (c for c in others if c.kind == "number" and not c.doubt)
        return [c for c in numeric if not roles.why_unused(c, 0)][:MOST_INPUTS]
    chosen = [column for column in dict.fromkeys(map(table.column, names)) if column is not goal]
    if wrong := [column for column in chosen if column.kind != "number"]:
        raise Refusal(f"Column {quoted(wrong[0].name)} has no numbers, so its lags are no input.")
    if len(chosen) > MOST_INPUTS:
        raise Refusal(f"A forecast takes at most {MOST_INPUTS} other columns.")
    return chosen


def _offsets(clock: Column, at: np.ndarray) -> np.ndarray:
    return np.array([utc_offset(clock.cell(place)) for place in at.tolist()])


def _on_steps(
    names: tuple[str, ...],
    values: np.ndarray,
    times: np.ndarray,
    offsets: np.ndarray | None,
    years: bool,
    rows: np.ndarray,
) -> Series:
    """`times` rise, and are dates if they have `offsets`. `rows` are their numbers in the file."""
    if len(times) < 2:
        return Series(names, values, np.zeros(len(times), bool), of_numbers(np.zeros(1)))
    calendar = of_numbers(times, years) if offsets is None else of_dates(times, offsets)
    ranked = np.argsort(calendar.places, kind="stable")  # A repeated hour comes out of order.
    calendar = replace(calendar, places=calendar.places[ranked])
    values, rows = values[:, ranked], rows[ranked]
    places = np.append(0, np.diff(calendar.places).round().cumsum()).astype(int)
    if problem := _problem(calendar, places, rows):
        return Series(names, values, np.zeros(len(rows), bool), calendar, problem=problem)
    steps, notes = np.arange(places[-1] + 1), [calendar.note] if calendar.note else []
    filled = ~np.isin(steps, places)
    if filled.any():
        when = listed([str(time) for time in calendar.times(steps[filled])])
        notes.append(f"Filled in {counted(int(filled.sum()), 'missing value')}: {when}.")
    known = ~np.isnan(values)
    # Another column's gap takes its last value, which tells nothing of later ones.
    kept = np.flatnonzero(known.mean(axis=1) >= 1 - _MOST_FILLED)
    columns = [np.interp(steps, places, values[0])]
    for at in kept[1:]:
        latest = np.searchsorted(places[known[at]], steps, "right") - 1
        columns.append(values[at, known[at]][np.maximum(latest, 0)])
    gappy = (name for at, name in enumerate(names) if at not in kept)
    notes += [f"Column {quoted(name)} has too many gaps to be an input." for name in gappy]
    names = tuple(names[at] for at in kept)
    return Series(names, np.array(columns), filled, calendar, notes=tuple(notes))


def _problem(calendar: Calendar, places: np.ndarray, rows: np.ndarray) -> str:
    advice = "Give one value to each step, or ignore the dates to count rows."
    if calendar.off.any():
        at = int(calendar.off.argmax())
        pair = f"rows {rows[at - 1]} and {rows[at]}"
        if calendar.places[at] == calendar.places[at - 1]:
            return f"The times are uneven: {pair} fall on the same step. {advice}"
        apart = calendar.places[at] - calendar.places[at - 1]
        return f"The times are uneven: {pair} are {apart:.2g} of the usual step apart. {advice}"
    if (missing := places[-1] + 1 - len(places)) > _MOST_FILLED * (places[-1] + 1):
        at = int(np.diff(places).argmax())
        return (
            f"The times are uneven: {missing:,} of {places[-1] + 1:,} steps have no value, most of "
            f"all between rows {rows[at]} and {rows[at + 1]}, and at most a fifth are filled in. "
            f"{advice}"
        )
    return ""
