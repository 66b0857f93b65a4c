"""The rows of one sheet of an xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from threading import Thread
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.data.options import Ambiguous, Limits
from core.data.reading.cells import Cell, Row, key, listed, quoted
from core.data.reading.columns import Block
from core.data.reading.header import HEAD_ROWS, Head
from core.support.refusal import Refusal

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_SMALL_AREA = 2_000_000  # cells
_SPARSEST = 20  # a larger sheet must have one cell in so many filled
_TABLE_ROWS = 5  # fewer rows of numbers are taken for a cover sheet
_BLOCK_ROWS = 1_000


class Workbook:
    """The sheet called `sheet`, or else the first visible one that holds a table."""

    usual_decimal_mark = "."  # for numbers stored as text

    def __init__(
        self, content: bytes, sheet: str | None, limits: Limits, tick: Callable[[], object]
    ) -> None:
        self._tick = tick
        _check_archive(content, limits, tick)
        self._book = _load(lambda: CalamineWorkbook.from_filelike(io.BytesIO(content)), tick)
        found = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        found.sort(key=lambda s: s.visible != SheetVisibleEnum.Visible)
        self.sheets, self.sheet = tuple(s.name for s in found), ""
        self._open(self._first_table() if sheet is None else self._named(sheet))
        limits.check_shape(1, self._cells.width)

    def head(self, rows: int) -> Head:
        return Head(list(islice(self._rows(), rows)))

    def blocks(
        self, start: int, width: int, is_data: Callable[[int, Row], bool], mark: object
    ) -> Iterator[Block]:
        data = (row for row in islice(enumerate(self._rows(), 1), start, None) if is_data(*row))
        while block := list(islice(data, _BLOCK_ROWS)):
            numbers, rows = zip(*block, strict=True)
            columns = list(zip(*rows, strict=True))[:width]
            yield Block(numbers, columns, numbers[-1] / (self._cells.end[0] + 1))

    def _rows(self) -> Iterator[Row]:
        """A cell merged down a column stands in each of its rows; a duration becomes seconds."""
        if self._cells.start is None:
            return
        left = self._cells.start[1]
        merged: dict[int, list[tuple[int, int]]] = {}
        for (top, column), (bottom, _) in self._cells.merged_cell_ranges or ():
            if 0 <= column - left < self._cells.width:
                merged.setdefault(top, []).append((column - left, bottom))
        carried: dict[int, tuple[Cell, int]] = {}
        with _as_damage():
            for at, cells in enumerate(self._cells.iter_rows()):
                row = [cell if type(cell) is float else _plain(cell) for cell in cells]
                self.durations |= {n: at for n, c in enumerate(cells) if type(c) is timedelta}
                carried |= {column: (row[column], end) for column, end in merged.get(at, ())}
                for column, (cell, end) in carried.items():
                    row[column] = cell if at <= end else row[column]
                yield row

    def _open(self, sheet: str) -> None:
        if sheet != self.sheet:
            self.sheet = sheet
            self.durations: dict[int, int] = {}  # the columns that have any, with the last row
            self._cells = _load(
                lambda: self._book.get_sheet_by_name(sheet, load_merged_cells=True), self._tick
            )

    def _named(self, sheet: str) -> str:
        for name in self.sheets:
            if key(name) == key(sheet):
                return name
        known = listed([quoted(name) for name in self.sheets])
        raise Ambiguous(f"There is no sheet {quoted(sheet)}; the sheets are {known}.", "sheet")

    def _first_table(self) -> str:
        if not self.sheets:
            raise Refusal("The workbook has no sheet of cells.")
        if len(self.sheets) == 1:
            return self.sheets[0]
        heights = {}
        for name in self.sheets:
            self._open(name)
            heights[name] = len(self.head(HEAD_ROWS).typical)
            if heights[name] >= _TABLE_ROWS:
                break
        return max(heights, key=heights.__getitem__)


def _plain(cell: Any) -> Cell:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return float(cell) if type(cell) is int else str(cell)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise Refusal(
            f"The workbook is cut off or damaged, and cannot be opened: {quoted(str(error))}."
        ) from None


def _load(call: Callable[[], Any], tick: Callable[[], object]) -> Any:
    """calamine can be neither watched nor interrupted, so it works in a thread of its own."""
    result: Future[Any] = Future()

    def work() -> None:
        try:
            with _as_damage():
                result.set_result(call())
        except ValueError as error:
            result.set_exception(error)

    Thread(target=work, daemon=True).start()
    while not wait([result], timeout=0.2).done:
        tick()
    return result.result()


def _check_archive(content: bytes, limits: Limits, tick: Callable[[], object]) -> None:
    with _as_damage():
        archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_size(sum(m.file_size for m in archive.infolist()), "Unpacked, the workbook")
    if "xl/workbook.xml" not in archive.namelist():
        raise Refusal("The file is not an xlsx workbook; save it as CSV, TSV or xlsx.")
    for member in archive.infolist():  # reading one also proves its stated size
        _check_area(_unpacked(archive, member), tick)


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with _as_damage(), archive.open(member) as part:
        while block := part.read(1 << 21):
            yield block


def _check_area(part: Iterator[bytes], tick: Callable[[], object]) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would exhaust memory."""
    filled = last_row = 0
    last_column = rest = b""
    for block in part:
        tick()
        if cells := _FILLED_CELL.findall(rest + block):
            columns, rows = map(set, zip(*cells, strict=True))
            filled += len(cells)
            last_row = max(last_row, *(int(row[:12]) for row in rows))
            last_column = max(last_column, *map(bytes.upper, columns), key=lambda c: (len(c), c))
        rest = block[-200:]
    width = sum((letter - 64) * 26**at for at, letter in enumerate(last_column[:6][::-1]))
    if width * last_row > max(_SMALL_AREA, _SPARSEST * filled):
        raise Refusal(
            f"A sheet is nearly empty but reaches to column {last_column[:6].decode()} and row "
            f"{last_row:,}; delete the stray cells, or save the table as CSV."
        )
