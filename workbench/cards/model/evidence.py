"""How well the model does: its scores beside the baselines', and its residuals."""

from decimal import Decimal
from typing import Any

import numpy as np

from core.fitting import LABELS
from core.fitting.summary import score_columns
from workbench.cards.card import Columns
from workbench.cards.model.assessed import AssessmentCard
from workbench.cards.parts import COLOURS
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.series import Series
from workbench.state.model.assessment import MOST_DOTS, Assessment, Sample, ShownModel
from workbench.state.model.what_if import WhatIf
from workbench.state.tasks import Inputs
from workbench.state.words import PARTS
from workbench.widgets import Row, Table, Text

_NO_ROWS = Sample(np.zeros(0, int), np.zeros(0), np.zeros(0), np.zeros(0, bool))


class Scores(AssessmentCard):
    title = "Against the baselines"
    help = (
        "R² is 1 for a perfect fit and about 0 for the mean. The search never sees the test rows; "
        "their score stays honest only if you do not choose by it either. A small table is also "
        "cross-validated, with the whole search repeated in each fold; ± is the standard deviation "
        "among the folds. The CSV adds RMSE and mean absolute error."
    )

    def __init__(self, shown: ShownModel) -> None:
        self._table, self._caption = Table(), Text(kind="caption")
        super().__init__(shown, self._table, self._caption)

    def draw(self, found: Assessment | None) -> None:
        if found is None:
            self._table.show({})
            self._caption.show("")
            return
        scores, judged = found.report.scores, found.report.judged_on
        columns: dict[str, list[Any]] = {"R² of": [LABELS[who] for who in scores]}
        for part in scores["model"]:
            columns[PARTS[part].capitalize()] = [_fixed(s[part].r2) for s in scores.values()]
        if found.report.cross_validation:
            columns.pop("Validation", None)  # for room; the CSV has it
            cells = score_columns(found.report)["cross-validated"]
            columns["Cross-validated"] = [cell.replace("-", "−") for cell in cells]
        self._table.show(columns, marked=[list(scores).index("model")])
        own = scores["model"][judged]
        self._caption.show(
            f"On the {PARTS[judged]} rows the model is off by {own.mae:.4g} on average, and its "
            f"RMSE is {own.rmse:.4g}, in the units of {found.model.target}."
        )

    def table(self) -> Columns:
        if not (found := self._shown.assessment):
            return {}
        rows = [
            (LABELS[who], PARTS[part], score.r2, score.rmse, score.mae)
            for who, parts in found.report.scores.items()
            for part, score in parts.items()
        ]
        rows += [
            (LABELS[who], "cross-validated", score.r2, score.rmse, score.mae)
            for who, score in found.report.cross_validation.items()
        ]
        heads = "model", "rows", "R²", "RMSE", "MAE"
        return {head: [row[at] for row in rows] for at, head in enumerate(heads)}


class Residuals(AssessmentCard):
    title = "Residuals"
    help = (
        "A residual is actual minus predicted. They should scatter evenly about the dashed "
        "line: a bend or a funnel is something the model misses. The band is the interval, "
        "and rows that the guard clipped are ringed.\n\n"
        f"Up to {MOST_DOTS:,} rows of each part are drawn. The CSV gives each row's number in your "
        "file."
    )

    def __init__(self, shown: ShownModel, what_if: WhatIf) -> None:
        self._what_if = what_if
        charts = Chart("Predicted", "Actual"), Chart("Predicted", "Residual")
        for chart in charts:  # Side by side, they have no room for four labels like 2.000e-10.
            chart.axis("x", tick_count=2)
        self._band = charts[1].band(palette.GREY)
        self._dots = {
            part: [chart.dots(colour, size=4, alpha=0.55) for chart in charts]
            for part, colour in COLOURS.items()
        }
        self._rings = [
            chart.dots(None, size=9, line_color=palette.GREY, line_width=1.5) for chart in charts
        ]
        self._ideals = [chart.line(palette.REFERENCE, dash="dashed", width=1) for chart in charts]
        super().__init__(shown, Row(*charts, look="grows"))

    def read(self) -> Inputs:
        found = self._shown.assessment
        return found, self._what_if.level_for(found)

    def draw(self, found: Assessment | None, level: float | None) -> None:
        samples = found.samples if found else {}
        for part, dots in self._dots.items():
            sample = samples.get(part, _NO_ROWS)
            _show(dots, PARTS[part], sample.actual, sample.predicted)
        _, actual, predicted, clipped = _joined(samples)
        _show(self._rings, "clipped by the guard", actual[clipped], predicted[clipped])
        ends = np.sort(samples["train"].actual)[[0, -1]] if samples else np.zeros(0)
        self._ideals[0].show(x=ends, y=ends)
        self._ideals[1].show(x=ends, y=0 * ends)
        grid = low = high = np.zeros(0)
        if found and level:
            grid = np.linspace(np.nanmin(predicted), np.nanmax(predicted), 60)
            low, high = found.model.interval(grid, level)
        self._band.show(x=grid, low=low - grid, high=high - grid)
        self._band.label = f"{level:.0%} interval" if level else ""
        self.relabel()

    def table(self) -> Columns:
        if not (found := self._shown.assessment):
            return {}
        rows, actual, predicted, clipped = _joined(found.samples)
        return {
            "row": rows,
            "use": [PARTS[part] for part, sample in found.samples.items() for _ in sample.rows],
            f"{found.model.target} (actual)": actual,
            f"{found.model.target} (predicted)": predicted,
            "residual": actual - predicted,
            "guarded": clipped.astype(int),
        }


def _fixed(r2: float) -> Decimal | float:
    """Four decimals in every cell, unless a model has blown up."""
    return Decimal(f"{r2:z.4f}") if r2 > -100 else r2


def _joined(samples: dict[str, Sample]) -> Sample:
    return Sample(*map(np.concatenate, zip(_NO_ROWS, *samples.values(), strict=True)))


def _show(dots: list[Series], label: str, actual: np.ndarray, predicted: np.ndarray) -> None:
    for series, heights in zip(dots, (actual, actual - predicted), strict=True):
        series.show(x=predicted, y=heights)
        series.label = label if len(actual) else ""
