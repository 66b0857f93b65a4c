"""What may stand below a table: totals, or another table."""

import re
from collections.abc import Sequence

import numpy as np

from core.data.cells import key, listed, means_no_value, quoted
from core.data.columns import Column

_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|summe|gesamt|mean|average|avg|median):?")
_SUMMARY_ROWS = 4


def refuse_second_table(columns: Sequence[Column], rows: np.ndarray) -> None:
    """Numbers under another header would pass for more rows of the first table."""
    numeric = [column for column in columns if column.kind == "number"]
    if len(numeric) < 2:
        return
    names = [key(column.name) for column in numeric]
    all_text = np.bincount(np.concatenate([column.text_at for column in numeric])) == len(numeric)
    for at in np.flatnonzero(all_text[: len(rows) - 1]).tolist():
        cells = [column.cell(at) for column in numeric]
        words = [key(cell) for cell in cells if not means_no_value(cell)]
        if words == names or len(set(words)) < len(names):
            continue
        after_a_gap = at > 0 and rows[at] > rows[at - 1] + 1
        has_numbers_below = any(not np.isnan(column.values[at + 1]) for column in numeric)
        if has_numbers_below and (after_a_gap or set(words) & set(names)):
            raise ValueError(
                f"Row {rows[at]} starts a second table, with the columns "
                f"{listed([quoted(cell) for cell in cells])}; keep one table in a file or sheet."
            )


def rows_above_summary(columns: Sequence[Column], rows: int) -> int:
    """How many rows precede totals at the foot, known by their label or by being the sums."""
    for at in range(max(1, rows - _SUMMARY_ROWS), rows):
        if any(_is_summary_label(column, at) for column in columns):
            return at
    sums = [
        np.isclose(column.values[-1], np.nansum(column.values[:-1]), rtol=1e-6, atol=0)
        for column in columns
        if column.kind == "number" and abs(column.values[-1]) > 0
    ]
    return rows - 1 if rows > 5 and len(sums) > 1 and all(sums) else rows


def _is_summary_label(column: Column, at: int) -> bool:
    text = column.cell(at)
    if not _SUMMARY.fullmatch(key(text)):
        return False
    return np.count_nonzero(column.texts == text) == 1  # else it is a level, as in poor/average
