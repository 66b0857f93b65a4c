"""Fitness against tree distance to the best tree known."""

from typing import Any

import numpy as np

from core.analysis.moves import FitnessDistance, fitness_distance
from core.fitter import Fitter
from core.generation import Generation
from workbench.cards.landscape.fitness_axis import axis_name, on_axis
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.controller import Controller
from workbench.widgets import Card, Text


class DistanceView:
    title = "distances"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._chart = chart = Chart("tree distance to the best", "fitness", y_log=True)
        chart.axes["x"].ticker.min_interval = 1
        self._others = chart.dots(palette.POPULATION, "distinct trees", alpha=0.6)
        self._best = chart.dots(palette.BEST, "best known", size=9, alpha=1)
        self._caption = Text(kind="caption")
        self.card = Card(
            "Fitness and distance", chart, self._caption, span=4,
            help="Lower fitness is better, so a positive correlation means that fitter trees lie "
            "nearer the best. Distance is to the best tree known, which need not be the optimum.",
        )  # fmt: skip

    def question(self) -> tuple[Any, ...]:
        return (self._controller.generation,)

    def measure(self, fitter: Fitter, *question: Any) -> tuple[Generation, FitnessDistance]:
        return question[0], fitness_distance(question[0])

    def show(self, answer: tuple[Generation, FitnessDistance]) -> None:
        generation, found = answer
        kind = generation.settings.fitness
        fitness = on_axis(found.fitness, kind, len(generation.fitter.data.train))
        self._chart.label(y=axis_name(kind))
        self._best.show(x=found.distance[:1], y=fitness[:1])
        self._others.show(x=found.distance[1:], y=fitness[1:])
        if np.isnan(found.correlation):
            self._caption.show("The trees are too few or too alike for a correlation.")
        else:
            r = f"{found.correlation:.2f}".replace("-", "−")
            self._caption.show(f"Correlation r = {r} over {len(found.ranks) - 1} other trees.")
