"""Telling a file that a command wrote, and may replace, from one of the user's.

Every test here must also pass the files of earlier releases.
"""

import csv
import re
from pathlib import Path
from typing import TextIO

from core.evolve.settings import Settings
from core.support.fields import specs
from workbench.cli.marks_sheet import is_untouched_workbook

_OPENING_CHARACTERS = 4096
_OPENINGS = {
    "model": r'\{\s*"kind": "pnn-workbench model"',
    "python": r'""".* from PNN Workbench',
    "c": r"/\* .* from PNN Workbench",
    "latex": r"% Names in scripts other than Latin and Greek need|% .* from PNN Workbench",
    "svg": r'<svg xmlns=[^>]* monospace; text-anchor: middle">\s*<title>A ',
    "graphml": r'<\?xml[^>]*>\s*<graphml[\s\S]*for="graph" attr.name="guard"',
}
# Signs that the user has built on an export: code at the top level that is not ours, or a paper.
_ADDITIONS = {
    "python": r'(?s)\n""".*\n(?![\s\]#]|\Z|import numpy as np|[A-Z_]+ = '
    r"|def (predict|in_range|_\w+)\()",
    "c": r"\n(?![\s{}]|\Z|/\*|#include <math|(static )?(double|int) (clip|predict|in_range)\()",
    "latex": r"\\(chapter|(sub)*section|title|input|include|cite|begin\{(figure|table))",
}
# A header's cells joined by NUL, and the first cell of every other row.
_TABLES = {
    "predictions": (
        r"row\0[^\0]* \(predicted\)(\0[^\0]* \(actual\))?\0guarded"
        r"(\0[^\0]*% low\)\0[^\0]*% high\))?",
        r"\d+",
    ),
    "forecast": (r"([^\0]*\0){1,3}[^\0]* \(forecast\)(\0[^\0]* \([\d.]+% (low|high)\)){2}", ".*"),
    "runs": (
        rf"group(\0({'|'.join(specs(Settings))}))*\0seed\0validation_error\0size\0evaluations"
        r"\0mutation_rate(\0correlation_length|(\0error_at_\d+)+)",
        "map|recommended|current|random|A|B",
    ),
    "marks.csv": (
        r"row\0file\0student\0lab\0answered\0questions\0runs\0genuine\0own\0conclusions that fit"
        r"\0conclusions\0notes(\0step \d+(: [^\0]*| by own runs| fits))*",
        r"\d+",
    ),
}


def is_own(path: Path, kind: str) -> bool:
    """`kind` is "model", "journal", "report", "marks.xlsx", one of `_TABLES`, or a language."""
    if kind == "journal":  # It is added to, never replaced, and refuses a strange file itself.
        return True
    try:
        if kind in ("excel", "predictions") and _is_marked(path, kind):
            return True
        if kind == "excel":
            return _is_own_workbook(path)
        if kind == "marks.xlsx":
            return is_untouched_workbook(path)
        if kind == "report":
            from core.export.report import is_unedited

            return is_unedited(path.read_text(encoding="utf-8"))
        with open(path, encoding="utf-8-sig", newline="") as file:
            if kind in _TABLES:
                return _is_own_table(file, *_TABLES[kind])
            if not re.match(_OPENINGS[kind], opening := file.read(_OPENING_CHARACTERS)):
                return False
            return kind not in _ADDITIONS or not re.search(_ADDITIONS[kind], opening + file.read())
    except Exception:  # Whatever cannot be read as that kind is not ours.
        return False


def _is_marked(path: Path, kind: str) -> bool:
    from zipfile import ZipFile, is_zipfile

    from core.export.workbook import mark_of

    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return archive.comment == mark_of(kind)


def _is_own_table(file: TextIO, columns: str, first_cell: str) -> bool:
    """With a column or a row of the user's, it is theirs."""
    rows = filter(None, csv.reader(file))
    header, is_ours = next(rows), re.compile(first_cell).fullmatch
    return bool(re.fullmatch(columns, "\0".join(header))) and all(
        len(row) == len(header) and is_ours(row[0]) for row in rows
    )


def _is_own_workbook(path: Path) -> bool:
    """As 0.1.0 exported it: two sheets, one row of formulas, and no stored results."""
    from openpyxl import load_workbook

    with open(path, "rb") as file:
        book = load_workbook(file, read_only=True, data_only=True)
        if book.sheetnames != ["Model", "About"] or book["Model"].max_row != 2:
            return False
        (header, values), about = book["Model"].rows, book["About"]
        predicted = max(at for at, cell in enumerate(header) if cell.value.endswith("(predicted)"))
        return (
            about.max_column == 1
            and "from PNN Workbench" in about["A1"].value
            and all(cell.style_array.quotePrefix for cell in header)
            and all(cell.value is None for cell in values[predicted:])
        )
