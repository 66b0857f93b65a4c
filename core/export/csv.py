"""Columns as CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from core.support.refusal import Refusal

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_ROWS_AT_ONCE = 10_000


def to_csv(columns: Mapping[str, Sequence[Any] | np.ndarray]) -> str:
    """Write equally long columns under their names.

    Floats keep every digit; None and NaN are empty cells. Text that a spreadsheet would take
    for a formula, such as `=1+1`, gets a leading apostrophe, in the header too.
    """
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1:
        raise Refusal(f"columns must be equally long, but their lengths are {sorted(lengths)}")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_cell(str(name)) for name in columns)
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    return text.getvalue()


def _cells(values: Sequence[Any] | np.ndarray) -> Iterator[Any]:
    if isinstance(values, np.ndarray):
        for start in range(0, len(values), _ROWS_AT_ONCE):
            yield from map(_cell, values[start : start + _ROWS_AT_ONCE].tolist())
    else:
        yield from map(_cell, values)


def _cell(value: Any) -> Any:
    if isinstance(value, float | np.floating):
        return float(value) if value == value else None
    if value is None or isinstance(value, int | np.integer):
        return value
    return as_text(str(value))


def as_text(text: str) -> str:
    """With a leading apostrophe, if a spreadsheet would otherwise take it for a formula."""
    return f"'{text}" if _FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
