"""Columns of marks as a file in which students' text stays text."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.export.csv import to_csv

Columns = Mapping[str, Sequence[Any]]
SHEET = "Marks"
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def _csv(columns: Columns) -> bytes:
    cleaned = {name: list(map(_cleaned, values)) for name, values in columns.items()}
    return to_csv(cleaned).encode("utf-8-sig")


def _workbook(columns: Columns) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = SHEET, "D2"
    for column, (name, values) in enumerate(columns.items(), 1):
        for row, value in enumerate(map(_cleaned, [name, *values]), 1):
            cell = sheet.cell(row, column, value)
            cell.alignment, cell.font = Alignment("left", "top", wrap_text=True), Font(b=row == 1)
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", True  # `=1+1` and `007` stay as typed.
        widest = max(len(name) // 2, *(len(str(value or "")) for value in values))
        sheet.column_dimensions[cell.column_letter].width = min(50, max(12, widest + 2))
    book.properties.identifier = _checksum(sheet.values)
    book.save(file := io.BytesIO())
    return file.getvalue()


WRITERS = {".xlsx": _workbook, ".csv": _csv}


def is_untouched_workbook(path: Path) -> bool:
    """With a mark or a comment of the lecturer's in it, it is theirs."""
    from openpyxl import load_workbook

    with open(path, "rb") as file:
        book = load_workbook(file)
    if book.sheetnames != [SHEET] or any(cell.comment for row in book[SHEET] for cell in row):
        return False
    return bool(book.properties.identifier == _checksum(book[SHEET].values))


def _checksum(rows: Iterable[Iterable[Any]]) -> str:
    cells = [[f"{v:.6g}" if isinstance(v, int | float) else v for v in row] for row in rows]
    return hashlib.sha256(ascii(cells).encode()).hexdigest()


def _cleaned(value: Any) -> Any:
    return _UNWRITABLE.sub(" ", value).strip() or None if isinstance(value, str) else value
