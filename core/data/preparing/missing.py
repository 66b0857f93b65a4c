"""Numbers that stand for a missing value, such as −999."""

import re
from collections.abc import Sequence

import numpy as np

from core.data.reading.columns import Column

_NINES = re.compile(r"-9|-?99+(\.9+)?")
_OTHERS = (-200, -777, -888, -7777, -8888, -9998, -32767, -32768, 32767, 65535, -(2**31), 2**31 - 1)
_MANY = 5


def missing_codes(columns: Sequence[Column]) -> dict[str, tuple[float, ...]]:
    """By column, the values that are no measurements.

    A code is a customary one that stands apart from the column's other values. One that the
    table uses anywhere holds for every column in which it would stand apart.
    """
    found = {column: _codes_in(column.values) for column in columns}
    for column, codes in found.items():
        others = [other.values for other in columns if other is not column]
        codes[:] = [code for code in codes if not _explained(column.values == code, others)]
    used = sorted({code for codes in found.values() for code in codes})
    for column, codes in found.items() if used else ():
        rest = np.unique(column.values[~np.isin(column.values, used) & ~np.isnan(column.values)])
        codes += [code for code in used if code not in codes and _apart(code, rest)]
    return {column.name: tuple(sorted(codes)) for column, codes in found.items() if codes}


def _is_customary(value: float) -> bool:
    return value in _OTHERS or bool(_NINES.fullmatch(f"{value:.12g}"))


def _codes_in(values: np.ndarray) -> list[float]:
    if not any(_is_customary(end.reduce(values)) for end in (np.fmin, np.fmax)):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    first, last = 0, len(distinct)
    while first < last and distinct[first] < 0 and _is_customary(distinct[first]):
        first += 1
    while first < last and distinct[last - 1] > 0 and _is_customary(distinct[last - 1]):
        last -= 1
    codes: list[float] = []
    # From the inside outwards: a 99 that is a measurement is among the values that 999 must clear.
    for at in [*reversed(range(first)), *range(last, len(distinct))]:
        code = float(distinct[at])
        evident = counts[at] > 1 or (abs(code) >= 99 and code != -200)
        evident &= not _is_price(code, distinct[first:last])
        if evident and _apart(code, distinct[first:last], alone=counts[at] == 1):
            codes.append(code)
        else:
            first, last = min(first, at), max(last, at + 1)
    return codes


def _is_price(code: float, rest: np.ndarray) -> bool:
    """99.99 is no code among 4.99 and 19.99."""
    return code > 0 < code % 1 and 2 * np.isclose(rest % 1, code % 1).sum() > len(rest)


def _apart(code: float, rest: np.ndarray, alone: bool = False) -> bool:
    """Whether `code` lies far from `rest`, a column's other values, sorted and distinct."""
    if len(rest) < 2 or rest[0] <= code <= rest[-1]:
        return False
    gap, steps = max(rest[0] - code, code - rest[-1]), np.diff(rest)
    if code < 0 <= rest[0]:  # Its sign gives it away, unless it is one more setting of a few.
        return bool(code <= -999 or gap > (3 if len(rest) >= 10 else 12) * np.median(steps))
    # The settings of a sweep and the values of a long tail lie ever further apart.
    outermost = steps[0] if code < 0 else steps[-1]
    beyond = abs(code) > (5 if alone else 2.5) * np.abs(rest).max()
    return bool(beyond and gap > 12 * outermost)


def _explained(rows: np.ndarray, others: Sequence[np.ndarray]) -> bool:
    """Whether another column is also far out in these rows, as it is under a real extreme."""
    for values in others:
        here, rest = values[rows], values[~rows]
        low, high = float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))
        far = (here < 2 * low - high) | (here > 2 * high - low)
        # Many rows need not be as far out, unless they all hold one filler such as 0.
        shifted = len(np.unique(here)) >= _MANY and np.mean((here < low) | (here > high)) > 0.5
        if low < high and (far.all() or shifted) and not _is_customary(here[0]):
            return True
    return False
