"""What the model makes of its inputs: their importance, and its dependence on one of them."""

from typing import Any

import numpy as np

from core.data.reading.cells import counted
from core.support.fields import Spec
from workbench.cards.model.assessment import Assessment
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.labels import shortened
from workbench.widgets import Card, Form, Text

MOST_BARS = 12


class Inputs:
    def __init__(self) -> None:
        self._found: Assessment | None = None
        self._ranking = Chart("R² lost when shuffled", "", y_range=(-0.5, 0.5))
        self._ranking.figure.center = []
        self._bars = self._ranking.bars(palette.BEST, bottom="bottom")
        self._ranking.hover(self._bars, Input="name")
        self._ranking.on_tap(lambda x, y: self._pick_row(round(-y)))
        self._caption = Text(kind="caption")
        self._choice = Form({}, lambda *_: self._show_dependence(), inline=True)
        self._curve = Chart("Input", "Prediction")
        self._band = self._curve.band(palette.BEST, "middle 80% of rows")
        self._mean = self._curve.line(palette.BEST, "mean prediction")
        self.cards = [
            Card(
                "Importance",
                self._ranking,
                self._caption,
                span=4,
                help="How much R² falls on the validation rows when one input's values are "
                "shuffled. Inputs that go together can stand in for one another.",
                numbers=self._numbers,
            ),
            Card(
                "Partial dependence",
                self._choice,
                self._curve,
                span=4,
                help="The prediction when one input is held at a value and the others stay as "
                "in the training rows. A band that changes its width shows an interaction.",
            ),
        ]

    def show(self, found: Assessment | None) -> None:
        self._found = found
        ranked, names = (found.importances, found.model.names) if found else ([], ())
        top = ranked[:MOST_BARS]
        rows, labels = -np.arange(len(top)), [names[item.column] for item in top]
        self._bars.show(
            left=0 * rows,
            right=np.array([item.loss for item in top]),
            bottom=rows - 0.35,
            top=rows + 0.35,
            name=np.array(labels, str),
        )
        self._ranking.ticks("y", {-at: shortened(name, 18) for at, name in enumerate(labels)})
        self._ranking.limits(y=(0.5 - max(len(top), 4), 0.5))
        used = f"The formula uses {len(ranked)} of {counted(len(names), 'input')}"
        shown = f"; the first {len(top)} are shown" * (len(top) < len(ranked))
        self._caption.show(f"{used}{shown}." if found else "")

        choices = {str(item.column): names[item.column] for item in ranked}
        if self._choice.values.get("input") not in choices:
            self._choice.set_fields({})
        if choices:
            self._choice.set_fields(
                {"input": Spec(next(iter(choices)), "Input", "", choices=choices)}
            )
        self._show_dependence()

    def _pick_row(self, row: int) -> None:
        if self._found and row in range(min(MOST_BARS, len(self._found.importances))):
            self._choice.show({"input": str(self._found.importances[row].column)})
            self._show_dependence()

    def _show_dependence(self) -> None:
        if self._found is None or "input" not in self._choice.values:
            self._band.clear()
            self._mean.clear()
            self._curve.label("Input", "Prediction")
            return
        column, model = int(self._choice.values["input"]), self._found.model
        curve = self._found.dependence[column]
        self._band.show(x=curve.grid, low=curve.low, high=curve.high)
        self._mean.show(x=curve.grid, y=curve.mean)
        self._curve.label(shortened(model.names[column], 36), shortened(model.target, 24))

    def _numbers(self) -> dict[str, list[Any]]:
        if self._found is None:
            return {}
        ranked, names = self._found.importances, self._found.model.names
        return {
            "input": [names[item.column] for item in ranked],
            "R² lost": [item.loss for item in ranked],
            "standard deviation": [item.spread for item in ranked],
        }
