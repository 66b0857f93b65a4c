"""Units of measurement, in a row below the names or behind each number of a column."""

import re
from collections import Counter
from collections.abc import Sequence

from core.data.cells import Cell, is_number, label, means_no_value, quoted

UNIT = re.compile(
    r"%|°.?|deg.?|[\w°µ²³·^]{1,4}/[\w²³·^]{1,4}|units?|pcs|ppm|rpm|psi|bar|min|mol|"
    r"[kMGcmµunh]?(m[²³23]?|g|s|h|l|L|N|Nm|Pa|W|Wh|V|A|J|K|Hz|dB|Ω)|[$€£]|USD|EUR|GBP"
)
# A single letter needs a space before it: 3A and 5K are labels more often than measurements.
_QUANTITY = re.compile(r"(.{0,40}?\d)(?:\s+|(?![A-Za-z]$))([^\s\d.,'-]\S{0,8})")
_PERCENT_NAME = re.compile(r"%|percent|pct|prozent", re.IGNORECASE)
_SAMPLE = 100


def find_unit(name: str, cells: Sequence[Cell]) -> tuple[str, str]:
    """The unit to take off the cells of the column `name`, and a note on it; each may be ''."""
    filled = [text for text in map(label, cells[:_SAMPLE]) if not means_no_value(text)]
    found = [
        match
        for match in map(_QUANTITY.fullmatch, filled)
        if match and UNIT.fullmatch(match[2]) and is_number(match[1])
    ]
    if not found:
        return "", ""
    (unit, count), *others = Counter(match[2] for match in found).most_common()
    cell, number, _ = next(match.group(0, 1, 2) for match in found if match[2] == unit)
    example = f"Column {quoted(name)} has cells such as {quoted(cell)}"
    if unit == "%" and not _PERCENT_NAME.search(name):
        return "", f"{example}, read as hundredths: 12% is 0.12."
    if unit == "%" or (not others and 2 * count > len(filled)):
        return unit, f"{example}, read as {number}."
    return "", ""


def without_unit(cells: Sequence[Cell], unit: str) -> tuple[Cell, ...]:
    """A cell with another unit stays text, so its row is dropped and reported."""

    def bare(cell: Cell) -> Cell:
        number = cell.strip().removesuffix(unit).rstrip() if isinstance(cell, str) else ""
        return number if number[-1:].isdigit() else cell

    return tuple(map(bare, cells))


def shown_unit(cells: Sequence[Cell]) -> str:
    """The sign of percent or of a currency that the column's numbers carry."""
    numbers = "".join(str(cell) for cell in cells[:_SAMPLE] if is_number(cell))
    return next((sign for sign in "%$€£¥" if sign in numbers), "")
