"""Units of measurement, in a row below the names or behind each number of a column."""

import re
from collections import Counter

import numpy as np

from core.data.reading.cells import is_number, label, means_no_value, quoted

UNIT = re.compile(
    r"%|°.?|deg.?|[\w°µ²³·^]{1,4}/[\w²³·^]{1,4}|units?|pcs|ppm|rpm|psi|bar|min|mol|"
    r"[kMGcmµunh]?(m[²³23]?|g|s|h|l|L|N|Nm|Pa|W|Wh|V|A|J|K|Hz|dB|Ω)|[$€£]|USD|EUR|GBP"
)
# A single letter needs a space before it: 3A and 5K are labels more often than measurements.
_QUANTITY = re.compile(r"(.{0,40}?\d)(?:\s+|(?![A-Za-z]$))([^\s\d.,'-]\S{0,8})")
_PERCENT_NAME = re.compile(r"%|percent|pct|prozent", re.IGNORECASE)
_CURRENCIES = "$€£¥"
_SAMPLE = 100


def take_off_unit(
    name: str, texts: np.ndarray, text_at: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, str, str]:
    """A column's `texts` without their unit, the unit, and a note on it; the last two may be ''.

    A cell with another unit does not become a number, so its row is dropped and reported.
    """
    filled = [text for text in map(label, texts[:_SAMPLE].tolist()) if not means_no_value(text)]
    signs = Counter(s for text in filled for s in _CURRENCIES if s in text and is_number(text))
    if signs:
        sign = max(signs, key=signs.__getitem__)
        foreign = [np.strings.find(texts, other) >= 0 for other in _CURRENCIES if other != sign]
        return np.where(np.any(foreign, axis=0), "", texts), sign, ""
    found = [
        match
        for match in map(_QUANTITY.fullmatch, filled)
        if match and UNIT.fullmatch(match[2]) and is_number(match[1])
    ]
    if not found:
        return texts, "", ""
    (unit, count), *others = Counter(match[2] for match in found).most_common()
    cell, number, _ = next(match.group(0, 1, 2) for match in found if match[2] == unit)
    example = f"Column {quoted(name)} has cells such as {quoted(cell)}"
    if unit == "%" and not _PERCENT_NAME.search(name):
        return texts, unit, f"{example}, read as hundredths: 12% is 0.12."
    plain = np.count_nonzero(~np.isnan(values[: text_at[:_SAMPLE][-1]]))
    if unit != "%" and (others or 2 * count <= len(filled) + plain):
        return texts, "", ""
    bare = [text.removesuffix(unit).rstrip() for text in texts.tolist()]
    return np.array(bare, dtype=texts.dtype), unit, f"{example}, read as {number}."
