"""The rows of one sheet of an xlsx workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.data.cells import Cell, Row, key, listed, quoted
from core.data.header import HEAD_ROWS, Head
from core.data.options import Ambiguous, Limits

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_SMALL_AREA = 2_000_000  # cells
_SPARSEST = 20  # a larger sheet must have one cell in so many filled
_TABLE_ROWS = 5  # fewer rows of numbers are taken for a cover sheet
_DAMAGE = (
    CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError,
)  # fmt: skip


class Workbook:
    """The sheet called `sheet`, or else the first visible one that holds a table."""

    usual_decimal_mark = "."  # for numbers stored as text
    share_read = 0.0

    def __init__(self, content: bytes, sheet: str | None, limits: Limits) -> None:
        try:
            _check_archive(content, limits)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            found = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            found.sort(key=lambda s: s.visible != SheetVisibleEnum.Visible)
            self.sheets = tuple(s.name for s in found)
            self._open(self._first_table() if sheet is None else self._named(sheet))
        except _DAMAGE as error:
            raise ValueError(
                f"The workbook is cut off or damaged, and cannot be opened: {quoted(str(error))}."
            ) from None
        limits.check_shape(1, self._cells.width)

    def rows(self) -> Iterator[Row]:
        if self._cells.start is not None:
            last = self._cells.start[0] + self._cells.height
            for number, row in enumerate(self._cells.iter_rows(), 1):
                self.share_read = number / last
                yield [cell if type(cell) is float else _plain(cell) for cell in row]

    def _open(self, sheet: str) -> None:
        self.sheet = sheet
        self._cells = self._book.get_sheet_by_name(sheet)

    def _named(self, sheet: str) -> str:
        for name in self.sheets:
            if key(name) == key(sheet):
                return name
        known = listed([quoted(name) for name in self.sheets])
        raise Ambiguous(f"There is no sheet {quoted(sheet)}; the sheets are {known}.", "sheet")

    def _first_table(self) -> str:
        if not self.sheets:
            raise ValueError("The workbook has no sheet of cells.")
        if len(self.sheets) == 1:
            return self.sheets[0]
        heights = {}
        for name in self.sheets:
            self._open(name)
            heights[name] = Head(list(islice(self.rows(), HEAD_ROWS))).typical_rows
            if heights[name] >= _TABLE_ROWS:
                break
        return max(heights, key=heights.__getitem__)


def _plain(cell: Any) -> Cell:
    return float(cell) if type(cell) is int else str(cell)


def _check_archive(content: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_size(sum(m.file_size for m in archive.infolist()), "Unpacked, the workbook")
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("The file is not an xlsx workbook; save it as CSV, TSV or xlsx.")
        for member in archive.infolist():
            with archive.open(member) as part:  # reading it also proves its stated size
                _check_area(part)


def _check_area(part: IO[bytes]) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would exhaust memory."""
    filled = last_row = 0
    last_column = rest = b""
    while block := part.read(1 << 22):
        if cells := _FILLED_CELL.findall(rest + block):
            columns, rows = map(set, zip(*cells, strict=True))
            filled += len(cells)
            last_row = max(last_row, *(int(row[:12]) for row in rows))
            last_column = max(last_column, *map(bytes.upper, columns), key=lambda c: (len(c), c))
        rest = block[-200:]
    width = sum((letter - 64) * 26**at for at, letter in enumerate(last_column[:6][::-1]))
    if width * last_row > max(_SMALL_AREA, _SPARSEST * filled):
        raise ValueError(
            f"A sheet is nearly empty but reaches to column {last_column[:6].decode()} and row "
            f"{last_row:,}; delete the stray cells, or save the table as CSV."
        )
