"""What may stand below a table: totals, or another table."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from core.data.reading.cells import key, listed, means_no_value, numbered, quoted
from core.data.reading.columns import Column
from core.support.refusal import Refusal

_SUM = re.compile(r"(grand|sub)?totals?\b.*|.* total|(sum|summe|gesamt):?", re.IGNORECASE)
_STATISTICS: dict[str, list[Callable[[np.ndarray], float]]] = {
    "mean|average|avg|mittelwert": [np.mean],
    "median": [np.median],
    "min(imum)?": [np.min],
    "max(imum)?": [np.max],
    "var(iance)?": [np.var, lambda values: values.var(ddof=1)],
    r"sd|std?\.? ?(dev)?": [np.std, lambda values: values.std(ddof=1)],
    "count": [len],
}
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
            raise Refusal(
                f"Row {rows[at]} starts a second table, with the columns "
                f"{listed([quoted(cell) for cell in cells])}; keep one table in a file or sheet."
            )


def summary_rows(columns: Sequence[Column], rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which rows hold totals or the like, and notes. Their numbers decide, not a label alone."""
    numeric = [column.values for column in columns if column.kind == "number"]
    summary = _subtotals(columns[0], numeric) if numeric else np.zeros(len(rows), dtype=bool)
    statistics, notes, last = [], [], len(rows) - 1
    for at in range(max(1, len(rows) - _FOOT_ROWS), len(rows)):
        name = next(filter(None, (c.cell(at) for c in columns if np.isnan(c.values[at]))), "")
        filled = [values for values in numeric if abs(values[at]) > 0]
        if summary[at] or not filled:
            continue
        above = np.flatnonzero(~summary[:at])
        named = (ways for n, ways in _STATISTICS.items() if re.fullmatch(f"(?i:{n})[.:]?", name))
        if ways := next(named, None):
            agree = sum(_summarises(values[at], values[above], ways) for values in filled)
            summary[at] = 2 * agree > len(filled) and (agree > 1 or len(above) >= _FEWEST_ROWS)
            statistics.append(at)
        elif _SUM.fullmatch(name):
            summary[at] = any(_summarises(values[at], values[above], [np.sum]) for values in filled)
            statistics += [at] if summary[at] else []
            if at == last and not summary[at]:
                notes.append(f"Row {rows[at]} says {quoted(name)} but holds no totals; it is kept.")
        elif at == last >= _FEWEST_ROWS and len(filled) > 1:
            summary[at] = all(_near(v[at], np.nansum(v[above]), 1e-9) for v in filled)
        if not (summary[at] or at in statistics):
            summary[statistics] = False  # data below an 'average' show it to be a level
    if summary.any():
        notes.append(f"Left out {numbered(rows[summary].tolist())} as totals below the table.")
    return summary, notes


def _subtotals(labels: Column, numeric: list[np.ndarray]) -> np.ndarray:
    """Rows called total that sum the rows since the last one. If most do not, it is a level."""
    summary = np.zeros(len(labels.values), dtype=bool)
    named = [np.strings.find(labels.texts, word) >= 0 for word in ("otal", "OTAL")]
    start = lead = 0
    for at in labels.text_at[np.any(named, axis=0)].tolist():
        filled = [values for values in numeric if abs(values[at]) > 0]
        agree = sum(_near(v[at], np.nansum(v[start:at]), 1e-3) for v in filled)
        telling = _SUM.fullmatch(labels.cell(at)) and max(agree, at - start) > 1
        summary[at] = bool(telling) and 2 * agree > len(filled)
        lead += 1 if summary[at] else -1
        start = at + 1
        if lead < -_FOOT_ROWS:
            break
    return summary & (lead > 0)


def _summarises(value: float, above: np.ndarray, ways: Sequence[Callable]) -> bool:
    """Whether one of the `ways` makes `value` of the numbers `above`, to the digits it shows."""
    if len(known := above[~np.isnan(above)]) < 2:
        return False
    with np.errstate(all="ignore"):
        results = [way(known) for way in ways]
    digits = len(np.format_float_positional(value).partition(".")[2])
    return any(abs(value - r) <= 0.5 * 10.0**-digits or _near(value, r, 1e-3) for r in results)


def _near(value: float, other: float, share: float) -> bool:
    return bool(abs(value - other) <= share * abs(value))
