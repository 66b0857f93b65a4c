"""A model as a row of spreadsheet formulas: the inputs, the prediction, then a cell for each step.

One formula for the whole tree would pass Excel's 8,192 characters after a few levels.
"""

import csv
import io
import math

import numpy as np
from numpy.typing import ArrayLike
from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from core.export.csv import as_text
from core.export.workbook import saved
from core.model.expression import FUNCTIONS
from core.model.formula.code import Code
from core.model.formula.notation import shown_names
from core.model.model import Model

_INSTRUCTIONS = (
    "Type or paste inputs into the left columns of the sheet Model; the shaded one predicts.",
    "For more rows, fill the shaded column and all to its right downwards.",
    "The column “in range” says whether every input lies within the range of the training data.",
    "The grey columns are steps: u is an input (standardised, in a network), z a sum of terms.",
    "Where a network reads a function t of inputs, v is an input in its own units.",
    "A column headed “(not used)” only keeps the inputs in the order of the fitted table.",
)


def source(model: Model) -> str:
    """Two tab-separated rows, the second holding a typical row of inputs."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(as_text, _header(model)))
    writer.writerow([*_shown(model, _typical(model)), *_formulas(model, 2)])
    return text.getvalue()


def workbook(model: Model, X: ArrayLike | None = None) -> bytes:
    """An xlsx file with a row for each row of `X`, or a typical one. Results are stored too."""
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Model", "A2"
    predicted = len(model.names) + 1
    for column, name in enumerate(_header(model), 1):
        cell = sheet.cell(1, column, name)
        cell.data_type, cell.quotePrefix = "s", True  # `=1+1` stays text, also after an edit
        cell.font = Font(bold=True, color="808080" if column > predicted + 1 else "000000")
        sheet.column_dimensions[cell.column_letter].width = min(40, max(12, len(name) + 3))
    inputs = _typical(model)[None] if X is None else np.atleast_2d(np.asarray(X, float))
    rows = [_shown(model, inputs[0])] if X is None else inputs.tolist()
    for number, row in enumerate(rows, 2):
        sheet.append([*row, *_formulas(model, number)])
    for number in range(1, len(rows) + 2):
        sheet.cell(number, predicted).fill = PatternFill("solid", fgColor="DDEBF7")
    about = book.create_sheet("About")
    for line in (f"A {model.kind} from PNN Workbench.", *_INSTRUCTIONS, model.guard_note):
        about.append([line])
    results = {
        f"{get_column_letter(column)}{number}": value
        for column, values in enumerate(_results(model, inputs), predicted)
        for number, value in enumerate(values.tolist(), 2)
    }
    return saved(book, "excel", results)


def _typical(model: Model) -> np.ndarray:
    """The training means, but a category is at its commonest level, and a 0/1 input at 0 or 1."""
    means, spreads = model.mean_rows(1)[0], model.x_transform.scale
    # Of all values from 0 to 1, only the two ends give a variance of m(1 − m).
    binary = (model.ranges == [0, 1]).all(axis=1) & np.isclose(spreads**2, means * (1 - means))
    row = np.where(binary, means.round(), means)
    for columns in map(list, model.categories):
        shares = [*means[columns], 1 - means[columns].sum()]
        row[columns] = np.arange(len(columns)) == np.argmax(shares)
    return row


def _shown(model: Model, row: np.ndarray) -> list[float | None]:
    used = model.input_ranges()
    return [value if at in used else None for at, value in enumerate(row.tolist())]


@np.errstate(all="ignore")
def _results(model: Model, X: np.ndarray) -> list[np.ndarray]:
    """What `_formulas` give, for previews and for programs that do not calculate."""
    values: dict[str, np.ndarray] = {}
    for step in model.steps:
        if step.column is None:
            value = np.zeros(len(X))
            for weight, factors in step.terms:
                value += weight * math.prod(values[name] ** power for name, power in factors)
            value = FUNCTIONS[step.function][0](value)
        elif step.own_units:
            value = X[:, step.column]
        else:
            value = model.x_transform.column(step.column).apply(X[:, step.column])
        values[step.name] = np.clip(value, *step.bounds) if model.clips else value
    last, inside = values[model.steps[-1].name], np.ones(len(X), bool)
    for at, (low, high) in model.input_ranges().items():
        inside &= (low <= X[:, at]) & (X[:, at] <= high)
    return [last if model.expression else model.y_transform.invert(last), inside, *values.values()]


def _header(model: Model) -> list[str]:
    names, target = shown_names(model)
    return [*names, f"{target} (predicted)", "in range", *(step.name for step in model.steps)]


def _formulas(model: Model, row: int) -> list[str]:
    def cell(column: int) -> str:
        return f"{get_column_letter(column + 1)}{row}"

    places = {step.name: cell(at) for at, step in enumerate(model.steps, len(model.names) + 2)}
    tests = [
        f"ISNUMBER({cell(at)})*({cell(at)}>={low!r})*({cell(at)}<={high!r})"
        for at, (low, high) in model.input_ranges().items()
    ]
    code = Code(model, cell, "MIN(MAX({},{}),{})", "POWER({},{})", "{}({})".format, places)
    formulas = [code.result(), f"{'*'.join(tests) or 1}=1"]
    for step in model.steps:
        formula = code.step(step)
        if step.column is not None:  # a spreadsheet would take an empty cell for 0
            formula = f"IF(ISNUMBER({cell(step.column)}),{formula},NA())"
        formulas.append(formula)
    return ["=" + formula.replace(" ", "").upper() for formula in formulas]
