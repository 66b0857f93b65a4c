"""The front of size against validation error, on which the model is picked."""

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import counted
from core.fitting import LABELS, Fit, Report
from core.model.model import Model
from workbench.cards.model.assessment import choosing_part
from workbench.cards.parts import PARTS
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.widgets import Buttons, Card

SIMPLER, RECOMMENDED, LARGER = "Simpler", "Recommended", "Larger"


class Front:
    def __init__(self, height: float) -> None:
        self._fit: Fit | None = None
        self._part, self._pick = "validation", 0
        self._chart = chart = Chart("Weights", "Validation RMSE", x_log=True)
        chart.figure.x_range.range_padding = 0.08  # for the ring around the last dot
        self._baselines = {
            who: chart.line(palette.REFERENCE, LABELS[who].lower(), dash, 1.5)
            for who, dash in (("linear", "dashed"), ("quadratic", "dotted"))
        }
        self._training = chart.line(palette.TRAINING, "training", width=1.5)
        self._line = chart.line(palette.VALIDATION, width=1.5)
        self._dots = chart.dots(palette.VALIDATION, "validation", size=7, alpha=1)
        self._ring = chart.dots(None, "shown", size=14, line_color=palette.BEST, line_width=2.5)
        chart.hover(self._dots, Model="about")
        chart.on_pick(self._dots, self._choose)
        self._buttons = Buttons(
            {
                SIMPLER: lambda: self._choose(self._pick - 1),
                RECOMMENDED: lambda: self._choose(self._fit.pick if self._fit else 0),
                LARGER: lambda: self._choose(self._pick + 1),
            }
        )
        self.card = Card(
            "Size against error",
            chart,
            self._buttons,
            span=5,
            height=height,
            help="Each dot is the best model found of its size; click one to see it. The "
            "recommended one is the search's own choice, unless the validation rows prefer a "
            "smaller one or clearly prefer a larger.",
        )
        self._choose(0)

    @property
    def picked(self) -> Model | None:
        return self._fit.front[self._pick].model if self._fit else None

    def show(self, found: Fit | None, data: Dataset) -> None:
        if found is self._fit:
            return
        self._fit, self._part = found, choosing_part(data)
        for series in self._chart.series:
            series.clear()
        if found:
            weights = [entry.n_weights for entry in found.front]
            errors = np.sqrt([entry.validation_mse for entry in found.front])
            about = [
                f"{counted(entry.n_weights, 'weight')}, R² {entry.validation_r2:.4f}"
                for entry in found.front
            ]
            self._training.show(x=weights, y=np.sqrt([entry.train_mse for entry in found.front]))
            self._line.show(x=weights, y=errors)
            self._dots.show(x=weights, y=errors, about=about)
            self._dots.label = PARTS[self._part]
            self.card.relabel()
        self._choose(found.pick if found else 0)

    def annotate(self, report: Report, guard: bool) -> None:
        """Draw the baselines, and say if the front was measured under the other guard setting."""
        differs = self.picked is not None and self.picked.guard != guard
        measured = f", guard {'off' if guard else 'on'}" * differs
        self._chart.label(y=f"{PARTS[self._part].capitalize()} RMSE{measured}")
        widest = max(10, self._dots.columns["x"].max(initial=0))
        for who, line in self._baselines.items():
            error = report.scores[who][self._part].rmse
            # One that blew up would squash the front; the table still gives its score.
            if error <= 2 * report.scores["mean"][self._part].rmse:
                line.show(x=[1, widest], y=error)

    def _choose(self, index: int) -> None:
        count = len(self._fit.front) if self._fit else 0
        self._pick = pick = max(0, min(index, count - 1))
        self._buttons.enable(SIMPLER, pick > 0)
        self._buttons.enable(RECOMMENDED, self._fit is not None and pick != self._fit.pick)
        self._buttons.enable(LARGER, pick < count - 1)
        if count:
            self._ring.show(x=self._dots.columns["x"][pick], y=self._dots.columns["y"][pick])
