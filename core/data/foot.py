"""What may stand below a table: totals, or another table."""

import re
from collections.abc import Sequence

import numpy as np

from core.data.cells import key, listed, means_no_value, numbered, quoted
from core.data.columns import Column

_SUM = re.compile(r"(grand|sub)?totals?\b.*|.* total|(sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|mittelwert|(min|max)(imum)?|"
    r"var(iance)?|sd|std?\.? ?(dev)?|count)[.:]?",
    re.IGNORECASE,
)
_FOOT_ROWS = 8
_FEWEST_ROWS = 5  # among fewer, a number is too often the mean or the sum by chance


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


def summary_rows(columns: Sequence[Column], rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which rows hold totals or the like, and notes. Their numbers decide, not a label alone."""
    numeric = [column.values for column in columns if column.kind == "number"]
    summary = np.zeros(len(rows), dtype=bool)
    foot = range(max(1, len(rows) - _FOOT_ROWS), len(rows))
    start = 0  # of the group that a subtotal would cover
    statistics, notes = [], []
    for at in sorted({*foot, *(at for column in columns[:1] for at in _labelled_sums(column))}):
        cells = (column.cell(at) for column in columns if np.isnan(column.values[at]))
        name = next(filter(None, cells), "")
        is_sum, is_statistic = _SUM.fullmatch(name), _STATISTIC.fullmatch(name)
        filled = [values for values in numeric if abs(values[at]) > 0]
        if is_sum or is_statistic:
            for first in {start, 0} if at in foot else {start}:
                above = first + np.flatnonzero(~summary[first:at])
                agree = sum(_summarises(values[at], values[above], name) for values in filled)
                telling = agree > 1 or len(above) >= _FEWEST_ROWS
                summary[at] |= agree > 0 if is_sum else telling and 2 * agree > len(filled)
        elif at == foot[-1] >= _FEWEST_ROWS and len(filled) > 1:
            summary[at] = all(_near(v[at], np.nansum(v[:at]), 1e-9) for v in filled)
        if is_statistic and summary[at]:
            statistics.append(at)
        elif filled and not (summary[at] or is_statistic):
            summary[statistics] = False  # data below an 'average' show it to be a level
        if is_sum and filled and not summary[at] and at == foot[-1]:
            notes.append(f"Row {rows[at]} says {quoted(name)} but holds no totals, so it is kept.")
        start = at + 1 if is_sum else start
    if summary.any():
        notes.append(f"Left out {numbered(rows[summary].tolist())} as totals below the table.")
    return summary, notes


def _labelled_sums(column: Column) -> list[int]:
    named = (np.strings.find(column.texts, word) >= 0 for word in ("otal", "OTAL"))
    return column.text_at[np.logical_or(*named)].tolist()


def _summarises(value: float, above: np.ndarray, name: str) -> bool:
    """Whether `value` is what `name` says of the numbers `above`, to the digits that it shows."""
    if len(known := above[~np.isnan(above)]) < 2:
        return False
    with np.errstate(all="ignore"):
        meant = {
            "min": [known.min()],
            "max": [known.max()],
            "med": [np.median(known)],
            "cou": [len(known)],
            "sd|st": [known.std(), known.std(ddof=1)],
            "var": [known.var(), known.var(ddof=1)],
            "mea|av|mit": [known.mean()],
            "": [known.sum()],
        }
    results = next(found for start, found in meant.items() if re.match(start, name.lower()))
    digits = len(np.format_float_positional(value).partition(".")[2])
    return any(abs(value - r) <= 0.5 * 10.0**-digits or _near(value, r, 1e-3) for r in results)


def _near(value: float, other: float, share: float) -> bool:
    return bool(abs(value - other) <= share * abs(value))
