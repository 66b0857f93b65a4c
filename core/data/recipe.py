"""How columns became inputs, kept so that a second file can be treated the same way."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.cells import key, numbered, quoted
from core.data.columns import Column
from core.data.options import AUTO, Ambiguous, Limits, Preparation
from core.data.order import in_time_order
from core.data.table import Table
from core.dataset import LARGEST_VALUE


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
    """The inputs of a model by column name, each category's levels, and what orders the rows."""

    target: str
    inputs: tuple[Input, ...]
    levels: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    time: str | None = None
    dates: str = AUTO

    @classmethod
    def plain(cls, names: Sequence[str], target: str) -> "Recipe":
        """The recipe of a model whose inputs are simply the columns called `names`."""
        return cls(target, tuple(Input(name, name) for name in names))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.inputs)

    def only(self, columns: Sequence[int]) -> "Recipe":
        """The recipe of just the inputs at `columns`, which tells nothing of other columns."""
        inputs = tuple(self.inputs[at] for at in columns)
        used = {item.column for item in inputs}
        levels = {name: levels for name, levels in self.levels.items() if name in used}
        return dataclasses.replace(self, inputs=inputs, levels=levels)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON."""
        return {
            "target": self.target,
            "inputs": [dataclasses.asdict(item) for item in self.inputs],
            "levels": {column: list(levels) for column, levels in self.levels.items()},
            "time": self.time,
            "dates": self.dates,
        }

    @classmethod
    def from_dict(cls, saved: Any) -> "Recipe":
        """The inverse of `to_dict`; anything else is a ValueError."""
        try:
            inputs = tuple(Input(**item) for item in saved["inputs"])
            levels = {column: tuple(names) for column, names in saved["levels"].items()}
            recipe = cls(saved["target"], inputs, levels, saved["time"], saved["dates"])
            texts = [recipe.target, recipe.time or "", *(n for v in levels.values() for n in v)]
            for item in inputs:
                Preparation(lags=item.lag, dates=recipe.dates)
                texts += [item.name, item.column]
                if item.level not in levels.get(item.column, [None]):
                    raise ValueError(f"unknown level {item.level!r}")
            if not inputs or not all(isinstance(text, str) for text in texts):
                raise ValueError("names must be text")
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The list of the model's columns is damaged: {error}.") from None
        return recipe

    def apply(
        self, table: Table, *, need_target: bool = False, limits: Limits | None = None
    ) -> Matched:
        """Build the inputs from `table`, whose columns are matched by name in any order.

        Rows that lack a value, or have a level the model never saw, are dropped and reported.
        """
        (limits or Limits()).check_shape(
            len(table.rows), len(self.inputs), "With indicators and lags, the table"
        )
        order, times, notes = self._order(table)
        needed = [item.column for item in self.inputs] + [self.target] * need_target
        columns = {name: table.column(name) for name in dict.fromkeys(needed)}
        values = {name: self._values(name, column)[order] for name, column in columns.items()}
        usable, dropped = self._usable(table, columns, values, order, need_target)
        kept = np.flatnonzero(usable)
        if not len(kept):
            raise ValueError(f"No row can be used. {' '.join(dropped[:2])}")
        X = np.empty((len(kept), len(self.inputs)))
        for at, item in enumerate(self.inputs):
            value = values[item.column][kept - item.lag]
            X[:, at] = value == self._code(item) if item.level is not None else value
        y = self.known_targets(table)
        return Matched(
            X, None if y is None else y[order[kept]], table.rows[order[kept]],
            None if times is None else times[order[kept]], (*notes, *dropped),
        )  # fmt: skip

    def _code(self, item: Input) -> int:
        return self.levels[item.column].index(str(item.level))

    def _order(self, table: Table) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
        as_written = np.arange(len(table.rows))
        if self.time is None:
            return as_written, None, []
        if key(self.time) not in map(key, table.names):
            note = f"There is no column {quoted(self.time)}, so the rows keep the file's order."
            return as_written, None, [note]
        order, times = in_time_order(table.column(self.time), table.rows, self.dates)
        moved = not np.array_equal(order, as_written)
        return order, times, [f"The rows were put in order of {quoted(self.time)}."] * moved

    def _values(self, name: str, column: Column) -> np.ndarray:
        """The column's numbers, or its places among the levels; NaN where a row has neither."""
        if name in self.levels:
            known = {key(level): code for code, level in enumerate(self.levels[name])}
            found, codes = column.levels() or ([], np.full(len(column.values), -1))
            return np.array([*(known.get(key(level), np.nan) for level in found), np.nan])[codes]
        if column.doubt:
            raise Ambiguous(column.doubt, "decimal")
        return np.where(np.abs(column.values) <= LARGEST_VALUE, column.values, np.nan)

    def known_targets(self, table: Table) -> np.ndarray | None:
        """The target in each row of `table`, or None if it has no such column of numbers."""
        try:
            column = table.column(self.target)
            return self._values(self.target, column) if column.numbers else None
        except ValueError:
            return None

    def _usable(
        self,
        table: Table,
        columns: Mapping[str, Column],
        values: Mapping[str, np.ndarray],
        order: np.ndarray,
        need_target: bool,
    ) -> tuple[np.ndarray, list[str]]:
        """Which rows have every value they need, and a note for each reason that some do not."""
        usable = np.ones(len(order), dtype=bool)
        notes = []

        def drop(lacking: np.ndarray, reason: str) -> None:
            if len(rows := table.rows[order[lacking & usable]]):
                notes.append(f"Dropped {numbered(rows)}, {reason}.")
                usable[lacking] = False

        present = [self.target] * need_target + [i.column for i in self.inputs if not i.lag]
        for name in dict.fromkeys(present):
            lacking = np.isnan(values[name])
            cell = columns[name].cell(order[(lacking & usable).argmax()])
            what = "known level" if name in self.levels else "usable number"
            example = f"such as {quoted(cell)}" if cell else "such as an empty cell"
            drop(lacking, f"with no {what} in column {quoted(columns[name].name)}, {example}")
        early = np.zeros(len(order), dtype=bool)
        for item in self.inputs:
            if item.lag:
                early[: item.lag] = True
                early[item.lag :] |= np.isnan(values[item.column][: -item.lag])
        drop(early, "whose earlier values, needed for the lags, are not in the file")
        return usable, notes
