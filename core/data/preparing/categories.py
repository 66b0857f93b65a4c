"""A category's levels, and which of their spellings mean the same."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from core.data.preparing.evidence import MOST_ROWS, matters, scatters
from core.data.reading.cells import BLANKS, key
from core.data.reading.columns import Column

BLANK = ""
_SPELT: WeakKeyDictionary[Column, tuple[list[str], np.ndarray]] = WeakKeyDictionary()


def is_category(column: Column, max_levels: int) -> bool:
    """Text with few, repeated values. Numbers mixed with much text, as in 1, 2, 3+, count too."""
    if column.kind not in ("text", "number") or 10 * column.words < column.numbers:
        return False
    if column.kind == "number" and column.words < 3:
        return False
    if len(column.first(1000).levels()[0]) > max_levels:
        return False
    most = min(max_levels, (column.numbers + len(column.texts)) // 2)
    return len({key(name) for name in spellings(column)[0] if name != BLANK}) <= most


def spellings(column: Column) -> tuple[list[str], np.ndarray]:
    """Each way in which a cell is written, `BLANK` last, and each row's place among them."""
    if column not in _SPELT:
        names, codes = column.levels(exact=True)
        _SPELT[column] = [*names, BLANK], np.where(codes < 0, len(names), codes)
    return _SPELT[column]


def alike(column: Column, rows: np.ndarray) -> list[list[str]]:
    """The spellings in `rows`, grouped where only case or spaces differ; commonest first."""
    names, codes = spellings(column)
    counts = np.bincount(codes[rows], minlength=len(names))
    groups = defaultdict(list)
    for at in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        groups[key(names[at])].append(names[at])
    return list(groups.values())


def some_of_each(column: Column, rows: np.ndarray) -> np.ndarray:
    """Places among `rows`: enough of each spelling to judge it by."""
    codes = spellings(column)[1][rows]
    places = (np.flatnonzero(codes == code) for code in np.flatnonzero(np.bincount(codes)))
    return np.concatenate([at[:: 1 + 2 * len(at) // MOST_ROWS] for at in places])


def told_apart(
    column: Column, group: Sequence[str], rows: np.ndarray, X: np.ndarray, y: np.ndarray
) -> dict[str, str]:
    """For each spelling of `group`, the level that `y` cannot tell it from, which may be itself.

    `X` and `y` are the other inputs and the target in the column's `rows`.
    """
    names, codes = spellings(column)
    places = {name: np.flatnonzero(codes[rows] == names.index(name)) for name in group}

    def differ(one: str, other: str) -> bool:
        both = np.concatenate([places[one], places[other]])
        is_one = np.arange(len(both)) < len(places[one])
        return 1 < is_one.sum() < len(both) - 1 and matters(1.0 * is_one, X[both], y[both])

    levels: dict[str, str] = {}
    for name in sorted(group, key=lambda name: -len(places[name])):
        same = (level for level in dict.fromkeys(levels.values()) if not differ(name, level))
        levels[name] = next(same, name)
    return levels


def has_failed_readings(column: Column, rows: np.ndarray, X: np.ndarray, y: np.ndarray) -> bool:
    """Whether the words among a column's few numbers stand for unknown ones, unlike 'control'.

    A level fixes the target as well as a number does; a failed reading hides any of the numbers.
    `X` and `y` are the other inputs and the target in the column's `rows`.
    """
    x, codes = column.values[rows], spellings(column)[1][rows]
    if column.kind != "number" or not (words := np.isnan(x)).any() or words.all():
        return False
    judged = ~words | (codes == np.bincount(codes[words]).argmax())  # by the commonest word
    return scatters(words[judged], np.column_stack([x, X])[judged], y[judged])


def level_codes(column: Column, levels: Sequence[str], merged: Mapping[str, str]) -> np.ndarray:
    """Each row's place among `levels`, or NaN. Case and spaces count only to tell two apart."""
    exact = {level: code for code, level in enumerate(levels)}
    exact |= {name: exact[level] for name, level in merged.items()}
    loose: dict[str, float] = {}
    for code, level in enumerate(levels):
        loose[key(level)] = np.nan if key(level) in loose else code
    if len(blanks := BLANKS & set(levels)) == 1:  # Format 1 has levels such as NA.
        exact[BLANK] = exact[min(blanks)]
    names, codes = spellings(column)
    return np.array([exact.get(name, loose.get(key(name), np.nan)) for name in names], float)[codes]
