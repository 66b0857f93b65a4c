"""How large the trees are: over the generations, and now."""

from itertools import zip_longest

import numpy as np

from core.evolve.run import Run
from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import (
    SHORTEST,
    TimeMarks,
    last_generation,
    over_generations,
    overlay_keys,
    reach,
    spread,
)
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.runs import RunRecord
from workbench.state.tasks import Inputs

COLUMNS = 100
BARS_FROM, BARS_WIDTH = 1.06, 0.42  # in lengths of the time axis


class Sizes(Card):
    title, period = "Sizes", 3
    help = (
        "Size counts a tree's nodes and leaves. Each column is a generation, darker where more of "
        "its trees have that size. The bars on the right are the population now. A band that "
        "climbs while the error stands still is bloat."
    )

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._chart = chart = Chart("generation", "", x_range=(0, 1), y_range=(0, 64))
        chart.y_name = "size"
        self._heat = chart.image(palette.CROWD)
        self._bars = chart.bars(palette.POPULATION, bottom="bottom")
        self._best = chart.line(palette.BEST)
        self._others = [chart.line(colour, "", "dashed", 1.5) for colour in palette.OVERLAID]
        self._marks = TimeMarks(chart, controller)
        super().__init__(chart)

    def read(self) -> Inputs:
        controller = self._controller
        run = controller.run
        return run, controller.overlaid, controller.position, run.generation, len(run.changes)

    def draw(self, run: Run, others: list[RunRecord], position: int, *_: int) -> None:
        numbers = spread(run.generation, COLUMNS)
        counts = run.history.size_counts[numbers].T
        shares = np.sqrt(np.where(counts > 0, counts, np.nan) / counts.max(0))
        self._heat.show_image(shares, -0.5, 0, run.generation + 1, 2 * len(counts))
        self._best.show(x=numbers, y=run.history.summaries["best_size"][numbers])
        for series, record in zip_longest(self._others, others):
            if record is None:
                series.clear()
            else:
                numbers = spread(record.length, COLUMNS)
                series.show(x=numbers, y=record.curves["best_size"][numbers])
        last = reach(max(last_generation(self._controller), SHORTEST))
        now = run.history.size_counts[position]
        alive, left = np.flatnonzero(now), BARS_FROM * last
        right = left + BARS_WIDTH * last * now[alive] / now.max()
        self._bars.show(left=left, right=right, bottom=2 * alive + 0.1, top=2 * alive + 1.9)
        self._chart.limits((-0.5, (BARS_FROM + BARS_WIDTH) * last), (0, 2 * len(counts)))
        middle = left + 0.65 * BARS_WIDTH * last
        self._chart.ticks("x", {0: "0", last: f"{last:,.0f}", middle: "now"})
        self._marks.draw()
        keys = [Key("all trees", palette.POPULATION), Key("best", palette.BEST, "line")]
        self.relabel(keys=keys + overlay_keys(self._controller))

    def table(self) -> Columns:
        history = self._controller.run.history
        counts = history.size_counts
        own = {
            "size of the best": history.summaries["best_size"],
            **{f"trees of size {2 * k + 1}": counts[:, k] for k in range(1, counts.shape[1])},
        }
        return over_generations(self._controller, own, "best_size", "size of the best")
