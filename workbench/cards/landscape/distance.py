"""Fitness against tree distance to the best tree known."""

import numpy as np

from core.evolve.registry import FITNESSES
from workbench.cards.card import Columns
from workbench.cards.landscape.fitness_axis import axis_name, on_axis
from workbench.cards.landscape.measured import MeasuredCard
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.landscape import Landscape, Measurements
from workbench.state.words import TREE_DISTANCE


class FitnessAndDistance(MeasuredCard):
    title = "Fitness and distance"
    help = (
        "Lower fitness is better, so a positive correlation means that fitter trees lie nearer the "
        f"best. Distance is to the best tree known, which need not be the optimum. {TREE_DISTANCE}"
    )

    def __init__(self, landscape: Landscape) -> None:
        self._chart = chart = Chart("node edits from the best", "fitness", y_log=True, whole_x=True)
        self._others = chart.dots(palette.POPULATION, "distinct trees")
        self._best = chart.dots(palette.BEST, "best known", size=9, alpha=1)
        super().__init__(landscape, chart)

    def show(self, found: Measurements) -> None:
        generation, trees = found.generation, found.distances
        kind = generation.settings.fitness
        fitness = on_axis(trees.fitness, kind, len(generation.evaluator.data.train))
        self._chart.label(y=axis_name(kind))
        self._best.show(x=trees.distance[:1], y=fitness[:1])
        self._others.show(x=trees.distance[1:], y=fitness[1:])
        if np.isnan(trees.correlation):
            self.caption.show("The trees are too few or too alike for a correlation.")
        else:
            r = f"{trees.correlation:.2f}".replace("-", "−")
            self.caption.show(f"Correlation r = {r} over {len(trees.ranks) - 1} other trees.")

    def table(self) -> Columns:
        if not (found := self.task.value):
            return {}
        return {
            "rank": found.distances.ranks + 1,
            "tree distance to the best": found.distances.distance,
            FITNESSES[found.generation.settings.fitness]: found.distances.fitness,
        }
