"""A fit as one self-contained HTML file."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from core.data.reading.cells import counted
from core.export.document import Block, code, figure, heading, paragraph, table
from core.export.report import signed_document
from core.fitting import LABELS, Report
from core.fitting.choice import Choice
from core.fitting.rows import spaced
from core.fitting.scores import PARTS
from core.fitting.standard_errors import NOTE
from core.fitting.summary import (
    front_rows,
    half_width,
    interval_note,
    score_columns,
)
from core.model.calibration import LEVEL
from core.model.formula import PRINTED, Formula
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.picture import Part, picture_of
from workbench.plots.sheet import Sheet

MOST_DOTS = 500  # for each part of the split
COLOURS = {"train": palette.TRAINING, "validation": palette.VALIDATION, "test": palette.TEST}
# A browser would wrap 1e-06 at its hyphen.
_UNBROKEN = replace(PRINTED, number=lambda value: PRINTED.number(value).replace("-", "−"))
TIMED = "A timed search depends on the machine's speed, so it may find another model."


def html_report(
    choice: Choice, scores: Report, formula: Formula, notes: Sequence[str], repeat: Sequence[Block]
) -> str:
    """`notes` say how the table was read and fitted, and `repeat` how to do it again."""
    data = choice.fit.data
    source = f", from {data.title}" if data.title else ""
    blocks = [
        paragraph(scores.verdict),
        heading("Formula"),
        code(formula.written(_UNBROKEN)),
        paragraph(formula.note),
        *_constants(choice),
        heading("Scores"),
        *_scores(choice, scores),
        heading("Residuals"),
        _residuals(choice),
        heading("Valid ranges"),
        *_ranges(choice),
        heading("Data and split"),
        *_data(choice, notes),
        heading("Other sizes"),
        _front(choice),
        heading("To repeat it"),
        *repeat,
        paragraph(f"Made by PNN Workbench {version('pnn-workbench')}."),
    ]
    return signed_document(f"A formula for {data.target}{source}", blocks)


def repeating(command: str, timed: bool) -> list[Block]:
    return [code(command), *[paragraph(TIMED)] * timed]


def _constants(choice: Choice) -> list[Block]:
    if not (constants := choice.constants()):
        return []
    columns = {"Constant": [c.role for c in constants], "Value": [c.text for c in constants]}
    return [table(columns), paragraph(NOTE)]


def _scores(choice: Choice, scores: Report) -> list[Block]:
    judged = scores.judged_on
    columns = {"": list(LABELS.values())}
    columns |= {f"{name.capitalize()} R²": cells for name, cells in score_columns(scores).items()}
    errors = {f"{PARTS[judged].capitalize()} RMSE": [scores.scores[w][judged].rmse for w in LABELS]}
    return [table(columns | errors), paragraph(interval_note(choice))]


def _residuals(choice: Choice) -> Block:
    data, model = choice.fit.data, choice.model
    chart = Chart(f"{data.target} (predicted)", "Actual − predicted")
    samples = {part: spaced(getattr(data, part), MOST_DOTS) for part in PARTS}
    predicted = {part: model.predict(data.X[rows]) for part, rows in samples.items() if len(rows)}
    every = np.concatenate([*predicted.values()])
    grid = np.linspace(np.nanmin(every), np.nanmax(every), 60)
    if half_width(choice):
        low, high = model.interval(grid, LEVEL)
        band = chart.band(palette.GREY, f"{LEVEL:.0%} interval")
        band.show(x=grid, low=low - grid, high=high - grid)
    chart.line(palette.REFERENCE, dash="dashed", width=1).show(x=grid, y=0 * grid)
    for part, values in predicted.items():
        dots = chart.dots(COLOURS[part], PARTS[part], size=4, alpha=0.6)
        dots.show(x=values, y=data.y[samples[part]] - values)
    caption = "A bend in the residuals is something that the model misses."
    if len(every) < len(data.y) - len(choice.fit.outliers):
        caption += f" Up to {MOST_DOTS} rows of each part are drawn."
    sheet = Sheet("", chart.keys, [Part("chart", picture_of(chart))], "")
    return figure(sheet.svg(), caption, "Residuals against predictions")


def _ranges(choice: Choice) -> list[Block]:
    model, ranges = choice.model, choice.model.input_ranges()
    if not ranges:
        return [paragraph("The model is a constant.")]
    columns = {
        "Input": [model.names[at] for at in ranges],
        "From": [f"{low:.6g}" for low, _ in ranges.values()],
        "To": [f"{high:.6g}" for _, high in ranges.values()],
    }
    text = f"Scores and intervals hold within these ranges of the training rows. {model.guard_note}"
    return [table(columns), paragraph(text)]


def _data(choice: Choice, notes: Sequence[str]) -> list[Block]:
    data = choice.fit.data
    parts = ", ".join(f"{len(getattr(data, part)):,} {name}" for part, name in PARTS.items())
    held = np.union1d(data.validation, data.test)
    how = ""
    if len(held):
        latest = data.time is not None and data.train.max() < held.min()
        how = " The latest rows are held out." if latest else " The split is random."
    text = (
        f"{counted(len(data.y), 'row')} and {counted(data.n_inputs, 'input')}, of which the "
        f"formula uses {len(choice.model.input_ranges())}. Rows: {parts}.{how}"
    )
    if data.weights is not None:
        text += " The fit and the scores are weighted."
    return [paragraph(line) for line in (text, data.credit, *notes) if line]


def _front(choice: Choice) -> Block:
    rows, part = (
        front_rows(choice.fit, choice.pick),
        PARTS[choice.fit.data.choosing_part].capitalize(),
    )
    return table(
        {
            "Size": [row.n_weights for row in rows],
            f"{part} RMSE": [row.rmse for row in rows],
            "Formula": [row.text(notation=_UNBROKEN) for row in rows],
            "": ["chosen" if row.chosen else "recommended" * row.recommended for row in rows],
        }
    )
