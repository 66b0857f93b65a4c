"""The one reader of users' files: CSV, TSV and xlsx."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from core.data.options import AUTO, DECIMAL_MARKS, Ambiguous, Limits, Reading
from core.data.reading.cells import Row, is_empty, key, label, listed, numbered, quoted
from core.data.reading.columns import Column, Converter
from core.data.reading.foot import refuse_second_table, summary_rows
from core.data.reading.header import HEAD_ROWS, Head
from core.data.reading.text import TextFile
from core.data.reading.workbook import Workbook
from core.support.refusal import Refusal

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WESTERN = "The text was read as Western Windows; if letters look wrong, choose the encoding."


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns. `rows` are the numbers a spreadsheet shows; `notes` say what was done."""

    columns: tuple[Column, ...]
    rows: np.ndarray
    notes: tuple[str, ...] = ()
    title: str = ""
    sheets: tuple[str, ...] = ()  # of a workbook
    sheet: str = ""
    skipped: Mapping[str, int] = field(default_factory=dict)  # words above the data, with their row

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        """The column called `name`; letter case and spaces count only to tell two apart."""
        wanted = key(name)
        found = (
            [column for column in self.columns if column.name == label(name)]
            or [column for column in self.columns if key(column.name) == wanted]
            or [c for c in self.columns if key(re.sub(r" \(\d+\)$", "", c.name)) == wanted]
            or [c for c in self.columns if key(c.name).lstrip("#%") == wanted.lstrip("#%") != ""]
        )
        if len(found) == 1:
            return found[0]
        names = listed([quoted(column.name) for column in found or self.columns], most=12)
        if found:
            raise Refusal(f"Several columns are called {quoted(name)}; choose from {names}.")
        missing = f"There is no column {quoted(name)}; the columns are {names}."
        if wanted in self.skipped:
            hint = f"It stands in row {self.skipped[wanted]}, which may be the header row."
            raise Ambiguous(f"{missing} {hint}", "header_row")
        if _WESTERN in self.notes and not name.isascii():
            raise Ambiguous(f"{missing} {_WESTERN}", "encoding")
        raise Refusal(missing)


def read_table(
    source: str | os.PathLike[str] | bytes,
    reading: Reading | None = None,
    *,
    sheet: str | None = None,
    limits: Limits | None = None,
    title: str | None = None,
    expected_decimal: str = "",
    progress: Callable[[float], object] = lambda share: None,
) -> Table:
    """Read a CSV, TSV or xlsx file, given as a path or as its bytes.

    `expected_decimal` is the mark that a model was fitted with: it settles what the file leaves
    open, and a file that contradicts it is asked about.

    Raises ValueError with one sentence; where a setting would help, the error is an `Ambiguous`
    that names it. Hand the result to `prepare` or to `Recipe.apply`.
    """
    reading, limits = reading or Reading(), limits or Limits()
    if title is None:
        title = "" if isinstance(source, bytes) else Path(source).stem
    file = _open(source, reading, sheet, limits, lambda: progress(0))
    head = file.head(HEAD_ROWS + reading.header_row)
    header, start = head.layout(reading)
    names, notes = _names(head, header, start, limits)
    body = _Body(head, len(names))
    given = DECIMAL_MARKS.get(reading.decimal, "")
    converter = Converter(names, file.usual_decimal_mark, given, expected_decimal)
    numbers = []
    for block in file.blocks(start, len(names), body.is_data, converter.likely_mark):
        limits.check_shape(converter.count + len(block.rows), len(names))
        converter.add(block)
        numbers.append(np.array(block.rows))
        progress(block.share_read)
    if not numbers:
        raise Refusal("The file has no rows of data below its header.")
    rows = np.concatenate(numbers)
    columns = converter.finish(rows, lambda: progress(1))
    notes += [f"Left out {numbered(sorted(at))} {why}." for why, at in body.left_out.items()]
    notes += converter.notes

    sheets, sheet = (file.sheets, file.sheet) if isinstance(file, Workbook) else ((), "")
    if len(sheets) > 1:
        notes.insert(0, f"Read sheet {quoted(sheet)} of {listed([quoted(s) for s in sheets])}.")
    if isinstance(file, TextFile):
        notes += [_WESTERN] * (reading.encoding == AUTO and file.encoding == "cp1252")
    else:
        for at in sorted(at for at, row in file.durations.items() if row >= start):
            columns[at] = replace(columns[at], unit="s")
            notes.append(f"Column {quoted(names[at])} holds durations, read as seconds.")
    if header is not None and head.has_row_names(header) and columns[0].kind == "number":
        notes.append("Left out the row numbers in the first column, which has no name.")
        del columns[0]
    columns = [c for c in columns if c.kind != "empty" or not re.fullmatch(r"column \d+", c.name)]
    refuse_second_table(columns, rows)
    summary, said = summary_rows(columns, rows)
    if summary.any():
        columns, rows = [column.keeping(~summary) for column in columns], rows[~summary]
    above = enumerate(head.rows[:start], 1)
    skipped = {key(label(cell)): at for at, row in above for cell in row if not is_empty(cell)}
    return Table(tuple(columns), rows, (*notes, *said), title, sheets, sheet, skipped)


def _open(
    source: str | os.PathLike[str] | bytes,
    reading: Reading,
    sheet: str | None,
    limits: Limits,
    tick: Callable[[], object],
) -> TextFile | Workbook:
    content = source if isinstance(source, bytes) else _read_file(Path(source), limits)
    limits.check_size(len(content))
    if content.startswith(_OLD_OFFICE):
        raise Refusal("The workbook is an old .xls or has a password; save it as plain xlsx.")
    if content.startswith(_ZIP):
        return Workbook(content, sheet, limits, tick)
    return TextFile(content, reading, limits)


def _read_file(path: Path, limits: Limits) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.bytes + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


def _names(
    head: Head, header: int | None, start: int, limits: Limits
) -> tuple[list[str], list[str]]:
    """A different name for each column, and notes on the rows and names that were not taken."""
    if header is None:
        rows = (row for at, row in enumerate(head.rows) if at >= start and at not in head.comments)
        given = [f"x{at + 1}" for at in range(max(map(len, rows), default=1))]
    else:
        given = head.names(header)
    used = [at for row in head.rows for at in range(len(row))[limits.columns :] if row[at] != ""]
    limits.check_shape(1, max(used, default=0) + 1)
    given = [name or f"column {at + 1}" for at, name in enumerate(given[: limits.columns])]
    notes = []
    if skipped := [at + 1 for at in head.filled if at < start and at != header]:
        notes.append(f"Skipped {numbered(skipped)} above the data.")
    names = list(given)
    for name, count in Counter(given).items():
        if count > 1:
            places = [at for at, other in enumerate(given) if other == name]
            free = (new for n in range(1, 2 * len(given)) if (new := f"{name} ({n})") not in given)
            for at, new in zip(places, free, strict=False):
                names[at] = new
            notes.append(
                f"Columns {listed([at + 1 for at in places])} are all called {quoted(name)}; here "
                f"they are {listed([quoted(names[at]) for at in places])}."
            )
    return names, notes


class _Body:
    """Tells the rows of data from the others below the header."""

    def __init__(self, head: Head, width: int) -> None:
        self._head, self._width = head, width
        self.left_out: dict[str, set[int]] = {}

    def is_data(self, number: int, row: Row) -> bool:
        head = self._head
        if all(map(is_empty, row)):
            return False
        if head.is_comment(row):
            why = "as a comment"
        elif not all(map(is_empty, row[self._width :])):
            raise Ambiguous(
                f"Row {number} has {len(row)} cells but the header has {self._width}; put "
                "quotation marks around cells that hold the separator, or choose another "
                "separator.",
                "separator",
            )
        elif len(row) == 1 and max(head.numeric, default=0) and not re.search(r"\d", str(row[0])):
            why = "as a comment"  # a footnote: not even the separators are there
        elif head.separator == " " and len(row) <= max(head.numeric, default=0):
            why = "with too few cells: spaces do not show which one is missing"
        else:
            return True
        self.left_out.setdefault(why, set()).add(number)
        return False
