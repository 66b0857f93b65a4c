"""What each column is for: the target, an input, the time, or nothing."""

import re
from collections.abc import Sequence

import numpy as np

from core.data.dataset import LARGEST_VALUE
from core.data.options import Ambiguous
from core.data.preparing.categories import alike, is_category
from core.data.preparing.evidence import MOST_ROWS, quadratic_terms, residuals
from core.data.preparing.order import (
    date_parts,
    direction_of,
    holds_dates,
    holds_years,
    is_time_name,
)
from core.data.preparing.series import find_series
from core.data.reading.cells import key, quoted
from core.data.reading.columns import Column
from core.data.reading.table import Table
from core.support.refusal import Refusal

_COUNTER_NAME = re.compile(
    r"column\d+|unnamed:\d+|#|(row|obs|observation|record|case|sample|serial|s)?[._-]?"
    r"(id|idx|index|no|nr|num|number)|row|obs|observation|record|"
    r"run|(run|std)[._-]?order"
)
_MAY_BE_A_QUANTITY = ("number", "num", "no", "nr", "index", "run")
_ONLY_NUMBERS = "only numbers the rows"
_FEWEST_ROWS = 10
_LEFT_BY_A_LAW = 0.02  # of the variance


def default_target(table: Table, taken: Sequence[Column] = ()) -> str:
    """The name of the last column of numbers, passing over any that cannot be meant."""
    numeric = [
        column for column in table.columns if column.kind == "number" and column not in taken
    ]
    if not numeric:
        raise Refusal("The table has no column of numbers to predict.")
    likely = (column for column in reversed(numeric) if not _why_unhelpful(column))
    varying = (column for column in reversed(numeric) if not _is_constant(column))
    return (next(likely, None) or next(varying, numeric[-1])).name


def target_column(table: Table, name: str) -> Column:
    column = table.column(name)
    if column.numbers > column.words:
        return column
    problem = "is empty"
    if table.sheets:
        problem += "; if it holds formulas, open the workbook in a spreadsheet and save it"
    if len(column.texts):
        at = column.text_at[0]
        problem = f"has {quoted(column.cell(at))} in row {table.rows[at]}"
    raise Refusal(f"The target must hold numbers, but column {quoted(column.name)} {problem}.")


def row_weights(column: Column, rows: np.ndarray) -> np.ndarray:
    """NaN where a cell is empty. `rows` are the file's numbers."""
    if column.doubt:
        raise Ambiguous(column.doubt, "decimal")
    wrong = (column.values < 0) | (column.values > LARGEST_VALUE)
    if column.kind != "number" or wrong.any():
        at = int(wrong.argmax() if wrong.any() or not len(column.texts) else column.text_at[0])
        raise Refusal(
            f"Weights must be numbers from 0 up, but column {quoted(column.name)} has "
            f"{quoted(column.cell(at))} in row {rows[at]}."
        )
    return column.values


def time_column(table: Table, goal: Column, name: str | None) -> Column | None:
    """The column `name`, else the first of dates, else years or times that order the file."""
    if name is not None:
        column = table.column(name)
        if column.kind not in ("date", "number"):
            raise Refusal(f"Column {quoted(column.name)} holds neither dates nor numbers.")
        return column
    others = [column for column in table.columns if column is not goal]
    if dated := next(filter(holds_dates, others), None):
        return dated
    timed = [c for c in others if c.kind == "number" and is_time_name(c.name) and not c.doubt]
    for column in sorted(timed, key=holds_years, reverse=True):
        if date_parts(column, others):
            return column
        if _is_constant(column):
            continue
        yearly = holds_years(column) and len(np.unique(column.values)) == len(column.values)
        if yearly or direction_of(column.values) or find_series(column.values, others):
            return column
    return None


def input_columns(
    table: Table, goal: Column, names: Sequence[str] | None, clock: Column | None, max_levels: int
) -> tuple[list[Column], list[str]]:
    """The columns that become inputs, and a note for each that could not."""
    chosen = [] if names is None else list(dict.fromkeys(map(table.column, names)))
    for column in chosen:
        if column is goal:
            raise Refusal(f"Column {quoted(goal.name)} cannot be both target and input.")
        if reason := why_unusable(column, max_levels):
            raise Ambiguous(
                f"Column {quoted(column.name)} cannot be an input: it {reason}.",
                "max_levels" if column.kind == "text" else "",
            )
    notes = []
    others = [column for column in table.columns if column is not goal and column not in chosen]
    reasons = {column: why_unused(column, max_levels) for column in others}
    usable = [column for column in others if column.numbers and not reasons[column]]
    for column, reason in reasons.items():
        if column is clock:
            notes.append(time_note(column))
        elif reason and not (reason == _ONLY_NUMBERS and _is_quantity(column, goal, usable)):
            notes.append(unused_note(column, reason))
        elif names is None:
            chosen.append(column)
    if names is None and len(chosen) > 1:
        ranks = [column for column in chosen if _is_rank(column, goal)][: len(chosen) - 1]
        notes += [unused_note(c, "only numbers the rows in order of the target") for c in ranks]
        chosen = [column for column in chosen if column not in ranks]
    return chosen, notes


def time_note(column: Column) -> str:
    return f"Column {quoted(column.name)} orders the rows and is not an input."


def unused_note(column: Column, reason: str) -> str:
    return f"Column {quoted(column.name)} is not used: it {reason}."


def why_unused(column: Column, max_levels: int) -> str | None:
    """Why the column is not an input unless it is asked for; None if it is one."""
    if is_category(column, max_levels):
        varies = len(groups := alike(column, np.arange(len(column.values)))) > 1 or groups[0][1:]
        return None if varies else "has the same value in every row"
    return why_unusable(column, max_levels) or _why_unhelpful(column)


def why_unusable(column: Column, max_levels: int) -> str | None:
    if column.kind == "empty":
        return "is empty"
    if column.kind == "date":
        return "holds dates"
    if column.kind == "text" and not is_category(column, max_levels):
        example = quoted(column.cell(column.text_at[0]))
        return f"holds text, such as {example}, with too many different values for a category"
    return None


def _why_unhelpful(column: Column) -> str | None:
    if 2 * column.numbers < len(column.values):
        return "is more than half empty"
    if _is_constant(column):
        return "has the same value in every row"
    if holds_dates(column):
        return "holds dates"
    if _COUNTER_NAME.fullmatch(key(column.name)):
        known = column.values[~np.isnan(column.values)]
        rising = np.all(known[1:] > known[:-1]) and not np.any(known % 1)
        if rising or _is_numbering(known):
            return _ONLY_NUMBERS
    return None


def _is_constant(column: Column) -> bool:
    return not any(
        np.fmin.reduce(values) < np.fmax.reduce(values)
        for values in (column.values[:100], column.values)
    )


def _is_numbering(values: np.ndarray) -> bool:
    """Whether these are consecutive whole numbers in any order, but for a few deleted rows."""
    span = float(values.max()) - float(values.min())
    if np.any(values[:100] % 1) or not len(values) - 1 <= span < 1.25 * len(values):
        return False
    steps = np.diff(np.sort(values))
    return bool(np.all(steps >= 1) and not np.any(steps % 1))


def _is_quantity(counter: Column, goal: Column, inputs: Sequence[Column]) -> bool:
    """Whether a column called 'number' or the like explains nearly all that the `inputs` leave."""
    rows = np.flatnonzero(~np.isnan(counter.values) & ~np.isnan(goal.values))
    if key(counter.name) not in _MAY_BE_A_QUANTITY or len(rows) < _FEWEST_ROWS:
        return False
    rows = rows[:: 1 + len(rows) // MOST_ROWS]
    X, y = np.column_stack([c.values[rows] for c in (counter, *inputs)]), goal.values[rows]
    with_it, without = (residuals(quadratic_terms(Z, y), y).var() for Z in (X, X[:, 1:]))
    return bool(with_it + 1e-12 < _LEFT_BY_A_LAW * without) and not _follows_sorting(counter, goal)


def _is_rank(column: Column, goal: Column) -> bool:
    """Whether the column counts the rows of a table that was sorted by the target."""
    if column.kind != "number" or is_time_name(column.name) or np.any(column.values[:9] % 1 > 0):
        return False
    return _is_numbering(column.values[~np.isnan(column.values)]) and _follows_sorting(column, goal)


def _follows_sorting(column: Column, goal: Column) -> bool:
    """Whether the column puts the target in order as sorting does, and not as a cause does.

    Along a real input 1, 2, 3, … the target climbs smoothly, while the steps between sorted values
    are like independent exponential draws, for which |a − b| / (a + b) has the mean ½.
    """
    known = ~np.isnan(column.values) & ~np.isnan(goal.values)
    if known.sum() < _FEWEST_ROWS:
        return False
    y = goal.values[known][np.argsort(column.values[known])]
    steps = np.abs(np.diff(y))
    sums = steps[1:] + steps[:-1]
    roughness = np.abs(np.diff(steps))[sums > 0] / sums[sums > 0]
    return bool(direction_of(y) and len(roughness) and roughness.mean() > 0.33)
