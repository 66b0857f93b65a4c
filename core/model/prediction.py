"""A model's predictions for another file, whose columns are matched by name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.options import AUTO, DECIMAL_MARKS, Limits
from core.data.preparing.recipe import Recipe
from core.data.reading.cells import numbered, quoted
from core.data.reading.table import Table
from core.model.guard import MARGIN, guard_notice
from core.model.model import Model

_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of the file, in its order, so that they can be pasted beside it."""

    target: str
    rows: np.ndarray  # their numbers in the file
    predicted: np.ndarray  # NaN where a row lacks an input, or is outside the guard or domain
    actual: np.ndarray | None  # None if the file has no target column; NaN where it is unknown
    guarded: np.ndarray
    notes: tuple[str, ...]
    level: float | None = None  # of the `interval`
    interval: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def r2(self) -> float | None:
        """On the rows that have both values; None if those do not vary."""
        if self.actual is None:
            return None
        both = ~np.isnan(self.actual + self.predicted)
        actual, predicted = self.actual[both], self.predicted[both]
        if not both.any() or not actual.var():
            return None
        with np.errstate(over="ignore"):
            return float(1 - np.mean((actual - predicted) ** 2) / actual.var())

    @property
    def coverage(self) -> float | None:
        """The share of the known targets that lie within their intervals."""
        if self.actual is None or self.interval is None:
            return None
        (low, high), known = self.interval, ~np.isnan(self.actual + self.predicted)
        within = (low <= self.actual) & (self.actual <= high)
        return float(within[known].mean()) if known.any() else None

    def columns(self) -> dict[str, Any]:
        """For `core.export.csv.to_csv`."""
        actual = {} if self.actual is None else {f"{self.target} (actual)": self.actual}
        predicted = {f"{self.target} (predicted)": self.predicted}
        columns = {"row": self.rows, **predicted, **actual, "guarded": self.guarded.astype(int)}
        if self.level and self.interval:
            for end, values in zip(("low", "high"), self.interval, strict=True):
                columns[f"{self.target} ({100 * self.level:g}% {end})"] = values
        return columns


def read_new_rows(read: Callable[[str], Table], decimal: str) -> Table:
    """`read(decimal)`, where `read` expects the model's mark and takes the setting of `Reading`.

    A file with the other mark is not asked about if both give the same numbers, as for 2,5.
    """
    try:
        return read(decimal)
    except ValueError:
        with suppress(ValueError):
            if decimal == AUTO:
                point, comma = map(read, DECIMAL_MARKS)
                pairs = zip(point.columns, comma.columns, strict=True)
                if all(np.array_equal(a.values, b.values, equal_nan=True) for a, b in pairs):
                    return point
        raise


def predict_table(
    model: Model,
    recipe: Recipe | None,
    table: Table,
    limits: Limits | None = None,
    progress: Callable[[float], object] = lambda share: None,
    level: float | None = None,
) -> Predictions:
    """The table needs only the columns that the formula uses. No `recipe` means plain columns."""
    recipe = recipe or Recipe.plain(model.names, model.target)
    ranges = model.input_ranges()
    used = list(ranges)
    matched = recipe.only(used).apply(table, limits=limits)
    places = np.searchsorted(table.rows, matched.rows)
    predicted, guarded = np.full(len(table.rows), np.nan), np.zeros(len(table.rows), bool)
    far = np.zeros((len(table.rows), len(used)), bool)
    faults: dict[str, list[int]] = {}
    size = max(1, _CELLS_AT_ONCE // len(model.names))
    for start in range(0, len(places), size):
        block = slice(start, start + size)
        X = model.mean_rows(len(places[block]))
        X[:, used] = matched.X[block]
        predicted[places[block]], guarded[places[block]] = model.predict_with_flags(X)
        far[places[block]] = model.far_outside(X)[:, used]
        for cause, rows in model.faults(X):
            faults.setdefault(cause, []).extend(matched.rows[block][rows].tolist())
        progress(min(1.0, block.stop / len(places)))
    notes = [*table.notes, *matched.notes]
    refused = far.any(axis=1)
    if (clipped := guarded & ~refused).any():
        notes.append(guard_notice(table.rows[clipped].tolist()))
    for cause, numbers in faults.items():
        notes.append(f"No prediction for {numbered(sorted(numbers))}: there the formula {cause}.")
    if not faults and len(lost := np.sort(matched.rows[~np.isfinite(predicted[places])])):
        notes.append(f"Without the guard, {numbered(lost.tolist())} overflowed.")
        predicted[np.isinf(predicted)] = np.nan
    for (column, (low, high)), beyond in zip(ranges.items(), far.T, strict=True):
        if beyond.any():
            notes.append(
                f"No prediction for {numbered(table.rows[beyond].tolist())}: "
                f"{quoted(model.names[column])} is far outside its training range, {low:.6g} to "
                f"{high:.6g}. Without the guard, the model extrapolates."
            )
    predicted[refused] = np.nan
    actual = recipe.known_targets(table)
    interval = None if level is None else model.interval(predicted, level)
    if interval:
        outside = np.zeros(len(table.rows), bool)
        lows, highs = np.reshape([*ranges.values()], (-1, 2)).T
        margins = MARGIN * (highs - lows)
        outside[places] = ((lows - margins > matched.X) | (highs + margins < matched.X)).any(axis=1)
        if len(rows := table.rows[outside & ~np.isnan(predicted)]):
            notes.append(
                "Intervals hold for rows like the training data, and may be too narrow beyond "
                f"its range: {numbered(rows.tolist())}."
            )
    return Predictions(
        model.target, table.rows, predicted, actual, guarded, tuple(notes), level, interval
    )
