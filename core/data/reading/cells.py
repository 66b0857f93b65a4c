"""What one cell says: a number however it is spelt, a label, or nothing."""

import math
import re
import unicodedata
from collections.abc import Sequence

Cell = str | float  # a workbook's numbers are floats already
Row = list[Cell]

_PLAIN_SIGNS = str.maketrans("−–－＋．，％（）’\u00a0\u202f\u2009", "--" + "-+.,%()'   ")
_DECORATED = re.compile(
    r"(?P<bracket>\()?(?P<sign>[+-]?)(?:[$€£¥] ?)?(?P<inner>-?)(?P<digits>[.,]?\d[\d.,' ]*?)"
    r"(?P<exponent>[eEdD][+-]?\d{1,3})? ?(?P<unit>[%$€£¥]?)(?P<trailing>-?)(?(bracket)\))"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[,' ]\d{3})+)(?:\.(\d*))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?"),
}
# The quick way out for text, dates, and labels such as 3D2, which is not Fortran's 3.0D2.
_NEVER_IN_A_NUMBER = re.compile(r"[A-CF-Za-cf-z:/]|\d-\d|^\s*\d+[dD]\d")
_NO_GROUPING = str.maketrans("", "", ".,' ")
_LONGEST_NUMBER = 80
_NO_VALUE = re.compile(
    r"|[-–—?.]+|n[./]?a\.?|n\.?d\.?|[+-]?(nan|inf|infinity|∞)|null|none|missing|#[\w/]+[!?]?",
    re.IGNORECASE,
)
BLANKS = frozenset({"", "-", "n/a", "N/A", "NA", "#N/A"})  # as good as an empty cell, in any column
# What a logger writes in place of a number.
FAILED = re.compile(
    r"err(or)?\W*\d*|fail(ed|ure)?|fault|offline|time-? ?out|invalid|bad|over(flow|load|range)|"
    r"no ?data|unknown|\*+|#+",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff\ufffe\uffff]")


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def read_number(cell: Cell, mark: str = ".") -> float:
    """The cell's value, or NaN. The decimal `mark` decides only cells such as 1,234."""
    if not isinstance(cell, str):
        return cell
    if _NEVER_IN_A_NUMBER.search(cell):
        return math.nan
    if (mark == "." or "." not in cell) and "_" not in cell:
        try:
            value = float(cell.replace(mark, "."))
            return value if math.isfinite(value) else math.nan
        except ValueError:
            pass
    if not (parts := _decorated(cell)):
        return math.nan
    digits = _DIGITS[mark].fullmatch(parts["digits"])
    if not (digits := digits or _DIGITS[other_mark(mark)].fullmatch(parts["digits"])):
        return math.nan
    exponent = int((parts["exponent"] or "e0")[1:]) - 2 * (parts["unit"] == "%")
    value = float(f"0{digits[1].translate(_NO_GROUPING)}.{digits[2] or 0}e{exponent}")
    negative = parts["bracket"] or "-" in parts.group("sign", "inner", "trailing")
    return (-value if negative else value) if math.isfinite(value) else math.nan


def possible_marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: '.', ',', both or none."""
    parts = _decorated(cell)
    if parts and parts["exponent"] and len(marks := re.findall("[.,]", cell)) == 1:
        return marks[0]  # nobody groups thousands before an exponent
    return "".join(mark for mark in ".," if parts and _DIGITS[mark].fullmatch(parts["digits"]))


def _decorated(cell: str) -> re.Match[str] | None:
    text = cell.strip()
    if len(text) > _LONGEST_NUMBER:
        return None
    return _DECORATED.fullmatch(text if text.isascii() else text.translate(_PLAIN_SIGNS))


def is_number(cell: Cell) -> bool:
    return not math.isnan(read_number(cell))


def is_empty(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def means_no_value(text: str) -> bool:
    """Whether this is a way of writing that a number is missing, such as n/a or #DIV/0!."""
    return bool(_NO_VALUE.fullmatch(text.strip()))


def label(cell: Cell) -> str:
    """The cell as one line of text, without the apostrophe that keeps `=1+1` from running."""
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    text = " ".join(_INVISIBLE.sub(" ", unicodedata.normalize("NFC", cell)).split())
    return re.sub(r"^'(?=[=+\-@])", "", text)


def key(text: str) -> str:
    """What stays of a label when letter case, width, spaces and a final stop are ignored."""
    plain = unicodedata.normalize("NFKC", label(text)).casefold().replace(" ", "")
    return plain.removesuffix(".") or plain


def quoted(text: str) -> str:
    """A user's text, short enough for a one-line message."""
    line = label(text)
    return f"'{line}'" if len(line) <= 60 else f"'{line[:59]}…'"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def numbered(rows: Sequence[object]) -> str:
    """Rows by their numbers: 'row 4', or '2 rows (3, 6)'."""
    return f"row {rows[0]}" if len(rows) == 1 else f"{len(rows):,} rows ({listed(rows)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
