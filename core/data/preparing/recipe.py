"""How columns became inputs, kept so that a second file can be treated the same way."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.data.dataset import LARGEST_VALUE
from core.data.options import AUTO, Ambiguous, Limits, Preparation
from core.data.preparing.categories import level_codes
from core.data.preparing.order import joined_dates, read_times
from core.data.preparing.series import Spacing, blank_lines, by_series
from core.data.reading.cells import key, label, numbered, quoted
from core.data.reading.columns import Column
from core.data.reading.table import Table
from core.support.refusal import Refusal

_BY_COLUMN = ("levels", "spellings", "missing", "units")
_ROWS_AT_ONCE = 4_000  # A block that stays in the cache is turned into rows much faster.


@dataclass(frozen=True)
class Input:
    """One input of a model: `column`, `lag` rows earlier; with a `level`, 1 where it has it."""

    name: str
    column: str
    level: str | None = None
    lag: int = 0


@dataclass(frozen=True, eq=False)
class Matched:
    """The usable rows of a table as a model's inputs, earliest first if they are a series."""

    X: np.ndarray
    y: np.ndarray | None  # None if the table has no target column; NaN where a cell is empty
    rows: np.ndarray  # their numbers in the file
    time: np.ndarray | None
    notes: tuple[str, ...]  # say which rows were dropped, and why


@dataclass(frozen=True)
class Recipe:
    """The inputs of a model by column name, and how the training file was understood."""

    target: str
    inputs: tuple[Input, ...]
    levels: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    time: str | None = None
    dates: str = AUTO
    # A recipe of format 1 ends here. Each default below leaves new rows as they are read.
    date_reading: str = ""  # the one that the training file had
    date_parts: tuple[str, ...] = ()  # the columns of months, days and hours beside one of years
    spacing: Spacing | None = None  # None: a lag counts rows
    decimal: str = ""
    units: Mapping[str, str] = dataclasses.field(default_factory=dict)  # '' for plain numbers
    missing: Mapping[str, tuple[float, ...]] = dataclasses.field(default_factory=dict)
    # Where case or spaces tell levels apart: the level of each spelling that is none itself.
    spellings: Mapping[str, Mapping[str, str]] = dataclasses.field(default_factory=dict)

    @classmethod
    def plain(cls, names: Sequence[str], target: str) -> "Recipe":
        """The recipe of a model whose inputs are simply the columns called `names`."""
        return cls(target, tuple(Input(name, name) for name in names))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.inputs)

    def with_dates(self, dates: str) -> "Recipe":
        """For new rows whose dates are written as `Preparation.dates` says."""
        if dates == "ignore":
            return replace(self, time=None, spacing=None)
        return self if dates == AUTO else replace(self, dates=dates)

    def only(self, columns: Sequence[int]) -> "Recipe":
        """The recipe of just the inputs at `columns`, which tells nothing of other columns."""
        inputs = tuple(self.inputs[at] for at in columns)
        used = {self.target, *(item.column for item in inputs)}
        changes: dict[str, Any] = {
            field: {name: value for name, value in getattr(self, field).items() if name in used}
            for field in _BY_COLUMN
        }
        if not any(item.lag for item in inputs):
            changes |= {"time": None, "dates": AUTO, "spacing": None}
            changes |= {"date_reading": "", "date_parts": ()}
        return dataclasses.replace(self, inputs=inputs, **changes)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON, without those that format 1 lacks if they are unset."""
        always = ("target", "inputs", "levels", "time", "dates")
        saved = json.loads(json.dumps(dataclasses.asdict(self)))
        return {name: value for name, value in saved.items() if value or name in always}

    @classmethod
    def from_dict(cls, saved: Any) -> "Recipe":
        """The inverse of `to_dict`; anything else is a ValueError."""
        try:
            if spacing := saved.get("spacing"):
                spacing = Spacing(**spacing | {"within": tuple(spacing["within"])})
            missing = saved.get("missing", {})
            recipe = cls(
                saved["target"],
                tuple(Input(**item) for item in saved["inputs"]),
                {column: tuple(names) for column, names in saved["levels"].items()},
                saved["time"],
                saved["dates"],
                saved.get("date_reading", ""),
                tuple(saved.get("date_parts", ())),
                spacing or None,
                saved.get("decimal", ""),
                dict(saved.get("units", {})),
                {column: tuple(map(float, codes)) for column, codes in missing.items()},
                {column: dict(names) for column, names in saved.get("spellings", {}).items()},
            )
            recipe._check()
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise Refusal(f"The list of the model's columns is damaged: {error}.") from None
        return recipe

    def _check(self) -> None:
        texts = [self.target, self.time or "", self.date_reading, *self.date_parts]
        texts += self.units.values()
        texts += [level for levels in self.levels.values() for level in levels]
        named = [(c, level) for c, names in self.spellings.items() for level in names.values()]
        for item in self.inputs:
            Preparation(lags=item.lag, dates=self.dates)
            texts += [item.name, item.column]
        for column, level in [*named, *((item.column, item.level) for item in self.inputs)]:
            if level not in self.levels.get(column, [None]):
                raise Refusal(f"unknown level {level!r}")
        if not self.inputs or not all(isinstance(text, str) for text in texts):
            raise Refusal("names must be text")
        if self.decimal not in ("", ".", ","):
            raise Refusal("the decimal mark must be a point or a comma")

    def apply(
        self, table: Table, *, need_target: bool = False, limits: Limits | None = None
    ) -> Matched:
        """Build the inputs from `table`, whose columns are matched by name in any order.

        Rows that lack a value, or have a level the model never saw, are dropped and reported.
        """
        (limits or Limits()).check_shape(
            len(table.rows), len(self.inputs), "With indicators and lags, the table"
        )
        order, times, breaks, notes = self._order(table)
        needed = [item.column for item in self.inputs] + [self.target] * need_target
        columns = {name: table.column(name) for name in dict.fromkeys(needed)}
        values = {name: self.values(name, column) for name, column in columns.items()}
        usable, dropped = self._usable(table, columns, values, order, breaks, need_target)
        kept = np.flatnonzero(usable)
        if not len(kept):
            problem = f"No row can be used. {' '.join(dropped[:3])}"
            if times is not None and breaks.any():
                raise Ambiguous(f"{problem} No lag jumps a missing date.", "dates")
            raise Refusal(problem)
        if self.spacing and self.spacing.within and times is not None:
            kept = kept[np.argsort(times[order[kept]], kind="stable")]
        y, at_rows = self.known_targets(table), order[kept]
        return Matched(
            self._inputs(values, order, kept),
            None if y is None else y[at_rows],
            table.rows[at_rows],
            None if times is None else times[at_rows],
            (*notes, *dropped),
        )

    def _inputs(
        self, values: Mapping[str, np.ndarray], order: np.ndarray, kept: np.ndarray
    ) -> np.ndarray:
        X = np.empty((len(kept), len(self.inputs)))
        for start in range(0, len(kept), _ROWS_AT_ONCE):
            block = kept[start : start + _ROWS_AT_ONCE]
            places = {lag: order[block - lag] for lag in {item.lag for item in self.inputs}}
            columns = np.empty((len(self.inputs), len(block)))
            for column, item in zip(columns, self.inputs, strict=True):
                column[:] = values[item.column].take(places[item.lag])
                if item.level is not None:
                    column[:] = column == self.levels[item.column].index(item.level)
            X[start : start + _ROWS_AT_ONCE] = columns.T
        return X

    def _order(self, table: Table) -> tuple[np.ndarray, np.ndarray | None, np.ndarray, list[str]]:
        """The rows' positions series by series, their times, where lags must stop, and notes."""
        order, breaks = np.arange(len(table.rows)), np.zeros(len(table.rows) - 1, bool)
        present = set(map(key, table.names))
        if self.time is None or key(self.time) not in present:
            if self.spacing and len(table.columns) == 1:
                breaks = blank_lines(table.rows)
            if self.time is None:
                return order, None, breaks, []
            if self.spacing and any(key(name) in present for name in self.spacing.within):
                table.column(self.time)  # Several series cannot be followed without it.
            note = f"There is no column {quoted(self.time)}, so the rows keep the file's order."
            return order, None, breaks, [note]
        clock = joined_dates(table.column(self.time), list(map(table.column, self.date_parts)))
        times = read_times(clock, table.rows, self.dates, self.date_reading)
        if times.doubt:
            raise Ambiguous(times.doubt, "dates")
        names = self.spacing.within if self.spacing else ()
        if names and len(np.unique(times.values)) == len(order):  # It may hold just one series.
            names = tuple(name for name in names if key(name) in present)
        order, series = by_series(times, [table.column(name) for name in names])
        if self.spacing:
            breaks = self.spacing.breaks(times.values[order], series)
        notes = [f"The rows were put in order of {quoted(self.time)}."] * (times.direction != 1)
        return order, times.values, breaks, notes

    def values(self, name: str, column: Column) -> np.ndarray:
        """The column's numbers, or its places among the levels; NaN where a row has neither."""
        if name in self.levels:
            return level_codes(column, self.levels[name], self.spellings.get(name, {}))
        if column.doubt:
            raise Ambiguous(column.doubt, "decimal")
        self._check_unit(name, column)
        values = column.values
        if np.fmax.reduce(values) > LARGEST_VALUE or np.fmin.reduce(values) < -LARGEST_VALUE:
            values = np.where(np.abs(values) > LARGEST_VALUE, np.nan, values)
        for code in self.missing.get(name, ()):
            values = np.where(values == code, np.nan, values)
        return values

    def _check_unit(self, name: str, column: Column) -> None:
        """Plain numbers are taken to be in the model's unit, unless 12% was or is 0.12."""
        fitted = self.units.get(name, column.unit)
        units = {fitted, column.unit}
        if len(units) > 1 and column.numbers and ("" not in units or "%" in units - set(name)):
            now, then = (
                f"numbers in {quoted(u)}" if u else "plain numbers" for u in (column.unit, fitted)
            )
            raise Refusal(
                f"Column {quoted(column.name)} has {now}, but the model was fitted on {then}; "
                "write them in the same way."
            )

    def known_targets(self, table: Table) -> np.ndarray | None:
        """The target in each row of `table`, or None if it has no such column of numbers."""
        try:
            column = table.column(self.target)
            return self.values(self.target, column) if column.numbers else None
        except ValueError:
            return None

    def _usable(
        self,
        table: Table,
        columns: Mapping[str, Column],
        values: Mapping[str, np.ndarray],
        order: np.ndarray,
        breaks: np.ndarray,
        need_target: bool,
    ) -> tuple[np.ndarray, list[str]]:
        """Which rows have every value they need, and a note for each reason that some do not."""
        usable = np.ones(len(order), dtype=bool)
        notes = []

        def drop(lacking: np.ndarray, reason: str) -> None:
            if len(rows := np.sort(table.rows[order[lacking & usable]])):
                notes.append(f"Dropped {numbered(rows.tolist())}, {reason}.")
                usable[lacking] = False

        lacks = {name: np.isnan(found) for name, found in values.items()}
        present = [self.target] * need_target + [i.column for i in self.inputs if not i.lag]
        for name in dict.fromkeys(present):
            if not lacks[name].any():
                continue
            column, lacking = columns[name], lacks[name][order]
            where = f"in column {quoted(column.name)}"
            for code in self.missing.get(name, ()):
                shown = label(code).replace("-", "−")
                drop(column.values[order] == code, f"with {shown} {where}, a code for missing")
            cell = column.cell(order[(lacking & usable).argmax()])
            what = "known level" if name in self.levels else "usable number"
            example = f"such as {quoted(cell)}" if cell else "such as an empty cell"
            drop(lacking, f"with no {what} {where}, {example}")
        early = np.zeros(len(order), dtype=bool)
        stretch = np.cumsum(np.append(0, breaks))
        for item in self.inputs:
            if lag := item.lag:
                early[:lag] = True
                early[lag:] |= lacks[item.column][order[:-lag]] | (stretch[lag:] != stretch[:-lag])
        drop(early, "whose earlier values, needed for the lags, are not in the file")
        return usable, notes
