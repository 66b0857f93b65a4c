"""How well the model does: its scores beside the baselines', and its residuals."""

from decimal import Decimal
from typing import Any

import numpy as np

from core.fitting import LABELS, Report
from workbench.cards.model.assessment import MOST_DOTS, Assessment
from workbench.cards.parts import COLOURS, PARTS
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.series import Series
from workbench.widgets import Card, Row, Table, Text

_NO_ROWS = np.zeros(0), np.zeros(0), np.zeros(0, bool)


def _fixed(r2: float) -> Decimal | float:
    """Four decimals in every cell, unless a model has blown up."""
    return Decimal(f"{r2:z.4f}") if r2 > -100 else r2


class Scores:
    def __init__(self, height: float) -> None:
        self._report: Report | None = None
        self._table, self._caption = Table(), Text(kind="caption")
        self.card = Card(
            "Against the baselines",
            self._table,
            self._caption,
            span=5,
            height=height,
            help="R² is 1 for a perfect fit and about 0 for the mean. The search never sees the "
            "test rows; their score stays honest only if you do not choose by it either.",
            numbers=self._numbers,
        )

    def show(self, found: Assessment | None) -> None:
        self._report = found.report if found else None
        if found is None:
            self._table.show({})
            self._caption.show("")
            return
        scores, judged = found.report.scores, found.report.judged_on
        columns: dict[str, list[Any]] = {"R² of": [LABELS[who] for who in scores]}
        for part in scores["model"]:
            columns[PARTS[part].capitalize()] = [_fixed(s[part].r2) for s in scores.values()]
        self._table.show(columns, marked=[list(scores).index("model")])
        own = scores["model"][judged]
        self._caption.show(
            f"On the {PARTS[judged]} rows the network is off by {own.mae:.4g} on average, and its "
            f"RMSE is {own.rmse:.4g}, in the units of {found.model.target}."
        )

    def _numbers(self) -> dict[str, list[Any]]:
        rows = [
            (LABELS[who], PARTS[part], score.r2, score.rmse, score.mae)
            for who, parts in (self._report.scores if self._report else {}).items()
            for part, score in parts.items()
        ]
        heads = "model", "rows", "R²", "RMSE", "MAE"
        return {head: [row[at] for row in rows] for at, head in enumerate(heads)}


class Residuals:
    def __init__(self, height: float) -> None:
        self._charts = fit, errors = (
            Chart("Predicted", "Actual"),
            Chart("Predicted", "Actual − predicted"),
        )
        self._dots = {
            part: [chart.dots(colour, PARTS[part], size=4, alpha=0.55) for chart in self._charts]
            for part, colour in COLOURS.items()
        }
        self._rings = [
            chart.dots(None, size=9, line_color=palette.GREY, line_width=1.5)
            for chart in self._charts
        ]
        self._ideals = [
            chart.line(palette.REFERENCE, dash="dashed", width=1) for chart in self._charts
        ]
        self.card = Card(
            "Residuals",
            Row(fit, errors, look="grows"),
            span=7,
            height=height,
            help="Residuals should scatter evenly about the dashed line: a bend or a funnel is "
            f"something the model misses. Up to {MOST_DOTS:,} rows of each part are drawn.",
        )

    def show(self, found: Assessment | None) -> None:
        samples = found.samples if found else {}
        for part, dots in self._dots.items():
            _show(dots, PARTS[part], *samples.get(part, _NO_ROWS)[:2])
        actual, predicted, clipped = map(
            np.concatenate, zip(_NO_ROWS, *samples.values(), strict=True)
        )
        _show(self._rings, "clipped by the guard", actual[clipped], predicted[clipped])
        values = samples["train"][0] if samples else np.zeros(0)
        ends = np.sort(values)[[0, -1]] if len(values) else values
        self._ideals[0].show(x=ends, y=ends)
        self._ideals[1].show(x=ends, y=0 * ends)
        self.card.relabel()


def _show(dots: list[Series], label: str, actual: np.ndarray, predicted: np.ndarray) -> None:
    for series, heights in zip(dots, (actual, actual - predicted), strict=True):
        series.show(x=predicted, y=heights)
        series.label = label if len(actual) else ""
