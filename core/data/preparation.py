"""From a table to a `Dataset`: target, inputs, indicators, lags and the split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.cells import key, listed, quoted
from core.data.columns import Column
from core.data.options import AUTO, Ambiguous, Limits, Preparation
from core.data.recipe import Input, Recipe
from core.data.table import Table
from core.dataset import Dataset

_COUNTER_NAME = re.compile(r"column\d+|unnamed:\d+|id|index|row|no|nr|#")


@dataclass(frozen=True, eq=False)
class Prepared:
    """`rows` are the file's numbers of the rows of `data`; `notes` are for the user to read."""

    data: Dataset
    recipe: Recipe
    rows: np.ndarray
    notes: tuple[str, ...]


def prepare(
    table: Table,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    preparation: Preparation | None = None,
    *,
    time: str | None = None,
    limits: Limits | None = None,
) -> Prepared:
    """Make a split `Dataset` that predicts the column `target` from the columns `inputs`.

    By default the target is the last column of numbers, and the inputs are all other columns
    that can serve. A series is put in order of the column `time`, or of its first date column.
    """
    how = preparation or Preparation()
    goal = _target(table, default_target(table) if target is None else target)
    series = how.split == "chronological" or how.lags > 0 or time is not None
    clock = _clock(table, time, how) if series else None
    chosen, notes = _choose(table, goal, inputs, clock, how.max_levels)
    levels = _levels(chosen, goal, how.max_levels)
    made = _inputs(chosen, goal, levels, how)
    if not made:
        problem = f"There is no input to predict {quoted(goal.name)} from."
        hint = "If the rows are a series, lags make inputs of its earlier values."
        raise Ambiguous(" ".join([problem, *notes[:3], hint]), "lags")
    recipe = Recipe(goal.name, made, levels, clock.name if clock else None, how.dates)
    matched = recipe.apply(table, need_target=True, limits=limits)
    assert matched.y is not None
    timed = matched.time is not None and not np.isnan(matched.time).any()
    data = Dataset.from_arrays(
        matched.X, matched.y, names=recipe.names, target=goal.name, title=table.title,
        validation=how.validation, test=how.test, seed=how.seed,
        chronological=series if how.split == AUTO else how.split == "chronological",
        time=matched.time if timed else matched.rows if series and not clock else None,
    )  # fmt: skip
    notes += [
        f"Column {quoted(name)} became indicators for {listed([quoted(n) for n in names])}."
        for name, names in levels.items()
    ]
    return Prepared(data, recipe, matched.rows, (*table.notes, *notes, *matched.notes))


def default_target(table: Table) -> str:
    """The name of the last column of numbers."""
    numeric = [column for column in table.columns if column.kind == "number"]
    if not numeric:
        raise ValueError("The table has no column of numbers to predict.")
    return max(reversed(numeric), key=lambda column: 2 * column.numbers >= len(table.rows)).name


def why_unused(column: Column, max_levels: int) -> str | None:
    """Why the column is not an input unless it is asked for; None if it is one."""
    return why_unusable(column, max_levels) or _why_unhelpful(column, max_levels)


def why_unusable(column: Column, max_levels: int) -> str | None:
    if column.kind == "empty":
        return "is empty"
    if column.kind == "date":
        return "holds dates"
    if column.kind == "text" and not _is_category(column, max_levels):
        example = quoted(column.cell(column.text_at[0]))
        return f"holds text, such as {example}, with too many different values for a category"
    return None


def _why_unhelpful(column: Column, max_levels: int) -> str | None:
    rows = len(column.values)
    category = _is_category(column, max_levels)
    if 2 * (column.numbers + category * len(column.texts)) < rows:
        return "is more than half empty"
    if category:
        return None if column.levels(1) is None else "has the same value in every row"
    if np.nanmin(column.values) == np.nanmax(column.values):
        return "has the same value in every row"
    if _COUNTER_NAME.fullmatch(key(column.name)) and np.all(np.diff(column.values) > 0):
        return "only numbers the rows"
    return None


def _is_category(column: Column, max_levels: int) -> bool:
    """Text with few, repeated values. Numbers mixed with much text, as in 1, 2, 3+, count too."""
    if column.kind not in ("text", "number") or 10 * column.words < column.numbers:
        return False
    repeated = (column.numbers + len(column.texts)) // 2
    if column.kind == "number" and column.words < 3:
        return False
    return column.levels(min(max_levels, repeated)) is not None


def _target(table: Table, name: str) -> Column:
    column = table.column(name)
    if column.numbers > column.words:
        return column
    problem = "is empty"
    if table.sheets:
        problem += "; if it holds formulas, open the workbook in a spreadsheet and save it"
    if len(column.texts):
        at = column.text_at[0]
        problem = f"has {quoted(column.cell(at))} in row {table.rows[at]}"
    raise ValueError(f"The target must hold numbers, but column {quoted(column.name)} {problem}.")


def _clock(table: Table, time: str | None, how: Preparation) -> Column | None:
    if how.dates == "ignore":
        return None
    if time is None:
        return next((column for column in table.columns if column.kind == "date"), None)
    column = table.column(time)
    if column.kind not in ("date", "number"):
        raise ValueError(f"Column {quoted(column.name)} holds neither dates nor numbers.")
    return column


def _choose(
    table: Table, goal: Column, inputs: Sequence[str] | None, clock: Column | None, max_levels: int
) -> tuple[list[Column], list[str]]:
    """The columns that become inputs, and a note for each that could not."""
    others = [column for column in table.columns if column is not goal]
    chosen = [] if inputs is None else list(dict.fromkeys(map(table.column, inputs)))
    for column in chosen:
        if column is goal:
            raise ValueError(f"Column {quoted(goal.name)} cannot be both target and input.")
        if reason := why_unusable(column, max_levels):
            raise Ambiguous(
                f"Column {quoted(column.name)} cannot be an input: it {reason}.",
                "max_levels" if column.kind == "text" else "",
            )
    notes = []
    for column in others:
        if column in chosen:
            continue
        if column is clock:
            notes.append(f"Column {quoted(column.name)} orders the rows and is not an input.")
        elif reason := why_unused(column, max_levels):
            notes.append(f"Column {quoted(column.name)} is not used: it {reason}.")
        elif inputs is None:
            chosen.append(column)
    return chosen, notes


def _levels(chosen: Sequence[Column], goal: Column, max_levels: int) -> dict[str, tuple[str, ...]]:
    """Each category's levels. Rows without a target, such as a footnote, add none."""
    levels = {}
    for column in chosen:
        if _is_category(column, max_levels) and (found := column.levels()):
            names, codes = found
            used = np.unique(codes[(codes >= 0) & ~np.isnan(goal.values)])
            levels[column.name] = tuple(sorted((names[code] for code in used), key=key))
    return levels


def _inputs(
    chosen: Sequence[Column], goal: Column, levels: dict[str, tuple[str, ...]], how: Preparation
) -> tuple[Input, ...]:
    wanted: list[tuple[str, str, str | None, int]] = []
    for name in (column.name for column in chosen):
        if name in levels:  # of two levels, one says it all
            shown = levels[name][1:] if len(levels[name]) == 2 else levels[name]
            wanted += [(f"{name}={level}", name, level, 0) for level in shown]
        else:
            wanted.append((name, name, None, 0))
    numeric = [column.name for column in chosen if column.name not in levels]
    for name in [goal.name, *numeric * how.lag_inputs]:
        wanted += [(f"{name}[t−{lag}]", name, None, lag) for lag in range(1, how.lags + 1)]
    inputs: dict[str, Input] = {}
    for name, column, level, lag in wanted:
        while name in inputs:  # a real column may be called what an indicator is
            name += "′"
        inputs[name] = Input(name, column, level, lag)
    return tuple(inputs.values())
