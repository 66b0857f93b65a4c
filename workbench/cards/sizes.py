"""How large the trees are: now, and over the generations."""

import numpy as np

from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import TimeAxis, spread
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller

COLUMNS = 120


class Sizes(Card):
    title, period = "Sizes", 3

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._chart = Chart("generation", "tree size", x_range=(0, 10), y_range=(0, 64))
        self._heat = self._chart.image(palette.CROWD)
        self._best = self._chart.line(palette.BEST, "best tree")
        self._other = self._chart.line(palette.OTHER, width=1.5)
        self._axis = TimeAxis(self._chart, controller)
        super().__init__(self._chart)
        self.relabel(keys=[Key("population", palette.POPULATION), *self._chart.keys])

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

    def table(self) -> Columns:
        counts = self._controller.run.history.size_counts
        columns = {f"size {2 * k + 1}": counts[:, k] for k in range(1, counts.shape[1])}
        return {"generation": np.arange(len(counts)), **columns}
