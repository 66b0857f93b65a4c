"""Saving xlsx files: columns of numbers, which need no decimal mark, and formulas with results."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from core.support.refusal import Refusal

if TYPE_CHECKING:
    from openpyxl import Workbook

MOST_ROWS = 1_048_575  # of a sheet, below its header
_FIRST_SHEET = "xl/worksheets/sheet1.xml"
_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def mark_of(kind: str) -> bytes:
    """The archive's comment. A program that saves the workbook drops it, so it means: unedited."""
    return f"PNN Workbench {kind}".encode()


def predictions_workbook(columns: Mapping[str, np.ndarray]) -> bytes:
    """NaN is an empty cell."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if any(len(values) > MOST_ROWS for values in columns.values()):
        raise Refusal(f"A sheet holds at most {MOST_ROWS:,} rows; save the predictions as CSV.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Predictions")
    sheet.freeze_panes = "A2"
    header = [WriteOnlyCell(sheet, name) for name in columns]
    for at, cell in enumerate(header, 1):
        cell.data_type, cell.quotePrefix = "s", True  # `=1+1` stays text, also after an edit
        sheet.column_dimensions[get_column_letter(at)].width = min(40, len(cell.value) + 6)
    sheet.append(header)
    for row in zip(*(values.tolist() for values in columns.values()), strict=True):
        sheet.append([value if abs(value) < np.inf else None for value in row])
    return saved(book, "predictions")


def saved(book: "Workbook", kind: str, results: Mapping[str, Any] | None = None) -> bytes:
    """`results` are those of the first sheet's formulas, by cell, which openpyxl cannot store."""
    book.save(file := io.BytesIO())
    with ZipFile(file) as old, ZipFile(marked := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            filled = results and name == _FIRST_SHEET
            new.writestr(name, _with_results(content, results or {}) if filled else content)
        new.comment = mark_of(kind)
    return marked.getvalue()


def _with_results(content: bytes, results: Mapping[str, Any]) -> bytes:
    sheet = ElementTree.fromstring(content)
    for cell in sheet.iter(f"{_XML}c"):
        if (result := results.get(cell.attrib["r"])) is None:
            continue
        if (value := cell.find(f"{_XML}v")) is None:
            value = ElementTree.SubElement(cell, f"{_XML}v")
        if isinstance(result, bool):
            cell.attrib["t"], value.text = "b", str(int(result))
        elif np.isfinite(result):
            cell.attrib["t"], value.text = "n", repr(result)
        else:
            cell.attrib["t"], value.text = "e", "#NUM!"
    ElementTree.register_namespace("", _XML[1:-1])
    return ElementTree.tostring(sheet, encoding="utf-8")
