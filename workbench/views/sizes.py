"""How large the trees are: now, and over the generations."""

from typing import Any

import numpy as np

from workbench.controller import Controller
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.views.time_axis import TimeAxis, spread
from workbench.widgets import Card

COLUMNS = 120


class Sizes:
    def __init__(self, controller: Controller, span: int = 4) -> None:
        self._controller = controller
        self._chart = Chart("tree size", "trees", x_range=(1, 65), from_zero=True)
        self._bars = self._chart.bars(palette.POPULATION, "population")
        self._best = self._chart.marks(palette.BEST, "best tree", "solid")
        explanation = "Size counts nodes and leaves, so it is always odd."
        self.card = Card("Sizes now", self._chart, span=span, help=explanation)

    def draw(self) -> None:
        controller = self._controller
        counts = controller.run.history.size_counts[controller.position]
        alive = np.flatnonzero(counts)
        self._chart.limits(x=(1, controller.generation.settings.max_size + 2))
        self._bars.show(left=2 * alive + 0.15, right=2 * alive + 1.85, top=counts[alive])
        self._best.show(x=controller.best.tree.size)


class SizeHistory:
    def __init__(self, controller: Controller, span: int = 4) -> None:
        self._controller = controller
        self._chart = Chart("generation", "tree size", x_range=(0, 10), y_range=(0, 64))
        self._heat = self._chart.image(palette.CROWD)
        self._best = self._chart.line(palette.BEST, "best tree")
        self._other = self._chart.line(palette.OTHER, width=1.5)
        self._axis = TimeAxis(self._chart, controller)
        explanation = (
            "Each column is a generation, stronger where more of its trees have that size. "
            "A band that climbs while the error stands still is bloat."
        )
        self.card = Card(
            "Sizes over time", self._chart, span=span, help=explanation, numbers=self._numbers
        )
        self.card.relabel(keys=[Key("population", palette.POPULATION), *self._chart.keys])

    def draw(self) -> None:
        run, other = self._controller.run, self._controller.other
        x = spread(run.generation, COLUMNS)
        counts = run.history.size_counts[x].T
        shares = np.sqrt(np.where(counts > 0, counts, np.nan) / counts.max(0))
        self._heat.show_image(shares, -0.5, 0, run.generation + 1, 2 * len(counts))
        self._best.show(x=x, y=run.history.summaries["best_size"][x])
        if other:
            x = spread(other.generation, COLUMNS)
            x = x[x >= self._controller.forked_at]
            self._other.show(x=x, y=other.history.summaries["best_size"][x])
        else:
            self._other.clear()
        self._chart.limits(y=(0, 2 * len(counts)))
        self._axis.draw()

    def _numbers(self) -> dict[str, Any]:
        counts = self._controller.run.history.size_counts
        columns = {f"size {2 * k + 1}": counts[:, k] for k in range(1, counts.shape[1])}
        return {"generation": np.arange(len(counts)), **columns}
